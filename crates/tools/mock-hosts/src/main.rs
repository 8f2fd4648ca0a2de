//! The mock hosts as a program, for the browser tests.

use std::path::PathBuf;

use clap::Parser;
use mock_hosts::MockHosts;

/// Prints its base URL, and serves until it is stopped
#[derive(Parser)]
struct Arguments {
    /// Folders of repositories
    folders: Vec<PathBuf>,
}

fn main() -> std::io::Result<()> {
    println!("{}", MockHosts::start(Arguments::parse().folders)?.url());
    loop {
        std::thread::park();
    }
}
