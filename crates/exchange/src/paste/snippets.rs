//! Finds the configurations in pasted text: prose, Markdown, a whole thread, or half a file.
//!
//! `scan` cuts the text into posts, each with its chunks of code and its prose. `releases` and
//! `pasted_error` read the prose, and `assemble` makes the chunks into configurations.

use super::error::{MAX_CHUNKS, PasteError};
use super::mend::{self, Mend};
use super::releases;
use super::snippet::Snippet;
use super::{assemble, pasted_error, scan};
use foreknown_syntax::limits::MAX_FILE_BYTES;

/// Every configuration in `text`, in order. Code with no name of its own goes into `file_name`.
pub fn extract(text: &str, file_name: &str) -> Result<Vec<Snippet>, PasteError> {
    if text.len() > MAX_FILE_BYTES {
        return Err(PasteError::TooLarge);
    }
    let (text, mends) = mend::whole_text(text);
    let posts = scan::posts(&text);
    if posts.iter().map(|post| post.chunks.len()).sum::<usize>() > MAX_CHUNKS {
        return Err(PasteError::TooManyChunks);
    }
    let mut snippets = Vec::new();
    let mut first_releases = None;
    for post in posts {
        let own = releases::read(&post.prose);
        let first = first_releases.get_or_insert_with(|| own.clone());
        let is_borrowed = own.is_empty() && !first.is_empty();
        let error = pasted_error::read(&post.prose);
        let has_prose = post.prose.iter().any(|line| !line.trim().is_empty());
        for mut snippet in assemble::snippets(post.chunks, file_name) {
            snippet.author.clone_from(&post.author);
            snippet.error.clone_from(&error);
            snippet.releases = if is_borrowed { &*first } else { &own }.clone();
            snippet.mends.extend(mends.iter().cloned());
            if has_prose {
                snippet.mends.insert(Mend::Prose);
            }
            if is_borrowed {
                snippet.mends.insert(Mend::Releases);
            }
            snippets.push(snippet);
        }
        if first.is_empty() && snippets.is_empty() {
            first_releases = None;
        }
    }
    // Beside whole blocks, a lone `name = value` is a remark and not a configuration.
    if snippets.iter().any(|snippet| snippet.bare.is_none()) {
        snippets.retain(|snippet| {
            snippet
                .bare
                .as_ref()
                .is_none_or(|text| text.trim().contains('\n'))
        });
    }
    Ok(snippets)
}
