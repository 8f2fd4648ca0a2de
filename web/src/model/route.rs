//! What the fragment of the page's address names. Reload and Back work because it always names what is shown.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Names one of the workspaces that this browser keeps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkspaceId(pub String);

#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Workspace(WorkspaceId),
    /// By its folder. Like a link, it becomes a workspace of the user's at its first change.
    Example(String),
    /// The example that explains a diagnostic's code.
    Code(String),
    /// The fragment of a share link.
    Link(String),
}

impl Route {
    /// Reads a URL's fragment. An empty one names nothing.
    pub fn parse(fragment: &str) -> Option<Route> {
        let fragment = fragment.trim_start_matches('#');
        if fragment.is_empty() {
            return None;
        }
        Some(match fragment.split_once('=') {
            Some(("workspace", id)) => Route::Workspace(WorkspaceId(id.into())),
            Some(("example", folder)) => Route::Example(folder.into()),
            Some(("code", code)) => Route::Code(code.into()),
            _ => Route::Link(fragment.into()),
        })
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Route::Workspace(WorkspaceId(id)) => write!(f, "#workspace={id}"),
            Route::Example(folder) => write!(f, "#example={folder}"),
            Route::Code(code) => write!(f, "#code={code}"),
            Route::Link(fragment) => write!(f, "#{fragment}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_is_read_as_it_is_written() {
        let routes = [
            Route::Workspace(WorkspaceId("k3x9".into())),
            Route::Example("one-zone".into()),
            Route::Code("unknown-count".into()),
            Route::Link("v1.eNo=.4".into()),
        ];
        for route in routes {
            assert_eq!(Route::parse(&route.to_string()), Some(route));
        }
        assert_eq!(Route::parse("#"), None);
    }
}
