//! Makes the chunks of one post into configurations.

use std::collections::BTreeSet;

use super::chunk::{Chunk, ChunkKind};
use super::mend::Mend;
use super::modules;
use super::snippet::Snippet;

const VALUES_FILE: &str = "terraform.tfvars";

pub(super) fn snippets(mut chunks: Vec<Chunk>, file_name: &str) -> Vec<Snippet> {
    modules::place(&mut chunks, file_name);
    let mut snippets = Vec::new();
    for group in without_conflicts(chunks) {
        let (bare, files): (Vec<_>, Vec<_>) =
            (group.into_iter()).partition(|c| c.kind == ChunkKind::Bare);
        let mut whole = from_files(&files, file_name);
        let names = Names::of(&files, whole.as_ref().map_or("", |whole| &whole.root));
        for chunk in bare {
            let Some(whole) = &mut whole else {
                snippets.push(from_bare(chunk));
                continue;
            };
            if !add_bare(whole, &chunk, &names, file_name) {
                let subject = chunk.subject().unwrap_or_default();
                whole.mends.insert(Mend::ArgumentsLeftOut(subject));
                snippets.push(from_bare(chunk));
            }
        }
        snippets.extend(whole);
    }
    // Whole configurations first: they are what a post is about.
    snippets.sort_by_key(|snippet| (snippet.bare.is_some(), snippet.line));
    snippets
}

/// A chunk that declares something again starts another configuration: a second try, or a workaround.
fn without_conflicts(chunks: Vec<Chunk>) -> Vec<Vec<Chunk>> {
    let mut groups: Vec<Vec<Chunk>> = Vec::new();
    let mut declared = BTreeSet::new();
    for chunk in chunks {
        let own = match chunk.kind {
            ChunkKind::Bare => BTreeSet::new(),
            _ => chunk.declarations(),
        };
        let conflicts = own.iter().any(|name| declared.contains(name));
        match groups.last_mut() {
            Some(group) if !conflicts => group.push(chunk),
            _ => {
                declared.clear();
                groups.push(vec![chunk]);
            }
        }
        declared.extend(own);
    }
    groups
}

fn from_files(chunks: &[Chunk], file_name: &str) -> Option<Snippet> {
    let is_json = |chunk: &&Chunk| {
        let name = chunk.file_name().unwrap_or_default();
        name.ends_with(".tf.json") || name.ends_with(".tofu.json")
    };
    let code = || {
        chunks
            .iter()
            .filter(|c| c.kind == ChunkKind::Blocks || is_json(c))
    };
    let mut snippet = Snippet {
        line: code().next()?.line,
        root: modules::root(chunks),
        ..Snippet::default()
    };
    let in_root = || code().filter(|chunk| chunk.folder() == snippet.root);
    let subjects = in_root().filter_map(|chunk| chunk.subject().or(chunk.path.clone()));
    let is_telling =
        |subject: &String| subject.starts_with("module") || subject.starts_with("resource");
    snippet.subject = subjects.min_by_key(|s| !is_telling(s)).unwrap_or_default();
    for chunk in chunks {
        let path = chunk.path.as_deref();
        let path =
            path.filter(|path| chunk.kind != ChunkKind::Blocks || !path.ends_with(".tfvars"));
        snippet.append(path.unwrap_or(file_name), &chunk.text);
        snippet.mends.extend(chunk.mends.iter().cloned());
    }
    for (folder, names) in modules::missing_variables(chunks) {
        let declarations: String = names.iter().map(|name| declaration(name)).collect();
        let path = format!("{folder}/variables.tf");
        snippet.append(path.trim_start_matches('/'), &declarations);
        snippet.mends.insert(Mend::Declarations);
    }
    Some(snippet)
}

fn declaration(variable: &str) -> String {
    format!("variable {variable:?} {{}}\n")
}

fn from_bare(chunk: Chunk) -> Snippet {
    Snippet {
        subject: chunk.subject().unwrap_or_default(),
        line: chunk.line,
        bare: Some(chunk.text),
        mends: chunk.mends,
        ..Snippet::default()
    }
}

/// The names by which loose arguments could belong to a root module.
#[derive(Default)]
struct Names<'a> {
    declared_variables: BTreeSet<&'a str>,
    used_variables: BTreeSet<&'a str>,
    missing_locals: BTreeSet<&'a str>,
}

impl<'a> Names<'a> {
    fn of(chunks: &'a [Chunk], root: &str) -> Self {
        let mut names = Names::default();
        let in_root = || chunks.iter().filter(|chunk| chunk.folder() == root);
        for chunk in in_root() {
            names.declared_variables.extend(chunk.variables());
            chunk.references("var", &mut names.used_variables);
            chunk.references("local", &mut names.missing_locals);
        }
        let blocks = in_root().flat_map(|chunk| chunk.body.blocks_of("locals"));
        for local in blocks.flat_map(|block| &block.body.attributes) {
            names.missing_locals.remove(&*local.name.text);
        }
        names
    }
}

/// Adds loose arguments as the values of variables or as locals, if the configuration wants them so.
fn add_bare(snippet: &mut Snippet, chunk: &Chunk, names: &Names, file_name: &str) -> bool {
    let own = || chunk.body.attributes.iter().map(|each| &*each.name.text);
    let mut is_constant = chunk.body.blocks.is_empty();
    (chunk.body).walk(&mut |expr| is_constant &= expr.as_keyword().is_none());
    let is_variable =
        |name| names.declared_variables.contains(name) || names.used_variables.contains(name);
    let in_root = |name: &str| {
        format!("{}/{name}", snippet.root)
            .trim_start_matches('/')
            .to_owned()
    };
    let (values, code) = (in_root(VALUES_FILE), in_root(file_name));
    let is_named = chunk
        .file_name()
        .is_some_and(|name| name.ends_with(".tfvars"));
    let is_new = |path: &str| snippet.files.iter().all(|(known, _)| known != path);
    if is_named || is_constant && own().any(is_variable) {
        // Any other name would be loaded only by a flag, and the post shows it to have it used.
        let loads_itself =
            |path: &&String| path.ends_with(".auto.tfvars") && chunk.folder() == snippet.root;
        let path = chunk.path.as_ref().filter(loads_itself).unwrap_or(&values);
        if !is_new(path) {
            return false;
        }
        snippet.append(path, &chunk.text);
        if chunk.path.as_ref() != Some(path) {
            snippet.mends.insert(Mend::ArgumentsPlaced(VALUES_FILE));
        }
        for name in
            own().filter(|name| is_variable(name) && !names.declared_variables.contains(name))
        {
            snippet.append(&code, &declaration(name));
            snippet.mends.insert(Mend::Declarations);
        }
    } else if chunk.body.blocks.is_empty()
        && own().any(|name| names.missing_locals.contains(name))
        && snippet.mends.insert(Mend::ArgumentsPlaced("locals"))
    {
        snippet.append(&code, &format!("locals {{\n{}}}\n", chunk.text));
    } else {
        return false;
    }
    snippet.mends.extend(chunk.mends.iter().cloned());
    true
}

impl Snippet {
    fn append(&mut self, path: &str, text: &str) {
        match self.files.iter_mut().find(|(known, _)| known == path) {
            Some((_, file)) => file.extend(["\n", text]),
            None => self.files.push((path.into(), text.into())),
        }
    }
}
