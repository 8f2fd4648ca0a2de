//! From a folder to its module, reading each folder only once.

use std::rc::Rc;

use foreknown_base::{Engine, behaviour, paths};
use foreknown_diagnostics::{Diagnostic, ModuleMessage};
use foreknown_eval::files::Content;
use foreknown_eval::{Grammar, Run, SourceFile};
use foreknown_syntax::{JsonKind, ParseOptions};
use rustc_hash::FxHashMap;

use super::assembly::read_module;
use super::file_names::is_read;
use super::index::Module;

/// Why a folder gives no module.
pub(crate) enum Unloaded {
    NoSuchFolder,
    /// With a clause that says why it cannot be read.
    Unavailable(String),
}

/// Modules by folder, kept while their files and the settings that they were read with stay the same.
#[derive(Default)]
pub struct FolderCache(FxHashMap<String, (Engine, Rc<Module>)>);

impl FolderCache {
    pub(crate) fn load(&mut self, run: &Run, folder: &str) -> Result<Rc<Module>, Unloaded> {
        let (files, unreadable) = parse_folder(run, folder)?;
        if let Some((engine, module)) = self.0.get(folder)
            && *engine == run.engine
            && module.is_pasted == is_pasted(run, folder)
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
        let module = Module {
            is_pasted: is_pasted(run, folder),
            files,
            ..Module::empty(folder)
        };
        let module = Rc::new(read_module(run, module, unreadable));
        if !run.is_out_of_steps() {
            self.0.insert(folder.into(), (run.engine, module.clone()));
        }
        Ok(module)
    }
}

/// The files of the module, and an error for each that the engine could not read either.
fn parse_folder(
    run: &Run,
    folder: &str,
) -> Result<(Vec<Rc<SourceFile>>, Vec<Diagnostic>), Unloaded> {
    let unavailable = |reason: &str| Err(Unloaded::Unavailable(reason.into()));
    let (listed, listing) = (run.files.files_in(folder), run.files.listing(folder));
    if let Some(why) = run.files.why_skipped(folder) {
        return unavailable(&format!("its folder is missing, as {why}"));
    }
    if run.files.is_supplied(folder) && !listed.iter().any(|path| paths::is_configuration(path)) {
        return unavailable("it is not in the folder that was supplied");
    }
    if listed.is_empty() && listing.broken_links.is_empty() {
        if !run.files.sees_all_of(folder) {
            return unavailable("its folder is not among the files given");
        }
        if !run.files.has_folder(folder) {
            return Err(Unloaded::NoSuchFolder);
        }
    }
    let options = syntax_options(run, folder);
    let (mut files, mut failure) = (Vec::new(), None);
    // Every file is asked for even after a failure, so that a host can fetch them all at once.
    for path in listed
        .iter()
        .filter(|path| is_read(path, &listed, run.engine))
    {
        match run.files.read_source(path) {
            Content::Text(text) => {
                let grammar = Grammar::of_file(path, JsonKind::Configuration, options);
                files.push(run.parse(path, &text, grammar));
            }
            Content::Unavailable(reason) => {
                failure = Some(format!("`{}` cannot be read: {reason}", paths::name(path)))
            }
            _ => {}
        }
    }
    if let Some(reason) = failure {
        return unavailable(&reason);
    }
    let links = listing
        .broken_links
        .iter()
        .map(|name| paths::join(folder, name));
    let unreadable = links
        .filter(|path| is_read(path, &listed, run.engine))
        .map(|path| Diagnostic::error(ModuleMessage::BrokenLink { path }, None));
    Ok((files, unreadable.collect()))
}

fn is_pasted(run: &Run, folder: &str) -> bool {
    run.workspace.is_pasted(&format!("{folder}/"))
}

/// How loosely the files of a module are read.
pub(crate) fn syntax_options(run: &Run, folder: &str) -> ParseOptions {
    ParseOptions {
        legacy: run.has(behaviour::LOOSE_SYNTAX),
        elisions: is_pasted(run, folder),
    }
}
