//! Quoted templates, from text and expressions.

use hcl::expr::TemplateExpr;

use super::{Built, printed};

pub(crate) enum Part {
    Text(String),
    Value(Built),
}

impl Built {
    /// What stands between the quotes, if it is a quoted string or template.
    pub fn template_body(&self) -> Option<String> {
        match &self.expression {
            hcl::Expression::String(text) => Some(escaped(text)),
            hcl::Expression::TemplateExpr(template) => Some(template.to_string()),
            _ => None,
        }
    }
}

/// A value that is itself a template gives its parts, and is not nested.
pub(crate) fn template(parts: impl IntoIterator<Item = Part>) -> Built {
    let mut body = String::new();
    for part in parts {
        let text = match part {
            Part::Text(text) => escaped(&text),
            Part::Value(value) => {
                (value.template_body()).unwrap_or_else(|| format!("${{{value}}}"))
            }
        };
        // Side by side, the two would read as the start of an interpolation, or as its escape.
        if text.starts_with(['$', '%', '{'])
            && let Some(sign) = body.chars().last().filter(|last| matches!(last, '$' | '%'))
        {
            body.pop();
            body += &format!("${{\"{sign}\"}}");
        }
        body += &text;
    }
    Built::term(TemplateExpr::from(body))
}

fn escaped(text: &str) -> String {
    let quoted = printed(&text.to_owned());
    quoted[1..quoted.len() - 1].into()
}
