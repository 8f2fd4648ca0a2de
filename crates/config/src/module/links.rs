//! What each item refers to.

use std::rc::Rc;

use foreknown_base::Site;
use foreknown_diagnostics::Diagnostic;

#[derive(Debug, Default)]
pub struct Links {
    pub links: Vec<Link>,
    /// Bad references, which the engine finds while it validates.
    pub diagnostics: Vec<Diagnostic>,
    /// Those in the `content` of a `dynamic` block, with its header: they count only if it is used.
    pub(super) content_diagnostics: Vec<(Site, Diagnostic)>,
    /// The resources and module calls that a paste refers to and leaves out.
    pub left_out: Vec<LeftOut>,
}

#[derive(Clone, Debug)]
pub struct LeftOut {
    pub address: Rc<str>,
    /// `None` for a module call.
    pub type_name: Option<Rc<str>>,
    pub role: LinkRole,
    pub site: Site,
}

/// One reference, from the item that holds it.
#[derive(Clone, Debug)]
pub struct Link {
    /// An item of the same module.
    pub target: usize,
    /// What is read from a resource or a module call.
    pub path: Vec<LinkStep>,
    pub role: LinkRole,
    pub site: Site,
    /// It is in the `content` of a `dynamic` block.
    pub is_in_content: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LinkStep {
    Attribute(Rc<str>),
    /// A constant key.
    Key,
    /// A key that must be evaluated, or a splat.
    Computed,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LinkRole {
    Value,
    /// In `count`, `for_each` or `enabled`.
    Repetition,
    DependsOn,
    /// In `replace_triggered_by`, where the engine does not check attributes.
    Trigger,
    /// In the argument for this variable of a called module.
    Input(Rc<str>),
}

impl Link {
    /// Every attribute on its path.
    pub fn attributes(&self) -> impl Iterator<Item = &Rc<str>> + Clone {
        self.path.iter().filter_map(|step| match step {
            LinkStep::Attribute(name) => Some(name),
            _ => None,
        })
    }

    /// The first attribute, if only a constant key comes before it: the output of a module call.
    pub fn attribute(&self) -> Option<&Rc<str>> {
        match &self.path[..] {
            [LinkStep::Attribute(name), ..] | [LinkStep::Key, LinkStep::Attribute(name), ..] => {
                Some(name)
            }
            _ => None,
        }
    }
}
