//! Shrinks a failing configuration to what its error needs.

mod pieces;

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use foreknown_plan::diagnostics::MessageIdentity;
use foreknown_report::{Code, Diagnostic, Severity, Workspace};
use foreknown_syntax::parse_file;

use crate::{Analysis, Analyzer, Options};
use pieces::Piece;

const MAX_TRIALS: u32 = 5_000;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Minimised {
    pub workspace: Workspace,
    /// In the user's own files.
    pub lines_before: usize,
    pub lines_after: usize,
    /// How many analyses it took.
    pub trials: u32,
    /// False if it stopped at its limit of trials, and more might go.
    pub is_minimal: bool,
}

/// Why there is no finding to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MinimiseError {
    #[error("There are not that many findings.")]
    NoSuchFinding,
    #[error("That finding is no error or warning, so there is nothing to keep.")]
    OnlyANote,
    #[error("There is no error or warning to keep, so there is nothing to minimise.")]
    NothingFound,
}

/// Removes files, blocks, arguments and members from the user's own files for as long as a finding
/// stays, with the same cause, and nothing new goes wrong or has to be assumed.
///
/// `finding` indexes the report's diagnostics; `None` is the first error. The workspace must hold
/// every file, and the analyzer must not read others from a host.
pub fn minimise(
    analyzer: &mut Analyzer,
    workspace: &Workspace,
    finding: Option<usize>,
) -> Result<Minimised, MinimiseError> {
    let analysis = analyzer.analyze(workspace, Options::QUICK.showing_sensitive());
    // The analysis may have taken an assumption to reproduce a pasted error.
    let (report, workspace) = (analysis.summary(), &analysis.workspace());
    let goal = report
        .diagnostics
        .get(finding.unwrap_or(0))
        .filter(|goal| goal.severity != Severity::Note);
    let goal = goal.ok_or(match finding {
        Some(index) if index >= report.diagnostics.len() => MinimiseError::NoSuchFinding,
        Some(_) => MinimiseError::OnlyANote,
        None => MinimiseError::NothingFound,
    })?;
    let mut search = Search {
        analyzer,
        goal: Identity::of(&analysis, finding.unwrap_or(0), workspace),
        may_be_masked: goal.masked,
        faults: faults(&analysis, workspace).collect(),
        assumptions: report
            .assumptions
            .iter()
            .map(|assumption| assumption.name.clone())
            .collect(),
        best: workspace.clone(),
        trials: 0,
    };
    // Taking out a reference frees what it referred to, wherever that is.
    while search.pass() {}
    Ok(Minimised {
        lines_before: lines(workspace),
        lines_after: lines(&search.best),
        is_minimal: search.trials < MAX_TRIALS,
        trials: search.trials,
        workspace: search.best,
    })
}

fn own_files(workspace: &Workspace) -> impl Iterator<Item = (&String, &Rc<str>)> {
    workspace
        .files
        .iter()
        .filter(|(path, _)| !workspace.is_published(path) && !path.ends_with(".terraform.lock.hcl"))
}

fn lines(workspace: &Workspace) -> usize {
    own_files(workspace)
        .map(|(_, text)| text.lines().count())
        .sum()
}

/// What makes two findings the same one, wherever in its file it has moved to.
#[derive(PartialEq)]
struct Identity {
    severity: Severity,
    code: Code,
    file: Option<String>,
    /// For a finding without a cause.
    message: Option<MessageIdentity>,
    /// The header of the top-level block.
    block: Option<String>,
    origins: BTreeSet<String>,
    through: Vec<String>,
}

impl Identity {
    /// Of the diagnostic at `index` in the summary of this workspace.
    fn of(analysis: &Analysis, index: usize, workspace: &Workspace) -> Identity {
        let finding = &analysis.summary().diagnostics[index];
        let location = finding.location.as_ref();
        let text = location.and_then(|location| workspace.files.get(&location.file));
        let before = location
            .zip(text)
            .and_then(|(location, text)| text.get(..location.end as usize));
        let header = before.and_then(|text| {
            text.lines()
                .rfind(|line| line.starts_with(char::is_alphabetic))
        });
        let cause = finding.cause.as_ref();
        Identity {
            severity: finding.severity,
            code: finding.code,
            file: location.map(|location| location.file.clone()),
            message: match cause {
                Some(_) => None,
                None => analysis.message(index).cloned().map(MessageIdentity),
            },
            block: header
                .and_then(|line| line.split(['{', '=']).next())
                .map(Into::into),
            origins: cause
                .iter()
                .flat_map(|cause| cause.origins.clone())
                .collect(),
            through: cause
                .iter()
                .flat_map(|cause| cause.through.clone())
                .collect(),
        }
    }
}

fn faults<'a>(
    analysis: &'a Analysis,
    workspace: &'a Workspace,
) -> impl Iterator<Item = Identity> + 'a {
    let diagnostics = analysis.summary().diagnostics.iter().enumerate();
    let faults = diagnostics.filter(|(_, finding)| finding.is_error() || finding.inconclusive);
    faults.map(|(index, _)| Identity::of(analysis, index, workspace))
}

struct Search<'a> {
    analyzer: &'a mut Analyzer,
    goal: Identity,
    may_be_masked: bool,
    /// What was wrong or assumed at the start.
    faults: Vec<Identity>,
    assumptions: BTreeSet<String>,
    best: Workspace,
    trials: u32,
}

impl Search<'_> {
    /// Whether anything went.
    fn pass(&mut self) -> bool {
        let size = |workspace: &Workspace| {
            own_files(workspace)
                .map(|(_, text)| text.len() + 1)
                .sum::<usize>()
                + workspace.binary_files.len()
        };
        let before = size(&self.best);
        let binary = self
            .best
            .binary_files
            .keys()
            .filter(|path| !self.best.is_published(path));
        let paths: Vec<String> = own_files(&self.best)
            .map(|(path, _)| path)
            .chain(binary)
            .cloned()
            .collect();
        self.remove_files(&paths);
        let is_native = |path: &&String| {
            [".tf", ".tofu", ".tfvars"]
                .iter()
                .any(|ending| path.ends_with(ending))
        };
        for path in paths.iter().filter(is_native) {
            let Some(text) = self.best.files.get(path).cloned() else {
                continue;
            };
            let options = foreknown_syntax::ParseOptions {
                legacy: true,
                elisions: self.best.paste,
            };
            let pieces = pieces::of_body(&parse_file(&text, options).body, &text);
            self.remove_pieces(path, &text, &pieces, &mut Vec::new());
            let tidy = pieces::tidied(&self.best.files[path]);
            if tidy.len() < self.best.files[path].len() {
                self.try_text(path, tidy);
            }
        }
        size(&self.best) < before
    }

    fn remove_files(&mut self, paths: &[String]) {
        let mut candidate = self.best.clone();
        for path in paths {
            candidate.files.remove(path);
            candidate.binary_files.remove(path);
        }
        if !paths.is_empty() && !self.attempt(candidate) && paths.len() > 1 {
            paths
                .chunks(paths.len().div_ceil(2))
                .for_each(|half| self.remove_files(half));
        }
    }

    /// All at once, else by halves, the later first; what must stay is then thinned inside.
    fn remove_pieces(
        &mut self,
        path: &str,
        text: &str,
        pieces: &[Piece],
        removed: &mut Vec<Range<usize>>,
    ) {
        let kept = removed.len();
        removed.extend(pieces.iter().map(|piece| piece.range.clone()));
        if pieces.is_empty()
            || self.trials >= MAX_TRIALS
            || self.try_text(path, pieces::without(text, removed))
        {
            return;
        }
        removed.truncate(kept);
        match pieces {
            [piece] => self.remove_pieces(path, text, &piece.inside, removed),
            _ => {
                for half in pieces.rchunks(pieces.len().div_ceil(2)) {
                    self.remove_pieces(path, text, half, removed);
                }
            }
        }
    }

    fn try_text(&mut self, path: &str, text: String) -> bool {
        let mut candidate = self.best.clone();
        candidate.files.insert(path.into(), text.into());
        self.attempt(candidate)
    }

    fn attempt(&mut self, candidate: Workspace) -> bool {
        if self.trials >= MAX_TRIALS {
            return false;
        }
        self.trials += 1;
        let analysis = self.analyzer.analyze(&candidate, Options::UNSCREENED);
        let report = analysis.summary();
        let is_goal = |(index, finding): (usize, &Diagnostic)| {
            (self.may_be_masked || !finding.masked)
                && Identity::of(&analysis, index, &candidate) == self.goal
        };
        let holds = report.diagnostics.iter().enumerate().any(is_goal)
            && faults(&analysis, &candidate).all(|fault| self.faults.contains(&fault))
            && report
                .assumptions
                .iter()
                .all(|assumption| self.assumptions.contains(&assumption.name));
        if holds {
            self.best = candidate;
        }
        holds
    }
}
