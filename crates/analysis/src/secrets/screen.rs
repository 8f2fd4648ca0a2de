//! What of a plan may be shown. Every value and every piece of text in a report passes through here.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use foreknown_plan::{Plan, SourceFile};
use foreknown_report::{LeftOutReason, Workspace};
use foreknown_syntax::Span;
use foreknown_value::{Marks, Value, quoted};

use super::inventory::Secrets;
use super::priors;
use super::secret::{Form, Purpose, Secret};
use super::text::{is_distinctive, masked, occurrences};

const HIDDEN: &str = "(sensitive value)";
/// A shorter string turns up in a secret file by chance.
const MIN_IN_FILE: usize = 4;

pub(crate) enum Screen {
    /// The user asked to see secrets.
    Lifted,
    Hiding(Box<Hiding>),
}

pub(crate) struct Hiding {
    /// What stands for each private key of an address, by its quoted form.
    keys: BTreeMap<String, String>,
    /// Found when first needed: a configuration that plans may have nothing to quote.
    written: OnceCell<Written>,
}

pub(super) struct Written {
    pub secrets: Secrets,
    /// The strings that are sensitive.
    strings: BTreeSet<String>,
    /// Those secrets, of any kind, that are safe to look for inside other text. The longest first.
    distinctive: Vec<String>,
    /// The contents of sensitive files.
    files: Vec<String>,
}

impl Screen {
    pub fn hiding(plan: &Plan) -> Screen {
        let keys = plan.secrecy().instance_keys();
        let numbered = keys.iter().zip(1..);
        Screen::Hiding(Box::new(Hiding {
            keys: numbered
                .map(|(key, number)| (quoted(key), format!("(sensitive value {number})")))
                .collect(),
            written: OnceCell::new(),
        }))
    }

    pub fn is_hiding(&self) -> bool {
        matches!(self, Screen::Hiding(_))
    }

    pub(super) fn written(&self, plan: &Plan) -> Option<&Written> {
        match self {
            Screen::Lifted => None,
            Screen::Hiding(hiding) => Some(hiding.written.get_or_init(|| Written::find(plan))),
        }
    }

    /// The analysed workspace, with `*` for the secrets in its files.
    pub fn workspace(&self, plan: &Plan) -> Workspace {
        let mut workspace = plan.completed_workspace();
        if !self.is_hiding() {
            return workspace;
        }
        // Nothing quotes from it, and it has secrets of its own.
        workspace.before = None;
        let secrets = Secrets::find(&workspace, Some(plan), Purpose::Listing);
        for (path, text) in &mut workspace.files {
            let within = secrets.in_file(path);
            if !within.is_empty() {
                *text = masked(text, within).into();
            }
        }
        workspace
    }

    /// A stretch of a file, with `*` for its secrets.
    pub fn code(&self, plan: &Plan, source: &SourceFile, span: Span) -> String {
        let secrets = self
            .written(plan)
            .map(|all| all.secrets.in_file(&source.path));
        let within = secrets.unwrap_or_default();
        if !within.iter().any(|secret| overlap(secret.span, span)) {
            return span.text(&source.text).into();
        }
        span.text(&masked(&source.text, within)).into()
    }

    /// Also takes any text in which addresses stand.
    pub fn address(&self, address: &str) -> String {
        let keys = match self {
            Screen::Hiding(hiding) if !hiding.keys.is_empty() => &hiding.keys,
            _ => return address.into(),
        };
        let (mut shown, mut rest) = (String::new(), address);
        while let Some(at) = rest.find("[\"") {
            shown += &rest[..=at];
            rest = &rest[at + 1..];
            let mut candidates = rest.match_indices("\"]").map(|(end, _)| &rest[..=end]);
            if let Some((key, stand_in)) = candidates.find_map(|key| keys.get_key_value(key)) {
                shown += stand_in;
                rest = &rest[key.len()..];
            }
        }
        shown + rest
    }

    /// A message leaves out marked values when it is written. This catches the secrets that reach
    /// one without a mark: in the name of an opaque value, or before the place that marks them.
    pub fn prose(&self, plan: &Plan, text: &str) -> String {
        let mut text = self.address(text);
        let Some(written) = self.written(plan) else {
            return text;
        };
        if text.contains('"') {
            for secret in &written.strings {
                text = text.replace(&quoted(secret), HIDDEN);
            }
        }
        for secret in &written.distinctive {
            let spans: Vec<Span> = occurrences(&text, secret).collect();
            for span in spans.into_iter().rev() {
                text.replace_range(span.range(), HIDDEN);
            }
        }
        text
    }

    /// A value on one line, from anywhere on its way: it may not have been marked yet.
    pub fn brief(&self, plan: &Plan, value: &Value, width: usize) -> String {
        /// A larger value is not searched, and only a few characters of it would be shown.
        const MAX_SEARCHED: u32 = 20_000;
        match self.written(plan) {
            Some(written) if !written.is_empty() && value.size() > MAX_SEARCHED => "…".into(),
            Some(written) => self.address(&written.marked(value).brief(width)),
            None => value.brief(width),
        }
    }

    /// The value of the expression at this place, with marks on what a later one makes sensitive.
    pub fn value_at(&self, plan: &Plan, source: &SourceFile, span: Span, value: &Value) -> Value {
        let Some(written) = self.written(plan) else {
            return value.clone();
        };
        let secrets = written.secrets.in_file(&source.path).iter();
        let secrets = secrets.filter(|secret| secret.reason != LeftOutReason::Credential);
        let ingredients = written.secrets.ingredients.iter();
        let mut stretches = secrets.map(|secret| (secret.span, true)).chain(
            ingredients
                .filter(|ingredient| ingredient.file == source.path)
                .map(|ingredient| (ingredient.span, ingredient.is_whole)),
        );
        let is_all = |(stretch, is_whole): (Span, bool)| is_whole && stretch == span;
        if !value.has_unknown() && stretches.clone().any(is_all) {
            return value.clone().with_marks(&Marks::private());
        }
        if stretches.any(|(stretch, _)| overlap(stretch, span)) {
            return written.marked(value);
        }
        value.clone()
    }
}

impl Written {
    fn find(plan: &Plan) -> Written {
        let workspace = plan.completed_workspace();
        let secrets = Secrets::find(&workspace, Some(plan), Purpose::Report);
        let (mut strings, mut distinctive, mut files) = (BTreeSet::new(), Vec::new(), Vec::new());
        for secret in &secrets.list {
            let text = secret.text(&workspace);
            if secrets.is_for_another_configuration(&workspace, secret) {
                continue;
            }
            if secret.form == Form::File {
                files.push(text.to_owned());
                continue;
            }
            if is_distinctive(text) && !is_comment(secret) {
                distinctive.push(text.to_owned());
            }
            if secret.reason != LeftOutReason::Credential && !is_comment(secret) {
                strings.insert(text.to_owned());
            }
        }
        let of_prior = priors::unmarked_texts(plan).into_iter();
        distinctive.extend(of_prior.filter(|text| is_distinctive(text)));
        distinctive.sort_by_key(|text| std::cmp::Reverse(text.len()));
        Written {
            secrets,
            strings,
            distinctive,
            files,
        }
    }

    fn is_empty(&self) -> bool {
        self.secrets.list.is_empty() && self.distinctive.is_empty()
    }

    fn marked(&self, value: &Value) -> Value {
        if self.is_empty() {
            return value.clone();
        }
        if let Some(number) = value.as_number()
            && self.strings.contains(&number.to_string())
        {
            return value.clone().with_marks(&Marks::private());
        }
        value.with_private_text(&|text| {
            self.strings.contains(text)
                || self.distinctive.iter().any(|secret| text.contains(secret))
                || (text.len() >= MIN_IN_FILE && self.files.iter().any(|file| file.contains(text)))
        })
    }
}

fn is_comment(secret: &Secret) -> bool {
    secret.form == Form::Unread && secret.reason == LeftOutReason::Unused
}

fn overlap(a: Span, b: Span) -> bool {
    a.start < b.end && b.start < a.end
}
