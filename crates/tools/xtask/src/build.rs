//! `cargo xtask build`: the static site in `dist/`, which works under any sub-path.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use crate::setup::{self, WASM};
use crate::shell::{self, cargo, root};
use crate::{examples, guide, layout};

/// Each wasm package, the file that Cargo makes of it, and its name in the site.
const WASM_FILES: [(&str, &str, &str); 3] = [
    ("foreknown-web", "foreknown_web.wasm", "app"),
    (
        "foreknown-wasm-common",
        "foreknown_wasm_common.wasm",
        "engine",
    ),
    ("foreknown-wasm", "foreknown_wasm.wasm", "whole-engine"),
];

/// What esbuild bundles, by its name in the site.
const BUNDLES: &[&str] = &[
    "main=web/glue/main.ts",
    "worker=web/glue/worker.ts",
    "whole-worker=web/glue/whole-worker.ts",
    "style=web/styles/index.css",
    "mount=web/glue/mount.ts",
    "embed=web/embed/loader.ts",
    "element=web/embed/element.ts",
    "frame=web/embed/frame.ts",
    "guide=web/guide/guide.ts",
    "service-worker=web/offline/service-worker.ts",
];

/// What is copied as it is, and where to.
const COPIES: &[(&str, &str)] = &[
    ("index.html", "index.html"),
    ("web/embed/frame.html", "embed.html"),
    ("web/icon.svg", "icon.svg"),
    ("crates/providers/facts", "facts"),
];

#[derive(Args)]
pub struct Arguments {
    /// Skip optimisation: a quick build, and a large, slow page
    #[arg(long)]
    dev: bool,
}

impl Arguments {
    pub fn profile(&self) -> Profile {
        if self.dev {
            Profile::Dev
        } else {
            Profile::Optimised
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Dev,
    Optimised,
}

pub struct CargoProfile {
    pub name: &'static str,
    /// Where its output goes under `target/`.
    pub folder: &'static str,
}

impl Profile {
    pub fn native(self) -> CargoProfile {
        self.or_optimised_as("release")
    }

    fn wasm(self) -> CargoProfile {
        self.or_optimised_as("web")
    }

    fn or_optimised_as(self, optimised: &'static str) -> CargoProfile {
        let (name, folder) = match self {
            Profile::Dev => ("dev", "debug"),
            Profile::Optimised => (optimised, optimised),
        };
        CargoProfile { name, folder }
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    println!("Wrote {}", site(arguments.profile())?.display());
    Ok(())
}

/// Builds the site and gives its folder.
pub fn site(profile: Profile) -> Result<PathBuf> {
    setup::npm_packages()?;
    bindings(profile)?;

    let dist = root().join("dist");
    if dist.exists() {
        fs::remove_dir_all(&dist)?;
    }
    fs::create_dir_all(&dist)?;
    bundle(profile)?;
    for (_, _, name) in WASM_FILES {
        let file = format!("{name}_bg.wasm");
        let (from, to) = (generated().join(&file), dist.join(&file));
        match profile {
            Profile::Dev => shell::copy(&from, &to)?,
            Profile::Optimised => shrink(&from, &to)?,
        }
    }
    for (from, to) in COPIES {
        shell::copy(&root().join(from), &dist.join(to))?;
    }
    examples::copy_into(&dist)?;
    guide::write_into(&dist)?;
    layout::arrange(&dist)?;
    Ok(dist)
}

/// Compiles the wasm files, and writes their bindings to `web/generated`.
pub fn bindings(profile: Profile) -> Result<()> {
    setup::wasm_target()?;
    for (package, file, name) in WASM_FILES {
        bind(&compile(package, file, profile)?, name)?;
    }
    Ok(())
}

/// Builds the programs that the browser's tests and benchmark start.
pub fn test_programs() -> Result<()> {
    // The whole workspace, so that it shares its build with `cargo test`.
    let mut build = cargo(&["build", "--workspace", "--example", "reports"]);
    shell::run(build.args(["--bin", "mock-hosts", "--bin", "foreknown-fixtures"]))
}

fn generated() -> PathBuf {
    root().join("web/generated")
}

/// One package at a time, so that neither switches on features for the other.
fn compile(package: &str, file: &str, profile: Profile) -> Result<PathBuf> {
    let CargoProfile { name, folder } = profile.wasm();
    let build = ["build", "--target", WASM, "--profile", name];
    shell::run(cargo(&build).args(["-p", package]))?;
    Ok(shell::target_dir().join(WASM).join(folder).join(file))
}

/// Writes the bindings of one wasm file, unless they were made from this very file.
fn bind(wasm: &Path, name: &str) -> Result<()> {
    let source = format!("{} {:?}", wasm.display(), fs::metadata(wasm)?.modified()?);
    let stamp = generated().join(format!("{name}.source"));
    if fs::read_to_string(&stamp).is_ok_and(|bound| bound == source) {
        return Ok(());
    }
    let mut bindgen = cargo(&["run", "--quiet", "-p", "foreknown-bindgen", "--"]);
    shell::run(bindgen.arg(wasm).arg(generated()).arg(name))?;
    Ok(fs::write(stamp, source)?)
}

/// Sorting by name, before the names are dropped, puts the copies of a generic function side by
/// side, where gzip finds them. Inlining would only make the download larger.
fn shrink(from: &Path, to: &Path) -> Result<()> {
    let mut wasm_opt = shell::node_tool("wasm-opt", &["-O2", "--skip-pass=inlining-optimizing"]);
    wasm_opt.args(["--reorder-functions-by-name", "--strip-debug"]);
    shell::run(wasm_opt.arg(from).arg("--output").arg(to))
}

fn bundle(profile: Profile) -> Result<()> {
    let mut esbuild = shell::node_tool("esbuild", BUNDLES);
    esbuild.args(["--bundle", "--format=esm", "--target=es2022"]);
    esbuild.args(["--outdir=dist", "--log-level=warning"]);
    // wasm-bindgen lists a module once for each function that is imported from it.
    esbuild.arg("--log-override:duplicate-object-key=silent");
    if profile == Profile::Optimised {
        esbuild.arg("--minify");
    }
    shell::run(&mut esbuild)
}
