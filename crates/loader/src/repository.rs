//! Where a package lives, and which releases it has.

use std::collections::BTreeSet;

use foreknown_base::{Constraint, Flavour, PackageAddress, Version};
use serde_json::Value;

use crate::client::{Client, Life, Transport, encode, encode_path, is_plain};
use crate::hosts::{Host, Hosts};

#[derive(Clone, Debug)]
pub(crate) struct Repository {
    pub on_gitlab: bool,
    /// Such as `owner/name`.
    pub path: String,
    /// `NAMESPACE/NAME/PROVIDER`, for a registry module.
    pub registry: Option<String>,
}

impl Repository {
    pub fn of(address: &str, hosts: &Hosts) -> Result<Self, String> {
        let package: PackageAddress = address
            .parse::<PackageAddress>()
            .map_err(|error| error.to_string())?;
        let (on_gitlab, path, registry) = match &package {
            PackageAddress::Registry {
                host: None,
                namespace,
                name,
                provider,
            } => (
                false,
                format!("{namespace}/terraform-{provider}-{name}"),
                Some(package.to_string()),
            ),
            PackageAddress::Git { host, path }
                if host == "github.com" && path.matches('/').count() == 1 =>
            {
                (false, path.clone(), None)
            }
            PackageAddress::Git { host, path } if hosts.is_gitlab(host) => {
                (true, path.clone(), None)
            }
            _ => {
                return Err("Only modules in the public registries, on GitHub and on GitLab load by themselves.".into());
            }
        };
        Ok(Repository {
            on_gitlab,
            path,
            registry,
        })
    }

    /// The start of a path in GitLab's API.
    pub fn gitlab_project(&self) -> String {
        format!("api/v4/projects/{}/repository", encode(&self.path))
    }

    /// Releases, oldest first, from the first host whose list is `enough`; else the longest list.
    pub async fn releases<T: Transport>(
        &self,
        client: &Client<'_, T>,
        enough: impl Fn(&[Version]) -> bool,
    ) -> Option<Vec<Version>> {
        let hosts: &[Host] = match self.on_gitlab {
            true => &[Host::Gitlab],
            false => &[Host::JsdelivrData, Host::OpenTofu, Host::GithubApi],
        };
        let mut longest: Option<Vec<Version>> = None;
        for &host in hosts {
            let Some(tags) = self.tags(client, host).await else {
                continue;
            };
            let mut releases: Vec<Version> = tags
                .iter()
                .filter_map(|tag| Version::from_tag(tag))
                .collect();
            releases.sort();
            releases.dedup();
            if enough(&releases) {
                return Some(releases);
            }
            longest = longest.into_iter().chain([releases]).max_by_key(Vec::len);
        }
        longest
    }

    async fn tags<T: Transport>(&self, client: &Client<'_, T>, host: Host) -> Option<Vec<String>> {
        let names = |items: &[Value], field: &str| -> Option<Vec<String>> {
            items
                .iter()
                .map(|item| Some(item[field].as_str()?.into()))
                .collect()
        };
        let repository = encode_path(&self.path);
        let (path, field) = match host {
            Host::JsdelivrData => (format!("v1/packages/gh/{repository}"), Some("version")),
            Host::OpenTofu => (
                format!("{}/index.json", self.opentofu_module()?),
                Some("id"),
            ),
            Host::Gitlab => (format!("{}/tags?", self.gitlab_project()), None),
            _ => (format!("repos/{repository}/tags?"), None),
        };
        match field {
            Some(field) => {
                let read = |json: &Value| {
                    // An empty list would put a good one out of the cache; the tags have the last word.
                    names(json["versions"].as_array()?, field).filter(|tags| !tags.is_empty())
                };
                client.json(host, &path, Life::Changing, read).await
            }
            None => {
                let read = |items: &[Value]| names(items, "name");
                client.pages(host, &path, Life::Changing, read).await
            }
        }
    }

    /// The repository and tag that the OpenTofu registry has for a release, which finds a module
    /// that has moved.
    pub async fn registered<T: Transport>(
        &self,
        client: &Client<'_, T>,
        version: &str,
    ) -> Option<(Repository, String)> {
        let path = format!(
            "{}/v{}/index.json",
            self.opentofu_module()?,
            encode(version)
        );
        let read = |json: &Value| {
            let link = json["link"].as_str()?.split_once("github.com/")?.1;
            let (path, tag) = link.split_once("/tree/")?;
            let moved = Repository {
                path: path.into(),
                ..self.clone()
            };
            (is_plain(link) && path.matches('/').count() == 1).then(|| (moved, tag.to_owned()))
        };
        client.json(Host::OpenTofu, &path, Life::Fixed, read).await
    }

    fn opentofu_module(&self) -> Option<String> {
        let address = self.registry.as_ref()?.to_ascii_lowercase();
        Some(format!("registry/docs/modules/{address}"))
    }
}

/// The release of a registry module to load, and all of its releases if they had to be listed.
pub(crate) async fn choose<T: Transport>(
    client: &Client<'_, T>,
    repository: &Repository,
    text: &str,
    pins: Option<&BTreeSet<String>>,
) -> Result<(Option<String>, Vec<String>), String> {
    let constraint = Constraint::parse(text, Flavour::Module).map_err(|error| error.to_string())?;
    let pins: Vec<Version> = pins
        .into_iter()
        .flatten()
        .filter_map(|pin| pin.parse().ok())
        .collect();
    if let Some(version) = constraint.exact().or(constraint.newest(&pins)) {
        return Ok((Some(version.to_string()), Vec::new()));
    }
    let releases = repository
        .releases(client, |releases| constraint.newest(releases).is_some())
        .await;
    let releases = releases.ok_or_else(|| client.failure("Its releases could not be listed"))?;
    let version = constraint
        .newest(&releases)
        .ok_or_else(|| match releases.last() {
            Some(newest) => client.failure(&format!(
                "No release matches `{text}`; the newest is {newest}"
            )),
            None => client.failure("It has no releases"),
        })?;
    Ok((
        Some(version.to_string()),
        releases.iter().map(Version::to_string).collect(),
    ))
}
