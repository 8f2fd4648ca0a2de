//! A resource's `lifecycle` block.

use foreknown_base::{FileId, Mode, RuleKind, Site, behaviour};
use foreknown_diagnostics::{BlockMessage, RefactoringMessage};
use foreknown_syntax::{Block, Expr, ExprKind, StepKind};

use super::declared::{Argument, Declared, OwnedArgument};
use super::reader::Allowed::{Always, With};
use super::reader::{BlockReader, BodySchema};
use super::rule::CheckRule;

const SCHEMA: BodySchema = BodySchema {
    arguments: &[
        Always("create_before_destroy"),
        Always("prevent_destroy"),
        Always("ignore_changes"),
        With("replace_triggered_by", behaviour::CONDITIONS),
        With("enabled", behaviour::ENABLED_ARGUMENT),
        With("destroy", behaviour::DESTROY_ARGUMENT),
    ],
    blocks: &[
        With("precondition", behaviour::CONDITIONS),
        With("postcondition", behaviour::CONDITIONS),
        With("action_trigger", behaviour::ACTIONS),
    ],
};

/// With its overrides merged in. The default is that of a resource without one.
#[derive(Clone, Debug, Default)]
pub struct Lifecycle {
    pub create_before_destroy: bool,
    pub prevent_destroy: Protection,
    /// `destroy = false`: what would be destroyed only leaves the state.
    pub forgets: bool,
    pub has_action_triggers: bool,
    pub ignore_changes: IgnoreChanges,
    pub replace_triggered_by: Option<OwnedArgument>,
    pub enabled: Option<OwnedArgument>,
    /// Preconditions and postconditions, in source order.
    pub(super) rules: Vec<CheckRule>,
}

#[derive(Clone, Debug, Default)]
pub enum Protection {
    #[default]
    Off,
    On,
    /// Evaluated when an instance would be destroyed.
    Computed(OwnedArgument),
}

#[derive(Clone, Debug, Default)]
pub struct IgnoreChanges {
    /// `ignore_changes = all`.
    pub all: bool,
    /// The members of the list, each with its file.
    pub paths: Vec<(FileId, Expr)>,
}

impl IgnoreChanges {
    /// Whether an argument or a nested block is ignored as a whole.
    pub fn covers(&self, name: &str) -> bool {
        let covers = |path: &Expr| {
            if let Some(quoted) = path.as_string() {
                return [name, "*"].contains(&quoted.trim_end_matches(".0"));
            }
            let Some((root, steps)) = path.as_reference() else {
                return path.kind == ExprKind::Unread;
            };
            **root == *name
                && steps
                    .iter()
                    .all(|step| matches!(step.kind, StepKind::Index(_)))
        };
        self.all || self.paths.iter().any(|(_, path)| covers(path))
    }

    /// Whether some part of an argument or a nested block is ignored.
    pub fn touches(&self, name: &str) -> bool {
        let starts = |path: &Expr| path.as_reference().is_some_and(|(root, _)| **root == *name);
        self.covers(name) || self.paths.iter().any(|(_, path)| starts(path))
    }

    /// An empty list in an override leaves the base's list as it is.
    fn read(&mut self, argument: Argument, reader: &mut BlockReader) {
        if argument.expr().as_keyword() == Some("all") {
            self.all = true;
            return;
        }
        reader.static_list(argument);
        if let ExprKind::Tuple(members) = &argument.expr().kind
            && !members.is_empty()
        {
            self.paths = members
                .iter()
                .map(|path| (argument.file, path.clone()))
                .collect();
        }
    }
}

impl Lifecycle {
    pub fn rules(&self, kind: RuleKind) -> impl Iterator<Item = &CheckRule> {
        self.rules.iter().filter(move |rule| rule.kind == kind)
    }

    pub(super) fn read(mode: Mode, declared: &Declared, reader: &mut BlockReader) -> Lifecycle {
        let mut lifecycle = Lifecycle::default();
        let mut blocks = declared.blocks_of("lifecycle");
        if let Some((file, first)) = blocks.next() {
            lifecycle.rules = lifecycle.merge(mode, file, first, reader);
            lifecycle.replace_triggered_by =
                Argument::of(file, first, "replace_triggered_by").map(Argument::kept);
            lifecycle.enabled = Argument::of(file, first, "enabled").map(Argument::kept);
            lifecycle.has_action_triggers = first.body.blocks_of("action_trigger").next().is_some();
            for (_, second) in blocks {
                reader.duplicate(
                    BlockMessage::SecondLifecycle,
                    Site::new(file, first.header),
                    Site::new(file, second.header),
                );
            }
        }
        for (file, block) in declared.overriding_lifecycles() {
            lifecycle.merge(mode, file, block, reader);
        }
        lifecycle
    }

    /// Checks a block, takes from it what an override may change, and gives its rules.
    fn merge(
        &mut self,
        mode: Mode,
        file: FileId,
        block: &Block,
        reader: &mut BlockReader,
    ) -> Vec<CheckRule> {
        reader.check_body(file, &block.body, &SCHEMA);
        let mut rules = Vec::new();
        for nested in &block.body.blocks {
            let kind = match &*nested.kind.text {
                "precondition" => RuleKind::Precondition,
                "postcondition" => RuleKind::Postcondition,
                _ => continue,
            };
            rules.push(CheckRule::read(kind, file, nested, reader));
        }
        for attribute in &block.body.attributes {
            let argument = Argument { file, attribute };
            match &**argument.name() {
                "enabled" => {}
                _ if mode != Mode::Managed => {
                    let name = argument.name().clone();
                    reader.error(
                        BlockMessage::ManagedOnlyLifecycleArgument { mode, name },
                        argument.name_site(),
                    );
                }
                "create_before_destroy" => {
                    self.create_before_destroy = reader.flag(Some(argument)).unwrap_or(false)
                }
                "prevent_destroy" => self.prevent_destroy = read_protection(argument, reader),
                "destroy" => self.forgets = reader.flag(Some(argument)) == Some(false),
                "ignore_changes" => self.ignore_changes.read(argument, reader),
                "replace_triggered_by" => check_triggers(argument, reader),
                _ => {}
            }
        }
        rules
    }
}

fn read_protection(argument: Argument, reader: &mut BlockReader) -> Protection {
    if reader.has(behaviour::COMPUTED_PROTECTION) {
        return Protection::Computed(argument.kept());
    }
    match reader.flag(Some(argument)) {
        Some(true) => Protection::On,
        _ => Protection::Off,
    }
}

/// Unlike other static lists, this one may have `count.index` and `each.key` as keys.
fn check_triggers(argument: Argument, reader: &mut BlockReader) {
    let ExprKind::Tuple(members) = &argument.expr().kind else {
        reader.static_list(argument);
        return;
    };
    for member in members {
        if let Some((root, _)) = member.as_reference()
            && matches!(&**root, "var" | "local" | "module" | "data" | "path")
        {
            reader.error(
                RefactoringMessage::TriggerNotManaged,
                Site::new(argument.file, member.span),
            );
        }
    }
}
