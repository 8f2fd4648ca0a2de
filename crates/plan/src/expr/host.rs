//! What functions ask of the evaluator: files, templates and the time.

use std::rc::Rc;

use foreknown_base::behaviour;
use foreknown_functions::{File, Host, Listing, TemplateError};
use foreknown_syntax::{self as syntax, Call, Expr, Span, StepKind, SyntaxError};
use foreknown_value::{Cause, Entry, Origin, Value};

use super::call::{CALL_FAILED, INVALID_ARGUMENT};
use super::references::free_references;
use super::{Binding, Evaluator};
use crate::files::Content;
use crate::source::Grammar;
use crate::{Problem, paths};

/// Where the running template comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rendering {
    File,
    String,
}

/// The host of one call.
pub(super) struct CallHost<'e, 'a> {
    pub evaluator: &'e mut Evaluator<'a>,
    pub span: Span,
}

impl CallHost<'_, '_> {
    /// The path is not named, since it may be sensitive.
    fn cannot_read(&mut self, what: &str, reason: &str) {
        let detail = format!("A {what} cannot be read, as {reason}.");
        let site = self.evaluator.site(self.span);
        let problem = Problem::inconclusive("File not read", detail, site);
        self.evaluator.problems.push(problem);
    }

    fn may_see(&self, path: &str) -> bool {
        let Evaluator { run, file, .. } = *self.evaluator;
        // A template in a string may be anyone's.
        let source = match self.evaluator.rendering {
            Some(Rendering::String) => None,
            _ => run.source(file),
        };
        let reader = source.as_ref().map(|source| paths::folder(&source.path));
        run.files
            .is_open_to(reader.unwrap_or(&run.workspace.root), path)
    }
}

impl Host for CallHost<'_, '_> {
    fn file(&mut self, path: &str) -> File {
        let (run, site) = (self.evaluator.run, self.evaluator.site(self.span));
        let path = run.resolve(path);
        run.secrecy.note_read(site, &path);
        if !self.may_see(&path) {
            run.files.note_guess();
            return File::Hidden;
        }
        match run.files.read_data(&path) {
            Content::Text(text) => File::Content(text.into()),
            Content::Binary(bytes) => File::Content(bytes),
            Content::TooLarge => File::TooLarge,
            Content::Missing if run.files.listing(&path).is_empty() => File::Absent,
            Content::Missing => File::Folder,
            Content::Unavailable(reason) if run.workspace.unfetched.contains(&path) => {
                let origin =
                    Origin::Missing(format!("`{path}` cannot be read, as {reason}").into());
                File::Unloaded(Cause::origin(origin, site))
            }
            Content::Unavailable(reason) if run.files.why_skipped(&path).is_some() => {
                // Not even whether it exists is known.
                self.cannot_read("file", &reason);
                File::Hidden
            }
            Content::Unavailable(reason) if run.files.has_host() => {
                self.cannot_read("file", &reason);
                let origin = Origin::Missing("a file cannot be read".into());
                File::Unloaded(Cause::origin(origin, site))
            }
            Content::Unavailable(_) => {
                run.files.note_guess();
                File::Hidden
            }
        }
    }

    fn listing(&mut self, folder: &str) -> Option<Rc<Listing>> {
        let run = self.evaluator.run;
        let folder = run.resolve(folder);
        if let Some(why) = run.files.why_skipped(&folder) {
            self.cannot_read("folder", &why.to_string());
            return None;
        }
        if !run.files.sees_all_of(&folder) || !self.may_see(&folder) {
            run.files.note_guess();
            return None;
        }
        Some(run.files.listing(&folder))
    }

    fn render_template(
        &mut self,
        text: &str,
        path: Option<&str>,
        variables: &[Entry],
    ) -> Result<Value, TemplateError> {
        let evaluator = &mut *self.evaluator;
        let run = evaluator.run;
        run.spend(text.len() as u64 / 16);
        let outer = (evaluator.file, evaluator.borrowed_site, evaluator.rendering);
        let result = match path {
            Some(path) => {
                let file = run.parse(&run.resolve(path), &Rc::from(text), Grammar::Template);
                (evaluator.file, evaluator.borrowed_site) = (file.id, None);
                evaluator.rendering = Some(Rendering::File);
                evaluator.render(file.expression.as_ref(), &file.errors, variables)
            }
            None => {
                let fragment = syntax::parse_template(text);
                run.spend(text.len() as u64);
                evaluator.borrowed_site = Some(evaluator.site(self.span));
                evaluator.rendering = Some(Rendering::String);
                evaluator.without_recording(|this| {
                    this.render(Some(&fragment.expr), &fragment.errors, variables)
                })
            }
        };
        (evaluator.file, evaluator.borrowed_site, evaluator.rendering) = outer;
        result
    }

    fn decode_tfvars(&mut self, text: &str) -> Result<Vec<Entry>, String> {
        let file = syntax::parse_file(text, syntax::Options::default());
        if let Some(error) = file.errors.first() {
            return Err(clause(&error.detail));
        }
        if !file.body.blocks.is_empty() {
            return Err("a variables file has no blocks".into());
        }
        let mut constants = Evaluator::constant(self.evaluator.run, self.evaluator.file);
        constants.borrowed_site = Some(self.evaluator.site(self.span));
        let attributes = file.body.attributes.iter();
        let entries = attributes
            .map(|attribute| {
                (
                    attribute.name.text.clone(),
                    constants.eval(&attribute.value),
                )
            })
            .collect();
        match constants.problems.iter().find(|problem| problem.is_error()) {
            Some(problem) => Err(clause(&problem.detail)),
            None => Ok(entries),
        }
    }

    fn plan_time(&self) -> Option<String> {
        self.evaluator.run.workspace.plan_time.clone()
    }

    fn charge(&mut self, steps: usize) {
        self.evaluator.run.spend(steps as u64);
    }
}

impl Evaluator<'_> {
    fn render(
        &mut self,
        template: Option<&Expr>,
        errors: &[SyntaxError],
        variables: &[Entry],
    ) -> Result<Value, TemplateError> {
        let template = match (errors.first(), template) {
            (Some(error), _) if error.is_limit => {
                return Ok(self.give_up(&error.detail, error.span));
            }
            (Some(error), _) => return Err(TemplateError::Failed(clause(&error.detail))),
            (None, None) => return Ok(Value::string("")),
            (None, Some(template)) => template,
        };
        let references = free_references(template);
        // Each reference searches the variables.
        if !self
            .run
            .spend(references.len() as u64 * variables.len() as u64 / 32)
        {
            return Ok(self.out_of_steps(template.span));
        }
        let mut roots = references
            .into_iter()
            .filter_map(Expr::as_reference)
            .map(|(root, _)| root);
        if let Some(missing) = roots.find(|root| !variables.iter().any(|(name, _)| name == *root)) {
            return Err(TemplateError::MissingVariable(missing.to_string()));
        }
        let own = variables.iter().map(|(name, value)| Binding {
            name: name.clone(),
            value: value.clone(),
        });
        let outer = std::mem::replace(&mut self.bindings, own.collect());
        let start = self.checkpoint();
        let rendered = self.watch(|this| this.eval(template));
        self.bindings = outer;
        match self.take_back(start) {
            reason if rendered.failed => {
                Err(TemplateError::Failed(clause(&reason.unwrap_or_default())))
            }
            _ => Ok(rendered.value),
        }
    }

    /// Terraform keeps templates from being built on the spot, and from running other templates.
    pub(super) fn template_refusal(&mut self, name: &str, call: &Call) -> Option<Value> {
        let is_template = matches!(name, "templatefile" | "templatestring");
        if !(is_template || name.starts_with("file"))
            || !self.has(behaviour::TEMPLATES_ARE_RESTRICTED)
        {
            return None;
        }
        if self.rendering == Some(Rendering::String) || (is_template && self.rendering.is_some()) {
            return Some(self.error(CALL_FAILED, call.name.span, || {
                format!("`{name}` cannot be called from inside this template.")
            }));
        }
        let is_plain = |steps: &[syntax::Step]| {
            !steps
                .iter()
                .any(|step| matches!(step.kind, StepKind::Splat(_)))
        };
        let first = call
            .arguments
            .first()
            .filter(|_| name == "templatestring")?;
        (!first.as_reference().is_some_and(|(_, steps)| is_plain(steps))).then(|| {
            self.error(INVALID_ARGUMENT, first.span, || "`templatestring` needs a plain reference to its template, such as `local.greeting`.".into())
        })
    }
}

/// A sentence as part of another.
fn clause(sentence: &str) -> String {
    let mut characters = sentence.trim_end_matches('.').chars();
    characters
        .next()
        .into_iter()
        .flat_map(char::to_lowercase)
        .chain(characters)
        .collect()
}
