//! Why a module has no contract.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ContractError {
    #[error("A contract needs Terraform 0.12 or later.")]
    EngineTooOld,
    #[error("There is no module call `{0}`.")]
    NoSuchCall(String),
    /// `reason` is the detail of the diagnostic that says why.
    #[error("`{module}` is not loaded. {reason}")]
    NotLoaded { module: String, reason: String },
    #[error("The module has no configuration files.")]
    NoFiles,
}
