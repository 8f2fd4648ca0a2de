//! A copy of a published module among the user's files, which can be edited.

use std::collections::BTreeSet;

use foreknown_base::paths;
use foreknown_folders::{copy_files, free_folder};
use foreknown_report::{AddedModule, ModuleUse, Report, Skipped, Workspace};

use crate::calls::{self, package_root};

/// Folders of a repository that no module reads from. What they hold is copied only if it is at hand.
const NOT_FETCHED: [&str; 4] = ["docs", "examples", "test", "tests"];
/// The rest are recorded as skipped.
const MOST_FETCHED: usize = 300;

/// The call that leads into the published module that holds `path`: the user's own, if there is one.
pub fn caller<'a>(workspace: &Workspace, report: &'a Report, path: &str) -> Option<&'a ModuleUse> {
    let root = package_root(workspace, path)?;
    let enters = |call: &&ModuleUse| {
        let is_inside = |path| paths::is_inside(root, path);
        call.dir.as_deref().is_some_and(is_inside) && !is_inside(&call.location.file)
    };
    let callers = || report.modules.iter().filter(enters);
    let own = || callers().filter(|call| !workspace.is_published(&call.location.file));
    let direct = own().find(|call| call.dir.as_deref() == Some(paths::folder(path)));
    // Calls are listed from the root down, so going up by first callers ends at the user's files.
    direct.or(own().next()).or(callers().next())
}

/// What [`copy_module`] would copy, and has to be fetched first.
pub fn unfetched_files(workspace: &Workspace, report: &Report, path: &str) -> Vec<String> {
    let above = |path: &&str| Some(&*caller(workspace, report, path)?.location.file);
    std::iter::successors(Some(path), above)
        .flat_map(|path| needed_files(workspace, report, path))
        .filter(|file| workspace.unfetched.contains(file))
        .take(MOST_FETCHED)
        .collect()
}

/// The files of the modules that are called, in the package that holds `path`, and those that lie
/// in no module. Examples and sibling modules that nothing calls are left behind.
fn needed_files(workspace: &Workspace, report: &Report, path: &str) -> BTreeSet<String> {
    let Some(root) = package_root(workspace, path) else {
        return BTreeSet::new();
    };
    let files = workspace
        .paths()
        .filter(|file| paths::is_inside(root, file));
    let configurations = files.clone().filter(|file| paths::is_configuration(file));
    let modules: BTreeSet<&str> = configurations.map(paths::folder).collect();
    let called = report.modules.iter().filter_map(|call| call.dir.as_deref());
    let called: BTreeSet<&str> = called.collect();
    let is_needed = |file: &&str| {
        if workspace.unfetched.contains(*file) && !is_worth_fetching(root, file) {
            return false;
        }
        match paths::ancestors(file).find(|dir| modules.contains(dir)) {
            _ if *file == path => true,
            Some(module) if called.contains(module) => true,
            Some(module) if module != root => false,
            _ => !paths::is_configuration(file),
        }
    };
    files.filter(is_needed).map(String::from).collect()
}

fn is_worth_fetching(root: &str, file: &str) -> bool {
    let rest = paths::inside(root, file).unwrap_or_default();
    let mut folders = paths::folder(rest).split('/');
    !folders.any(|name| name.starts_with('.') || NOT_FETCHED.contains(&name))
}

/// Copies the published module that holds `path`, and points one call of it there. If that call is
/// in another published module, that one is copied too. Gives the path of the copy.
pub fn copy_module(workspace: &mut Workspace, report: &Report, path: &str) -> Option<String> {
    let root = package_root(workspace, path)?.to_owned();
    let mut call = caller(workspace, report, path)?.clone();
    let file = &call.source_location.as_ref()?.file;
    if workspace.is_published(file) {
        let file = copy_module(workspace, report, file)?;
        let places = call.source_location.iter_mut();
        for place in places.chain(&mut call.version_location) {
            place.file.clone_from(&file);
        }
    }
    let name = call.address.rsplit('.').next()?;
    let wanted = paths::join(&workspace.root, &format!("modules/{name}"));
    let copy = free_folder(workspace, &wanted);
    let moved = |path: &str| Some(paths::join(&copy, paths::inside(&root, path)?));
    calls::set_local_source(workspace, &call, &moved(call.dir.as_ref()?)?)?;

    let contents = contents(workspace, &root, &needed_files(workspace, report, path));
    copy_files(&contents, &root, workspace, &copy);
    let parts = match workspace.added_modules.get(&root) {
        Some(AddedModule::Supplied { parts, .. }) => parts.clone(),
        _ => vec![String::new()],
    };
    let record = AddedModule::Copy {
        source: call.source,
        version: call.version_location.and(call.constraint),
        parts,
    };
    workspace.added_modules.insert(copy.clone(), record);
    moved(path)
}

/// The needed files of the package in `root`. The others are recorded as skipped, so that reading
/// one gives "cannot tell", and not a false error.
fn contents(workspace: &Workspace, root: &str, needed: &BTreeSet<String>) -> Workspace {
    let mut contents = Workspace::default();
    copy_files(workspace, root, &mut contents, root);
    contents.files.retain(|file, _| needed.contains(file));
    contents
        .binary_files
        .retain(|file, _| needed.contains(file));
    let kept: BTreeSet<&str> = needed.iter().flat_map(|it| paths::ancestors(it)).collect();
    for file in workspace.paths().filter(|it| paths::is_inside(root, it)) {
        let left_behind = paths::ancestors(file).take_while(|path| !kept.contains(path));
        let (path, why) = match left_behind.last() {
            Some(outermost) => (outermost, Skipped::NotGiven),
            None if workspace.unfetched.contains(file) => (file, Skipped::Unreadable),
            None => continue,
        };
        contents.skipped.entry(path.into()).or_insert(why);
    }
    contents
}

/// Points the calls of the copy in `dir` at the published module again.
pub fn restore_calls(workspace: &mut Workspace, report: &Report, dir: &str) -> Option<()> {
    let AddedModule::Copy {
        source, version, ..
    } = workspace.added_modules.get(dir)?.clone()
    else {
        return None;
    };
    let target = paths::join(dir, &calls::remote(&source)?.subfolder);
    let is_caller = |call: &&ModuleUse| {
        call.dir.as_ref() == Some(&target) && !paths::is_inside(dir, &call.location.file)
    };
    let callers = report.modules.iter().filter(is_caller);
    // A call is listed once for each way to it. The last comes first, so that no edit moves another.
    let places: BTreeSet<_> = callers
        .filter_map(|it| it.source_location.as_ref())
        .collect();
    for place in places.into_iter().rev() {
        calls::set_published_source(workspace, place, &source, version.as_deref())?;
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use foreknown_report::Location;

    use super::*;

    const DB: &str = ".terraform/modules/db";
    const CALL: &str =
        "module \"db\" {\n  source  = \"acme/db/aws//inner\"\n  version = \"1.0.0\"\n}\n";

    fn call(file: &str, text: &str, dir: &str) -> ModuleUse {
        let quoted = |index| {
            let inside = text.split('"').nth(index)?;
            let start = text.find(inside)? as u32 - 1;
            Some(Location {
                file: file.into(),
                start,
                end: start + inside.len() as u32 + 2,
                ..Location::default()
            })
        };
        ModuleUse {
            address: "module.db".into(),
            source: text.split('"').nth(3).unwrap().into(),
            constraint: text.split('"').nth(5).map(String::from),
            dir: Some(dir.into()),
            location: quoted(1).unwrap(),
            source_location: quoted(3),
            version_location: quoted(5),
            ..ModuleUse::default()
        }
    }

    fn report(modules: Vec<ModuleUse>) -> Report {
        Report {
            modules,
            ..Report::default()
        }
    }

    #[test]
    fn a_copy_holds_what_is_called_records_the_rest_and_can_be_taken_back() {
        let installed = [
            "main.tf",
            "inner/main.tf",
            "inner/t/a.tpl",
            "examples/x/main.tf",
        ];
        let mut workspace = Workspace::from_files(installed.map(|it| (paths::join(DB, it), "")));
        workspace.files.insert("main.tf".into(), CALL.into());
        workspace.unfetched = ["inner/t/b.tpl", "docs/a.png"]
            .map(|it| paths::join(DB, it))
            .into();
        let before = report(vec![call("main.tf", CALL, &paths::join(DB, "inner"))]);
        let path = paths::join(DB, "inner/main.tf");
        let to_fetch = unfetched_files(&workspace, &before, &path);
        assert_eq!(to_fetch, [paths::join(DB, "inner/t/b.tpl")]);

        let copy = copy_module(&mut workspace, &before, &path);
        assert_eq!(copy.unwrap(), "modules/db/inner/main.tf");
        let own = workspace.files.keys();
        let own: Vec<_> = own
            .filter_map(|it| paths::inside("modules/db", it))
            .collect();
        assert_eq!(own, ["inner/main.tf", "inner/t/a.tpl"]);
        let skipped = workspace.skipped.keys();
        let skipped: Vec<_> = skipped
            .filter_map(|it| paths::inside("modules/db", it))
            .collect();
        assert_eq!(skipped, ["docs", "examples", "inner/t/b.tpl", "main.tf"]);
        let local = "module \"db\" {\n  source  = \"./modules/db/inner\"\n}\n";
        assert_eq!(&*workspace.files["main.tf"], local);

        let after = report(vec![call("main.tf", local, "modules/db/inner"); 2]);
        restore_calls(&mut workspace, &after, "modules/db").unwrap();
        assert_eq!(&*workspace.files["main.tf"], CALL);
    }

    #[test]
    fn a_module_that_a_published_one_calls_is_copied_with_it() {
        let (outer, inner) = (
            paths::join(DB, "inner/main.tf"),
            ".terraform/modules/db.db/inner/a.tf",
        );
        let mut workspace = Workspace::from_files([("main.tf", CALL), (&outer, CALL), (inner, "")]);
        let report = report(vec![
            call("main.tf", CALL, paths::folder(&outer)),
            call(&outer, CALL, paths::folder(inner)),
        ]);
        let copy = copy_module(&mut workspace, &report, inner);
        assert_eq!(copy.unwrap(), "modules/db-2/inner/a.tf");
        assert!(workspace.files["modules/db/inner/main.tf"].contains("\"../../db-2/inner\""));
        assert_eq!(&*workspace.files[&outer], CALL);
    }
}
