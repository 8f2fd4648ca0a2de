//! A zip's entries as a folder.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use foreknown_base::paths;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::error::FolderError;
use crate::folder::Folder;
use crate::gathering::Gathering;
use crate::limits::{MAX_PATH_BYTES, MAX_ZIP_BYTES};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

impl Folder {
    pub fn from_zip(bytes: &[u8]) -> Result<Folder, FolderError> {
        if bytes.len() > MAX_ZIP_BYTES {
            return Err(FolderError::ZipTooLarge);
        }
        if !bytes.starts_with(b"PK") {
            return Err(FolderError::NotAZip);
        }
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(explain)?;
        let mut gathering = Gathering::default();
        let indices = list(&mut archive, &mut gathering)?;
        for path in gathering.wanted()? {
            gathering.add(&path, &read(&mut archive, indices[&path])?);
        }
        Ok(gathering.finish())
    }
}

/// Gives each file's place in the archive.
fn list(
    archive: &mut Archive,
    gathering: &mut Gathering,
) -> Result<BTreeMap<String, usize>, FolderError> {
    let mut indices = BTreeMap::new();
    // Entries may overlap, so that a little input is unpacked again and again.
    let mut unclaimed = MAX_ZIP_BYTES as u64;
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(explain)?;
        if entry.is_dir() {
            continue;
        }
        if entry.name_raw().len() as u64 > MAX_PATH_BYTES {
            return Err(FolderError::NameTooLong);
        }
        unclaimed = unclaimed
            .checked_sub(entry.compressed_size())
            .ok_or(FolderError::DamagedZip)?;
        let path = Gathering::path(&entry.name().map_err(explain)?)?;
        if !gathering.enters(paths::folder(&path)) {
            continue;
        }
        if entry.encrypted() {
            return Err(FolderError::EncryptedZip);
        }
        if !entry.is_symlink() {
            gathering.list(&path, entry.size())?;
            indices.insert(path, index);
        } else if entry.size() <= MAX_PATH_BYTES {
            let target = read(archive, index)?;
            gathering.list_link(&path, &String::from_utf8_lossy(&target))?;
        } else {
            return Err(FolderError::DamagedZip);
        }
    }
    Ok(indices)
}

/// The size that an entry claims has been counted, so no more is unpacked.
fn read(archive: &mut Archive, index: usize) -> Result<Vec<u8>, FolderError> {
    let entry = archive.by_index(index).map_err(explain)?;
    let size = entry.size();
    let mut bytes = Vec::new();
    match entry.take(size + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 == size => Ok(bytes),
        _ => Err(FolderError::DamagedZip),
    }
}

fn explain(error: ZipError) -> FolderError {
    match error {
        ZipError::CompressionMethodNotSupported(_) | ZipError::UnsupportedArchive(_) => {
            FolderError::UnsupportedZip
        }
        _ => FolderError::DamagedZip,
    }
}
