//! The project's own tasks, run as `cargo xtask TASK`.

#[cfg(unix)]
mod bench;
mod build;
mod chromium;
mod examples;
mod guide;
mod layout;
mod package;
mod serve;
mod setup;
mod shell;
mod test;

use std::process::ExitCode;

use anyhow::{Result, bail};

const USAGE: &str = "\
usage: cargo xtask TASK [OPTIONS]

  build [--dev]             write the static site to dist/
  serve [--dev] [--port N]  build the site and serve it on this machine
  test [--dev] [STAGE...]   run every check, or only the stages lint, rust or browser
  package [--dev]           write the npm tarball and the site's archive to target/packages/
  bench [OPTIONS] CASE...   time foreknown beside a real plan, natively and in Chromium
  differ [OPTIONS]          compare generated expressions with a real engine
  facts [OPTIONS]           gather provider facts from real provider binaries

--dev skips optimisation: a quick build, and a large, slow page.";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[String]) -> Result<()> {
    let Some((task, options)) = arguments.split_first() else {
        bail!("name a task\n\n{USAGE}");
    };
    match task.as_str() {
        "build" => build::run(options),
        "serve" => serve::run(options),
        "test" => test::run(options),
        "package" => package::run(options),
        #[cfg(unix)]
        "bench" => bench::run(options),
        "differ" => launch("foreknown-differ", options),
        "facts" => launch("foreknown-facts", options),
        "help" | "--help" | "-h" => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("there is no task {task:?}\n\n{USAGE}"),
    }
}

/// Tasks that link the evaluator are crates of their own, which keeps this one quick to build.
fn launch(package: &str, options: &[String]) -> Result<()> {
    let mut cargo = shell::cargo(&["run", "--quiet", "--release", "-p", package, "--"]);
    // Paths among the options are relative to where the user stands.
    shell::run(cargo.args(options).current_dir(std::env::current_dir()?))
}
