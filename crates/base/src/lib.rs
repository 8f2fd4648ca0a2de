//! The names that every other crate uses: ids, addresses, versions, engines and diagnostic codes.

mod address;
mod attribute_path;
pub mod behaviour;
mod code;
mod constraint;
mod engine;
mod ids;
mod language;
pub mod paths;
pub mod prose;
mod provider_address;
pub mod quoting;
mod source;
mod span;
pub mod symbol;
mod version;

pub use address::{InstanceAddress, InstanceKey, ModuleAddress, ModuleStep, ResourceAddress};
pub use attribute_path::{AttributePath, PathStep};
pub use behaviour::Behaviour;
pub use code::{Code, UnknownCode};
pub use constraint::{Constraint, ConstraintError, Flavour};
pub use engine::{Engine, EngineError, Product, Release};
pub use ids::{ExprId, FileId, ModuleInstanceId};
pub use language::{Mode, Repetition, RuleKind};
pub use provider_address::ProviderAddress;
pub use source::{PackageAddress, Remote, Source, SourceError};
pub use span::{Site, Span};
pub use version::{Version, VersionError};
