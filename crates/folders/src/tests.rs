use std::io::{Cursor, Write};

use ::zip::ZipWriter;
use ::zip::write::SimpleFileOptions;
use foreknown_base::paths;
use foreknown_report::{AddedModule, Location, ModuleUse, Skipped, Workspace};

use crate::limits::MAX_FILES;
use crate::*;

/// An entry is a path, which is also its text, or `LINK -> TARGET`.
fn zipped_with(entries: &[&str], options: SimpleFileOptions) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for entry in entries {
        if let Some((link, target)) = entry.split_once(" -> ") {
            writer.add_symlink(link, target, options).unwrap();
        } else {
            writer.start_file(*entry, options).unwrap();
            writer.write_all(entry.as_bytes()).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

fn zipped(entries: &[&str]) -> Vec<u8> {
    zipped_with(entries, SimpleFileOptions::default())
}

fn folder(entries: &[&str]) -> Folder {
    Folder::from_zip(&zipped(entries)).unwrap()
}

fn names(workspace: &Workspace) -> Vec<&str> {
    workspace.files.keys().map(String::as_str).collect()
}

fn skipped(workspace: &Workspace) -> Vec<(&str, Skipped)> {
    let skipped = workspace.skipped.iter();
    skipped.map(|(path, why)| (&**path, *why)).collect()
}

fn published(subfolder: &str) -> Called {
    Called::Published {
        package: "acme/shop/aws".parse().unwrap(),
        constraint: "1.0.0".into(),
        subfolder: subfolder.into(),
    }
}

#[test]
fn only_the_one_folder_around_everything_is_taken_off() {
    let cases: [(&[&str], &[&str]); 5] = [
        (&["x/modules/db/a.tf"], &["modules/db/a.tf"]),
        (&["x/a.tf", "__MACOSX/x/._a.tf"], &["a.tf"]),
        (&["a/a.tf", "ab/a.tf"], &["a/a.tf", "ab/a.tf"]),
        (&[".\\x\\é.tf", "x/m\\b.tf"], &["m/b.tf", "é.tf"]),
        (&["x/FOREKNOWN.md", "x/a.tf"], &["x/FOREKNOWN.md", "x/a.tf"]),
    ];
    for (entries, expected) in cases {
        assert_eq!(names(&folder(entries).contents), expected);
    }
}

#[test]
fn the_root_is_the_likeliest_folder() {
    let cases: [(&[&str], &str); 5] = [
        (&["modules/a/main.tf", "envs/dev/main.tf"], "envs/dev"),
        (&["main.tf", "examples/a/main.tf"], ""),
        (
            &["a.tf", "b/a.tf", "b/.terraform/modules/modules.json"],
            "b",
        ),
        (&["a.tf", "b/a.tf", "b/FOREKNOWN.md"], "b"),
        (&["._main.tf", "env/main.tf"], "env"),
    ];
    for (entries, root) in cases {
        assert_eq!(folder(entries).open().unwrap().root, root);
    }
    let envs = || folder(&["envs/dev/a.tf", "envs/prod/a.tf"]);
    assert_eq!(envs().open_at("envs/prod/").unwrap().root, "prod");
    assert!(
        envs()
            .open_at("stage")
            .unwrap_err()
            .to_string()
            .contains("`dev` has")
    );
    assert_eq!(
        folder(&["README.md"]).open().unwrap_err(),
        FolderError::NoConfiguration
    );
}

#[test]
fn links_lead_where_they_would_on_a_disk() {
    let contents = folder(&[
        "x/shared/variables.tf",
        "x/shared/deep/a.txt",
        "x/node_modules/m/a.tf",
        "x/env/variables.tf -> ../shared/variables.tf",
        "x/env/again.tf -> variables.tf",
        "x/env/deep -> ../shared/deep/",
        "x/env/through.tf -> deep/../variables.tf",
        "x/env/nowhere.tf -> none.tf",
        "x/env/circle.tf -> circle.tf",
        "x/env/outside.tf -> ../../y/a.tf",
        "x/env/absolute.tf -> /etc/a.tf",
        "x/env/tool -> ../node_modules/m",
    ])
    .contents;
    for copy in ["env/variables.tf", "env/again.tf", "env/through.tf"] {
        assert_eq!(&*contents.files[copy], "x/shared/variables.tf");
    }
    assert_eq!(contents.unlinked("env/deep/a.txt"), "shared/deep/a.txt");
    assert_eq!(
        skipped(&contents),
        [
            ("env/absolute.tf", Skipped::OuterLink),
            ("env/circle.tf", Skipped::BrokenLink),
            ("env/nowhere.tf", Skipped::BrokenLink),
            ("env/outside.tf", Skipped::OuterLink),
            ("env/tool", Skipped::OuterLink),
            ("node_modules", Skipped::ToolFolder),
        ]
    );
}

#[test]
fn the_configuration_is_read_first_and_then_the_smallest() {
    let mut gathering = Gathering::default();
    for (path, megabytes) in [("huge", 33), ("large", 30), ("small", 20), ("z.tf", 31)] {
        gathering.list(path, megabytes << 20).unwrap();
    }
    assert_eq!(gathering.wanted().unwrap(), ["z.tf", "small"]);
    gathering.add("z.tf", b"# Jos\xe9");
    let contents = gathering.finish().contents;
    assert_eq!(names(&contents), ["z.tf"]);
    assert_eq!(
        skipped(&contents),
        [
            ("huge", Skipped::TooLarge),
            ("large", Skipped::NoRoom),
            ("small", Skipped::Unreadable),
        ]
    );
}

#[test]
fn too_much_configuration_or_too_many_files_are_refused() {
    let mut gathering = Gathering::default();
    for path in ["a.tf", "b.tf", "c.tf"] {
        gathering.list(path, 30 << 20).unwrap();
    }
    assert!(
        gathering
            .wanted()
            .unwrap_err()
            .to_string()
            .contains("64 MB")
    );
    let listed = (0..MAX_FILES).try_for_each(|n| gathering.list(&n.to_string(), 0));
    assert!(listed.unwrap_err().to_string().contains("50000 files"));
}

#[test]
fn zip64_is_read() {
    let bytes = zipped_with(&["a.tf"], SimpleFileOptions::default().large_file(true));
    assert_eq!(names(&Folder::from_zip(&bytes).unwrap().contents), ["a.tf"]);
}

#[test]
fn a_cut_or_changed_zip_never_gives_other_contents() {
    let whole = zipped(&["main.tf"]);
    for at in 0..whole.len() {
        assert!(Folder::from_zip(&whole[..at]).is_err(), "cut at {at}");
        let mut changed = whole.clone();
        changed[at] ^= 0xff;
        if let Ok(folder) = Folder::from_zip(&changed) {
            assert!(
                folder
                    .contents
                    .files
                    .values()
                    .all(|text| &**text == "main.tf")
            );
        }
    }
}

#[test]
fn an_entry_may_not_lead_out_or_lie_about_its_size() {
    for path in ["../x.tf", "/x.tf", "a/../../x.tf"] {
        let problem = Folder::from_zip(&zipped(&[path])).unwrap_err();
        assert_eq!(problem, FolderError::LeadsOutside(path.into()));
    }
    let mut bytes = zipped(&["main.tf"]);
    let central = bytes.windows(4).position(|four| four == b"PK\x01\x02");
    bytes[central.unwrap() + 24] = 2;
    assert!(
        Folder::from_zip(&bytes)
            .unwrap_err()
            .to_string()
            .contains("damaged")
    );
}

#[test]
fn a_module_is_found_whichever_of_its_folders_is_picked() {
    let picks: [&[&str]; 9] = [
        &["repo/main.tf", "repo/modules/db/wanted.tf"],
        &["repo/modules/db/wanted.tf"],
        &["modules/db/wanted.tf", "modules/web/main.tf"],
        &["db/wanted.tf"],
        &["wanted.tf"],
        &["db/wanted.tf", "web/main.tf"],
        &["renamed/wanted.tf"],
        &["repo/main.tf", "repo/lib/db/wanted.tf"],
        &[
            "src/other/modules/db/main.tf",
            "src/terraform-aws-shop/modules/db/wanted.tf",
        ],
    ];
    for (index, entries) in picks.iter().enumerate() {
        let mut workspace = Workspace::default();
        let dir = folder(entries).supply(&published("modules/db"), &mut workspace);
        assert_eq!(dir.unwrap(), ".modules/acme-shop-aws/modules/db");
        let wanted = ".modules/acme-shop-aws/modules/db/wanted.tf";
        assert!(workspace.files.contains_key(wanted), "{entries:?}");
        // Only the repository's name tells the two in the last apart.
        if index + 1 < picks.len() {
            let mut workspace = Workspace::default();
            let local = Called::Local("../modules/db".into());
            folder(entries).supply(&local, &mut workspace).unwrap();
            assert_eq!(names(&workspace), ["../modules/db/wanted.tf"]);
        }
    }
}

#[test]
fn a_folder_without_the_module_is_refused() {
    let picks: [(&str, &[&str]); 5] = [
        ("modules/db", &["repo/README.md"]),
        ("modules/db", &["terraform-aws-shop-1.0.0/main.tf"]),
        ("modules/db", &["repo/main.tf", "repo/modules/web/main.tf"]),
        ("", &["repo/modules/db/main.tf"]),
        ("", &["src/a/main.tf", "src/b/main.tf"]),
    ];
    for (subfolder, entries) in picks {
        let mut workspace = Workspace::default();
        let supplied = folder(entries).supply(&published(subfolder), &mut workspace);
        assert!(supplied.is_err(), "{entries:?}");
        assert_eq!(workspace, Workspace::default());
    }
}

#[test]
fn only_its_names_make_a_folder_the_module_unasked() {
    let picks: [(&str, &[&str], bool); 6] = [
        ("", &["terraform-aws-shop-1.2.0/main.tf"], true),
        ("", &["shop/main.tf"], true),
        ("", &["shop-infra/main.tf"], false),
        ("", &["mine/main.tf", "mine/modules/shop/main.tf"], false),
        ("modules/db", &["db/main.tf"], true),
        (
            "modules/db",
            &["mine/main.tf", "mine/modules/db/main.tf"],
            false,
        ),
    ];
    for (subfolder, entries, expected) in picks {
        let is_named = folder(entries).is_named_as(&published(subfolder));
        assert_eq!(is_named, expected, "{entries:?}");
    }
}

#[test]
fn parts_add_up_answer_one_release_and_go_without_a_trace() {
    const DIR: &str = ".modules/acme-shop-aws";
    let mut workspace = Workspace::default();
    for (subfolder, file) in [
        ("m/db", "db/old.tf"),
        ("m/web", "web/a.tf"),
        ("m/db", "db/new.tf"),
    ] {
        folder(&[file])
            .supply(&published(subfolder), &mut workspace)
            .unwrap();
    }
    assert_eq!(
        names(&workspace),
        ["m/db/new.tf", "m/web/a.tf"].map(|path| format!("{DIR}/{path}"))
    );
    assert!(
        matches!(&workspace.added_modules[DIR], AddedModule::Supplied { parts, .. } if parts.len() == 2)
    );
    let why = |path| workspace.why_skipped(&format!("{DIR}/{path}"));
    assert_eq!(
        (why("m/db/x.txt"), why("scripts/x.sh")),
        (None, Some(Skipped::NotGiven))
    );
    assert!(workspace.package("acme/shop/aws", "1.0.0").is_some());
    assert!(workspace.package("acme/shop/aws", "2.0.0").is_none());
    remove_folder(&mut workspace, DIR);
    assert_eq!(workspace, Workspace::default());
}

fn call(source: &str) -> ModuleUse {
    ModuleUse {
        source: source.into(),
        location: Location {
            file: "main.tf".into(),
            ..Location::default()
        },
        ..ModuleUse::default()
    }
}

#[test]
fn a_folder_of_any_name_is_the_module_if_it_declares_the_inputs() {
    let calls = [call("acme/shop/aws")];
    for (inputs, expected) in [
        ("size = 1", true),
        ("size = 1\nzone = 2", false),
        ("count = 1", false),
    ] {
        let main = format!("module \"m\" {{\nsource = \"acme/shop/aws\"\n{inputs}\n}}");
        let workspace = Workspace::from_files([("main.tf", main)]);
        let folder = Folder {
            name: "download".into(),
            contents: Workspace::from_files([("variables.tf", "variable \"size\" {}")]),
            ..Folder::default()
        };
        let found = folder.missing_call(&workspace, &calls);
        assert_eq!(found.is_some(), expected, "{inputs}");
    }
}

#[test]
fn a_copy_is_replaced_as_the_repository_that_it_came_from() {
    let mut workspace = Workspace::from_files([("modules/m/modules/db/old.tf", "")]);
    let record = AddedModule::Copy {
        source: "acme/shop/aws//modules/db".into(),
        version: None,
        parts: vec![String::new()],
    };
    workspace.added_modules = [("modules/m".into(), record.clone())].into();
    let called = Called::of(&call("./modules/m/modules/db"), &workspace).unwrap();
    for (picked, expected) in [
        (&["db/a.tf"][..], &["modules/m/modules/db/a.tf"][..]),
        (
            &["repo/b.tf", "repo/modules/db/b.tf"],
            &["modules/m/b.tf", "modules/m/modules/db/b.tf"],
        ),
    ] {
        folder(picked).supply(&called, &mut workspace).unwrap();
        assert_eq!(names(&workspace), expected);
        assert_eq!(Vec::from_iter(workspace.added_modules.values()), [&record]);
    }
}

#[test]
fn a_module_that_a_supplied_part_calls_can_be_supplied_too() {
    const NET: &str = ".modules/acme-shop-aws/modules/net";
    let mut workspace = Workspace::default();
    let db = folder(&["db/main.tf"]).supply(&published("modules/db"), &mut workspace);
    assert_eq!(workspace.why_skipped(NET), Some(Skipped::NotGiven));
    let mut call = call("../net");
    call.location.file = paths::join(&db.unwrap(), "main.tf");
    let called = Called::of(&call, &workspace).unwrap();
    assert_eq!(called, published("modules/net"));
    let net = folder(&["net/main.tf"]).supply(&called, &mut workspace);
    assert_eq!(net.unwrap(), NET);
    assert_eq!(workspace.why_skipped(NET), None);
}
