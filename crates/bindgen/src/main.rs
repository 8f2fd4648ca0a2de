//! `foreknown-bindgen INPUT.wasm OUT_DIR NAME [--arrange]` writes `NAME.js`, `NAME.d.ts` and
//! `NAME_bg.wasm`.
//!
//! It is a crate apart from `xtask` so that tasks with no wasm in them start quickly.

mod arrange;
mod similarity;

use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (input, out_dir, name, arranges) = match &arguments[..] {
        [input, out_dir, name] => (input, out_dir, name, false),
        [input, out_dir, name, flag] if flag == "--arrange" => (input, out_dir, name, true),
        _ => bail!("usage: foreknown-bindgen INPUT.wasm OUT_DIR NAME [--arrange]"),
    };
    Bindgen::new()
        .input_path(input)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(out_dir)?;
    if arranges {
        let wasm = Path::new(out_dir).join(format!("{name}_bg.wasm"));
        fs::write(&wasm, arrange::arrange(&fs::read(&wasm)?)?)?;
    }
    Ok(())
}
