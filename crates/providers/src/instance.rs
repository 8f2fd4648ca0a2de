//! One instance, from its configured value to the value that the provider plans.

use std::fmt::Write;

use foreknown_base::{Engine, behaviour};
use foreknown_value::{Cause, Doubt, Entry, Operation, Type, Value, View, quoted};

use crate::facts::{Formula, Given, Kind, Nesting};
use crate::formulas::given;
use crate::{Origins, Release, Schema, Slot, builtin};

/// A provider block's arguments and nested blocks, as an object.
#[derive(Clone, Debug, Default)]
pub struct Settings(pub Option<Value>);

impl Settings {
    /// A setting that is not null, with dots between nested names.
    pub(crate) fn get(&self, path: &str) -> Option<&Value> {
        let mut value = self.0.as_ref()?;
        for name in path.split('.') {
            if value.as_pending().is_some() {
                return Some(value);
            }
            value = value.items().map_or(Some(value), <[_]>::first)?.get(name)?;
        }
        (!value.is_null()).then_some(value)
    }
}

/// Whether an attribute is the resource's own, or one of a nested block. Only the first have measured cases.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Level {
    Top,
    Nested,
}

pub struct Instance<'a> {
    pub engine: Engine,
    pub release: &'a Release,
    pub settings: &'a Settings,
    pub kind: Kind,
    pub type_name: &'a str,
    pub schema: &'a Schema,
    /// An object with an entry for each of the schema's slots.
    pub config: &'a Value,
    pub origins: &'a Origins,
    /// With every instance key, for naming opaque values.
    pub address: &'a str,
    pub import_id: Option<&'a Value>,
    /// Why a data source or ephemeral resource waits for apply, and how sure that is.
    pub deferral: Option<&'a (Doubt, Cause)>,
}

impl Instance<'_> {
    /// With a cause on every unknown. A data source that is read is opaque: see [`Instance::answer`].
    pub fn plan(&self) -> Value {
        if self.kind == Kind::Resource
            && let Some(planned) = self.plan_with_quirk()
        {
            return planned;
        }
        self.plan_as_written()
    }

    pub(crate) fn plan_as_written(&self) -> Value {
        self.object(self.schema, self.config, &mut String::new())
    }

    pub(crate) fn object(&self, schema: &Schema, config: &Value, path: &mut String) -> Value {
        let Some(entries) = config.entries() else {
            return config.clone();
        };
        let start = path.len();
        let level = if start == 0 {
            Level::Top
        } else {
            Level::Nested
        };
        let mut planned = Vec::with_capacity(entries.len());
        for (slot, (_, value)) in schema.slots.iter().zip(entries) {
            path.truncate(start);
            path.push_str(if start == 0 { "" } else { "." });
            path.push_str(&slot.name);
            if level == Level::Top && self.is_dropped(slot, value) {
                continue;
            }
            let result = if slot.is_unset(value) {
                self.unset(slot, value, path, level)
            } else {
                self.set(slot, value, path, level)
            };
            planned.push((slot.name.clone(), self.with_own_mark(slot, result, path)));
        }
        path.truncate(start);
        Value::object(planned).with_marks(config.marks())
    }

    /// Marks the value as a whole, if the schema calls it sensitive.
    pub(crate) fn with_own_mark(&self, slot: &Slot, value: Value, path: &str) -> Value {
        if slot.about.sensitive && self.engine.has(behaviour::SENSITIVE_ATTRIBUTES) {
            return value.with_marks(&self.origins.sensitive(path));
        }
        value
    }

    /// Marks all that the schema calls sensitive, in nested blocks too.
    pub(crate) fn with_schema_marks(&self, slot: &Slot, value: Value, path: &str) -> Value {
        let Some(nested) = &slot.nested else {
            return self.with_own_mark(slot, value, path);
        };
        let marked = |block: &Value| {
            let Some(entries) = block.entries() else {
                return block.clone();
            };
            let entry = |(name, value): &Entry| {
                let value = match nested.schema.slot(name) {
                    Some(slot) => {
                        self.with_schema_marks(slot, value.clone(), &format!("{path}.{name}"))
                    }
                    None => value.clone(),
                };
                (name.clone(), value)
            };
            Value::object(entries.iter().map(entry).collect()).with_marks(block.marks())
        };
        let value = if nested.is_single() {
            marked(&value)
        } else {
            value.map_members(marked)
        };
        self.with_own_mark(slot, value, path)
    }

    fn is_dropped(&self, slot: &Slot, value: &Value) -> bool {
        let is_empty_list = slot.nested.is_none() && value.items().is_some_and(<[_]>::is_empty);
        is_empty_list
            && self.kind == Kind::Resource
            && self.engine.has(behaviour::DROPS_EMPTY_LISTS)
    }

    fn unset(&self, slot: &Slot, absent: &Value, path: &str, level: Level) -> Value {
        let (about, is_top) = (&slot.about, level == Level::Top);
        if slot.is_extra {
            let reason = format!(
                "the facts for `{}` do not have `{}`",
                self.type_name, slot.name
            );
            return self.origins.undetermined(&slot.ty, reason);
        }
        if self.kind != Kind::Resource {
            return match self.deferral {
                Some((doubt, why)) if about.computed => {
                    self.origins.deferred(path, &slot.ty, doubt, why)
                }
                // The old SDK lets a data source fill in whatever it likes.
                None if about.computed || (self.schema.legacy && is_top) => {
                    self.opaque(&slot.ty, path)
                }
                _ => absent.clone(),
            };
        }
        if *self.release.provider == *builtin::NAME {
            return (self.builtin_attribute(&slot.name)).unwrap_or_else(|| absent.clone());
        }
        let formula = if is_top {
            self.formula_when_unset(slot)
        } else {
            Ok(&about.unset)
        };
        match formula {
            Ok(Formula::Unmeasured) if about.computed => {
                self.computed(path, &slot.ty, path != "id")
            }
            Ok(Formula::Unmeasured) if !self.schema.legacy || about.required => absent.clone(),
            Ok(Formula::Unmeasured) if slot.takes_argument() => self.opaque(&slot.ty, path),
            Ok(Formula::Unmeasured) if is_top && slot.name.as_ref() != "timeouts" => {
                let reason =
                    format!("a schema does not say whether the provider computes `{path}`");
                self.origins.undetermined(&slot.ty, reason)
            }
            Ok(Formula::Null) if is_top => self.or_other_choices(absent.clone(), slot, path),
            Ok(Formula::Unmeasured | Formula::Null) => absent.clone(),
            Ok(formula) if is_top => {
                self.or_other_choices(self.follow(slot, formula, path, level), slot, path)
            }
            Ok(formula) => self.follow(slot, formula, path, level),
            Err(input) => self.lost_with(input, &slot.ty, path),
        }
    }

    fn set(&self, slot: &Slot, value: &Value, path: &mut String, level: Level) -> Value {
        let is_managed = self.kind == Kind::Resource;
        if slot.about.write_only && is_managed {
            return Value::null(slot.ty.clone());
        }
        if let Some(nested) = &slot.nested
            && value.member_count().is_some()
        {
            if nested.is_single() {
                return self.object(&nested.schema, value, path);
            }
            if value.member_count() != Some(0) {
                return self.objects(slot, value, path);
            }
        }
        if !is_managed {
            return value.clone();
        }
        let Some(given) = given(value) else {
            return value.clone();
        };
        if level == Level::Top
            && let Some(formula) = self.formula_when_set(slot, given)
        {
            return self
                .follow(slot, formula, path, level)
                .with_marks(&value.marks().without_sample());
        }
        // The old SDK takes an empty list of objects at its word.
        let is_blurred = self.schema.legacy && (slot.nested.is_none() || given != Given::Empty);
        match (given, slot.about.usually_unknown(given, is_blurred)) {
            (Given::Empty, true) => self.computed(path, &slot.ty, false),
            (Given::PartlyUnknown, true) => self
                .lost_with(value, &slot.ty, path)
                .with_marks(&value.marks_deep().without_sample()),
            (Given::Known, _) if value.as_key().is_some() => self.rewritten(slot, value),
            _ => unrefined(value),
        }
    }

    fn objects(&self, slot: &Slot, value: &Value, path: &mut String) -> Value {
        let Some(nested) = &slot.nested else {
            return value.clone();
        };
        let start = path.len();
        let mut planned = Vec::new();
        for (index, member) in value.members().enumerate() {
            let label = value.entries().map(|entries| entries[index].0.clone());
            _ = match &label {
                Some(label) => write!(path, "[{}]", quoted(label)),
                None => write!(path, "[{index}]"),
            };
            planned.push((label, self.object(&nested.schema, member, path)));
            path.truncate(start);
        }
        let planned = nested.collect(planned).with_marks(value.marks());
        match nested.nesting {
            Nesting::Set => self.with_set_cause(planned),
            _ => planned,
        }
    }

    /// A set with unknown parts has lost its size and order, which takes a step of its own.
    pub(crate) fn with_set_cause(&self, value: Value) -> Value {
        value
            .clone()
            .derived(|| Operation::Provider, self.origins.site, value.members())
    }

    fn rewritten(&self, slot: &Slot, value: &Value) -> Value {
        let rewrites = &slot.about.rewrites;
        if rewrites.is_empty() {
            return value.clone();
        }
        let text = value.as_str().map(String::from);
        let text = text.and_then(|text| {
            rewrites
                .iter()
                .try_fold(text, |text, rewrite| rewrite.apply(&text))
        });
        // Named after the text, so that a later plan can tell whether it is the same.
        let hidden = || {
            Value::opaque_call(
                Type::String,
                &format!("{}.{}", self.type_name, slot.name),
                [value],
            )
        };
        let result = text.map_or_else(hidden, Value::string);
        result.with_marks(value.marks())
    }

    /// An attribute that is unknown in a new object, and known in one that is imported.
    pub(crate) fn computed(&self, path: &str, ty: &Type, guessed: bool) -> Value {
        match self.import_id {
            Some(_) => self.opaque(ty, path),
            None => self.origins.unknown(path, ty, guessed),
        }
    }

    pub(crate) fn opaque(&self, ty: &Type, path: &str) -> Value {
        Value::opaque(ty.clone(), &format!("{}.{path}", self.address))
    }

    /// An attribute that the provider gives up on, because `input` is not wholly known.
    pub(crate) fn lost_with(&self, input: &Value, ty: &Type, path: &str) -> Value {
        let site = self.origins.site;
        let lost = Value::unknown(ty.clone()).derived(|| Operation::Provider, site, [input]);
        lost.named(|| format!("{}.{path}", self.origins.resource).into(), site)
    }
}

/// What is known about an unknown does not survive the trip to a provider and back.
fn unrefined(value: &Value) -> Value {
    match value.view() {
        // What needs no change stays shared.
        _ if !value.has_unknown() || !value.has_refinements() => value.clone(),
        View::Pending(pending) => value.retyped(pending.ty.clone()),
        _ => value.map_members(unrefined),
    }
}
