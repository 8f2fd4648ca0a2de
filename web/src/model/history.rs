//! One undo and redo for all that changes a workspace: typing, repairs, files and settings.

use std::collections::VecDeque;
use std::mem::swap;
use std::ops::Range;
use std::rc::Rc;

use foreknown_report::Workspace;

use super::tabs::Tabs;

const MOST_STEPS: usize = 1000;

#[derive(Default)]
pub struct History {
    /// What undoes each change, the latest last.
    past: VecDeque<Step>,
    future: Vec<Step>,
}

/// Whether an edit is undone together with the one before it, as the letters of a word are.
#[derive(Clone, Copy, PartialEq)]
pub enum Grouping {
    NewStep,
    SameStep,
}

/// What an undo or a redo changed.
#[derive(Debug, PartialEq)]
pub enum Restored {
    /// The text of this file, up to this byte.
    Text {
        path: String,
        end: usize,
    },
    Workspace,
}

/// Taking a step turns it into the step that leads back.
enum Step {
    /// Holds only what differs, so that typing in a large file keeps no copies of it.
    Text { path: String, splice: Splice },
    Whole {
        workspace: Rc<Workspace>,
        tabs: Tabs,
    },
}

struct Splice {
    range: Range<usize>,
    text: String,
}

impl History {
    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Records that the text of one file went from `old` to `new`.
    pub fn record_edit(&mut self, path: &str, old: &str, new: &str, grouping: Grouping) {
        if grouping == Grouping::SameStep
            && self.future.is_empty()
            && let Some(Step::Text { path: last, splice }) = self.past.back_mut()
            && last == path
        {
            *splice = Splice::between(new, &splice.applied_to(old));
            return;
        }
        self.record(Step::Text {
            path: path.into(),
            splice: Splice::between(new, old),
        });
    }

    /// Records how things stood before any other change.
    pub fn record_change(&mut self, workspace: Rc<Workspace>, tabs: Tabs) {
        self.record(Step::Whole { workspace, tabs });
    }

    pub fn undo(&mut self, workspace: &mut Rc<Workspace>, tabs: &mut Tabs) -> Option<Restored> {
        let mut step = self.past.pop_back()?;
        let restored = step.take(workspace, tabs);
        self.future.push(step);
        Some(restored)
    }

    pub fn redo(&mut self, workspace: &mut Rc<Workspace>, tabs: &mut Tabs) -> Option<Restored> {
        let mut step = self.future.pop()?;
        let restored = step.take(workspace, tabs);
        self.past.push_back(step);
        Some(restored)
    }

    fn record(&mut self, step: Step) {
        if self.past.len() == MOST_STEPS {
            self.past.pop_front();
        }
        self.past.push_back(step);
        self.future.clear();
    }
}

impl Step {
    fn take(&mut self, current: &mut Rc<Workspace>, current_tabs: &mut Tabs) -> Restored {
        match self {
            Step::Whole { workspace, tabs } => {
                swap(workspace, current);
                swap(tabs, current_tabs);
                Restored::Workspace
            }
            Step::Text { path, splice } => {
                let text = Rc::make_mut(current).files.entry(path.clone()).or_default();
                let restored = splice.applied_to(text);
                let end = splice.range.start + splice.text.len();
                *splice = Splice::between(&restored, text);
                *text = restored.into();
                current_tabs.show(path);
                Restored::Text {
                    path: path.clone(),
                    end,
                }
            }
        }
    }
}

impl Splice {
    /// The smallest that turns `from` into `to`.
    fn between(from: &str, to: &str) -> Splice {
        let start = common_length(from.chars(), to.chars());
        let end = common_length(from[start..].chars().rev(), to[start..].chars().rev());
        Splice {
            range: start..from.len() - end,
            text: to[start..to.len() - end].into(),
        }
    }

    fn applied_to(&self, text: &str) -> String {
        let Range { start, end } = self.range;
        [&text[..start], &self.text, &text[end..]].concat()
    }
}

/// In bytes.
fn common_length(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    let same = one.zip(other).take_while(|(a, b)| a == b);
    same.map(|(character, _)| character.len_utf8()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default)]
    struct Bench {
        history: History,
        workspace: Rc<Workspace>,
        tabs: Tabs,
    }

    impl Bench {
        fn text(&self) -> &str {
            self.workspace.files.get("a.tf").map_or("", |text| text)
        }

        fn write(&mut self, text: &str, grouping: Grouping) {
            let old = self.text().to_owned();
            self.history.record_edit("a.tf", &old, text, grouping);
            self.workspace = Rc::new(Workspace::from_files([("a.tf", text)]));
        }

        fn undo(&mut self) -> &str {
            self.history.undo(&mut self.workspace, &mut self.tabs);
            self.text()
        }

        fn redo(&mut self) -> &str {
            self.history.redo(&mut self.workspace, &mut self.tabs);
            self.text()
        }
    }

    #[test]
    fn the_letters_of_a_word_are_one_step() {
        let mut bench = Bench::default();
        bench.write("é🙂", Grouping::NewStep);
        bench.write("éè🙂", Grouping::NewStep);
        bench.write("éè🙃🙂", Grouping::SameStep);
        assert_eq!(bench.undo(), "é🙂");
        assert_eq!(bench.undo(), "");
        assert_eq!(bench.undo(), "", "there is nothing more to undo");
        assert_eq!(bench.redo(), "é🙂");
        assert_eq!(bench.redo(), "éè🙃🙂");
    }

    #[test]
    fn typing_and_other_changes_are_undone_in_their_order() {
        let mut bench = Bench::default();
        bench.write("one", Grouping::NewStep);
        let before = std::mem::take(&mut bench.workspace);
        bench.history.record_change(before, Tabs::default());
        bench.write("two", Grouping::SameStep);
        for text in ["", "one", ""] {
            assert_eq!(bench.undo(), text);
        }
        for text in ["one", "", "two"] {
            assert_eq!(bench.redo(), text);
        }
    }

    #[test]
    fn an_edit_after_an_undo_is_a_step_of_its_own_and_ends_redo() {
        let mut bench = Bench::default();
        bench.write("a", Grouping::NewStep);
        bench.write("ab", Grouping::NewStep);
        bench.undo();
        bench.write("ac", Grouping::SameStep);
        assert!(!bench.history.can_redo());
        assert_eq!(bench.undo(), "a");
    }
}
