//! The `terraform` block.

use foreknown_base::{Constraint, Flavour, Site, Version, behaviour};
use foreknown_diagnostics::BlockMessage;

use super::declared::{Argument, Declared};
use super::file_names::is_override;
use super::reader::Allowed::{Always, With};
use super::reader::{BlockReader, BodySchema};
use super::requirements::RequiredProviders;

const SCHEMA: BodySchema = BodySchema {
    arguments: &[
        Always("required_version"),
        Always("experiments"),
        Always("language"),
    ],
    blocks: &[
        Always("required_providers"),
        Always("backend"),
        Always("cloud"),
        Always("provider_meta"),
        With("state_store", behaviour::STATE_STORE),
        With("encryption", behaviour::STATE_ENCRYPTION),
    ],
};

/// What all the `terraform` blocks of a module say together.
#[derive(Debug, Default)]
pub struct TerraformSettings {
    pub engine_constraints: Vec<String>,
    pub providers: RequiredProviders,
    /// The headers of the blocks that a module may have only once.
    first_required_providers: Option<Site>,
    first_backend: Option<Site>,
}

impl TerraformSettings {
    pub(super) fn read(&mut self, declared: &Declared, reader: &mut BlockReader) {
        reader.check_block(declared, &SCHEMA);
        if let Some(argument) = declared.argument("required_version") {
            self.read_engine_constraint(argument, reader);
        }
        if let Some(argument) = declared.argument("experiments") {
            if reader.has(behaviour::EXPERIMENTS_REFUSED) {
                refuse_experiments(argument, reader);
            } else if reader.has(behaviour::ONE_EXPERIMENT) {
                check_early_experiments(argument, reader);
            }
        }
        for (file, block) in declared.blocks() {
            self.refuse_second(&block.kind.text, Site::new(file, block.header), reader);
            if &*block.kind.text == "required_providers" {
                self.providers.read(file, block, reader);
            }
        }
    }

    fn refuse_second(&mut self, kind: &str, header: Site, reader: &mut BlockReader) {
        let (first, message) = match kind {
            "required_providers" if reader.has(behaviour::PROVIDER_SOURCES) => (
                &mut self.first_required_providers,
                BlockMessage::SecondRequiredProviders,
            ),
            "backend" => (&mut self.first_backend, BlockMessage::SecondBackend),
            _ => return,
        };
        let file = reader.run.source(header.file);
        if file.is_some_and(|file| is_override(&file.path)) {
            return;
        }
        match *first {
            Some(first) => reader.duplicate(message, first, header),
            None => *first = Some(header),
        }
    }

    fn read_engine_constraint(&mut self, argument: Argument, reader: &mut BlockReader) {
        let Some(text) = reader.text(Some(argument)) else {
            return;
        };
        let constraint = match Constraint::parse(&text, Flavour::Module) {
            Ok(constraint) => constraint,
            Err(error) => {
                reader.error(
                    BlockMessage::InvalidVersionConstraint { error },
                    argument.site(),
                );
                return;
            }
        };
        self.engine_constraints.push(text.to_string());
        let (major, minor, patch) = reader.run.engine.release;
        if !constraint.allows(&Version::new(major.into(), minor.into(), patch.into())) {
            reader.error(
                BlockMessage::EngineNotAllowed { constraint: text },
                argument.site(),
            );
        }
    }
}

fn check_early_experiments(argument: Argument, reader: &mut BlockReader) {
    for member in reader.static_list(argument) {
        let message = match member.as_keyword() {
            Some("variable_validation") if reader.has(behaviour::VARIABLE_VALIDATION) => {
                BlockMessage::ValidationExperimentConcluded
            }
            Some("variable_validation") | None => continue,
            Some(_) => BlockMessage::UnknownExperiment,
        };
        reader.error(message, Site::new(argument.file, member.span));
    }
}

fn refuse_experiments(argument: Argument, reader: &mut BlockReader) {
    let mut names_optional = false;
    argument.expr().walk(&mut |expr| {
        names_optional |= expr.as_keyword() == Some("module_variable_optional_attrs");
    });
    let message = if names_optional && reader.has(behaviour::OPTIONAL_EXPERIMENT_CONCLUDED) {
        BlockMessage::OptionalExperimentConcluded
    } else {
        BlockMessage::ExperimentsRefused
    };
    reader.error(message, argument.site());
}
