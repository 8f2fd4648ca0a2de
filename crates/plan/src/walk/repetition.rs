//! The rules for `count`, `for_each` and `enabled`.

use super::expansion::{Expansion, Member, Shape, Standing};
use super::place::Place;
use crate::config::{Argument, Declared};
use crate::expr::stand_in;
use crate::limits::MAX_INSTANCES;
use crate::{Blame, Problem};
use foreknown_base::behaviour;
use foreknown_value::{Doubt, Operation, Site, Type, Value, View, convert, symbol};

/// One of the three arguments, with its value.
pub(super) struct Repetition<'a> {
    pub place: &'a Place<'a>,
    name: &'a str,
    shape: Shape,
    pub value: Value,
    pub site: Site,
}

impl Place<'_> {
    /// Expands the block that has this address in the module. `repeats`: whether `count` and
    /// `for_each` mean that in this kind of block.
    pub(super) fn expand(
        &self,
        declared: &Declared,
        address: std::fmt::Arguments,
        repeats: bool,
    ) -> Expansion {
        let label = self.walk.instance(self.instance).address_of(address).into();
        Place {
            label: &label,
            ..*self
        }
        .expand_here(declared, repeats)
    }

    fn expand_here(&self, declared: &Declared, repeats: bool) -> Expansion {
        let argument = |name| declared.argument(name).filter(|_| repeats);
        let enabled = declared.lifecycle("enabled").filter(|_| {
            !self.walk.validating && self.walk.setup.run.engine.has(behaviour::ENABLED_ARGUMENT)
        });
        let expansion = match (argument("count"), argument("for_each"), enabled) {
            (Some(_), Some(for_each), _) => {
                let lost = stand_in(for_each.site());
                let member = Member {
                    key: Some(lost.clone()),
                    value: Some(lost.clone()),
                };
                Expansion {
                    members: vec![member],
                    ..Expansion::lost(Shape::Keys, &lost, lost.clone(), Standing::Ghost)
                }
            }
            (Some(count), ..) => self.repetition(count, Shape::Count).count(),
            (_, Some(for_each), _) => self.repetition(for_each, Shape::Keys).for_each(),
            (.., Some(enabled)) => self.repetition(enabled, Shape::Single).enabled(),
            _ => Expansion::of(Shape::Single, vec![Member::default()]),
        };
        if self.walk.validating {
            let unknown = self.walk.unknown_while_validating(Type::Dynamic);
            return Expansion::lost(expansion.shape, &unknown, unknown.clone(), Standing::Real);
        }
        Expansion {
            standing: expansion.standing.max(self.standing),
            ..expansion
        }
    }

    fn repetition<'a>(&'a self, argument: Argument<'a>, shape: Shape) -> Repetition<'a> {
        let (name, value) = (&argument.attribute.name.text, self.evaluate(argument));
        Repetition {
            place: self,
            name,
            shape,
            value,
            site: self.site(argument.site()),
        }
    }
}

impl Repetition<'_> {
    pub(super) fn has(&self, behaviour: foreknown_base::Behaviour) -> bool {
        self.place.walk.setup.run.engine.has(behaviour)
    }

    pub(super) fn error(&self, detail: impl Into<String>) -> Problem {
        Problem::error(format!("Invalid {} argument", self.name), detail, self.site)
    }

    pub(super) fn refuse(&self, problem: Problem) -> Expansion {
        self.place.report(problem);
        let lost = stand_in(self.site);
        Expansion::lost(self.shape, &lost, lost.clone(), Standing::Ghost)
    }

    pub(super) fn refuse_marks(&self, may_be_sensitive: bool) -> Option<Expansion> {
        let marks = match self.has(behaviour::FOR_EACH_REFUSES_INNER_MARKS) {
            true => self.value.marks_deep(),
            false => self.value.marks().clone(),
        };
        let name = self.name;
        let problem = if marks.is_sensitive() && !may_be_sensitive {
            self.error(format!(
                "`{name}` is sensitive, and what it decides would show in the plan's addresses."
            ))
            .blaming(Blame::sensitive(&self.value))
        } else if marks.is_ephemeral()
            && !(self.shape == Shape::Count && self.has(behaviour::COUNT_MAY_BE_EPHEMERAL))
        {
            self.error(format!("`{name}` is ephemeral, but the instances must be the same in the plan and the apply.")).blaming(Blame::ephemeral(&self.value))
        } else {
            return None;
        };
        Some(self.refuse(problem))
    }

    fn converted(&self, ty: &Type) -> Result<Value, String> {
        let value = convert(&self.value, ty, self.place.walk.setup.run.engine)
            .map_err(|fault| fault.to_string())?;
        Ok(value.derived(|| Operation::Conversion, self.site, [&self.value]))
    }

    fn count(self) -> Expansion {
        let as_number = self
            .value
            .as_bool()
            .filter(|_| self.has(behaviour::LOOSE_LANGUAGE))
            .map(|on| Ok(Value::number(i64::from(on))));
        let count = match as_number.unwrap_or_else(|| self.converted(&Type::Number)) {
            Ok(count) => count,
            Err(fault) => {
                return self.refuse(Problem::error(
                    "Incorrect value type",
                    format!("`count` must be a number: {fault}."),
                    self.site,
                ));
            }
        };
        if let Some(refused) = self.refuse_marks(true) {
            return refused;
        }
        match (count.view(), count.opaque_name()) {
            (_, Some(name)) => Expansion::sample(Shape::Count, name, None),
            (View::Pending(_), _) => self.unknown(),
            (View::Number(number), _) if number.is_integer() && !number.is_negative() => {
                let count = number.to_usize().unwrap_or(usize::MAX);
                self.members(
                    count,
                    (0..count).map(|index| Member {
                        key: Some(Value::number(index)),
                        value: None,
                    }),
                )
            }
            _ => self.refuse(self.error(format!(
                "`count` must be a whole number, zero or more, and it is `{}`.",
                count.brief(40)
            ))),
        }
    }

    fn enabled(self) -> Expansion {
        if let Some(refused) = self.refuse_marks(false) {
            return refused;
        }
        let enabled = self.converted(&Type::Bool).unwrap_or(Value::NULL);
        match (enabled.as_bool(), enabled.opaque_name()) {
            (Some(on), _) => Expansion::of(Shape::Single, vec![Member::default(); usize::from(on)]),
            (_, Some(name)) => Expansion::sample(Shape::Single, name, None),
            _ if enabled.is_unknown() => self.unknown(),
            _ => self.refuse(self.error(format!(
                "`enabled` must be true or false, and it is `{}`.",
                self.value.brief(40)
            ))),
        }
    }

    pub(super) fn members(&self, count: usize, members: impl Iterator<Item = Member>) -> Expansion {
        let walk = self.place.walk;
        if walk.validating {
            return Expansion::of(self.shape, Vec::new());
        }
        let total = walk.instance_count.get().saturating_add(count);
        if total <= MAX_INSTANCES {
            walk.instance_count.set(total);
            return Expansion::of(self.shape, members.collect());
        }
        self.place.report(Problem::limit(
            format!(
                "With this `{}` there would be more than {MAX_INSTANCES} instances.",
                self.name
            ),
            self.site,
        ));
        let cause = foreknown_value::Cause::origin(
            foreknown_value::Origin::Missing("there are too many instances".into()),
            self.site,
        );
        let lost = Value::undetermined(Type::Dynamic, cause);
        Expansion::lost(self.shape, &lost, lost.clone(), Standing::Doubtful)
    }

    /// The instances depend on something that is unknown, may be, or is undetermined.
    pub(super) fn unknown(&self) -> Expansion {
        if self.place.walk.validating {
            return Expansion::of(self.shape, Vec::new());
        }
        let (name, blame) = (self.name, Blame::unknown(&self.value));
        let what = match self.shape {
            Shape::Single => "whether there is an instance",
            Shape::Count => "how many instances there are",
            Shape::Keys => "the keys of the instances",
        };
        let doubt = self.value.doubt().unwrap_or(Doubt::Unknown);
        let cause = blame.causes.first().cloned();
        let ty = if self.value.is_unknown() {
            self.value.ty().clone()
        } else {
            Type::Dynamic
        };
        let key = Value::pending(
            doubt.clone(),
            ty,
            foreknown_value::Refinements::NONE,
            cause.clone(),
        );
        match doubt {
            Doubt::Undetermined if cause.is_some_and(|cause| cause.follows_error()) => {
                Expansion::lost(
                    self.shape,
                    &key,
                    key.retyped(Type::Dynamic),
                    Standing::Ghost,
                )
            }
            Doubt::Undetermined => {
                let detail = format!(
                    "A plan must know {what}, and foreknown cannot tell whether this `{name}` is known."
                );
                self.place.report(
                    Problem::inconclusive(
                        format!("Cannot tell whether {name} is known"),
                        detail,
                        self.site,
                    )
                    .blaming(blame),
                );
                Expansion::lost(
                    self.shape,
                    &key,
                    key.retyped(Type::Dynamic),
                    Standing::Doubtful,
                )
            }
            Doubt::UnknownIf(input) | Doubt::Opaque(input) => {
                // The name of an opaque value spells out what it was computed from.
                let shown = if self.place.walk.setup.run.secrecy.hides(&self.value) {
                    "a sensitive value".into()
                } else {
                    symbol::display(&input)
                };
                let detail = format!(
                    "A plan must know {what}. This fails if `{shown}` picks the unknown value, and plans if it does not."
                );
                self.place.report(
                    Problem::inconclusive(
                        format!("Fails if {shown} makes {name} unknown"),
                        detail,
                        self.site,
                    )
                    .blaming(blame),
                );
                let element = (!matches!(self.value.ty(), Type::Set(_)))
                    .then(|| self.value.ty().element().unwrap_or(&Type::Dynamic));
                Expansion::sample(self.shape, input, element)
            }
            Doubt::Unknown => {
                let mut problem = self
                    .error(format!(
                        "A plan must know {what}, but this `{name}` is known only after apply."
                    ))
                    .blaming(blame);
                if self.has(behaviour::LOOSE_LANGUAGE) {
                    problem.summary = "value of 'count' cannot be computed".into();
                }
                self.place.report(problem);
                Expansion::lost(self.shape, &key, stand_in(self.site), Standing::Ghost)
            }
        }
    }
}
