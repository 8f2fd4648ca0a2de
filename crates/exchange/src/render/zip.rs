//! Just enough of the zip format: stored and deflated entries, without Zip64 or encryption.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::escape::one_line;
use crate::link::is_plain_path;

/// The most that the entries taken from a zip may unpack to, in bytes.
pub const MAX_UNZIPPED: usize = 64 << 20;

const LOCAL: &[u8] = b"PK\x03\x04";
const CENTRAL: &[u8] = b"PK\x01\x02";
const END: &[u8] = b"PK\x05\x06";
const STORED: u16 = 0;
const DEFLATED: u16 = 8;
const ENCRYPTED: usize = 1;
const UTF8_NAMES: u16 = 1 << 11;
/// 1 January 1980, so that the same files give the same zip.
const DATE: u16 = 0x21;
const DAMAGED: &str = "This zip is damaged or cut short.";

pub(super) fn zip<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let (mut out, mut directory, mut count) = (Vec::new(), Vec::new(), 0u16);
    for (path, bytes) in files {
        let packed = compress_to_vec(bytes, 6);
        let mut header = Vec::new();
        header.extend(
            [20, UTF8_NAMES, DEFLATED, 0, DATE]
                .map(u16::to_le_bytes)
                .as_flattened(),
        );
        let sizes = [
            crc32fast::hash(bytes),
            packed.len() as u32,
            bytes.len() as u32,
        ];
        header.extend(sizes.map(u32::to_le_bytes).as_flattened());
        header.extend([path.len() as u16, 0].map(u16::to_le_bytes).as_flattened());
        let offset = (out.len() as u32).to_le_bytes();
        directory.extend(
            [
                CENTRAL,
                &[20, 0],
                &header,
                &[0; 10],
                &offset,
                path.as_bytes(),
            ]
            .concat(),
        );
        out.extend([LOCAL, &header, path.as_bytes(), &packed].concat());
        count = count.saturating_add(1);
    }
    let extent = [directory.len() as u32, out.len() as u32].map(u32::to_le_bytes);
    let count = count.to_le_bytes();
    out.extend(
        [
            &directory,
            END,
            &[0; 4],
            &count,
            &count,
            extent.as_flattened(),
            &[0; 2],
        ]
        .concat(),
    );
    out
}

/// The files of a zip, by path. Git's folder and installed providers are passed over.
pub fn unzip(zip: &[u8]) -> Result<Vec<(String, Vec<u8>)>, String> {
    if !zip.starts_with(b"PK") {
        return Err("This file is not a zip.".into());
    }
    let end = zip
        .windows(4)
        .rposition(|window| window == END)
        .ok_or(DAMAGED)?;
    let (count, start) = (number(zip, end + 10, 2)?, number(zip, end + 16, 4)?);
    if count == 0xffff || start == 0xffff_ffff {
        return Err("This zip is in the Zip64 format. Unpack it, and open the folder.".into());
    }
    let mut directory = zip.get(start..).ok_or(DAMAGED)?;
    let (mut files, mut room) = (Vec::new(), MAX_UNZIPPED);
    for _ in 0..count {
        let entry = directory;
        let name_length = number(entry, 28, 2)?;
        let length = 46 + name_length + number(entry, 30, 2)? + number(entry, 32, 2)?;
        directory = entry
            .get(length..)
            .filter(|_| entry.starts_with(CENTRAL))
            .ok_or(DAMAGED)?;
        let name = String::from_utf8_lossy(&entry[46..46 + name_length]).replace('\\', "/");
        let path = name.trim_start_matches("./");
        let is_symlink = number(entry, 40, 2)? >> 12 == 0o12;
        if path.is_empty() || path.ends_with('/') || is_symlink || is_clutter(path) {
            continue;
        }
        if !is_plain_path(path) {
            return Err(format!(
                "This zip has an entry that leads outside it: {}",
                one_line(path)
            ));
        }
        // Entries may overlap, so what is read counts as well as what comes out.
        let cost = number(entry, 24, 4)?.max(number(entry, 20, 4)?);
        room = room.checked_sub(cost).ok_or_else(|| {
            format!(
                "This zip unpacks to more than {} MB, the limit.",
                MAX_UNZIPPED >> 20
            )
        })?;
        files.push((path.into(), contents(zip, entry)?));
    }
    Ok(files)
}

fn is_clutter(path: &str) -> bool {
    let path = format!("/{path}");
    let folders = [
        "/.git/",
        "/__MACOSX/",
        "/.terraform/providers/",
        "/.terraform/plugins/",
    ];
    folders.iter().any(|folder| path.contains(folder))
}

fn contents(zip: &[u8], entry: &[u8]) -> Result<Vec<u8>, String> {
    if number(entry, 8, 2)? & ENCRYPTED != 0 {
        return Err("This zip is encrypted. Unpack it, and open the folder.".into());
    }
    let local = zip.get(number(entry, 42, 4)?..).ok_or(DAMAGED)?;
    let data = local.get(30 + number(local, 26, 2)? + number(local, 28, 2)?..);
    let length = number(entry, 20, 4)?;
    let packed = data.and_then(|data| data.get(..length)).ok_or(DAMAGED)?;
    let bytes = match number(entry, 10, 2)? as u16 {
        STORED => packed.to_vec(),
        DEFLATED => {
            decompress_to_vec_with_limit(packed, number(entry, 24, 4)? + 1).or(Err(DAMAGED))?
        }
        _ => {
            return Err(
                "This zip uses a rare compression method. Unpack it, and open the folder.".into(),
            );
        }
    };
    match crc32fast::hash(&bytes) as usize == number(entry, 16, 4)? {
        true => Ok(bytes),
        false => Err(DAMAGED.into()),
    }
}

/// A little-endian number of two or four bytes.
fn number(bytes: &[u8], at: usize, width: usize) -> Result<usize, &'static str> {
    let bytes = bytes.get(at..at + width).ok_or(DAMAGED)?;
    Ok(bytes
        .iter()
        .rev()
        .fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILES: [(&str, &[u8]); 3] = [
        ("é/main.tf", b"locals {}\n"),
        ("empty", b""),
        (".git/HEAD", b"x"),
    ];

    #[test]
    fn round_trips_without_clutter() {
        let wanted = FILES[..2]
            .iter()
            .map(|(path, bytes)| (path.to_string(), bytes.to_vec()));
        assert_eq!(unzip(&zip(FILES)).unwrap(), Vec::from_iter(wanted));
    }

    #[test]
    fn a_cut_or_changed_zip_never_gives_other_contents() {
        let whole = zip(FILES[..1].iter().copied());
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 0xff;
            for (_, bytes) in [&changed[..], &whole[..at]]
                .map(unzip)
                .into_iter()
                .flatten()
                .flatten()
            {
                assert_eq!(bytes, FILES[0].1);
            }
        }
    }

    #[test]
    fn refuses_bombs_and_paths_that_lead_out() {
        assert!(
            unzip(&zip([("../x.tf", &b""[..])]))
                .unwrap_err()
                .contains("leads outside")
        );
        let claiming = |size: u32| {
            let mut bomb = zip([("a", &[0; 4096][..])]);
            let at = bomb
                .windows(4)
                .position(|window| window == CENTRAL)
                .unwrap()
                + 24;
            bomb[at..at + 4].copy_from_slice(&size.to_le_bytes());
            unzip(&bomb).unwrap_err()
        };
        assert!(claiming(u32::MAX).contains("64 MB"));
        assert_eq!(claiming(10), DAMAGED);
    }
}
