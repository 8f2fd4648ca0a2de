//! Findings that one more argument answers.

use foreknown_plan::Problem;

use super::{Candidate, Rank};
use crate::patch::Patch;
use crate::trail::Trail;

pub(super) fn is_replaced_cluster(problem: &Problem) -> bool {
    problem.summary == "Later plans will replace this cluster"
}

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    ignore_removed_pool(trail)
        .into_iter()
        .chain(mark_output(trail))
        .collect()
}

fn ignore_removed_pool(trail: &Trail) -> Option<Candidate> {
    let cluster = trail
        .section()
        .filter(|_| is_replaced_cluster(trail.problem))?;
    let mut patch = Patch::default();
    match cluster.nested("lifecycle").next() {
        Some(lifecycle) => patch.add_to_list(lifecycle, "ignore_changes", "node_config")?,
        None => patch.add_to_block(cluster, "lifecycle {\n  ignore_changes = [node_config]\n}"),
    }
    let explanation = "The default pool is still created with it, and later plans no longer compare it with another pool.";
    let candidate = Candidate::new(
        "ignore-changes",
        Rank::Simpler,
        "Add `node_config` to `ignore_changes`",
        explanation,
        patch,
    );
    Some(candidate.noting("Later edits to `node_config` have no effect on a cluster that exists."))
}

fn mark_output(trail: &Trail) -> Option<Candidate> {
    let output = trail
        .section()
        .filter(|section| section.kind() == "output")?;
    let mut patch = Patch::default();
    match output.argument("sensitive") {
        Some(flag) => patch.replace(flag, "true"),
        None => patch.add_to_block(output, "sensitive = true"),
    }
    let explanation = "An output must say that it holds a secret.";
    let candidate = Candidate::new(
        "mark-sensitive",
        Rank::SameMeaning,
        "Mark the output `sensitive`",
        explanation,
        patch,
    );
    Some(candidate.noting("Plans hide its value; `output -raw` still shows it."))
}
