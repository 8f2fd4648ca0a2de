//! References, attributes and indexes.

use foreknown_base::behaviour;
use foreknown_syntax::{Span, Step, StepKind, Traversal};
use foreknown_value::{
    Key, Marks, Operation, Type, Value, View, convert, normalised, path_step, symbol,
};

use super::suggest::hint;
use super::{Evaluator, cost, opaque_source};

const INVALID_INDEX: &str = "Invalid index";

impl Evaluator<'_> {
    pub(super) fn reference(&mut self, root: &str, steps: &[Step], span: Span) -> Value {
        let bound = self
            .bindings
            .iter()
            .rev()
            .find(|binding| *binding.name == *root);
        let (value, taken) = match (bound, self.scope) {
            (Some(binding), _) => (binding.value.clone(), 0),
            (None, Some(scope)) => scope.resolve(root, steps, self.site(span)),
            (None, None) => {
                return self.error("Variables not allowed", span, || {
                    "Only a constant can stand here, not a reference.".into()
                });
            }
        };
        self.follow(value, &steps[taken..])
    }

    pub(super) fn traversal(&mut self, traversal: &Traversal, span: Span) -> Value {
        if let Some(root) = traversal.source.as_keyword() {
            return self.reference(root, &traversal.steps, span);
        }
        let source = self.eval(&traversal.source);
        self.follow(source, &traversal.steps)
    }

    pub(super) fn follow(&mut self, mut value: Value, steps: &[Step]) -> Value {
        for step in steps {
            value = match &step.kind {
                StepKind::Attribute(name) => self.attribute(&value, name, step.span),
                StepKind::Index(key) => {
                    let key = self.eval(key);
                    self.index(&value, &key, step.span)
                }
                StepKind::Splat(each) => self.splat(&value, each, step.span),
            };
        }
        value
    }

    fn attribute(&mut self, value: &Value, name: &Key, span: Span) -> Value {
        let name = &*normalised(name);
        let found = match value.view() {
            View::Null => {
                return self.error("Attempt to get attribute from null value", span, || {
                    format!("This is null, so it has no attribute `{name}`.")
                });
            }
            View::Map(_) | View::Object(_) => self.entry(value, name, span),
            View::Pending(pending) => match &pending.ty {
                Type::Object(object) => object.attribute(name),
                Type::Map(element) => Some(&**element),
                ty => Some(ty).filter(|ty| ty.is_dynamic()),
            }
            .map(|ty| self.part_of(value, ty, || path_step(name))),
            _ => None,
        };
        found.unwrap_or_else(|| self.missing_attribute(value, name, span))
    }

    fn missing_attribute(&mut self, value: &Value, name: &str, span: Span) -> Value {
        let summary = if matches!(value.view(), View::Map(_)) {
            "Missing map element"
        } else {
            "Unsupported attribute"
        };
        self.reject(value, summary, span, || match value.ty() {
            Type::Map(_) => format!("This map has no key `{name}`.{}", key_hint(value, name)),
            Type::Object(_) => format!("This object has no attribute `{name}`.{}", key_hint(value, name)),
            ty if ty.is_sequence() => {
                format!("This {} has no attributes. Write `[*].{name}` to read one from each of its members.", ty.describe())
            }
            ty => format!("A {ty} has no attributes."),
        })
    }

    /// Part of a pending value: an opaque named after its place, or an unknown with the same cause.
    fn part_of(&mut self, whole: &Value, ty: &Type, step: impl FnOnce() -> String) -> Value {
        let Some(name) = whole.opaque_name() else {
            return whole
                .retyped(ty.clone())
                .with_only_marks(&self.marks_of_unknown(whole));
        };
        self.assume_valid(whole);
        self.run.spend(cost::of_name(&name));
        Value::opaque(ty.clone(), &format!("{name}{}", step())).with_marks(whole.marks())
    }

    fn marks_of_unknown(&self, collection: &Value) -> Marks {
        self.marks_if(behaviour::UNKNOWN_RESULT_KEEPS_MARKS, collection.marks())
    }

    /// A member of a map or object at hand. The key, or the map's own keys, may be opaque.
    fn entry(&mut self, map: &Value, key: &str, span: Span) -> Option<Value> {
        if let Some(member) = map.get(key) {
            if map.marks().is_sample() {
                self.assume_valid(map);
            }
            return Some(member.clone().with_marks(&map.marks().without_sample()));
        }
        if !map.has_opaque() && !symbol::has_symbol(key) {
            return None;
        }
        let possible = map
            .entries()?
            .iter()
            .filter(|(name, _)| symbol::could_equal(name, key));
        self.pick(
            map,
            possible.map(|(_, member)| member).collect(),
            &Value::string(key),
            span,
        )
    }

    /// The member that an opaque key picks, or that a key picks from a sample.
    fn pick(
        &mut self,
        collection: &Value,
        candidates: Vec<&Value>,
        key: &Value,
        span: Span,
    ) -> Option<Value> {
        let is_sample = collection.marks().is_sample();
        if candidates.is_empty() && !is_sample {
            return None;
        }
        let chooser = if key.is_opaque() { key } else { collection };
        self.assume_valid(chooser);
        self.spend_on(collection);
        let name = format!("{}[{}]", collection.spelling(), key.spelling());
        self.run.spend(cost::of_name(&name));
        let member = Value::one_of(&candidates, &opaque_source(chooser), &name);
        let member = if is_sample {
            member.varied(&key.spelling())
        } else {
            member
        };
        let member = member.derived(|| Operation::Index, self.site(span), candidates);
        Some(member.with_marks(&collection.marks().without_sample()))
    }

    fn index(&mut self, collection: &Value, key: &Value, span: Span) -> Value {
        if collection.is_null() {
            return self.error("Attempt to index null value", span, || {
                "This is null, so it has no members.".into()
            });
        }
        if key.is_null() {
            return self.error(INVALID_INDEX, span, || "The key is null.".into());
        }
        let key_type = match collection.view() {
            _ if key.is_unknown() && key.ty().is_dynamic() => {
                return self.unknown_member(collection, key, Type::Dynamic, span);
            }
            View::Tuple(_) => Type::Number,
            View::Object(_) => Type::String,
            _ => match collection.ty() {
                Type::List(_) | Type::Tuple(_) => Type::Number,
                Type::Map(_) | Type::Object(_) => Type::String,
                Type::Dynamic => Type::Dynamic,
                ty => {
                    return self.reject(collection, INVALID_INDEX, span, || match ty {
                        Type::Set(_) => "A set has no order and no keys. Make it a list with `tolist`, or loop over it.".into(),
                        _ => format!("A {ty} has no members."),
                    });
                }
            },
        };
        let key = match convert(key, &key_type, self.run.engine) {
            Ok(key) => key,
            Err(error) => {
                return self.error(INVALID_INDEX, span, || {
                    format!("This key does not suit the collection: {error}.")
                });
            }
        };
        if key.is_unknown() {
            let element = collection.ty().element().cloned().unwrap_or(Type::Dynamic);
            return self.unknown_member(collection, &key, element, span);
        }
        let member = match (collection.view(), key.as_key()) {
            (View::Pending(pending), _) => self.pending_member(collection, &pending.ty, &key),
            // An object's attribute alone does not take the marks of its key.
            (View::Object(_), Some(name)) => self.entry(collection, name, span),
            (_, Some(name)) => self
                .entry(collection, name, span)
                .map(|member| member.with_marks(key.marks())),
            (_, None) => self
                .item(collection, &key, span)
                .map(|member| member.with_marks(key.marks())),
        };
        member.unwrap_or_else(|| {
            self.reject(collection, INVALID_INDEX, span, || {
                absence(collection, &key)
            })
        })
    }

    fn unknown_member(&mut self, collection: &Value, key: &Value, ty: Type, span: Span) -> Value {
        let member = Value::unknown(ty).with_marks(&self.marks_of_unknown(collection));
        member.derived(|| Operation::Index, self.site(span), [collection, key])
    }

    fn pending_member(&mut self, collection: &Value, ty: &Type, key: &Value) -> Option<Value> {
        let step = || {
            key.as_str()
                .map_or_else(|| format!("[{}]", key.spelling()), path_step)
        };
        let ty = match (ty, key.view()) {
            (Type::Tuple(types), View::Number(index)) => {
                let member = self.part_of(collection, types.get(index.to_usize()?)?, step);
                return Some(
                    member
                        .with_marks(collection.marks())
                        .with_marks(key.marks()),
                );
            }
            (Type::Object(object), View::String(name))
                if collection.is_opaque() || self.has(behaviour::INDEX_SEES_UNKNOWN_OBJECT) =>
            {
                object.attribute(name)?
            }
            _ => ty.element().unwrap_or(&Type::Dynamic),
        };
        Some(self.part_of(collection, ty, step))
    }

    /// A member of a list or tuple at hand.
    fn item(&mut self, sequence: &Value, key: &Value, span: Span) -> Option<Value> {
        let members = sequence.items()?;
        let member = match key.as_number().map(|index| index.to_usize()) {
            Some(index) if !sequence.marks().is_sample() => members.get(index?)?,
            Some(None) => return None,
            Some(Some(0)) if members.len() == 1 => {
                self.assume_valid(sequence);
                &members[0]
            }
            _ => return self.pick(sequence, members.iter().collect(), key, span),
        };
        Some(
            member
                .clone()
                .with_marks(&sequence.marks().without_sample()),
        )
    }
}

fn absence(collection: &Value, key: &Value) -> String {
    let (shown, kind) = (key.brief(60), collection.ty().describe());
    match (collection.items(), key.as_str()) {
        (Some([]), _) => format!("This {kind} is empty, so there is nothing at {shown}."),
        (Some(members), _) if collection.marks().is_empty() => {
            format!(
                "This {kind} has the positions 0 to {}, and {shown} is not one of them.",
                members.len() - 1
            )
        }
        (_, Some(name)) if key.marks().is_empty() => format!(
            "This {kind} has no key {shown}.{}",
            key_hint(collection, name)
        ),
        _ => format!("This {kind} has nothing at {shown}."),
    }
}

fn key_hint(value: &Value, name: &str) -> String {
    // Each instance may make the same mistake, and a hint compares with every key.
    const MAX_KEYS: usize = 200;
    match (value.entries(), value.ty()) {
        _ if value.marks().is_secret() || value.member_count() > Some(MAX_KEYS) => String::new(),
        (Some(entries), _) => hint(name, entries.iter().map(|(key, _)| &**key)),
        (_, Type::Object(object)) => hint(name, object.attributes().iter().map(|(key, _)| &**key)),
        _ => String::new(),
    }
}
