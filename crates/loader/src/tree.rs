//! The files of a repository at one ref.

use std::cell::Cell;

use foreknown_base::{Version, paths};
use futures_util::stream::{self, StreamExt};
use serde_json::Value;

use crate::client::{Client, Life, Progress, Transport, encode, encode_path};
use crate::hosts::Host;
use crate::listing::{self, Hash, Listing};
use crate::repository::Repository;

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
    /// `reference` is a registry module's release or a git ref; `None` is the default branch.
    pub async fn open<T: Transport>(
        client: &Client<'_, T>,
        repository: &Repository,
        reference: Option<&str>,
    ) -> Option<Tree> {
        let reference = reference.unwrap_or("HEAD");
        if repository.registry.is_none() {
            return Tree::list(client, repository, vec![reference.into()]).await;
        }
        let usual = vec![format!("v{reference}"), reference.into()];
        if let Some(tree) = Tree::list(client, repository, usual.clone()).await {
            return Some(tree);
        }
        let (moved, tag) = repository.registered(client, reference).await?;
        let is_news = moved.path != repository.path || !usual.contains(&tag);
        match is_news {
            true => Tree::list(client, &moved, vec![tag]).await,
            false => None,
        }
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
        if repository.on_gitlab {
            let at = if refs[0] == "HEAD" {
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
                Some(_) => client.record(Host::GithubApi, "too many files to list".into()),
                None => {}
            }
        }
        None
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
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
        let target = str::from_utf8(bytes)
            .ok()
            .filter(|text| paths::is_configuration(path) && !text.contains('\n'))?;
        let mut parts: Vec<&str> = path.split('/').collect();
        parts.pop();
        for part in target.split('/') {
            match part {
                "." => {}
                ".." => drop(parts.pop()?),
                part => parts.push(part),
            }
        }
        Some(parts.join("/")).filter(|target| self.files.contains_key(target))
    }

    async fn download<T: Transport>(&self, client: &Client<'_, T>, path: &str) -> Option<Vec<u8>> {
        let hash = self.files.get(path)?;
        let read = |body: &[u8]| {
            if !hash.matches(body) {
                return Err("a file that does not match its listed hash");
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

/// Some of a tree's files, by their paths in the workspace folder `dir`.
pub(crate) async fn fetch<T: Transport>(
    client: &Client<'_, T>,
    address: &str,
    tree: &Tree,
    dir: &str,
    paths: Vec<&str>,
) -> Result<Vec<(String, Vec<u8>)>, String> {
    let (done, total) = (Cell::new(0), paths.len());
    let read = async |path: &str| {
        let bytes = tree.read(client, path).await;
        done.set(done.get() + 1);
        client.transport.progress(Progress {
            address: address.into(),
            done: done.get(),
            total,
        });
        let bytes = bytes
            .ok_or_else(|| client.failure(&format!("Its file `{path}` could not be fetched")))?;
        Ok::<_, String>((format!("{dir}/{path}"), bytes))
    };
    let mut reads = stream::iter(paths).map(read).buffered(FILES_AT_ONCE);
    let mut files = Vec::new();
    while let Some(file) = reads.next().await {
        files.push(file?);
    }
    Ok(files)
}

fn jsdelivr_ref(reference: &str) -> String {
    encode(reference.strip_prefix('v').unwrap_or(reference))
}
