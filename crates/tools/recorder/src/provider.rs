//! A release of a provider, and its binary.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use foreknown_base::Version;

use crate::conda;

/// `NAME@VERSION`, or `NAME@VERSION=PATH` for a binary that is at hand.
#[derive(Clone)]
pub struct ProviderRelease {
    pub name: String,
    pub version: Version,
    path: Option<PathBuf>,
}

impl ProviderRelease {
    /// The binary that was named, or else conda-forge's.
    pub fn binary(&self) -> Result<PathBuf> {
        if let Some(path) = &self.path {
            let found = path.canonicalize();
            return found.with_context(|| format!("cannot find {}", path.display()));
        }
        let package = format!("terraform-provider-{}", self.name);
        conda::program(&package, &self.version.to_string(), &package)
    }
}

impl FromStr for ProviderRelease {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (release, path) = match text.split_once('=') {
            Some((release, path)) => (release, Some(path.into())),
            None => (text, None),
        };
        let (name, version) = release.split_once('@').context("write NAME@VERSION")?;
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '-';
        ensure!(
            !name.is_empty() && name.chars().all(is_in_name),
            "{name:?} is no provider name"
        );
        Ok(ProviderRelease {
            name: name.into(),
            version: version.parse()?,
            path,
        })
    }
}

impl fmt::Display for ProviderRelease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.name, self.version)
    }
}
