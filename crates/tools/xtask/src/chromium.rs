//! Finds a Chromium for the browser tests, or installs one.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::shell::{self, command};

const NAMES: [&str; 4] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
];
const INSTALLED_AT: [&str; 3] = [
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
];

pub fn find_or_install() -> Result<PathBuf> {
    if let Some(chosen) = env::var_os("CHROMIUM").map(PathBuf::from) {
        ensure!(
            chosen.is_file(),
            "CHROMIUM names {}, which is no file",
            chosen.display()
        );
        return Ok(chosen);
    }
    if let Some(found) = find() {
        return Ok(found);
    }
    const ADVICE: &str = "install Chromium, or set CHROMIUM to the path of one";
    install().context(ADVICE)?;
    find().context(ADVICE)
}

fn find() -> Option<PathBuf> {
    NAMES
        .into_iter()
        .find_map(on_path)
        .into_iter()
        .chain(INSTALLED_AT.map(PathBuf::from))
        .chain(playwrights_own())
        .find(|path| path.is_file())
}

fn on_path(program: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(program))
        .find(|path| path.is_file())
}

fn playwrights_own() -> Option<PathBuf> {
    let script = "require('./web/node_modules/playwright-core').chromium.executablePath()";
    let path = shell::output(&mut command("node", &["--print", script])).ok()?;
    Some(path.into())
}

/// Root on Debian gets the system's package; everyone else a copy in their own cache.
fn install() -> Result<()> {
    let is_root = shell::output(&mut command("id", &["-u"])).is_ok_and(|id| id == "0");
    if is_root && on_path("apt-get").is_some() {
        let install = [
            "install",
            "-y",
            "-qq",
            "--no-install-recommends",
            "chromium",
        ];
        shell::run(&mut command("apt-get", &["update", "-qq"]))?;
        return shell::run(command("apt-get", &install).env("DEBIAN_FRONTEND", "noninteractive"));
    }
    let install = ["install", "--no-shell", "chromium"];
    shell::run(&mut shell::node_tool("playwright-core", &install))
}
