//! Valid text that hcl-rs, unaided, refuses or misreads.

use foreknown_syntax::{ExprKind, ParseOptions, parse_expression, parse_file, parse_template};

use crate::{check, check_value, print};

#[test]
fn precedence_and_associativity() {
    check_value("a - b - c", "((a - b) - c)");
    check_value("a || b && c", "(a || (b && c))");
    check_value("!a == b", "((!a) == b)");
    check_value("-a + b * 2 % c", "((-a) + ((b * 2) % c))");
    check_value("a < b >= c != d", "(((a < b) >= c) != d)");
    check_value("a ? b : c ? d : e", "(a ? b : (c ? d : e))");
    check_value("1-2/a-b", "(1 - (2 / a-b))");
}

#[test]
fn keywords_are_names_too() {
    check("for = if\nin { null = 1 }\n", "for=if in{null=1}");
    check_value("[(for), \"${for}\"]", "[paren(for), only(for)]");
    check_value("[for in in in : if if if]", "for(in in in : if if if)");
}

#[test]
fn calls() {
    check_value("f(a, b...)", "f(a, b...)");
    check_value("f(1...)", "f(1...)");
    check_value("f (\n a,\n)", "f(a)");
    check_value("provider::aws :: arn_parse()", "provider::aws::arn_parse()");
}

#[test]
fn line_breaks_inside_brackets_and_tags() {
    check_value(
        "{for v in l : v => c\n ? 1\n : 2}",
        "for(v in l : v => (c ? 1 : 2))",
    );
    check_value(
        "{for k , v in a\n.b : k => v... if !\nv}",
        "for(k, v in a.b : k => v... if (!v))",
    );
    check_value("(-\n1)", "paren((-1))");
    check_value("[for\r\n v in l : v]", "for(v in l : v)");
    check_value(
        "\"%{ if a\n && b }y%{ endif }\"",
        "template(if((a && b); \"y\"; ))",
    );
}

#[test]
fn repeated_keys_are_kept() {
    check_value("{a=1, a=2}", r#"{"a": 1, "a": 2}"#);
    check_value("{(k)=1, (k):2}", "{paren(k): 1, paren(k): 2}");
}

#[test]
fn a_line_break_ends_an_item() {
    check_value(
        "{\n a = f(1) + v # why\n (k) = 2\n}",
        r#"{"a": (f(1) + v), paren(k): 2}"#,
    );
}

#[test]
fn byte_order_mark_and_odd_comments() {
    check("\u{feff}a = 1 # x\ry\nb = /* é\n */ 2 // z", "a=1 b=2");
}

#[test]
fn numbers_keep_their_text() {
    let long = "9".repeat(400);
    for number in ["1e400", "1e-400", "0.1", "1E+2", "007", &long] {
        check_value(number, number);
    }
    check_value("l.01", "l[01]");
    check_value("1.e3", "1e3");
}

#[test]
fn a_sign_is_an_operator() {
    check_value("-1", "(-1)");
    check_value("- /*c*/ 1", "(-1)");
    check_value("-1[*]", "(-1*<>)");
}

#[test]
fn a_heredoc_ends_at_a_line_that_is_just_its_marker() {
    check_value("<<E\nE x\n  E  ", r#""E x\n""#);
    check("a = <<E\nE\nb = <<E\nx\nE\n", r#"a="" b="x\n""#);
    check_value("<<E\n${a}E\nE", r#"template(a "E\n")"#);
    check_value("[<<E\n\\n\"\nE\n, 1]", r#"["\\n\"\n", 1]"#);
}

#[test]
fn escapes_are_decoded_inside_directives_too() {
    check_value(
        r#""%{ for v in l }${v}\n%{ endfor }""#,
        r#"template(for(v in l; v "\n"))"#,
    );
    check_value(
        r#""$${a} %%{b} $$ $$${c} \u00e9\U0001F642\"\\""#,
        r#""${a} %{b} $$ $${c} é🙂\"\\""#,
    );
}

#[test]
fn indented_heredocs() {
    check_value(
        "<<-E\n  %{ if c }\n  a\n  %{ endif }\nE",
        r#"template(if(c; "\na\n"; ) "\n")"#,
    );
    check_value("<<-E\n    a\n  \n    b\nE", r#""a\n  \nb\n""#);
    check_value(
        "<<-E\n  %{ for v in l ~}\n  ${v}\n  %{ endfor ~}\nE",
        r#"template(for(v in l; "  " v "\n"))"#,
    );
    check_value("<<-E\n  a\n${b}\nE", r#"template("  a\n" b "\n")"#);
    check("x = <<-E\r\n  a\r\n  E\r\n", r#"x="a\r\n""#);
}

#[test]
fn only_a_lone_interpolation_is_left_unconverted() {
    check_value(r#""${~ x ~}""#, "only(x)");
    check_value(r#"" ${~ x}""#, "template(x)");
    check_value(r#""${x}${""}""#, r#"template(x "")"#);
    check_value(
        r#""%{if a}1%{else}%{for k,v in b}${k}%{endfor}%{endif}""#,
        r#"template(if(a; "1"; for(k, v in b; k)))"#,
    );
}

#[test]
fn a_bare_key_is_a_string() {
    check_value(
        "{null = 1, true = 2, 3 = 4, a.b = 5, é = 6}",
        r#"{"null": 1, "true": 2, 3: 4, a.b: 5, "é": 6}"#,
    );
}

#[test]
fn splats_take_the_steps_that_the_engine_gives_them() {
    check_value("l.*.a[0]", "l*<.a>[0]");
    check_value("l.*.a.0", "l*<.a[0]>");
    check_value("l[*].a[0]", "l*<.a[0]>");
    check_value("l[*].a.*.b[0][*].c", "l*<.a*<.b>[0]*<.c>>");
}

#[test]
fn strings_are_left_for_values_to_normalise() {
    check_value(r#""e\u0301""#, &format!("{:?}", "e\u{301}"));
}

#[test]
fn spans_are_bytes_of_the_original() {
    let text = "# é\r\nb \"é\" {\r\n  x = f(\"é${a.b[0]}\", -1) + {k = 2}[*].c\r\n}\r\n";
    let file = parse_file(text, ParseOptions::default());
    let block = &file.body.blocks[0];
    assert_eq!(block.header.text(text), "b \"é\"");
    let mut found = Vec::new();
    file.body.walk(&mut |node| {
        found.push(node.span.text(text));
        if let ExprKind::Traversal(traversal) = &node.kind {
            found.extend(traversal.steps.iter().map(|step| step.span.text(text)));
        }
    });
    let expected = "f(\"é${a.b[0]}\", -1) + {k = 2}[*].c|f(\"é${a.b[0]}\", -1)|\"é${a.b[0]}\"|\
                    a.b[0]|.b|[0]|a|0|-1|1|{k = 2}[*].c|[*].c|{k = 2}|k|2";
    assert_eq!(found.join("|"), expected);
}

#[test]
fn fragments() {
    let expression = |text| print::expr(&parse_expression(text).expr);
    assert_eq!(expression("\n a\n ? 1 : 2 # why"), "(a ? 1 : 2)");
    assert_eq!(expression("<<E\na\nE"), r#""a\n""#);
    let errors = parse_expression("a b").errors;
    assert_eq!(errors[0].summary, "Extra characters after expression");
    assert_eq!(parse_expression("").errors[0].summary, "Missing expression");

    let template = |text| print::expr(&parse_template(text).expr);
    assert_eq!(template(""), r#""""#);
    assert_eq!(template("é \"\\n"), r#""é \"\\n""#);
    assert_eq!(template("${a}"), "only(a)");
    assert_eq!(
        template("%{ for v in l ~}\n  ${v}\n%{ endfor ~}\n"),
        r#"template(for(v in l; "  " v "\n"))"#
    );
}
