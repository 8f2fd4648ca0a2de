//! What the page's address names. Reload and Back work because it always names what is shown.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Names one of the workspaces that this browser keeps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkspaceId(pub String);

#[derive(Clone, Debug, PartialEq)]
pub enum Address {
    Workspace(WorkspaceId),
    /// By its folder. Like a link, it becomes a workspace of the user's at its first change.
    Example(String),
    /// The fragment of a share link.
    Link(String),
}

impl Address {
    /// Reads a URL's fragment. An empty one names nothing.
    pub fn parse(fragment: &str) -> Option<Address> {
        let fragment = fragment.trim_start_matches('#');
        if fragment.is_empty() {
            return None;
        }
        Some(match fragment.split_once('=') {
            Some(("workspace", id)) => Address::Workspace(WorkspaceId(id.into())),
            Some(("example", folder)) => Address::Example(folder.into()),
            _ => Address::Link(fragment.into()),
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Address::Workspace(WorkspaceId(id)) => write!(f, "#workspace={id}"),
            Address::Example(folder) => write!(f, "#example={folder}"),
            Address::Link(fragment) => write!(f, "#{fragment}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_is_read_as_it_is_written() {
        let addresses = [
            Address::Workspace(WorkspaceId("k3x9".into())),
            Address::Example("one-zone".into()),
            Address::Link("v1.eNo=.4".into()),
        ];
        for address in addresses {
            assert_eq!(Address::parse(&address.to_string()), Some(address));
        }
        assert_eq!(Address::parse("#"), None);
    }
}
