//! Reads `grammar.txt`: the ways to write an expression of each sort.

use std::collections::BTreeSet;

const TEXT: &str = include_str!("grammar.txt");

pub struct Rule {
    /// Such as `string`, `list:T` or `T`.
    heading: &'static str,
    pub is_leaf: bool,
    pub weight: u32,
    pub pieces: Vec<Piece>,
    /// The functions that it calls.
    pub calls: BTreeSet<&'static str>,
}

pub enum Piece {
    Text(&'static str),
    Hole {
        sort: &'static str,
        variables: Vec<(&'static str, &'static str)>,
    },
}

impl Rule {
    /// What `T` stands for, if the rule gives an expression of this sort.
    pub fn matches<'a>(&self, sort: &'a str) -> Option<&'a str> {
        match self.heading.strip_suffix('T') {
            Some(kind) => sort.strip_prefix(kind),
            None => (self.heading == sort).then_some(sort),
        }
    }
}

pub fn rules() -> Vec<Rule> {
    let mut rules = Vec::new();
    let (mut heading, mut is_leaf) = ("", false);
    for paragraph in TEXT.split("\n\n").filter(|text| !text.starts_with('#')) {
        for (index, line) in paragraph.lines().enumerate() {
            if index == 0 {
                let title = line.trim_matches(['[', ']']);
                (heading, is_leaf) = (
                    title.trim_end_matches(" leaves"),
                    title.ends_with(" leaves"),
                );
                continue;
            }
            let weighted = line
                .split_once("* ")
                .and_then(|(weight, rest)| Some((weight.parse().ok()?, rest)));
            let (weight, text) = weighted.unwrap_or((1, line));
            // What suits every sort would otherwise crowd out the rest.
            let weight = if heading == "T" { weight } else { weight * 3 };
            rules.push(Rule {
                heading,
                is_leaf,
                weight,
                pieces: pieces(text),
                calls: calls(text),
            });
        }
    }
    rules
}

fn pieces(mut text: &'static str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    while let Some((before, rest)) = text.split_once('@') {
        let end = rest.find(|c: char| !c.is_ascii_alphabetic() && !":|=".contains(c));
        let (hole, rest) = rest.split_at(end.unwrap_or(rest.len()));
        let (sort, variables) = hole.split_once('|').unwrap_or((hole, ""));
        let variables = variables
            .split('|')
            .filter_map(|binding| binding.split_once('='))
            .collect();
        pieces.extend([Piece::Text(before), Piece::Hole { sort, variables }]);
        text = rest;
    }
    pieces.push(Piece::Text(text));
    pieces
}

fn calls(text: &'static str) -> BTreeSet<&'static str> {
    const TYPE_WORDS: [&str; 3] = ["list", "object", "optional"];
    let before_brackets = text.match_indices('(').map(|(at, _)| &text[..at]);
    before_brackets
        .filter_map(|before| {
            before
                .rsplit(|c: char| !c.is_ascii_alphanumeric() && !":_".contains(c))
                .next()
        })
        .filter(|name| {
            !(name.is_empty() || text.starts_with("convert") && TYPE_WORDS.contains(name))
        })
        .collect()
}
