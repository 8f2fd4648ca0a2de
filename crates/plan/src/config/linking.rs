//! Turns one reference into a link, or says why the engine refuses it.

use super::finder::Finder;
use super::links::{LeftOut, Link, LinkRole, PathStep};
use super::reading::MAX_SUGGESTIONS;
use super::{Item, Mode, Module};
use crate::Problem;
use crate::expr::hint;
use crate::reference::{self, Subject};
use foreknown_base::behaviour;
use foreknown_syntax::{ExprKind, Step, StepKind};
use foreknown_value::Site;

impl Finder<'_, '_> {
    pub fn reference(&mut self, root: &str, steps: &[Step], at: Site) {
        let refusal = match reference::subject(root, steps, self.reading.run.engine) {
            Ok((subject, used)) => self.subject(subject, &steps[used..], at).err(),
            Err(refusal) => Some(refusal),
        };
        let Some((summary, detail)) = refusal else {
            return;
        };
        let problem = Problem::error(summary, detail, at);
        match self.around.content {
            Some(header) => self.found.late_problems.push((header, problem)),
            None => self.found.problems.push(problem),
        }
    }

    fn subject(
        &mut self,
        subject: Subject,
        rest: &[Step],
        at: Site,
    ) -> Result<(), reference::Refusal> {
        let module = self.module;
        let refuse = |summary: &str, detail: &str| Err((summary.to_string(), detail.to_string()));
        let may_be_left_out = module.is_pasted
            && self.holder_is(|item| {
                item.declared().body().is_incomplete() || matches!(item, Item::Local(_))
            });
        let is_own_for_each = self.role == LinkRole::Repetition
            && self.holder_is(|item| item.declared().argument("for_each").is_some());
        let target = match subject {
            Subject::Variable(name) => module.variable(name).map(|(index, _)| index),
            Subject::Local(name) => module.local(name).map(|(index, _)| index),
            Subject::Call(name) => module.call(name).map(|(index, _)| index),
            Subject::Resource {
                mode,
                type_name,
                name,
            } => module
                .resource(mode, type_name, name)
                .map(|(index, _)| index),
            _ if may_be_left_out => return Ok(()),
            Subject::CountIndex if !self.around.count => {
                return refuse(
                    r#"Reference to "count" in non-counted context"#,
                    "`count.index` exists only inside a block that sets `count`.",
                );
            }
            Subject::EachValue
                if is_own_for_each || (self.around.each && self.around.is_destroy_time) =>
            {
                return refuse(
                    "each.value cannot be used in this context",
                    "`each.value` has no value here.",
                );
            }
            Subject::EachKey | Subject::EachValue if !self.around.each => {
                return refuse(
                    r#"Reference to "each" in context without for_each"#,
                    "`each` exists only inside a block that sets `for_each`.",
                );
            }
            Subject::Own if !self.around.own => {
                return refuse(
                    r#"Invalid "self" reference"#,
                    "`self` exists only in a postcondition, a provisioner or a connection.",
                );
            }
            _ => return Ok(()),
        };
        if self.around.is_destroy_time && self.reading.has(behaviour::MODULE_REPETITION) {
            let detail = "A provisioner that runs on destroy may refer only to `self`, `count.index` and `each.key`.";
            self.reading
                .error("Invalid reference from destroy provisioner", detail, at);
        }
        let Some(target) = target else {
            let left_out = match subject {
                Subject::Call(name) => Some((format!("module.{name}"), None)),
                Subject::Resource {
                    mode: Mode::Managed,
                    type_name,
                    name,
                } => Some((format!("{type_name}.{name}"), Some(type_name.into()))),
                _ => None,
            };
            if let Some((address, type_name)) = left_out.filter(|_| module.is_pasted) {
                self.found.left_out.push(LeftOut {
                    address: address.into(),
                    type_name,
                    role: self.role.clone(),
                    site: at,
                });
            }
            return if module.may_lack_something() {
                Ok(())
            } else {
                self.reading.undeclared += 1;
                Err(undeclared(
                    module,
                    subject,
                    self.reading.undeclared <= MAX_SUGGESTIONS,
                ))
            };
        };
        if let Some((_, item)) = self
            .holder
            .filter(|(index, item)| *index == target && !matches!(item, Item::Call(_)))
        {
            return self.own_item(item);
        }
        let path = match subject {
            Subject::Variable(_) | Subject::Local(_) => Vec::new(),
            _ => path_of(rest),
        };
        self.check_resource_use(&module.items[target], &path)?;
        self.found.links.push(Link {
            target,
            path,
            role: self.role.clone(),
            site: at,
            is_in_content: self.around.content.is_some(),
        });
        Ok(())
    }

    fn own_item(&self, item: &Item) -> Result<(), reference::Refusal> {
        let summary = match (item, self.around.block) {
            (Item::Variable(_), _) | (_, "provisioner" | "connection") => return Ok(()),
            (Item::Local(_), _) => "Self-referencing local value".into(),
            (_, rule @ ("precondition" | "postcondition")) => {
                format!("Invalid reference in {rule}")
            }
            _ if self.role == LinkRole::Repetition
                && !self.reading.has(behaviour::SELF_REFERENCE_IN_COUNT) =>
            {
                return Ok(());
            }
            _ => "Self-referential block".into(),
        };
        Err((
            summary,
            format!(
                "`{}` cannot refer to itself, not even to another of its instances.",
                item.address()
            ),
        ))
    }

    fn check_resource_use(
        &self,
        target: &Item,
        path: &[PathStep],
    ) -> Result<(), reference::Refusal> {
        let Item::Resource(resource) = target else {
            return Ok(());
        };
        let (address, declared) = (&resource.address, &resource.declared);
        let repetition = declared.repetition();
        let is_in_its_check = self.holder_is(|item| matches!(item, Item::Check(check) if Some(&check.name) == resource.check.as_ref()));
        let (summary, detail) = match (path.first(), repetition) {
            _ if self.reading.has(behaviour::LOOSE_LANGUAGE) || declared.body().is_incomplete() => {
                return Ok(());
            }
            _ if self.role == LinkRole::Trigger => return Ok(()),
            _ if resource.check.is_some() && !is_in_its_check => (
                "Reference to scoped resource",
                format!("`{address}` can be used only inside its own `check` block."),
            ),
            _ if self.role == LinkRole::DependsOn
                && path.iter().any(|step| *step != PathStep::Key) =>
            {
                (
                    "Invalid depends_on reference",
                    format!("`depends_on` takes the whole of `{address}`, not an attribute."),
                )
            }
            (Some(PathStep::Attribute(name)), _) if &**name == "count" => (
                "Invalid resource count attribute",
                format!("To count its instances, write `length({address})`."),
            ),
            (Some(PathStep::Attribute(name)), Some(argument)) => {
                let key = if argument == "count" { "0" } else { "KEY" };
                (
                    "Missing resource instance key",
                    format!(
                        "`{address}` sets `{argument}`, so pick an instance first: `{address}[{key}].{name}`."
                    ),
                )
            }
            (Some(PathStep::Key), None) => (
                "Unexpected resource instance key",
                format!("`{address}` has neither `count` nor `for_each`, so it takes no key."),
            ),
            _ => return Ok(()),
        };
        Err((summary.into(), detail))
    }
}

fn undeclared(module: &Module, subject: Subject, suggests: bool) -> reference::Refusal {
    let (what, address) = match subject {
        Subject::Variable(name) => ("input variable", format!("var.{name}")),
        Subject::Local(name) => ("local value", format!("local.{name}")),
        Subject::Call(name) => ("module", format!("module.{name}")),
        Subject::Resource {
            mode,
            type_name,
            name,
        } => (
            "resource",
            format!("{}{type_name}.{name}", Mode::prefix(mode)),
        ),
        _ => ("object", String::new()),
    };
    let candidates = module.items.iter().take_while(|_| suggests);
    let declared: Vec<String> = candidates.map(Item::address).collect();
    let hint = hint(&address, declared.iter().map(String::as_str));
    (
        format!("Reference to undeclared {what}"),
        format!("This module does not declare `{address}`.{hint}"),
    )
}

fn path_of(steps: &[Step]) -> Vec<PathStep> {
    let mut path = Vec::with_capacity(steps.len());
    for step in steps {
        match &step.kind {
            StepKind::Attribute(name) => path.push(PathStep::Attribute(name.clone())),
            StepKind::Index(key)
                if matches!(key.kind, ExprKind::Number(_) | ExprKind::String(_)) =>
            {
                path.push(PathStep::Key)
            }
            StepKind::Index(_) => path.push(PathStep::Computed),
            StepKind::Splat(each) => {
                path.extend([PathStep::Computed].into_iter().chain(path_of(each)))
            }
        }
    }
    path
}
