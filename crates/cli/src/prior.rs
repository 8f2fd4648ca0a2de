//! The flags that say what exists.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use clap::Args;
use foreknown_analysis::{MAX_PRIOR_BYTES, Prior};
use foreknown_report::PriorKind;

#[derive(Args, Clone, Default)]
#[group(multiple = false)]
pub struct PriorFlags {
    /// Plan against a state; `-` reads what `terraform state pull` prints
    #[arg(long, value_name = "FILE", help_heading = "What exists")]
    pub state: Option<PathBuf>,
    /// Explain a saved plan, from `terraform show -json PLANFILE`
    #[arg(long, value_name = "FILE", help_heading = "What exists")]
    pub plan: Option<PathBuf>,
    /// Plan as if the configuration in this folder had been applied
    #[arg(long, value_name = "DIR", help_heading = "What exists")]
    pub before: Option<PathBuf>,
}

impl PriorFlags {
    /// The state or the saved plan that they name.
    pub fn read(&self) -> Result<Option<Rc<Prior>>> {
        let (path, kind, mistake) = match (&self.state, &self.plan) {
            (Some(path), _) => (path, PriorKind::State, "a saved plan: give it with --plan"),
            (_, Some(path)) => (path, PriorKind::SavedPlan, "a state: give it with --state"),
            (None, None) => return Ok(None),
        };
        let name = name_of(path);
        let failure = || format!("cannot read {name}");
        let prior =
            Prior::read(&name, &bytes(path).with_context(failure)?).with_context(failure)?;
        ensure!(prior.kind == kind, "{name} is {mistake}");
        Ok(Some(Rc::new(prior)))
    }
}

fn name_of(path: &Path) -> String {
    if path == "-" {
        return "standard input".into();
    }
    let name = path.file_name().unwrap_or(path.as_os_str());
    name.to_string_lossy().into()
}

/// One byte past the limit is enough to refuse it.
fn bytes(path: &Path) -> Result<Vec<u8>> {
    let source: Box<dyn Read> = if path == "-" {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(path)?)
    };
    let mut bytes = Vec::new();
    source
        .take(MAX_PRIOR_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}
