//! `cargo xtask serve`: builds the site and serves it on loopback.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;
use tiny_http::{Header, Request, Response, Server};

use crate::build;

const USUAL_PORT: u16 = 8080;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    build: build::Arguments,
    /// [default: 8080, or a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let dist = build::site(arguments.build.profile())?;
    let server = match arguments.port {
        Some(port) => listen(port)?,
        None => listen(USUAL_PORT).or_else(|_| listen(0))?,
    };
    println!("Open http://{}/ (Ctrl-C stops)", server.server_addr());
    for request in server.incoming_requests() {
        // The only failure is a browser that has stopped listening.
        let _ = answer(&dist, request);
    }
    Ok(())
}

fn listen(port: u16) -> Result<Server> {
    Server::http(("127.0.0.1", port))
        .map_err(|error| anyhow!("could not listen on port {port}: {error}"))
}

fn answer(dist: &Path, request: Request) -> Result<()> {
    let Some(path) = file_for(dist, request.url()).filter(|path| path.is_file()) else {
        return Ok(request.respond(Response::from_string("Not found").with_status_code(404))?);
    };
    let mut response = Response::from_file(File::open(&path)?);
    for (name, value) in [
        ("Content-Type", media_type(&path)),
        ("Cache-Control", "no-cache"),
        // A page on another port may embed the playground.
        ("Access-Control-Allow-Origin", "*"),
    ] {
        response.add_header(Header::from_bytes(name, value).map_err(|()| anyhow!("bad header"))?);
    }
    Ok(request.respond(response)?)
}

fn file_for(dist: &Path, url: &str) -> Option<PathBuf> {
    let mut path = dist.to_owned();
    for part in url.split(['?', '#']).next()?.split('/') {
        if part == ".." || part.contains(['\\', ':']) {
            return None;
        }
        if !part.is_empty() {
            path.push(part);
        }
    }
    if path.is_dir() {
        path.push("index.html");
    }
    Some(path)
}

fn media_type(path: &Path) -> &'static str {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("json") => "application/json",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        _ => "application/octet-stream",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_never_leaves_the_site() {
        let dist = Path::new("site");
        assert_eq!(file_for(dist, "/a//b.js?v=1"), Some(dist.join("a/b.js")));
        for url in ["/../Cargo.toml", "/a/../../b", "/..\\b", "/C:/b"] {
            assert_eq!(file_for(dist, url), None, "{url}");
        }
    }
}
