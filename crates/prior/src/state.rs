//! A state: the file in format 4, and what `terraform show -json` prints for it.

use std::rc::Rc;

use foreknown_report::PriorKind;
use foreknown_value::Marks;
use serde::Deserialize;

use crate::addresses::{Index, ModeName, ResourceName, parse_module_address};
use crate::error::PriorError;
use crate::json::{Json, Name};
use crate::model::{Deposed, Object, Order, Prior};
use crate::secrets::{with_mask, with_secrets_private};
use crate::sensitive_paths::SensitivePaths;
use crate::typing::Encoding;

#[derive(Deserialize)]
struct StateFile {
    resources: Option<Vec<Resource>>,
}

#[derive(Deserialize)]
struct Resource {
    #[serde(default)]
    module: String,
    mode: ModeName,
    #[serde(rename = "type")]
    type_name: Rc<str>,
    name: Rc<str>,
    #[serde(default)]
    instances: Vec<Instance>,
}

#[derive(Deserialize)]
struct Instance {
    index_key: Option<Index>,
    status: Option<String>,
    deposed: Option<String>,
    #[serde(default)]
    attributes: Json,
    /// A list of paths, each a list of `{ type, value }`.
    #[serde(default)]
    sensitive_attributes: Json,
    #[serde(default)]
    dependencies: Vec<Name>,
    #[serde(default)]
    create_before_destroy: bool,
}

pub(crate) fn read(name: &str, text: &str) -> Result<Prior, PriorError> {
    let file: StateFile = serde_json::from_str(text)?;
    let mut prior = Prior::new(PriorKind::State, name);
    for resource in file.resources.unwrap_or_default() {
        let module = parse_module_address(&resource.module)?;
        let name = ResourceName {
            mode: resource.mode,
            type_name: resource.type_name,
            name: resource.name,
        };
        for instance in resource.instances {
            let address = name.instance(&module, instance.index_key);
            if let Some(key) = instance.deposed {
                prior.deposed.push(Deposed::in_state(address, key));
                continue;
            }
            let sensitive = SensitivePaths::of_state(&instance.sensitive_attributes.0);
            let object = Object {
                value: with_secrets_private(&instance.attributes.0, &sensitive.attributes()),
                encoding: Encoding::State,
                sensitive,
                is_tainted: instance.status.as_deref() == Some("tainted"),
                creation: None,
                order: Some(Order {
                    creates_first: instance.create_before_destroy,
                    dependencies: Rc::new(move || {
                        instance
                            .dependencies
                            .iter()
                            .map(|Name(it)| it.clone())
                            .collect()
                    }),
                }),
            };
            prior.objects.insert(address, object);
        }
    }
    Ok(prior)
}

#[derive(Default, Deserialize)]
pub(crate) struct ShownState {
    values: Option<Values>,
}

#[derive(Deserialize)]
struct Values {
    #[serde(default)]
    root_module: ShownModule,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ShownModule {
    address: String,
    resources: Vec<ShownInstance>,
    child_modules: Vec<ShownModule>,
}

#[derive(Deserialize)]
struct ShownInstance {
    mode: ModeName,
    #[serde(rename = "type")]
    type_name: Rc<str>,
    name: Rc<str>,
    index: Option<Index>,
    #[serde(default)]
    values: Json,
    #[serde(default)]
    sensitive_values: Json,
    #[serde(default)]
    tainted: bool,
    deposed_key: Option<String>,
}

pub(crate) fn read_shown(name: &str, text: &str) -> Result<Prior, PriorError> {
    let mut prior = Prior::new(PriorKind::State, name);
    serde_json::from_str::<ShownState>(text)?.add_to(&mut prior)?;
    Ok(prior)
}

impl ShownState {
    pub fn add_to(self, prior: &mut Prior) -> Result<(), PriorError> {
        let mut waiting = Vec::from_iter(self.values.map(|values| values.root_module));
        while let Some(shown) = waiting.pop() {
            let module = parse_module_address(&shown.address)?;
            waiting.extend(shown.child_modules);
            for instance in shown.resources {
                let name = ResourceName {
                    mode: instance.mode,
                    type_name: instance.type_name,
                    name: instance.name,
                };
                let address = name.instance(&module, instance.index);
                if let Some(key) = instance.deposed_key {
                    prior.deposed.push(Deposed::in_state(address, key));
                    continue;
                }
                let mask = instance.sensitive_values.0;
                let marked = with_mask(&instance.values.0, &mask, &Marks::private());
                let object = Object {
                    value: with_secrets_private(&marked, &[]),
                    encoding: Encoding::Plain,
                    sensitive: SensitivePaths::of_mask(&mask),
                    is_tainted: instance.tainted,
                    creation: None,
                    order: None,
                };
                prior.objects.insert(address, object);
            }
        }
        Ok(())
    }
}
