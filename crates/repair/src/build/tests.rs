use foreknown_syntax::parse_expression;

use super::*;

fn code(text: &str) -> Built {
    Built::verbatim(text, &parse_expression(text).expr.kind)
}

#[track_caller]
fn check(built: Built, expected: &str) {
    assert_eq!(built.to_string(), expected);
    assert_eq!(parse_expression(expected).errors, []);
}

#[test]
fn parentheses_go_only_where_the_meaning_needs_them() {
    check(code("a ? b : c").index(0), "(a ? b : c)[0]");
    check(code("a[*].id").index(0), "(a[*].id)[0]");
    check(code("f(a)").attribute("id"), "f(a).id");
    check(code("a == b").negated(), "!(a == b)");
    check(code("a + 1").exceeds(0), "a + 1 > 0");
    check(code("a || b").differs_from(null()), "(a || b) != null");
    let inner = || conditional(name("a"), 1, 2);
    check(
        conditional(inner(), inner(), inner()),
        "(a ? 1 : 2) ? (a ? 1 : 2) : a ? 1 : 2",
    );
}

#[test]
fn the_users_code_keeps_its_comments_and_digits() {
    let text = "[\n  0.12345678901234567890123, # why\n]";
    check(call!("f", code(text)), &format!("f({text})"));
    check(call!("f", code("<<E\nx\nE")), "f(<<E\nx\nE\n)");
}

#[test]
fn text_stays_text() {
    check(string("a\"${b}\n"), r#""a\"$${b}\n""#);
    check(name("a").attribute("b c"), r#"a["b c"]"#);
    check(object([(string("b c"), null())]), r#"{ "b c" = null }"#);
    let parts = [
        Part::Text("\"$".into()),
        Part::Value(name("a")),
        Part::Value(code(r#""-${b}""#)),
    ];
    check(template(parts), r#""\"${"$"}${a}-${b}""#);
}

#[test]
fn it_is_laid_out_as_terraform_fmt_would() {
    let map = for_entries("k", "v", name("var.m")).map_of(name("k"), name("v"));
    check(map, "{ for k, v in var.m : k => v }");
    assert_eq!(
        optional_input("on", "Why.", name("bool"), null()),
        "variable \"on\" {\n  description = \"Why.\"\n  type        = bool\n  default     = null\n}"
    );
}
