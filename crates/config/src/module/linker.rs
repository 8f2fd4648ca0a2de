//! Finds an item's references. The engine works from the text, so a reference counts even in an
//! arm that is not taken, and a bad one is an error even inside `try`.

use std::rc::Rc;

use foreknown_base::{FileId, RuleKind, Site, behaviour};
use foreknown_diagnostics::{ActionMessage, Diagnostic};
use foreknown_eval::{FreeReferences, Run, free_references};
use foreknown_syntax::{Attribute, Block, Expr};

use super::action::ActionTrigger;
use super::declared::Argument;
use super::index::Module;
use super::item::Item;
use super::lifecycle::{Lifecycle, Protection};
use super::links::{Link, LinkRole, Links};
use super::reader::{BlockReader, dotted_names};
use super::rule::CheckRule;

/// Where in its item a reference is, which decides the names that it may use.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub has_count: bool,
    pub has_each: bool,
    pub enclosure: Enclosure,
    /// The header of the innermost `content` block.
    pub content: Option<Site>,
}

/// The nested block that a reference is in.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Enclosure {
    #[default]
    Other,
    Rule(RuleKind),
    /// Or a `connection`.
    Provisioner,
    DestroyProvisioner,
}

pub(super) struct Linker<'a, 'r> {
    pub module: &'a Module,
    /// The item that holds the references, with its index; `None` for an expression on its own.
    pub holder: Option<(usize, &'a Item)>,
    pub reader: &'a mut BlockReader<'r>,
    pub found: Links,
    pub role: LinkRole,
    pub context: Context,
    file: FileId,
    /// The iterators of the enclosing `dynamic` blocks.
    bound: Vec<Rc<str>>,
}

pub(super) fn links_of(module: &Module, index: usize, reader: &mut BlockReader) -> Links {
    let item = &module.items[index];
    let mut linker = Linker::new(module, item.declared().file.id, reader);
    linker.holder = Some((index, item));
    match item {
        Item::Local(local) => linker.argument(local.argument(), LinkRole::Value),
        Item::Variable(variable) => linker.rules(&variable.validations),
        Item::Check(check) => linker.rules(&check.assertions),
        Item::Trigger(trigger) => linker.trigger(trigger),
        _ => linker.block(item),
    }
    linker.found
}

/// For an expression that is in no file of the module.
pub fn bad_references(module: &Module, run: &Run, file: FileId, expr: &Expr) -> Vec<Diagnostic> {
    let mut reader = BlockReader::new(run);
    let mut linker = Linker::new(module, file, &mut reader);
    linker.expression(expr);
    linker.found.diagnostics
}

impl<'a, 'r> Linker<'a, 'r> {
    fn new(module: &'a Module, file: FileId, reader: &'a mut BlockReader<'r>) -> Self {
        Linker {
            module,
            holder: None,
            reader,
            found: Links::default(),
            role: LinkRole::Value,
            context: Context::default(),
            file,
            bound: Vec::new(),
        }
    }

    pub fn holder_is(&self, test: impl FnOnce(&Item) -> bool) -> bool {
        self.holder.is_some_and(|(_, item)| test(item))
    }

    fn block(&mut self, item: &Item) {
        let declared = item.declared();
        let (repetition, depends_on) = match item {
            Item::Call(call) => (call.repetition_arguments(), call.depends_on()),
            Item::Resource(resource) => (
                resource.repetition_arguments(),
                declared.argument("depends_on"),
            ),
            _ => (
                declared.repetition_arguments(None),
                declared.argument("depends_on"),
            ),
        };
        for argument in [repetition.count, repetition.for_each, repetition.enabled]
            .into_iter()
            .flatten()
        {
            self.argument(argument, LinkRole::Repetition);
        }
        if let Some(argument) = depends_on {
            self.depends_on(argument);
        }

        self.context.has_count = declared.argument("count").is_some()
            || self.reader.has(behaviour::COUNT_INDEX_EVERYWHERE);
        self.context.has_each = declared.argument("for_each").is_some();
        for argument in declared.arguments() {
            self.block_argument(item, argument);
        }
        self.role = LinkRole::Value;
        for reference in item.provider_references() {
            if let Some(key) = &reference.key {
                self.file = reference.site.file;
                self.expression(key);
            }
        }
        self.nested_blocks(item);
    }

    fn block_argument(&mut self, item: &Item, argument: Argument) {
        let name = argument.name();
        match (item, &**name) {
            (Item::Call(call), _) if call.is_input(name) => {
                self.argument(argument, LinkRole::Input(name.clone()))
            }
            (Item::Call(_), _) | (_, "count" | "for_each" | "depends_on" | "provider") => {}
            (Item::Output(_), name) if name != "value" => {}
            (Item::Provider(_), "alias" | "version") => {}
            (Item::Import(import), "to") => {
                (self.file, self.role) = (argument.file, LinkRole::Value);
                for key in import.target.iter().flat_map(|target| target.keys()) {
                    self.expression(key);
                }
            }
            _ => self.argument(argument, LinkRole::Value),
        }
    }

    fn nested_blocks(&mut self, item: &Item) {
        let mut lifecycle = match item {
            Item::Call(_) => return,
            Item::Output(output) => return self.rules(&output.preconditions),
            Item::Resource(resource) => Some(&resource.lifecycle),
            Item::Action(_) if self.reader.has(behaviour::DESTROY_ACTIONS) => {
                self.bound.push("caller".into());
                None
            }
            _ => None,
        };
        for (file, block) in item.declared().blocks() {
            match &*block.kind.text {
                "lifecycle" => {
                    if let Some(lifecycle) = lifecycle.take() {
                        self.lifecycle(lifecycle);
                    }
                }
                "provisioner" if runs_on_destroy(block) => {
                    self.enclosed(Enclosure::DestroyProvisioner, file, block)
                }
                "provisioner" | "connection" => self.enclosed(Enclosure::Provisioner, file, block),
                _ => self.enclosed(Enclosure::Other, file, block),
            }
        }
    }

    fn lifecycle(&mut self, lifecycle: &Lifecycle) {
        if let Some(triggers) = &lifecycle.replace_triggered_by {
            self.argument(triggers.as_argument(), LinkRole::Trigger);
            self.role = LinkRole::Value;
        }
        if let Protection::Computed(argument) = &lifecycle.prevent_destroy {
            self.argument(argument.as_argument(), LinkRole::Value);
        }
        self.rules(&lifecycle.rules);
    }

    fn trigger(&mut self, trigger: &ActionTrigger) {
        let resource = self.module.items[trigger.resource].declared();
        self.context.has_count = resource.argument("count").is_some();
        self.context.has_each = resource.argument("for_each").is_some();
        for reference in &trigger.actions {
            match self.module.action(&reference.type_name, &reference.name) {
                Some((target, _)) => self.found.links.push(Link {
                    target,
                    path: Vec::new(),
                    role: LinkRole::DependsOn,
                    site: reference.site,
                    is_in_content: false,
                }),
                None if self.module.may_lack_something() => {}
                None => {
                    let address = reference.address();
                    let message = ActionMessage::Undeclared { address };
                    self.reader.error(message, reference.site);
                }
            }
            if let Some(key) = &reference.key {
                self.expression(key);
            }
        }
        if let Some(condition) = trigger.condition() {
            self.trigger_condition(trigger, condition);
        }
    }

    fn trigger_condition(&mut self, trigger: &ActionTrigger, condition: Argument) {
        for reference in free_references(condition.expr()) {
            let message = match dotted_names(reference).first().map(|root| &**root) {
                Some("self") => ActionMessage::SelfInCondition,
                Some("count") if trigger.runs_first => ActionMessage::CountInEarlyCondition,
                Some("each") if trigger.runs_first => ActionMessage::EachInEarlyCondition,
                _ => continue,
            };
            return self.reader.error(message, condition.site());
        }
        self.argument(condition, LinkRole::Value);
    }

    fn rules(&mut self, rules: &[CheckRule]) {
        for rule in rules {
            self.enclosed(Enclosure::Rule(rule.kind), rule.file, &rule.block);
        }
    }

    fn enclosed(&mut self, enclosure: Enclosure, file: FileId, block: &Block) {
        self.file = file;
        self.context.enclosure = enclosure;
        self.nested(block);
        self.context.enclosure = Enclosure::Other;
    }

    fn nested(&mut self, block: &Block) {
        let (bound, content) = (self.bound.len(), self.context.content);
        let skipped: &[&str] = match &*block.kind.text {
            "provisioner" => &["when", "on_failure"],
            "content" if !self.bound.is_empty() => {
                self.context.content = Some(Site::new(self.file, block.header));
                &[]
            }
            "dynamic" => {
                self.enter_dynamic(block);
                &["for_each", "iterator"]
            }
            _ => &[],
        };
        for attribute in &block.body.attributes {
            if skipped.contains(&&*attribute.name.text) {
                continue;
            }
            if block.body.is_json {
                self.json_value(attribute);
            } else {
                self.expression(&attribute.value);
            }
        }
        for inner in &block.body.blocks {
            self.nested(inner);
        }
        self.bound.truncate(bound);
        self.context.content = content;
    }

    fn enter_dynamic(&mut self, block: &Block) {
        // Every `for_each` is checked, however deep it is.
        self.context.content = None;
        if let Some(for_each) = block.body.attribute("for_each") {
            self.expression(&for_each.value);
        }
        let iterator = block
            .body
            .attribute("iterator")
            .and_then(|iterator| dotted_names(&iterator.value).pop());
        let label = block.labels.first().map(|label| label.text.clone());
        self.bound.extend(iterator.or(label));
    }

    fn argument(&mut self, argument: Argument, role: LinkRole) {
        self.file = argument.file;
        self.role = role;
        if self
            .holder_is(|item| matches!(item, Item::Resource(_)) && item.declared().body().is_json)
        {
            self.json_value(argument.attribute);
        } else {
            self.expression(argument.expr());
        }
    }

    /// In JSON an argument may stand for blocks, and those may be dynamic.
    fn json_value(&mut self, attribute: &Attribute) {
        let mut has_dynamic = false;
        attribute.value.walk(&mut |expr| {
            has_dynamic |= expr.as_string().is_some_and(|text| &**text == "dynamic");
        });
        if has_dynamic && let Some(blocks) = attribute.as_blocks() {
            for block in &blocks {
                self.nested(block);
            }
        } else {
            self.expression(&attribute.value);
        }
    }

    fn expression(&mut self, expr: &Expr) {
        let mut bound = std::mem::take(&mut self.bound);
        let mut search = FreeReferences {
            bound: &mut bound,
            has_convert: self.reader.has(behaviour::CONVERT_FUNCTION),
            visit: &mut |reference| self.reference(reference, Site::new(self.file, reference.span)),
        };
        search.expression(expr);
        self.bound = bound;
    }

    fn depends_on(&mut self, argument: Argument) {
        self.file = argument.file;
        self.role = LinkRole::DependsOn;
        for member in self.reader.static_list(argument) {
            let unquoted = member
                .as_string()
                .map(|text| foreknown_syntax::parse_expression(text).expr);
            self.reference(
                unquoted.as_ref().unwrap_or(member),
                Site::new(self.file, member.span),
            );
        }
    }
}

fn runs_on_destroy(provisioner: &Block) -> bool {
    let Some(when) = provisioner.body.attribute("when") else {
        return false;
    };
    dotted_names(&when.value)
        .first()
        .is_some_and(|word| &**word == "destroy")
}
