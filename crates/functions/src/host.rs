//! What functions need from outside: files, templates and the time.

use std::rc::Rc;

use foreknown_value::{Cause, Entry, Value};

/// What is at a path.
#[derive(Clone, Debug)]
pub enum File {
    Content(Rc<[u8]>),
    Folder,
    /// The engine would find nothing there either.
    Absent,
    /// Beyond the workspace, or left out of a paste: the engine may have it. What is read is opaque.
    Hidden,
    /// Over [`Limit::FileBytes`](crate::Limit::FileBytes), and so not read.
    TooLarge,
    /// There, but not loaded yet or not readable. What is read is undetermined, with this cause.
    Unloaded(Cause),
}

/// The names in one folder. A symbolic link counts as what it leads to.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Listing {
    pub files: Vec<String>,
    pub folders: Vec<String>,
    /// Symbolic links that lead nowhere.
    pub broken_links: Vec<String>,
    /// What was not read, and may be a file or a folder.
    pub unseen: Vec<String>,
}

impl Listing {
    /// The top of these relative paths of files.
    pub fn of_paths<'a>(paths: impl IntoIterator<Item = &'a str>) -> Listing {
        let mut listing = Listing::default();
        for path in paths {
            match path.split_once('/') {
                None => listing.files.push(path.into()),
                Some((folder, _)) if listing.folders.last().is_some_and(|last| last == folder) => {}
                Some((folder, _)) => listing.folders.push(folder.into()),
            }
        }
        listing
    }

    pub fn is_empty(&self) -> bool {
        let names = [&self.files, &self.folders, &self.broken_links, &self.unseen];
        names.iter().all(|names| names.is_empty())
    }
}

#[derive(Clone, Debug)]
pub enum TemplateError {
    /// It refers to a variable that it was not given. The engine checks this before it renders.
    MissingVariable(String),
    /// It could not be parsed or evaluated; the clause says why.
    Failed(String),
}

/// Paths are relative to the root module's folder and come cleaned: no `.` or empty segment, and `..`
/// only at the start. The root folder is `.`. A path may also start with `/` or `~`.
pub trait Host {
    fn file(&mut self, path: &str) -> File;

    /// Empty if the folder is absent; `None` where it is [hidden](File::Hidden).
    fn listing(&mut self, folder: &str) -> Option<Rc<Listing>>;

    /// Says that a file's name is part of a result, though the file has not been read.
    fn note_listed(&mut self, _path: &str) {}

    /// Evaluates `text` as a template that sees only these variables. `path` is its file, if it has one.
    fn render_template(
        &mut self,
        text: &str,
        path: Option<&str>,
        variables: &[Entry],
    ) -> Result<Value, TemplateError>;

    /// Evaluates the text of a `.tfvars` file, with no variables or functions. Fails with a clause.
    fn decode_tfvars(&mut self, text: &str) -> Result<Vec<Entry>, String>;

    /// When the plan is made, in RFC 3339. With `None`, `plantimestamp()` is opaque.
    fn plan_time(&self) -> Option<String>;

    /// Told of work that the sizes of a call's arguments and result do not show, such as matching
    /// a regular expression, in units of about one evaluated expression.
    fn charge(&mut self, _steps: usize) {}
}
