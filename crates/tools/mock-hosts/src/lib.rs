//! jsDelivr, the OpenTofu registry, GitHub and GitLab as their documents describe them, on one
//! loopback port, each under the folder that `Hosts::under` expects.
//!
//! Repositories are folders named `OWNER+NAME`: either a git clone, or one sub-folder per tag or
//! branch. Tests steer the server with plain GETs:
//!
//! | Path | Effect |
//! |---|---|
//! | `/control/fault/HOST/FAULT` | `HOST` (or `all`) now answers with `stall`, `drop`, `limit`, `garbage`, `hollow` (lists with nothing in them), `blobs` (garbage for GitLab's files alone), a status such as `500`, or `none` |
//! | `/control/alias/NAME/REF` | The ref `NAME` now stands for `REF` |
//! | `/control/requests` | Every path asked for since the last call, one to a line |

mod replies;
mod repository;

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use replies::Response;
use repository::Store;

const SIGN_IN: &str = "<html>Sign in to this network</html>";

#[derive(Default)]
struct Controls {
    faults: BTreeMap<String, String>,
    aliases: BTreeMap<String, String>,
    requests: Vec<String>,
}

/// A running server. It lasts as long as the process.
#[derive(Clone)]
pub struct MockHosts {
    url: String,
    store: Arc<Store>,
    controls: Arc<Mutex<Controls>>,
}

impl MockHosts {
    /// Serves the repositories in these folders on a free port.
    pub fn start(folders: Vec<PathBuf>) -> io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let hosts = MockHosts {
            url: format!("http://{}", listener.local_addr()?),
            store: Arc::new(Store::new(folders)),
            controls: Arc::default(),
        };
        let server = hosts.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let server = server.clone();
                thread::spawn(move || server.serve(stream));
            }
        });
        Ok(hosts)
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// As `/control/fault/HOST/FAULT`.
    pub fn fault(&self, host: &str, fault: &str) {
        let faults = &mut self.controls().faults;
        if host == "all" {
            faults.clear();
        }
        faults.insert(host.into(), fault.into());
    }

    /// As `/control/requests`.
    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.controls().requests)
    }

    fn controls(&self) -> MutexGuard<'_, Controls> {
        self.controls.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        let mut reader = BufReader::new(stream.try_clone()?);
        let lines = (&mut reader).lines().map_while(Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let request: Vec<&str> = head
            .iter()
            .take(1)
            .flat_map(|line| line.split(' '))
            .collect();
        let [method, target, _] = request[..] else {
            return Ok(());
        };
        let (host, path) = target
            .trim_start_matches('/')
            .split_once('/')
            .unwrap_or_default();
        if host == "control" {
            return respond(&mut stream, self.control(path));
        }
        let (fault, aliases) = {
            let mut controls = self.controls();
            controls.requests.push(target.into());
            let fault = controls.faults.get(host).or(controls.faults.get("all"));
            (fault.cloned().unwrap_or_default(), controls.aliases.clone())
        };
        let response = match fault.as_str() {
            "drop" => return Ok(()),
            "stall" => return io::copy(&mut reader, &mut io::sink()).map(drop),
            "limit" => replies::rate_limit(host),
            "garbage" => Response::text(200, SIGN_IN),
            "blobs" if path.contains("/blobs/") => Response::text(200, SIGN_IN),
            "hollow" if host == "gitlab" => Response::text(200, "[]"),
            "hollow" => Response::text(200, r#"{"files": [], "tree": [], "versions": []}"#),
            // Some hosts answer no preflight, so the page must never need one.
            _ if method != "GET" => Response::text(405, "Method Not Allowed"),
            other => match other.parse() {
                Ok(status) => Response::text(status, "Error"),
                Err(_) => replies::answer(&self.store, &aliases, host, path),
            },
        };
        respond(&mut stream, response)
    }

    fn control(&self, path: &str) -> Response {
        match path.split('/').collect::<Vec<_>>()[..] {
            ["fault", host, fault] => self.fault(host, fault),
            ["alias", name, target] => {
                drop(self.controls().aliases.insert(name.into(), target.into()))
            }
            ["requests"] => return Response::text(200, &self.take_requests().join("\n")),
            _ => return Response::text(404, "No such control"),
        }
        Response::text(200, "Done")
    }
}

fn respond(stream: &mut TcpStream, response: Response) -> io::Result<()> {
    let head = format!(
        "HTTP/1.1 {} Reply\r\nAccess-Control-Allow-Origin: *\r\nCache-Control: no-store\r\n\
         Connection: close\r\nContent-Length: {}\r\n{}\r\n",
        response.status,
        response.body.len(),
        String::from_iter(
            response
                .headers
                .iter()
                .map(|header| format!("{header}\r\n"))
        ),
    );
    stream.write_all(&[head.as_bytes(), &response.body].concat())
}
