//! Reading files: the workspace's own, and behind them the host's, if it has any.

mod host;
mod listing;
mod reader;

pub use foreknown_functions::Listing;
pub use host::{Content, Files};
pub use reader::FileReader;
