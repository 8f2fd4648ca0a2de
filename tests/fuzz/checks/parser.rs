//! The mask, the lowering and the recovery, in every dialect.

use std::collections::BTreeSet;

use foreknown_syntax::limits::{MAX_NESTING, MAX_OPERATORS, MAX_TREE_DEPTH};
use foreknown_syntax::*;

pub fn check(data: &[u8]) {
    let text = &*String::from_utf8_lossy(data);
    for (legacy, elisions) in [(false, true), (true, true)] {
        check_file(text, &parse_file(text, ParseOptions { legacy, elisions }));
    }
    check_file(text, &parse_json_file(text, JsonKind::Configuration));
    for fragment in [parse_expression(text), parse_template(text)] {
        check_errors(text, &fragment.errors);
        check_tree(text, &fragment.expr, 0);
    }
    let file = parse_file(text, ParseOptions::default());
    check_file(text, &file);
    if file.errors.is_empty() {
        (file.body).walk(&mut |expr| assert_ne!(expr.kind, ExprKind::Unread));
        check_values_stand_alone(text, &file.body);
    }
}

fn check_file(text: &str, file: &File) {
    check_errors(text, &file.errors);
    check_body(text, &file.body);
    let mut ids = BTreeSet::new();
    (file.body).walk(&mut |expr| {
        assert!(expr.id.index() < file.expression_count as usize && ids.insert(expr.id))
    });
}

fn check_errors(text: &str, errors: &[SyntaxError]) {
    for error in errors {
        let blamed = text.get(error.span.range()).expect("an error's span");
        // Whatever the mask lets through, hcl-rs must accept, unless it is past a limit.
        let is_small = blamed.len() < MAX_OPERATORS;
        assert!(!(error.summary == "Expression too complex" && is_small));
    }
}

fn check_body(text: &str, body: &Body) {
    let mut names = BTreeSet::new();
    for attribute in &body.attributes {
        assert!(names.insert(&attribute.name.text));
        assert!(attribute.span.covers(attribute.value.span));
        check_tree(text, &attribute.value, 0);
        attribute.as_blocks();
    }
    for block in &body.blocks {
        assert!(text.get(block.span.range()).is_some());
        assert!(block.span.covers(block.header) && block.span.covers(block.body.span));
        check_body(text, &block.body);
    }
    if let Some(block) = body.blocks.first() {
        assert!(body.blocks_as_value(&block.kind.text).is_some());
    }
}

fn check_tree(text: &str, expr: &Expr, depth: usize) {
    assert!(depth <= MAX_TREE_DEPTH + MAX_NESTING);
    assert!(text.get(expr.span.range()).is_some());
    expr.for_each_child(&mut |child| {
        assert!(expr.span.covers(child.span));
        check_tree(text, child, depth + 1);
    });
}

/// The text under a value's span parses, alone, to as many nodes of the same lengths.
fn check_values_stand_alone(text: &str, body: &Body) {
    let lengths = |expr: &Expr| {
        let mut lengths = Vec::new();
        expr.walk(&mut |node| lengths.push(node.span.len()));
        lengths
    };
    for Attribute { value, .. } in &body.attributes {
        let alone = parse_expression(value.span.text(text));
        assert_eq!(alone.errors, []);
        assert_eq!(lengths(&alone.expr), lengths(value));
    }
    for block in &body.blocks {
        check_values_stand_alone(text, &block.body);
    }
}
