//! A program written from the docs of 0.1.0. If it stops building, the changelog needs the upgrade step.

use std::error::Error;

use foreknown_analysis::{Analyzer, Options, repair};
use foreknown_report::{Need, Repair, Report, Workspace};

const MAIN: &str = r#"resource "terraform_data" "account" {}

locals {
  pools = [{ name = "web", account = terraform_data.account.id }, { name = "batch", account = "none" }]
}

resource "terraform_data" "pool" {
  for_each = zipmap([for pool in local.pools : pool.name], tolist(toset(local.pools)))
}
"#;

#[test]
fn it_analyses_and_repairs() -> Result<(), Box<dyn Error>> {
    let mut analyzer = Analyzer::default();
    let workspace = Workspace {
        engine: Some("terraform@1.15.5".into()),
        ..Workspace::from_files([("main.tf", MAIN)])
    };
    let analysis = analyzer.analyze(&workspace, Options::QUICK);
    assert_eq!(analysis.summary().plans, Some(false));
    let Report { needs, .. } = analysis.report();
    assert_eq!(needs, Vec::<Need>::new());

    let found = repair::find(&mut analyzer, &workspace);
    assert!(found.needs.is_empty());
    let repaired: Workspace = Repair::apply(&found.repairs[0], &workspace)?;
    assert_eq!(
        analyzer.analyze(&repaired, Options::QUICK).summary().plans,
        Some(true)
    );

    let fixed = repair::fix(&mut analyzer, &repaired);
    assert!(fixed.needs.is_empty() && fixed.applied.is_empty());
    Ok(())
}
