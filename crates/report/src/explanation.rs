//! What each diagnostic code means, read from the manual's page on them.

use std::rc::Rc;

use foreknown_base::Code;

use crate::workspace::{Before, Workspace};

const PAGE: &str = include_str!("../../../docs/diagnostics.md");
const FILE_MARKER: &str = "# file: ";
const PLAIN_CHECK: &str = "foreknown check";
const EARLIER_FOLDER: &str = "before";

/// A short account of one code, with a configuration that gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Explanation {
    pub code: Code,
    text: &'static str,
    /// `main.tf`, up to a line `# file: PATH` that starts another file.
    pub example: &'static str,
    /// What to run in the example's folder.
    pub command: &'static str,
    /// In the form of `example`: the files to replace so that it plans.
    pub corrected: Option<&'static str>,
}

impl Explanation {
    pub fn of(code: Code) -> Explanation {
        let heading = format!("\n### {code}\n");
        let (_, rest) = PAGE.split_once(&heading).unwrap_or_default();
        let section = rest.split("\n##").next().unwrap_or_default();
        let (text, _) = section.split_once("```").unwrap_or_default();
        let (failing, correction) = section.split_once("\nCorrected:").unwrap_or((section, ""));
        Explanation {
            code,
            text: text.trim(),
            example: fenced(failing, "```hcl\n").unwrap_or_default(),
            command: fenced(failing, "```sh\n").map_or(PLAIN_CHECK, str::trim),
            corrected: fenced(correction, "```hcl\n"),
        }
    }

    /// `backticks` mark code.
    pub fn paragraphs(&self) -> impl Iterator<Item = String> + use<> {
        let paragraphs = self.text.split("\n\n");
        paragraphs.map(|paragraph| paragraph.replace('\n', " "))
    }

    /// Each path with its text.
    pub fn example_files(&self) -> Vec<(&'static str, String)> {
        files(self.example)
    }

    pub fn corrected_files(&self) -> Option<Vec<(&'static str, String)>> {
        self.corrected.map(files)
    }

    /// The example, with the settings of its command. `None` if only the command line has them.
    pub fn workspace(&self) -> Option<Workspace> {
        let mut workspace = Workspace::from_files(self.example_files());
        let flags = self.command.strip_prefix(PLAIN_CHECK)?;
        match Vec::from_iter(flags.split_whitespace())[..] {
            [] => {}
            ["--strict"] => workspace.strict = true,
            ["--engine", engine] => workspace.engine = Some(engine.into()),
            ["--before", EARLIER_FOLDER] => workspace = with_earlier_folder_applied(workspace),
            _ => return None,
        }
        Some(workspace)
    }
}

fn with_earlier_folder_applied(both: Workspace) -> Workspace {
    let (mut earlier, mut later) = (Workspace::default(), Workspace::default());
    for (path, text) in both.files {
        match path.split_once('/') {
            Some((EARLIER_FOLDER, name)) => earlier.files.insert(name.into(), text),
            _ => later.files.insert(path, text),
        };
    }
    later.before = Some(Rc::new(Before {
        name: String::new(),
        workspace: earlier,
    }));
    later
}

fn fenced(text: &'static str, opening: &str) -> Option<&'static str> {
    let (_, rest) = text.split_once(opening)?;
    Some(rest.split_once("```")?.0)
}

fn files(example: &'static str) -> Vec<(&'static str, String)> {
    let mut parts = example.split(FILE_MARKER);
    let main = parts.next().filter(|text| !text.is_empty());
    let others = parts.filter_map(|part| part.split_once('\n'));
    let all = main.map(|text| ("main.tf", text)).into_iter().chain(others);
    all.map(|(path, text)| (path, format!("{}\n", text.trim_end())))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_has_one_section_for_each_code_in_order() {
        let headings = PAGE.lines().filter_map(|line| line.strip_prefix("### "));
        let codes = Code::ALL.iter().map(|code| code.as_str());
        assert_eq!(Vec::from_iter(headings), Vec::from_iter(codes));
    }
}
