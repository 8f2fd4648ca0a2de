//! The loader's transport: a thread for each request, and the cache on disk.

use std::cell::Cell;
use std::io::{IsTerminal, Write, stderr};
use std::time::Duration;

use foreknown_exchange::render::printable;
use foreknown_loader::{NoReply, Progress, Reply, Transport};

use crate::cache;

pub struct Network {
    /// `None` when offline.
    timeout: Option<Duration>,
    shows_progress: Cell<bool>,
}

impl Network {
    pub fn new(timeout: Option<Duration>) -> Self {
        Network {
            timeout,
            shows_progress: Cell::new(false),
        }
    }

    pub fn clear_progress(&self) {
        if self.shows_progress.take() {
            _ = write!(stderr(), "\r\x1b[K");
        }
    }
}

impl Transport for Network {
    async fn get(&self, url: &str) -> Result<Reply, NoReply> {
        http::get(url, self.timeout.ok_or(NoReply::Offline)?).await
    }

    async fn cached(&self, url: &str) -> Option<Vec<u8>> {
        cache::read(url)
    }

    async fn store(&self, url: &str, body: &[u8]) {
        cache::write(url, body);
    }

    fn progress(&self, progress: Progress) {
        if self.timeout.is_none() || !stderr().is_terminal() {
            return;
        }
        let count = match progress.total {
            0 => String::new(),
            total => format!(" ({}/{total})", progress.done),
        };
        let address = printable(&progress.address);
        _ = write!(stderr(), "\r\x1b[KLoading {address}{count}");
        self.shows_progress.set(true);
    }
}

#[cfg(feature = "network")]
mod http {
    use std::sync::OnceLock;
    use std::time::Duration;

    use foreknown_loader::{MAX_REPLY, NoReply, Reply};
    use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};
    use ureq::{Agent, Error};

    pub async fn get(url: &str, timeout: Duration) -> Result<Reply, NoReply> {
        let (sender, receiver) = futures_channel::oneshot::channel();
        let url = url.to_owned();
        let request = move || drop(sender.send(request(&url, timeout)));
        let started = std::thread::Builder::new().spawn(request);
        started.map_err(no_connection)?;
        let seconds = timeout.as_secs();
        match receiver.await.map_err(no_connection)? {
            Ok(reply) => Ok(reply),
            Err(Error::Timeout(_)) => Err(NoReply::TimedOut { seconds }),
            Err(Error::BodyExceedsLimit(_)) => Err(NoReply::TooLarge),
            Err(Error::Io(error)) => Err(no_connection(error)),
            Err(error) => Err(no_connection(error)),
        }
    }

    fn no_connection(error: impl ToString) -> NoReply {
        NoReply::NoConnection(error.to_string())
    }

    fn request(url: &str, timeout: Duration) -> Result<Reply, Error> {
        static AGENT: OnceLock<Agent> = OnceLock::new();
        let request = AGENT.get_or_init(agent).get(url);
        let mut response = request
            .config()
            .timeout_global(Some(timeout))
            .build()
            .call()?;
        let body = response
            .body_mut()
            .with_config()
            .limit(MAX_REPLY as u64)
            .read_to_vec()?;
        Ok(Reply {
            status: response.status().as_u16(),
            body,
        })
    }

    fn agent() -> Agent {
        Agent::config_builder()
            .http_status_as_error(false)
            .user_agent(concat!("foreknown/", env!("CARGO_PKG_VERSION")))
            .tls_config(
                TlsConfig::builder()
                    .root_certs(own_roots().unwrap_or(RootCerts::WebPki))
                    .build(),
            )
            .build()
            .into()
    }

    /// A company's mirror or proxy often has its own certificate authority.
    fn own_roots() -> Option<RootCerts> {
        let pem = std::fs::read(std::env::var_os("SSL_CERT_FILE")?).ok()?;
        let certificates = parse_pem(&pem).filter_map(|item| match item {
            Ok(PemItem::Certificate(certificate)) => Some(certificate),
            _ => None,
        });
        Some(certificates.into())
    }
}

#[cfg(not(feature = "network"))]
mod http {
    use foreknown_loader::{NoReply, Reply};

    pub async fn get(_: &str, _: std::time::Duration) -> Result<Reply, NoReply> {
        Err(NoReply::NoConnection(
            "this build has no network support".into(),
        ))
    }
}
