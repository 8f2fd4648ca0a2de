//! What `fix` does to the files that it writes, and whether git takes its patch.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::sandbox::{CLUSTER, Sandbox, two_pools};

const FIX: [&str; 3] = ["fix", "--fresh", "--unsafe-fixes"];

const FAILING: &str = r#"resource "terraform_data" "subnet" {
  for_each = toset(["a", "b"])
}

resource "terraform_data" "database" {
  for_each = toset([for s in terraform_data.subnet : s.id])
  input    = each.value
}
"#;

/// With a byte order mark, Latin-1 comments on every line, CRLF, and no last line end.
fn awkward(text: &str) -> Vec<u8> {
    let lines: Vec<_> = text.lines().map(str::as_bytes).collect();
    ["\u{feff}".as_bytes(), &lines.join(&b" # caf\xe9\r\n"[..])].concat()
}

fn git(dir: &Path, arguments: &[&str], input: &[u8]) {
    let mut command = Command::new("git");
    command.args(arguments).current_dir(dir).env_clear();
    command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let said = [&output.stderr[..], input].concat();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&said)
    );
}

fn patch(sandbox: &Sandbox, from: &str, folder: &str) -> Vec<u8> {
    let mut command = sandbox.command(&[&FIX[..], &["--diff", folder]].concat());
    let output = command.current_dir(sandbox.dir.join(from)).output();
    output.unwrap().stdout
}

#[test]
fn a_file_keeps_its_owner_mode_and_links() {
    let sandbox = Sandbox::new(&[("text/real", FAILING)]);
    let real = sandbox.dir.join("text/real");
    fs::hard_link(&real, sandbox.dir.join("copy")).unwrap();
    symlink("text/real", sandbox.dir.join("main.tf")).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    // Only root may give a file away.
    _ = chown(&real, Some(1234), Some(4321));
    let identity = || {
        let found = fs::metadata(&real).unwrap();
        (found.ino(), found.uid(), found.gid(), found.mode())
    };
    let before = identity();

    sandbox.run(&FIX).expect(0, &[]);
    assert_eq!(identity(), before);
    assert!(sandbox.dir.join("main.tf").is_symlink());
    assert_ne!(sandbox.read("copy"), FAILING);
    assert_eq!(sandbox.read("copy"), sandbox.read("main.tf"));
}

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let sandbox = Sandbox::new(&[("plain/main.tf", FAILING)]);
    sandbox.write("awkward/main.tf", awkward(FAILING));
    for folder in ["plain", "awkward"] {
        sandbox.run(&[&FIX[..], &[folder]].concat()).expect(0, &[]);
    }
    assert_eq!(
        fs::read(sandbox.dir.join("awkward/main.tf")).unwrap(),
        awkward(&sandbox.read("plain/main.tf"))
    );
}

#[test]
fn git_applies_the_patch_and_gets_what_fix_writes() {
    for (name, from, folder) in [
        ("main.tf", "", "envs/my dev"),
        ("my main.tf", "envs", "my dev"),
        ("caf\u{e9} \"a\\b\".tf", "envs/my dev", "."),
    ] {
        let sandbox = Sandbox::new(&[]);
        let [patched, written] = ["envs/my dev", "written"].map(|dir| format!("{dir}/{name}"));
        sandbox.write(&patched, awkward(FAILING));
        sandbox.write(&written, awkward(FAILING));
        git(&sandbox.dir, &["init", "--quiet"], b"");

        let patch = patch(&sandbox, from, folder);
        git(&sandbox.dir.join(from), &["apply"], &patch);
        sandbox
            .run(&[&FIX[..], &["written"]].concat())
            .expect(0, &[]);
        let read = |path| fs::read(sandbox.dir.join(path)).unwrap();
        assert_eq!(read(patched), read(written), "{name}");
    }
}

#[test]
fn the_patch_names_the_file_behind_a_link() {
    let sandbox = Sandbox::new(&[("shared.txt", FAILING), ("dev/other.tf", "")]);
    symlink("../shared.txt", sandbox.dir.join("dev/main.tf")).unwrap();
    git(&sandbox.dir, &["init", "--quiet"], b"");
    let from_above = patch(&sandbox, "", "dev");
    assert!(from_above.starts_with(b"--- a/shared.txt\n"));
    assert_eq!(
        patch(&sandbox, "dev", "."),
        [b"# Apply this in ../\n", &from_above[..]].concat()
    );
    git(&sandbox.dir, &["apply"], &from_above);
    assert_eq!(sandbox.check(&["dev"])["plans"], true);
}

#[test]
fn an_edit_does_not_reach_a_linked_module_unchecked() {
    let main =
        two_pools("source = \"./a\"") + "module \"b\" {\n  source = \"./b\"\n  pools  = []\n}\n";
    let sandbox = Sandbox::new(&[("main.tf", &main), ("a/main.tf", CLUSTER), ("b/b.tf", "")]);
    symlink("../a/main.tf", sandbox.dir.join("b/main.tf")).unwrap();
    sandbox
        .run(&FIX)
        .expect(2, &["a/main.tf and b/main.tf are links to one file"]);
    assert_eq!(sandbox.read("a/main.tf"), CLUSTER);
}
