//! A computed identifier, built in the caller from the arguments that decide it.

use foreknown_providers::identifiers::{self, Piece, Setting};
use foreknown_value::Value;

use super::reading::{Reading, readings};
use crate::build::{self, Built, Part, for_members, name, string, template};
use crate::candidate::{Candidate, Rank};
use crate::expression::{Expression, unused};
use crate::kind::Kind;
use crate::module_file::{Block, ModuleFile};
use crate::patch::Patch;
use crate::trail::Trail;

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let mut readings = readings(trail);
    readings.retain(|reading| {
        let is_data = reading.block().is_some_and(|block| block.kind() == "data");
        !is_data && !configures_a_client(reading.code)
    });
    let (published, own): (Vec<_>, Vec<_>) =
        (readings.iter()).partition(|reading| reading.code.at.is_published());
    [own, published]
        .iter()
        .filter_map(|readings| build_all(readings))
        .collect()
}

/// A provider that plans by calling its service needs that to exist, whether or not its address is known.
fn configures_a_client(code: Expression) -> bool {
    code.block().is_some_and(|block| {
        block.kind() == "provider"
            && !block
                .label()
                .is_some_and(identifiers::plans_without_service)
    })
}

fn build_all(readings: &[&Reading]) -> Option<Candidate> {
    let mut writer = Writer::default();
    let mut heading = None;
    for reading in readings {
        let Some(form) = identifiers::form(reading.type_name(), reading.attribute) else {
            continue;
        };
        writer.replace(reading, &form)?;
        let address = reading.resource.as_str();
        let own = address.strip_prefix(reading.code.at.prefix());
        let (own, attribute) = (own.unwrap_or(address), reading.attribute);
        heading = Some(match form[..] {
            [Piece::Attribute(known)] => (
                Kind::KnownAttribute,
                format!("Use `{known}` of `{own}` in place of `{attribute}`"),
            ),
            _ => (
                Kind::BuildFromKnownParts,
                format!("Build `{own}.{attribute}` from its known parts"),
            ),
        });
        writer.assumptions.push(format!(
            "It assumes how the provider forms `{attribute}`, which no apply has confirmed."
        ));
        writer.consequences.push(format!(
            "It still refers to `{own}`, so it still waits for it to be created."
        ));
    }
    let (kind, title) = heading?;
    let rank = if writer.reads_account {
        Rank::NewDataSource
    } else {
        Rank::KnownParts
    };
    let why =
        "The provider forms it from the resource's arguments, and those are known during the plan.";
    Some(Candidate {
        assumptions: writer.assumptions,
        consequences: writer.consequences,
        ..Candidate::new(kind, rank, title, why, writer.patch)
    })
}

/// Writes identifiers, and gathers what that takes.
#[derive(Default)]
struct Writer<'a> {
    patch: Patch,
    assumptions: Vec<String>,
    consequences: Vec<String>,
    reads_account: bool,
    /// The new data sources, each as its module's folder and its type.
    added: Vec<(&'a str, &'static str)>,
}

impl<'a> Writer<'a> {
    fn replace(&mut self, reading: &Reading<'a>, form: &[Piece]) -> Option<()> {
        let new = if reading.is_splat() {
            let instance = reading.code.unused_name("instance");
            let identifier = self.identifier(reading, form, &name(&instance))?;
            for_members(&instance, reading.holder()).list_of(identifier)
        } else {
            self.identifier(reading, form, &reading.holder())?
        };
        self.patch.replace_prefix(reading.taken(), new);
        Some(())
    }

    fn identifier(
        &mut self,
        reading: &Reading<'a>,
        form: &[Piece],
        instance: &Built,
    ) -> Option<Built> {
        if let [Piece::Attribute(path)] = form {
            return Some(attribute_at(instance, path));
        }
        let mut parts = Vec::new();
        for piece in form {
            parts.push(match *piece {
                Piece::Text(text) => Part::Text(text.into()),
                Piece::Attribute(path) => Part::Value(attribute_at(instance, path)),
                Piece::Setting(Setting::Project) => Part::Value(self.project(reading, instance)),
                Piece::Setting(setting) => Part::Value(self.of_default_provider(reading, setting)?),
            });
        }
        Some(template(parts))
    }

    fn project(&mut self, reading: &Reading<'a>, instance: &Built) -> Built {
        let argument = Setting::Project.argument();
        if reading
            .block()
            .is_some_and(|resource| has_known(resource, argument))
        {
            return instance.clone().attribute(argument);
        }
        let configured = provider_blocks(reading).filter_map(|block| block.argument(argument));
        let configured = configured.map(|code| (code, "the provider's"));
        let nearby = projects_near(reading.code).map(|code| (code, "as the code around it is"));
        for (code, whose) in configured.chain(nearby) {
            if let Some(project) = as_seen_from(code, reading.code.at) {
                let written = code.brief();
                let written = written.trim_matches('"');
                self.assumptions.push(format!(
                    "It assumes that the resource is in the project `{written}`, {whose}."
                ));
                return project;
            }
        }
        self.assumptions.push("It assumes that the resource is in the provider's project, which a data source reads during the plan.".into());
        self.read_from_provider(reading, Setting::Project)
    }

    /// `None` for a resource that chooses its own provider or region.
    fn of_default_provider(&mut self, reading: &Reading<'a>, setting: Setting) -> Option<Built> {
        let chooses = |resource: Block| {
            let arguments = ["provider", Setting::Region.argument()];
            arguments
                .iter()
                .any(|name| resource.argument(name).is_some())
        };
        if reading.block().is_some_and(chooses) {
            return None;
        }
        self.reads_account = true;
        self.assumptions.push("It assumes the account and the region of the default provider, which data sources read during the plan.".into());
        Some(self.read_from_provider(reading, setting))
    }

    /// Through a data source without arguments, which is added if the module has none.
    fn read_from_provider(&mut self, reading: &Reading<'a>, setting: Setting) -> Built {
        let (at, (type_name, attribute)) = (reading.code.at, setting.data_source());
        let is_plain = |block: &Block| {
            block.kind() == "data"
                && block.label() == Some(type_name)
                && block.syntax.body.attributes.is_empty()
        };
        if let Some(existing) = at.blocks().find(is_plain) {
            return existing.reference().attribute(attribute);
        }
        let address = |label: &str| format!("data.{type_name}.{label}");
        let label = unused("current", |label| at.block(&address(label)).is_some());
        let added = (&*at.module().folder, type_name);
        if let Some(reader) = reading.code.block()
            && !self.added.contains(&added)
        {
            self.added.push(added);
            let block = build::block("data", &[type_name, &label], Vec::new());
            self.patch.add_block_before(reader, &block);
        }
        name(&address(&label)).attribute(attribute)
    }
}

/// `path` is such as `metadata.0.name`.
fn attribute_at(instance: &Built, path: &str) -> Built {
    path.split('.').fold(instance.clone(), |holder, step| {
        match step.parse::<usize>() {
            Ok(index) => holder.index(index),
            Err(_) => holder.attribute(step),
        }
    })
}

/// Whether the argument is set, or the provider fills it in during the plan.
fn has_known(resource: Block, argument: &str) -> bool {
    let is_known = |instance: &Value| instance.get(argument).and_then(Value::as_key).is_some();
    if resource.argument(argument).is_some() {
        return true;
    }
    let planned = resource.at.evaluate(&resource.reference());
    planned
        .iter()
        .any(|(_, value)| is_known(value) || value.members().any(is_known))
}

/// The root module's `provider` blocks for the resource that is read.
fn provider_blocks<'a>(reading: &Reading<'a>) -> impl Iterator<Item = Block<'a>> {
    let chosen = reading
        .block()
        .and_then(|resource| resource.argument("provider"));
    let default = reading.type_name().split('_').next();
    let is_chosen = move |block: &Block| {
        let alias = block
            .argument("alias")
            .and_then(|alias| alias.expr.as_string());
        match (chosen, block.label(), alias) {
            (Some(chosen), Some(name), Some(alias)) => {
                chosen.is_reference_to(&format!("{name}.{alias}"))
            }
            (Some(chosen), Some(name), None) => chosen.is_reference_to(name),
            (None, name, None) => name == default,
            _ => false,
        }
    };
    let root = ModuleFile::root(reading.code.at.plan).into_iter();
    let blocks = root.flat_map(ModuleFile::blocks);
    blocks
        .filter(|block| block.kind() == "provider")
        .filter(is_chosen)
}

/// The known projects that the same block, or else the same module, gives to anything.
fn projects_near(code: Expression<'_>) -> impl Iterator<Item = Expression<'_>> {
    let blocks = code.block().into_iter().chain(code.at.blocks());
    blocks
        .filter_map(|block| {
            identifiers::PROJECT_ARGUMENTS
                .iter()
                .find_map(|name| block.argument(name))
        })
        .filter(|project| project.is_movable() && !project.has_unknown())
}

/// An expression for use in `place`: in another module, only its value will do.
fn as_seen_from(code: Expression, place: ModuleFile) -> Option<Built> {
    if let Some(text) = code.expr.as_string() {
        return Some(string(text));
    }
    if code.at.node == place.node {
        return Some(code.bare().built());
    }
    let value = code.value().filter(|value| !value.has_marks())?;
    value.as_str().map(string)
}
