//! Orders functions for gzip, which finds a repeat only within the last 32 KB.

use std::collections::{HashMap, VecDeque};

const SNIPPET_BYTES: usize = 6;
/// A snippet that more functions hold is nearly always in reach, and says little.
const MOST_HOLDERS: usize = 100;
const WINDOW_BYTES: usize = 16_000;
/// Added to each function's size, so that a tiny one does not win by a single snippet.
const HANDICAP: usize = 20;

/// Each function in turn is the one of which the most has just been written.
pub fn order(functions: &[&[u8]]) -> Vec<usize> {
    let mut window = Window::new(functions);
    let mut waiting: Vec<_> = (0..functions.len()).collect();
    let mut order = Vec::new();
    while let Some(best) = (0..waiting.len()).max_by_key(|&at| window.likeness(waiting[at])) {
        let function = waiting.swap_remove(best);
        window.push(function);
        order.push(function);
    }
    order
}

/// The functions that were written last.
struct Window<'a> {
    functions: &'a [&'a [u8]],
    inside: VecDeque<usize>,
    bytes: usize,
    /// By function: its telling snippets, and how many of those are in the window.
    snippets: Vec<Vec<usize>>,
    matches: Vec<usize>,
    /// By snippet: the functions that hold it, and how many of those are in the window.
    holders: Vec<Vec<usize>>,
    copies: Vec<usize>,
}

impl<'a> Window<'a> {
    fn new(functions: &'a [&'a [u8]]) -> Self {
        let mut holders: HashMap<&[u8], Vec<usize>> = HashMap::new();
        for (function, code) in functions.iter().enumerate() {
            for snippet in code.windows(SNIPPET_BYTES) {
                let holders = holders.entry(snippet).or_default();
                if holders.last() != Some(&function) {
                    holders.push(function);
                }
            }
        }
        let is_telling = |holders: &Vec<usize>| (2..=MOST_HOLDERS).contains(&holders.len());
        let holders: Vec<_> = holders.into_values().filter(is_telling).collect();
        let mut snippets = vec![Vec::new(); functions.len()];
        for (snippet, holders) in holders.iter().enumerate() {
            for &function in holders {
                snippets[function].push(snippet);
            }
        }
        Window {
            functions,
            inside: VecDeque::new(),
            bytes: 0,
            snippets,
            matches: vec![0; functions.len()],
            copies: vec![0; holders.len()],
            holders,
        }
    }

    /// The share of a function that the window repeats, in ten-thousandths.
    fn likeness(&self, function: usize) -> usize {
        self.matches[function] * 10_000 / (self.functions[function].len() + HANDICAP)
    }

    fn push(&mut self, function: usize) {
        while self.bytes + self.functions[function].len() > WINDOW_BYTES
            && let Some(oldest) = self.inside.pop_front()
        {
            self.count(oldest, -1);
        }
        self.inside.push_back(function);
        self.count(function, 1);
    }

    fn count(&mut self, function: usize, step: isize) {
        let size = self.functions[function].len() as isize;
        self.bytes = self.bytes.strict_add_signed(step * size);
        for &snippet in &self.snippets[function] {
            let before = self.copies[snippet];
            self.copies[snippet] = before.strict_add_signed(step);
            if before == 0 || self.copies[snippet] == 0 {
                for &holder in &self.holders[snippet] {
                    self.matches[holder] = self.matches[holder].strict_add_signed(step);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn similar_functions_end_up_side_by_side() {
        let functions = [
            "a rose is a rose",
            "0123456789",
            "is a rose red",
            "3456789ab",
        ];
        let order = super::order(&functions.map(str::as_bytes));
        let place = |function| order.iter().position(|&each| each == function).unwrap();
        assert_eq!(order.len(), 4);
        assert_eq!(place(0).abs_diff(place(2)), 1);
        assert_eq!(place(1).abs_diff(place(3)), 1);
    }
}
