//! The engine's own provider: `terraform_data` and `terraform_remote_state`.

use std::rc::Rc;

use foreknown_base::{Engine, behaviour};
use foreknown_value::{Refinements, Type, Value};

use crate::Instance;
use crate::facts::{
    About, Block, Field, Formula, Kind, Outcome, Recomputed, Shape, TypeFacts, Update,
};

pub(crate) const NAME: &str = "terraform";

pub(crate) fn facts(kind: Kind, type_name: &str, engine: Engine) -> Option<TypeFacts> {
    let field = |name: &str, shape, [required, optional, computed]: [bool; 3]| {
        let (name, unset) = (name.into(), Formula::Null);
        Field::attribute(
            About {
                name,
                required,
                optional,
                computed,
                unset,
                ..About::default()
            },
            shape,
        )
    };
    let (required, optional, computed) = (
        [true, false, false],
        [false, true, false],
        [false, false, true],
    );
    let fields = match (kind, type_name) {
        (Kind::Resource, "terraform_data") if engine.has(behaviour::TERRAFORM_DATA) => vec![
            field("id", Shape::String, computed),
            with_update(
                field("input", Shape::Any, optional),
                Outcome::InPlace,
                &["output"],
            ),
            field("output", Shape::Any, computed),
            with_update(
                field("triggers_replace", Shape::Any, optional),
                Outcome::Replace,
                &[],
            ),
        ],
        (Kind::Data, "terraform_remote_state") => vec![
            field("backend", Shape::String, required),
            field("config", Shape::Any, optional),
            field("defaults", Shape::Any, optional),
            field("outputs", Shape::Any, computed),
            field("workspace", Shape::String, optional),
        ],
        (Kind::Settings, _) => Vec::new(),
        _ => return None,
    };
    Some(TypeFacts {
        legacy: false,
        block: Rc::new(Block::new(fields)),
    })
}

/// For an argument whose every edit does the same.
fn with_update(mut field: Field, outcome: Outcome, recomputes: &[&str]) -> Field {
    let recomputed = |name: &&str| Recomputed {
        attribute: (*name).into(),
        only_if: None,
    };
    field.about.extensions.update = Some(Box::new(Update {
        changed: outcome,
        added: outcome,
        removed: outcome,
        unknown: outcome,
        partly_unknown: outcome,
        recomputes: recomputes.iter().map(recomputed).collect(),
        ..Update::default()
    }));
    field
}

impl Instance<'_> {
    /// The computed attributes of `terraform_data`.
    pub(crate) fn builtin_attribute(&self, name: &str) -> Option<Value> {
        let input = self.config.get("input")?;
        Some(match (name, self.import_id) {
            // A trigger differs from the imported null, so the object is replaced at once.
            ("id", Some(id)) if self.config.get("triggers_replace")?.is_null() => id.clone(),
            ("id", _) => (self.origins.unknown("id", &Type::String, false))
                .refined(Refinements::NOT_NULL, self.engine),
            ("output", _) if input.is_null() => Value::NULL,
            ("output", _) => self.origins.unknown("output", input.ty(), false),
            _ => return None,
        })
    }
}
