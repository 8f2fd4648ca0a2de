//! What a table's calls can use: literals, `==` and `!=`, a few named values, and a few files.

use std::rc::Rc;

use foreknown_base::Engine;
use foreknown_functions::{ErrorKind, File, Function, Host, Listing, TemplateError};
use foreknown_syntax::{BinaryOperator, Expr, ExprKind, StepKind, parse_expression};
use foreknown_value::{Cause, Entry, Marks, Number, Origin, Site, Type, Value};

/// `None` if the engine has no such function.
pub type Failure = Option<ErrorKind>;

pub fn evaluate(text: &str, engine: Engine) -> Result<Value, Failure> {
    let parsed = parse_expression(text);
    assert!(parsed.errors.is_empty(), "{text}");
    value(&parsed.expr, engine)
}

pub fn value(expr: &Expr, engine: Engine) -> Result<Value, Failure> {
    let all = |exprs: &[Expr]| {
        exprs
            .iter()
            .map(|expr| value(expr, engine))
            .collect::<Result<Vec<_>, _>>()
    };
    Ok(match &expr.kind {
        ExprKind::Null => Value::NULL,
        ExprKind::Bool(truth) => Value::bool(*truth),
        ExprKind::Number(digits) => Number::parse(digits).unwrap().into(),
        ExprKind::Unary(_, number) => value(number, engine)?.as_number().unwrap().negated().into(),
        ExprKind::String(text) => Value::string(text.clone()),
        ExprKind::Tuple(members) => Value::tuple(all(members)?),
        ExprKind::Parentheses(inner) => value(inner, engine)?,
        ExprKind::Object(items) => {
            let mut entries = Vec::new();
            for item in items {
                let key = value(&item.key, engine)?.as_key().unwrap().clone();
                entries.push((key, value(&item.value, engine)?));
            }
            Value::object(entries)
        }
        ExprKind::Traversal(traversal) => {
            match (&traversal.source.kind, &traversal.steps[0].kind) {
                (ExprKind::Variable(state), StepKind::Attribute(ty)) => named(state, ty),
                _ => panic!("{expr:?}"),
            }
        }
        ExprKind::Binary(binary) => {
            let equal = value(&binary.left, engine)?.equals(&value(&binary.right, engine)?, engine);
            match equal.as_bool() {
                Some(truth) if binary.operator == BinaryOperator::NotEqual => {
                    Value::bool(!truth).with_marks(equal.marks())
                }
                _ => equal,
            }
        }
        ExprKind::Call(call) if &*call.name.text == "ephemeral" => all(&call.arguments)?
            .remove(0)
            .with_marks(&Marks::ephemeral(None)),
        ExprKind::Call(call) if &*call.name.text == "sample" => all(&call.arguments)?
            .remove(0)
            .with_marks(&Marks::sample("count".into())),
        ExprKind::Call(call) => {
            let function = Function::find(&call.name.text, engine).ok_or(None)?;
            let result = function.call(&all(&call.arguments)?, &mut Fixtures);
            result.map_err(|errors| Some(errors[0].kind))?
        }
        _ => panic!("{expr:?}"),
    })
}

/// Such as `unknown.string`, `opaque.list` or `undetermined.any`.
fn named(state: &str, name: &str) -> Value {
    let ty = match name {
        "any" => Type::Dynamic,
        "bool" => Type::Bool,
        "number" => Type::Number,
        "string" | "other" => Type::String,
        "list" => Type::list(Type::String),
        "numbers" => Type::list(Type::Number),
        "set" => Type::set(Type::String),
        "map" => Type::map(Type::String),
        "tuple" => Type::tuple([Type::String, Type::Number]),
        "object" => Type::object([("name".into(), Type::String), ("port".into(), Type::Number)]),
        _ => panic!("{name}"),
    };
    match state {
        "unknown" => Value::unknown(ty),
        "opaque" => Value::opaque(ty, name),
        "undetermined" => Value::undetermined(ty, missing()),
        "nulls" => Value::null(ty),
        _ => panic!("{state}"),
    }
}

fn missing() -> Cause {
    Cause::origin(Origin::Missing("it is not loaded".into()), Site::default())
}

const FILES: [(&str, &[u8]); 4] = [
    ("files/bytes.bin", b"\xff\x00"),
    ("files/note.txt", b"caf\xc3\xa9\n"),
    ("files/sub/data.json", b"{}"),
    ("files/value.tftpl", b"${value}"),
];

pub struct Fixtures;

impl Host for Fixtures {
    fn file(&mut self, path: &str) -> File {
        match FILES.iter().find(|(name, _)| *name == path) {
            Some((_, bytes)) => File::Content((*bytes).into()),
            None if matches!(path, "." | "files" | "files/sub") => File::Folder,
            None if path == "unloaded" => File::Unloaded(missing()),
            None if path.starts_with("/hidden") => File::Hidden,
            None => File::Absent,
        }
    }

    fn listing(&mut self, folder: &str) -> Option<Rc<Listing>> {
        let prefix = if folder == "." {
            String::new()
        } else {
            format!("{folder}/")
        };
        let inside = FILES
            .iter()
            .filter_map(|(name, _)| name.strip_prefix(&prefix));
        (!folder.starts_with("/hidden")).then(|| Listing::of_paths(inside).into())
    }

    /// Knows plain text and `${value}`.
    fn render_template(
        &mut self,
        text: &str,
        _: Option<&str>,
        variables: &[Entry],
    ) -> Result<Value, TemplateError> {
        match variables.iter().find(|(name, _)| &**name == "value") {
            _ if text != "${value}" => Ok(text.into()),
            Some((_, value)) => Ok(value.clone()),
            None => Err(TemplateError::MissingVariable("value".into())),
        }
    }

    fn decode_tfvars(&mut self, text: &str) -> Result<Vec<Entry>, String> {
        let object =
            evaluate(&format!("{{{text}}}"), Engine::default()).map_err(|_| "it has an error")?;
        Ok(object.entries().unwrap().to_vec())
    }

    fn plan_time(&self) -> Option<String> {
        Some("2030-01-31T12:00:00.25Z".into())
    }
}
