//! Whether a provider takes two values of an argument for the same.

use foreknown_value::{Value, View};
use serde_json::Value as Json;

use super::edits::Reviser;
use crate::Slot;
use crate::facts::Respelling;

/// google keeps references as URLs that start so, and accepts many shorter forms for them.
const GOOGLE_URL: &str = "https://www.googleapis.com/";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sameness {
    Same,
    /// Only real values could tell.
    Maybe,
    Different,
}

impl Reviser<'_> {
    pub fn sameness(&self, slot: &Slot, prior: &Value, new: &Value) -> Sameness {
        if new.has_certain_unknown() {
            return Sameness::Different;
        }
        if new.has_unknown() || prior.has_unknown() {
            return Sameness::Maybe;
        }
        let is_legacy = self.instance.schema.legacy;
        if is_legacy && is_blank(prior) && is_blank(new) {
            return Sameness::Same;
        }
        let new = if is_legacy {
            &without_null_entries(new)
        } else {
            new
        };
        match (
            prior.equals(new, self.instance.engine).as_bool(),
            prior.as_str(),
            new.as_str(),
        ) {
            (Some(true), ..) => Sameness::Same,
            (None, ..) => Sameness::Maybe,
            (_, Some(prior), Some(new)) => of_spellings(slot, prior, new),
            _ if prior
                .members()
                .filter_map(Value::as_str)
                .any(|it| it.starts_with(GOOGLE_URL))
                && prior.member_count() == new.member_count() =>
            {
                of_references(prior, new)
            }
            _ => Sameness::Different,
        }
    }
}

/// Null, or the zero value that the old SDK stores in its place.
pub(super) fn is_blank(value: &Value) -> bool {
    match value.view() {
        View::Null | View::Bool(false) => true,
        View::Number(number) => *number == 0.into(),
        View::String(text) => text.is_empty(),
        _ => value.member_count() == Some(0) && !value.marks().is_sample(),
    }
}

/// The old SDK drops them from a map.
fn without_null_entries(value: &Value) -> Value {
    match (value.view(), value.ty().element()) {
        (View::Map(entries), Some(element)) if value.members().any(Value::is_null) => {
            let kept = entries.iter().filter(|(_, member)| !member.is_null());
            Value::map(element.clone(), kept.cloned().collect()).with_marks(value.marks())
        }
        _ => value.clone(),
    }
}

/// Respellings are not measured for the members of a collection.
fn of_references(prior: &Value, new: &Value) -> Sameness {
    let may_be_kept = |member: &Value| {
        let mut urls = prior.members().filter_map(Value::as_str);
        member
            .as_str()
            .is_some_and(|path| urls.any(|url| is_path_of(url, path)))
    };
    if new.members().all(may_be_kept) {
        Sameness::Maybe
    } else {
        Sameness::Different
    }
}

fn of_spellings(slot: &Slot, prior: &str, new: &str) -> Sameness {
    let update = slot.update();
    let ignores = |respelling| update.ignores.contains(&respelling);
    let plain = |mut text: &str| {
        if ignores(Respelling::OuterSpace) {
            text = text.trim();
        }
        if ignores(Respelling::FinalDot) {
            text = text.strip_suffix('.').unwrap_or(text);
        }
        if ignores(Respelling::Case) {
            text.to_lowercase()
        } else {
            text.to_owned()
        }
    };
    if plain(prior) == plain(new) || (ignores(Respelling::PathForUrl) && is_path_of(prior, new)) {
        return Sameness::Same;
    }
    if ignores(Respelling::JsonLayout)
        && let (Ok(mut prior), Ok(mut new)) = (prior.parse::<Json>(), new.parse::<Json>())
    {
        if ignores(Respelling::PolicyLists) {
            (prior, new) = (with_plain_lists(prior), with_plain_lists(new));
        }
        if prior == new {
            return Sameness::Same;
        }
    }
    // An image's family, for one, stands for a URL that looks nothing like it.
    let may_be_short_form = !new.is_empty() && !new.starts_with(GOOGLE_URL);
    let is_family_or_path = slot.name.contains("image") || is_path_of(prior, new);
    if prior.starts_with(GOOGLE_URL) && may_be_short_form && is_family_or_path {
        return Sameness::Maybe;
    }
    Sameness::Different
}

fn is_path_of(url: &str, path: &str) -> bool {
    url.strip_suffix(path)
        .is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

/// Every list is sorted, and a list of one is its member.
fn with_plain_lists(json: Json) -> Json {
    match json {
        Json::Array(members) => {
            let mut members: Vec<Json> = members.into_iter().map(with_plain_lists).collect();
            members.sort_by_cached_key(Json::to_string);
            if members.len() == 1 {
                members.remove(0)
            } else {
                Json::Array(members)
            }
        }
        Json::Object(entries) => {
            let entries = entries
                .into_iter()
                .map(|(key, it)| (key, with_plain_lists(it)));
            Json::Object(entries.collect())
        }
        other => other,
    }
}
