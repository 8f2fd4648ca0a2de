//! What edits the text and analyses it again: repairs, minimising and contracts.

use foreknown_analysis::{Analyzer, Options, contract, minimise, repair};
use foreknown_report::RepairPlace;

use super::evaluator::{ANALYZER, workspace_of};

pub fn check(data: &[u8]) {
    ANALYZER.with_borrow_mut(|analyzer| search(analyzer, data));
}

fn search(analyzer: &mut Analyzer, data: &[u8]) {
    let analysis = analyzer.analyze(&workspace_of(data), Options::QUICK);
    let (workspace, report) = (analysis.workspace(), analysis.report());
    for repair in repair::find(analyzer, &workspace).repairs {
        let repaired = repair.apply(&workspace).expect("a repair fits its text");
        if repair.checked && repair.place == RepairPlace::OwnFiles {
            let after = analyzer.analyze(&repaired, Options::QUICK).report();
            assert_eq!(after.plans, repair.plans, "{}", repair.diff);
        }
    }
    // These take many analyses each, so only some inputs get them.
    match data.len() % 17 {
        0 if report.plans == Some(false) => {
            if let Ok(least) = minimise(analyzer, &workspace, None) {
                let after = analyzer.analyze(&least.workspace, Options::QUICK).report();
                let wanted = &report.diagnostics[0].summary;
                assert!(after.errors().any(|error| error.summary == *wanted));
            }
        }
        1 => _ = contract(analyzer, &workspace, ""),
        _ => {}
    }
}
