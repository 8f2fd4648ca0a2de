//! Finds an item's references. The engine works from the text, so a reference counts even in an
//! arm that is not taken, and a bad one is an error even inside `try`.

use super::free_names::FreeNames;
use super::links::{LinkRole, Links};
use super::reading::{Reading, dotted_names};
use super::{Argument, Declared, Item, Module, site};
use crate::Problem;
use foreknown_base::behaviour;
use foreknown_syntax::{Block, Body, Expr};
use foreknown_value::Site;
use std::rc::Rc;

/// Which of the names that depend on their surroundings may be used.
#[derive(Clone, Copy, Default)]
pub(super) struct Surroundings<'a> {
    pub count: bool,
    pub each: bool,
    pub own: bool,
    /// The kind of nested block that this is in.
    pub block: &'a str,
    pub is_destroy_time: bool,
    /// The header of the innermost `content` block.
    pub content: Option<Site>,
}

pub(super) struct Finder<'a, 'r> {
    pub module: &'a Module,
    /// The item that holds the references; `None` for an expression on its own.
    pub holder: Option<(usize, &'a Item)>,
    pub reading: &'a mut Reading<'r>,
    pub found: Links,
    file: u32,
    pub role: LinkRole,
    pub around: Surroundings<'a>,
    bound: Vec<Rc<str>>,
}

pub(super) fn of_item(module: &Module, index: usize, reading: &mut Reading) -> Links {
    let item = &module.items[index];
    let file = item.declared().file.id;
    let mut finder = Finder {
        holder: Some((index, item)),
        ..Finder::new(module, file, reading)
    };
    match item {
        Item::Local(local) => finder.argument(local.argument(), LinkRole::Value),
        Item::Variable(variable) => variable
            .declared
            .blocks()
            .for_each(|(file, block)| finder.nested(file, block)),
        Item::Check(check) => check
            .declared
            .blocks_of("assert")
            .for_each(|(file, block)| finder.nested(file, block)),
        _ => finder.block(item),
    }
    finder.found
}

/// For an expression that is in no file of the module.
pub(crate) fn bad_references(
    module: &Module,
    run: &crate::run::Run,
    file: u32,
    expr: &Expr,
) -> Vec<Problem> {
    let mut reading = Reading {
        run,
        problems: Vec::new(),
        undeclared: 0,
    };
    let mut finder = Finder::new(module, file, &mut reading);
    finder.expression(expr);
    finder.found.problems
}

impl<'a, 'r> Finder<'a, 'r> {
    fn new(module: &'a Module, file: u32, reading: &'a mut Reading<'r>) -> Self {
        Finder {
            module,
            holder: None,
            reading,
            found: Links::default(),
            file,
            role: LinkRole::Value,
            around: Surroundings::default(),
            bound: Vec::new(),
        }
    }

    pub fn holder_is(&self, test: impl FnOnce(&Item) -> bool) -> bool {
        self.holder.is_some_and(|(_, item)| test(item))
    }

    fn block(&mut self, item: &'a Item) {
        let declared = item.declared();
        let call = if let Item::Call(call) = item {
            Some(call)
        } else {
            None
        };
        let is_meta = |name: &str| call.is_none_or(|call| !call.is_input(name));
        for argument in ["count", "for_each"]
            .into_iter()
            .filter(|name| is_meta(name))
            .filter_map(|name| declared.argument(name))
        {
            self.argument(argument, LinkRole::Repetition);
        }
        declared
            .lifecycle("enabled")
            .into_iter()
            .for_each(|enabled| self.argument(enabled, LinkRole::Repetition));
        self.depends_on(declared, is_meta("depends_on"));
        // Terraform 0.11 has `count.index` in every resource.
        self.around.count =
            declared.argument("count").is_some() || self.reading.has(behaviour::LOOSE_LANGUAGE);
        self.around.each = declared.argument("for_each").is_some();
        for argument in declared.arguments() {
            let name = &argument.attribute.name.text;
            match (item, &**name) {
                (Item::Call(call), _) if call.is_input(name) => {
                    self.argument(argument, LinkRole::Input(name.clone()))
                }
                (Item::Call(_), _) | (_, "count" | "for_each" | "depends_on" | "provider") => {}
                (Item::Output(_), name) if name != "value" => {}
                (Item::Provider(_), "alias" | "version") => {}
                (Item::Import(import), "to") => {
                    let address = import.target.iter();
                    let keys = address.flat_map(|to| {
                        to.calls
                            .iter()
                            .map(|(_, key)| key)
                            .chain(to.resource.iter().map(|(.., key)| key))
                    });
                    keys.flatten().for_each(|key| self.expression(key));
                }
                _ => self.argument(argument, LinkRole::Value),
            }
        }
        self.role = LinkRole::Value;
        for reference in item.provider_references() {
            self.file = reference.site.file;
            reference.key.iter().for_each(|key| self.expression(key));
        }
        for (file, block) in declared.blocks().filter(|_| call.is_none()) {
            match &*block.kind.text {
                "lifecycle" => self.lifecycle(file, block),
                _ => self.nested(file, block),
            }
        }
    }

    fn lifecycle(&mut self, file: u32, block: &'a Block) {
        if let Some(attribute) = block.body.attribute("replace_triggered_by") {
            self.argument(Argument { file, attribute }, LinkRole::Trigger);
            self.role = LinkRole::Value;
        }
        let rules = block
            .body
            .blocks
            .iter()
            .filter(|rule| rule.kind.text.ends_with("condition"));
        rules.for_each(|rule| self.nested(file, rule));
    }

    fn nested(&mut self, file: u32, block: &'a Block) {
        let outer = self.around;
        let kind = &*block.kind.text;
        let when = block
            .body
            .attribute("when")
            .filter(|_| kind == "provisioner");
        self.around.is_destroy_time = when.is_some_and(|when| {
            dotted_names(&when.value)
                .first()
                .is_some_and(|word| &**word == "destroy")
        });
        self.around.own = matches!(kind, "postcondition" | "provisioner" | "connection");
        (self.around.block, self.file) = (kind, file);
        self.inner(block);
        self.around = outer;
    }

    fn inner(&mut self, block: &Block) {
        let (bound, content) = (self.bound.len(), self.around.content);
        let skipped: &[&str] = match &*block.kind.text {
            "provisioner" => &["when", "on_failure"],
            "content" if !self.bound.is_empty() => {
                self.around.content = Some(site(self.file, block.header));
                &[]
            }
            "dynamic" => {
                // Every `for_each` is checked, however deep it is.
                self.around.content = None;
                block
                    .body
                    .attribute("for_each")
                    .into_iter()
                    .for_each(|each| self.expression(&each.value));
                let named = block
                    .body
                    .attribute("iterator")
                    .and_then(|iterator| dotted_names(&iterator.value).pop());
                self.bound
                    .extend(named.or_else(|| block.labels.first().map(|label| label.text.clone())));
                &["for_each", "iterator"]
            }
            _ => &[],
        };
        self.body(&block.body, skipped);
        self.bound.truncate(bound);
        self.around.content = content;
    }

    fn body(&mut self, body: &Body, skipped: &[&str]) {
        for attribute in body
            .attributes
            .iter()
            .filter(|attribute| !skipped.contains(&&*attribute.name.text))
        {
            self.value_of(attribute, body.is_json);
        }
        body.blocks.iter().for_each(|block| self.inner(block));
    }

    fn argument(&mut self, argument: Argument, role: LinkRole) {
        (self.file, self.role) = (argument.file, role);
        let is_json = self
            .holder_is(|item| matches!(item, Item::Resource(_)) && item.declared().body().is_json);
        self.value_of(argument.attribute, is_json);
    }

    /// In JSON an argument may stand for blocks, and those may be dynamic.
    fn value_of(&mut self, attribute: &foreknown_syntax::Attribute, is_json: bool) {
        let mut has_dynamic = false;
        if is_json {
            attribute.value.walk(&mut |expr| {
                has_dynamic |= expr.as_string().is_some_and(|text| &**text == "dynamic")
            });
        }
        match has_dynamic.then(|| attribute.as_blocks()).flatten() {
            Some(blocks) => blocks.iter().for_each(|block| self.inner(block)),
            None => self.expression(&attribute.value),
        }
    }

    fn expression(&mut self, expr: &Expr) {
        let mut bound = std::mem::take(&mut self.bound);
        let has_convert = self.reading.has(behaviour::CONVERT_FUNCTION);
        FreeNames {
            bound: &mut bound,
            has_convert,
            visit: &mut |reference| {
                if let Some((root, steps)) = reference.as_reference() {
                    self.reference(root, steps, site(self.file, reference.span));
                }
            },
        }
        .expression(expr);
        self.bound = bound;
    }

    fn depends_on(&mut self, declared: &Declared, applies: bool) {
        let Some(argument) = declared.argument("depends_on").filter(|_| applies) else {
            return;
        };
        (self.file, self.role) = (argument.file, LinkRole::DependsOn);
        for member in self.reading.static_list(Some(argument)) {
            let unquoted = member
                .as_string()
                .map(|text| foreknown_syntax::parse_expression(text).expr);
            if let Some((root, steps)) = unquoted.as_ref().unwrap_or(member).as_reference() {
                self.reference(root, steps, site(self.file, member.span));
            }
        }
    }
}
