//! What can be written into a gap, and the workspace that comes of it.

use std::collections::BTreeMap;

use foreknown_plan::SourceFile;
use foreknown_report::{Assumed, VariableSetting, Workspace};
use foreknown_syntax::{Block, Span};

const HEADING: &str = "# Made up by foreknown, for what the configuration leaves open.\n";

/// Something that foreknown assumes, and that the real engine must be told.
pub(super) struct Gap {
    /// As in the report's assumptions, where it is one.
    pub name: String,
    /// The likeliest first. There is at least one.
    pub fillings: Vec<Filling>,
}

#[derive(Clone)]
pub(super) struct Filling(pub Vec<Change>);

#[derive(Clone)]
pub(super) enum Change {
    Replace {
        file: String,
        span: Span,
        text: String,
    },
    /// To a file of foreknown's own.
    Append {
        file: String,
        text: String,
    },
    Create {
        file: String,
        text: String,
    },
    /// A root variable's flags would override the value that is written for it.
    Unset {
        variable: String,
    },
    SelectWorkspace(String),
    /// Tries what the engine does of itself, while the gap is still an assumption to foreknown.
    Assume(Assumed),
}

impl Filling {
    pub fn is_written(&self) -> bool {
        self.0
            .iter()
            .any(|change| !matches!(change, Change::Assume(_)))
    }
}

/// `chosen` has the index of a filling for each of the first gaps. The rest stay open.
pub(super) fn filled(workspace: &Workspace, gaps: &[Gap], chosen: &[usize]) -> Workspace {
    let mut workspace = workspace.clone();
    let mut replacements: BTreeMap<&str, Vec<(Span, &str)>> = BTreeMap::new();
    let mut appended: BTreeMap<&str, String> = BTreeMap::new();
    for (gap, &index) in gaps.iter().zip(chosen) {
        workspace.assumptions.remove(&gap.name);
        for change in &gap.fillings[index].0 {
            match change {
                Change::Replace { file, span, text } => {
                    replacements.entry(file).or_default().push((*span, text))
                }
                Change::Append { file, text } => {
                    appended.entry(file).or_default().extend(["\n", text])
                }
                Change::Create { file, text } => {
                    _ = workspace.files.insert(file.clone(), text.as_str().into())
                }
                Change::Unset { variable } => workspace
                    .variables
                    .retain(|setting| !sets(setting, variable)),
                Change::SelectWorkspace(name) => workspace.selected_workspace = Some(name.clone()),
                Change::Assume(assumed) => {
                    _ = workspace
                        .assumptions
                        .insert(gap.name.clone(), assumed.clone())
                }
            }
        }
    }
    for (file, replacements) in replacements {
        if let Some(text) = workspace.files.get_mut(file) {
            *text = replaced(text, replacements).into();
        }
    }
    for (file, more) in appended {
        let text = workspace.files.entry(file.into()).or_insert(HEADING.into());
        *text = format!("{text}{more}").into();
    }
    workspace
}

/// Adds a line as the last of a block's body.
pub(super) fn add_to_block(file: &SourceFile, block: &Block, line: &str) -> Vec<Change> {
    let (opener, closer) = (
        block.body.span.start as usize + 1,
        block.body.span.end as usize - 1,
    );
    let insert = |at: usize, text: String| Change::Replace {
        file: file.path.to_string(),
        span: Span::new(at, at),
        text,
    };
    let before = Span::new(0, closer).text(&file.text);
    let margin = &before[before.trim_end_matches([' ', '\t']).len()..];
    if before.trim_end_matches([' ', '\t']).ends_with('\n') {
        return vec![insert(closer, format!("  {line}\n{margin}"))];
    }
    // A block on one line may have only one argument.
    vec![
        insert(opener, "\n".into()),
        insert(closer, format!("\n  {line}\n")),
    ]
}

fn sets(setting: &VariableSetting, variable: &str) -> bool {
    matches!(setting, VariableSetting::Value { name, .. } | VariableSetting::Environment { name, .. } if name == variable)
}

/// Where one stretch lies inside another, as an index does in its reference, the outer one counts.
pub(super) fn replaced(text: &str, mut replacements: Vec<(Span, &str)>) -> String {
    replacements.sort_by_key(|(span, _)| span.start);
    let (mut out, mut done) = (String::new(), 0);
    for (span, new) in replacements {
        if let Some(between) = text.get(done..span.start as usize) {
            out.extend([between, new]);
            done = span.end as usize;
        }
    }
    out + &text[done..]
}
