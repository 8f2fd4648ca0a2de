//! A configuration's text.

use foreknown_fixtures::File;

use super::module::{Block, Expr, Kind, Lifecycle, Module, Reference, Repetition};

impl Module {
    pub fn files(&self, folder: &str) -> Vec<File> {
        let mut files = Vec::new();
        let mut text = format!("variable \"in\" {{ default = {} }}\n", self.default);
        for block in &self.blocks {
            text += &self.block_text(block);
            if let Kind::Call(module) = &block.kind {
                files.extend(module.files(&format!("{folder}/m{}", block.id)));
            }
        }
        let output = self.expr(&self.output, &Repetition::Single);
        text += &format!("output \"out\" {{ value = {output} }}\n");
        text += &self.refactorings.concat();
        files.insert(0, File::text(format!("{folder}/main.tf"), text));
        files
    }

    fn block_text(&self, block: &Block) -> String {
        let name = &block.name;
        let mut lines = Vec::new();
        let header = match &block.kind {
            Kind::Managed(resource) => format!("resource \"{}\" \"{name}\"", resource.name),
            Kind::Data(source) => {
                let type_name = source.name.trim_start_matches("data.");
                format!("data \"{type_name}\" \"{name}\"")
            }
            Kind::Call(_) => {
                lines.push(format!("source = \"./m{}\"", block.id));
                format!("module \"{name}\"")
            }
            Kind::Local => {
                let value = self.expr(&block.arguments["in"], &Repetition::Single);
                return format!("locals {{ {name} = {value} }}\n");
            }
        };
        lines.extend(self.repetition(&block.repetition));
        for (name, value) in &block.arguments {
            lines.push(format!("{name} = {}", self.expr(value, &block.repetition)));
        }
        if let Some(target) = block.depends_on.and_then(|id| self.block(id)) {
            lines.push(format!("depends_on = [{}]", target.address()));
        }
        let settings = self.lifecycle(&block.lifecycle);
        if !settings.is_empty() {
            lines.push(format!(
                "lifecycle {{\n    {}\n  }}",
                settings.join("\n    ")
            ));
        }
        let body: String = lines.iter().flat_map(|line| ["  ", line, "\n"]).collect();
        format!("{header} {{\n{body}}}\n")
    }

    fn repetition(&self, repetition: &Repetition) -> Option<String> {
        let text = |expr| self.expr(expr, &Repetition::Single);
        Some(match repetition {
            Repetition::Single => return None,
            Repetition::Count(count) => format!("count = {count}"),
            Repetition::CountOf(expr) => format!("count = 1 + length({}) % 2", text(expr)),
            Repetition::Set(keys) => format!("for_each = toset({keys:?})"),
            Repetition::SetOf(expr) => format!("for_each = toset([\"a\", {}])", text(expr)),
            Repetition::Map(entries) => {
                let entry = |(key, value): &(&str, Expr)| {
                    format!("{key} = {}", self.expr(value, &Repetition::Single))
                };
                let entries: Vec<String> = entries.iter().map(entry).collect();
                format!("for_each = {{ {} }}", entries.join(", "))
            }
        })
    }

    fn lifecycle(&self, lifecycle: &Lifecycle) -> Vec<String> {
        let mut lines = Vec::new();
        if lifecycle.creates_first {
            lines.push("create_before_destroy = true".into());
        }
        if lifecycle.prevents_destroy {
            lines.push("prevent_destroy = true".into());
        }
        if let Some(ignored) = &lifecycle.ignored {
            lines.push(format!("ignore_changes = {ignored}"));
        }
        if let Some(trigger) = lifecycle.trigger.and_then(|it| self.trigger(it)) {
            lines.push(format!("replace_triggered_by = [{trigger}]"));
        }
        lines
    }

    /// `None` if it would name nothing.
    fn trigger(&self, reference: Reference) -> Option<String> {
        let target = self.block(reference.target)?;
        let Kind::Managed(resource) = target.kind else {
            return None;
        };
        let (address, key) = (target.address(), target.repetition.keys().pop()?);
        let attributes = [resource.strings, resource.others].concat();
        let attribute = attributes[reference.attribute % attributes.len()];
        Some(match reference.style % 3 {
            0 => address,
            1 => format!("{address}{key}"),
            _ => format!("{address}{key}.{attribute}"),
        })
    }

    fn expr(&self, expr: &Expr, repetition: &Repetition) -> String {
        match expr {
            Expr::Form(form, parts) => {
                let mut parts = parts.iter().map(|part| self.expr(part, repetition));
                let pieces = form.split('@');
                pieces
                    .map(|piece| piece.to_owned() + &parts.next().unwrap_or_default())
                    .collect()
            }
            Expr::Reference(reference) => self.reference(*reference),
            Expr::Own if matches!(repetition, Repetition::Single) => "var.in".into(),
            Expr::Own if repetition.is_count() => "tostring(count.index)".into(),
            Expr::Own => "each.value".into(),
        }
    }

    /// It gives a string, whatever the target has become.
    fn reference(&self, reference: Reference) -> String {
        let Some(target) = self.block(reference.target) else {
            return "\"gone\"".into();
        };
        let address = target.address();
        let (strings, others): (&[&str], &[&str]) = match &target.kind {
            Kind::Local => return address,
            Kind::Managed(resource) | Kind::Data(resource) => (resource.strings, resource.others),
            Kind::Call(_) => (&["out"], &[]),
        };
        let attributes = [strings, others].concat();
        let attribute = attributes[reference.attribute % attributes.len()];
        let of = |instance: &str| {
            if strings.contains(&attribute) {
                return format!("{instance}.{attribute}");
            }
            format!("jsonencode({instance}.{attribute})")
        };
        if matches!(target.repetition, Repetition::Single) {
            return of(&address);
        }
        match (reference.style % 4, target.repetition.keys().first()) {
            (0, Some(key)) => of(&format!("{address}{key}")),
            (1, _) => format!("tostring(length({address}))"),
            (2, _) if target.repetition.is_count() => {
                format!("jsonencode({address}[*].{attribute})")
            }
            _ => format!("join(\"-\", [for it in {address} : {}])", of("it")),
        }
    }
}
