use serde::{Deserialize, Serialize};

/// The base URL of each service. These are the only addresses that the loader asks for.
/// An empty one is not used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Hosts {
    pub jsdelivr_data: String,
    pub jsdelivr_cdn: String,
    pub opentofu: String,
    pub github_api: String,
    pub github_raw: String,
    /// Serves sources on `gitlab.com`, and those on its own host.
    pub gitlab: String,
}

impl Default for Hosts {
    fn default() -> Self {
        Hosts {
            jsdelivr_data: "https://data.jsdelivr.com".into(),
            jsdelivr_cdn: "https://cdn.jsdelivr.net".into(),
            opentofu: "https://api.opentofu.org".into(),
            github_api: "https://api.github.com".into(),
            github_raw: "https://raw.githubusercontent.com".into(),
            gitlab: "https://gitlab.com".into(),
        }
    }
}

impl Hosts {
    /// One mirror that serves each host under a folder named as its field is.
    pub fn under(base: &str) -> Self {
        let at = |name: &str| format!("{}/{name}", base.trim_end_matches('/'));
        Hosts {
            jsdelivr_data: at("jsdelivr_data"),
            jsdelivr_cdn: at("jsdelivr_cdn"),
            opentofu: at("opentofu"),
            github_api: at("github_api"),
            github_raw: at("github_raw"),
            gitlab: at("gitlab"),
        }
    }

    /// The base that [`Hosts::under`] would make these from.
    pub fn mirror(&self) -> Option<&str> {
        let base = self.gitlab.strip_suffix("/gitlab")?;
        if *self != Hosts::under(base) {
            return None;
        }
        Some(base)
    }

    /// Each scheme and host once, for a content security policy.
    pub fn origins(&self) -> Vec<String> {
        let origin =
            |base: &str| Some(format!("{}://{}", base.split_once("://")?.0, host_of(base)));
        let bases = Host::ALL.iter().map(|host| self.base(*host));
        let mut origins: Vec<String> = bases.filter_map(origin).collect();
        origins.sort();
        origins.dedup();
        origins
    }

    pub(crate) fn base(&self, host: Host) -> &str {
        let base = match host {
            Host::JsdelivrData => &self.jsdelivr_data,
            Host::JsdelivrCdn => &self.jsdelivr_cdn,
            Host::OpenTofu => &self.opentofu,
            Host::GithubApi => &self.github_api,
            Host::GithubRaw => &self.github_raw,
            Host::Gitlab => &self.gitlab,
        };
        base.trim_end_matches('/')
    }

    pub(crate) fn is_gitlab(&self, host: &str) -> bool {
        host == "gitlab.com" || host == host_of(&self.gitlab)
    }
}

fn host_of(url: &str) -> &str {
    url.split('/').nth(2).unwrap_or_default()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Host {
    JsdelivrData,
    JsdelivrCdn,
    OpenTofu,
    GithubApi,
    GithubRaw,
    Gitlab,
}

impl Host {
    const ALL: [Host; 6] = [
        Host::JsdelivrData,
        Host::JsdelivrCdn,
        Host::OpenTofu,
        Host::GithubApi,
        Host::GithubRaw,
        Host::Gitlab,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Host::JsdelivrData => "jsDelivr's index",
            Host::JsdelivrCdn => "jsDelivr",
            Host::OpenTofu => "the OpenTofu registry",
            Host::GithubApi => "GitHub's API",
            Host::GithubRaw => "GitHub",
            Host::Gitlab => "GitLab",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mirror_is_one_origin() {
        assert_eq!(
            Hosts::under("http://127.0.0.1:9/m/").origins(),
            ["http://127.0.0.1:9"]
        );
        assert_eq!(Hosts::default().origins().len(), 6);
    }
}
