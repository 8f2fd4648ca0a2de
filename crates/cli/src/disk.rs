//! Reading the disk: lazily for the analysis, and with a limit on size everywhere.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use foreknown_analysis::{Content, Files};
use foreknown_sources::is_configuration;

pub const MAX_FILE: usize = 32 << 20;
/// The schemas of a few large providers together.
pub const MAX_SCHEMA: usize = 256 << 20;
/// Files in one listing, so that `fileset("/", "**")` ends.
const MAX_LISTED: usize = 200_000;

/// The files in and around a root module's folder.
pub struct Disk {
    root: PathBuf,
    unreadable: RefCell<Option<String>>,
}

impl Disk {
    pub fn new(root: &Path) -> Self {
        Disk {
            root: root.into(),
            unreadable: RefCell::default(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// An error if a configuration file could not be read, as no verdict can be given without it.
    pub fn check_readable(&self) -> Result<()> {
        match self.unreadable.take() {
            Some(message) => bail!(message),
            None => Ok(()),
        }
    }

    fn locate(&self, path: &str) -> PathBuf {
        let in_home = path
            .strip_prefix("~/")
            .and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        in_home.unwrap_or_else(|| self.root.join(path))
    }
}

impl Files for Disk {
    fn read(&self, path: &str) -> Content {
        let located = self.locate(path);
        // Opening a pipe would wait for ever, so look first.
        let bytes = fs::metadata(&located).and_then(|metadata| match metadata {
            _ if metadata.is_file() => read(&located, MAX_FILE),
            _ if metadata.is_dir() => Err(ErrorKind::NotFound.into()),
            _ => Err(io::Error::other("it is not a regular file")),
        });
        match bytes.map(String::from_utf8) {
            Ok(Ok(text)) => Content::Text(text.into()),
            Ok(Err(error)) => Content::Binary(error.into_bytes().into()),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Content::Missing
            }
            Err(error) => {
                if is_configuration(path) {
                    self.unreadable
                        .replace(Some(format!("cannot read {}: {error}", located.display())));
                }
                Content::Unavailable(error.to_string())
            }
        }
    }

    fn list(&self, folder: &str, deep: bool) -> Vec<String> {
        let mut paths = Vec::new();
        let mut pending = vec![folder.to_owned()];
        while let Some(folder) = pending.pop().filter(|_| paths.len() < MAX_LISTED) {
            for entry in fs::read_dir(self.locate(&folder))
                .into_iter()
                .flatten()
                .flatten()
            {
                let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type())
                else {
                    continue;
                };
                let path = if folder.is_empty() {
                    name
                } else {
                    format!("{}/{name}", folder.trim_end_matches('/'))
                };
                // A link to a folder is not followed: it may lead in a circle.
                if kind.is_file() || (kind.is_symlink() && entry.path().is_file()) {
                    paths.push(path);
                } else if kind.is_dir() && deep && entry.file_name() != ".git" {
                    pending.push(path);
                }
            }
        }
        paths
    }
}

/// Whether a folder holds a module.
pub fn has_configuration(folder: &Path) -> Result<bool> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    Ok(entries
        .flatten()
        .any(|entry| is_configuration(&entry.file_name().to_string_lossy())))
}

pub fn read(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let expected = file.metadata()?.len();
    read_all(file, expected, limit)
}

/// `expected` is the length, if that is known.
pub fn read_all(source: impl Read, expected: u64, limit: usize) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is over {} MB, the limit", limit >> 20));
    if expected > limit as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    match source.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
        true => Err(too_large()),
        false => Ok(bytes),
    }
}

pub fn read_text(path: &Path, limit: usize) -> Result<String> {
    let bytes = read(path, limit).with_context(|| format!("cannot read {}", path.display()))?;
    String::from_utf8(bytes).map_err(|_| anyhow!("{} is not UTF-8 text", path.display()))
}

/// The way from a folder to a path, as a workspace spells it; empty for the folder itself.
pub fn relative(path: &Path, folder: &Path) -> Result<String> {
    let whole = |path: &Path| {
        let whole = path.canonicalize().or_else(|_| std::path::absolute(path));
        whole.with_context(|| format!("cannot find {}", path.display()))
    };
    let path = whole(path)?;
    let way = pathdiff::diff_paths(&path, whole(folder)?).unwrap_or(path);
    Ok(way
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/"))
}
