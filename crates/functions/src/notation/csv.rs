//! Comma-separated values, as RFC 4180 has them. Blank lines are skipped.

use crate::error::{Failure, Outcome};

pub fn records(text: &str) -> Outcome<Vec<Vec<String>>> {
    let text = text
        .strip_suffix('\r')
        .unwrap_or(text)
        .replace("\r\n", "\n");
    let fault = |rest: &str, what: &str| {
        let line = text[..text.len() - rest.len()].matches('\n').count() + 1;
        Failure::call(format!("line {line} {what}"))
    };
    let mut records: Vec<Vec<String>> = Vec::new();
    let mut rest = text.trim_start_matches('\n');
    while !rest.is_empty() {
        let mut record = Vec::new();
        loop {
            let (value, after) =
                field(rest).ok_or_else(|| fault(rest, "has a stray or unclosed quote"))?;
            record.push(value);
            rest = after.strip_prefix(',').unwrap_or(after);
            if !after.starts_with(',') {
                break;
            }
        }
        if records
            .first()
            .is_some_and(|header| header.len() != record.len())
        {
            return Err(fault(rest, "does not have as many fields as the header"));
        }
        records.push(record);
        rest = rest.trim_start_matches('\n');
    }
    Ok(records)
}

fn field(text: &str) -> Option<(String, &str)> {
    let Some(mut rest) = text.strip_prefix('"') else {
        let (value, rest) = text.split_at(text.find([',', '\n']).unwrap_or(text.len()));
        return (!value.contains('"')).then(|| (value.to_owned(), rest));
    };
    let mut value = String::new();
    loop {
        let (part, after) = rest.split_once('"')?;
        value.push_str(part);
        match after.chars().next() {
            Some('"') => value.push('"'),
            Some(',' | '\n') | None => return Some((value, after)),
            Some(_) => return None,
        }
        rest = &after[1..];
    }
}
