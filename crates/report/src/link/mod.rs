//! Share links: a whole workspace in a URL's fragment, as `v1.DATA.LENGTH`.
//!
//! DATA is zlib-compressed JSON in URL-safe Base64, and LENGTH counts its characters. A link that
//! lacks LENGTH was cut; one that has it never ends in punctuation, which chat programs drop.

mod portable;
mod secrets;
#[cfg(test)]
mod tests;

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use crate::Workspace;

pub(crate) use portable::is_plain_path;
pub use portable::{carried, portable};
pub use secrets::{Secret, secrets};

pub const LINK_VERSION: u32 = 1;
/// The most that a link may unpack to, in bytes.
pub const MAX_UNPACKED: usize = 16 << 20;

/// What a link holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    pub workspace: Workspace,
    /// The selected one of the report's diagnostics.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkError {
    NotALink,
    Cut,
    Damaged,
    TooLarge,
    /// Written in this later version of the format.
    Newer(u32),
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LinkError::NotALink => write!(f, "This is no foreknown link: it has no #v1. part."),
            LinkError::Cut => write!(
                f,
                "This link was cut short. Copy all of it, or ask for it again."
            ),
            LinkError::Damaged => write!(
                f,
                "This link is damaged: some of its characters have changed. Ask for it again."
            ),
            LinkError::TooLarge => write!(
                f,
                "This workspace is over {} MB, the limit for a link. Minimise it, or share a zip.",
                MAX_UNPACKED >> 20
            ),
            LinkError::Newer(version) => write!(
                f,
                "This link is in format {version}, and this release of foreknown reads formats \
                 up to {LINK_VERSION}. Open it with a newer one."
            ),
        }
    }
}

impl std::error::Error for LinkError {}

/// The fragment, without `#`, that holds the [`portable`] form of a workspace.
pub fn encode(workspace: &Workspace, finding: Option<usize>) -> Result<String, LinkError> {
    let workspace = portable(workspace);
    let json =
        serde_json::to_vec(&Shared { workspace, finding }).map_err(|_| LinkError::Damaged)?;
    if json.len() > MAX_UNPACKED {
        return Err(LinkError::TooLarge);
    }
    Ok(pack(&json))
}

fn pack(json: &[u8]) -> String {
    let data = URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(json, 9));
    format!("v{LINK_VERSION}.{data}.{}", data.len())
}

/// Reads a whole URL or only its fragment. Line breaks that a mail program added are ignored.
pub fn decode(link: &str) -> Result<Shared, LinkError> {
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment);
    let fragment: String = fragment.split_whitespace().collect();
    let (version, rest) = split_version(&fragment).ok_or(LinkError::NotALink)?;
    if version > LINK_VERSION {
        return Err(LinkError::Newer(version));
    }
    let (data, _length) = rest.split_once('.').ok_or(LinkError::Cut)?;
    let packed = URL_SAFE_NO_PAD.decode(data).or(Err(LinkError::Damaged))?;
    let json =
        decompress_to_vec_zlib_with_limit(&packed, MAX_UNPACKED).map_err(|error| {
            match error.status {
                TINFLStatus::HasMoreOutput => LinkError::TooLarge,
                _ => LinkError::Damaged,
            }
        })?;
    // As text, which shares its code with every other reading of a workspace.
    let json = String::from_utf8(json).or(Err(LinkError::Damaged))?;
    let shared: Shared = serde_json::from_str(&json).or(Err(LinkError::Damaged))?;
    let workspace = &shared.workspace;
    let mut paths = workspace.files.keys().chain(workspace.binary_files.keys());
    let root_is_plain = workspace.root.is_empty() || is_plain_path(&workspace.root);
    match root_is_plain && paths.all(|path| is_plain_path(path)) {
        true => Ok(shared),
        false => Err(LinkError::Damaged),
    }
}

/// The fragment of the first share link in a text, whole or not.
pub fn find(text: &str) -> Option<&str> {
    let starts = text.match_indices("#v").map(|(at, _)| &text[at + 1..]);
    std::iter::once(text.trim_start())
        .chain(starts)
        .find(|candidate| {
            // `#v1.2.3` is a changelog's anchor; zlib data at this level always starts so.
            split_version(candidate).is_some_and(|(_, data)| data.starts_with("eN"))
        })
        .map(|candidate| {
            let is_part = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
            &candidate[..candidate.find(|c| !is_part(c)).unwrap_or(candidate.len())]
        })
}

fn split_version(fragment: &str) -> Option<(u32, &str)> {
    let rest = fragment.strip_prefix('v')?;
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    let version = rest[..digits].parse().ok().filter(|&number| number > 0)?;
    Some((version, rest[digits..].strip_prefix('.')?))
}
