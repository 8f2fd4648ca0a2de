//! Giving causes to unknowns and marks, as they are made and as they are passed on.

use std::rc::Rc;

use foreknown_base::{AttributePath, PathStep};

use crate::collection::{Items, flag};
use crate::value::Repr;
use crate::{Cause, Doubt, Operation, Origin, Site, StepKind, Value, View};

/// A step points back to at most this many others.
const MAX_SOURCES: usize = 16;
/// A value with more unknown parts than this is passed on without a step for each.
const MAX_NAMED_PARTS: u32 = 256;

impl Value {
    /// The result of an operation, with a cause for each fresh unknown and mark in it. Those
    /// unknowns also take their doubt from the operands: from an undetermined one comes an undetermined one.
    pub fn derived<'a>(
        self,
        operation: impl FnOnce() -> Operation,
        site: Site,
        operands: impl IntoIterator<Item = &'a Value>,
    ) -> Value {
        let needs_cause = self.has_flag(flag::FRESH) || self.marks.lacks_cause();
        if !needs_cause && self.marks.change_cause().is_none() {
            return self;
        }
        let operation = operation();
        if !needs_cause {
            let marks = self
                .marks
                .with_change_step(|| StepKind::Carries(operation), site);
            return Value { marks, ..self };
        }
        let origin = || Cause::origin(Origin::Operation(operation.clone()), site);
        let marks = self
            .marks
            .map_causes(|cause| Some(cause.cloned().unwrap_or_else(origin)));
        let operands: Vec<&Value> = operands.into_iter().collect();
        let (doubt, from) = blame(&operands);
        let kind = if from.is_empty() {
            StepKind::Origin(Origin::Operation(operation.clone()))
        } else if spreads(&operation, &operands) {
            StepKind::Spreads(operation.clone())
        } else {
            StepKind::Carries(operation.clone())
        };
        let cause = Cause::new(kind, site, Some(self.clone()), from);
        let earlier_set = operands.iter().find_map(|operand| operand.set_cause());
        Value {
            marks,
            ..self.with_causes(&doubt, &cause, &operation, earlier_set)
        }
    }

    /// Gives every fresh unknown in it this doubt and cause.
    fn with_causes(
        &self,
        doubt: &Doubt,
        cause: &Cause,
        operation: &Operation,
        earlier_set: Option<&Cause>,
    ) -> Value {
        if !self.has_flag(flag::FRESH) {
            return self.clone();
        }
        if let Some(pending) = self.as_pending() {
            let doubt = if pending.doubt == Doubt::Unknown {
                doubt
            } else {
                &pending.doubt
            };
            return self.with_cause(doubt, cause.clone());
        }
        let value =
            self.map_members(|member| member.with_causes(doubt, cause, operation, earlier_set));
        match &value.repr {
            Repr::Set(items) if items.cause.is_none() && items.hides_its_shape() => {
                let (kind, from) = match earlier_set {
                    Some(earlier) => (StepKind::Carries(operation.clone()), vec![earlier.clone()]),
                    None => (StepKind::Spreads(operation.clone()), value.causes()),
                };
                value.with_cause(
                    doubt,
                    Cause::new(kind, cause.site, Some(value.clone()), from),
                )
            }
            _ => value,
        }
    }

    /// For an unknown or a set.
    fn with_cause(&self, doubt: &Doubt, cause: Cause) -> Value {
        let value = match self.view() {
            View::Pending(old) => Value::pending(
                doubt.clone(),
                old.ty.clone(),
                old.refinements.clone(),
                Some(cause),
            ),
            View::Set(members) => Repr::Set(Rc::new(Items::of_set(
                members.to_vec(),
                self.ty().clone(),
                Some(cause),
            )))
            .into(),
            _ => return self.clone(),
        };
        Value {
            marks: self.marks.clone(),
            ..value
        }
    }

    /// The same value, unknown only for some values of the opaque called `name`.
    pub fn unknown_only_if(&self, name: &Rc<str>) -> Value {
        match self.as_pending() {
            _ if !self.has_certain_unknown() => self.clone(),
            Some(old) => {
                let doubt = Doubt::UnknownIf(name.clone());
                let value = Value::pending(
                    doubt,
                    old.ty.clone(),
                    old.refinements.clone(),
                    old.cause.clone(),
                );
                Value {
                    marks: self.marks.clone(),
                    ..value
                }
            }
            None => self.map_members(|member| member.unknown_only_if(name)),
        }
    }

    /// The same value, with a step in each chain to say that it is kept under this name.
    pub fn named(self, name: impl FnOnce() -> Rc<str>, site: Site) -> Value {
        let summary = self.summary();
        let marks = &self.marks;
        let has_cause =
            marks.is_sensitive() || marks.is_ephemeral() || marks.change_cause().is_some();
        if summary.unknowns > MAX_NAMED_PARTS || (summary.unknowns == 0 && !has_cause) {
            return self;
        }
        let name = name();
        let kind = || StepKind::Named {
            name: name.clone(),
            path: AttributePath::default(),
        };
        let marks =
            marks.map_causes(|cause| Some(Cause::new(kind(), site, None, vec![cause?.clone()])));
        let marks = marks.with_change_step(kind, site);
        Value {
            marks,
            ..self.named_at(&name, &mut Vec::new(), site)
        }
    }

    fn named_at(&self, name: &Rc<str>, path: &mut Vec<PathStep>, site: Site) -> Value {
        if !self.has_unknown() {
            return self.clone();
        }
        let mut index = 0;
        let value = self.map_members(|member| {
            index += 1;
            if !member.has_unknown() {
                return member.clone();
            }
            path.push(match self.entries() {
                Some(_) if self.marks.is_secret() => PathStep::Hidden,
                Some(entries) => PathStep::Key(entries[index - 1].0.clone()),
                None => PathStep::Index(index - 1),
            });
            let member = member.named_at(name, path, site);
            path.pop();
            member
        });
        let Some(earlier) = self.own_cause() else {
            return value;
        };
        let kind = StepKind::Named {
            name: name.clone(),
            path: path.as_slice().into(),
        };
        let doubt = self
            .as_pending()
            .map_or(&Doubt::Unknown, |pending| &pending.doubt);
        value.with_cause(
            doubt,
            Cause::new(kind, site, Some(self.clone()), vec![earlier.clone()]),
        )
    }

    /// Why it is unknown as a whole, or why a set's shape is.
    pub fn own_cause(&self) -> Option<&Cause> {
        self.as_pending()
            .and_then(|pending| pending.cause.as_ref())
            .or_else(|| self.set_cause())
    }

    fn set_cause(&self) -> Option<&Cause> {
        match &self.repr {
            Repr::Set(items) => items.cause.as_ref(),
            _ => None,
        }
    }

    /// The causes of its unknown parts, or the first few. Undetermined parts come first.
    pub fn causes(&self) -> Vec<Cause> {
        blame(&[self]).1
    }

    /// The doubt of something computed from all its unknown parts.
    pub fn doubt(&self) -> Option<Doubt> {
        self.has_unknown().then(|| blame(&[self]).0)
    }

    fn collect_causes(&self, wanted: u8, causes: &mut Vec<Cause>) {
        if causes.len() >= MAX_SOURCES || !self.has_flag(wanted) {
            return;
        }
        match self.own_cause() {
            Some(cause)
                if causes
                    .iter()
                    .any(|seen| seen.identity() == cause.identity()) => {}
            Some(cause) => causes.push(cause.clone()),
            None => self
                .members()
                .for_each(|member| member.collect_causes(wanted, causes)),
        }
    }

    fn first_doubt(&self, wanted: u8) -> Option<&Doubt> {
        match self.as_pending() {
            _ if !self.has_flag(wanted) => None,
            Some(pending) => Some(&pending.doubt),
            None => self.members().find_map(|member| member.first_doubt(wanted)),
        }
    }
}

/// An operand that is unknown as a whole explains a result better than one with an unknown inside.
fn blame(operands: &[&Value]) -> (Doubt, Vec<Cause>) {
    let is_whole = |operand: &&Value| operand.is_unknown() || operand.set_cause().is_some();
    let only_whole = operands.iter().any(is_whole);
    let blamed = || {
        operands
            .iter()
            .filter(move |operand| !only_whole || is_whole(operand))
    };
    for wanted in [flag::UNDETERMINED, flag::UNKNOWN, flag::UNKNOWN_IF] {
        if let Some(doubt) = blamed().find_map(|operand| operand.first_doubt(wanted)) {
            let mut causes = Vec::new();
            blamed().for_each(|operand| operand.collect_causes(wanted, &mut causes));
            return (doubt.clone(), causes);
        }
    }
    (Doubt::Unknown, Vec::new())
}

/// Whether something known went in, and was lost with the unknown.
fn spreads(operation: &Operation, operands: &[&Value]) -> bool {
    let is_lost = |operand: &&Value| operand.is_unknown() || operand.set_cause().is_some();
    let known = || operands.iter().filter(|operand| !is_lost(operand));
    let first_is_lost = operands.first().is_some_and(is_lost);
    match operation {
        Operation::Conditional
        | Operation::Template
        | Operation::ObjectKey
        | Operation::Dynamic => true,
        Operation::Operator("==" | "!=" | "&&" | "||") => true,
        Operation::Operator(_) => false,
        Operation::Index | Operation::Splat | Operation::For => !first_is_lost,
        Operation::Conversion | Operation::Provider => known().next().is_some(),
        Operation::Function(name) => match &**name {
            "lookup" | "element" | "try" | "can" => !first_is_lost,
            "format" | "coalesce" => known().next().is_some(),
            _ => known().any(|operand| operand.member_count().is_some_and(|count| count > 0)),
        },
    }
}
