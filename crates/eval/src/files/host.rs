//! What a host with a disk gives the analysis.

use std::rc::Rc;

use foreknown_functions::Listing;

/// Files that a workspace does not hold, read only when they are wanted. Paths are the workspace's,
/// but may be absolute or start with `../`.
pub trait Files {
    fn read(&self, path: &str) -> Content;

    /// The names in one folder.
    fn listing(&self, folder: &str) -> Listing;

    /// One spelling of a file or folder, whatever links or `..` lead to it; `None` if it does not exist.
    fn real_path(&self, _path: &str) -> Option<String> {
        None
    }

    /// Where a folder really is, if the way to it leads through a symbolic link.
    fn link_target(&self, _folder: &str) -> Option<String> {
        None
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Content {
    Text(Rc<str>),
    /// Not UTF-8.
    Binary(Rc<[u8]>),
    Missing,
    /// It may exist, but foreknown cannot have it, for this reason.
    Unavailable(String),
    /// It is over [`MAX_FILE_BYTES`](crate::limits::MAX_FILE_BYTES).
    TooLarge,
}
