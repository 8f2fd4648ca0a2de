//! `resource`, `data` and `ephemeral` blocks.

use std::rc::Rc;

use foreknown_base::{Mode, ResourceAddress, Site, behaviour};
use foreknown_diagnostics::{BlockMessage, NameKind};

use super::declared::{Declared, RepetitionArguments};
use super::lifecycle::Lifecycle;
use super::provider::{ProviderName, ProviderReference};
use super::reader::BlockReader;

#[derive(Clone, Debug)]
pub struct Resource {
    pub address: ResourceAddress,
    pub declared: Declared,
    pub provider: ProviderReference,
    pub lifecycle: Box<Lifecycle>,
    /// The name of the `check` block that it is in.
    pub check: Option<Rc<str>>,
}

impl Resource {
    /// Arguments that the engine reads itself, and the provider never sees.
    pub const META_ARGUMENTS: [&str; 4] = ["count", "for_each", "provider", "depends_on"];
    pub const META_BLOCKS: [&str; 3] = ["lifecycle", "provisioner", "connection"];

    pub fn mode(&self) -> Mode {
        self.address.mode()
    }

    pub fn type_name(&self) -> &Rc<str> {
        self.address.type_name()
    }

    pub fn repetition_arguments(&self) -> RepetitionArguments<'_> {
        self.declared
            .repetition_arguments(self.lifecycle.enabled.as_ref())
    }

    pub(super) fn read(mode: Mode, declared: Declared, reader: &mut BlockReader) -> Resource {
        let type_name = reader.name(&declared, NameKind::ResourceType(mode));
        let name = reader.name(&declared, NameKind::Resource(mode));
        for (file, block) in declared.blocks_of("locals") {
            reader.error(
                BlockMessage::LocalsInResource { mode },
                Site::new(file, block.kind.span),
            );
        }
        if reader.has(behaviour::PROVISIONERS_CHECKED) {
            refuse_removed_provisioners(&declared, reader);
        }
        let chosen = declared
            .argument("provider")
            .and_then(|written| ProviderReference::read(written.file, written.expr(), reader));
        let provider = chosen.unwrap_or_else(|| ProviderReference {
            name: ProviderName::implied_by(&type_name),
            key: None,
            site: declared.header(),
        });
        let resource = Resource {
            address: ResourceAddress::new(mode, type_name, name),
            lifecycle: Box::new(Lifecycle::read(mode, &declared, reader)),
            check: None,
            provider,
            declared,
        };
        reader.check_repetition(resource.repetition_arguments());
        resource
    }
}

fn refuse_removed_provisioners(declared: &Declared, reader: &mut BlockReader) {
    for (file, block) in declared.blocks_of("provisioner") {
        if let Some(name @ ("chef" | "habitat" | "puppet" | "salt-masterless")) = block.label(0) {
            reader.error(
                BlockMessage::RemovedProvisioner { name: name.into() },
                Site::new(file, block.header),
            );
        }
    }
}
