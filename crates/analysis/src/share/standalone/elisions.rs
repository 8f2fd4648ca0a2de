//! Takes a paste's `...` out, since the engine cannot parse it.

use foreknown_report::Workspace;
use foreknown_syntax::scanning::{Breaks, Cursor};
use foreknown_syntax::{ExprKind, ParseOptions, Span, parse_file};

use super::filling::replaced;

pub(super) fn remove(workspace: &mut Workspace) {
    let is_native = |path: &str| {
        [".tf", ".tofu", ".tfvars"]
            .iter()
            .any(|end| path.ends_with(end))
    };
    let mut changed = Vec::new();
    for (path, text) in &workspace.files {
        if workspace.is_pasted(path) && is_native(path) {
            changed.push((path.clone(), replaced(text, replacements(text)).into()));
        }
    }
    workspace.files.extend(changed);
}

/// One on a line of its own becomes a comment, so that no line moves.
fn replacements(text: &str) -> Vec<(Span, &'static str)> {
    let mut strings = string_spans(text).into_iter().peekable();
    let (mut cursor, mut found) = (Cursor::new(text), Vec::new());
    // The last character of code. After a value, as in `f(list...)`, dots are the language's own.
    let mut previous = '\n';
    while cursor.peek(Breaks::End).is_some() {
        let start = cursor.at;
        if let Some(string) = strings.next_if(|string| string.start as usize <= start) {
            (cursor.at, previous) = (start.max(string.end as usize), '"');
        } else if "\n,([{".contains(previous)
            && let Some(length) = cursor.elision()
        {
            cursor.at += length;
            if cursor.rest().trim_start_matches(' ').starts_with(',') {
                cursor.at = text.len() - cursor.rest().trim_start_matches(' ').len() + 1;
            }
            let is_alone = previous == '\n'
                && cursor
                    .rest()
                    .lines()
                    .next()
                    .is_none_or(|rest| rest.trim().is_empty());
            found.push((
                Span::new(start, cursor.at),
                if is_alone { "# ..." } else { "" },
            ));
        } else if let Some(character) = cursor.rest().chars().next() {
            (cursor.at, previous) = (start + character.len_utf8(), character);
        }
    }
    found
}

/// In order.
fn string_spans(text: &str) -> Vec<Span> {
    let options = ParseOptions {
        legacy: true,
        elisions: true,
    };
    let mut spans = Vec::new();
    parse_file(text, options).body.walk(&mut |expr| {
        if matches!(expr.kind, ExprKind::String(_) | ExprKind::Template(_)) {
            spans.push(expr.span);
        }
    });
    spans.sort();
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_elisions_go() {
        let kept =
            "locals {\n  a = max([1]...)\n  b = \"x, ...\"\n  c = <<EOT\n...\nEOT\n  # ...\n}\n";
        for (text, wanted) in [
            (kept, kept),
            (
                "locals {\n  [...]\n  …\n}\n",
                "locals {\n  # ...\n  # ...\n}\n",
            ),
            (
                "locals {\n  a = [1, ..., 2, ...]\n}\n",
                "locals {\n  a = [1,  2, ]\n}\n",
            ),
            ("module \"m\" { ... }\n", "module \"m\" {  }\n"),
        ] {
            assert_eq!(replaced(text, replacements(text)), wanted);
        }
    }
}
