//! A file of facts: some of a provider's types, each compressed by itself.

use super::History;

/// Starts every file, and ends in the format's version.
const MAGIC: &[u8] = b"foreknown facts 2\n";
const MAX_UNPACKED: usize = 16 << 20;

pub struct Shard<'a> {
    /// The releases to which the histories' positions refer.
    pub releases: Vec<&'a str>,
    types: Vec<(&'a str, &'a [u8])>,
}

impl<'a> Shard<'a> {
    pub fn write(releases: &[String], types: &[(&str, History)]) -> Result<Vec<u8>, String> {
        let mut packed = Vec::new();
        for (key, history) in types {
            let bytes = postcard::to_allocvec(history).map_err(|error| error.to_string())?;
            packed.push((key, miniz_oxide::deflate::compress_to_vec(&bytes, 9)));
        }
        postcard::to_extend(&(releases, packed), MAGIC.to_vec()).map_err(|error| error.to_string())
    }

    pub fn read(bytes: &'a [u8]) -> Result<Self, String> {
        let bytes = (bytes.strip_prefix(MAGIC)).ok_or("it is no facts file of this version")?;
        let (releases, types) = postcard::from_bytes(bytes).map_err(|_| "it is cut short")?;
        Ok(Shard { releases, types })
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.types.iter().map(|(key, _)| *key)
    }

    pub fn history(&self, key: &str) -> Result<Option<History>, String> {
        let Some((_, packed)) = self.types.iter().find(|(stored, _)| *stored == key) else {
            return Ok(None);
        };
        miniz_oxide::inflate::decompress_to_vec_with_limit(packed, MAX_UNPACKED)
            .ok()
            .and_then(|bytes| postcard::from_bytes(&bytes).ok())
            .map(Some)
            .ok_or_else(|| format!("its entry {key} is damaged"))
    }
}
