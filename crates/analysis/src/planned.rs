use foreknown_report::PlannedValue;
use foreknown_syntax::ordering::inserted;
use foreknown_value::{Doubt, Value, View, symbol};

/// Values are shared, so written out they may be far larger than they are in memory.
pub(crate) const MAX_WRITTEN_SIZE: u32 = 1_000_000;
/// What is no larger than this is always written.
const SMALL: u32 = 16;

/// How much more may be written out. What does not fit is written as undetermined.
pub(crate) struct Room {
    left: u32,
    pub is_exceeded: bool,
}

impl Room {
    pub fn new() -> Room {
        Room {
            left: MAX_WRITTEN_SIZE,
            is_exceeded: false,
        }
    }

    pub fn value(&mut self, value: &Value) -> PlannedValue {
        match self.left.checked_sub(value.size()) {
            _ if value.size() <= SMALL => {}
            Some(left) => self.left = left,
            None => {
                self.is_exceeded = true;
                return PlannedValue::Undetermined;
            }
        }
        planned_value(value)
    }

    /// Each attribute of a resource instance fits or not on its own.
    pub fn instance(&mut self, value: &Value) -> PlannedValue {
        match value.entries() {
            Some(entries) => PlannedValue::Map(inserted(
                entries
                    .iter()
                    .map(|(name, member)| (name.to_string(), self.value(member))),
            )),
            None => self.value(value),
        }
    }
}

pub(crate) fn planned_value(value: &Value) -> PlannedValue {
    match value.view() {
        // The members of a sample are not the real ones, but its unknowns must still show.
        _ if value.marks().is_sample() && !value.has_unknown() => PlannedValue::Opaque,
        View::Null => PlannedValue::Null,
        View::Bool(value) => PlannedValue::Bool(value),
        View::Number(number) => PlannedValue::Number(number.to_string()),
        View::String(text) => PlannedValue::String(text.to_string()),
        View::Symbolic(_) => PlannedValue::Opaque,
        View::List(items) | View::Set(items) | View::Tuple(items) => {
            PlannedValue::List(items.iter().map(planned_value).collect())
        }
        View::Map(entries) | View::Object(entries) => {
            PlannedValue::Map(inserted(entries.iter().map(|(key, member)| {
                (symbol::display(key).into_owned(), planned_value(member))
            })))
        }
        View::Pending(pending) => match pending.doubt {
            Doubt::Opaque(_) => PlannedValue::Opaque,
            Doubt::Unknown | Doubt::UnknownIf(_) => PlannedValue::Unknown,
            Doubt::Undetermined => PlannedValue::Undetermined,
        },
    }
}
