//! No text, however damaged, makes a function panic.

use foreknown_base::Engine;
use foreknown_functions::Function;
use foreknown_syntax::{ExprKind, parse_expression};
use foreknown_value::Value;

use crate::inputs::{Fixtures, value};
use crate::{rows, tables};

const ROUNDS: usize = 40;
/// What the notations give a meaning to, wide characters, and the delimiters of symbols.
const INSERTED: &str =
    "\\\"'%$[]{}()<>|&*!?^-+.,:;/#=~ \t\r\n\x00019afpuxPQTZé😀\u{301}\u{fdd0}\u{fdd1}\u{fdd2}";

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }

    fn garbled(&mut self, text: &str) -> String {
        let inserted: Vec<char> = INSERTED.chars().collect();
        let mut characters: Vec<char> = text.chars().collect();
        for _ in 0..=self.below(3) {
            let at = self.below(characters.len() + 1);
            match self.below(5) {
                0 => characters.truncate(at),
                1 if at < characters.len() => _ = characters.remove(at),
                _ => characters.insert(at, inserted[self.below(inserted.len())]),
            }
        }
        characters.into_iter().collect()
    }
}

#[test]
fn damaged_text_gives_a_result_or_an_error_that_names_the_function() {
    let mut random = Random(1);
    let (mut results, mut errors) = (0, 0);
    let engine: Engine = "tofu".parse().unwrap();
    for row in tables("recorded").iter().flat_map(|table| rows(table)) {
        let ExprKind::Call(call) = parse_expression(row.call).expr.kind else {
            continue;
        };
        let arguments: Result<Vec<_>, _> = call
            .arguments
            .iter()
            .map(|argument| value(argument, engine))
            .collect();
        let (Some(function), Ok(arguments)) = (Function::find(&call.name.text, engine), arguments)
        else {
            continue;
        };
        // The stand-in host reads only well-formed variables.
        if function.name().ends_with("decode_tfvars") {
            continue;
        }
        for _ in 0..ROUNDS {
            let garbled = arguments.iter().map(|argument| match argument.as_str() {
                Some(text) if random.below(3) > 0 => Value::from(random.garbled(text)),
                _ => argument.clone(),
            });
            match function.call(&garbled.collect::<Vec<_>>(), &mut Fixtures) {
                Ok(_) => results += 1,
                Err(found) => {
                    assert!(
                        found
                            .iter()
                            .all(|error| error.detail.contains(function.name())),
                        "{found:?}"
                    );
                    errors += 1;
                }
            }
        }
    }
    assert!(results > 5000 && errors > 5000, "{results} and {errors}");
}
