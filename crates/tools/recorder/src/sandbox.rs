//! A temporary copy of a workspace, with its providers, in which an engine runs.

use std::path::{Path, PathBuf};
use std::process::Output;
use std::{fs, io};

use anyhow::Result;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use foreknown_providers::offline::MADE_UP_CREDENTIALS;
use foreknown_report::Workspace;
use tempfile::TempDir;

use crate::isolation::{Network, command};
use crate::provider::ProviderRelease;

pub struct Sandbox<'a> {
    program: &'a Path,
    network: Network,
    home: TempDir,
    /// The root module's folder.
    root: PathBuf,
    plugins: PathBuf,
}

impl<'a> Sandbox<'a> {
    pub fn new(
        program: &'a Path,
        network: Network,
        workspace: &Workspace,
        providers: &[ProviderRelease],
    ) -> Result<Sandbox<'a>> {
        let home = tempfile::tempdir()?;
        let (files, plugins) = (home.path().join("files"), home.path().join("plugins"));
        write_files(workspace, &files)?;
        install_providers(providers, &plugins)?;
        Ok(Sandbox {
            program,
            network,
            home,
            root: files.join(&workspace.root),
            plugins,
        })
    }

    pub fn init(&self) -> io::Result<Output> {
        let plugin_dir = format!("-plugin-dir={}", self.plugins.display());
        self.run(&["init", "-no-color", "-backend=false", &plugin_dir])
    }

    pub fn run(&self, arguments: &[&str]) -> io::Result<Output> {
        let mut engine = command(self.program, self.home.path(), self.network);
        engine.current_dir(&self.root);
        engine.envs(MADE_UP_CREDENTIALS).args(arguments).output()
    }

    pub fn state_file(&self) -> PathBuf {
        self.root.join("terraform.tfstate")
    }
}

fn write_files(workspace: &Workspace, folder: &Path) -> Result<()> {
    let write = |path: &str, bytes: &[u8]| {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, bytes)
    };
    fs::create_dir(folder)?;
    for (path, text) in &workspace.files {
        write(path, text.as_bytes())?;
    }
    for (path, encoded) in &workspace.binary_files {
        write(path, &STANDARD.decode(encoded.as_bytes())?)?;
    }
    Ok(())
}

/// Puts each binary wherever some engine looks for it under `-plugin-dir`.
fn install_providers(providers: &[ProviderRelease], plugins: &Path) -> Result<()> {
    fs::create_dir(plugins)?;
    for provider in providers {
        let (name, version, binary) = (&provider.name, &provider.version, provider.binary()?);
        let file = format!("terraform-provider-{name}_v{version}");
        // Before Terraform 0.13.
        link(&binary, &plugins.join(format!("{file}_x4")))?;
        for host in ["registry.terraform.io", "registry.opentofu.org"] {
            let folder = plugins.join(format!("{host}/hashicorp/{name}/{version}/{}", platform()));
            fs::create_dir_all(&folder)?;
            link(&binary, &folder.join(&file))?;
        }
    }
    Ok(())
}

/// As Go names it.
fn platform() -> String {
    let system = std::env::consts::OS.replace("macos", "darwin");
    let processor = match std::env::consts::ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        other => other,
    };
    format!("{system}_{processor}")
}

fn link(binary: &Path, at: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(binary, at);
    #[cfg(not(unix))]
    return fs::copy(binary, at).map(drop);
}
