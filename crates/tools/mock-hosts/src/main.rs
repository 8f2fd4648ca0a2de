//! `mock-hosts FOLDER...` prints its base URL, and serves until it is stopped.

use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    let folders = std::env::args_os().skip(1).map(PathBuf::from).collect();
    println!("{}", mock_hosts::MockHosts::start(folders)?.url());
    loop {
        std::thread::park();
    }
}
