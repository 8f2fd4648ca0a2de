//! Structures that are lost by going through a string with an unknown in it.

use foreknown_syntax::{ExprKind, Span, TemplatePart};
use foreknown_value::{Value, path_step, quoted};

use super::{Candidate, Rank};
use crate::expression::{Expression, unused};
use crate::module_file::{Section, section_at};
use crate::patch::{Patch, rewritten};
use crate::trail::Trail;

const PLACEHOLDER: &str = "placeholder-";
const MAX_DEPTH: usize = 8;

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let mut found = Vec::new();
    for code in trail.operations() {
        if let Some((codec, text)) = Codec::decoded_by(code) {
            found.extend(pass_structure(trail, code, &codec, text));
            found.extend(with_placeholders(code, text));
        }
    }
    found
}

/// A pair of functions, each written up to its last argument.
struct Codec {
    decode: String,
    encode: String,
}

impl Codec {
    fn decoded_by(code: Expression) -> Option<(Codec, Expression)> {
        let (name, arguments) = code.as_call()?;
        let (decode, encode) = match (name, &arguments[..]) {
            ("jsondecode", [_]) => ("jsondecode(".into(), "jsonencode(".into()),
            ("yamldecode", [_]) => ("yamldecode(".into(), "yamlencode(".into()),
            ("split", [separator, _]) if separator.expr.as_string().is_some() => (
                format!("split({}, ", separator.text()),
                format!("join({}, ", separator.text()),
            ),
            _ => return None,
        };
        Some((Codec { decode, encode }, *arguments.last()?))
    }

    /// What a call encodes, if this decodes it.
    fn encoded_by<'a>(&self, code: Expression<'a>) -> Option<Expression<'a>> {
        match code.as_call()? {
            ("jsonencode" | "yamlencode", arguments) if self.decode.ends_with("decode(") => {
                arguments.first().copied()
            }
            ("join", arguments)
                if arguments.len() == 2
                    && self.encode == format!("join({}, ", arguments[0].text()) =>
            {
                Some(arguments[1])
            }
            _ => None,
        }
    }
}

/// Makes whatever gives the string give the structure, back to where that was encoded.
struct Undoing<'c> {
    codec: &'c Codec,
    patch: Patch,
    changed: Vec<String>,
}

impl Undoing<'_> {
    fn structure(&mut self, text: Expression, depth: usize) -> Option<()> {
        let bare = Some(text.bare()).filter(|_| depth < MAX_DEPTH)?;
        if let Some(structure) = self.codec.encoded_by(bare) {
            self.patch.replace(text, structure.text());
        } else if let Some(name) = bare.name_in("local").filter(|_| text.has_unknown()) {
            self.encode_for_others(bare.at.references_to(&format!("local.{name}")), bare);
            self.structure(bare.at.local(name)?, depth + 1)?;
        } else if let Some(name) = bare.name_in("var").filter(|_| text.has_unknown()) {
            let variable = bare.at.section(&format!("var.{name}"))?;
            let others = bare.at.references_to(&variable.address());
            self.encode_for_others(others, bare);
            variable
                .argument("type")
                .inspect(|ty| self.patch.replace(*ty, "any"));
            if let Some(default) = variable
                .argument("default")
                .filter(|default| default.expr.kind != ExprKind::Null)
            {
                let decoded = bare.at.evaluate(&format!(
                    "jsonencode({}{}))",
                    self.codec.decode,
                    default.text()
                ));
                self.patch.replace(
                    default,
                    decoded
                        .first()?
                        .1
                        .as_str()
                        .filter(|json| !json.contains("${") && !json.contains("%{"))?,
                );
            }
            for argument in bare.at.arguments_for(name) {
                self.structure(argument, depth + 1)?;
            }
            self.changed.push(variable.address());
        } else if let Some(output) = output_read_by(bare).filter(|_| text.has_unknown()) {
            self.encode_for_others(bare.at.references_to(bare.text()), bare);
            self.structure(output.argument("value")?, depth + 1)?;
            self.changed.push(output.address());
        } else {
            (depth > 0).then_some(())?;
            self.patch.surround(text, &self.codec.decode, ")");
        }
        Some(())
    }

    fn encode_for_others(&mut self, readers: Vec<Expression>, except: Expression) {
        for reader in readers.into_iter().filter(|reader| !reader.is(except)) {
            let decoding = reader.taker().filter(|call| {
                Codec::decoded_by(*call).is_some_and(|(codec, _)| codec.decode == self.codec.decode)
            });
            match decoding {
                Some(call) => self.patch.replace(call, reader.text()),
                None => self.patch.surround(reader, &self.codec.encode, ")"),
            }
        }
    }
}

fn output_read_by(code: Expression<'_>) -> Option<Section<'_>> {
    let (root, [call, output]) = code.expr.as_reference()? else {
        return None;
    };
    let address = format!(
        "{}{root}.{}.output.{}",
        code.at.prefix(),
        call.as_attribute()?,
        output.as_attribute()?
    );
    section_at(code.at.plan, &address)
}

fn pass_structure(
    trail: &Trail,
    code: Expression,
    codec: &Codec,
    text: Expression,
) -> Option<Candidate> {
    let mut undoing = Undoing {
        codec,
        patch: Patch::default(),
        changed: Vec::new(),
    };
    match codec.encoded_by(text.bare()) {
        Some(structure) => undoing.patch.replace(code, structure.text()),
        None => {
            let is_encoded = trail
                .operations()
                .into_iter()
                .any(|step| codec.encoded_by(step).is_some());
            (is_encoded || text.resolved().name_in("var").is_some()).then_some(())?;
            undoing.patch.replace(code, text.text());
            undoing.structure(text, 0)?;
        }
    }
    let explanation =
        "One unknown part makes a whole string unknown, but only that part of a structure.";
    let rank = if undoing.changed.is_empty() {
        Rank::Simpler
    } else {
        Rank::NewInput
    };
    let candidate = Candidate::new(
        "pass-the-structure",
        rank,
        "Pass the structure itself, not a string",
        explanation,
        undoing.patch,
    );
    let changed = undoing.changed.iter();
    Some(changed.fold(candidate, |candidate, name| {
        candidate.noting(format!(
            "`{name}` is now the structure, for callers outside this configuration too."
        ))
    }))
}

/// Decodes the document with a word for each unknown string, and then puts those in.
fn with_placeholders(code: Expression, text: Expression) -> Option<Candidate> {
    let (name, _) = code
        .as_call()
        .filter(|(name, _)| name.ends_with("decode") && code.is_movable())?;
    let source = text.resolved();
    let unknowns = inserted_unknowns(source)?;
    let decoding = |padding: &str| {
        let words = unknowns.iter().enumerate();
        let words = words.map(|(index, part)| {
            (
                part.expr.span,
                format!("\"{PLACEHOLDER}{index}-{padding}\""),
            )
        });
        let rendered = rewritten(source, words.collect::<Vec<(Span, String)>>());
        let end = if rendered.starts_with("<<") { "\n" } else { "" };
        format!("{name}({rendered}{end})")
    };
    let value_of = |text: &str| {
        let (_, value) = code.at.evaluate(text).into_iter().next()?;
        value.is_concrete().then_some(value)
    };
    let decoded = decoding("");
    let document = value_of(&decoded)?;
    // A template that does more than insert a placeholder gives something else for a longer one.
    let padding = "Padding-7".repeat(16);
    let padded = value_of(&decoding(&padding))?;
    if padded.spelling().replace(&padding, "") != document.spelling() {
        return None;
    }
    let local = unused("document", |name| code.at.local(name).is_some());
    let mut patch = Patch::replacing(
        code,
        &restored(&document, &format!("local.{local}"), &unknowns)??,
    );
    patch.add_block_before(
        code.section()?,
        &format!("locals {{\n  {local} = {decoded}\n}}"),
    );
    let explanation =
        "The document is known while it is decoded, and the unknown strings go into the result.";
    let candidate = Candidate::new(
        "decode-with-placeholders",
        Rank::Unordered,
        "Decode with placeholders, and merge the unknowns in",
        explanation,
        patch,
    );
    Some(candidate.noting("The values stay strings, whatever they hold. If the template comes to use one somewhere else, that place keeps the placeholder."))
}

/// The unknown strings that a template puts into its text. Each is a whole interpolation or
/// argument: a placeholder that went through a function could not be found again.
fn inserted_unknowns(template: Expression<'_>) -> Option<Vec<Expression<'_>>> {
    let inserted = match (&template.expr.kind, template.as_call()) {
        (ExprKind::Template(parts), _) => interpolations(template, parts),
        (_, Some(("format", arguments))) => arguments.get(1..)?.to_vec(),
        (_, Some(("templatefile" | "templatestring", arguments))) => {
            let variables = arguments.get(1)?;
            let ExprKind::Object(items) = &variables.expr.kind else {
                return None;
            };
            let values = items.iter().map(|item| variables.with(&item.value));
            values.collect()
        }
        _ => return None,
    };
    let unknowns: Option<Vec<_>> = inserted.into_iter().map(unknown_strings).collect();
    Some(unknowns?.concat())
}

/// Those inside `%{ if }` and `%{ for }` too.
fn interpolations<'a>(template: Expression<'a>, parts: &'a [TemplatePart]) -> Vec<Expression<'a>> {
    let inner = |part: &'a TemplatePart| match part {
        TemplatePart::Literal(_) => Vec::new(),
        TemplatePart::Interpolation(inner) => vec![template.with(inner)],
        TemplatePart::If(choice) => [&choice.then, &choice.otherwise]
            .map(|arm| interpolations(template, arm))
            .concat(),
        TemplatePart::For(each) => interpolations(template, &each.body),
    };
    parts.iter().flat_map(inner).collect()
}

/// The value itself if it is unknown, or else those in the list or object that it writes out.
fn unknown_strings(code: Expression<'_>) -> Option<Vec<Expression<'_>>> {
    let members: Vec<Expression> = match &code.expr.kind {
        _ if !code.has_unknown() => Vec::new(),
        ExprKind::Tuple(members) => members.iter().map(|member| code.with(member)).collect(),
        ExprKind::Object(items) => items.iter().map(|item| code.with(&item.value)).collect(),
        _ => {
            let value = code.value()?;
            let is_string = value.is_unknown() && !value.ty().is_collection();
            return (is_string && code.is_movable()).then(|| vec![code]);
        }
    };
    let inner: Option<Vec<_>> = members.into_iter().map(unknown_strings).collect();
    Some(inner?.concat())
}

/// An expression for the value at `path` with its unknowns; `Some(None)` if it has no placeholder.
fn restored(value: &Value, path: &str, unknowns: &[Expression]) -> Option<Option<String>> {
    if let Some(text) = value.as_str().filter(|text| text.contains(PLACEHOLDER)) {
        let mut template = quoted(text);
        for (index, unknown) in unknowns.iter().enumerate() {
            let word = format!("{PLACEHOLDER}{index}-");
            if text == word {
                return Some(Some(unknown.text().into()));
            }
            template = template.replace(&word, &format!("${{{}}}", unknown.text()));
        }
        return Some(Some(template));
    }
    let mut changed = Vec::new();
    for (key, member) in value.entries().unwrap_or_default() {
        (!key.contains(PLACEHOLDER)).then_some(())?;
        let step = path_step(key);
        let name = step
            .strip_prefix('.')
            .map_or_else(|| quoted(key), String::from);
        changed.extend(
            restored(member, &format!("{path}{step}"), unknowns)?
                .map(|text| format!("{name} = {text}")),
        );
    }
    if !changed.is_empty() {
        return Some(Some(format!("merge({path}, {{ {} }})", changed.join(", "))));
    }
    let index_name = format!("index{}", path.matches('[').count());
    for (index, member) in value.items().unwrap_or_default().iter().enumerate() {
        changed.extend(
            restored(member, &format!("{path}[{index}]"), unknowns)?
                .map(|text| format!("{index} = {text}")),
        );
    }
    // A list may grow in the template, so it is not written out.
    Some((!changed.is_empty()).then(|| {
        format!(
            "[for {index_name}, member in {path} : lookup({{ {} }}, {index_name}, member)]",
            changed.join(", ")
        )
    }))
}
