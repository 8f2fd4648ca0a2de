//! The files of a repository at one ref.

use std::cell::Cell;
use std::collections::BTreeSet;

use foreknown_base::{Version, paths};
use futures_util::stream::{self, StreamExt, TryStreamExt};
use serde_json::Value;

use crate::client::{Client, Life, encode, encode_path};
use crate::error::{HostError, LoadError};
use crate::hosts::Host;
use crate::listing::{self, Hash, Listing};
use crate::repository::{Forge, Repository};
use crate::transport::{Progress, Transport};

pub(crate) const DEFAULT_BRANCH: &str = "HEAD";
const FILES_AT_ONCE: usize = 12;

pub(crate) struct Tree {
    repository: Repository,
    /// The spellings that the ref may have: `v1.2.3` or `1.2.3`.
    refs: Vec<String>,
    life: Life,
    listed_by: Host,
    files: Listing,
}

impl Tree {
    /// `reference` is a registry module's release or a git ref.
    pub async fn open<T: Transport>(
        client: &Client<'_, T>,
        repository: &Repository,
        reference: &str,
    ) -> Option<Tree> {
        if repository.registry.is_none() {
            return Tree::list(client, repository, vec![reference.into()]).await;
        }
        let usual = vec![format!("v{reference}"), reference.into()];
        if let Some(tree) = Tree::list(client, repository, usual.clone()).await {
            return Some(tree);
        }
        let (moved, tag) = repository.registered(client, reference).await?;
        if moved.path == repository.path && usual.contains(&tag) {
            return None;
        }
        Tree::list(client, &moved, vec![tag]).await
    }

    async fn list<T: Transport>(
        client: &Client<'_, T>,
        repository: &Repository,
        refs: Vec<String>,
    ) -> Option<Tree> {
        let is_commit = refs[0].len() == 40 && refs[0].bytes().all(|c| c.is_ascii_hexdigit());
        let is_fixed = is_commit || Version::from_tag(&refs[0]).is_some();
        let life = if is_fixed {
            Life::Fixed
        } else {
            Life::Changing
        };
        let tree = |listed_by, refs, files| Tree {
            repository: repository.clone(),
            refs,
            life,
            listed_by,
            files,
        };
        if repository.forge == Forge::Gitlab {
            let at = if refs[0] == DEFAULT_BRANCH {
                String::new()
            } else {
                format!("ref={}&", encode(&refs[0]))
            };
            let path = format!("{}/tree?recursive=true&{at}", repository.gitlab_project());
            let read = |items: &[Value]| listing::from_git(items, "id");
            let files = client.pages(Host::Gitlab, &path, life, read).await?;
            return Some(tree(Host::Gitlab, refs, files));
        }
        let name = encode_path(&repository.path);
        // jsDelivr takes `@5` for a range, and fills it with the files of older releases.
        if is_fixed {
            let path = format!(
                "v1/packages/gh/{name}@{}?structure=flat",
                jsdelivr_ref(&refs[0])
            );
            let read = |json: &Value| listing::from_jsdelivr(json["files"].as_array()?);
            if let Some(files) = client.json(Host::JsdelivrData, &path, life, read).await {
                return Some(tree(Host::JsdelivrData, refs, files));
            }
        }
        for reference in refs {
            let path = format!("repos/{name}/git/trees/{}?recursive=1", encode(&reference));
            let read = |json: &Value| {
                Some((
                    listing::from_git(json["tree"].as_array()?, "sha")?,
                    json["truncated"] == true,
                ))
            };
            match client.json(Host::GithubApi, &path, life, read).await {
                Some((files, false)) => return Some(tree(Host::GithubApi, vec![reference], files)),
                Some(_) => client.record(Host::GithubApi, HostError::TooManyFiles),
                None => {}
            }
        }
        None
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// Some of the files, by their paths in the workspace folder `dir`.
    pub async fn fetch<T: Transport>(
        &self,
        client: &Client<'_, T>,
        address: &str,
        dir: &str,
        wanted: &BTreeSet<&str>,
    ) -> Result<Vec<(String, Vec<u8>)>, LoadError> {
        let done = Cell::new(0);
        let read = async |path: &&str| {
            let bytes = self.read(client, path).await;
            done.set(done.get() + 1);
            client.transport.progress(Progress {
                address: address.into(),
                done: done.get(),
                total: wanted.len(),
            });
            match bytes {
                Some(bytes) => Ok((paths::join(dir, path), bytes)),
                None => Err(LoadError::FileNotFetched {
                    path: (*path).into(),
                    attempts: client.attempts(),
                }),
            }
        };
        let reads = stream::iter(wanted).map(read).buffered(FILES_AT_ONCE);
        reads.try_collect().await
    }

    async fn read<T: Transport>(&self, client: &Client<'_, T>, path: &str) -> Option<Vec<u8>> {
        let bytes = self.download(client, path).await?;
        match self.link_target(path, &bytes) {
            Some(target) => self.download(client, &target).await,
            None => Some(bytes),
        }
    }

    /// Hosts serve a symbolic link as a file that holds its target, and jsDelivr does not say
    /// which files those are. A lone path is never a valid configuration file, though.
    fn link_target(&self, path: &str, bytes: &[u8]) -> Option<String> {
        if !paths::is_configuration(path) || bytes.contains(&b'\n') {
            return None;
        }
        let target = paths::join(paths::folder(path), str::from_utf8(bytes).ok()?);
        Some(target).filter(|target| self.files.contains_key(target))
    }

    async fn download<T: Transport>(&self, client: &Client<'_, T>, path: &str) -> Option<Vec<u8>> {
        let hash = self.files.get(path)?;
        let read = |body: &[u8]| {
            if !hash.matches(body) {
                return Err(HostError::WrongHash);
            }
            Ok(body.to_vec())
        };
        if let (Host::Gitlab, Hash::Blob(id)) = (self.listed_by, hash) {
            let path = format!("{}/blobs/{id}/raw", self.repository.gitlab_project());
            return client.get(Host::Gitlab, &path, Life::Fixed, read).await;
        }
        let (name, path) = (encode_path(&self.repository.path), encode_path(path));
        if self.listed_by == Host::JsdelivrData {
            let path = format!("gh/{name}@{}/{path}", jsdelivr_ref(&self.refs[0]));
            if let Some(bytes) = client.get(Host::JsdelivrCdn, &path, self.life, read).await {
                return Some(bytes);
            }
        }
        for reference in &self.refs {
            let path = format!("{name}/{}/{path}", encode_path(reference));
            if let Some(bytes) = client.get(Host::GithubRaw, &path, self.life, read).await {
                return Some(bytes);
            }
        }
        None
    }
}

fn jsdelivr_ref(reference: &str) -> String {
    encode(reference.strip_prefix('v').unwrap_or(reference))
}
