//! The addresses of modules, resources and their instances.
//!
//! Each keeps its parts, for code that needs one, and its text as a plan prints it. Addresses
//! compare by that text, which is the order of a report.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use crate::language::Mode;
use crate::quoting::quoted;

/// What tells an instance from the others of its block.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum InstanceKey {
    /// From `count`.
    Index(usize),
    /// From `for_each`. It may hold [symbols](crate::symbol).
    String(Rc<str>),
    /// The block's `count` or `for_each` is not known.
    Unknown,
}

impl InstanceKey {
    /// Whether it may equal a key that is spelled otherwise.
    pub fn is_opaque(&self) -> bool {
        match self {
            InstanceKey::Index(_) => false,
            InstanceKey::String(key) => crate::symbol::has_symbol(key),
            InstanceKey::Unknown => true,
        }
    }
}

/// With its brackets.
impl fmt::Display for InstanceKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            InstanceKey::Index(index) => write!(f, "[{index}]"),
            InstanceKey::String(key) => write!(f, "[{}]", quoted(key)),
            InstanceKey::Unknown => f.write_str("[…]"),
        }
    }
}

/// One instance of one module call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ModuleStep {
    pub call: Rc<str>,
    pub key: Option<InstanceKey>,
}

/// A module instance, such as `module.gke["eu"].module.pool[0]`. The default is the root module,
/// whose text is empty.
#[derive(Clone, Debug, Default)]
pub struct ModuleAddress {
    steps: Rc<[ModuleStep]>,
    text: Rc<str>,
}

impl ModuleAddress {
    pub fn child(&self, call: Rc<str>, key: Option<InstanceKey>) -> ModuleAddress {
        let text = self.qualify(format_args!("module.{call}{}", Suffix(&key)));
        let steps = self.steps.iter().cloned();
        ModuleAddress {
            steps: steps.chain([ModuleStep { call, key }]).collect(),
            text: text.into(),
        }
    }

    /// From the root module down.
    pub fn steps(&self) -> &[ModuleStep] {
        &self.steps
    }

    pub fn is_root(&self) -> bool {
        self.steps.is_empty()
    }

    /// The full address of something in this module, such as `var.name`.
    pub fn qualify(&self, local: impl fmt::Display) -> String {
        if self.is_root() {
            return local.to_string();
        }
        format!("{}.{local}", self.text)
    }

    /// The call that all its instances share.
    pub fn without_keys(&self) -> ModuleAddress {
        let calls = self.steps.iter().map(|step| step.call.clone());
        calls.fold(ModuleAddress::default(), |caller, call| {
            caller.child(call, None)
        })
    }
}

/// A resource block within its module, such as `aws_vpc.main` or `data.aws_ami.base`.
#[derive(Clone, Debug)]
pub struct ResourceAddress(Rc<ResourceParts>);

#[derive(Debug)]
struct ResourceParts {
    mode: Mode,
    type_name: Rc<str>,
    name: Rc<str>,
    text: Rc<str>,
}

impl ResourceAddress {
    pub fn new(mode: Mode, type_name: Rc<str>, name: Rc<str>) -> ResourceAddress {
        ResourceAddress(Rc::new(ResourceParts {
            text: format!("{}{type_name}.{name}", mode.prefix()).into(),
            mode,
            type_name,
            name,
        }))
    }

    pub fn mode(&self) -> Mode {
        self.0.mode
    }

    pub fn type_name(&self) -> &Rc<str> {
        &self.0.type_name
    }

    pub fn name(&self) -> &Rc<str> {
        &self.0.name
    }
}

/// One instance of a resource, such as `module.net["eu"].aws_subnet.private[0]`.
#[derive(Clone, Debug)]
pub struct InstanceAddress {
    module: ModuleAddress,
    resource: ResourceAddress,
    key: Option<InstanceKey>,
    text: Rc<str>,
}

impl InstanceAddress {
    pub fn new(
        module: ModuleAddress,
        resource: ResourceAddress,
        key: Option<InstanceKey>,
    ) -> InstanceAddress {
        let text = module.qualify(format_args!("{resource}{}", Suffix(&key)));
        InstanceAddress {
            module,
            resource,
            key,
            text: text.into(),
        }
    }

    pub fn module(&self) -> &ModuleAddress {
        &self.module
    }

    pub fn resource(&self) -> &ResourceAddress {
        &self.resource
    }

    pub fn key(&self) -> Option<&InstanceKey> {
        self.key.as_ref()
    }

    /// Its block, as causes name it: `module.net.aws_subnet.private`.
    pub fn without_keys(&self) -> InstanceAddress {
        InstanceAddress::new(self.module.without_keys(), self.resource.clone(), None)
    }
}

struct Suffix<'a>(&'a Option<InstanceKey>);

impl fmt::Display for Suffix<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(key) => key.fmt(f),
            None => Ok(()),
        }
    }
}

macro_rules! identified_by_text {
    ($address:ty, $($field:tt).+) => {
        impl $address {
            pub fn text(&self) -> &Rc<str> {
                &self.$($field).+
            }

            pub fn as_str(&self) -> &str {
                self.text()
            }
        }

        impl fmt::Display for $address {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.text())
            }
        }

        impl PartialEq for $address {
            fn eq(&self, other: &Self) -> bool {
                self.text() == other.text()
            }
        }

        impl Eq for $address {}

        impl PartialOrd for $address {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl Ord for $address {
            fn cmp(&self, other: &Self) -> Ordering {
                self.text().cmp(other.text())
            }
        }

        impl Hash for $address {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.text().hash(state);
            }
        }
    };
}

identified_by_text!(ModuleAddress, text);
identified_by_text!(ResourceAddress, 0.text);
identified_by_text!(InstanceAddress, text);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_may_look_like_an_address() {
        let key = InstanceKey::String(r#"a"].b[0"#.into());
        let module = ModuleAddress::default().child("net".into(), Some(key));
        let resource = ResourceAddress::new(Mode::Data, "aws_ami".into(), "base".into());
        let address = InstanceAddress::new(module, resource, Some(InstanceKey::Index(2)));
        assert_eq!(
            address.as_str(),
            r#"module.net["a\"].b[0"].data.aws_ami.base[2]"#
        );
        assert_eq!(
            address.without_keys().as_str(),
            "module.net.data.aws_ami.base"
        );
    }
}
