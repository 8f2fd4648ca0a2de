use super::{formatted, keep_format};

/// Text as it may be written, and as Terraform 1.15.5's `fmt` leaves it.
const UNTIDY: &str = include_str!("../../../../tests/format/untidy.txt");
const TIDY: &str = include_str!("../../../../tests/format/tidy.txt");

#[test]
fn lays_out_as_the_engine_does() {
    assert_eq!(formatted(UNTIDY).unwrap(), TIDY);
    assert_eq!(formatted(TIDY).unwrap(), TIDY);
}

#[test]
fn neighbours_of_an_edit_are_aligned_again() {
    let old = "locals {\n  a    = 1 # one\n  long = 2 # two\n}\n";
    let added = old.replace("two\n", "two\n  longer = \"${var.x}\" # three\n");
    let expected =
        "locals {\n  a      = 1     # one\n  long   = 2     # two\n  longer = var.x # three\n}\n";
    assert_eq!(keep_format(old, &added), expected);
    let removed = old.replace("  long = 2 # two\n", "");
    assert_eq!(keep_format(old, &removed), "locals {\n  a = 1 # one\n}\n");

    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(
        keep_format(&windows(old), &windows(&added)),
        windows(expected)
    );
}

#[test]
fn another_layout_is_left_as_it_is() {
    let other = "locals {\n\ta=\"${1}\"\n}\n\n";
    let edited = other.replace("\n}", "\n\tlong=2\n}");
    assert_eq!(keep_format(other, &edited), edited);

    let old = format!("{other}locals {{\n  b = 1\n}}\n");
    let new = old.replace("b = 1", "b = 1\nlong=2");
    let expected = old.replace("b = 1", "b    = 1\n  long = 2");
    assert_eq!(keep_format(&old, &new), expected);
}

#[test]
fn text_that_does_not_parse_is_left_as_it_is() {
    for (end, _) in UNTIDY.char_indices().step_by(7) {
        let new = format!("locals {{\n{}", &UNTIDY[..end]);
        assert_eq!(keep_format("", &new), new);
    }
    let json = "{\"locals\":{\"a\":\"${2}\"}}\n";
    assert_eq!(keep_format(&json.replace('2', "1"), json), json);
}

#[test]
fn a_lone_interpolation_of_several_lines_gets_parentheses() {
    assert_eq!(
        formatted("a = \"${\"${x ?\n1 : 2}\"}\"\n").unwrap(),
        "a = (\"${x ?\n1 : 2}\")\n"
    );
    assert_eq!(formatted("a = \"${\"${~x~}\"}\"\n").unwrap(), "a = x\n");
}
