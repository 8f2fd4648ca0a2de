//! Every way out comes back with the same finding. See `tests/README.md`.

mod rendering;

use std::collections::BTreeSet;
use std::process::ExitCode;

use foreknown_analysis::{Analyzer, Export, Input, Options, minimise, paste, share};
use foreknown_base::prose::without_keys;
use foreknown_fixtures::{Run, cases, test_each};
use foreknown_report::{Action, Change, Code, Diagnostic, Report, Skipped, Workspace};

const PAGE: &str = "https://example.com/";

fn main() -> ExitCode {
    test_each(
        ["cases", "zips", "second-plans"].map(cases).concat(),
        |run| {
            let mut trips = Trips::default();
            match run.workspace().files.get("paste.md") {
                Some(text) => trips.zip_of_paste(text, run),
                None => trips.all(&run.workspace_as_planned()),
            }
            trips.faults
        },
    )
}

#[derive(Default)]
struct Trips {
    analyzer: Analyzer,
    faults: Vec<String>,
}

impl Trips {
    fn all(&mut self, workspace: &Workspace) {
        let original = self.report(workspace);
        let shareable = share(&mut self.analyzer, workspace, None, &[]);
        let link = shareable.link(&mut self.analyzer, PAGE).unwrap();
        let link = self.offered("link", link);
        let markdown = shareable.copied_report(&mut self.analyzer, Some(&link));
        let markdown = self.offered("copied report", markdown);
        let rendered = rendering::visible_text(&markdown);
        assert!(!rendered.contains(&link));
        for (way, text) in [
            ("link", link),
            ("copied report", markdown),
            ("rendered report", rendered),
        ] {
            let back = self.opened(text.as_bytes());
            self.compare(way, findings(&original), findings(&back));
        }
        let zip = shareable.zip(&mut self.analyzer).unwrap();
        let zip = self.offered("zip", zip);
        let back = self.opened(&zip.bytes);
        self.compare("zip", findings(&original), findings(&back));
        if let Some(first) = original.errors().next() {
            self.minimised(workspace, first);
        } else if original
            .changes
            .values()
            .any(|change| change.action.destroys())
        {
            self.minimised_destruction(workspace, &original);
        }
    }

    fn minimised_destruction(&mut self, workspace: &Workspace, original: &Report) {
        let least = minimise(&mut self.analyzer, workspace, None).unwrap();
        let shareable = share(&mut self.analyzer, &least.workspace, None, &[]);
        let link = shareable.link(&mut self.analyzer, PAGE).unwrap();
        let link = self.offered("minimised link", link);
        let back = self.opened(link.as_bytes());
        let destroyed = |report: &Report| -> BTreeSet<(String, Action)> {
            let changes = report.changes.iter().filter(|(_, it)| it.action.destroys());
            changes
                .map(|(address, it)| (without_keys(address), it.action))
                .collect()
        };
        let kept = destroyed(&back);
        if back.plans != Some(true) || kept.is_empty() || !kept.is_subset(&destroyed(original)) {
            self.faults
                .push(format!("minimised, the verdict is: {}", back.verdict));
        }
    }

    fn minimised(&mut self, workspace: &Workspace, first: &Diagnostic) {
        let least = minimise(&mut self.analyzer, workspace, None).unwrap();
        let shareable = share(&mut self.analyzer, &least.workspace, None, &[]);
        let markdown = shareable.copied_report(&mut self.analyzer, None);
        let markdown = self.offered("minimised report", markdown);
        let back = self.opened(markdown.as_bytes());
        if !back
            .errors()
            .any(|error| !error.masked && cause(error) == cause(first))
        {
            self.faults
                .push(format!("minimised, the verdict is: {}", back.verdict));
        }
    }

    /// What is expected is what the real engine said of the zip.
    fn zip_of_paste(&mut self, text: &str, run: Run) {
        let (mut workspace, settings) = (
            paste::read(text, &paste::Options::default())
                .unwrap()
                .workspace,
            run.workspace(),
        );
        (workspace.engine, workspace.providers) = (settings.engine, settings.providers);
        let shareable = share(&mut self.analyzer, &workspace, None, &[]);
        let zip = shareable.zip(&mut self.analyzer).unwrap();
        let zip = self.offered("zip", zip);
        let back = self.opened(&zip.bytes);
        let recorded = run.expected.answer.errors.iter().map(|error| {
            let place = error.place.as_ref().unwrap();
            format!("{}:{}: {}", place.file, place.line, error.summary)
        });
        let reached = || back.errors().filter(|error| !error.masked);
        let found = reached().map(|error| format!("{}: {}", place(error), error.summary));
        self.compare("zip", recorded.collect(), found.collect());
        let is_shown =
            |finding: &&Diagnostic| !finding.masked && (finding.is_error() || finding.inconclusive);
        let shown = shareable.report.diagnostics.iter().filter(is_shown);
        let file = |finding: &Diagnostic| finding.location.clone().unwrap().file;
        self.compare(
            "zip",
            shown.map(file).collect(),
            reached().map(file).collect(),
        );
        let guesses = back
            .assumptions
            .iter()
            .map(|assumption| assumption.name.clone());
        self.compare(
            "zip",
            vec![],
            guesses
                .filter(|name| name != "terraform.workspace")
                .collect(),
        );
    }

    fn report(&mut self, workspace: &Workspace) -> Report {
        let options = Options::QUICK.showing_sensitive();
        self.analyzer.analyze(workspace, options).summary().clone()
    }

    fn opened(&mut self, bytes: &[u8]) -> Report {
        let input = Input::from_bytes(bytes, &paste::Options::default(), None).unwrap();
        // A state that the code reads stays behind, and the reader is rightly told so.
        let mut skipped = input.workspace.skipped.values();
        let lacks_only_states = skipped.all(|why| *why == Skipped::StateOrPlan);
        let notes = input
            .notes
            .iter()
            .filter(|note| !(note.code == Code::FilesSkipped && lacks_only_states))
            .map(|note| format!("opening it says: {}", note.detail));
        self.faults.extend(notes);
        self.report(&input.workspace)
    }

    fn offered<T>(&mut self, way: &str, export: Export<T>) -> T {
        let warnings = export.warnings.iter();
        self.faults
            .extend(warnings.map(|warning| format!("{way}: {warning}")));
        export.content
    }

    fn compare(&mut self, way: &str, wanted: Vec<String>, found: Vec<String>) {
        if wanted != found {
            self.faults
                .push(format!("{way}: wanted {wanted:?}, found {found:?}"));
        }
    }
}

/// The verdict and the engine, then each error with its place and its cause, then each change.
fn findings(report: &Report) -> Vec<String> {
    let error = |error: &Diagnostic| format!("{}: {} {}", place(error), cause(error), error.masked);
    let verdict = format!("{:?} with {}", report.plans, report.engine);
    let change = |(address, change): (&String, &Change)| {
        let roots = change.cause.as_ref().map(|cause| &cause.roots);
        format!(
            "{address}: {:?} {:?} {roots:?}",
            change.action, change.forced_by
        )
    };
    [verdict]
        .into_iter()
        .chain(report.errors().map(error))
        .chain(report.changes.iter().map(change))
        .collect()
}

fn place(error: &Diagnostic) -> String {
    let location = error.location.as_ref();
    location
        .map(|at| format!("{}:{}", at.file, at.line))
        .unwrap_or_default()
}

fn cause(error: &Diagnostic) -> String {
    let chain = error
        .cause
        .as_ref()
        .map(|cause| (&cause.origins, &cause.through));
    format!("{} {chain:?}", error.summary)
}
