//! An earlier text as pieces of a later one. zlib looks back only 32 KB, and would store it again.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

/// A shorter run of lines takes less room as text.
const MIN_COPIED_BYTES: usize = 24;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Piece {
    /// Lines of the later text: the first, from 0, and how many.
    Lines(usize, usize),
    Text(String),
}

pub(super) fn pieces(earlier: &str, later: &str) -> Vec<Piece> {
    let (earlier, later) = (lines(earlier), lines(later));
    let mut places: HashMap<&str, Vec<usize>> = HashMap::new();
    for (place, line) in later.iter().enumerate() {
        places.entry(line).or_default().push(place);
    }
    let (mut pieces, mut rest, mut expected) = (Vec::new(), &earlier[..], 0);
    while let Some(line) = rest.first() {
        let places = places.get(line).map_or(&[][..], Vec::as_slice);
        let next = places.get(places.partition_point(|place| *place < expected));
        let start = next.or(places.first()).copied().unwrap_or(later.len());
        let pairs = rest.iter().zip(&later[start..]);
        let count = pairs.take_while(|(old, new)| old == new).count();
        if rest[..count].iter().map(|line| line.len()).sum::<usize>() >= MIN_COPIED_BYTES {
            pieces.push(Piece::Lines(start, count));
            (rest, expected) = (&rest[count..], start + count);
            continue;
        }
        match pieces.last_mut() {
            Some(Piece::Text(text)) => *text += line,
            _ => pieces.push(Piece::Text(line.to_string())),
        }
        rest = &rest[1..];
    }
    pieces
}

/// `None` if a piece is not in the later text. It stops once the text is longer than `room`.
pub(super) fn joined(pieces: &[Piece], later: &str, room: usize) -> Option<String> {
    let (later, mut text) = (lines(later), String::new());
    for piece in pieces {
        match piece {
            _ if text.len() > room => break,
            Piece::Lines(start, count) => {
                text.extend(later.get(*start..)?.get(..*count)?.iter().copied());
            }
            Piece::Text(own) => text += own,
        }
    }
    Some(text)
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}
