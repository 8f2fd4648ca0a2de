//! What a reference names, in the words that an assumption about it has.

use foreknown_syntax::{Span, Step, StepKind};

#[derive(Clone)]
pub(super) struct Reference {
    /// The declaration that it needs, such as `var.a` or `aws_subnet.a`.
    pub address: String,
    /// With the attribute or output that it reads, and without an index: `aws_subnet.a.id`.
    pub name: String,
    /// What `name` stands for in the text.
    pub span: Span,
    /// It reads the attribute of every instance.
    pub is_splat: bool,
}

impl Reference {
    /// Also gives the steps that come after it. `start` is the offset of `root`.
    pub fn of<'a>(root: &str, steps: &'a [Step], start: u32) -> Option<(Reference, &'a [Step])> {
        let (count, has_attributes) = match root {
            "self" | "path" => return None,
            "var" | "local" | "each" | "count" | "terraform" => (1, false),
            "data" | "ephemeral" => (2, true),
            _ => (1, true),
        };
        let mut address = root.to_owned();
        for step in steps.get(..count)? {
            address = format!("{address}.{}", step.as_attribute()?);
        }
        let mut reference = Reference {
            name: address.clone(),
            address,
            span: Span::default(),
            is_splat: false,
        };
        let mut used = count;
        if has_attributes && let Some((attribute, length)) = attribute(&steps[count..]) {
            reference.name += &format!(".{attribute}");
            reference.is_splat = matches!(steps[count].kind, StepKind::Splat(_));
            used += length;
        }
        reference.span = Span::new(start as usize, steps[used - 1].span.end as usize);
        Some((reference, &steps[used..]))
    }
}

/// The name in `.name`, `[key].name` or `[*].name`, and how many steps that takes.
fn attribute(steps: &[Step]) -> Option<(&str, usize)> {
    match &steps.first()?.kind {
        StepKind::Attribute(name) => Some((name, 1)),
        StepKind::Index(_) => Some((steps.get(1)?.as_attribute()?, 2)),
        StepKind::Splat(each) if each.len() == 1 => Some((each[0].as_attribute()?, 1)),
        StepKind::Splat(_) => None,
    }
}
