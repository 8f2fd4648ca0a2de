//! The tree of files: the user's own, the modules that they supplied, the published modules that
//! are called, and what was skipped.

use std::collections::{BTreeMap, BTreeSet};

use foreknown_base::paths;
use foreknown_folders::module_folders;
use foreknown_ide::calls;
use foreknown_report::{Package, Skipped};
use yew::prelude::*;

use super::icons::{self, icon};
use super::parts::{button, fault_dot, flag, icon_button, paragraph, span};
use super::{modules, widgets};
use crate::app::App;
use crate::model::{Dialog, Model, files};

/// A workspace of up to this many files starts with every folder open.
const FEW: usize = 20;
/// A longer list is cut until the user asks for all of it.
const MOST_IN_A_LIST: usize = 300;
/// Deeper folders start closed: each open one takes stack, and a link can name any path.
const DEEPEST_OPEN: usize = 30;

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Own,
    Supplied,
    Published,
}

struct Tree<'a> {
    app: &'a App,
    model: &'a Model,
    section: Section,
    starts_open: bool,
}

pub fn view(app: &App, model: &Model) -> Html {
    let is_small = files::own_files(model.workspace()).nth(FEW).is_none();
    let tree = |section| Tree {
        app,
        model,
        section,
        starts_open: is_small && section == Section::Own,
    };
    let add = app.click(|app| {
        app.open_dialog(Dialog::FileName {
            renaming: None,
            problem: None,
        });
    });
    html! {
        <div class="tree" role="group" aria-label="Files">
            <header>
                <h2>{ "Files" }</h2>
                if !model.read_only { { icon_button(icons::PLUS, "Add a file", add) } }
            </header>
            <div class="tree-list">
                { tree(Section::Own).contents("") }
                { section("Supplied modules", tree(Section::Supplied).supplied_modules()) }
                { section("Published modules", tree(Section::Published).called_modules()) }
                { section("Skipped", tree(Section::Own).skipped()) }
            </div>
            { root_picker(app, model) }
        </div>
    }
}

fn section(title: &str, items: Vec<Html>) -> Html {
    html! {
        if !items.is_empty() {
            <h3>{ title }</h3>
            <ul aria-label={title.to_owned()}>{ for items }</ul>
        }
    }
}

impl Tree<'_> {
    fn supplied_modules(&self) -> Vec<Html> {
        let module =
            |package: &Package| Some(self.folder(package.supplied_dir()?, &package.address));
        let packages = self.model.workspace().packages.iter();
        packages.filter_map(module).collect()
    }

    fn called_modules(&self) -> Vec<Html> {
        let workspace = self.model.workspace();
        let is_listed = |dir: &&str| {
            let package = calls::package_of(workspace, dir);
            let is_supplied = package.is_some_and(|(it, _)| it.supplied_dir().is_some());
            !is_supplied && calls::package_root(workspace, dir).is_some()
        };
        let calls = self.model.report().into_iter().flat_map(|it| &it.modules);
        let called: BTreeSet<&str> = calls.filter_map(|call| call.dir.as_deref()).collect();
        let listed = called.into_iter().filter(is_listed);
        listed
            .map(|dir| self.folder(dir, paths::module_name(dir)))
            .collect()
    }

    fn skipped(&self) -> Vec<Html> {
        let workspace = self.model.workspace();
        let mut by_reason: BTreeMap<Skipped, Vec<&str>> = BTreeMap::new();
        for (path, why) in &workspace.skipped {
            if !workspace.files.contains_key(path) {
                by_reason.entry(*why).or_default().push(path);
            }
        }
        let group = |(why, paths): (Skipped, Vec<&str>)| {
            let item = |path: &&str| html! { <li class="skipped">{ *path }</li> };
            html! {
                <li>
                    { paragraph("reason", &format!("As {why}:")) }
                    <ul>{ self.abridged(&why.to_string(), &paths, item) }</ul>
                </li>
            }
        };
        by_reason.into_iter().map(group).collect()
    }

    fn contents(&self, dir: &str) -> Html {
        let workspace = self.model.workspace();
        let prefix = paths::prefix(dir);
        let [texts, binaries] = [&workspace.files, &workspace.binary_files].map(|files| {
            let from = files.range(prefix.clone()..).map(|(path, _)| path);
            from.take_while(|path| path.starts_with(&prefix))
        });
        let (mut files, mut folders) = (BTreeSet::new(), BTreeSet::new());
        let mut hold_modules = BTreeSet::new();
        for path in texts.chain(binaries) {
            if self.section == Section::Own && workspace.is_published(path) {
                continue;
            }
            let Some(end) = path[prefix.len()..].find('/') else {
                files.insert(path.as_str());
                continue;
            };
            let folder = &path[..prefix.len() + end];
            folders.insert(folder);
            if paths::is_configuration(path) {
                hold_modules.insert(folder);
            }
        }
        if self.section == Section::Published {
            // Those are listed by themselves, if they are called.
            folders.retain(|folder| !hold_modules.contains(folder));
        }
        let files = Vec::from_iter(files);
        let folders = Vec::from_iter(folders);
        html! {
            <ul>
                { self.abridged(dir, &files, |path| self.file(path)) }
                { self.abridged(dir, &folders, |path| self.folder(path, paths::name(path))) }
            </ul>
        }
    }

    /// `key` names the list, so that the user's wish for all of it is kept.
    fn abridged(&self, key: &str, paths: &[&str], draw: impl Fn(&&str) -> Html) -> Html {
        if paths.len() <= MOST_IN_A_LIST || self.model.unabridged.contains(key) {
            return paths.iter().map(draw).collect();
        }
        let (shown, rest) = paths.split_at(MOST_IN_A_LIST);
        let key = key.to_owned();
        let show_all =
            move |app: &App| app.change(|model| _ = model.unabridged.insert(key.clone()));
        let label = format!("Show {} more", rest.len());
        html! {
            <>
                { for shown.iter().map(draw) }
                <li>{ button("tree-item more", &label, self.app.click(show_all)) }</li>
            </>
        }
    }

    fn file(&self, path: &str) -> Html {
        let name = span("name", paths::name(path));
        if !self.model.workspace().files.contains_key(path) {
            return html! {
                <li class="tree-item binary" title={format!("{path} is not UTF-8 text")}>
                    { icon(icons::FILE) }{ name }
                </li>
            };
        }
        let is_current = self
            .model
            .document
            .tabs
            .current()
            .is_some_and(|it| it == path);
        let shown = path.to_owned();
        html! {
            <li>
                <button
                    class="tree-item"
                    title={path.to_owned()}
                    aria-current={flag(is_current)}
                    onclick={self.app.click(move |app| app.show_file(&shown))}
                >
                    { icon(icons::FILE) }{ name }{ fault_dot(self.model, path) }
                </button>
            </li>
        }
    }

    fn folder(&self, dir: &str, name: &str) -> Html {
        let is_open = self.is_open(dir);
        let key = dir.to_owned();
        let toggle =
            move |app: &App| app.change(|model| _ = model.folders.insert(key.clone(), !is_open));
        let added = match self.section {
            Section::Own => self.model.workspace().added_modules.get(dir),
            Section::Supplied | Section::Published => None,
        };
        html! {
            <li>
                <button
                    class="tree-item"
                    title={dir.to_owned()}
                    aria-expanded={flag(is_open)}
                    onclick={self.app.click(toggle)}
                >
                    { icon(icons::DOWN) }{ span("name", name) }
                    { for added.map(modules::origin_tag) }
                    if !is_open { { fault_dot(self.model, dir) } }
                </button>
                if is_open { { self.contents(dir) } }
            </li>
        }
    }

    fn is_open(&self, dir: &str) -> bool {
        if let Some(is_open) = self.model.folders.get(dir) {
            return *is_open;
        }
        let current = self.model.document.tabs.current();
        let holds_current = current.is_some_and(|path| match self.section {
            Section::Published => paths::folder(path) == dir,
            Section::Own | Section::Supplied => paths::is_inside(dir, path),
        });
        (holds_current || self.starts_open) && dir.matches('/').count() < DEEPEST_OPEN
    }
}

fn root_picker(app: &App, model: &Model) -> Html {
    let root = &model.workspace().root;
    let mut folders = module_folders(model.workspace());
    folders.insert(root);
    if folders.len() < 2 || model.read_only {
        return Html::default();
    }
    let option = |dir: &str| match dir {
        "" => (String::new(), "the top folder".to_owned()),
        _ => (dir.to_owned(), dir.to_owned()),
    };
    let options = folders.into_iter().map(option).collect();
    html! {
        <label class="field">
            { span("muted", "Root module") }
            { widgets::select("Root module", root, options, app.on(App::pick_root)) }
        </label>
    }
}
