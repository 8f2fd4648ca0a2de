//! Characters that were mangled, and code that was cut short.

use foreknown_analysis::paste::{self, Options};

use crate::{assert_files, check_main, read};

const CLEAN: &str = "locals {\n  a = \"é ${f(\"b\")}\"\n}\n";

#[test]
fn mangled_characters_are_mended_and_named() {
    for (text, mend) in [
        ("locals {\n  a = “é ${f(“b”)}”\n}\n".into(), "curly quotes"),
        (
            "locals {\n  a = \"é ${f(\"b\")}”\n}\n".into(),
            "curly quotes",
        ),
        (CLEAN.replace(' ', "\u{a0}"), "no-break"),
        (CLEAN.replace("a =", "a\u{200b} ="), "unusual spaces"),
        (CLEAN.replace('"', "&quot;"), "HTML entities"),
        (CLEAN.replace('\n', "\r\n"), "CRLF"),
        (CLEAN.replace('\n', "\r"), "CRLF"),
        (format!("{CLEAN}\0"), "NUL"),
        (format!("\u{feff}{CLEAN}"), "byte order mark"),
        (format!("\x1b[1;31m{CLEAN}\x1b[0m"), "colour codes"),
    ] {
        let paste = read(&text);
        assert_files(&paste, &[("main.tf", CLEAN)]);
        assert!(
            matches!(&paste.mends[..], [only] if only.contains(mend)),
            "{text}"
        );
    }
}

#[test]
fn spaces_after_a_heredocs_marker_go_and_those_in_its_text_stay() {
    check_main(
        "output \"o\" {\n  value = <<-E  \n  a <<B  \n  E\n}\n",
        "output \"o\" {\n  value = <<-E\n  a <<B  \n  E\n}\n",
    );
}

#[test]
fn a_heredoc_is_mended_as_the_code_around_it() {
    check_main(
        "output “o” {\n  value = <<E\n{“a”: 1}\nE\n}\n",
        "output \"o\" {\n  value = <<E\n{\"a\": 1}\nE\n}\n",
    );
}

#[test]
fn a_marked_encoding_is_read_and_any_other_is_refused() {
    let read = |bytes: Vec<u8>| paste::read_bytes(&bytes, &Options::default());
    let units = |mark: &'static str| mark.encode_utf16().chain(CLEAN.encode_utf16());
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let marked = read(units("\u{feff}").flat_map(order).collect());
        assert_files(&marked.unwrap(), &[("main.tf", CLEAN)]);
        let unmarked = read(units("").flat_map(order).collect());
        assert!(unmarked.unwrap_err().to_string().contains("UTF-16 without"));
    }
    let stray = read(format!("{CLEAN}\0").into());
    assert_files(&stray.unwrap(), &[("main.tf", CLEAN)]);
    let latin = read(b"locals {\n  a = \"caf\xe9\"\n}\n".to_vec());
    assert!(
        latin
            .unwrap_err()
            .to_string()
            .contains("line 2 is not UTF-8")
    );
}

#[test]
fn a_block_that_is_cut_short_is_closed() {
    let closed = "module \"m\" {\n  a = [\n    1,\n  ]\n  ...\n}\n";
    for ending in [
        "",
        "\n\nThat is all.",
        "\n\n### Version\n\n1.2",
        "\n    \"cut in the mi",
    ] {
        let text = format!("module \"m\" {{\n  a = [\n    1,{ending}");
        check_main(&text, closed);
        let mend = "Closed `module \"m\"`, which was cut short.".to_owned();
        assert!(read(&text).mends.contains(&mend));
    }
    check_main("```\nmodule \"m\" {\n  a = [\n    1,\n```\n}", closed);
    check_main(
        "locals {\n  a = <<E\nx",
        "locals {\n  a = <<E\nx\nE\n  ...\n}\n",
    );
}

#[test]
fn a_missing_brace_goes_where_the_indents_say() {
    check_main(
        "data \"a\" \"b\" {\n  c {\n    d = 1\n  e = 2\n}\nlocals {\n  f = 1\nlocals {}\n",
        "data \"a\" \"b\" {\n  c {\n    d = 1\n  }\n  e = 2\n}\nlocals {\n  f = 1\n  ...\n}\nlocals {}\n",
    );
}

#[test]
fn code_without_indents_is_not_cut() {
    let text = "check \"c\" {\ndata \"a\" \"b\" {\nx = [\n1,\n\n2\n]\n}\n}\n";
    check_main(text, text);
}

#[test]
fn placeholders_and_remarks() {
    check_main(
        "module \"m\" {\n  id = <YOUR ID>\n  key = ****\n  <snip>\n}\n",
        "module \"m\" {\n  id = var.id_placeholder\n  key = var.key_placeholder\n  ...\n}\n",
    );
}

#[test]
fn a_real_mistake_is_kept_for_the_parser_to_report() {
    for text in [
        "resource \"a\" \"b\"\n{\n  c = 1\n}\n",
        "resourse \"a\" \"b\" {}\n",
        "resource \"a\" {}\n",
        "locals {\n  a b c\n}\n",
    ] {
        check_main(text, text);
    }
}

#[test]
fn a_comment_may_be_an_elision() {
    for comment in [
        "# ...",
        "// … other settings",
        "/* ... */",
        "# (rest omitted)",
    ] {
        let text = format!("module \"m\" {{\n  {comment}\n}}\n");
        check_main(&text, "module \"m\" {\n  ...\n}\n");
    }
    let remark = "module \"m\" {\n  # ...and then it fails\n}\n";
    check_main(remark, remark);
}
