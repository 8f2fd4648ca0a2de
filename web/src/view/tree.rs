//! The tree of files: the user's own, then each published module that is called.

use std::collections::BTreeSet;
use std::ops::Bound;

use yew::prelude::*;

use super::icons::{self, icon};
use super::parts::{flag, icon_button, span};
use super::source::fault_dot;
use super::widgets;
use crate::app::App;
use crate::model::{Dialog, Model, calls, paths};

/// A workspace of up to this many files starts with every folder open.
const FEW: usize = 20;
const MOST_IN_A_FOLDER: usize = 300;
/// Deeper folders start closed: each open one takes stack, and a link can name any path.
const DEEPEST_OPEN: usize = 30;

pub fn view(app: &App, model: &Model) -> Html {
    let workspace = model.workspace();
    let called = model
        .report()
        .into_iter()
        .flat_map(|report| &report.modules);
    let called = called.filter_map(|call| call.dir.as_deref());
    let published: BTreeSet<_> = called
        .filter(|dir| calls::package_root(workspace, dir).is_some())
        .collect();
    let add = app.click(|app| {
        app.open_dialog(Dialog::FileName {
            renaming: None,
            problem: None,
        });
    });
    let tree = Tree {
        app,
        model,
        is_small: paths::own_files(workspace).nth(FEW).is_none(),
    };
    html! {
        <div class="tree" role="group" aria-label="Files">
            <header>
                <h2>{ "Files" }</h2>
                if !model.read_only { { icon_button(icons::PLUS, "Add a file", add) } }
            </header>
            <div class="tree-list">
                { tree.contents("", false) }
                if !published.is_empty() {
                    <h3>{ "Published modules" }</h3>
                    <ul>{ for published.into_iter().map(|dir| tree.module(dir)) }</ul>
                }
            </div>
            { root_picker(app, model) }
        </div>
    }
}

struct Tree<'a> {
    app: &'a App,
    model: &'a Model,
    is_small: bool,
}

impl Tree<'_> {
    fn contents(&self, dir: &str, published: bool) -> Html {
        let workspace = self.model.workspace();
        let prefix = if dir.is_empty() {
            String::new()
        } else {
            format!("{dir}/")
        };
        let inside = workspace
            .files
            .range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        let inside = inside
            .map(|(path, _)| path)
            .take_while(|path| path.starts_with(&prefix));
        let (mut files, mut folders) = (Vec::new(), BTreeSet::new());
        for path in inside.filter(|path| published || !workspace.is_published(path)) {
            match path[prefix.len()..].find('/') {
                Some(end) => _ = folders.insert(&path[..prefix.len() + end]),
                None => files.push(path),
            }
        }
        if published {
            // Those that hold modules are listed by themselves, if they are called.
            let holds_modules = |dir: &str| {
                let paths = workspace.files.keys();
                paths
                    .filter(|path| paths::is_configuration(path))
                    .any(|path| paths::within(dir, path).is_some())
            };
            folders.retain(|dir| !holds_modules(dir));
        }
        let files = files
            .into_iter()
            .take(MOST_IN_A_FOLDER)
            .map(|path| self.file(path));
        let folders = folders
            .into_iter()
            .take(MOST_IN_A_FOLDER)
            .map(|dir| self.folder(dir, paths::name(dir), published));
        html! { <ul>{ for files.chain(folders) }</ul> }
    }

    fn module(&self, dir: &str) -> Html {
        // A fetched registry module's last part is only its provider and release.
        let is_fetched = paths::name(dir).contains('@');
        let start = dir.rmatch_indices('/').nth(usize::from(is_fetched));
        self.folder(dir, start.map_or(dir, |(at, _)| &dir[at + 1..]), true)
    }

    fn file(&self, path: &String) -> Html {
        let shown = path.clone();
        let onclick = self.app.click(move |app| app.show_file(&shown));
        html! {
            <li>
                <button
                    class="tree-item"
                    title={path.clone()}
                    aria-current={flag(self.model.document.tabs.current() == Some(path))}
                    {onclick}
                >
                    { icon(icons::FILE) }
                    { span("name", paths::name(path)) }
                    { fault_dot(self.model, path) }
                </button>
            </li>
        }
    }

    fn folder(&self, dir: &str, name: &str, published: bool) -> Html {
        let holds_current =
            self.model
                .document
                .tabs
                .current()
                .is_some_and(|path| match published {
                    true => paths::folder(path) == dir,
                    false => paths::within(dir, path).is_some(),
                });
        let by_default = (holds_current || (self.is_small && !published))
            && dir.matches('/').count() < DEEPEST_OPEN;
        let is_open = self.model.folders.get(dir).copied().unwrap_or(by_default);
        let key = dir.to_owned();
        let onclick = self
            .app
            .click(move |app| app.change(|model| _ = model.folders.insert(key.clone(), !is_open)));
        html! {
            <li>
                <button
                    class="tree-item"
                    title={dir.to_owned()}
                    aria-expanded={flag(is_open)}
                    {onclick}
                >
                    { icon(icons::DOWN) }{ span("name", name) }
                    if !is_open { { fault_dot(self.model, dir) } }
                </button>
                if is_open { { self.contents(dir, published) } }
            </li>
        }
    }
}

fn root_picker(app: &App, model: &Model) -> Html {
    let root = &model.workspace().root;
    let mut folders = paths::module_folders(model.workspace());
    folders.insert(root);
    if folders.len() < 2 || model.read_only {
        return Html::default();
    }
    let option = |dir: &str| {
        (
            dir.to_owned(),
            if dir.is_empty() {
                "the top folder"
            } else {
                dir
            }
            .to_owned(),
        )
    };
    let onpick = app.on(App::pick_root);
    html! {
        <label class="field">
            { span("muted", "Root module") }
            { widgets::select(
                "Root module",
                root,
                folders.into_iter().map(option).collect(),
                onpick,
            ) }
        </label>
    }
}
