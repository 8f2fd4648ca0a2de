//! All the secrets of a workspace.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use foreknown_plan::Plan;
use foreknown_report::{LeftOutReason, VariableSetting, Workspace};
use foreknown_syntax::Span;

use super::demand::Demand;
use super::secret::{Form, Ingredient, Place, Purpose, Secret};
use super::sources::Sources;
use super::text::{is_distinctive, is_word_part, masked, occurrences};
use super::{files, lookalikes, starts, tracing, variables};

pub(crate) struct Secrets {
    /// In order, and never overlapping.
    pub list: Vec<Secret>,
    /// The expressions that a sensitive value is made from.
    pub ingredients: Vec<Ingredient>,
    pub(super) sources: Sources,
}

impl Secrets {
    /// Without a plan, it goes by the text alone.
    pub fn find(workspace: &Workspace, plan: Option<&Plan>, purpose: Purpose) -> Secrets {
        let sources = Sources::new(workspace, plan, purpose);
        Secrets::among(sources, workspace, plan, purpose, &[])
    }

    /// `marked` has the folder and name of variables to take for sensitive, whatever they declare.
    pub(super) fn among(
        sources: Sources,
        workspace: &Workspace,
        plan: Option<&Plan>,
        purpose: Purpose,
        marked: &[(String, String)],
    ) -> Secrets {
        let mut tracer = tracing::Tracer::new(&sources, workspace);
        for (folder, name) in marked {
            tracer.variable(folder, name, Demand::declared());
        }
        starts::trace_all(&mut tracer, plan);
        let (mut list, ingredients) = tracer.finish();
        variables::find(&sources, workspace, plan, purpose, &mut list);
        if purpose != Purpose::Report {
            files::find(&sources, workspace, plan, purpose, &mut list);
        }
        for (place, text) in sources.texts(workspace) {
            lookalikes::find(&place, text, workspace, &mut list);
        }
        list.retain(|secret| sources.is_own(&secret.place));
        let mut secrets = Secrets {
            list,
            ingredients,
            sources,
        };
        if secrets.list.iter().any(Secret::is_key) {
            let words = secrets.public_words();
            secrets.list.retain(|secret| match &secret.form {
                Form::Key(key) => !words.contains(&**key),
                _ => true,
            });
        }
        secrets.separate();
        let repeats = secrets.repeats(workspace, &secrets.sources.texts(workspace));
        secrets.add(repeats);
        secrets
    }

    /// The words of the configuration, outside its secrets.
    pub fn public_words(&self) -> HashSet<String> {
        let mut words = HashSet::new();
        for source in self.sources.configuration() {
            let place = Place::File(source.path.clone());
            let secrets = self.list.iter().filter(|secret| secret.place == place);
            let text = masked(&source.text, secrets);
            words.extend(text.split(|c| !is_word_part(c)).map(String::from));
        }
        words
    }

    /// The literals of the configuration that equal one of these texts, as parts of its secret.
    pub fn twins(&self, secrets: &HashMap<&str, &Secret>) -> Vec<Secret> {
        let mut twins = Vec::new();
        for source in self.sources.configuration() {
            source.walk(&mut |expr| {
                if let Some(text) = expr.as_string()
                    && let Some(secret) = secrets.get(&**text)
                {
                    twins.push(Secret {
                        place: Place::File(source.path.clone()),
                        span: expr.span,
                        form: Form::String(text.clone()),
                        ..Secret::clone(secret)
                    });
                }
            });
        }
        twins.retain(|twin| self.sources.is_own(&twin.place));
        twins
    }

    /// A password may be written again in `texts`: in a comment, in another file, in the pasted error.
    pub(super) fn repeats(&self, workspace: &Workspace, texts: &[(Place, &str)]) -> Vec<Secret> {
        const MAX_SEARCHED: usize = 200;
        let mut seen = HashSet::new();
        let is_sought = |secret: &&Secret| {
            use LeftOutReason::{Credential, Sensitive};
            matches!(secret.reason, Sensitive | Credential)
                && matches!(secret.form, Form::String(_) | Form::Text)
                && is_distinctive(secret.text(workspace))
                && seen.insert(secret.text(workspace).to_owned())
        };
        let mut repeats = Vec::new();
        for secret in self.list.iter().filter(is_sought).take(MAX_SEARCHED) {
            for (place, text) in texts {
                repeats.extend(
                    occurrences(text, secret.text(workspace)).map(|span| Secret {
                        place: place.clone(),
                        span,
                        form: Form::Text,
                        ..secret.clone()
                    }),
                );
            }
        }
        repeats
    }

    pub(super) fn add(&mut self, mut more: Vec<Secret>) {
        self.list.append(&mut more);
        self.separate();
    }

    /// Of secrets that overlap, the outermost stays, and then the surest.
    fn separate(&mut self) {
        let mut found = std::mem::take(&mut self.list);
        found.sort_by_cached_key(|secret| {
            let start = (secret.form != Form::File, secret.span.start);
            let end = Reverse(secret.span.end);
            (secret.place.clone(), start, end, secret.reason)
        });
        for mut secret in found {
            if let Some(last) = self.list.last()
                && last.place == secret.place
            {
                if last.form == Form::File || secret.span.end <= last.span.end {
                    continue;
                }
                if secret.span.start < last.span.end {
                    (secret.span.start, secret.form) = (last.span.end, Form::Unread);
                }
            }
            self.list.push(secret);
        }
    }

    pub fn is_root_variable(&self, workspace: &Workspace, name: &str) -> bool {
        self.sources.declares_variable(&workspace.root, name)
    }

    /// An environment variable that this configuration does not declare.
    pub fn is_for_another_configuration(&self, workspace: &Workspace, secret: &Secret) -> bool {
        let Place::Setting(index) = secret.place else {
            return false;
        };
        match &workspace.variables[index] {
            VariableSetting::Environment { name, .. } => !self.is_root_variable(workspace, name),
            _ => false,
        }
    }

    /// Whether a secret has any of this stretch.
    pub(super) fn covers(&self, place: &Place, span: Span) -> bool {
        let is_ahead = |secret: &Secret| (&secret.place, secret.span.start) < (place, span.end);
        let last = self.list[..self.list.partition_point(is_ahead)].last();
        last.is_some_and(|last| last.place == *place && last.span.end > span.start)
    }

    pub fn in_file(&self, path: &str) -> &[Secret] {
        let place = Place::File(path.into());
        let start = self.list.partition_point(|secret| secret.place < place);
        let end = self.list.partition_point(|secret| secret.place <= place);
        &self.list[start..end]
    }
}
