//! Huge and hostile text gives a quick error that names the limit, or a tree that is safe to walk.

use foreknown_syntax::limits::*;
use foreknown_syntax::{File, JsonKind, ParseOptions, parse_file, parse_json_file, parse_template};

fn parse_value(value: &str) -> File {
    parse_file(&format!("x = {value}\ny = 1\n"), ParseOptions::default())
}

#[track_caller]
fn assert_limit(file: &File, summary: &str) {
    let errors = file.errors.iter();
    let found: Vec<_> = errors.map(|e| (e.summary, e.is_limit)).collect();
    assert_eq!(found, [(summary, true)]);
}

const NESTINGS: [(&str, &str); 8] = [
    ("[", "]"),
    ("(", ")"),
    ("f(", ")"),
    ("{a=", "}"),
    ("\"${", "}\""),
    ("!", ""),
    ("a ? b : ", ""),
    ("[for v in l : ", "]"),
];

#[test]
fn nesting_is_read_up_to_the_limit() {
    // Unoptimised frames of hcl-rs are many times the size of optimised ones.
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    let parse_all = || {
        for (open, close) in NESTINGS {
            let depth = MAX_NESTING - 1;
            let file = parse_value(&(open.repeat(depth) + "1" + &close.repeat(depth)));
            assert_eq!(file.errors, [], "{open}");
        }
    };
    thread.spawn(parse_all).unwrap().join().unwrap();
}

#[test]
fn a_hundred_thousand_brackets() {
    for (open, close) in NESTINGS {
        let file = parse_value(&(open.repeat(100_000) + "1" + &close.repeat(100_000)));
        assert_limit(&file, "Nesting too deep");
        assert!(file.body.attribute("y").is_some());
    }
    let splats = format!("a{}", "[*]".repeat(100_000));
    assert_limit(&parse_value(&splats), "Nesting too deep");
    let blocks = "a {\n".repeat(100_000) + &"}\n".repeat(100_000);
    assert!(parse_file(&blocks, ParseOptions::default()).errors[0].is_limit);
    let json = parse_json_file(&"[".repeat(100_000), JsonKind::Configuration);
    assert_limit(&json, "Nesting too deep");
    assert!(parse_template(&"%{if a}".repeat(100_000)).errors[0].is_limit);
}

#[test]
fn operator_chains() {
    let chain = |count| parse_value(&format!("1{}", " + 1".repeat(count)));
    assert_eq!(chain(MAX_OPERATORS).errors, []);
    assert_limit(&chain(MAX_OPERATORS + 1), "Expression too complex");
    assert_limit(&chain(100_000), "Expression too complex");
}

#[test]
fn a_long_traversal_is_flat() {
    let file = parse_value(&format!("a{}", ".b".repeat(20_000)));
    let (_, steps) = file.body.attributes[0].value.as_reference().unwrap();
    assert_eq!(steps.len(), 20_000);
}

/// Unmasked, each level doubles the time that hcl-rs takes to refuse these.
#[test]
fn a_mistake_deep_in_operators() {
    for (core, summary) in [
        ("a & b", "Unsupported operator"),
        ("\"", "Invalid multi-line string"),
        ("a ! b", "Unbalanced parentheses"),
        ("a ?", "Invalid expression"),
    ] {
        let file = parse_value(&("(1+1+".repeat(50) + core + &")".repeat(50)));
        assert_eq!(file.errors[0].summary, summary);
    }
}

/// Unmasked, hcl-rs compares every key with every other.
#[test]
fn an_object_of_many_keys() {
    let items: String = (0..40_000).map(|key| format!("k{key} = 1\n")).collect();
    assert_eq!(parse_value(&format!("{{{items}}}")).errors, []);
}

#[test]
fn too_many_terms() {
    let file = parse_value(&format!("[{}]", "1,".repeat(MAX_TERMS)));
    assert_limit(&file, "Expression too large");
}

#[test]
fn a_hundred_megabytes() {
    let text = "x".repeat(100 << 20);
    assert_limit(
        &parse_file(&text, ParseOptions::default()),
        "File too large",
    );
    assert_limit(
        &parse_json_file(&text, JsonKind::Variables),
        "File too large",
    );
    assert!(parse_template(&text).errors[0].is_limit);
}

#[test]
fn a_binary_file_gives_one_error() {
    let bytes: Vec<u8> = (0..100_000_u32).map(|n| (n * 7919 % 256) as u8).collect();
    let file = parse_file(&String::from_utf8_lossy(&bytes), ParseOptions::default());
    let summaries: Vec<_> = file.errors.iter().map(|error| error.summary).collect();
    assert_eq!(summaries, ["Invalid character encoding"]);
}

#[test]
fn errors_are_capped() {
    let text: String = (0..1000).map(|n| format!("x{n} = &\n")).collect();
    let file = parse_file(&text, ParseOptions::default());
    assert_eq!(file.errors.len(), MAX_ERRORS + 1);
    assert_eq!(file.errors[MAX_ERRORS].summary, "Too many syntax errors");
    assert!(file.body.has_unread);
}
