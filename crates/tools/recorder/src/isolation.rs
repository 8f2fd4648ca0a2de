//! Starts engines and providers away from the user's credentials, settings and network.

use std::path::Path;
use std::process::Command;

use foreknown_providers::offline::NO_METADATA_SERVICE;

#[derive(Clone, Copy, PartialEq)]
pub enum Network {
    /// A namespace that holds nothing but loopback. It needs Linux, `ip` and user namespaces.
    Isolated,
    /// The machine's own.
    Shared,
}

/// A command with none of the user's environment, which keeps its files under `home`.
pub fn command(program: &Path, home: &Path, network: Network) -> Command {
    let mut command = match network {
        Network::Shared => Command::new(program),
        Network::Isolated => {
            let mut unshare = Command::new("unshare");
            unshare.args(["--map-root-user", "--net", "sh", "-c"]);
            unshare.arg(r#"ip link set lo up && exec "$0" "$@""#);
            unshare.arg(program);
            unshare
        }
    };
    command
        .current_dir(home)
        .env_clear()
        .env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin")
        .envs([("HOME", home), ("TMPDIR", home)])
        .env("CHECKPOINT_DISABLE", "1")
        .envs(NO_METADATA_SERVICE)
        // Go then collects garbage less often, and large plans are quicker.
        .env("GOGC", "400");
    command
}
