//! Planning in two steps, when no change makes one plan enough.

use foreknown_base::prose::listed;
use foreknown_base::{Code, Product};
use foreknown_report::{CauseKind, Repair, RepairPlace, Safety};
use foreknown_value::{Deferral, Origin, StepKind};

use crate::baseline::Baseline;
use crate::effects::{blocks_by_module, shell_word};
use crate::kind::Kind;
use crate::trail::Trail;

pub(crate) fn two_steps(baseline: Baseline) -> Option<Repair> {
    let plan = &baseline.analysis.plan;
    let trail = Trail::new(plan, baseline.diagnostic);
    // A rule that fails on the known part of a value fails on the whole too.
    let is_rule = matches!(
        baseline.diagnostic.code(),
        Code::ValidationFailed | Code::ConditionFailed
    );
    if trail.kind()? != CauseKind::Unknown || !baseline.diagnostic.is_error() || is_rule {
        return None;
    }
    let mut blocks: Vec<&str> = Vec::new();
    for step in &trail.steps {
        let block = match &step.kind {
            StepKind::Origin(Origin::Computed { resource, .. }) => resource.text(),
            StepKind::Defers(
                Deferral::DependsOn { target, .. }
                | Deferral::Reference { target }
                | Deferral::Condition { target },
            ) => target,
            // `timestamp()` is unknown in the second plan too, and an assumption names no resource.
            StepKind::Origin(Origin::Operation(_) | Origin::Assumed(_)) => return None,
            _ => continue,
        };
        if !blocks.contains(&&**block) {
            blocks.push(block);
        }
    }
    let names = listed(blocks.iter().map(|block| format!("`{block}`")).collect())?;
    let mut targets = Vec::new();
    for block in blocks {
        // A target must name the instances of the modules on its way.
        let mut found = Vec::from_iter(blocks_by_module(plan, block).into_keys());
        if found.is_empty() {
            found.push(block.into());
        }
        targets.extend(
            found
                .into_iter()
                .map(|target| shell_word(&format!("-target={target}"))),
        );
    }
    let program = match plan.engine().product {
        Product::Terraform => "terraform",
        Product::OpenTofu => "tofu",
    };
    let explanation =
        format!("Once {names} has been created, the values that the plan needs are in the state.");
    Some(Repair {
        safety: Safety::Safe,
        commands: vec![format!("{program} apply {}", targets.join(" ")), format!("{program} apply")],
        consequences: vec![
            "The configuration stays as it is, so each new environment needs both steps, as does replacing those resources.".into(),
            "The first step creates resources before the whole plan has been seen.".into(),
        ],
        ..baseline.repair(Kind::TwoSteps, RepairPlace::LastResort, "Apply in two steps with `-target`".into(), explanation)
    })
}
