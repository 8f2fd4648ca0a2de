//! Decoding a paste, and finding its configurations.

use foreknown_analysis::paste::{Options, read_bytes};

pub fn check(data: &[u8]) {
    let Ok(first) = read_bytes(data, &Options::default()) else {
        return;
    };
    let last = Options::default().with_snippet(first.snippets.len());
    let last = read_bytes(data, &last).expect("every snippet that is offered can be taken");
    if first.is_bare {
        let call = Options::default().with_call("a/b/c@1.0.0".to_owned());
        read_bytes(data, &call).expect("bare arguments can be given to a module");
    }
    for paste in [first, last] {
        assert!(!paste.workspace.files.is_empty() || paste.mends.is_empty());
        for (path, text) in &paste.workspace.files {
            assert!(path.split('/').all(|part| !matches!(part, "" | "..")));
            // Closers and indents are added, but only so many.
            assert!(text.len() <= 4000 + 16 * data.len() || !paste.workspace.paste);
        }
    }
}
