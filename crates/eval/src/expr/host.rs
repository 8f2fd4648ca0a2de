//! What functions ask of the evaluator: files, templates and the time.

use std::rc::Rc;

use foreknown_base::{behaviour, paths};
use foreknown_diagnostics::{Diagnostic, ExpressionMessage, LimitMessage, Message, ModuleMessage};
use foreknown_functions::{File, Host, Listing, TemplateError};
use foreknown_syntax::{self as syntax, Expr, FunctionCall, Span, StepKind, SyntaxError};
use foreknown_value::{Cause, Entry, Origin, Value};

use super::evaluator::{Evaluator, TemplateSource};
use crate::files::Content;
use crate::references::free_references;
use crate::scope::Binding;
use crate::source::Grammar;

/// The host of one call.
pub(super) struct CallHost<'e, 'a> {
    pub evaluator: &'e mut Evaluator<'a>,
    pub span: Span,
}

impl CallHost<'_, '_> {
    /// What the engine could read and foreknown cannot leaves the verdict open.
    fn cannot_read(&mut self, message: ModuleMessage) {
        let site = self.evaluator.site(self.span);
        self.evaluator
            .diagnostics
            .push(Diagnostic::inconclusive(message, site));
    }

    fn may_see(&self, path: &str) -> bool {
        let Evaluator { run, file, .. } = *self.evaluator;
        // A template in a string may be anyone's.
        let source = match self.evaluator.template {
            Some(TemplateSource::String) => None,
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
                self.cannot_read(ModuleMessage::FileUnavailable { reason });
                File::Hidden
            }
            Content::Unavailable(reason) if run.files.has_host() => {
                self.cannot_read(ModuleMessage::FileUnavailable { reason });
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
            let reason = why.to_string();
            self.cannot_read(ModuleMessage::FolderUnavailable { reason });
            return None;
        }
        if !run.files.sees_all_of(&folder) || !self.may_see(&folder) {
            run.files.note_guess();
            return None;
        }
        Some(run.files.listing(&folder))
    }

    fn note_listed(&mut self, path: &str) {
        let run = self.evaluator.run;
        run.files.note_listed(run.resolve(path));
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
        let outer = (evaluator.file, evaluator.borrowed_site, evaluator.template);
        let result = match path {
            Some(path) => {
                let file = run.parse(&run.resolve(path), &Rc::from(text), Grammar::Template);
                (evaluator.file, evaluator.borrowed_site) = (file.id, None);
                evaluator.template = Some(TemplateSource::File);
                evaluator.render(file.expression.as_ref(), &file.errors, variables)
            }
            None => {
                let fragment = syntax::parse_template(text);
                run.spend(text.len() as u64);
                evaluator.borrowed_site = Some(evaluator.site(self.span));
                evaluator.template = Some(TemplateSource::String);
                evaluator.without_recording(|this| {
                    this.render(Some(&fragment.expr), &fragment.errors, variables)
                })
            }
        };
        (evaluator.file, evaluator.borrowed_site, evaluator.template) = outer;
        result
    }

    fn decode_tfvars(&mut self, text: &str) -> Result<Vec<Entry>, String> {
        let file = syntax::parse_file(text, syntax::ParseOptions::default());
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
        match constants.diagnostics.iter().find(|found| found.is_error()) {
            Some(error) => Err(constants.reason_for(&error.message)),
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
                let sentence = error.detail.clone();
                return Ok(self.past_limit(LimitMessage::Described { sentence }, error.span));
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
        let first_error = self.take_back(start);
        if !rendered.failed {
            return Ok(rendered.value);
        }
        let reason = first_error.map(|message| self.reason_for(&message));
        Err(TemplateError::Failed(reason.unwrap_or_default()))
    }

    /// A function words its own failure, and takes an inner one as a clause to put in it.
    fn reason_for(&self, message: &Message) -> String {
        clause(&self.run.wording().detail(message))
    }

    /// Terraform keeps templates from being built on the spot, and from running other templates.
    pub(super) fn template_refusal(&mut self, name: &str, call: &FunctionCall) -> Option<Value> {
        let is_template = matches!(name, "templatefile" | "templatestring");
        if !(is_template || name.starts_with("file"))
            || !self.has(behaviour::TEMPLATES_ARE_RESTRICTED)
        {
            return None;
        }
        if self.template == Some(TemplateSource::String) || (is_template && self.template.is_some())
        {
            let message = ExpressionMessage::CallInsideTemplate {
                function: name.into(),
            };
            return Some(self.error(message, call.name.span));
        }
        let is_plain = |steps: &[syntax::Step]| {
            !steps
                .iter()
                .any(|step| matches!(step.kind, StepKind::Splat(_)))
        };
        let first = call.arguments.first()?;
        if name != "templatestring"
            || first
                .as_reference()
                .is_some_and(|(_, steps)| is_plain(steps))
        {
            return None;
        }
        Some(self.error(ExpressionMessage::TemplateNotAReference, first.span))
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
