//! Writes the JavaScript bindings of a wasm file.
//!
//! It is a crate apart from `xtask` so that tasks with no wasm in them start quickly.

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use wasm_bindgen_cli_support::Bindgen;

/// Writes NAME.js, NAME.d.ts and NAME_bg.wasm
#[derive(Parser)]
struct Arguments {
    input: PathBuf,
    out_dir: PathBuf,
    name: String,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    Bindgen::new()
        .input_path(arguments.input)
        .out_name(&arguments.name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .remove_producers_section(true)
        .generate(arguments.out_dir)
}
