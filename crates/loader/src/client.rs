//! Requests for one package: the cache policy, and the record of what was tried.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use crate::hosts::{Host, Hosts};

/// The longest reply that a transport should read, in bytes.
pub const MAX_REPLY: usize = 20 << 20;

const UNREADABLE: &str = "a reply that could not be read";

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// The network and a cache. The loader makes several calls at once.
#[expect(async_fn_in_trait, reason = "the futures stay on one thread")]
pub trait Transport {
    /// A plain GET with no credentials, and with a time limit. Any HTTP status is `Ok`; an error
    /// is a short phrase such as `no reply in 15 s`.
    async fn get(&self, url: &str) -> Result<Reply, String>;

    /// What [`Transport::store`] was last given for this URL.
    async fn cached(&self, url: &str) -> Option<Vec<u8>>;

    /// Keeps a good reply. A full cache is no error.
    async fn store(&self, url: &str, body: &[u8]);

    fn progress(&self, _progress: Progress) {}
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    pub status: u16,
    pub body: Vec<u8>,
}

/// How far one package is. `total` is 0 until its files are listed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Progress {
    pub address: String,
    pub done: usize,
    pub total: usize,
}

/// Whether a reply can go out of date.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Life {
    /// A release or a commit: the cache is asked first.
    Fixed,
    /// A branch or a list of releases: the cache is used only when the host gives no answer.
    Changing,
}

pub(crate) struct Client<'a, T> {
    pub transport: &'a T,
    pub hosts: &'a Hosts,
    attempts: RefCell<Vec<(Host, String)>>,
    /// Hosts that did not answer. Waiting for one again, file after file, would take minutes.
    silent: RefCell<BTreeSet<Host>>,
    doubts_cache: Cell<bool>,
}

impl<'a, T: Transport> Client<'a, T> {
    pub fn new(transport: &'a T, hosts: &'a Hosts) -> Self {
        Client {
            transport,
            hosts,
            attempts: RefCell::default(),
            silent: RefCell::default(),
            doubts_cache: Cell::new(false),
        }
    }

    /// From now on the hosts are asked first, even for what should never change.
    pub fn doubt_cache(&self) {
        self.doubts_cache.set(true);
    }

    /// What `read` makes of a reply. A reply that it refuses is not cached.
    pub async fn get<R>(
        &self,
        host: Host,
        path: &str,
        life: Life,
        read: impl Fn(&[u8]) -> Result<R, &'static str>,
    ) -> Option<R> {
        let base = self.hosts.base(host);
        if base.is_empty() {
            return None;
        }
        let url = format!("{base}/{path}");
        let cached = async || read(&self.transport.cached(&url).await?).ok();
        if life == Life::Fixed
            && !self.doubts_cache.get()
            && let Some(found) = cached().await
        {
            return Some(found);
        }
        if self.silent.borrow().contains(&host) {
            return cached().await;
        }
        let failure = match self.transport.get(&url).await {
            Ok(Reply { status: 200, body }) => match read(&body) {
                Ok(found) => {
                    self.transport.store(&url, &body).await;
                    return Some(found);
                }
                Err(failure) => failure.into(),
            },
            Ok(reply) => refusal(&reply),
            Err(failure) => {
                self.silent.borrow_mut().insert(host);
                failure
            }
        };
        self.record(host, failure);
        cached().await
    }

    pub async fn json<R>(
        &self,
        host: Host,
        path: &str,
        life: Life,
        read: impl Fn(&Value) -> Option<R>,
    ) -> Option<R> {
        let read = |body: &[u8]| {
            let json = serde_json::from_slice(body).ok();
            json.as_ref().and_then(&read).ok_or(UNREADABLE)
        };
        self.get(host, path, life, read).await
    }

    /// What `read` makes of a list that comes a hundred to a page. `path` ends in `?` or `&`.
    pub async fn pages<R>(
        &self,
        host: Host,
        path: &str,
        life: Life,
        read: impl Fn(&[Value]) -> Option<R>,
    ) -> Option<R> {
        let mut found = read(&self.items(host, path, life).await?);
        // Pages are cached one by one, before the whole can be judged.
        if found.is_none() && life == Life::Fixed {
            found = read(&self.items(host, path, Life::Changing).await?);
        }
        if found.is_none() {
            self.record(host, UNREADABLE.into());
        }
        found
    }

    async fn items(&self, host: Host, path: &str, life: Life) -> Option<Vec<Value>> {
        const PAGES: usize = 50;
        let mut all = Vec::new();
        for page in 1..=PAGES {
            let path = format!("{path}per_page=100&page={page}");
            let items = self
                .json(host, &path, life, |json| json.as_array().cloned())
                .await?;
            let is_last = items.len() < 100;
            all.extend(items);
            if is_last {
                return Some(all);
            }
        }
        self.record(host, format!("a list of more than {PAGES} pages"));
        None
    }

    pub fn record(&self, host: Host, failure: String) {
        let mut attempts = self.attempts.borrow_mut();
        let attempt = (host, failure);
        if !attempts.contains(&attempt) {
            attempts.push(attempt);
        }
    }

    /// A sentence on what went wrong, followed by what each host answered.
    pub fn failure(&self, what: &str) -> String {
        let attempt = |(host, failure): &(Host, String)| format!("{}: {failure}", host.title());
        let attempts: Vec<String> = self.attempts.borrow().iter().map(attempt).collect();
        match attempts.is_empty() {
            true => format!("{what}."),
            false => format!("{what}. Tried {}.", attempts.join("; ")),
        }
    }
}

fn refusal(reply: &Reply) -> String {
    let body = String::from_utf8_lossy(&reply.body).to_ascii_lowercase();
    let meaning = match reply.status {
        429 => "rate limit reached",
        403 if body.contains("rate limit") => "rate limit reached",
        403 if body.contains("size") => "too large",
        401 | 403 => "access refused",
        404 => "not found, or private",
        500.. => "server error",
        _ => "unexpected reply",
    };
    format!("{meaning} ({})", reply.status)
}

/// For one segment of a URL's path, or one value in its query.
pub(crate) fn encode(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

pub(crate) fn encode_path(path: &str) -> String {
    Vec::from_iter(path.split('/').map(encode)).join("/")
}

/// A path that a URL or a workspace would not take upwards.
pub(crate) fn is_plain(path: &str) -> bool {
    !path.contains('\\') && path.split('/').all(|part| !matches!(part, "" | "." | ".."))
}
