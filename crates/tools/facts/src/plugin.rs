//! A running provider, spoken to as the engine does: gRPC over a Unix socket.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bytes::Bytes;
use tokio::runtime::Runtime;

/// Tells a plugin that an engine started it. It is the same everywhere, and no secret.
const HANDSHAKE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";
/// Nothing listens here, so whatever a provider tries to reach fails at once.
pub const CLOSED_PORT: &str = "127.0.0.1:9";
const WINDOW: u32 = 1 << 30;
const TICK: Duration = Duration::from_millis(700);
const IDLE_TICKS: u32 = 4;
/// Processor time for one call, in hundredths of a second. Deeply nested sets would take minutes.
const MAX_WORK: u64 = 400;

pub struct Plugin {
    process: Process,
    runtime: Runtime,
    client: h2::client::SendRequest<Bytes>,
    protocol: u32,
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // It may have crashed already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Plugin {
    /// Starts it with no environment, in a network namespace that holds nothing but loopback.
    pub fn start(binary: &Path, scratch: &Path) -> Result<Plugin> {
        let proxy = format!("http://{CLOSED_PORT}");
        let loggers = [
            "",
            "_SDK",
            "_SDK_PROTO",
            "_SDK_FRAMEWORK",
            "_SDK_HELPER_SCHEMA",
            "_SDK_MUX",
        ];
        let child = Command::new("unshare")
            .args(["--map-root-user", "--net", "sh", "-c"])
            .arg(r#"ip link set lo up && exec "$0""#)
            .arg(binary)
            .current_dir(scratch)
            .env_clear()
            .env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin")
            .envs([("HOME", scratch), ("TMPDIR", scratch)])
            .envs([("HTTP_PROXY", &proxy), ("HTTPS_PROXY", &proxy)])
            .env("GCE_METADATA_HOST", CLOSED_PORT)
            .env("AWS_EC2_METADATA_DISABLED", "true")
            .env("TF_PLUGIN_MAGIC_COOKIE", HANDSHAKE)
            .env("PLUGIN_PROTOCOL_VERSIONS", "5,6")
            .envs([("GOGC", "400"), ("GOMAXPROCS", "1")])
            .envs(loggers.map(|logger| (format!("TF_LOG{logger}"), "off")))
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot run `unshare`, which keeps providers off the network")?;
        let mut process = Process(child);
        let mut greeting = String::new();
        let output = process.0.stdout.as_mut().context("it has no output")?;
        BufReader::new(output).read_line(&mut greeting)?;
        let (protocol, socket) = match greeting.trim().split('|').collect::<Vec<_>>()[..] {
            [_, protocol @ ("5" | "6"), "unix", socket, "grpc", ..] => (protocol.parse()?, socket),
            [""] => bail!("it did not start: this needs Linux, `ip` and user namespaces"),
            _ => bail!("it speaks neither plugin protocol 5 nor 6: {greeting:?}"),
        };
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let client = runtime.block_on(async {
            let (client, connection) = h2::client::Builder::new()
                .initial_window_size(WINDOW)
                .initial_connection_window_size(WINDOW)
                .handshake(tokio::net::UnixStream::connect(socket).await?)
                .await?;
            tokio::spawn(connection);
            anyhow::Ok(client)
        })?;
        Ok(Plugin {
            process,
            runtime,
            client,
            protocol,
        })
    }

    /// Calls a method by its names in protocols 5 and 6. `None` if the provider sits waiting for
    /// the network; an error if it crashed or works too long.
    pub fn call(&self, names: [&str; 2], request: &[u8]) -> Result<Option<Vec<u8>>> {
        let method = names[usize::from(self.protocol == 6)];
        let uri = format!(
            "http://localhost/tfplugin{}.Provider/{method}",
            self.protocol
        );
        self.runtime.block_on(async {
            let mut reply = std::pin::pin!(self.exchange(uri, request));
            // Idleness, not the clock, ends the wait, so that a busy machine gives the same facts.
            let (mut idle, mut first, mut last) = (0, None, None);
            while idle < IDLE_TICKS {
                if let Ok(reply) = tokio::time::timeout(TICK, &mut reply).await {
                    return reply.map(Some);
                }
                let now = self.processor_time();
                let is_idle = now == last && self.is_asleep();
                idle = if is_idle { idle + 1 } else { 0 };
                (first, last) = (first.or(now), now);
                // Only the call for the schemas has no request, and it may take what it needs.
                if !request.is_empty() && now > first.map(|first| first + MAX_WORK) {
                    bail!("it works too long on one call");
                }
            }
            Ok(None)
        })
    }

    async fn exchange(&self, uri: String, request: &[u8]) -> Result<Vec<u8>> {
        let head = http::Request::post(uri)
            .header("content-type", "application/grpc")
            .header("te", "trailers")
            .body(())?;
        let (reply, mut sender) = self
            .client
            .clone()
            .ready()
            .await?
            .send_request(head, false)?;
        let length = u32::try_from(request.len())?.to_be_bytes();
        sender.send_data([&[0][..], &length, request].concat().into(), true)?;
        let mut body = reply.await?.into_body();
        let mut bytes = Vec::new();
        while let Some(chunk) = body.data().await {
            let chunk = chunk?;
            body.flow_control().release_capacity(chunk.len())?;
            bytes.extend_from_slice(&chunk);
        }
        // A refusal has no frame at all, and reads as an empty message.
        Ok(bytes.get(5..).unwrap_or_default().to_vec())
    }

    /// False while any of its threads runs, or waits for a processor or a disk.
    fn is_asleep(&self) -> bool {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.process.0.id()));
        threads.into_iter().flatten().flatten().all(|thread| {
            let status = std::fs::read_to_string(thread.path().join("stat")).unwrap_or_default();
            !status.contains(") R ") && !status.contains(") D ")
        })
    }

    fn processor_time(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/stat", self.process.0.id())).ok()?;
        let user_and_system = status.rsplit(") ").next()?.split(' ').skip(11).take(2);
        user_and_system.map(|ticks| ticks.parse::<u64>().ok()).sum()
    }
}
