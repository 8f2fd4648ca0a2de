//! From a folder to its module: which files count, in what order, and reading each folder once.

use std::rc::Rc;

use foreknown_base::{Engine, behaviour};
use foreknown_syntax::{JsonKind, Options};
use rustc_hash::FxHashMap;

use super::Module;
use crate::files::Content;
use crate::run::Run;
use crate::source::Grammar;
use crate::{Problem, SourceFile, paths};

const EXTENSIONS: [&str; 4] = [".tf", ".tf.json", ".tofu", ".tofu.json"];

/// Why a folder gives no module.
pub(crate) enum Unloaded {
    /// It does not exist.
    Empty,
    /// A clause that says why it cannot be read.
    Unavailable(String),
}

/// Modules by folder, kept while their files and the settings that they were read with stay the same.
#[derive(Default)]
pub(crate) struct FolderCache(FxHashMap<String, (Engine, bool, Rc<Module>)>);

impl FolderCache {
    pub fn load(&mut self, run: &Run, folder: &str) -> Result<Rc<Module>, Unloaded> {
        let listed = run.files.files_in(folder);
        let listing = run.files.listing(folder);
        if let Some(why) = run.files.why_skipped(folder) {
            return Err(Unloaded::Unavailable(format!(
                "its folder is missing, as {why}"
            )));
        }
        if run.files.is_supplied(folder) && !listed.iter().any(|path| paths::is_configuration(path))
        {
            return Err(Unloaded::Unavailable(
                "it is not in the folder that was supplied".into(),
            ));
        }
        if listed.is_empty() && listing.broken_links.is_empty() {
            if !run.files.sees_all_of(folder) {
                let reason = "its folder is not among the files given";
                return Err(Unloaded::Unavailable(reason.into()));
            }
            if !run.files.has_folder(folder) {
                return Err(Unloaded::Empty);
            }
        }
        let is_pasted = run.workspace.is_pasted(&format!("{folder}/"));
        let has_tofu = run.engine.has(behaviour::TOFU_FILES);
        let (mut files, mut unreadable, mut unavailable) = (Vec::new(), Vec::new(), None);
        for path in &listed {
            let Some((stem, extension)) = split_extension(path) else {
                continue;
            };
            let is_used = match extension.strip_prefix(".tf") {
                Some(json) => !(has_tofu && listed.contains(&format!("{stem}.tofu{json}"))),
                None => has_tofu,
            };
            if !is_used {
                continue;
            }
            match run.files.read_source(path) {
                Content::Text(text) => files.push(run.parse(
                    path,
                    &text,
                    grammar(run, path, JsonKind::Configuration, is_pasted),
                )),
                Content::Unavailable(reason) => {
                    unavailable = Some(format!("`{}` cannot be read: {reason}", paths::name(path)))
                }
                _ => {}
            }
        }
        for name in &listing.broken_links {
            if split_extension(name).is_some_and(|(_, end)| has_tofu || end.starts_with(".tf")) {
                let path = paths::join(folder, name);
                let detail = format!("`{path}` is a symbolic link that leads nowhere.");
                unreadable.push(Problem::error("Failed to read file", detail, None));
            }
        }
        if let Some(reason) = unavailable {
            return Err(Unloaded::Unavailable(reason));
        }
        if let Some((engine, was_pasted, module)) = self.0.get(folder)
            && (*engine, *was_pasted) == (run.engine, is_pasted)
            && unreadable.is_empty()
            && !module.is_incomplete
            && module
                .files
                .iter()
                .map(Rc::as_ptr)
                .eq(files.iter().map(Rc::as_ptr))
        {
            return Ok(module.clone());
        }
        let module = Rc::new(Module::read(run, folder, files, unreadable, is_pasted));
        if !run.is_out_of_steps() {
            self.0
                .insert(folder.into(), (run.engine, is_pasted, module.clone()));
        }
        Ok(module)
    }
}

pub(crate) fn grammar(run: &Run, path: &str, kind: JsonKind, is_pasted: bool) -> Grammar {
    match path.ends_with(".json") {
        true => Grammar::Json(kind),
        false => Grammar::Native(Options {
            legacy: run.engine.has(behaviour::LOOSE_LANGUAGE),
            elisions: is_pasted,
        }),
    }
}

pub(crate) fn not_text(path: &str) -> Problem {
    Problem::error(
        "Invalid character encoding",
        format!("`{path}` is not UTF-8 text. Save it as UTF-8."),
        None,
    )
}

pub(crate) fn syntax_problems(file: &SourceFile) -> impl Iterator<Item = Problem> {
    file.errors.iter().map(|error| match error.is_limit {
        true => Problem::limit(error.detail.clone(), file.site(error.span)),
        false => Problem::error(error.summary, error.detail.clone(), file.site(error.span)),
    })
}

/// `None` for what is no configuration file: hidden files and editors' copies are passed over.
fn split_extension(path: &str) -> Option<(&str, &'static str)> {
    if paths::name(path).starts_with('.') {
        return None;
    }
    EXTENSIONS
        .iter()
        .find_map(|extension| Some((path.strip_suffix(extension)?, *extension)))
}

pub(super) fn is_override(path: &str) -> bool {
    split_extension(path)
        .is_some_and(|(stem, _)| paths::name(stem) == "override" || stem.ends_with("_override"))
}
