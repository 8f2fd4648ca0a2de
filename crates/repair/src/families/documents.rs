//! Structures that are lost by being encoded as a string, and decoded again.

use foreknown_syntax::ExprKind;

use crate::build::{self, Built, call, name, string};
use crate::candidate::{Candidate, Rank};
use crate::expression::Expression;
use crate::kind::Kind;
use crate::meaning::name_of;
use crate::module_file::Block;
use crate::patch::Patch;
use crate::trail::Trail;

/// Locals, inputs and outputs between the encoding and the decoding.
const MAX_DEPTH: usize = 8;

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let operations = trail.operations().into_iter();
    operations
        .filter_map(|code| pass_structure(trail, code))
        .collect()
}

/// A pair of functions between a structure and a string.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Codec<'a> {
    Json,
    Yaml,
    /// `join` and `split` with this separator.
    Separated(&'a str),
}

impl<'a> Codec<'a> {
    /// The codec of a call that decodes, and the string that it is given.
    pub fn decoded_by(code: Expression<'a>) -> Option<(Codec<'a>, Expression<'a>)> {
        let (function, arguments) = code.as_call()?;
        match (function, &arguments[..]) {
            ("jsondecode", [text]) => Some((Codec::Json, *text)),
            ("yamldecode", [text]) => Some((Codec::Yaml, *text)),
            ("split", [separator, text]) => Some((Codec::separated_by(*separator)?, *text)),
            _ => None,
        }
    }

    fn separated_by(separator: Expression<'a>) -> Option<Codec<'a>> {
        Some(Codec::Separated(separator.resolved().expr.as_string()?))
    }

    /// What a call encodes, if this decodes it. YAML reads JSON too.
    fn encoded_by<'e>(self, code: Expression<'e>) -> Option<Expression<'e>> {
        let (function, arguments) = code.as_call()?;
        match (function, &arguments[..], self) {
            ("jsonencode" | "yamlencode", [structure], Codec::Json | Codec::Yaml) => {
                Some(*structure)
            }
            ("join", [separator, list], _) if Codec::separated_by(*separator)? == self => {
                Some(*list)
            }
            _ => None,
        }
    }

    pub fn decode(self, text: Built) -> Built {
        match self {
            Codec::Json => call!("jsondecode", text),
            Codec::Yaml => call!("yamldecode", text),
            Codec::Separated(separator) => call!("split", string(separator), text),
        }
    }

    fn encode(self, structure: Built) -> Built {
        match self {
            Codec::Json => call!("jsonencode", structure),
            Codec::Yaml => call!("yamlencode", structure),
            Codec::Separated(separator) => call!("join", string(separator), structure),
        }
    }
}

fn pass_structure(trail: &Trail, code: Expression) -> Option<Candidate> {
    let (codec, text) = Codec::decoded_by(code)?;
    let mut undoing = Undoing {
        codec,
        patch: Patch::default(),
        changed: Vec::new(),
    };
    if let Some(structure) = codec.encoded_by(text) {
        undoing.patch.replace(code, structure);
    } else {
        let mut operations = trail.operations().into_iter();
        let is_encoded = operations.any(|step| codec.encoded_by(step).is_some());
        if !is_encoded && text.resolved().name_in("var").is_none() {
            return None;
        }
        undoing.patch.replace(code, text);
        undoing.give_structure(text, 0)?;
    }
    let rank = if undoing.changed.is_empty() {
        Rank::Simpler
    } else {
        Rank::NewInput
    };
    let mut candidate = Candidate::new(
        Kind::PassTheStructure,
        rank,
        "Pass the structure itself, not a string",
        "One unknown part makes a whole string unknown, but only that part of a structure.",
        undoing.patch,
    );
    for address in undoing.changed {
        candidate = candidate.noting(format!(
            "`{address}` is now the structure, for callers outside this configuration too."
        ));
    }
    Some(candidate)
}

/// Makes whatever gives the string give the structure, back to where that was encoded.
struct Undoing<'a> {
    codec: Codec<'a>,
    patch: Patch,
    /// The inputs and outputs whose type changes.
    changed: Vec<String>,
}

impl Undoing<'_> {
    fn give_structure(&mut self, text: Expression, depth: usize) -> Option<()> {
        if depth >= MAX_DEPTH {
            return None;
        }
        let bare = text.bare();
        if let Some(structure) = self.codec.encoded_by(bare) {
            self.patch.replace(text, structure);
            return Some(());
        }
        if text.has_unknown() {
            if let Some(local) = bare.name_in("local") {
                self.encode_for_others(&format!("local.{local}"), bare);
                return self.give_structure(bare.at.local(local)?, depth + 1);
            }
            if let Some(variable) = bare.name_in("var") {
                self.encode_for_others(&format!("var.{variable}"), bare);
                return self.take_structure(bare.at.variable(variable)?, depth + 1);
            }
            if let Some((reference, output)) = output_read_by(bare) {
                self.encode_for_others(&reference, bare);
                self.give_structure(output.argument("value")?, depth + 1)?;
                self.changed.push(output.address());
                return Some(());
            }
        }
        // At the start, this would only write again the call that is being removed.
        if depth == 0 {
            return None;
        }
        self.patch.wrap(text, |text| self.codec.decode(text));
        Some(())
    }

    fn take_structure(&mut self, variable: Block, depth: usize) -> Option<()> {
        if let Some(ty) = variable.argument("type") {
            self.patch.replace(ty, name("any"));
        }
        // A default may call no function.
        if let Some(default) = variable.argument("default")
            && default.expr.kind != ExprKind::Null
        {
            let decoded = variable.at.evaluate(&self.codec.decode(default.built()));
            self.patch
                .replace(default, build::literal(&decoded.first()?.1)?);
        }
        for argument in variable.at.arguments_for(variable.label()?) {
            self.give_structure(argument, depth)?;
        }
        self.changed.push(variable.address());
        Some(())
    }

    /// The other references to `address` in the module of `except` go on getting what they did.
    fn encode_for_others(&mut self, address: &str, except: Expression) {
        let decodes = |call: &Expression| {
            Codec::decoded_by(*call).is_some_and(|(codec, _)| codec == self.codec)
        };
        for reader in except.at.references_to(address) {
            if reader.is(except) {
                continue;
            }
            match reader.taker().filter(decodes) {
                Some(call) => self.patch.replace(call, reader),
                None => self
                    .patch
                    .wrap(reader, |structure| self.codec.encode(structure)),
            }
        }
    }
}

/// For `module.call.output`: that address, and the `output` block.
fn output_read_by(code: Expression<'_>) -> Option<(String, Block<'_>)> {
    let call = code.referenced_block()?;
    let [_, output] = code.steps() else {
        return None;
    };
    let output = name_of(output)?;
    let block = call.called_module()?.block(&format!("output.{output}"))?;
    Some((format!("{}.{output}", call.address()), block))
}
