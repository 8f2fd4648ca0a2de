//! Prints a tree with its structure spelled out, and checks what holds for every tree.

use std::collections::BTreeSet;

use foreknown_syntax::*;

fn join<T>(items: &[T], separator: &str, print: impl Fn(&T) -> String) -> String {
    items.iter().map(print).collect::<Vec<_>>().join(separator)
}

pub fn body(body: &Body) -> String {
    let attribute = |each: &Attribute| format!("{}={}", each.name.text, expr(&each.value));
    let mut items: Vec<_> = body.attributes.iter().map(attribute).collect();
    items.extend(body.blocks.iter().map(block));
    items.extend(body.elided.then(|| "...".to_owned()));
    items.extend(body.has_unread.then(|| "UNREAD".to_owned()));
    items.join(" ")
}

pub fn block(block: &Block) -> String {
    let labels = join(&block.labels, "", |label| format!(":{}", label.text));
    format!("{}{labels}{{{}}}", block.kind.text, body(&block.body))
}

pub fn expr(node: &Expr) -> String {
    match &node.kind {
        ExprKind::Null => "null".into(),
        ExprKind::Bool(value) => value.to_string(),
        ExprKind::Number(text) | ExprKind::Variable(text) => text.to_string(),
        ExprKind::String(text) => format!("{text:?}"),
        ExprKind::Template(each) => format!("template({})", parts(each)),
        ExprKind::Interpolation(inner) => format!("only({})", expr(inner)),
        ExprKind::Tuple(items) => format!("[{}]", join(items, ", ", expr)),
        ExprKind::Object(items) => {
            let item = |item: &ObjectItem| format!("{}: {}", expr(&item.key), expr(&item.value));
            format!("{{{}}}", join(items, ", ", item))
        }
        ExprKind::Traversal(path) => expr(&path.source) + &steps(&path.steps),
        ExprKind::Call(call) => {
            let dots = if call.expands_last { "..." } else { "" };
            let arguments = join(&call.arguments, ", ", expr);
            format!("{}({arguments}{dots})", call.name.text)
        }
        ExprKind::Unary(operator, inner) => format!("({}{})", operator.symbol(), expr(inner)),
        ExprKind::Binary(both) => {
            let (left, right) = (expr(&both.left), expr(&both.right));
            format!("({left} {} {right})", both.operator.symbol())
        }
        ExprKind::Conditional(choice) => {
            let [a, b, c] = [&choice.condition, &choice.then, &choice.otherwise].map(expr);
            format!("({a} ? {b} : {c})")
        }
        ExprKind::For(each) => format!(
            "for({} in {} : {}{}{}{})",
            variables(&each.key_variable, &each.value_variable),
            expr(&each.collection),
            (each.key.as_ref()).map_or(String::new(), |key| expr(key) + " => "),
            expr(&each.value),
            if each.groups { "..." } else { "" },
            (each.condition.as_ref()).map_or(String::new(), |c| format!(" if {}", expr(c))),
        ),
        ExprKind::Parentheses(inner) => format!("paren({})", expr(inner)),
        ExprKind::Unread => "?".into(),
    }
}

fn variables(key: &Option<Name>, value: &Name) -> String {
    let names: Vec<_> = key.iter().chain([value]).collect();
    join(&names, ", ", |name| name.text.to_string())
}

fn steps(each: &[Step]) -> String {
    join(each, "", |step| match &step.kind {
        StepKind::Attribute(name) => format!(".{name}"),
        StepKind::Index(key) => format!("[{}]", expr(key)),
        StepKind::Splat(inner) => format!("*<{}>", steps(inner)),
    })
}

fn parts(each: &[TemplatePart]) -> String {
    join(each, " ", |part| match part {
        TemplatePart::Literal(text) => format!("{text:?}"),
        TemplatePart::Interpolation(inner) => expr(inner),
        TemplatePart::If(choice) => {
            let (then, otherwise) = (parts(&choice.then), parts(&choice.otherwise));
            format!("if({}; {then}; {otherwise})", expr(&choice.condition))
        }
        TemplatePart::For(each) => {
            let names = variables(&each.key_variable, &each.value_variable);
            let (collection, body) = (expr(&each.collection), parts(&each.body));
            format!("for({names} in {collection}; {body})")
        }
    })
}

/// Spans lie on character boundaries and inside their parents', and ids are unique and in range.
pub fn assert_well_formed(text: &str, file: &File) {
    let mut ids = BTreeSet::new();
    file.body.walk(&mut |node| {
        assert!(text.get(node.span.range()).is_some(), "{node:?}");
        assert!(node.id.index() < file.expression_count as usize && ids.insert(node.id));
        node.for_each_child(&mut |child| assert!(node.span.covers(child.span), "{node:?}"));
    });
    for error in &file.errors {
        assert!(text.get(error.span.range()).is_some(), "{error:?}");
    }
}
