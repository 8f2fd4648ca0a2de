//! Finds the gaps of a workspace, each with what might fill it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foreknown_base::paths;
use foreknown_plan::{Guess, Plan, SourceFile};
use foreknown_report::{Assumed, AssumptionState};
use foreknown_syntax::Block;
use foreknown_syntax::scanning::Cursor;
use foreknown_value::quoted;

use super::examples;
use super::filling::{Change, Filling, Gap, add_to_block};
use super::shape::{Kind, Shape};
use super::uses::{DEFAULT_WORKSPACE, Name, Role, Use, Uses, called_folder};

const DECLARATIONS: &str = "foreknown_assumptions.tf";
/// Such files are read in the order of their names, and the last wins.
const VALUES: &str = "zz_foreknown.auto.tfvars";

pub(super) fn find(plan: &Plan) -> Vec<Gap> {
    let mut files = plan.sources();
    files.retain(|file| paths::is_configuration(&file.path));
    files.sort_by(|a, b| a.path.cmp(&b.path));
    let finder = Finder {
        plan,
        uses: Uses::find(plan, &files),
        declared: declarations(&files),
        guesses: &plan.guesses(),
        files,
    };
    let mut gaps = finder.provider_aliases();
    gaps.extend(finder.workspace_name());
    gaps.extend(finder.names());
    gaps.extend(finder.inputs_of_calls());
    gaps.extend(finder.missing_files());
    gaps
}

fn declarations(files: &[Rc<SourceFile>]) -> BTreeSet<Name> {
    let mut declared = BTreeSet::new();
    for file in files {
        let folder = paths::folder(&file.path);
        let mut add = |address: String| declared.insert((folder.to_owned(), address));
        add("terraform.workspace".into());
        add("terraform.env".into());
        add("terraform.applying".into());
        // A `check` block has a data source of its own.
        let scoped = file
            .body
            .blocks_of("check")
            .flat_map(|check| &check.body.blocks);
        for block in file.body.blocks.iter().chain(scoped) {
            let labels = Vec::from_iter(block.labels.iter().map(|label| &*label.text)).join(".");
            match &*block.kind.text {
                "locals" => block
                    .body
                    .attributes
                    .iter()
                    .for_each(|local| _ = add(format!("local.{}", local.name.text))),
                "variable" => _ = add(format!("var.{labels}")),
                "resource" => _ = add(labels),
                "provider" => {
                    let alias = block
                        .body
                        .attribute("alias")
                        .and_then(|alias| alias.value.as_string());
                    add(format!(
                        "provider.{labels}.{}",
                        alias.map_or("", |alias| alias)
                    ));
                }
                kind => _ = add(format!("{kind}.{labels}")),
            }
        }
    }
    declared
}

struct Finder<'a> {
    plan: &'a Plan,
    files: Vec<Rc<SourceFile>>,
    uses: Uses,
    declared: BTreeSet<Name>,
    guesses: &'a BTreeMap<String, Guess>,
}

/// An expression for a gap.
enum Value {
    Constant(String),
    /// Only a local can hold it.
    Computed(String),
}

impl Finder<'_> {
    fn is_declared(&self, folder: &str, address: &str) -> bool {
        self.declared.contains(&(folder.into(), address.into()))
    }

    /// As the report has it, with the path of the first call that leads to the folder.
    fn assumption_name(&self, folder: &str, name: &str) -> String {
        let mut modules = self.plan.module_uses().iter();
        match modules.find(|module| module.dir.as_deref() == Some(folder)) {
            Some(module) if folder != self.plan.workspace().root => {
                format!("{}.{name}", module.address)
            }
            _ => name.into(),
        }
    }

    /// Names that are not declared, and those that are but whose value is assumed.
    fn names(&self) -> Vec<Gap> {
        let workspace = self.plan.workspace();
        let mut values: BTreeMap<(&str, &str), Vec<&Use>> = BTreeMap::new();
        let mut dependencies: BTreeMap<(&str, &str), Vec<&Use>> = BTreeMap::new();
        for (name, guess) in self.guesses {
            // With `strict`, an unset variable is the very error to keep.
            if name.starts_with("var.") && (guess.chosen || !workspace.strict) {
                values.insert((&workspace.root, name), Vec::new());
            }
        }
        for used in self
            .uses
            .all
            .iter()
            .filter(|used| !workspace.is_published(&used.file))
        {
            let (folder, reference) = (paths::folder(&used.file), &used.reference);
            let is_left_out =
                workspace.is_pasted(&used.file) && !self.is_declared(folder, &reference.address);
            let guess = self
                .guesses
                .get(&self.assumption_name(folder, &reference.name));
            // A declared data source is read by the engine, and a module's input is set at its call.
            let is_assumed = guess
                .is_some_and(|guess| guess.chosen || reference.name.starts_with("module."))
                && (folder == workspace.root || !reference.name.starts_with("var."));
            if reference.address == "..." && !self.is_elision(used) {
                continue;
            }
            match used.role {
                Role::Dependency if is_left_out => dependencies
                    .entry((folder, &reference.address))
                    .or_default()
                    .push(used),
                Role::Dependency => {}
                _ if is_left_out || is_assumed => values
                    .entry((folder, &reference.name))
                    .or_default()
                    .push(used),
                _ => {}
            }
        }
        let values = values
            .iter()
            .map(|((folder, name), uses)| self.name(folder, name, uses));
        let dependencies = dependencies
            .iter()
            .map(|((folder, address), uses)| dependency(folder, address, uses));
        values.chain(dependencies).collect()
    }

    /// Any other text that could not be read is a syntax error, and stays one.
    fn is_elision(&self, used: &Use) -> bool {
        let text = self
            .plan
            .workspace()
            .files
            .get(&*used.file)
            .map_or("", |text| text);
        let written = used.reference.span.text(text);
        Cursor::new(written).elision() == Some(written.len())
    }

    fn name(&self, folder: &str, name: &str, uses: &[&Use]) -> Gap {
        let shape = self.uses.shape(folder, name);
        if let [used] = uses
            && used.reference.address == "..."
        {
            let write = |text: String| Filling(vec![replace(used, &text)]);
            return Gap {
                name: format!("... in {}", used.file),
                fillings: examples::of(&shape, examples::KEY)
                    .into_iter()
                    .map(write)
                    .collect(),
            };
        }
        let assumption = self.assumption_name(folder, name);
        let constants = examples::of(&shape, last_word(name));
        let values = self.values(&assumption, &shape, last_word(name));
        let fill = |value: Value| Filling(self.changes(folder, name, uses, value, &constants[0]));
        Gap {
            fillings: values.into_iter().map(fill).collect(),
            name: assumption,
        }
    }

    /// What was assumed, as expressions.
    fn values(&self, assumption: &str, shape: &Shape, word: &str) -> Vec<Value> {
        let constants = examples::of(shape, word);
        let guess = self.guesses.get(assumption);
        if guess.is_some_and(|guess| guess.assumed == AssumptionState::Unknown) {
            // An object with an unknown key is unknown and has no type, and `apply` can compute it.
            let untyped = format!("values({{ (uuid()) = {} }})[0]", constants[0]);
            let mut unknowns = vec![
                format!("tostring({untyped})"),
                untyped,
                "\"${uuid()}\"".into(),
            ];
            if matches!(shape.kind, Kind::Any | Kind::String) {
                unknowns.insert(0, "uuid()".into());
            } else {
                unknowns.swap(0, 1);
            }
            return unknowns.into_iter().map(Value::Computed).collect();
        }
        let Some(Assumed::Value(text)) = self.plan.workspace().assumptions.get(assumption) else {
            return constants.into_iter().map(Value::Constant).collect();
        };
        match guess.and_then(|guess| guess.value.as_ref()?.as_key()) {
            Some(string) => vec![Value::Constant(quoted(string))],
            None => vec![Value::Constant(text.clone()), Value::Computed(text.clone())],
        }
    }

    /// `fallback` is for a declared variable that is no longer read, and still needs a value.
    fn changes(
        &self,
        folder: &str,
        name: &str,
        uses: &[&Use],
        value: Value,
        fallback: &str,
    ) -> Vec<Change> {
        let is_declared = self.is_declared(folder, name);
        let set = |variable: &str, text: &str| {
            let (file, text) = (
                paths::join(folder, VALUES),
                format!("{variable} = {text}\n"),
            );
            vec![
                Change::Append { file, text },
                Change::Unset {
                    variable: variable.into(),
                },
            ]
        };
        let stand_in = stand_in_for(name);
        let (mut changes, new_name) = match (name.split_once('.'), value) {
            (Some(("var", variable)), Value::Constant(text)) if is_declared => {
                return set(variable, &text);
            }
            (Some(("var", variable)), Value::Constant(text)) => {
                return vec![declare_variable(folder, variable, &text)];
            }
            (Some(("local", local)), Value::Constant(text) | Value::Computed(text))
                if !is_declared =>
            {
                return vec![declare_local(folder, local, &text)];
            }
            // The engine validates with every variable unknown, as foreknown did with this name.
            (_, Value::Constant(text)) => (
                vec![declare_variable(folder, &stand_in, &text)],
                format!("var.{stand_in}"),
            ),
            (_, Value::Computed(text)) => (
                vec![declare_local(folder, &stand_in, &text)],
                format!("local.{stand_in}"),
            ),
        };
        if let Some(variable) = name.strip_prefix("var.")
            && is_declared
        {
            changes.extend(set(variable, fallback));
        }
        for used in uses.iter().filter(|used| used.role == Role::Value) {
            if used.reference.is_splat {
                changes.push(replace(used, &format!("[{new_name}]")));
            } else {
                changes.push(replace(used, &new_name));
            }
        }
        changes
    }

    fn own_blocks(&self) -> impl Iterator<Item = (&SourceFile, &Block)> {
        let own = self
            .files
            .iter()
            .filter(|file| !self.plan.workspace().is_published(&file.path));
        own.flat_map(|file| file.body.blocks.iter().map(move |block| (&**file, block)))
    }

    /// The inputs that a shortened call leaves out.
    fn inputs_of_calls(&self) -> Vec<Gap> {
        let mut gaps = Vec::new();
        for (file, call) in self
            .own_blocks()
            .filter(|(_, block)| &*block.kind.text == "module")
        {
            let Some(called) = called_folder(self.plan, file, call) else {
                continue;
            };
            let address = format!("module.{}", call.label(0).unwrap_or_default());
            let address = self.assumption_name(paths::folder(&file.path), &address);
            let module = self
                .files
                .iter()
                .filter(|file| paths::folder(&file.path) == called);
            for variable in module.flat_map(|file| file.body.blocks_of("variable")) {
                let input = variable.label(0).unwrap_or_default();
                let name = format!("{address}.var.{input}");
                let guess = self.guesses.get(&name);
                let is_optional = variable.body.attribute("default").is_some();
                // A call that fails is not entered, and nothing is guessed about its inputs.
                let is_excused = !is_optional && call.body.elided;
                if call.body.attribute(input).is_some() || (guess.is_none() && !is_excused) {
                    continue;
                }
                let mut fillings = Vec::new();
                if is_optional && guess.is_some_and(|guess| !guess.chosen) {
                    fillings.push(Filling(vec![Change::Assume(Assumed::Value("null".into()))]));
                }
                let shape = self.uses.shape(called, &format!("var.{input}"));
                for Value::Constant(text) | Value::Computed(text) in
                    self.values(&name, &shape, input)
                {
                    fillings.push(Filling(add_to_block(
                        file,
                        call,
                        &format!("{input} = {text}"),
                    )));
                }
                gaps.push(Gap { name, fillings });
            }
        }
        gaps
    }

    /// A paste does not say which workspace it is planned in.
    fn workspace_name(&self) -> Option<Gap> {
        let name = "terraform.workspace";
        let guess = self.guesses.get(name)?;
        if guess.chosen || guess.assumed != AssumptionState::Known {
            return None;
        }
        let default = Change::Assume(Assumed::Value(quoted(DEFAULT_WORKSPACE)));
        let compared = self.uses.shape(&self.plan.workspace().root, name).literals;
        let others = compared
            .iter()
            .map(|text| Change::SelectWorkspace(text.trim_matches('"').into()));
        let changes = [default].into_iter().chain(others);
        Some(Gap {
            name: name.into(),
            fillings: changes.map(|change| Filling(vec![change])).collect(),
        })
    }

    fn provider_aliases(&self) -> Vec<Gap> {
        let workspace = self.plan.workspace();
        let mut aliases = BTreeSet::new();
        for (file, block) in self.own_blocks() {
            if !workspace.is_pasted(&file.path) || paths::folder(&file.path) != workspace.root {
                continue;
            }
            for argument in ["provider", "providers"]
                .iter()
                .filter_map(|name| block.body.attribute(name))
            {
                argument.value.walk(&mut |expr| {
                    if let Some((provider, [step])) = expr.as_reference() {
                        aliases.extend(step.as_attribute().map(|alias| (provider, alias)));
                    }
                });
            }
        }
        let mut gaps = Vec::new();
        for (provider, alias) in aliases {
            let name = format!("provider.{provider}.{alias}");
            if !self.is_declared(&workspace.root, &name) {
                let text = format!("provider \"{provider}\" {{\n  alias = \"{alias}\"\n}}\n");
                gaps.push(Gap {
                    name,
                    fillings: vec![Filling(vec![declare(&workspace.root, text)])],
                });
            }
        }
        gaps
    }

    /// The files that a paste reads and does not hold.
    fn missing_files(&self) -> Vec<Gap> {
        let workspace = self.plan.workspace();
        let reads = self.plan.secrecy().reads();
        let mut missing: BTreeSet<String> =
            reads.iter().map(|read| read.path.to_string()).collect();
        missing.retain(|path| workspace.is_pasted(path) && paths::is_plain(path));
        for path in workspace.paths() {
            missing.remove(path);
        }
        let gap = |file: String| {
            let create = |text: &str| {
                Filling(vec![Change::Create {
                    file: file.clone(),
                    text: text.into(),
                }])
            };
            let texts = [
                "{}\n",
                "{\"example\": \"example\"}\n",
                "[\"example\"]\n",
                "example\n",
            ];
            Gap {
                fillings: texts.map(create).into(),
                name: file,
            }
        };
        missing.into_iter().map(gap).collect()
    }
}

/// Something to depend on: nothing, or else a resource that the plan will create.
fn dependency(folder: &str, address: &str, uses: &[&Use]) -> Gap {
    let name = format!("{}_dependency", stand_in_for(address));
    let filling = |declaration: Change, new_name: String| {
        let replacements = uses.iter().map(|used| replace(used, &new_name));
        Filling(replacements.chain([declaration]).collect())
    };
    let mut fillings = vec![filling(
        declare_local(folder, &name, "null"),
        format!("local.{name}"),
    )];
    for kind in ["terraform_data", "null_resource"] {
        let declaration = declare(folder, format!("resource \"{kind}\" \"{name}\" {{}}\n"));
        fillings.push(filling(declaration, format!("{kind}.{name}")));
    }
    Gap {
        name: format!("depends_on {address}"),
        fillings,
    }
}

fn last_word(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

fn stand_in_for(name: &str) -> String {
    format!("assumed_{}", name.replace('.', "_"))
}

fn replace(used: &Use, text: &str) -> Change {
    Change::Replace {
        file: used.file.to_string(),
        span: used.reference.span,
        text: text.into(),
    }
}

fn declare(folder: &str, text: String) -> Change {
    Change::Append {
        file: paths::join(folder, DECLARATIONS),
        text,
    }
}

fn declare_variable(folder: &str, name: &str, default: &str) -> Change {
    declare(
        folder,
        format!("variable \"{name}\" {{\n  default = {default}\n}}\n"),
    )
}

fn declare_local(folder: &str, name: &str, value: &str) -> Change {
    declare(folder, format!("locals {{\n  {name} = {value}\n}}\n"))
}
