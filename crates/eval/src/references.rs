//! What an expression refers to, without evaluating it.

use std::rc::Rc;

use foreknown_syntax::{Expr, ExprKind, Name, Step, StepKind, TemplatePart};

/// The references in `expr` whose root no loop inside it binds, in source order.
pub fn free_references(expr: &Expr) -> Vec<&Expr> {
    let mut found = Vec::new();
    let mut search = FreeReferences {
        bound: &mut Vec::new(),
        has_convert: true,
        visit: &mut |reference| found.push(reference),
    };
    search.expression(expr);
    found
}

/// The steps up to the first that needs evaluation: to the engine, these are part of the reference.
pub(crate) fn static_steps(steps: &[Step]) -> &[Step] {
    let is_static = |step: &&Step| match &step.kind {
        StepKind::Attribute(_) => true,
        StepKind::Index(key) => matches!(
            key.kind,
            ExprKind::Number(_) | ExprKind::String(_) | ExprKind::Bool(_) | ExprKind::Null
        ),
        StepKind::Splat(_) => false,
    };
    &steps[..steps.iter().take_while(is_static).count()]
}

/// Visits each reference whose root is not in `bound`, and that no loop binds.
pub struct FreeReferences<'a, 'e> {
    pub bound: &'a mut Vec<Rc<str>>,
    /// Whether `convert` exists: its second argument is then a type.
    pub has_convert: bool,
    pub visit: &'a mut dyn FnMut(&'e Expr),
}

impl<'e> FreeReferences<'_, 'e> {
    pub fn expression(&mut self, expr: &'e Expr) {
        if expr
            .as_reference()
            .is_some_and(|(root, _)| !self.bound.contains(root))
        {
            (self.visit)(expr);
        }
        match &expr.kind {
            ExprKind::Traversal(traversal) => expr.for_each_child(&mut |child| {
                if child.id != traversal.source.id || child.as_keyword().is_none() {
                    self.expression(child);
                }
            }),
            ExprKind::For(each) => {
                self.expression(&each.collection);
                self.within_loop(&each.key_variable, &each.value_variable, |inside| {
                    for part in each.key.iter().chain([&each.value]).chain(&each.condition) {
                        inside.expression(part);
                    }
                });
            }
            ExprKind::Template(parts) => self.template(parts),
            ExprKind::Call(call)
                if self.has_convert && matches!(&*call.name.text, "convert" | "core::convert") =>
            {
                if let Some(value) = call.arguments.first() {
                    self.expression(value);
                }
            }
            _ => expr.for_each_child(&mut |child| self.expression(child)),
        }
    }

    fn template(&mut self, parts: &'e [TemplatePart]) {
        for part in parts {
            match part {
                TemplatePart::Literal(_) => {}
                TemplatePart::Interpolation(inner) => self.expression(inner),
                TemplatePart::If(directive) => {
                    self.expression(&directive.condition);
                    self.template(&directive.then);
                    self.template(&directive.otherwise);
                }
                TemplatePart::For(directive) => {
                    self.expression(&directive.collection);
                    self.within_loop(
                        &directive.key_variable,
                        &directive.value_variable,
                        |inside| inside.template(&directive.body),
                    );
                }
            }
        }
    }

    fn within_loop(&mut self, key: &Option<Name>, value: &Name, inside: impl FnOnce(&mut Self)) {
        let outer = self.bound.len();
        self.bound
            .extend(key.iter().chain([value]).map(|name| name.text.clone()));
        inside(self);
        self.bound.truncate(outer);
    }
}
