//! The ways out, a file for each family. They only propose: the search checks every candidate.

mod choices;
mod collections;
mod compact;
mod declarations;
mod deferral;
mod documents;
mod fallbacks;
mod flags;
mod identifiers;
mod keys;
mod known_parts;
mod lookups;
mod prefixes;
mod presence;
mod read_back;
mod reading;
mod rekeying;
mod sensitive;
mod set_types;
mod sizes;
mod volatile;

use std::rc::Rc;

use foreknown_plan::Problem;
use foreknown_report::CauseKind;

use crate::patch::Patch;
use crate::trail::Trail;

/// More of one trail's candidates than this are not worth an analysis each.
const MAX_CANDIDATES: usize = 40;

/// How much a repair changes or assumes, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    SameMeaning,
    /// The same values, if the provider forms them as it usually does.
    KnownParts,
    /// A safeguard goes, which this configuration does not use.
    Simpler,
    /// The order of creation is kept by other means.
    Reordered,
    NewInput,
    /// Something is no longer waited for.
    Unordered,
    NamedKeys,
    PositionalKeys,
    /// It reads more from the cloud while planning.
    NewDataSource,
    /// It rests on something that only apply can tell.
    Assumed,
}

pub(crate) struct Candidate {
    pub kind: &'static str,
    pub rank: Rank,
    /// Starts with a capital in ASCII.
    pub title: String,
    pub explanation: String,
    pub patch: Patch,
    pub consequences: Vec<String>,
    /// Said only if the comparison after apply does not prove them.
    pub assumptions: Vec<String>,
    pub rekeyed: Vec<Rekeyed>,
}

/// A block whose instances get new keys.
pub(crate) struct Rekeyed {
    /// With its module path.
    pub block: String,
    /// The blocks of its module that take their keys from it, with `for_each = block`.
    pub followers: Vec<String>,
    /// An expression for an instance's old key, in terms of the new `each`.
    pub old_key: Option<String>,
    /// What stands in a template for an old key that only the state has.
    pub old_key_text: String,
}

impl Candidate {
    fn new(
        kind: &'static str,
        rank: Rank,
        title: impl Into<String>,
        explanation: impl Into<String>,
        patch: Patch,
    ) -> Candidate {
        Candidate {
            kind,
            rank,
            title: title.into(),
            explanation: explanation.into(),
            patch,
            consequences: Vec::new(),
            assumptions: Vec::new(),
            rekeyed: Vec::new(),
        }
    }

    fn noting(mut self, consequence: impl Into<String>) -> Candidate {
        self.consequences.push(consequence.into());
        self
    }

    fn assuming(mut self, assumption: impl Into<String>) -> Candidate {
        self.assumptions.push(assumption.into());
        self
    }

    pub fn class(&self) -> (&'static str, bool) {
        (self.kind, self.patch.touches_published)
    }
}

/// Whether any family might have something for this finding.
pub(crate) fn may_apply(problem: &Problem) -> bool {
    match &problem.blame {
        Some(blame) => {
            blame.kind != CauseKind::Undetermined && (problem.is_error() || problem.inconclusive)
        }
        None => {
            declarations::is_replaced_cluster(problem) || read_back::is_dropped_argument(problem)
        }
    }
}

/// Those in the root module first, then those in the user's other modules, each by rank.
pub(crate) fn candidates(trail: &Trail) -> Vec<Rc<Candidate>> {
    let families: &[fn(&Trail) -> Vec<Candidate>] = match trail.kind() {
        Some(CauseKind::Unknown) => &[
            choices::propose,
            read_back::propose,
            known_parts::propose,
            prefixes::propose,
            volatile::propose,
            fallbacks::propose,
            compact::propose,
            collections::propose,
            set_types::propose,
            documents::propose,
            lookups::propose,
            deferral::propose,
            flags::propose,
            keys::propose,
            sizes::propose,
        ],
        Some(CauseKind::Sensitive) => &[sensitive::propose, declarations::propose],
        Some(CauseKind::Ephemeral | CauseKind::Undetermined) => &[],
        None => &[declarations::propose, read_back::propose],
    };
    let mut all: Vec<Candidate> = families.iter().flat_map(|propose| propose(trail)).collect();
    all.retain(|candidate| !candidate.patch.edits.is_empty() && !candidate.patch.touches_json);
    all.sort_by_key(|Candidate { patch, rank, .. }| {
        (patch.touches_published, patch.touches_module, *rank)
    });
    all.into_iter().take(MAX_CANDIDATES).map(Rc::new).collect()
}
