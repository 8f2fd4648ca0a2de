//! The `terraform` block, and OpenTofu's `language`.

use std::rc::Rc;

use foreknown_base::{Constraint, FileId, Flavour, Site, Version, behaviour};
use foreknown_diagnostics::BlockMessage;
use foreknown_syntax::Body;

use super::declared::{Argument, Declared, OwnedArgument};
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
        With("encryption", behaviour::STATE_ENCRYPTION),
    ],
};
const LANGUAGE: BodySchema = BodySchema {
    arguments: &[Always("edition"), Always("experiments")],
    blocks: &[Always("compatible_with")],
};

/// What all the `terraform` blocks of a module say together.
#[derive(Debug, Default)]
pub struct TerraformSettings {
    pub engine_constraints: Vec<String>,
    pub providers: RequiredProviders,
    /// The arguments of OpenTofu's key providers, which it evaluates before the plan.
    pub(crate) key_arguments: Vec<OwnedArgument>,
    /// Checked once no override can replace them.
    required_versions: Vec<OwnedArgument>,
    /// The headers of the blocks that a module may have only once.
    first_required_providers: Option<Site>,
    first_backend: Option<Site>,
    first_cloud: Option<Site>,
}

impl TerraformSettings {
    /// Takes the blocks of override files after all others.
    pub(super) fn read(&mut self, declared: &Declared, reader: &mut BlockReader) {
        reader.check_block(declared, &SCHEMA);
        let (file, overrides) = (declared.file.id, is_override(&declared.file.path));
        let is_for_terraform = reader.has(behaviour::LANGUAGE_BLOCK);
        if let Some(argument) = declared.argument("required_version")
            && (!is_for_terraform || declared.file.path.contains(".tofu"))
        {
            if overrides {
                self.required_versions
                    .retain(|earlier| earlier.as_argument().file == file);
            }
            self.required_versions.push(argument.kept());
        }
        if !is_for_terraform {
            check_experiments(declared, reader);
            check_edition(declared.argument("language"), "TF2021", reader);
        }
        for (file, block) in declared.blocks() {
            if !overrides {
                self.refuse_second(&block.kind.text, Site::new(file, block.header), reader);
            }
            match &*block.kind.text {
                "required_providers" => {
                    if overrides {
                        self.providers.forget_those_in(block);
                    }
                    self.providers.read(file, block, reader);
                }
                "encryption" => self.read_encryption(file, &block.body),
                _ => {}
            }
        }
    }

    pub(super) fn read_language(&mut self, declared: &Declared, reader: &mut BlockReader) {
        reader.check_block(declared, &LANGUAGE);
        check_edition(declared.argument("edition"), "tofu2024", reader);
        if let Some(argument) = declared.argument("experiments") {
            for member in reader.static_list(argument) {
                let site = Site::new(argument.file, member.span);
                reader.error(BlockMessage::NoExperiments, site);
            }
        }
        for (file, block) in declared.blocks_of("compatible_with") {
            let constraint = Argument::of(file, block, "opentofu");
            self.required_versions
                .extend(constraint.map(Argument::kept));
        }
    }

    /// Checks what takes every block to tell.
    pub(super) fn finish(&mut self, reader: &mut BlockReader) {
        for argument in std::mem::take(&mut self.required_versions) {
            let allowed = check_required_version(argument.as_argument(), reader);
            self.engine_constraints
                .extend(allowed.map(|text| text.to_string()));
        }
        if let (Some(backend), Some(cloud)) = (self.first_backend, self.first_cloud) {
            reader.duplicate(BlockMessage::BackendAndCloud, cloud, backend);
        }
    }

    fn read_encryption(&mut self, file: FileId, body: &Body) {
        for provider in body.blocks_of("key_provider") {
            let attributes = provider.body.attributes.iter();
            self.key_arguments
                .extend(attributes.map(|attribute| Argument { file, attribute }.kept()));
        }
    }

    fn refuse_second(&mut self, kind: &str, header: Site, reader: &mut BlockReader) {
        let (first, message) = match kind {
            "required_providers" if reader.has(behaviour::PROVIDER_SOURCES) => (
                &mut self.first_required_providers,
                BlockMessage::SecondRequiredProviders,
            ),
            "backend" => (&mut self.first_backend, BlockMessage::SecondBackend),
            "cloud" => (&mut self.first_cloud, BlockMessage::SecondCloud),
            _ => return,
        };
        match *first {
            Some(first) => reader.duplicate(message, first, header),
            None => *first = Some(header),
        }
    }
}

/// Gives the constraint's text, if it is one.
fn check_required_version(argument: Argument, reader: &mut BlockReader) -> Option<Rc<str>> {
    let (text, site) = (reader.text(Some(argument))?, argument.site());
    let constraint = match Constraint::parse(&text, Flavour::Module) {
        Ok(constraint) if constraint.is_empty() => {
            reader.error(BlockMessage::EmptyRequiredVersion, site);
            return None;
        }
        Ok(constraint) => constraint,
        Err(error) => {
            reader.error(BlockMessage::InvalidVersionConstraint { error }, site);
            return None;
        }
    };
    let (major, minor, patch) = reader.run.engine.release;
    if constraint.names_a_prerelease() && reader.has(behaviour::PRERELEASE_NOT_REQUIRABLE) {
        reader.error(BlockMessage::PrereleaseRequired, site);
    } else if !constraint.allows(&Version::new(major.into(), minor.into(), patch.into())) {
        let constraint = text.clone();
        reader.error(BlockMessage::EngineNotAllowed { constraint }, site);
    }
    Some(text)
}

fn check_edition(argument: Option<Argument>, only: &'static str, reader: &mut BlockReader) {
    if let Some(argument) = argument
        && argument.expr().as_keyword().is_some_and(|it| it != only)
    {
        reader.error(BlockMessage::UnsupportedEdition { only }, argument.site());
    }
}

fn check_experiments(declared: &Declared, reader: &mut BlockReader) {
    let Some(argument) = declared.argument("experiments") else {
        return;
    };
    if reader.has(behaviour::EXPERIMENTS_REFUSED) {
        refuse_experiments(argument, reader);
    } else if reader.has(behaviour::ONE_EXPERIMENT) {
        check_early_experiments(argument, reader);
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
