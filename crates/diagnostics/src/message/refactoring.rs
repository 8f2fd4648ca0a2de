//! `import`, `moved`, `removed` and `replace_triggered_by`.

use std::rc::Rc;

use foreknown_base::{Code, Engine, behaviour};
use foreknown_value::ConvertError;

use super::table::{by_product, messages};

messages! {
    pub enum RefactoringMessage(engine);

    ImportInChildModule => Code::InvalidImport,
        "Invalid import configuration",
        "Only the root module may have `import` blocks.";
    ImportNeedsIdOrIdentity => Code::InvalidImport,
        "Invalid import block",
        "An `import` block needs either `id` or `identity`.";
    ImportTargetNotStatic => Code::InvalidImport,
        "Invalid expression",
        "`to` must be a plain address, with constant keys.";
    ImportTargetNotManaged => Code::InvalidImport,
        "Invalid import address",
        "`to` must be the address of a managed resource.";
    DuplicateImport { address: Rc<str> } => Code::InvalidImport,
        format!(r#"Duplicate import configuration for "{address}""#),
        "Another `import` block has the same target.";
    ImportForEachNotACollection => Code::InvalidImport,
        ImportPart::ForEach.headline(engine),
        "An import's `for_each` must be a collection.";
    WrongImportIdType { error: ConvertError } => Code::InvalidImport,
        "Incorrect value type",
        format!("An import's `id` must be a string: {error}.");
    EmptyImportId => Code::InvalidImport,
        ImportPart::Id.headline(engine),
        "An import's `id` cannot be null or empty.";
    SensitiveImportId => Code::InvalidImport,
        ImportPart::Id.headline(engine),
        "An import's `id` cannot be sensitive.";
    WrongImportKeyType => Code::InvalidImport,
        ImportPart::Key.headline(engine),
        "A key must be a string or a number.";
    UnknownInImport { part: ImportPart } => Code::UnknownImport,
        part.headline(engine),
        format!("{} must be known during the plan, but it is known only after apply.", part.subject());
    UndeterminedInImport { part: ImportPart } => Code::UndeterminedValue,
        "Cannot tell whether an import is known",
        format!("{} must be known during the plan, and it may not be.", part.subject());
    /// `instance` is `None` while validating, when only blocks are looked for.
    MissingImportTarget { instance: Option<Rc<str>> } => Code::MissingImportTarget,
        match instance {
            _ if engine.has(behaviour::ONE_IMPORT_TARGET_HEADLINE) => {
                "Configuration for import target does not exist"
            }
            Some(_) => "Cannot import to non-existent resource address",
            None => "Import block target does not exist",
        },
        match instance {
            Some(address) => format!("The plan has no instance `{address}`."),
            None => "No `resource` block has this address.".into(),
        };

    EndpointNotStatic => Code::InvalidMove,
        "Invalid expression",
        "This must be a plain address, with constant keys.";
    EndpointNotAnAddress => Code::InvalidMove,
        "Invalid address",
        "This must be the address of a resource or a module.";
    MoveBetweenKinds => Code::InvalidMove,
        r#"Invalid "moved" addresses"#,
        "`from` and `to` must both be resources, or both be modules.";
    RedundantMove => Code::InvalidMove,
        "Redundant move statement",
        "`from` and `to` are the same.";
    MovedStillExists { from: String, to: String } => Code::InvalidMove,
        "Moved object still exists",
        format!("`{from}` is still in the configuration, so it cannot have moved to `{to}`.");
    AmbiguousMove => Code::InvalidMove,
        "Ambiguous move statements",
        "Another `moved` block has the same `from` or the same `to`.";
    CyclicMoves { from: String } => Code::InvalidMove,
        "Cyclic dependency in move statements",
        format!("The `moved` blocks lead from `{from}` back to it.");
    RemovedDataSource => Code::InvalidMove,
        by_product(engine, "Data source address not allowed", "Data source address is not allowed"),
        "A data source needs no `removed` block: delete its own.";
    RemovedResourceWithKey => Code::InvalidMove,
        by_product(
            engine,
            "Resource instance keys not allowed",
            "Resource instance address with keys is not allowed",
        ),
        "`removed` takes a whole resource, without a key.";
    RemovedModuleWithKey => Code::InvalidMove,
        by_product(
            engine,
            "Module instance keys not allowed",
            "Module instance address with keys is not allowed",
        ),
        "`removed` takes a whole module, without a key.";
    RemovedStillExists { kind: Removable, from: String } => Code::InvalidMove,
        match kind {
            Removable::Module => "Removed module still exists",
            Removable::Resource => {
                by_product(engine, "Removed resource still exists", "Removed resource block still exists")
            }
        },
        format!("A `removed` block names `{from}`, which is still in the configuration.");

    TriggerNotManaged => Code::InvalidTrigger,
        "Invalid reference in replace_triggered_by expression",
        "Only managed resources can trigger a replacement. Wrap other values in a `terraform_data`.";
    /// `module` is empty for the root.
    MissingTrigger { address: Rc<str>, module: Rc<str> } => Code::InvalidTrigger,
        format!(
            "no change found for {address} in {}",
            if module.is_empty() { "the root module" } else { module }
        ),
        format!("`replace_triggered_by` names `{address}`, and the plan has no such instance.");
}

/// What a `removed` block can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removable {
    Resource,
    Module,
}

/// The parts of an `import` block that are evaluated, and must be known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportPart {
    ForEach,
    Id,
    /// An instance key in `to`.
    Key,
}

impl ImportPart {
    fn headline(self, engine: Engine) -> &'static str {
        match self {
            ImportPart::ForEach => "Invalid for_each argument",
            ImportPart::Id => "Invalid import id argument",
            ImportPart::Key => by_product(
                engine,
                "Invalid expression",
                "Import block 'to' address contains an invalid key",
            ),
        }
    }

    fn subject(self) -> &'static str {
        match self {
            ImportPart::ForEach => "An import's `for_each`",
            ImportPart::Id => "An import's `id`",
            ImportPart::Key => "A key in an import's `to`",
        }
    }
}

impl RefactoringMessage {
    pub(super) fn is_about_for_each(&self) -> bool {
        match self {
            RefactoringMessage::UnknownInImport { part } => *part == ImportPart::ForEach,
            other => *other == RefactoringMessage::ImportForEachNotACollection,
        }
    }

    pub(super) fn obstacle(&self) -> Option<String> {
        match self {
            RefactoringMessage::UndeterminedInImport { .. } => {
                Some("an `import` may need a value that is known only after apply".into())
            }
            _ => None,
        }
    }
}
