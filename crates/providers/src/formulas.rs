//! Working out an attribute from its measured formula.

use foreknown_value::{Entry as Pair, Number, Type, Value, View};

use crate::facts::{Case, Entry, Formula, Given, Input, Member, Piece};
use crate::instance::Level;
use crate::{Instance, Slot};

pub(crate) const ATTRIBUTION_LABEL: &str = "goog-terraform-provisioned";
/// How much of two members is compared, to tell whether one repeats the other.
const REPEAT_TEXT: usize = 4096;

/// The state in which a value is given; `None` for null and false.
pub(crate) fn given(value: &Value) -> Option<Given> {
    Some(match value.view() {
        View::Null | View::Bool(false) => return None,
        _ if value.is_unknown() => Given::Unknown,
        _ if value.has_unknown() => Given::PartlyUnknown,
        _ if value.as_str() == Some("") || value.member_count() == Some(0) => Given::Empty,
        _ => Given::Known,
    })
}

/// Why a formula gives no value of its own.
enum Stop<'a> {
    Unknown(&'a Value),
    Opaque,
}

impl<'a> Instance<'a> {
    pub(crate) fn input(&self, input: &Input) -> Option<&'a Value> {
        match input {
            Input::Argument(name) => self.config.get(name).filter(|value| !value.is_null()),
            Input::Setting(path) => self.settings.get(path),
            Input::Choice(name, word) => {
                self.config.get(name).filter(|value| match value.as_bool() {
                    Some(flag) => word.parse() == Ok(flag),
                    None => value.as_str() == Some(word),
                })
            }
        }
    }

    /// The cases about other inputs that hold, each with its input.
    fn holding<'s>(&self, slot: &'s Slot) -> impl Iterator<Item = (&'s Case, &'a Value)> {
        slot.about.cases.iter().filter_map(|case| {
            let value = self.input(&case.input)?;
            let holds = match (given(value), case.given, &case.input) {
                (_, _, Input::Choice(..)) => true,
                (actual, wanted, _) if actual == Some(wanted) => true,
                // Settings were measured only while known. The formula sees to the rest.
                (actual, _, Input::Setting(_)) => actual != Some(Given::Empty),
                _ => false,
            };
            holds.then_some((case, value))
        })
    }

    /// The error is an unknown input that makes the attribute unknown.
    pub(crate) fn formula_when_unset<'s>(&self, slot: &'s Slot) -> Result<&'s Formula, &'a Value> {
        let mut chosen = &slot.about.unset;
        if *chosen == Formula::Unknown
            && let Some(input) = self.unknown_source(slot)
        {
            return Err(input);
        }
        for (case, value) in self.holding(slot) {
            match (&case.then, case.given) {
                (Formula::Unknown, Given::Unknown | Given::PartlyUnknown) => return Err(value),
                (Formula::Unknown, Given::Known) => return Ok(&case.then),
                // Having nothing in one input says little when another has something.
                (_, Given::Empty) if !std::ptr::eq(chosen, &slot.about.unset) => {}
                (then, _) => chosen = then,
            }
        }
        Ok(chosen)
    }

    /// An argument that would make the attribute known, were it known itself. No case records
    /// that, since the attribute is unknown without the argument too.
    fn unknown_source(&self, slot: &Slot) -> Option<&'a Value> {
        let cases = &slot.about.cases;
        let sources = cases
            .iter()
            .filter(|case| case.given == Given::Known && matches!(case.input, Input::Argument(_)));
        sources.into_iter().find_map(|source| {
            let value = self
                .input(&source.input)
                .filter(|value| value.has_unknown())?;
            let has_own_case =
                |case: &Case| case.input == source.input && Some(case.given) == given(value);
            (!cases.iter().any(has_own_case)).then_some(value)
        })
    }

    pub(crate) fn formula_when_set<'s>(&self, slot: &'s Slot, given: Given) -> Option<&'s Formula> {
        let holds = |case: &&Case| match &case.input {
            Input::Argument(name) => **name == *slot.name && case.given == given,
            Input::Choice(name, _) => **name == *slot.name && self.input(&case.input).is_some(),
            Input::Setting(_) => false,
        };
        slot.about.cases.iter().find(holds).map(|case| &case.then)
    }

    /// Where an opaque argument chooses among cases, the attribute may be any of them.
    pub(crate) fn or_other_choices(&self, usual: Value, slot: &Slot, path: &str) -> Value {
        let others = slot
            .about
            .cases
            .iter()
            .filter_map(|case| match &case.input {
                Input::Choice(name, _) => Some((self.config.get(name)?.opaque_name()?, &case.then)),
                _ => None,
            });
        let others: Vec<_> = others
            .map(|(chooser, then)| (chooser, self.follow(slot, then, path, Level::Top)))
            .collect();
        let Some((chooser, _)) = others.first() else {
            return usual;
        };
        let candidates: Vec<&Value> = others
            .iter()
            .map(|(_, value)| value)
            .chain([&usual])
            .collect();
        Value::one_of(&candidates, chooser, &format!("{}.{path}", self.address))
    }

    pub(crate) fn follow(&self, slot: &Slot, formula: &Formula, path: &str, level: Level) -> Value {
        // Each case was measured alone, so the entries that several add are put together here.
        let merged = match formula {
            Formula::Entries(entries) if level == Level::Top && !slot.about.cases.is_empty() => {
                let others = self.holding(slot).filter_map(|(case, _)| match &case.then {
                    Formula::Entries(entries) => Some(entries),
                    _ => None,
                });
                Some(Formula::Entries(
                    others.flatten().chain(entries).cloned().collect(),
                ))
            }
            _ => None,
        };
        match self.evaluate(merged.as_ref().unwrap_or(formula), &slot.ty, path, None) {
            Ok(value) => value,
            Err(Stop::Unknown(input)) => self.lost_with(input, &slot.ty, path),
            Err(Stop::Opaque) => self.opaque(&slot.ty, path),
        }
    }

    fn evaluate(
        &self,
        formula: &Formula,
        ty: &Type,
        path: &str,
        member: Option<&'a Value>,
    ) -> Result<Value, Stop<'a>> {
        Ok(match formula {
            Formula::Null => Value::null(ty.clone()),
            Formula::Unknown | Formula::Unmeasured => self.computed(path, ty, false),
            Formula::Opaque => self.opaque(ty, path),
            Formula::Bool(flag) => Value::bool(*flag),
            Formula::Number(text) => Value::number(Number::parse(text).ok_or(Stop::Opaque)?),
            Formula::Text(pieces) => self.text(pieces, member)?,
            Formula::Sequence(members) => self.sequence(members, ty, path)?,
            Formula::Entries(entries) => self.entries(entries, ty, path, member)?,
        })
    }

    fn text(&self, pieces: &[Piece], member: Option<&'a Value>) -> Result<Value, Stop<'a>> {
        let mut text = String::new();
        for piece in pieces {
            let value = match piece {
                Piece::Literal(literal) => {
                    text.push_str(literal);
                    continue;
                }
                Piece::Member => member,
                Piece::Input(input) => self.input(input),
            };
            match (value, piece) {
                (Some(value), _) if value.is_unknown() => return Err(Stop::Unknown(value)),
                (Some(value), _) => text.push_str(value.as_key().ok_or(Stop::Opaque)?),
                (None, Piece::Input(Input::Setting(name))) => {
                    text.push_str(
                        self.setting_from_environment(name)
                            .as_key()
                            .ok_or(Stop::Opaque)?,
                    );
                }
                (None, _) => return Err(Stop::Opaque),
            }
        }
        Ok(Value::string(text))
    }

    /// A provider takes from its environment what its block leaves out.
    pub(crate) fn setting_from_environment(&self, name: &str) -> Value {
        Value::opaque(
            Type::String,
            &format!("provider.{}.{name}", self.release.provider),
        )
    }

    /// A collection whose every member is at hand; `None` if it is not given.
    fn collection(&self, input: &Input) -> Result<Option<&'a Value>, Stop<'a>> {
        match self.input(input) {
            Some(value) if value.is_unknown() || (value.has_unknown() && self.schema.legacy) => {
                Err(Stop::Unknown(value))
            }
            Some(value) if value.is_opaque() || value.marks().is_sample() => Err(Stop::Opaque),
            found => Ok(found),
        }
    }

    fn sequence(&self, members: &[Member], ty: &Type, path: &str) -> Result<Value, Stop<'a>> {
        let element = ty.element().unwrap_or(&Type::Dynamic);
        let mut values = Vec::new();
        let mut add = |formula, member| {
            let path = format!("{path}[{}]", values.len());
            self.evaluate(formula, element, &path, member)
                .map(|value| values.push(value))
        };
        let mut sample = None;
        for member in members {
            match member {
                Member::One(formula) => add(formula, None)?,
                Member::Each(input, formula) => match self.collection(input) {
                    // The unknown parts of each member would be lost in a value that is opaque as a whole.
                    Err(Stop::Opaque) => {
                        let opaque = self.input(input).ok_or(Stop::Opaque)?;
                        sample = Some(opaque.as_sample().marks().clone());
                    }
                    found => found?
                        .iter()
                        .flat_map(|all| all.members())
                        .try_for_each(|one| add(formula, Some(one)))?,
                },
            }
        }
        if let Some(name) = sample.as_ref().and_then(|marks| marks.sample_name()) {
            let marks = foreknown_value::Marks::sample(name.clone());
            return Ok(self.gather(values, ty).with_marks(&marks));
        }
        Ok(self.gather(values, ty))
    }

    pub(crate) fn gather(&self, values: Vec<Value>, ty: &Type) -> Value {
        match ty {
            Type::List(element) => Value::list((**element).clone(), values),
            Type::Set(element) => {
                self.with_set_cause(Value::set((**element).clone(), without_repeats(values)))
            }
            _ => Value::tuple(values),
        }
    }

    fn entries(
        &self,
        entries: &[Entry],
        ty: &Type,
        path: &str,
        member: Option<&'a Value>,
    ) -> Result<Value, Stop<'a>> {
        let mut pairs: Vec<Pair> = Vec::new();
        let mut inputs: Vec<&Input> = Vec::new();
        for entry in entries {
            match entry {
                // Settings sort first, so a resource's own entries win.
                Entry::All(input) => {
                    if let Err(place) = inputs.binary_search(&input) {
                        inputs.insert(place, input);
                    }
                }
                Entry::One(key, _) if key == ATTRIBUTION_LABEL && self.declines_attribution() => {}
                Entry::One(key, formula) => {
                    let ty = match ty {
                        Type::Object(object) => object.attribute(key),
                        _ => ty.element(),
                    };
                    let (ty, path) = (ty.unwrap_or(&Type::Dynamic), format!("{path}.{key}"));
                    pairs.push((
                        key.as_str().into(),
                        self.evaluate(formula, ty, &path, member)?,
                    ));
                }
            }
        }

        for input in inputs {
            let given = self
                .collection(input)?
                .and_then(Value::entries)
                .unwrap_or_default();
            let given = given.iter().filter(|(_, value)| !value.is_null());
            pairs.extend(given.map(|(key, value)| (key.clone(), value.clone().unmarked())));
        }
        Ok(match ty {
            Type::Map(element) => Value::map((**element).clone(), pairs),
            _ => Value::object(pairs),
        })
    }

    fn declines_attribution(&self) -> bool {
        self.settings
            .get("add_terraform_attribution_label")
            .and_then(Value::as_bool)
            == Some(false)
    }
}

/// A set keeps members with unknown parts apart, but a provider makes one for each distinct input.
fn without_repeats(mut values: Vec<Value>) -> Vec<Value> {
    let mut seen = std::collections::BTreeSet::new();
    values.retain(|value| !value.has_unknown() || seen.insert(value.to_text(REPEAT_TEXT)));
    values
}
