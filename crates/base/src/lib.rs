//! The names that every other crate uses, read as Terraform reads them.

mod constraint;
pub mod paths;
mod source;
mod version;

pub use constraint::{Constraint, ConstraintError, Flavour};
pub use source::{PackageAddress, Remote, Source, SourceError};
pub use version::{Version, VersionError};
