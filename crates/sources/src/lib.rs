//! Module addresses and version constraints, read as Terraform reads them, and the loading of
//! published modules. No I/O: the page and the program each supply a [`Transport`].

mod constraint;
mod load;
mod source;
mod version;

pub use constraint::{Constraint, Flavour};
pub use load::{Delivery, Hosts, Loader, MAX_REPLY, Progress, Reply, Transport, is_configuration};
pub use source::{Package, Remote, Source};
pub use version::Version;
