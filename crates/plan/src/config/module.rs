use std::hash::BuildHasher;
use std::rc::Rc;

use foreknown_value::Site;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Item;
use super::{
    Call, Link, Links, Local, Mode, Move, Output, ProviderBlock, ProviderName, Resource, Settings,
    Variable,
};
use crate::{Problem, SourceFile};

/// The files of one folder, read as a module.
#[derive(Debug, Default)]
pub struct Module {
    pub folder: String,
    pub files: Vec<Rc<SourceFile>>,
    pub items: Vec<Item>,
    /// What each item refers to.
    pub links: Vec<Links>,
    /// The items by [`name_hash`]. A variable and a local may share one.
    pub(super) names: FxHashMap<u64, Vec<usize>>,
    /// For each item, the links that lead to it: an item and a place among its links.
    pub(super) readers: Vec<Vec<(usize, usize)>>,
    pub(crate) settings: Settings,
    pub(crate) moves: Vec<Move>,
    /// What the engine finds while it reads the files.
    pub(crate) problems: Vec<Problem>,
    /// Bad references that count only if the `content` block with this header is used.
    pub(crate) late_problems: Vec<(Site, Problem)>,
    /// Some text could not be read, and may have declared anything.
    pub(crate) is_incomplete: bool,
    /// What it does not declare is assumed, and is no error.
    pub(crate) is_pasted: bool,
}

impl Module {
    pub(crate) fn empty(folder: &str) -> Module {
        Module {
            folder: folder.into(),
            ..Module::default()
        }
    }

    /// Its `required_version` constraints.
    pub fn engine_constraints(&self) -> &[String] {
        &self.settings.engine_constraints
    }

    /// Whether what it does not declare may be declared in text that is not at hand.
    pub(crate) fn may_lack_something(&self) -> bool {
        self.is_pasted || self.is_incomplete
    }

    fn find<'a, T>(
        &'a self,
        name: (&str, &str),
        pick: impl Fn(&'a Item) -> Option<T>,
    ) -> Option<(usize, T)> {
        self.named(name)
            .find_map(|index| Some((index, pick(&self.items[index])?)))
    }

    /// The items with this [`Item::qualified_name`].
    pub(super) fn named(&self, name: (&str, &str)) -> impl Iterator<Item = usize> {
        let candidates = self
            .names
            .get(&name_hash(name))
            .into_iter()
            .flatten()
            .copied();
        candidates.filter(move |&index| self.items[index].qualified_name() == name)
    }

    pub fn variable(&self, name: &str) -> Option<(usize, &Variable)> {
        self.find((name, ""), |item| match item {
            Item::Variable(variable) => Some(variable),
            _ => None,
        })
    }

    pub fn local(&self, name: &str) -> Option<(usize, &Local)> {
        self.find((name, ""), |item| match item {
            Item::Local(local) => Some(local),
            _ => None,
        })
    }

    pub fn output(&self, name: &str) -> Option<(usize, &Output)> {
        self.find((name, ""), |item| match item {
            Item::Output(output) => Some(output),
            _ => None,
        })
    }

    pub fn call(&self, name: &str) -> Option<(usize, &Call)> {
        self.find((name, ""), |item| match item {
            Item::Call(call) => Some(call),
            _ => None,
        })
    }

    pub fn resource(&self, mode: Mode, type_name: &str, name: &str) -> Option<(usize, &Resource)> {
        self.find((name, type_name), |item| match item {
            Item::Resource(resource) if resource.mode == mode => Some(resource),
            _ => None,
        })
    }

    /// Takes an address within the module, such as `data.aws_ami.base`.
    pub fn resource_at(&self, address: &str) -> Option<(usize, &Resource)> {
        let mut parts = address.rsplit('.');
        self.find((parts.next()?, parts.next()?), |item| match item {
            Item::Resource(resource) if &*resource.address == address => Some(resource),
            _ => None,
        })
    }

    /// The references to an item, each with the item that holds it.
    pub fn links_to(&self, item: usize) -> impl Iterator<Item = (usize, &Link)> {
        self.readers[item]
            .iter()
            .map(|&(reader, place)| (reader, &self.links[reader].links[place]))
    }

    pub(crate) fn provider_block(&self, name: &ProviderName) -> Option<(usize, &ProviderBlock)> {
        self.find(name.qualified(), |item| match item {
            Item::Provider(block) => Some(block),
            _ => None,
        })
    }

    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.items.iter().filter_map(|item| {
            if let Item::Variable(variable) = item {
                Some(variable)
            } else {
                None
            }
        })
    }

    /// Each with its index among the items.
    pub fn outputs(&self) -> impl Iterator<Item = (usize, &Output)> {
        let items = self.items.iter().enumerate();
        items.filter_map(|(index, item)| {
            if let Item::Output(output) = item {
                Some((index, output))
            } else {
                None
            }
        })
    }
}

/// Stands for the pair as a key, so that a look-up allocates nothing.
pub(super) fn name_hash(name: (&str, &str)) -> u64 {
    FxBuildHasher.hash_one(name)
}
