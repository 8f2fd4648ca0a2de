//! A whole analysis, with colours and causes, of whatever the text holds.

use std::cell::RefCell;

use foreknown_analysis::{Analyzer, Options, paste};
use foreknown_report::Workspace;

const ENGINES: [&str; 4] = [
    "terraform@1.15.5",
    "opentofu@1.11.5",
    "terraform@1.5.7",
    "terraform@0.11.14",
];

/// For the input to refer to, when it is a lone expression.
const SCOPE: &str = r#"
variable "o" {}
variable "s" {
  default   = "secret"
  sensitive = true
}
resource "terraform_data" "r" { input = ["a"] }
locals {
  u = terraform_data.r.id
  d = terraform_data.r.output
  n = length(local.u)
  l = ["a", local.u, var.o]
  m = { a = 1, b = local.n, c = null }
}
"#;

thread_local! {
    pub(super) static ANALYZER: RefCell<Analyzer> = RefCell::default();
}

pub(super) fn workspace_of(data: &[u8]) -> Workspace {
    let text = String::from_utf8_lossy(data);
    let mut workspace = match paste::read(&text, &paste::Options::default()) {
        Ok(paste) if data.len().is_multiple_of(3) => paste.workspace,
        Ok(paste) => Workspace::from_files(paste.workspace.files),
        Err(_) => {
            let output = format!("{SCOPE}output \"x\" {{\n  value = ({text}\n)\n}}\n");
            Workspace::from_files([("main.tf", output)])
        }
    };
    workspace.engine = Some(ENGINES[data.len() % ENGINES.len()].into());
    workspace
}

pub fn check(data: &[u8]) {
    let workspace = workspace_of(data);
    let analysis = ANALYZER.with_borrow_mut(|it| it.analyze(&workspace, Options::TRACED));
    let report = analysis.report();
    assert!(!report.verdict.is_empty());
    assert_eq!(report.plans == Some(false), report.errors().count() > 0);
    for location in (report.diagnostics.iter()).filter_map(|found| found.location.as_ref()) {
        analysis.why(&location.file, location.line);
    }
    for (path, text) in &workspace.files {
        analysis.colours(path);
        analysis.inspect(path, text.len() as u32 / 2);
    }
}
