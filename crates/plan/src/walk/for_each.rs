//! What `for_each` takes, and the members that it gives.

use foreknown_base::behaviour;
use foreknown_value::{Marks, Type, Value, View};

use super::expansion::{Expansion, Member, Standing};
use super::repetition::Repetition;
use crate::{Blame, Problem};

impl Repetition<'_> {
    pub(super) fn for_each(self) -> Expansion {
        if let Some(refused) = self.refuse_marks(false) {
            return refused;
        }
        let (value, ty) = (&self.value, self.value.ty());
        let fits = ty.is_mapping() || ty.is_dynamic() || matches!(ty, Type::Set(_));
        let is_excused = value.is_undetermined()
            || (value.is_unknown()
                && self.place.walk.validating
                && !self.has(behaviour::FOR_EACH_TYPE_VALIDATED));
        if value.is_null() {
            return self.refuse(self.error("`for_each` is null. For no instances, give it `{}`."));
        }
        if !fits && !is_excused {
            let advice = match ty.is_sequence() {
                true if value.has_unknown() && !value.is_unknown() => {
                    " Its members are not all known, so give them known keys: `{ for i, v in LIST : i => v }`."
                }
                true => " Wrap a list of strings in `toset`.",
                false => "",
            };
            let problem = self.error(format!(
                "`for_each` takes a map or a set of strings, and this is a {}.{advice}",
                ty.describe()
            ));
            return self.refuse(if value.is_unknown() && !self.place.walk.validating {
                problem.blaming(Blame::unknown(value))
            } else {
                problem
            });
        }
        let members = value.as_sample(true);
        let mut expansion = match members.view() {
            View::Pending(_) => return self.unknown(),
            View::Set(_) if members.has_unknown() && !self.is_untyped_too_early() => {
                return self.unknown();
            }
            View::Set(keys) => match self.fault_in_set(ty, keys) {
                Some(problem) => return self.refuse(problem),
                None => self.members(
                    keys.len(),
                    keys.iter()
                        .map(|key| key.retyped(Type::String))
                        .map(|key| Member {
                            key: Some(key.clone()),
                            value: Some(key),
                        }),
                ),
            },
            _ => {
                let entries = members.entries().unwrap_or_default();
                self.members(
                    entries.len(),
                    entries.iter().map(|(key, value)| Member {
                        key: Some(Value::string(key.clone())),
                        value: Some(value.clone()),
                    }),
                )
            }
        };
        if let Some(name) = members
            .marks()
            .sample_name()
            .filter(|_| !expansion.is_lost())
        {
            (expansion.standing, expansion.marks) = (Standing::Sample, Marks::sample(name.clone()));
        }
        if value.marks().is_private() && !expansion.is_lost() {
            self.keep_private(&mut expansion);
        }
        expansion
    }

    /// The engine allows a value from the environment here, and its keys become addresses.
    fn keep_private(&self, expansion: &mut Expansion) {
        let secrecy = &self.place.walk.setup.run.secrecy;
        for member in &mut expansion.members {
            member.key = member.key.take().map(|key| secrecy.private(key));
            member.value = member.value.take().map(|value| secrecy.private(value));
            if let Some(key) = &member.key {
                secrecy.note_instance_key(key);
            }
        }
        expansion.marks.add(&Marks::private());
    }

    fn is_untyped_too_early(&self) -> bool {
        self.place.walk.validating
            && self.has(behaviour::UNTYPED_SET_REFUSED)
            && self.value.ty().element().is_some_and(Type::is_dynamic)
            && !self.value.has_undetermined()
    }

    fn fault_in_set(&self, ty: &Type, keys: &[Value]) -> Option<Problem> {
        let element = ty.element()?;
        let has_own_headline = self.has(behaviour::FOR_EACH_SET_HEADLINE);
        let detail = match element {
            _ if keys.is_empty() && has_own_headline => return None,
            Type::Dynamic if self.is_untyped_too_early() => "Terraform 0.12 checks this set before the types of resources and untyped variables are known. Build a map with a `for` expression.".into(),
            Type::String | Type::Dynamic if keys.iter().any(Value::is_null) => {
                "The set given to `for_each` holds a null, which cannot be a key.".into()
            }
            Type::String | Type::Dynamic => return None,
            _ => format!(
                "A set for `for_each` must hold strings, and this is a {}. Build a map with a `for` expression.",
                ty.describe()
            ),
        };
        Some(if has_own_headline {
            Problem::error("Invalid for_each set argument", detail, self.site)
        } else {
            self.error(detail)
        })
    }
}
