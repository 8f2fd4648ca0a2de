//! A real Terraform or OpenTofu, and its plans of a workspace.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use anyhow::{Context, Result, bail, ensure};
use foreknown_base::{Engine, Product, Release};
use foreknown_fixtures::{Answer, Message, SecondPlan, Verdict};
use foreknown_report::Workspace;
use serde_json::Value as Json;

use crate::isolation::{Network, command};
use crate::provider::ProviderRelease;
use crate::sandbox::Sandbox;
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

/// What came of an apply.
pub enum Applied {
    /// JSON on one line.
    State(String),
    Failed(Vec<Message>),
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
        let sandbox = Sandbox::new(&self.program, self.network, workspace, providers)?;
        let (answer, _) = self.plan_in(&sandbox)?;
        Ok(answer)
    }

    /// Really applies the files, and then runs `commands`. Those may fail, since that is how an
    /// object comes to be tainted or deposed.
    pub fn apply(
        &self,
        workspace: &Workspace,
        commands: &[&str],
        providers: &[ProviderRelease],
    ) -> Result<Applied> {
        ensure!(
            self.engine.release >= JSON_MESSAGES,
            "{} is too old to record an apply",
            self.engine
        );
        let sandbox = Sandbox::new(&self.program, self.network, workspace, providers)?;
        let init = sandbox.init()?;
        if !init.status.success() {
            return Ok(Applied::Failed(self.failed_init(&init)?.errors));
        }
        let applied = sandbox.run(&["apply", "-json", "-input=false", "-auto-approve"])?;
        if !applied.status.success() {
            let answer = output::json_diagnostics(&String::from_utf8_lossy(&applied.stdout));
            return Ok(Applied::Failed(answer.errors));
        }
        for command in commands {
            sandbox.run(&command.split_whitespace().collect::<Vec<_>>())?;
        }
        let state: Json = serde_json::from_slice(&fs::read(sandbox.state_file())?)?;
        Ok(Applied::State(state.to_string()))
    }

    /// As [`RealEngine::first_plan`], against a state.
    pub fn second_plan(
        &self,
        workspace: &Workspace,
        state: &str,
        providers: &[ProviderRelease],
    ) -> Result<Answer> {
        let sandbox = Sandbox::new(&self.program, self.network, workspace, providers)?;
        fs::write(sandbox.state_file(), state)?;
        let (mut answer, saved_plan) = self.plan_in(&sandbox)?;
        let changes = match (&saved_plan, answer.verdict) {
            (Some(json), Some(Verdict::Plans)) => output::changes(json.as_bytes())?,
            _ => BTreeMap::new(),
        };
        answer.second_plan = Some(SecondPlan {
            changes,
            state: state.into(),
            saved_plan,
        });
        Ok(answer)
    }

    /// Also gives the saved plan's JSON, if the engine saved one and can print it.
    fn plan_in(&self, sandbox: &Sandbox) -> Result<(Answer, Option<String>)> {
        let init = sandbox.init()?;
        if !init.status.success() {
            return Ok((self.failed_init(&init)?, None));
        }
        let has_json_messages = self.engine.release >= JSON_MESSAGES;
        let format = if has_json_messages {
            "-json"
        } else {
            "-no-color"
        };
        let plan = sandbox.run(&["plan", format, "-input=false", "-out=plan.bin"])?;
        let mut answer = if has_json_messages {
            output::json_diagnostics(&String::from_utf8_lossy(&plan.stdout))
        } else {
            self.text_diagnostics(&plan)
        };
        let saved_plan = self.saved_plan(sandbox)?;
        if !plan.status.success() {
            answer.verdict = Some(Verdict::Fails);
            return Ok((answer, saved_plan));
        }
        answer.verdict = Some(Verdict::Plans);
        if let Some(json) = &saved_plan {
            answer.values = output::values(json.as_bytes()).ok();
        }
        Ok((answer, saved_plan))
    }

    /// An engine can fail to print a plan that it made, as when a number is infinite.
    fn saved_plan(&self, sandbox: &Sandbox) -> Result<Option<String>> {
        if self.engine.release < JSON_PLANS {
            return Ok(None);
        }
        let shown = sandbox.run(&["show", "-json", "plan.bin"])?;
        if !shown.status.success() {
            return Ok(None);
        }
        Ok(Some(String::from_utf8(shown.stdout)?.trim_end().into()))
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
