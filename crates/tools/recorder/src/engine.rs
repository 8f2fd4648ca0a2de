//! A real Terraform or OpenTofu, and its first plan of a workspace.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use foreknown_base::{Engine, Product, Release};
use foreknown_fixtures::{Answer, Verdict};
use foreknown_providers::offline::MADE_UP_CREDENTIALS;
use foreknown_report::Workspace;

use crate::isolation::{Network, command};
use crate::provider::ProviderRelease;
use crate::{conda, output};

/// The first release with `plan -json`.
const JSON_MESSAGES: Release = (0, 15, 3);
/// The first release with `show -json`, and with diagnostics that have a headline and a place.
const JSON_PLANS: Release = (0, 12, 0);

pub struct RealEngine {
    pub engine: Engine,
    program: PathBuf,
    network: Network,
}

impl RealEngine {
    /// Asks the program which release it is.
    pub fn at(program: &Path, network: Network) -> Result<RealEngine> {
        let name = program.display();
        let program = fs::canonicalize(program).with_context(|| format!("cannot find {name}"))?;
        let home = tempfile::tempdir()?;
        let mut version = command(&program, home.path(), network);
        let said = version.arg("version").output();
        let said = said.with_context(|| format!("cannot run {version:?}"))?;
        ensure!(
            said.status.success(),
            "`{name} version` failed: {}",
            String::from_utf8_lossy(&said.stderr).trim()
        );
        let banner = String::from_utf8_lossy(&said.stdout);
        let line = banner
            .lines()
            .find(|line| line.starts_with("Terraform v") || line.starts_with("OpenTofu v"))
            .with_context(|| format!("{name} is not Terraform or OpenTofu"))?;
        Ok(RealEngine {
            engine: line.replace(" v", "@").parse()?,
            program,
            network,
        })
    }

    /// conda-forge's build of a release.
    pub fn installed(engine: Engine, network: Network) -> Result<RealEngine> {
        let name = match engine.product {
            Product::Terraform => "terraform",
            Product::OpenTofu => "tofu",
        };
        let program = conda::program(engine.product.id(), &engine.version(), name)?;
        RealEngine::at(&program, network)
    }

    /// Runs `init` and `plan` on a copy of the files. If the engine crashes, the answer fails with
    /// no error.
    pub fn first_plan(
        &self,
        workspace: &Workspace,
        providers: &[ProviderRelease],
    ) -> Result<Answer> {
        let home = tempfile::tempdir()?;
        let (files, plugins) = (home.path().join("files"), home.path().join("plugins"));
        write_files(workspace, &files)?;
        install_providers(providers, &plugins)?;
        let run = |arguments: &[&str]| {
            let mut engine = command(&self.program, home.path(), self.network);
            engine.current_dir(files.join(&workspace.root));
            engine.envs(MADE_UP_CREDENTIALS).args(arguments).output()
        };

        let plugin_dir = format!("-plugin-dir={}", plugins.display());
        let init = run(&["init", "-no-color", "-backend=false", &plugin_dir])?;
        if !init.status.success() {
            return self.failed_init(&init);
        }
        let has_json_messages = self.engine.release >= JSON_MESSAGES;
        let format = if has_json_messages {
            "-json"
        } else {
            "-no-color"
        };
        let plan = run(&["plan", format, "-input=false", "-out=plan.bin"])?;
        let mut answer = if has_json_messages {
            output::json_diagnostics(&String::from_utf8_lossy(&plan.stdout))
        } else {
            self.text_diagnostics(&plan)
        };
        if !plan.status.success() {
            answer.verdict = Some(Verdict::Fails);
            return Ok(answer);
        }
        answer.verdict = Some(Verdict::Plans);
        if self.engine.release >= JSON_PLANS {
            // An engine can fail to print a plan that it made, as when a number is infinite.
            answer.values = output::values(&run(&["show", "-json", "plan.bin"])?.stdout).ok();
        }
        Ok(answer)
    }

    /// Errors in the configuration are an answer. Any other is about this machine.
    fn failed_init(&self, init: &Output) -> Result<Answer> {
        let mut answer = self.text_diagnostics(init);
        answer.errors.retain(|error| error.place.is_some());
        if answer.errors.is_empty() {
            bail!("init failed:\n{}", String::from_utf8_lossy(&init.stderr));
        }
        answer.verdict = Some(Verdict::Fails);
        Ok(answer)
    }

    fn text_diagnostics(&self, said: &Output) -> Answer {
        let text = String::from_utf8_lossy(&said.stderr);
        let mut errors = if self.engine.release >= JSON_PLANS {
            output::text_errors(&text)
        } else {
            output::listed_errors(&text)
        };
        errors.sort();
        Answer {
            errors,
            ..Answer::default()
        }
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

fn link(binary: &Path, at: &Path) -> std::io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(binary, at);
    #[cfg(not(unix))]
    return fs::copy(binary, at).map(drop);
}
