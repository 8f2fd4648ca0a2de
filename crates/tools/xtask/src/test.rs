//! `cargo xtask test`: every check that CI runs.

use std::fs;

use anyhow::{Result, bail};

use crate::build::{self, Profile};
use crate::shell::{self, cargo, node_tool};
use crate::{chromium, package, setup};

type Stage = fn(Profile) -> Result<()>;

const STAGES: [(&str, Stage); 3] = [("lint", lint), ("rust", rust), ("browser", browser)];

pub fn run(options: &[String]) -> Result<()> {
    let mut profile = Profile::Web;
    let mut chosen = Vec::new();
    for option in options {
        match STAGES.iter().find(|(name, _)| name == option) {
            Some(stage) => chosen.push(*stage),
            None if option == "--dev" => profile = Profile::Dev,
            None => bail!("test takes --dev, lint, rust and browser, not {option:?}"),
        }
    }
    if chosen.is_empty() {
        chosen.extend(STAGES);
    }
    for (name, stage) in chosen {
        println!("== {name}");
        stage(profile)?;
    }
    println!("All checks passed");
    Ok(())
}

fn lint(profile: Profile) -> Result<()> {
    setup::rust_linters()?;
    setup::wasm_target()?;
    setup::npm_packages()?;
    shell::run(&mut cargo(&["fmt", "--all", "--check"]))?;
    let deny = ["--", "-D", "warnings"];
    shell::run(cargo(&["clippy", "--workspace", "--all-targets"]).args(deny))?;
    // The fuzzers are a workspace apart. Without its default features it needs no C++ compiler.
    let fuzzers = ["--manifest-path", "tests/fuzz/Cargo.toml"];
    shell::run(cargo(&["fmt", "--check"]).args(fuzzers))?;
    let mut clippy = cargo(&["clippy", "--locked", "--no-default-features"]);
    clippy.env("CARGO_TARGET_DIR", shell::target_dir());
    shell::run(clippy.args(fuzzers).args(deny))?;
    let packages = ["-p", "foreknown-web", "-p", "foreknown-wasm"];
    let mut clippy = cargo(&["clippy", "--target", setup::WASM]);
    shell::run(clippy.args(packages).args(deny))?;

    let eslint = ["--config", "web/eslint.config.js", "--max-warnings=0", "."];
    shell::run(&mut node_tool("eslint", &eslint))?;
    // The glue is checked against the bindings that the build generates.
    build::site(profile)?;
    shell::run(&mut node_tool("tsc", &["--project", "web/offline"]))?;
    shell::run(&mut node_tool("tsc", &["--project", "web"]))
}

fn rust(_: Profile) -> Result<()> {
    shell::run(&mut cargo(&["test", "--workspace"]))
}

fn browser(profile: Profile) -> Result<()> {
    package::write(profile)?;
    let chromium = chromium::find_or_install()?;
    build::test_programs()?;
    let mut files = Vec::new();
    for entry in fs::read_dir(shell::root().join("tests/browser"))? {
        let path = entry?.path();
        if path.to_string_lossy().ends_with(".test.mjs") {
            files.push(path);
        }
    }
    files.sort();
    let runner = ["--test", "--test-concurrency=1", "--test-reporter=spec"];
    let mut node = shell::command("node", &runner);
    node.env("MOCK_HOSTS", shell::target_dir().join("debug/mock-hosts"));
    node.env("CARGO_TARGET_DIR", shell::target_dir());
    if profile == Profile::Dev {
        node.env("UNOPTIMISED", "the size of a --dev build says nothing");
    }
    shell::run(node.args(files).env("CHROMIUM", chromium))
}
