//! Answers from the tables of the browser or of Node.js.

use std::borrow::Cow;

use wasm_bindgen::prelude::*;

use crate::Property;

#[wasm_bindgen]
extern "C" {
    type RegExp;
    #[wasm_bindgen(constructor, catch)]
    fn new(pattern: &str, flags: &str) -> Result<RegExp, JsValue>;
    #[wasm_bindgen(method)]
    fn test(this: &RegExp, text: &str) -> bool;

    #[wasm_bindgen(js_namespace = ["String", "prototype", "normalize"], js_name = call)]
    fn normalize(text: &str) -> String;
    #[wasm_bindgen(js_namespace = ["String", "prototype", "replace"], js_name = call)]
    fn replace(text: &str, pattern: &RegExp, replacement: &str) -> String;
}

/// Hosts take quadratic time to sort a run of marks, so a long text goes in pieces of about this size.
const PIECE_BYTES: usize = 256;

thread_local! {
    static INVISIBLE: RegExp = pattern(r"[\p{C}\p{Z}]");
    /// What may combine with the character before it: marks, Hangul letters and two Kirat Rai vowels.
    static COMBINES: RegExp = pattern(r"[\p{M}\u1160-\u11ff\u{16d67}\u{16d68}]");
}

fn pattern(text: &str) -> RegExp {
    RegExp::new(text, "u").expect("every host with WebAssembly has Unicode patterns")
}

fn matches(pattern: &RegExp, c: char) -> bool {
    pattern.test(c.encode_utf8(&mut [0; 4]))
}

pub fn composed(text: &str) -> Cow<'_, str> {
    let (mut composed, mut rest) = (String::with_capacity(text.len()), text);
    while !rest.is_empty() {
        let piece;
        (piece, rest) = rest.split_at(piece_length(rest));
        composed += &normalize(piece);
    }
    match composed == text {
        true => Cow::Borrowed(text),
        false => Cow::Owned(composed),
    }
}

/// A piece ends between characters that cannot combine, unless the run of those that can is far
/// longer than the 30 at which the engine itself cuts one.
fn piece_length(text: &str) -> usize {
    let (least, most) = (PIECE_BYTES, 2 * PIECE_BYTES);
    let (least, most) = (
        text.floor_char_boundary(least),
        text.floor_char_boundary(most),
    );
    let stands_apart = |c: char| c.is_ascii() || !COMBINES.with(|combines| matches(combines, c));
    text[least..most]
        .find(stands_apart)
        .map_or(most, |at| least + at)
}

pub fn is_visible(c: char) -> bool {
    !INVISIBLE.with(|invisible| matches(invisible, c))
}

/// The characters of `text` that have the property; `None` for a script newer than the host.
pub fn members(property: &Property, text: &str) -> Option<String> {
    let members = match property {
        Property::Script(script) => format!(r"\p{{Script={}}}", script.short_name()),
        Property::Categories(categories) => format!(r"\p{{{}}}", categories.join(r"}\p{")),
    };
    let others = RegExp::new(&format!("[^{members}]+"), "gu").ok()?;
    Some(replace(text, &others, ""))
}
