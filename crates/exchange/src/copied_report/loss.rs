use std::fmt;

/// A way in which a copied report is no longer what was written. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loss {
    /// Someone took the file's block out of a report that is otherwise whole.
    Removed(String),
    /// The file, or the end of it, is missing, and no link has it.
    Lost(String),
    /// The file was edited, or its lines were wrapped.
    Changed(String),
    /// Neither the settings nor the link could be read.
    Settings,
    /// Only the link held the provider schemas that were added.
    Schemas,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Loss::Removed(path) => {
                write!(f, "`{path}` was taken out of the report, and is left out.")
            }
            Loss::Lost(path) => write!(f, "`{path}` is lost: the report does not hold all of it."),
            Loss::Changed(path) => write!(
                f,
                "`{path}` was edited or wrapped after the report was written, and is taken as it is now."
            ),
            Loss::Settings => write!(
                f,
                "The report has neither its settings nor a whole link, so its root module is \
                 guessed, its assumptions, variables and any pretended apply are lost, \
                 and files may be missing."
            ),
            Loss::Schemas => write!(
                f,
                "The provider schemas that were added are lost with the link."
            ),
        }
    }
}
