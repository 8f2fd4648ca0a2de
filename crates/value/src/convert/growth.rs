//! Optional attributes can make a value far larger than it was given, so conversion has a limit.

use super::{Changed, ConvertError};
use crate::{Cause, Origin, Site, Type, Value};

/// The size of the members that have been made anew for one collection.
#[derive(Default)]
pub(super) struct Growth(u32);

impl Growth {
    pub fn counted(&mut self, member: Changed) -> Changed {
        if let Ok(Some(member)) = &member {
            self.0 = self.0.saturating_add(member.size());
        }
        if self.0 <= Value::MAX_SIZE {
            return member;
        }
        let mut error = ConvertError::new("");
        error.is_too_large = true;
        Err(error)
    }
}

/// What stands for `value` when it would grow past the limit.
pub(super) fn too_large(value: &Value, ty: Type) -> Value {
    let reason = format!(
        "a converted value is past foreknown's limit of {} values",
        Value::MAX_SIZE
    );
    let cause = Cause::origin(Origin::Missing(reason.into()), Site::default());
    Value::undetermined(ty, cause).with_marks(value.marks())
}
