//! Terraform 0.11's looser syntax, and the elisions of a paste.

use std::collections::BTreeSet;

use foreknown_syntax::{ParseOptions, parse_file};

use crate::{check_with, print};

const LEGACY: ParseOptions = ParseOptions {
    legacy: true,
    elisions: false,
};
const ELISIONS: ParseOptions = ParseOptions {
    legacy: false,
    elisions: true,
};

#[test]
fn legacy_bodies() {
    for (text, expected) in [
        ("a { \"x\" = 1, y = 2 z.w = 3 }", "a{x=1 y=2 z.w=3}"),
        ("a \"b\"\n{\n x =\n 1\n},\nc {}", "a:b{x=1} c{}"),
        ("x = 1\nx = 2\n", "x=2"),
        ("x = <<E\na\nE", r#"x="a\n""#),
    ] {
        check_with(LEGACY, text, expected);
    }
}

#[test]
fn legacy_values() {
    for (value, expected) in [
        ("{a = 1 b.c = 2\n, d {}}", r#"{"a": 1, "b.c": 2, "d": {}}"#),
        ("{for = 0x1F}", r#"{"for": 31}"#),
        (r#""%{x} \x41\101""#, r#""%{x} AA""#),
        (r#""${a.1b.*.c.0.1.*.d}""#, "only(a.1b*<.c[0][1]*<.d>>)"),
        ("[<<E\na\nE\n\"b\"]", r#"["a\n", "b"]"#),
    ] {
        check_with(LEGACY, &format!("x = {value}"), &format!("x={expected}"));
    }
}

#[test]
fn blocks_read_as_a_value() {
    let text = "m { a = 1\n n { b = 2 } }\nl \"k\" { c = 3 }\nl { }\n";
    let file = parse_file(text, LEGACY);
    let mut ids = BTreeSet::new();
    for (kind, expected) in [
        ("m", r#"{"a": 1, "n": {"b": 2}}"#),
        ("l", r#"[{"k": {"c": 3}}, {}]"#),
    ] {
        let value = file.body.blocks_as_value(kind).unwrap();
        assert_eq!(print::expr(&value), expected);
        value.walk(&mut |node| {
            assert!(node.id.index() < file.expression_count as usize && ids.insert(node.id))
        });
    }
    assert_eq!(file.body.blocks_as_value("absent"), None);
}

#[test]
fn arguments_read_as_blocks() {
    let file = parse_file("a = [{x = 1}, {}]\nb = [1]\nc = {(k) = 1}\n", LEGACY);
    let blocks = |name| file.body.attribute(name).unwrap().as_blocks();
    let printed: Vec<_> = blocks("a").unwrap().iter().map(print::block).collect();
    assert_eq!(printed, ["a{x=1}", "a{}"]);
    assert_eq!((blocks("b"), blocks("c")), (None, None));
}

#[test]
fn every_spelling_of_an_elision() {
    for dots in [
        "...", "[...]", "[..]", "[ ... ]", "…", "(...)", "<...>", ".....",
    ] {
        let text = format!("a {{\n  x = 1\n  {dots}\n  y = {dots}\n}}\nb {{ {dots} }}\n");
        check_with(ELISIONS, &text, "a{x=1 y=? ...} b{...}");
        let text = format!("x = [\n  1\n  {dots}\n  {{\n  a = 1\n  {dots}\n  }}, {dots}\n]\n");
        check_with(ELISIONS, &text, r#"x=[1, {"a": 1}]"#);
    }
}

#[test]
fn a_collection_with_nothing_but_elisions_is_not_empty() {
    check_with(ELISIONS, "x = {\n ...\n}\ny = [\n…,\n]\n", "x=? y=?");
}

#[test]
fn dots_that_mean_something_are_no_elision() {
    check_with(
        ELISIONS,
        "x = f(a...)\ny = {for v in l : v => v...}\nz = \"...\"\n",
        r#"x=f(a...) y=for(v in l : v => v...) z="...""#,
    );
}

#[test]
fn words_may_follow_an_elision() {
    check_with(ELISIONS, "a {\n  ... and so on ...\n}\n", "a{...}");
}
