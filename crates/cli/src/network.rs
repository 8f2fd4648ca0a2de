//! The loader's transport: a thread for each request, and the cache on disk.

use std::cell::Cell;
use std::io::{IsTerminal, Write, stderr};
use std::time::Duration;

use foreknown_exchange::render::printable;
use foreknown_loader::{Progress, Reply, Transport};

use crate::cache;

pub struct Network {
    /// `None` when offline.
    timeout: Option<Duration>,
    shows_progress: Cell<bool>,
}

impl Network {
    pub fn new(offline: bool, seconds: u16) -> Self {
        Network {
            timeout: (!offline).then(|| Duration::from_secs(seconds.into())),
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
    async fn get(&self, url: &str) -> Result<Reply, String> {
        http::get(url, self.timeout.ok_or("offline, and not in the cache")?).await
    }

    async fn cached(&self, url: &str) -> Option<Vec<u8>> {
        cache::read(url)
    }

    async fn store(&self, url: &str, body: &[u8]) {
        cache::write(url, body);
    }

    fn progress(
        &self,
        Progress {
            address,
            done,
            total,
        }: Progress,
    ) {
        if self.timeout.is_some() && stderr().is_terminal() {
            let count = if total == 0 {
                String::new()
            } else {
                format!(" ({done}/{total})")
            };
            _ = write!(stderr(), "\r\x1b[KLoading {}{count}", printable(&address));
            self.shows_progress.set(true);
        }
    }
}

#[cfg(feature = "network")]
mod http {
    use std::sync::OnceLock;
    use std::time::Duration;

    use foreknown_loader::{MAX_REPLY, Reply};
    use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};
    use ureq::{Agent, Error};

    pub async fn get(url: &str, timeout: Duration) -> Result<Reply, String> {
        let (sender, receiver) = futures_channel::oneshot::channel();
        let url = url.to_owned();
        let request = move || drop(sender.send(request(&url, timeout)));
        std::thread::Builder::new()
            .spawn(request)
            .map_err(|error| error.to_string())?;
        match receiver.await.map_err(|error| error.to_string())? {
            Ok(reply) => Ok(reply),
            Err(Error::Timeout(_)) => Err(format!("no reply in {} s", timeout.as_secs())),
            Err(Error::BodyExceedsLimit(_)) => Err(format!("a reply over {} MB", MAX_REPLY >> 20)),
            Err(Error::Io(error)) => Err(format!("no connection ({error})")),
            Err(error) => Err(error.to_string()),
        }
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
    pub async fn get(_: &str, _: std::time::Duration) -> Result<super::Reply, String> {
        Err("this build has no network support".into())
    }
}
