//! Whether a folder that was dropped, with no word of what it is for, is a module that is missing.

use std::collections::BTreeSet;

use foreknown_base::paths;
use foreknown_report::{ModuleUse, Workspace};
use foreknown_syntax::{Block, JsonKind, ParseOptions, parse_file, parse_json_file};

use crate::folder::Folder;
use crate::placement::Called;

const META_ARGUMENTS: [&str; 6] = [
    "source",
    "version",
    "count",
    "for_each",
    "providers",
    "depends_on",
];

impl Folder {
    /// The first call that is not loaded and is for this folder: by its name, or else because it
    /// declares every input that the call sets. Any other folder is a project of its own.
    pub fn missing_call<'a>(
        &self,
        workspace: &Workspace,
        calls: &'a [ModuleUse],
    ) -> Option<&'a ModuleUse> {
        let unloaded = calls.iter().filter(|call| call.dir.is_none());
        let missing: Vec<_> = unloaded
            .filter_map(|call| Some((call, Called::of(call, workspace)?)))
            .collect();
        let named = missing.iter().find(|(_, called)| self.is_named_as(called));
        let fitting = || {
            let mut missing = missing.iter();
            missing.find(|(call, called)| self.declares(&inputs(workspace, call), called))
        };
        named.or_else(fitting).map(|(call, _)| *call)
    }

    fn declares(&self, inputs: &BTreeSet<String>, called: &Called) -> bool {
        let Ok(placement) = self.place(called) else {
            return false;
        };
        let module = placement.find(called);
        let files = self.contents.files.iter();
        let variables: BTreeSet<String> = files
            .filter(|(path, _)| paths::folder(path) == module && paths::is_configuration(path))
            .flat_map(|(path, text)| blocks(path, text))
            .filter(|block| &*block.kind.text == "variable")
            .filter_map(|block| Some(block.labels.first()?.text.to_string()))
            .collect();
        !inputs.is_empty() && inputs.is_subset(&variables)
    }
}

fn inputs(workspace: &Workspace, call: &ModuleUse) -> BTreeSet<String> {
    let path = &call.location.file;
    let text = workspace.files.get(path).map_or("", |text| text);
    let blocks = blocks(path, text).into_iter();
    blocks
        .filter(|block| block.header.start == call.location.start)
        .flat_map(|block| block.body.attributes)
        .map(|attribute| attribute.name.text.to_string())
        .filter(|name| !META_ARGUMENTS.contains(&name.as_str()))
        .collect()
}

fn blocks(path: &str, text: &str) -> Vec<Block> {
    if path.ends_with(".json") {
        return parse_json_file(text, JsonKind::Configuration).body.blocks;
    }
    let options = ParseOptions {
        elisions: true,
        ..ParseOptions::default()
    };
    parse_file(text, options).body.blocks
}
