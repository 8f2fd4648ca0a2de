//! Carrying "this is given" from where an unknown is set to where it is tested.

use foreknown_base::behaviour;
use foreknown_syntax::{ExprKind, ObjectItem, StepKind};
use foreknown_value::{Value, quoted};

use crate::expression::Expression;
use crate::module_file::{ModuleFile, Section};
use crate::patch::Patch;
use crate::trail::Trail;

/// Expressions looked at for one test.
const MAX_VISITS: usize = 400;
const MAX_DEPTH: usize = 40;

/// How a boolean is read from an object, which may lack it or be null.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Direct,
    Lookup,
    Try,
}

pub(super) struct Presence<'f, 'a> {
    trail: &'f Trail<'a>,
    access: Access,
    pub patch: Patch,
    /// The names of the new variables and attributes.
    pub added: Vec<String>,
    marked: Vec<Expression<'a>>,
    visits: usize,
    depth: usize,
}

impl<'f, 'a> Presence<'f, 'a> {
    pub fn new(trail: &'f Trail<'a>, access: Access) -> Self {
        Presence {
            trail,
            access,
            patch: Patch::default(),
            added: Vec::new(),
            marked: Vec::new(),
            visits: 0,
            depth: 0,
        }
    }

    /// An expression that, beside `code`, is true if that is given, false if it is not, and null to
    /// say that the value itself can be tested.
    pub fn of(&mut self, code: Expression<'a>) -> Option<String> {
        (self.visits, self.depth) = (self.visits + 1, self.depth + 1);
        let found = (self.visits < MAX_VISITS && self.depth < MAX_DEPTH)
            .then(|| self.find(code.resolved()))?;
        self.depth -= 1;
        found
    }

    fn find(&mut self, code: Expression<'a>) -> Option<String> {
        if !code.has_unknown() {
            let is_nothing = code.expr.kind == ExprKind::Null
                || code.expr.as_string().is_some_and(|text| text.is_empty());
            return Some(if is_nothing { "false" } else { "null" }.into());
        }
        if let Some(name) = code.name_in("var").filter(|_| code.at.node != 0) {
            return self.of_variable(code, name);
        }
        if let Some(flag) = self
            .of_attribute(code)
            .or_else(|| self.of_member(code))
            .or_else(|| has_instances(code))
        {
            return Some(flag);
        }
        match (&code.expr.kind, code.as_call()) {
            (ExprKind::Conditional(choice), _) if !code.with(&choice.condition).has_unknown() => {
                let condition = code.with(&choice.condition);
                let (then, otherwise) = (
                    self.of(code.with(&choice.then))?,
                    self.of(code.with(&choice.otherwise))?,
                );
                Some(match (&*then, &*otherwise) {
                    ("true", "false") => condition.operand(),
                    ("false", "true") => format!("!{}", condition.operand()),
                    ("null", "true") => format!("!{} ? true : null", condition.operand()),
                    _ if then == otherwise => then,
                    _ => format!("{} ? {then} : {otherwise}", condition.text()),
                })
            }
            (
                _,
                Some((
                    "coalesce" | "try" | "tostring" | "trimspace" | "lower" | "nonsensitive",
                    arguments,
                )),
            ) => self.of(arguments
                .into_iter()
                .find(|argument| argument.has_unknown())?),
            _ => (code.always(Value::has_unknown)
                || is_attribute_of_resource(code)
                || (code.is_movable() && code.values().iter().all(Value::has_unknown)))
            .then(|| "true".into()),
        }
    }

    fn of_variable(&mut self, code: Expression<'a>, name: &str) -> Option<String> {
        let (variable, flag) = (
            code.at.section(&format!("var.{name}"))?,
            format!("has_{name}"),
        );
        let description = quoted(&format!(
            "Whether `{name}` is given. Set this if that is known only after apply."
        ));
        match code.at.section(&format!("var.{flag}")) {
            Some(other) => (other.argument("description")?.text() == description).then_some(())?,
            None => {
                let block = format!(
                    "variable \"{flag}\" {{\n  description = {description}\n  type        = bool\n  default     = null\n}}"
                );
                self.patch.add_block_after(variable, &block);
            }
        }
        for argument in unknown_arguments(code.at, name, &flag) {
            let value = self.of(argument)?;
            self.patch.add_argument(argument, &flag, &value);
        }
        Some(format!("var.{}", self.note(flag)))
    }

    fn note(&mut self, flag: String) -> String {
        if !self.added.contains(&flag) {
            self.added.push(flag.clone());
        }
        flag
    }

    /// `holder.name` gets `holder.has_name`, in the objects that set it and in the types on the way.
    fn of_attribute(&mut self, code: Expression<'a>) -> Option<String> {
        let (holder, name) = holder_and_name(code)?;
        let flag = format!("has_{name}");
        let sets = |object: Expression<'a>| Some((object, item(object, &name)?));
        let objects: Vec<_> = self
            .trail
            .expressions()
            .iter()
            .copied()
            .filter_map(sets)
            .collect();
        objects
            .iter()
            .find(|(object, item)| self.trail.involves(object.with(&item.value)))?;
        for (object, beside) in objects {
            if item(object, &flag).is_none()
                && !self.marked.iter().any(|other| other.is(object))
                && !is_type(object)
            {
                self.marked.push(object);
                let value = self.of(object.with(&beside.value))?;
                // Objects in one list or map of `any` must all have the same attributes.
                if object.with(&beside.value).has_unknown() || self.access != Access::Direct {
                    self.patch.add_item(object.at, beside, &flag, &value);
                }
            }
        }
        let ty = if self.trail.engine_has(behaviour::OPTIONAL_ATTRIBUTES) {
            "optional(bool)"
        } else {
            "bool"
        };
        let types = self
            .trail
            .variables()
            .into_iter()
            .filter_map(|variable| variable.argument("type"));
        for (object, beside) in types
            .flat_map(Expression::parts)
            .filter_map(sets)
            .filter(|(object, _)| item(*object, &flag).is_none())
        {
            self.patch.add_item(object.at, beside, &flag, ty);
        }
        let flag = self.note(flag);
        Some(match self.access {
            Access::Direct => format!("{holder}.{flag}"),
            Access::Lookup => format!("lookup({holder}, \"{flag}\", null)"),
            Access::Try => format!("try({holder}.{flag}, null)"),
        })
    }

    /// Among members of which only some are unknown, those are told by their keys.
    fn of_member(&mut self, code: Expression<'a>) -> Option<String> {
        (!code.always(Value::has_unknown)).then_some(())?;
        let (collection, key) = match code.expr.as_keyword() {
            Some(name) => {
                let (_, each) = code
                    .loops()
                    .into_iter()
                    .find(|(_, each)| &*each.value_variable.text == name)?;
                let key = each
                    .key_variable
                    .as_ref()
                    .map_or_else(|| code.unused_name("key"), |key| key.text.to_string());
                if each.key_variable.is_none() {
                    self.patch
                        .insert(code.at, each.value_variable.span.start, &format!("{key}, "));
                }
                (code.with(&each.collection), key)
            }
            None if code.text() == "each.value" => {
                (code.section()?.argument("for_each")?, "each.key".into())
            }
            None => return None,
        };
        let keys = match collection
            .resolved()
            .name_in("var")
            .filter(|_| code.at.node != 0)
        {
            Some(name) => {
                let flag = format!("given_{name}");
                let description = format!(
                    "The keys in `{name}` whose values are given, but known only after apply."
                );
                if code.at.section(&format!("var.{flag}")).is_none() {
                    let block = format!(
                        "variable \"{flag}\" {{\n  description = \"{description}\"\n  type        = list(string)\n  default     = []\n}}"
                    );
                    self.patch
                        .add_block_after(code.at.section(&format!("var.{name}"))?, &block);
                }
                for argument in unknown_arguments(code.at, name, &flag) {
                    self.patch
                        .add_argument(argument, &flag, &unknown_keys(argument)?);
                }
                format!("var.{}", self.note(flag))
            }
            None => unknown_keys(collection)?,
        };
        Some(format!("contains({keys}, tostring({key})) ? true : null"))
    }
}

/// Where callers give an unknown for the input `name`, and do not yet set `flag`.
fn unknown_arguments<'a>(module: ModuleFile<'a>, name: &str, flag: &str) -> Vec<Expression<'a>> {
    let calls = module
        .callers()
        .into_iter()
        .filter(|call| call.argument(flag).is_none());
    let arguments = calls.filter_map(|call| call.argument(name));
    arguments
        .filter(|argument| argument.has_unknown())
        .collect()
}

/// As a list of strings, if they are the same in every evaluation.
fn unknown_keys(collection: Expression) -> Option<String> {
    let keys = |value: &Value| {
        let names: Vec<String> = match value.entries() {
            Some(entries) => entries.iter().map(|(key, _)| quoted(key)).collect(),
            None => (0..value.member_count()?)
                .map(|index| format!("\"{index}\""))
                .collect(),
        };
        let unknown = names
            .into_iter()
            .zip(value.members())
            .filter(|(_, member)| member.is_unknown());
        Some(format!(
            "[{}]",
            unknown.map(|(name, _)| name).collect::<Vec<_>>().join(", ")
        ))
    };
    let first = keys(
        &collection
            .value()
            .filter(|value| !matches!(value.ty(), foreknown_value::Type::Set(_)))?,
    )?;
    collection
        .always(|value| keys(value).as_ref() == Some(&first))
        .then_some(first)
}

fn item<'a>(object: Expression<'a>, name: &str) -> Option<&'a ObjectItem> {
    let ExprKind::Object(items) = &object.expr.kind else {
        return None;
    };
    items
        .iter()
        .find(|item| item.key.as_string().is_some_and(|key| &**key == name))
}

fn is_type(code: Expression) -> bool {
    code.section()
        .is_some_and(|section| section.kind() == "variable")
}

/// The object and the name in `object.name`, `object["name"]` or `lookup(object, "name", …)`.
fn holder_and_name(code: Expression<'_>) -> Option<(&str, String)> {
    if let Some(("lookup", arguments)) = code.as_call() {
        return Some((
            arguments.first()?.text(),
            arguments.get(1)?.expr.as_string()?.to_string(),
        ));
    }
    let (_, steps) = code
        .expr
        .as_reference()
        .filter(|_| code.text() != "each.value" && !is_attribute_of_resource(code))?;
    let name = match &steps.last()?.kind {
        StepKind::Attribute(name) => name,
        StepKind::Index(key) => key.as_string()?,
        StepKind::Splat(_) => return None,
    };
    Some((code.before(steps.last()?), name.to_string()))
        .filter(|_| foreknown_value::path_step(name).starts_with('.'))
}

fn resource_of(code: Expression<'_>) -> Option<Section<'_>> {
    let (root, steps) = code.expr.as_reference()?;
    let names = steps
        .iter()
        .take(if &**root == "data" { 2 } else { 1 })
        .map(|step| step.as_attribute().map(|name| format!(".{name}")));
    code.at
        .section(&format!("{root}{}", names.collect::<Option<String>>()?))
        .filter(|section| matches!(section.kind(), "resource" | "data"))
}

fn is_attribute_of_resource(code: Expression) -> bool {
    resource_of(code).is_some()
}

/// `one(x[*].id)` and `try(x[0].id, null)` are given if `x` has an instance.
fn has_instances(code: Expression) -> Option<String> {
    let (_, arguments) = code
        .as_call()
        .filter(|(name, _)| matches!(*name, "one" | "try" | "join" | "element"))?;
    let resource = arguments
        .into_iter()
        .find(|argument| argument.has_unknown())?
        .parts()
        .into_iter()
        .find_map(resource_of)?;
    resource
        .argument("count")
        .map(|_| format!("length({}) > 0", resource.address()))
}
