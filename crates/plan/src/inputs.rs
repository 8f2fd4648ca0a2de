//! The values given for the root module's variables. The last source wins.

use crate::expr::hint;
use std::collections::BTreeMap;
use std::rc::Rc;

use foreknown_report::VariableSetting;
use foreknown_syntax::{Expr, JsonKind};
use foreknown_value::{Site, Value};

use crate::config::{self, Module, Variable};
use crate::expr::Evaluator;
use crate::files::Content;
use crate::run::Run;
use crate::source::Grammar;
use crate::{Problem, SourceFile, paths};

#[derive(Clone)]
pub(crate) struct Given {
    pub value: Value,
    /// The file and the argument in it; `None` for a flag.
    pub written: Option<(Rc<SourceFile>, usize)>,
}

impl Given {
    pub fn expr(&self) -> Option<(&SourceFile, &Expr)> {
        self.written
            .as_ref()
            .map(|(file, index)| (&**file, &file.body.attributes[*index].value))
    }

    pub fn site(&self) -> Option<Site> {
        self.expr().map(|(file, expr)| file.site(expr.span))
    }
}

#[derive(Default)]
pub(crate) struct Inputs {
    pub given: BTreeMap<Rc<str>, Given>,
    pub problems: Vec<Problem>,
    /// A variable file could not be read in full, and may set anything.
    pub is_incomplete: bool,
}

impl Inputs {
    pub fn read(run: &Run, root: &Module) -> Inputs {
        let mut inputs = Inputs::default();
        for setting in &run.workspace.variables {
            if let VariableSetting::Environment { name, value } = setting
                && let Some((_, variable)) = root.variable(name)
            {
                let value = inputs.read_text(run, variable, value);
                inputs.add(variable, run.secrecy.of_environment(value));
            }
        }
        let listed = run.files.files_in(&root.folder);
        let named = |wanted: &'static str| {
            listed
                .iter()
                .filter(move |path| paths::name(path) == wanted)
        };
        let automatic = listed
            .iter()
            .filter(|path| path.ends_with(".auto.tfvars") || path.ends_with(".auto.tfvars.json"));
        for path in named("terraform.tfvars")
            .chain(named("terraform.tfvars.json"))
            .chain(automatic)
        {
            inputs.add_file(run, root, path);
        }
        for setting in &run.workspace.variables {
            match setting {
                VariableSetting::File(path) => inputs.add_file(run, root, path),
                VariableSetting::Value { name, value } => match root.variable(name) {
                    Some((_, variable)) => {
                        let value = inputs.read_text(run, variable, value);
                        inputs.add(variable, value);
                    }
                    None => inputs.problems.push(Problem::error(
                        "Value for undeclared variable",
                        undeclared(root, name, inputs.problems.len()),
                        None,
                    )),
                },
                VariableSetting::Environment { .. } => {}
            }
        }
        for (name, given) in &inputs.given {
            let file = given.written.as_ref().map(|(file, _)| file.path.clone());
            run.secrecy.note_given(name, file);
        }
        inputs
    }

    /// The text is the value itself, unless the variable's type needs an expression.
    fn read_text(&mut self, run: &Run, variable: &Variable, text: &str) -> Value {
        let mut value = Value::string(text);
        if variable.declared.argument("type").is_some() && !variable.ty().is_primitive() {
            let file = run.parse(
                &format!("<value for var.{}>", variable.name),
                &text.into(),
                Grammar::Expression,
            );
            self.problems.extend(config::syntax_problems(&file));
            value = file
                .expression
                .as_ref()
                .map_or(value, |expr| self.constant(run, &file, expr));
        }
        value
    }

    fn add(&mut self, variable: &Variable, value: Value) {
        self.given.insert(
            variable.name.clone(),
            Given {
                value,
                written: None,
            },
        );
    }

    fn add_file(&mut self, run: &Run, root: &Module, path: &str) {
        let text = match run.files.read(path) {
            Content::Text(text) => text,
            unread => {
                self.is_incomplete = true;
                return self.problems.push(match unread {
                    Content::Binary(_) => config::not_text(path),
                    Content::Unavailable(reason) => Problem::inconclusive(
                        "Variables file not read",
                        format!("`{path}` cannot be read: {reason}."),
                        None,
                    ),
                    _ => Problem::error(
                        "Failed to read variables file",
                        format!("`{path}` does not exist."),
                        None,
                    ),
                });
            }
        };
        let file = run.parse(
            path,
            &text,
            config::grammar(run, path, JsonKind::Variables, root.is_pasted),
        );
        self.problems.extend(config::syntax_problems(&file));
        self.is_incomplete |= file.body.has_unread;
        for block in &file.body.blocks {
            let summary = match &*block.kind.text {
                "variable" => "Variable declaration in .tfvars file".into(),
                kind => format!(r#"Unexpected "{kind}" block"#),
            };
            self.problems.push(Problem::error(
                summary,
                "A variables file holds only `name = value`.",
                file.site(block.kind.span),
            ));
        }
        for (index, attribute) in file.body.attributes.iter().enumerate() {
            let name = &attribute.name.text;
            if root.variable(name).is_none() && !root.is_pasted {
                self.problems.push(Problem::warning(
                    "Value for undeclared variable",
                    undeclared(root, name, self.problems.len()),
                    file.site(attribute.name.span),
                ));
                continue;
            }
            let value = self.constant(run, &file, &attribute.value);
            self.given.insert(
                name.clone(),
                Given {
                    value,
                    written: Some((file.clone(), index)),
                },
            );
        }
    }

    fn constant(&mut self, run: &Run, file: &SourceFile, expr: &Expr) -> Value {
        let mut evaluator = Evaluator::constant(run, file.id);
        let value = evaluator.eval(expr);
        self.problems.append(&mut evaluator.problems);
        value
    }
}

fn undeclared(root: &Module, name: &str, earlier: usize) -> String {
    let hint = hint(
        name,
        root.variables()
            .take_while(|_| earlier < config::MAX_SUGGESTIONS)
            .map(|variable| &*variable.name),
    );
    format!("The root module has no variable `{name}`.{hint}")
}
