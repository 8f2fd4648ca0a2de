use super::*;
use foreknown_report::{Assumed, Before, Package, PackageState};

/// Made by the first release. It must open for ever: never regenerate it.
const FROZEN: &str = "v1.eNo1UF1ugzAMvgryM0rXdtMkpEm7x6iQC4FFDQ5ynLIJcaCdYxebw8pTFH_-_rzAHPgWJ2wtVAvcLUcXCKpjCb3zNubhiI6M9FBBSDIlKWr4_amhWGoqijv6ZIs3fdl81bTWBGsJV0fI380uoZNEvZX203ZQfVxK4BBEBaEEtb7hkNfyfHK0eWI72gNZOeCcETiak3mCiwpZGhxpWBDLjH3g8f1oXsxrluJwd51WyApDCIPPe8_mfFauUqP6j_hw0sAOr343xhjTOImW39hbHSUnulGYt04TRlE94WTzh8Whb1r0fo-e8a7RVIGhouS9Ogq7Vov26GNmeaRG3Gj_8TUfmTpHA1Sn9Q-g_4WW.360";

fn sample() -> Workspace {
    let mut workspace =
        Workspace::from_files([("main.tf", "output \"é\" {\n  value = var.x\n}\n")]);
    workspace.engine = Some("terraform@1.5.7".into());
    workspace.providers.insert("google".into(), "4.33.0".into());
    workspace
        .assumptions
        .insert("var.x".into(), Assumed::Unknown);
    workspace
        .pins
        .insert("acme/net/aws".into(), ["1.2.0".into()].into());
    workspace.paste = true;
    workspace
}

#[test]
fn a_version_1_link_still_opens() {
    let shared = decode(&format!("https://example.com/play/#{FROZEN}")).unwrap();
    assert_eq!((shared.workspace, shared.finding), (sample(), Some(2)));
}

fn wrapped(text: &str, width: usize) -> Vec<String> {
    let lines = text.as_bytes().chunks(width);
    lines
        .map(|line| String::from_utf8_lossy(line).into())
        .collect()
}

#[test]
fn a_link_opens_however_it_is_wrapped() {
    let url = format!("https://example.com/#{FROZEN}");
    for width in 1..80 {
        for joint in ["\n", "\r\n  ", "\n> > ", " ", "%20", "%0A", "\u{200b}"] {
            let link = wrapped(&url, width).join(joint);
            assert_eq!(decode(&link).unwrap().workspace, sample(), "{link}");
            let mail = format!("See issue #12 and\n{link}\n2 people tried it.");
            assert_eq!(find(&mail).as_deref(), Some(FROZEN), "{link}");
        }
    }
}

#[test]
fn a_link_that_lost_a_line_or_its_end_is_cut_whatever_follows() {
    let mut lines = wrapped(FROZEN, 76);
    lines.remove(2);
    for text in [
        lines.join("\n"),
        format!("{}\nThanks.", &FROZEN[..100]),
        format!("{} with 1.5.7", &FROZEN[..100]),
        format!("{}…", &FROZEN[..100]),
    ] {
        assert_eq!(decode(&find(&text).unwrap()), Err(LinkError::Cut), "{text}");
    }
}

#[test]
fn a_cut_anywhere_in_the_data_says_so() {
    for end in 3..=FROZEN.rfind('.').unwrap() {
        assert_eq!(decode(&FROZEN[..end]), Err(LinkError::Cut), "{end}");
    }
}

#[test]
fn a_changed_character_never_opens_as_something_else() {
    for at in 3..FROZEN.rfind('.').unwrap() {
        let mut link = FROZEN.to_owned();
        link.replace_range(at..=at, if &FROZEN[at..=at] == "A" { "Q" } else { "A" });
        match decode(&link) {
            Ok(shared) => assert_eq!(shared.workspace, sample(), "{at}"),
            Err(error) => assert_eq!(error, LinkError::Damaged, "{at}"),
        }
    }
}

#[test]
fn refuses_bombs_later_formats_and_paths_that_lead_out() {
    let bomb = pack(1, &vec![b' '; MAX_UNPACKED + 1]);
    assert_eq!(decode(&bomb), Err(LinkError::TooLarge));
    assert_eq!(decode("#v3.eNabc.5"), Err(LinkError::Newer(3)));
    assert_eq!(decode("https://example.com/#top"), Err(LinkError::NotALink));
    for path in ["../x.tf", "/etc/x.tf"] {
        let json = format!(r#"{{"workspace":{{"files":{{"{path}":""}}}}}}"#);
        assert_eq!(decode(&pack(1, json.as_bytes())), Err(LinkError::Damaged));
    }
}

#[test]
fn finds_a_link_in_prose_but_not_a_changelog_anchor() {
    let text = format!("See CHANGELOG.md#v1.2.3 and [this](https://example.com/#{FROZEN}).");
    assert_eq!(find(&text).as_deref(), Some(FROZEN));
    assert_eq!(find(FROZEN).as_deref(), Some(FROZEN));
    assert_eq!(find("v1.2.3 #v1.4.0"), None);
}

#[test]
fn published_modules_go_by_address_and_exact_version() {
    let manifest = r#"{"Modules":[{"Key":"","Source":"","Dir":"."},
        {"Key":"db","Source":"registry.terraform.io/acme/db/aws//modules/a","Version":"3.1.0",
         "Dir":".terraform/modules/db/modules/a"}]}"#;
    let mut workspace = Workspace::from_files([
        ("main.tf", ""),
        ("copy/main.tf", ""),
        (".modules/acme/net/aws@1.2.0/main.tf", ""),
        (".terraform/modules/db/modules/a/main.tf", ""),
        (".terraform/modules/modules.json", manifest),
    ]);
    let package = |address: &str, constraint: Option<&str>, dir: &str| Package {
        address: address.into(),
        constraint: constraint.map(Into::into),
        state: PackageState::Loaded {
            dir: dir.into(),
            version: Some("1.2.0".into()),
            releases: Vec::new(),
        },
    };
    workspace.packages = vec![
        package("acme/own/aws", None, "copy"),
        package(
            "acme/net/aws",
            Some("~> 1.0"),
            ".modules/acme/net/aws@1.2.0",
        ),
    ];
    let shared = decode(&encode(&workspace, None).unwrap())
        .unwrap()
        .workspace;
    assert_eq!(
        Vec::from_iter(shared.files.keys()),
        ["copy/main.tf", "main.tf"]
    );
    assert_eq!(shared.packages, workspace.packages[..1]);
    assert_eq!(
        serde_json::to_string(&shared.pins).unwrap(),
        r#"{"acme/db/aws":["3.1.0"],"acme/net/aws":["1.2.0"]}"#
    );
}

#[test]
fn files_above_the_root_module_keep_their_relative_place() {
    let moved = portable(&Workspace::from_files([
        ("main.tf", ""),
        ("../../net/main.tf", ""),
        ("~/.ssh/id", ""),
        ("/etc/hosts", ""),
    ]));
    assert_eq!(moved.root, "root/root");
    assert_eq!(
        Vec::from_iter(moved.files.keys()),
        ["net/main.tf", "root/root/main.tf"]
    );
}

/// The first link with a pretended apply. It must open for ever: never regenerate it.
const FROZEN_PAIR: &str = "v2.eNpdT11ugzAMvkrkvbKx7RGJkxBUpWCqCHAqx4hNKAfqOXqxGmjVqi-W_dn-fhaYA_fx7BqEYoHODxjX5ohdYMwJ5y_poADIoPfUaif4JzqNztO-Yoxh4gaN1R2z08fx0DpxFhRa62LJGE_nSUypkJJasJSUJboRd5YPc71AyuDoyfH_4c3I529-l8_nstzuNny9IOXQxWpIGbswtMg6Px4VG1zTK1n1lqpWfRTxdNqUorBvBArhCZMqoOPBIz-tnALtZqv6JX9VfWc_CrwmVA97wjqldAPrEHWG.292";

fn after(earlier: Workspace, later: Workspace) -> Workspace {
    let (name, workspace) = ("main".into(), earlier);
    Workspace {
        before: Some(Before { name, workspace }.into()),
        ..later
    }
}

fn pair() -> Workspace {
    let main =
        |name: &str| format!("resource \"terraform_data\" \"a\" {{\n  input = \"{name}\"\n}}");
    let (old, new) = (main("old"), main("new"));
    let mut earlier =
        Workspace::from_files([("main.tf", &*old), ("same.tf", "# é"), ("gone.tf", "")]);
    earlier.add_file("kind".into(), &[0xff]);
    earlier.strict = true;
    let later = [
        ("main.tf", &*new),
        ("same.tf", "# é"),
        ("kind", "text"),
        ("before/new.tf", ""),
    ];
    after(earlier, Workspace::from_files(later))
}

#[test]
fn only_a_pretended_apply_takes_version_2() {
    assert!(encode(&sample(), None).unwrap().starts_with("v1."));
    let link = encode(&pair(), None).unwrap();
    assert!(link.starts_with("v2."), "{link}");
    assert_eq!(decode(&link).unwrap().workspace, pair());
    assert_eq!(decode(FROZEN_PAIR).unwrap().workspace, pair());
}

#[test]
fn an_edit_adds_little_to_a_link_however_large_the_file() {
    let line = |number: u64| {
        format!(
            "  a{number} = {}\n",
            number.wrapping_mul(0x9e37_79b9_7f4a_7c15)
        )
    };
    let old: String = (0..5000).map(line).collect();
    let new = old.replace("a10 =", "b =").replace("a4900 =", "c =");
    let [earlier, later] = [old, new].map(|text| Workspace::from_files([("main.tf", text)]));
    let alone = encode(&later, None).unwrap();
    let both = after(earlier, later);
    let link = encode(&both, None).unwrap();
    assert!(
        link.len() < alone.len() + 250,
        "{} {}",
        link.len(),
        alone.len()
    );
    assert_eq!(decode(&link).unwrap().workspace, both);
}

#[test]
fn an_earlier_file_may_neither_grow_without_end_nor_lead_out() {
    let link = |path: &str, pieces: &str| {
        let files = format!(r#""files":{{"a":"{}"}}"#, "x".repeat(1 << 20));
        let earlier =
            format!(r#""before":{{"folder":"b"}},"earlier_files":{{"{path}":[{pieces}]}}"#);
        decode(&pack(
            2,
            format!(r#"{{"workspace":{{{files},{earlier}}}}}"#).as_bytes(),
        ))
    };
    assert!(link("a", "[0,1]").is_ok());
    assert_eq!(
        link("a", &["[0,1]"; 100_000].join(",")),
        Err(LinkError::TooLarge)
    );
    assert_eq!(
        link("a", "[1,18446744073709551615]"),
        Err(LinkError::Damaged)
    );
    assert_eq!(link("../a", "\"text\""), Err(LinkError::Damaged));
}

#[test]
fn both_configurations_move_down_alike_and_are_pinned_together() {
    let mut earlier = Workspace::from_files([("main.tf", ""), ("../net/main.tf", "")]);
    earlier
        .pins
        .insert("acme/net/aws".into(), ["1.0.0".into()].into());
    let moved = portable(&after(earlier, sample()));
    assert_eq!(
        (&*moved.root, &*moved.before.unwrap().workspace.root),
        ("root", "root")
    );
    assert_eq!(
        Vec::from_iter(&moved.pins["acme/net/aws"]),
        ["1.0.0", "1.2.0"]
    );
}
