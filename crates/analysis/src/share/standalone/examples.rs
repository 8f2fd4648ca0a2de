//! Constants that fit a shape.

use foreknown_value::quoted;

use super::shape::{Kind, Shape};

/// The key of a map of which no key is asked for.
pub(super) const KEY: &str = "example";
pub(super) const CIDR: &str = "10.0.0.0/16";

/// What providers check the form of, by a word in its name.
const FORMS: [(&str, &str); 9] = [
    ("cidr", CIDR),
    ("arn", "arn:aws:iam::123456789012:role/example"),
    ("policy", r#"{"Version":"2012-10-17","Statement":[]}"#),
    ("json", "{}"),
    ("email", "example@example.com"),
    ("ip", "10.0.0.1"),
    ("url", "https://example.com"),
    ("port", "443"),
    ("protocol", "tcp"),
];

/// The ways in which the examples of one shape differ.
#[derive(Clone, Copy)]
struct Style {
    /// For a part whose uses leave its kind open; `None` goes by its name.
    open_kind: Option<Kind>,
    /// For a collection that may be either.
    collection: Kind,
    members: usize,
    truth: bool,
    /// Which of a part's literals to take. Past the last, it is none of them.
    literal: usize,
    /// Between a key and its value.
    separator: &'static str,
    /// Which member this is part of, so that members differ.
    position: usize,
}

const USUAL: Style = Style {
    open_kind: None,
    collection: Kind::List,
    members: 1,
    truth: true,
    literal: 0,
    separator: " = ",
    position: 0,
};

/// As they are written, the likeliest first. `name` is the last word of what they stand for.
pub(super) fn of(shape: &Shape, name: &str) -> Vec<String> {
    let mut styles = vec![
        USUAL,
        Style {
            truth: false,
            ..USUAL
        },
        Style {
            members: 2,
            ..USUAL
        },
        Style {
            collection: Kind::Map,
            ..USUAL
        },
    ];
    let others = 1..=shape.literals.len().max(2);
    styles.extend(others.map(|literal| Style { literal, ..USUAL }));
    let kinds = [
        Kind::String,
        Kind::List,
        Kind::Bool,
        Kind::Number,
        Kind::Map,
    ];
    styles.extend(kinds.map(|kind| Style {
        open_kind: Some(kind),
        ..USUAL
    }));
    styles.push(Style {
        members: 0,
        ..USUAL
    });
    let written = styles.iter().map(|style| style.write(shape, name));
    let last_resorts = ["false", "0", "2", "\"\"", "null"].map(String::from);
    let mut examples = Vec::new();
    for example in written.chain(last_resorts) {
        if !examples.contains(&example) {
            examples.push(example);
        }
    }
    examples
}

impl Style {
    fn write(mut self, shape: &Shape, name: &str) -> String {
        let names = [shape.argument.as_deref().unwrap_or(name), name];
        let kind = match shape.kind {
            // Taken, or a list would hold lists without end.
            Kind::Any => self
                .open_kind
                .take()
                .unwrap_or_else(|| kind_by_name(names[0])),
            Kind::Collection => self.collection,
            kind => kind,
        };
        let literal = shape.literals.get(self.literal).cloned();
        // What the argument's name says of a list, it says of its members.
        let member = || shape.member().given_to(singular(names[0]));
        match kind {
            Kind::Bool => self.truth.to_string(),
            Kind::Number => literal.unwrap_or_else(|| (self.position + 1).to_string()),
            Kind::Json => {
                let json = Style {
                    separator: ": ",
                    ..self
                };
                let decoded = shape.member().and(Kind::Collection.into());
                quoted(
                    &Style {
                        collection: Kind::Map,
                        ..json
                    }
                    .write(&decoded, name),
                )
            }
            Kind::List => {
                let positions = 0..self.members.max(shape.length);
                let write = |position| Style { position, ..self }.write(&member(), singular(name));
                format!("[{}]", Vec::from_iter(positions.map(write)).join(", "))
            }
            Kind::Map => self.map(shape),
            _ => literal.unwrap_or_else(|| self.string(names)),
        }
    }

    fn map(self, shape: &Shape) -> String {
        let entry = |key: &str, value: String| format!("{}{}{value}", quoted(key), self.separator);
        let asked = shape.attributes.keys();
        let mut entries: Vec<String> = asked
            .map(|key| entry(key, self.write(&shape.attribute(key), key)))
            .collect();
        if entries.is_empty() {
            for position in 0..self.members {
                let style = Style { position, ..self };
                entries.push(entry(
                    &style.numbered(KEY),
                    style.write(&shape.member(), KEY),
                ));
            }
        }
        if entries.is_empty() {
            return "{}".into();
        }
        format!("{{ {} }}", entries.join(", "))
    }

    fn string(self, names: [&str; 2]) -> String {
        for name in names {
            // In `cidr_block` and `role_arn`, but not in `policy_name` or `cidr_id`.
            let mut words = name
                .rsplit(['_', '-'])
                .skip_while(|word| ["block", "range", "address"].contains(word));
            let word = words.next().unwrap_or_default();
            if let Some((_, text)) = FORMS.iter().find(|(known, _)| *known == word) {
                return quoted(text);
            }
        }
        quoted(&self.numbered(&names[1].replace(|c: char| !c.is_alphanumeric(), "-")))
    }

    fn numbered(self, text: &str) -> String {
        match self.position {
            0 => text.into(),
            position => format!("{text}-{}", position + 1),
        }
    }
}

fn kind_by_name(name: &str) -> Kind {
    let words: Vec<&str> = name.split(['_', '-']).collect();
    match words[..] {
        [
            ..,
            "tags" | "labels" | "annotations" | "triggers" | "keepers",
        ] => Kind::Map,
        ["create" | "enable" | "is" | "has" | "use", ..] | [.., "enabled"] => Kind::Bool,
        [.., "count" | "size" | "length" | "port"] => Kind::Number,
        _ if singular(name) != name => Kind::List,
        _ => Kind::String,
    }
}

fn singular(name: &str) -> &str {
    if ["ss", "us", "dns", "alias"]
        .iter()
        .any(|end| name.ends_with(end))
    {
        return name;
    }
    name.strip_suffix('s').unwrap_or(name)
}
