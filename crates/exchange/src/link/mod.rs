//! Share links: a whole workspace in a URL's fragment, as `vVERSION.DATA.LENGTH`.
//!
//! DATA is zlib-compressed JSON in URL-safe Base64, and LENGTH counts its characters. A link that
//! lacks LENGTH was cut; one that has it never ends in punctuation, which chat programs drop.

mod delta;
mod portable;
mod stored;
#[cfg(test)]
mod tests;

use std::io::{Read, Write};
use std::num::NonZeroU32;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use foreknown_base::paths;
use foreknown_report::Workspace;
use percent_encoding::percent_decode_str;

pub use portable::{carried, carried_paths, portable, restore_published};
use stored::Stored;

/// The latest format. Only a link with a pretended apply is written in it.
pub const LINK_VERSION: u32 = 2;
/// The most that a link may unpack to, in bytes.
pub const MAX_UNPACKED: usize = 16 << 20;

/// What a link holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shared {
    pub workspace: Workspace,
    /// The selected one of the report's diagnostics.
    pub finding: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    #[error("This is no foreknown link: it has no #v1. or #v2. part.")]
    NotALink,
    #[error("This link was cut short. Copy all of it, or ask for it again.")]
    Cut,
    #[error("This link is damaged: some of its characters have changed. Ask for it again.")]
    Damaged,
    #[error("This workspace is over {} MB, the limit for a link. Minimise it, or share a zip.", MAX_UNPACKED >> 20)]
    TooLarge,
    /// Written in this later version of the format.
    #[error(
        "This link is in format {0}, and this release of foreknown reads formats up to \
         {LINK_VERSION}. Open it with a newer one."
    )]
    Newer(u32),
}

/// The fragment, without `#`, that holds the [`portable`] form of a workspace.
pub fn encode(workspace: &Workspace, finding: Option<usize>) -> Result<String, LinkError> {
    let version = format_version(workspace);
    let workspace = portable(workspace).into();
    let json = serde_json::to_vec(&Stored { workspace, finding }).expect("every key is a string");
    if json.len() > MAX_UNPACKED {
        return Err(LinkError::TooLarge);
    }
    Ok(pack(version, &json))
}

/// A reader of format 1 would pass over a pretended apply, and give the verdict of a first plan.
pub(crate) fn format_version(workspace: &Workspace) -> u32 {
    match workspace.before {
        Some(_) => LINK_VERSION,
        None => 1,
    }
}

fn pack(version: u32, json: &[u8]) -> String {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
    let packed = encoder.write_all(json).and_then(|()| encoder.finish());
    let data = URL_SAFE_NO_PAD.encode(packed.expect("writing to memory cannot fail"));
    format!("v{version}.{data}.{}", data.len())
}

/// Reads a whole URL or only its fragment, wrapped or not.
pub fn decode(link: &str) -> Result<Shared, LinkError> {
    let link = unwrapped(link);
    let fragment = link
        .split_once('#')
        .map_or(&*link, |(_, fragment)| fragment);
    let parts = Parts::of(fragment).ok_or(LinkError::NotALink)?;
    if parts.version > LINK_VERSION {
        return Err(LinkError::Newer(parts.version));
    }
    let length = parts.length.ok_or(LinkError::Cut)?;
    match unpack(parts.data) {
        // Words may follow a link that was cut, and a wrapped one may have lost a line.
        Err(LinkError::Damaged) if !length.starts_with(&parts.data.len().to_string()) => {
            Err(LinkError::Cut)
        }
        unpacked => unpacked,
    }
}

fn unpack(data: &str) -> Result<Shared, LinkError> {
    let packed = URL_SAFE_NO_PAD.decode(data).or(Err(LinkError::Damaged))?;
    let mut json = Vec::new();
    let mut decoder = ZlibDecoder::new(&packed[..]).take(MAX_UNPACKED as u64 + 1);
    decoder.read_to_end(&mut json).or(Err(LinkError::Damaged))?;
    if json.len() > MAX_UNPACKED {
        return Err(LinkError::TooLarge);
    }
    let Stored { workspace, finding } =
        serde_json::from_slice(&json).or(Err(LinkError::Damaged))?;
    let workspace = Workspace::try_from(workspace)?;
    let earlier = workspace.before.as_ref().map(|before| &before.workspace);
    if !has_plain_paths(&workspace) || !earlier.is_none_or(has_plain_paths) {
        return Err(LinkError::Damaged);
    }
    Ok(Shared { workspace, finding })
}

fn has_plain_paths(workspace: &Workspace) -> bool {
    let mut files = workspace.files.keys().chain(workspace.binary_files.keys());
    let is_root_plain = workspace.root.is_empty() || paths::is_plain(&workspace.root);
    is_root_plain && files.all(|path| paths::is_plain(path))
}

/// The fragment of the first share link in a text, whole or not. A wrapped one is joined.
pub fn find(text: &str) -> Option<String> {
    let text = unwrapped(text);
    // `#v1.2.3` is a changelog's anchor; zlib data at this level always starts with `eN`.
    let mut candidates = text.split('#').filter_map(Parts::of);
    let Parts {
        version,
        data,
        length,
    } = candidates.find(|parts| parts.data.starts_with("eN"))?;
    let Some(length) = length else {
        return Some(format!("v{version}.{data}"));
    };
    // Digits that follow the link have been joined to its length.
    let counted = data.len().to_string();
    let length = if length.starts_with(&counted) {
        &counted
    } else {
        length
    };
    Some(format!("v{version}.{data}.{length}"))
}

/// Without what mail, chat and address bars put into a long line: breaks, quote marks and spaces.
fn unwrapped(text: &str) -> String {
    let is_added = |c: char| c.is_whitespace() || ">\u{ad}\u{200b}\u{2060}\u{feff}".contains(c);
    let decoded = percent_decode_str(text).decode_utf8_lossy();
    decoded.replace(is_added, "")
}

/// `vVERSION.DATA.LENGTH`, as far as a text starts with it.
struct Parts<'a> {
    version: u32,
    data: &'a str,
    length: Option<&'a str>,
}

impl<'a> Parts<'a> {
    fn of(text: &'a str) -> Option<Parts<'a>> {
        let (version, rest) = split_run(text.strip_prefix('v')?, |c| c.is_ascii_digit());
        let version = version.parse::<NonZeroU32>().ok()?.get();
        let is_data = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        let (data, rest) = split_run(rest.strip_prefix('.')?, is_data);
        let length = rest
            .strip_prefix('.')
            .map(|rest| split_run(rest, |c| c.is_ascii_digit()).0);
        Some(Parts {
            version,
            data,
            length,
        })
    }
}

fn split_run(text: &str, is_part: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !is_part(c)).unwrap_or(text.len()))
}
