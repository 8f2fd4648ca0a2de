//! Reads the JSON syntax into the same tree as the native one.

mod schema;
mod value;

use schema::Strings;
use value::{Json, JsonValue, Text};

use crate::error::mistake;
use crate::limits::MAX_ERRORS;
use crate::lower::{Form, Ids, fragment};
use crate::reshape::Keep;
use crate::tree::*;
use crate::{JsonKind, Span};

pub(crate) fn read(text: &str, kind: JsonKind) -> File {
    let root = match value::parse(text) {
        Ok(root) => root,
        Err(error) => return File::unread(text.len(), *error),
    };
    if !matches!(root.kind, JsonValue::Object(_) | JsonValue::Array(_)) {
        let detail = "The file should be one JSON object: `{ ... }`.";
        let error = mistake("Root value must be object", detail, root.range);
        return File::unread(text.len(), *error);
    }
    let mut reader = JsonLowering {
        kind,
        path: Vec::new(),
        ids: Ids::default(),
        errors: Vec::new(),
    };
    let mut body = reader.body(&root);
    body.span = Span::new(0, text.len());
    File {
        body,
        errors: reader.errors,
        expression_count: reader.ids.count(),
    }
}

struct JsonLowering<'a> {
    kind: JsonKind,
    /// The kinds of the enclosing blocks.
    path: Vec<&'a str>,
    ids: Ids,
    errors: Vec<SyntaxError>,
}

impl<'a> JsonLowering<'a> {
    fn report(&mut self, error: SyntaxError) {
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(error);
        }
    }

    /// The properties of an object, or of each object in an array.
    fn members(&mut self, json: &'a Json, body: &mut Body) -> Vec<&'a (Text, Json<'a>)> {
        let objects = match &json.kind {
            JsonValue::Array(items) => items,
            _ => std::slice::from_ref(json),
        };
        let mut members = Vec::new();
        for object in objects {
            match &object.kind {
                JsonValue::Object(own) => members.extend(own),
                JsonValue::Null => {}
                _ => {
                    let detail = "A block is written as a JSON object, or an array of objects.";
                    let range = object.range.clone();
                    self.report(*mistake("Incorrect JSON value type", detail, range));
                    body.has_unread = true;
                }
            }
        }
        members
    }

    fn body(&mut self, json: &'a Json) -> Body {
        let mut body = Body {
            span: json.range.clone().into(),
            is_json: true,
            ..Body::default()
        };
        for (key, value) in self.members(json, &mut body) {
            let labels = schema::block_labels(&self.path, &key.decoded);
            if key.decoded == "//" {
                continue;
            }
            if self.kind == JsonKind::Configuration
                && let Some(count) = labels
            {
                self.path.push(&key.decoded);
                self.blocks(&name(key), &[], count, value, &mut body);
                self.path.pop();
            } else {
                let strings = schema::strings(&self.path, &key.decoded);
                self.path.push(&key.decoded);
                let (name, value) = (name(key), self.expr(value, strings));
                self.path.pop();
                let span = name.span.to(value.span);
                body.attributes.push(Attribute { name, value, span });
            }
        }
        for name in body.remove_repeated_attributes(Keep::First) {
            let detail = format!("`{}` is already set above. Remove one of them.", name.text);
            let summary = match (self.kind, &self.path[..]) {
                (JsonKind::Variables, _) | (_, ["locals"]) => "Duplicate attribute definition",
                _ => "Duplicate argument",
            };
            self.report(*mistake(summary, detail, name.span.range()));
        }
        body
    }

    /// Each label is one more level of objects.
    fn blocks(
        &mut self,
        kind: &Name,
        labels: &[Name],
        count: usize,
        json: &'a Json,
        to: &mut Body,
    ) {
        if labels.len() < count {
            let members = self.members(json, to);
            if members.is_empty() && !to.has_unread {
                let detail = format!("A `{}` block needs a property for its name.", kind.text);
                self.report(*mistake("Missing block label", detail, json.range.clone()));
            }
            for (key, value) in members {
                self.blocks(kind, &[labels, &[name(key)]].concat(), count, value, to);
            }
            return;
        }
        let bodies = match &json.kind {
            JsonValue::Null => &[],
            JsonValue::Array(items) => &items[..],
            _ => std::slice::from_ref(json),
        };
        for json in bodies {
            let body = self.body(json);
            let mut block = Block::new(kind.clone(), labels.to_vec(), body, &mut self.ids);
            // Blocks share their kind and first labels, so the engine points at the brace.
            let open = block.body.span.start;
            block.header = Span {
                start: open,
                end: open + 1,
            };
            block.span = block.body.span;
            to.blocks.push(block);
        }
    }

    fn expr(&mut self, json: &Json, strings: Strings) -> Expr {
        let span = Span::from(json.range.clone());
        let kind = match &json.kind {
            JsonValue::Null => ExprKind::Null,
            JsonValue::Bool(value) => ExprKind::Bool(*value),
            JsonValue::Number(text) => match text.strip_prefix('-') {
                None => ExprKind::Number((*text).into()),
                Some(digits) => {
                    let span = Span::new(json.range.start + 1, json.range.end);
                    let number = self.ids.expr(span, ExprKind::Number(digits.into()));
                    ExprKind::Unary(UnaryOperator::Negate, Box::new(number))
                }
            },
            JsonValue::String(text) => return self.string(text, strings),
            JsonValue::Array(items) => {
                ExprKind::Tuple(items.iter().map(|item| self.expr(item, strings)).collect())
            }
            JsonValue::Object(members) => {
                let item = |(key, value): &(Text, Json)| ObjectItem {
                    key: self.string(key, strings),
                    value: match self.path[..] {
                        ["terraform", ..] => {
                            self.expr(value, schema::strings(&self.path, &key.decoded))
                        }
                        _ => self.expr(value, strings),
                    },
                };
                ExprKind::Object(members.iter().map(item).collect())
            }
        };
        self.ids.expr(span, kind)
    }

    fn string(&mut self, text: &Text, strings: Strings) -> Expr {
        let span = Span::from(text.range.clone());
        let decoded = text.decoded.as_str();
        let form = match strings {
            Strings::Expression if !decoded.starts_with("${") && decoded != "*" => Form::Expression,
            Strings::Expression | Strings::Template if decoded.contains('{') => Form::Template,
            _ => return self.ids.expr(span, ExprKind::String(decoded.into())),
        };
        match (
            fragment(decoded, form, &mut self.ids, &|at| text.locate(at)),
            form,
        ) {
            (Ok(expr), Form::Expression) => expr,
            (Ok(expr), Form::Template) => Expr { span, ..expr },
            // Whoever wants a reference here refuses a string, in the engine's words.
            (Err(_), Form::Expression) => self.ids.expr(span, ExprKind::String(decoded.into())),
            (Err(error), Form::Template) => {
                self.report(*error);
                self.ids.expr(span, ExprKind::Unread)
            }
        }
    }
}

fn name(key: &Text) -> Name {
    Name {
        text: key.decoded.as_str().into(),
        span: key.range.clone().into(),
    }
}
