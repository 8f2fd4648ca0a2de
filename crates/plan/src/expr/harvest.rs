//! One turn of a loop, and what all the turns add up to.

use std::collections::BTreeMap;
use std::rc::Rc;

use foreknown_base::behaviour;
use foreknown_syntax::Span;
use foreknown_value::{Key, Marks, Operation, Type, Value, convert, quoted, symbol};

use super::loops::Loop;
use super::{Evaluator, opaque_source};

const INVALID_CONDITION: &str = "Invalid 'for' condition";
const INVALID_KEY: &str = "Invalid object key";
/// So many unknown keys and conditions are kept to explain a result.
const MAX_OBSTACLES: usize = 16;

/// What the turns of a loop have given so far.
#[derive(Default)]
pub(super) struct Harvest {
    members: Vec<Value>,
    entries: BTreeMap<Key, Value>,
    groups: BTreeMap<Key, Vec<Value>>,
    marks: Marks,
    /// Keys and conditions that are not known, and so leave the whole result unknown.
    obstacles: Vec<Value>,
    /// An opaque condition on which some member's place in the result depends.
    filter: Option<Rc<str>>,
}

impl Harvest {
    pub fn new(marks: Marks) -> Harvest {
        Harvest {
            marks,
            ..Harvest::default()
        }
    }

    fn obstruct(&mut self, obstacle: Value) {
        let adds_doubt = || {
            !self
                .obstacles
                .iter()
                .any(|old| old.doubt() == obstacle.doubt())
                && !obstacle.has_unknown_if()
        };
        if self.obstacles.len() < MAX_OBSTACLES || adds_doubt() {
            self.obstacles.push(obstacle);
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn filter_value(
        &mut self,
        value: &Value,
        span: Span,
        if_null: &'static str,
    ) -> Value {
        if value.is_null() {
            return self.error(if_null, span, || {
                "The `if` of this `for` is null, and must be true or false.".into()
            });
        }
        convert(value, &Type::Bool, self.run.engine).unwrap_or_else(|error| {
            self.error(INVALID_CONDITION, span, || {
                format!("This cannot be a condition: {error}.")
            })
        })
    }

    /// Once the result is unknown, the engine no longer checks conditions and keys.
    fn checked(
        &mut self,
        harvest: &Harvest,
        check: impl FnOnce(&mut Self) -> Value,
    ) -> Option<Value> {
        if harvest.obstacles.is_empty() {
            return Some(check(self));
        }
        Some(self.attempt(check))
            .filter(|attempt| !attempt.failed)
            .map(|attempt| attempt.value)
    }

    pub(super) fn turn(&mut self, each: &Loop, harvest: &mut Harvest) {
        let Some(condition) = each.condition else {
            return self.reap(each, harvest, None);
        };
        let value = self.eval(condition);
        let Some(keep) = self.checked(harvest, |this| {
            this.filter_value(&value, condition.span, INVALID_CONDITION)
        }) else {
            return;
        };
        harvest.marks.add(keep.marks());
        match keep.as_bool() {
            Some(true) => self.reap(each, harvest, None),
            Some(false) => {}
            None if keep.is_unknown() => harvest.obstruct(keep),
            None => {
                let filter = opaque_source(&keep);
                let reaped = self.attempt(|this| {
                    this.reap(each, harvest, Some(&filter));
                    Value::NULL
                });
                if reaped.failed {
                    self.assume_valid(&keep);
                }
                harvest.filter.get_or_insert(filter);
            }
        }
    }

    /// Adds one member. Under an opaque `filter`, a member that fails is taken to be left out.
    fn reap(&mut self, each: &Loop, harvest: &mut Harvest, filter: Option<&Rc<str>>) {
        let errors = self.errors;
        // The one member of a sample is there for certain, as it stands for all.
        let doubt = filter.filter(|_| !harvest.marks.is_sample());
        let in_doubt = |value: Value| {
            doubt.map_or_else(|| value.clone(), |filter| value.unknown_only_if(filter))
        };
        let key = match each.key {
            None => None,
            Some(expr) => {
                let value = self.eval(expr);
                let Some(key) = self.checked(harvest, |this| this.loop_key(&value, expr.span))
                else {
                    return;
                };
                harvest.marks.add(key.marks());
                match key.as_key() {
                    Some(text) => Some((text.clone(), expr.span)),
                    None if filter.is_some() && self.errors > errors => return,
                    None => return harvest.obstruct(in_doubt(key)),
                }
            }
        };
        let member = (each.body)(self);
        let member = if doubt.is_some() {
            in_doubt(member)
        } else {
            member
        };
        match key {
            _ if filter.is_some() && self.errors > errors => {}
            None => harvest.members.push(member),
            Some((key, _)) if each.groups => harvest.groups.entry(key).or_default().push(member),
            Some((key, _)) if !harvest.entries.contains_key(&key) => {
                _ = harvest.entries.insert(key, member)
            }
            Some(_) if harvest.marks.is_sample() || harvest.filter.is_some() => {}
            Some((key, span)) => {
                let is_secret = harvest.marks.is_secret();
                self.error("Duplicate object key", span, || {
                    let key = if is_secret { "one key".into() } else { format!("the key {}", quoted(&key)) };
                    format!("Two members give {key}. To collect them in a list, put `...` after the value.")
                });
            }
        }
    }

    fn loop_key(&mut self, value: &Value, span: Span) -> Value {
        match convert(value, &Type::String, self.run.engine) {
            _ if value.is_unknown() => value.clone(),
            _ if value.is_null() => self.error(INVALID_KEY, span, || "This key is null.".into()),
            Ok(key) => key,
            Err(error) => self.error(INVALID_KEY, span, || {
                format!("This cannot be a key: {error}.")
            }),
        }
    }

    #[inline(never)]
    pub(super) fn gathered(&mut self, each: &Loop, harvest: Harvest) -> Value {
        let Harvest {
            members,
            entries,
            groups,
            mut marks,
            obstacles,
            filter,
        } = harvest;
        if !obstacles.is_empty() {
            let result = Value::unknown(Type::Dynamic)
                .with_marks(&self.marks_if(behaviour::UNKNOWN_RESULT_KEEPS_MARKS, &marks));
            // The first operand stands for the collection, which was known.
            return result.derived(
                || Operation::For,
                self.site(each.span),
                [&Value::NULL].into_iter().chain(&obstacles),
            );
        }
        let is_sample = marks.is_sample();
        filter
            .iter()
            .for_each(|filter| marks.add(&Marks::sample(filter.clone())));
        let sample = marks
            .sample_name()
            .map(|name| Marks::sample(name.clone()))
            .unwrap_or_default();
        let group = |(key, members)| (key, Value::tuple(members).with_marks(&sample));
        let result = match each.key {
            None => Value::tuple(members),
            Some(_) => Value::object(
                entries
                    .into_iter()
                    .chain(groups.into_iter().map(group))
                    .collect(),
            ),
        };
        match filter {
            _ if result.member_count() == Some(0) => result.with_marks(&marks.without_sample()),
            // Members that may have been left out must not lead to errors, so they are kept only for their unknowns.
            Some(filter) if !is_sample && !result.has_unknown() => {
                let name =
                    symbol::distinguished(&format!("[for … if {filter}]"), &result.spelling());
                Value::opaque(Type::Dynamic, &name).with_marks(&marks)
            }
            _ => result.with_marks(&marks),
        }
    }
}
