//! What a fresh machine lacks: the wasm target, rustfmt, clippy and the npm packages.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::shell::{self, command};

pub const WASM: &str = "wasm32-unknown-unknown";

pub fn wasm_target() -> Result<()> {
    let print = ["--print", "target-libdir", "--target", WASM];
    if Path::new(&shell::output(&mut command("rustc", &print))?).is_dir() {
        return Ok(());
    }
    shell::run(&mut command("rustup", &["target", "add", WASM]))
        .with_context(|| format!("the page needs Rust's {WASM} target"))
}

pub fn rust_linters() -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if shell::output(&mut shell::cargo(&[subcommand, "--version"])).is_err() {
            shell::run(&mut command("rustup", &["component", "add", component]))?;
        }
    }
    Ok(())
}

/// Runs `npm ci` unless this very lock file is already installed.
pub fn npm_packages() -> Result<()> {
    let web = shell::root().join("web");
    let wanted = fs::read(web.join("package-lock.json"))?;
    let stamp = web.join("node_modules/.installed-lock");
    if fs::read(&stamp).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    let install = ["ci", "--ignore-scripts", "--no-audit", "--no-fund"];
    shell::run(&mut shell::npm(&install))
        .context("the page needs Node.js 20 or later, with npm")?;
    Ok(fs::write(stamp, wanted)?)
}
