use std::rc::Rc;

use foreknown_base::behaviour;
use foreknown_syntax::{Block, ExprKind};

use super::reading::Reading;
use super::{Argument, Declared, ProviderName, ProviderReference, site};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Managed,
    Data,
    Ephemeral,
}

impl Mode {
    /// What its addresses start with.
    pub fn prefix(self) -> &'static str {
        match self {
            Mode::Managed => "",
            Mode::Data => "data.",
            Mode::Ephemeral => "ephemeral.",
        }
    }
}

/// A `resource`, `data` or `ephemeral` block.
#[derive(Clone, Debug)]
pub struct Resource {
    pub mode: Mode,
    pub type_name: Rc<str>,
    pub name: Rc<str>,
    /// Within its module: `aws_vpc.main`, `data.aws_ami.base`.
    pub address: Rc<str>,
    pub declared: Declared,
    pub(crate) provider: ProviderReference,
    /// The `check` block that it is in.
    pub check: Option<Rc<str>>,
}

impl Resource {
    /// Arguments that the engine reads itself, and the provider never sees.
    pub const META_ARGUMENTS: [&str; 4] = ["count", "for_each", "provider", "depends_on"];
    pub const META_BLOCKS: [&str; 3] = ["lifecycle", "provisioner", "connection"];

    /// Its `precondition` or `postcondition` blocks, each with its file.
    pub fn rules<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = (u32, &'a Block)> {
        let lifecycles = self.declared.blocks_of("lifecycle");
        lifecycles
            .flat_map(move |(file, block)| block.body.blocks_of(kind).map(move |rule| (file, rule)))
    }

    pub(super) fn read(
        mode: Mode,
        declared: Declared,
        check: Option<Rc<str>>,
        reading: &mut Reading,
    ) -> Resource {
        let what = match mode {
            Mode::Managed => "resource",
            Mode::Data => "data resource",
            Mode::Ephemeral => "ephemeral resource",
        };
        let type_name = reading.name(
            &declared,
            0,
            if mode == Mode::Data {
                "data source"
            } else {
                "resource type"
            },
        );
        let name = reading.name(&declared, 1, what);
        reading.one_repetition(&declared);
        for (file, block) in declared.blocks_of("locals") {
            let summary = format!(
                "Reserved block type name in {} block",
                if mode == Mode::Data {
                    "data"
                } else {
                    "resource"
                }
            );
            reading.error(
                summary,
                "`locals` belongs at the top level of a file.",
                site(file, block.kind.span),
            );
        }
        for (index, (file, block)) in declared.blocks_of("lifecycle").enumerate() {
            match index {
                0 => read_lifecycle(mode, what, file, block, reading),
                _ => reading.error(
                    "Duplicate lifecycle block",
                    "A resource may have only one.",
                    site(file, block.header),
                ),
            }
        }
        for (file, block) in declared.overriding_lifecycles() {
            read_lifecycle(mode, what, file, block, reading);
        }
        if reading.has(behaviour::PROVISIONERS_CHECKED) {
            refuse_removed_provisioners(&declared, reading);
        }
        let provider = declared
            .argument("provider")
            .and_then(|written| ProviderReference::read(written.file, written.expr(), reading));
        Resource {
            address: format!("{}{type_name}.{name}", mode.prefix()).into(),
            provider: provider.unwrap_or_else(|| ProviderReference {
                name: ProviderName::implied_by(&type_name),
                key: None,
                site: declared.header(),
            }),
            mode,
            type_name,
            name,
            declared,
            check,
        }
    }
}

fn read_lifecycle(mode: Mode, what: &str, file: u32, block: &Block, reading: &mut Reading) {
    let has_conditions = reading.has(behaviour::CONDITIONS);
    let arguments = [
        ("create_before_destroy", true),
        ("prevent_destroy", true),
        ("ignore_changes", true),
        ("replace_triggered_by", has_conditions),
        ("enabled", reading.has(behaviour::ENABLED_ARGUMENT)),
    ];
    let blocks = [
        ("precondition", has_conditions),
        ("postcondition", has_conditions),
        ("action_trigger", reading.has(behaviour::ACTIONS)),
    ];
    reading.allow_nested(file, &block.body, &arguments, &blocks);
    for rule in block
        .body
        .blocks
        .iter()
        .filter(|rule| rule.kind.text.ends_with("condition"))
    {
        reading.rule(file, rule);
    }
    for attribute in &block.body.attributes {
        let argument = Argument { file, attribute };
        match &*attribute.name.text {
            "enabled" => {}
            name if mode != Mode::Managed => {
                let detail = format!("`{name}` applies only to managed resources.");
                reading.error(
                    format!("Invalid {what} lifecycle argument"),
                    detail,
                    argument.name_site(),
                );
            }
            "create_before_destroy" | "prevent_destroy" => _ = reading.flag(Some(argument)),
            "ignore_changes" if attribute.value.as_keyword() != Some("all") => {
                _ = reading.static_list(Some(argument))
            }
            "replace_triggered_by" => read_triggers(argument, reading),
            _ => {}
        }
    }
}

fn refuse_removed_provisioners(declared: &Declared, reading: &mut Reading) {
    for (file, block) in declared.blocks_of("provisioner") {
        if let Some(name @ ("chef" | "habitat" | "puppet" | "salt-masterless")) = block.label(0) {
            reading.error(
                format!(r#"The "{name}" provisioner has been removed"#),
                "Only `file`, `local-exec` and `remote-exec` are built in.",
                site(file, block.header),
            );
        }
    }
}

fn read_triggers(argument: Argument, reading: &mut Reading) {
    let ExprKind::Tuple(members) = &argument.expr().kind else {
        reading.static_list(Some(argument));
        return;
    };
    for member in members {
        if member.as_reference().is_some_and(|(root, _)| {
            matches!(&**root, "var" | "local" | "module" | "data" | "path")
        }) {
            let detail = "Only managed resources can trigger a replacement. Wrap other values in a `terraform_data`.";
            reading.error(
                "Invalid reference in replace_triggered_by expression",
                detail,
                site(argument.file, member.span),
            );
        }
    }
}
