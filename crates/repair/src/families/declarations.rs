//! Diagnostics that one more argument answers.

use foreknown_base::Code;
use foreknown_plan::Diagnostic;
use foreknown_providers::checks::DEFAULT_POOL_SETTINGS;

use crate::build::{self, name};
use crate::candidate::{Candidate, Rank};
use crate::kind::Kind;
use crate::module_file::Block;
use crate::patch::Patch;
use crate::trail::Trail;

pub(super) fn is_replaced_cluster(diagnostic: &Diagnostic) -> bool {
    diagnostic.code() == Code::ClusterWillBeReplaced
}

pub(super) fn propose_for_cluster(trail: &Trail) -> Vec<Candidate> {
    Vec::from_iter(trail.block().and_then(ignore_removed_pool))
}

pub(super) fn propose_for_output(trail: &Trail) -> Vec<Candidate> {
    let output = trail.block().filter(|block| block.kind() == "output");
    Vec::from_iter(output.map(mark_output))
}

fn ignore_removed_pool(cluster: Block) -> Option<Candidate> {
    let (mut patch, ignored) = (Patch::default(), name(DEFAULT_POOL_SETTINGS));
    match cluster.nested("lifecycle").next() {
        Some(lifecycle) => patch.add_to_list(lifecycle, "ignore_changes", &ignored)?,
        None => {
            let arguments = vec![("ignore_changes", build::tuple([ignored.clone()]))];
            patch.add_to_block(cluster, &build::block("lifecycle", &[], arguments));
        }
    }
    let candidate = Candidate::new(
        Kind::IgnoreChanges,
        Rank::Simpler,
        format!("Add `{ignored}` to `ignore_changes`"),
        "The default pool is still created with it, and later plans no longer compare it with another pool.",
        patch,
    );
    Some(candidate.noting(format!(
        "Later edits to `{ignored}` have no effect on a cluster that exists."
    )))
}

fn mark_output(output: Block) -> Candidate {
    let mut patch = Patch::default();
    patch.set_argument(output, "sensitive", true.into());
    let candidate = Candidate::new(
        Kind::MarkSensitive,
        Rank::SameMeaning,
        "Mark the output `sensitive`",
        "An output must say that it holds a secret.",
        patch,
    );
    candidate.noting("Plans hide its value; `output -raw` still shows it.")
}
