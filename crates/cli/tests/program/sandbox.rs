use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::Value;

pub const CLUSTER: &str = include_str!("cluster.tf");

/// A call with two pools that hold an unknown, given its `source` and `version` lines.
pub fn two_pools(source: &str) -> String {
    format!(
        r#"resource "terraform_data" "account" {{}}

module "cluster" {{
  {source}
  pools = [
    {{ name = "web", account = terraform_data.account.id }},
    {{ name = "batch", account = terraform_data.account.id }},
  ]
}}
"#
    )
}

pub fn repositories() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/modules")
}

/// A folder in which the program runs, with its own cache, and with no module hosts unless a
/// test names them.
pub struct Sandbox {
    pub dir: PathBuf,
    pub environment: Vec<(&'static str, String)>,
}

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new(files: &[(&str, &str)]) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!(
            "{}-{}",
            std::process::id(),
            COUNT.fetch_add(1, Ordering::Relaxed)
        );
        let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&dir).unwrap();
        let none = "jsdelivr_data=,jsdelivr_cdn=,opentofu=,github_api=,github_raw=,gitlab=";
        let sandbox = Sandbox {
            dir,
            environment: vec![("FOREKNOWN_HOSTS", none.into())],
        };
        files
            .iter()
            .for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    /// A root module that fails in its local module `cluster`.
    pub fn failing() -> Self {
        Sandbox::new(&[
            ("main.tf", &two_pools("source = \"./cluster\"")),
            ("cluster/main.tf", CLUSTER),
        ])
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.dir.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.dir.join(path)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_foreknown"));
        command.args(arguments).current_dir(&self.dir).env_clear();
        command
            .env("FOREKNOWN_CACHE", self.dir.join(".cache"))
            .envs(self.environment.clone());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.pipe("", arguments)
    }

    pub fn pipe(&self, input: impl AsRef<[u8]>, arguments: &[&str]) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_ref())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        Run {
            status: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The report of `check` with these arguments.
    pub fn check(&self, arguments: &[&str]) -> Value {
        self.run(&[&["check", "--format", "json"], arguments].concat())
            .json()
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.dir);
    }
}

impl Run {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }

    /// Checks the exit status, and that each text is in the output or the remarks.
    #[track_caller]
    pub fn expect(self, status: i32, texts: &[&str]) -> Self {
        let all = format!("{}{}", self.out, self.err);
        assert_eq!(self.status, status, "{all}");
        for text in texts {
            assert!(all.contains(text), "no {text:?} in:\n{all}");
        }
        self
    }
}

/// Checks that a report has the failure of [`two_pools`], and no other.
#[track_caller]
pub fn assert_two_pools_fail(report: &Value) {
    let diagnostics = report["diagnostics"].as_array().unwrap().iter();
    let errors: Vec<_> = diagnostics
        .filter(|found| found["severity"] == "error")
        .collect();
    assert_eq!(errors.len(), 1, "{report:#}");
    assert_eq!(errors[0]["summary"], "Invalid for_each argument");
    assert_eq!(
        errors[0]["cause"]["origins"][0],
        "terraform_data.account.id"
    );
    assert_eq!(errors[0]["cause"]["through"][0], "toset");
}
