//! The `terraform` block.

use std::rc::Rc;

use foreknown_base::{Constraint, Flavour, Version, behaviour};

use foreknown_syntax::Block;

use super::folder::is_override;
use super::reading::Reading;
use super::requirements::RequiredProviders;
use super::{Argument, Declared, site};

#[derive(Debug, Default)]
pub(crate) struct Settings {
    pub engine_constraints: Vec<String>,
    pub providers: RequiredProviders,
    /// The kinds of block that a module may have only once, and has.
    seen: Vec<Rc<str>>,
}

impl Settings {
    pub(super) fn read(&mut self, declared: &Declared, reading: &mut Reading) {
        let is_opentofu = reading.has(behaviour::OPENTOFU_WORDING);
        let arguments = [
            ("required_version", true),
            ("experiments", true),
            ("language", true),
        ];
        let blocks = [
            ("required_providers", true),
            ("backend", true),
            ("cloud", true),
            ("provider_meta", true),
            ("state_store", !is_opentofu),
            ("encryption", is_opentofu),
        ];
        reading.allow(declared, &arguments, &blocks);
        if let Some(argument) = declared.argument("required_version") {
            self.read_engine_constraint(argument, reading);
        }
        if let Some(argument) = declared.argument("experiments") {
            if reading.has(behaviour::EXPERIMENTS_REFUSED) {
                refuse_experiments(argument, reading);
            } else if reading.has(behaviour::ONE_EXPERIMENT) {
                check_early_experiments(argument, reading);
            }
        }
        for (file, block) in declared.blocks() {
            self.refuse_second(file, block, reading);
            if &*block.kind.text == "required_providers" {
                self.providers.read(file, block, reading);
            }
        }
    }

    fn refuse_second(&mut self, file: u32, block: &Block, reading: &mut Reading) {
        let kind = &block.kind.text;
        let summary = match &**kind {
            _ if reading
                .run
                .source(file)
                .is_some_and(|file| is_override(&file.path)) =>
            {
                return;
            }
            "required_providers" if reading.has(behaviour::PROVIDER_SOURCES) => {
                "Duplicate required providers configuration"
            }
            "backend" if reading.has(behaviour::BACKEND_HEADLINE_QUOTES) => {
                "Duplicate 'backend' configuration block"
            }
            "backend" => "Duplicate backend configuration",
            _ => return,
        };
        if self.seen.contains(kind) {
            let detail = format!("A module may have only one `{kind}` block, in all its files.");
            reading.error(summary, detail, site(file, block.header));
        } else {
            self.seen.push(kind.clone());
        }
    }

    fn read_engine_constraint(&mut self, argument: Argument, reading: &mut Reading) {
        let Some(text) = reading.text(Some(argument)) else {
            return;
        };
        let engine = reading.run.engine;
        let (major, minor, patch) = engine.release;
        match Constraint::parse(&text, Flavour::Module) {
            Err(fault) => {
                return reading.error(
                    "Invalid version constraint",
                    fault.to_string(),
                    argument.site(),
                );
            }
            Ok(constraint)
                if constraint.allows(&Version::new(major.into(), minor.into(), patch.into())) => {}
            Ok(_) => {
                let summary = format!("Unsupported {} Core version", engine.product.title());
                let detail = format!(
                    "This module needs `{text}`, and the chosen engine is {}. Choose another release.",
                    engine.version()
                );
                reading.error(summary, detail, argument.site());
            }
        }
        self.engine_constraints.push(text.to_string());
    }
}

fn check_early_experiments(argument: Argument, reading: &mut Reading) {
    for member in reading.static_list(Some(argument)) {
        let (summary, detail) = match member.as_keyword() {
            Some("variable_validation") if reading.has(behaviour::MODULE_REPETITION) => (
                "Experiment has concluded",
                "Validations need no experiment from Terraform 0.13 on.",
            ),
            Some("variable_validation") | None => continue,
            Some(_) => (
                "Unknown experiment keyword",
                "This release has no such experiment. Optional attributes need Terraform 0.14 or later.",
            ),
        };
        reading.error(summary, detail, site(argument.file, member.span));
    }
}

fn refuse_experiments(argument: Argument, reading: &mut Reading) {
    let mut names_optional = false;
    argument.expr().walk(&mut |expr| {
        names_optional |= expr.as_keyword() == Some("module_variable_optional_attrs")
    });
    let summary = match names_optional && reading.has(behaviour::OPTIONAL_EXPERIMENT_CONCLUDED) {
        true => "Experiment has concluded",
        false => "Module uses experimental features",
    };
    let detail = "Only alpha builds take `experiments`. Optional attributes need none from Terraform 1.3 on.";
    reading.error(summary, detail, argument.site());
}
