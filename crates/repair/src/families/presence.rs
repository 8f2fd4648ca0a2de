//! Carrying "this is given" from where an unknown is set to where it is tested.

use foreknown_base::behaviour;
use foreknown_base::quoting::is_identifier;
use foreknown_syntax::{ExprKind, ObjectItem};
use foreknown_value::{Type, Value};

use crate::build::{self, Built, call, conditional, name, string};
use crate::expression::Expression;
use crate::meaning::{Choice, name_of};
use crate::module_file::Block;
use crate::patch::Patch;
use crate::trail::Trail;

/// Expressions looked at for one test.
const MAX_VISITS: usize = 400;
const MAX_DEPTH: usize = 40;

/// These give something if their unknown argument is something.
const PASSING_ON: [&str; 6] = [
    "coalesce",
    "lower",
    "nonsensitive",
    "tostring",
    "trimspace",
    "try",
];

/// What the plan can know of whether a value is given.
#[derive(Clone, PartialEq)]
pub(super) enum Given {
    Always,
    Never,
    /// Nothing, but the value is known and can be tested itself.
    Unsaid,
    /// It is given if this is true, and not if it is false.
    Exactly(Built),
    /// It is given if this is true, and can be tested itself otherwise.
    AtLeast(Built),
    /// As `Exactly`, but it may be null, and then the value can be tested itself.
    Optional(Built),
}

impl Given {
    /// As the value of an optional boolean.
    fn into_flag(self) -> Built {
        match self {
            Given::Always => true.into(),
            Given::Never => false.into(),
            Given::Unsaid => build::null(),
            Given::Exactly(flag) | Given::Optional(flag) => flag,
            Given::AtLeast(condition) => conditional(condition, true, build::null()),
        }
    }

    fn is_decided(&self) -> bool {
        matches!(self, Given::Always | Given::Never | Given::Exactly(_))
    }
}

/// How a boolean is read from an object, which may lack it or be null.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Direct,
    Lookup,
    Try,
}

pub(super) struct Presence<'t, 'a> {
    trail: &'t Trail<'a>,
    access: Access,
    pub patch: Patch,
    /// The names of the new variables and attributes.
    pub added: Vec<String>,
    /// The objects that have their new attribute.
    flagged: Vec<Expression<'a>>,
    visits: usize,
    depth: usize,
}

impl<'t, 'a> Presence<'t, 'a> {
    pub fn new(trail: &'t Trail<'a>, access: Access) -> Self {
        Presence {
            trail,
            access,
            patch: Patch::default(),
            added: Vec::new(),
            flagged: Vec::new(),
            visits: 0,
            depth: 0,
        }
    }

    /// Whether `code` is given, in terms that hold beside it. The inputs that this takes go into the patch.
    pub fn of(&mut self, code: Expression<'a>) -> Option<Given> {
        self.visits += 1;
        if self.visits >= MAX_VISITS || self.depth >= MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let given = self.find(code.resolved());
        self.depth -= 1;
        given
    }

    fn find(&mut self, code: Expression<'a>) -> Option<Given> {
        if code.is_null_or_blank() {
            return Some(Given::Never);
        }
        if !code.has_unknown() {
            return Some(Given::Unsaid);
        }
        if let Some(variable) = code.as_input() {
            return self.of_input(variable);
        }
        let carried = (self.of_attribute(code))
            .or_else(|| self.of_member(code))
            .or_else(|| has_instances(code));
        if carried.is_some() {
            return carried;
        }
        if let Some(choice) = code.as_choice()
            && !choice.condition.has_unknown()
        {
            return self.of_choice(choice);
        }
        if let Some((function, arguments)) = code.as_call()
            && PASSING_ON.contains(&function)
        {
            return self.of(arguments.into_iter().find(|each| each.has_unknown())?);
        }
        let is_always_unknown = code.always(Value::has_unknown)
            || resource_of(code).is_some()
            || (code.is_movable() && code.values().iter().all(Value::has_unknown));
        is_always_unknown.then_some(Given::Always)
    }

    fn of_choice(&mut self, choice: Choice<'a>) -> Option<Given> {
        let condition = choice.condition.built();
        Some(match (self.of(choice.then)?, self.of(choice.otherwise)?) {
            (Given::Always, Given::Never) => Given::Exactly(condition),
            (Given::Never, Given::Always) => Given::Exactly(condition.negated()),
            (Given::Always, Given::Unsaid) => Given::AtLeast(condition),
            (Given::Unsaid, Given::Always) => Given::AtLeast(condition.negated()),
            (then, otherwise) if then == otherwise => then,
            (then, otherwise) if then.is_decided() && otherwise.is_decided() => Given::Exactly(
                conditional(condition, then.into_flag(), otherwise.into_flag()),
            ),
            (then, otherwise) => Given::Optional(conditional(
                condition,
                then.into_flag(),
                otherwise.into_flag(),
            )),
        })
    }

    /// `var.name` gets `var.has_name`, which the callers that pass an unknown set.
    fn of_input(&mut self, variable: Block<'a>) -> Option<Given> {
        let input = variable.label()?;
        let flag = format!("has_{input}");
        match variable.at.variable(&flag) {
            Some(declared) if is_optional_boolean(declared) => {}
            Some(_) => return None,
            None => {
                let description = format!(
                    "Whether `{input}` is given. Set this if that is known only after apply."
                );
                let block = build::optional_input(&flag, &description, name("bool"), build::null());
                self.patch.add_block_after(variable, &block);
            }
        }
        for argument in unknown_arguments(variable, &flag) {
            let value = self.of(argument)?.into_flag();
            self.patch.add_argument(argument, &flag, &value);
        }
        self.note_added(&flag);
        Some(Given::Optional(name("var").attribute(&flag)))
    }

    fn note_added(&mut self, flag: &str) {
        if !self.added.iter().any(|added| added == flag) {
            self.added.push(flag.into());
        }
    }

    /// `holder.name` gets `holder.has_name`, in the objects that set it and in the types on the way.
    fn of_attribute(&mut self, code: Expression<'a>) -> Option<Given> {
        let (holder, attribute) = holder_and_attribute(code)?;
        let flag = format!("has_{attribute}");
        let with_item = |object: Expression<'a>| Some((object, item(object, attribute)?));
        let objects = self.trail.expressions().iter().copied();
        let objects: Vec<_> = objects.filter_map(with_item).collect();
        let mut values = objects
            .iter()
            .map(|(object, item)| object.with(&item.value));
        if !values.any(|value| self.trail.involves(value)) {
            return None;
        }
        for (object, beside) in objects {
            let is_flagged = self.flagged.iter().any(|other| other.is(object));
            if is_flagged || item(object, &flag).is_some() || is_type(object) {
                continue;
            }
            self.flagged.push(object);
            let value = object.with(&beside.value);
            let given = self.of(value)?.into_flag();
            // Objects in one list or map of `any` must all have the same attributes.
            if value.has_unknown() || self.access != Access::Direct {
                self.patch.add_item(object.at, beside, &flag, &given);
            }
        }

        let mut ty = name("bool");
        if self.trail.engine_has(behaviour::OPTIONAL_ATTRIBUTES) {
            ty = call!("optional", ty);
        }
        let variables = self.trail.variables().into_iter();
        let types = variables.filter_map(|variable| variable.argument("type"));
        for (object, beside) in types.flat_map(Expression::parts).filter_map(with_item) {
            if item(object, &flag).is_none() {
                self.patch.add_item(object.at, beside, &flag, &ty);
            }
        }
        self.note_added(&flag);
        Some(Given::Optional(match self.access {
            Access::Direct => holder.attribute(&flag),
            Access::Lookup => call!("lookup", holder, string(&flag), build::null()),
            Access::Try => call!("try", holder.attribute(&flag), build::null()),
        }))
    }

    /// Among members of which only some are unknown, those are told by their keys.
    fn of_member(&mut self, code: Expression<'a>) -> Option<Given> {
        if code.always(Value::has_unknown) {
            return None;
        }
        let (collection, key) = self.collection_and_key(code)?;
        let keys = match collection.resolved().as_input() {
            Some(variable) => self.input_for_unknown_keys(variable)?,
            None => unknown_keys(collection)?,
        };
        Some(Given::AtLeast(call!(
            "contains",
            keys,
            call!("tostring", key)
        )))
    }

    /// For `each.value` or a loop's member: what it is a member of, and its key there.
    fn collection_and_key(&mut self, member: Expression<'a>) -> Option<(Expression<'a>, Built)> {
        if member.is_reference_to("each.value") {
            return Some((member.block()?.argument("for_each")?, name("each.key")));
        }
        let variable = member.expr.as_keyword()?;
        let mut loops = member.loops().into_iter().map(|(_, each)| each);
        let each = loops.find(|each| &*each.value_variable.text == variable)?;
        let key = match &each.key_variable {
            Some(key) => key.text.to_string(),
            None => member.unused_name("key"),
        };
        self.patch.bind_key(member.at, each, &key);
        Some((member.with(&each.collection), name(&key)))
    }

    fn input_for_unknown_keys(&mut self, variable: Block<'a>) -> Option<Built> {
        let input = variable.label()?;
        let flag = format!("given_{input}");
        if variable.at.variable(&flag).is_none() {
            let description = format!(
                "The keys in `{input}` whose values are given, but known only after apply."
            );
            let ty = call!("list", name("string"));
            let block = build::optional_input(&flag, &description, ty, build::tuple([]));
            self.patch.add_block_after(variable, &block);
        }
        for argument in unknown_arguments(variable, &flag) {
            self.patch
                .add_argument(argument, &flag, &unknown_keys(argument)?);
        }
        self.note_added(&flag);
        Some(name("var").attribute(&flag))
    }
}

/// If the module gives it another meaning, the comparison after apply shows that.
fn is_optional_boolean(variable: Block) -> bool {
    let is = |argument: &str, expected: Built| {
        let argument = variable.argument(argument);
        argument.is_some_and(|argument| argument.means_built(&expected))
    };
    is("type", name("bool")) && is("default", build::null())
}

/// Where callers give an unknown for an input, and do not yet set `flag`.
fn unknown_arguments<'a>(variable: Block<'a>, flag: &str) -> Vec<Expression<'a>> {
    let calls = variable.at.callers().into_iter();
    calls
        .filter(|call| call.argument(flag).is_none())
        .filter_map(|call| call.argument(variable.label()?))
        .filter(|argument| argument.has_unknown())
        .collect()
}

/// As a list of strings, if they are the same in every evaluation.
fn unknown_keys(collection: Expression) -> Option<Built> {
    let keys_in = |value: &Value| {
        let keys: Vec<String> = match value.entries() {
            Some(entries) => entries.iter().map(|(key, _)| key.to_string()).collect(),
            None => (0..value.member_count()?)
                .map(|index| index.to_string())
                .collect(),
        };
        let members = keys.iter().zip(value.members());
        let unknown = members.filter(|(_, member)| member.is_unknown());
        Some(build::tuple(unknown.map(|(key, _)| string(key))))
    };
    let value = collection.value()?;
    if matches!(value.ty(), Type::Set(_)) {
        return None;
    }
    let keys = keys_in(&value)?;
    let is_constant = collection.always(|value| keys_in(value).as_ref() == Some(&keys));
    is_constant.then_some(keys)
}

fn item<'a>(object: Expression<'a>, name: &str) -> Option<&'a ObjectItem> {
    let ExprKind::Object(items) = &object.expr.kind else {
        return None;
    };
    let has_name = |item: &&ObjectItem| item.key.as_string().is_some_and(|key| &**key == name);
    items.iter().find(has_name)
}

fn is_type(code: Expression) -> bool {
    code.block().is_some_and(|block| block.kind() == "variable")
}

/// The object and the name in `object.name`, `object["name"]` or `lookup(object, "name", …)`.
fn holder_and_attribute(code: Expression<'_>) -> Option<(Built, &str)> {
    let (holder, attribute) = match code.as_call() {
        Some(("lookup", arguments)) => {
            let key = arguments.get(1)?.expr.as_string()?;
            (arguments[0].built(), &**key)
        }
        _ if code.is_reference_to("each.value") || resource_of(code).is_some() => return None,
        _ => {
            let last = code.expr.as_reference()?.1.last()?;
            (code.before(last).built(), name_of(last)?)
        }
    };
    is_identifier(attribute).then_some((holder, attribute))
}

/// The resource or data source that a reference starts with.
fn resource_of(code: Expression<'_>) -> Option<Block<'_>> {
    let block = code.referenced_block()?;
    matches!(block.kind(), "resource" | "data").then_some(block)
}

/// `one(x[*].id)` and `try(x[0].id, null)` are given if `x` has an instance.
fn has_instances(code: Expression) -> Option<Given> {
    let ("one" | "try" | "join" | "element", arguments) = code.as_call()? else {
        return None;
    };
    let unknown = arguments.into_iter().find(|each| each.has_unknown())?;
    let resource = unknown.parts().into_iter().find_map(resource_of)?;
    resource.argument("count")?;
    Some(Given::Exactly(
        call!("length", resource.reference()).exceeds(0),
    ))
}
