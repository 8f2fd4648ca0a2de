//! What new keys mean for the blocks that go through a collection.

use foreknown_syntax::{ExprKind, Span, StepKind};

use super::{Candidate, Rekeyed};
use crate::expression::Expression;
use crate::module_file::{Section, section_at};
use crate::patch::Patch;
use crate::prose::listed;
use crate::trail::Trail;

/// A collection that is to get new keys, and the blocks whose `for_each` it becomes.
pub(super) struct Rekeying<'a> {
    collection: Expression<'a>,
    pub blocks: Vec<Section<'a>>,
    /// The conditionals on the way to those blocks.
    choices: Vec<Expression<'a>>,
    /// The inputs on the way, each with the argument that sets it there.
    inputs: Vec<(Section<'a>, Expression<'a>)>,
    /// It is merged with other maps, whose keys the new ones must not equal.
    pub is_merged: bool,
    /// Nothing on the way looks into its values, so they may take another shape.
    is_untouched: bool,
}

impl<'a> Rekeying<'a> {
    /// `None` if something on the way gives the keys another meaning.
    pub fn of(trail: &Trail<'a>, collection: Expression<'a>) -> Option<Rekeying<'a>> {
        let for_each = trail.for_each()?;
        let is_here = |site: foreknown_value::Site| {
            (site.file, site.start, site.end)
                == (
                    collection.at.file.id,
                    collection.expr.span.start,
                    collection.expr.span.end,
                )
        };
        let later = trail.steps.iter().filter(|step| {
            step.main_chain()
                .skip(1)
                .any(|earlier| is_here(earlier.site))
        });
        let inputs = later.clone().filter_map(|step| match &step.kind {
            foreknown_value::StepKind::Named { name, .. } if name.contains(".var.") => {
                section_at(trail.plan, name).zip(Expression::at_site(trail.plan, step.site))
            }
            _ => None,
        });
        let inputs = inputs.collect();
        let mut way: Vec<Expression> = collection.ancestors();
        for step in later.filter(|step| {
            !is_here(step.site) && !matches!(step.kind, foreknown_value::StepKind::Named { .. })
        }) {
            way.extend(Expression::at_site(trail.plan, step.site).filter(|code| {
                code.attribute()
                    .is_some_and(|(_, attribute)| &*attribute.name.text != "type")
            }));
        }
        way.push(for_each);
        let (mut choices, mut is_merged, mut is_untouched) = (Vec::new(), false, true);
        for code in way.into_iter().filter(|code| !code.is(collection)) {
            match (&code.expr.kind, code.as_call()) {
                (ExprKind::Conditional(_), _) => choices.push(code),
                (ExprKind::Call(call), _) if &*call.name.text == "merge" => {
                    (is_merged, is_untouched) = (true, false)
                }
                (_, Some(("tomap" | "flatten" | "concat", _))) => {}
                (ExprKind::For(each), _)
                    if each.key.is_none() && each.value.span.covers(collection.expr.span) => {}
                (ExprKind::For(each), _) => {
                    let key = each.key_variable.as_ref()?;
                    (each.key.as_ref()?.as_keyword()? == &*key.text
                        && code.uses_of(&key.text).len() == 1)
                        .then_some(())?;
                    is_untouched = false;
                }
                (ExprKind::Call(_), _) => return None,
                _ => {}
            }
        }
        let blocks = trail.consumers(collection);
        let is_looked_up = |block: &Section| {
            block
                .at
                .references_to(&block.address())
                .into_iter()
                .any(|reader| has_unknown_index(reader, &blocks))
        };
        (!blocks.iter().any(is_looked_up)).then_some(Rekeying {
            collection,
            blocks,
            choices,
            inputs,
            is_merged,
            is_untouched,
        })
    }

    /// The uses of `each.key` or `each.value` in the blocks, and whether each picks an instance of a fellow.
    fn uses(&self, name: &str) -> Vec<(Expression<'a>, Span, bool)> {
        let parts = self
            .blocks
            .iter()
            .flat_map(|block| block.parts_with_overrides());
        let uses = parts.filter_map(|code| Some((code, code.span_of(name)?)));
        uses.map(|(code, span)| (code, span, self.indexes_a_fellow(code)))
            .collect()
    }

    fn indexes_a_fellow(&self, key: Expression) -> bool {
        let Some((holder, ExprKind::Traversal(traversal))) =
            key.parent().map(|parent| (parent, &parent.expr.kind))
        else {
            return false;
        };
        let step = traversal
            .steps
            .iter()
            .find(|step| matches!(&step.kind, StepKind::Index(index) if index.id == key.expr.id));
        step.is_some_and(|step| {
            let indexed = holder.before(step);
            let mut fellows = self
                .blocks
                .iter()
                .flat_map(|block| block.followers().into_iter().chain([*block]));
            fellows.any(|block| {
                block.address() == indexed
                    || block
                        .argument("for_each")
                        .is_some_and(|for_each| for_each.text() == indexed)
            })
        })
    }

    /// Whether each value may become `{ key, value }`.
    pub fn may_wrap_values(&self) -> bool {
        self.is_untouched && self.other_readers_of_local().is_empty()
    }

    /// Whether another caller, or the other arm of a conditional, gives the blocks entries too.
    pub fn has_other_sources(&self) -> bool {
        let has_callers = |(variable, _): &(Section, Expression)| variable.at.callers().len() > 1;
        self.inputs.iter().any(has_callers)
            || self
                .choices
                .iter()
                .any(|choice| empty_arms(*choice).is_empty())
    }

    /// Whether a block uses its key as a value.
    pub fn needs_old_key(&self) -> bool {
        self.uses("each.key").iter().any(|(.., is_index)| !is_index)
    }

    /// Completes a candidate. `old_key` and `old_value` say, in terms of the new `each`, what those were.
    pub fn finish(
        &self,
        mut candidate: Candidate,
        old_key: Option<&str>,
        old_value: &str,
        old_key_text: String,
    ) -> Option<Candidate> {
        if old_value != "each.value" {
            self.wrap_inputs(&mut candidate)?;
        }
        let patch = &mut candidate.patch;
        for (code, _, _) in self
            .uses("each.key")
            .into_iter()
            .filter(|(.., is_index)| !is_index)
        {
            patch.replace(code, old_key?);
        }
        for (code, span, is_index) in self.uses("each.value") {
            // In a set, the value was the key.
            let was_key = is_index && span == code.expr.span && old_key == Some(old_value);
            patch.splice(code.at, span, if was_key { "each.key" } else { old_value });
        }
        for arm in self.choices.iter().flat_map(|choice| empty_arms(*choice)) {
            if !arm.text().contains('{') {
                patch.replace(arm, "{}");
            }
        }
        for block in &self.blocks {
            let followers = block.followers();
            for follower in &followers {
                self.keep_key_in(*follower, old_key == Some(old_value), &mut candidate.patch)?;
            }
            self.keep_keys_for_readers(*block, old_key == Some(old_value), &mut candidate.patch);
            let old_key = old_key.map(String::from);
            candidate.rekeyed.push(Rekeyed {
                followers: followers.iter().map(|block| block.address()).collect(),
                block: format!("{}{}", block.at.prefix(), block.address()),
                old_key,
                old_key_text: old_key_text.clone(),
            });
        }
        let readers = listed(self.other_readers());
        Some(readers.into_iter().fold(candidate, |candidate, readers| {
            candidate.noting(format!("The new keys are also seen by {readers}."))
        }))
    }

    /// A follower's `each.value` is an instance, so its old key can only be had from an argument of that.
    fn keep_key_in(&self, follower: Section, value_was_key: bool, patch: &mut Patch) -> Option<()> {
        let is_key =
            |code: &Expression| code.span_of("each.key").is_some() && !self.indexes_a_fellow(*code);
        for key in follower.parts_with_overrides().into_iter().filter(is_key) {
            let holder = self.holder_of_key(follower.leader()?, value_was_key)?;
            patch.replace(key, &format!("each.value.{holder}"));
        }
        Some(())
    }

    /// What lists a block's keys, and expands nothing by them, gets its instances under the old ones.
    fn keep_keys_for_readers(&self, block: Section, value_was_key: bool, patch: &mut Patch) {
        let Some(holder) = self.holder_of_key(block, value_was_key) else {
            return;
        };
        let address = block.address();
        for reader in block.at.references_to(&address) {
            if reader.text() == address && lists_keys(reader) && ends_in_an_argument(reader) {
                let name = reader.unused_name("instance");
                let map = format!("{{ for {name} in {address} : {name}.{holder} => {name} }}");
                patch.replace(reader, &map);
            }
        }
    }

    /// The argument of a resource that is set to its old key.
    fn holder_of_key<'s>(&self, block: Section<'s>, value_was_key: bool) -> Option<&'s str> {
        if block.kind() != "resource" {
            return None;
        }
        let value_was_key = value_was_key && self.blocks.iter().any(|own| own.is(block));
        let holder = block.block.body.attributes.iter().find(|argument| {
            let text = block.at.code(&argument.value).bare().text();
            text == "each.key" || (text == "each.value" && value_was_key)
        })?;
        Some(&holder.name.text)
    }

    /// The values now hold their old keys, so the inputs on the way take that shape from every caller.
    fn wrap_inputs(&self, candidate: &mut Candidate) -> Option<()> {
        for (variable, given) in &self.inputs {
            let name = variable.block.label(0)?;
            let is_empty = |default: Expression| matches!(default.text(), "{}" | "null");
            let is_read_once =
                variable.at.references_to(&variable.address()).len() <= self.blocks.len();
            (is_read_once && variable.argument("default").is_none_or(is_empty)).then_some(())?;
            if let Some(ty) = variable.argument("type").filter(|ty| ty.text() != "any") {
                candidate.patch.surround(
                    ty.argument_of(&["map"])?,
                    "object({ key = string, value = ",
                    " })",
                );
            }
            let arguments = variable.at.arguments_for(name).into_iter();
            for other in arguments.filter(|argument| !argument.is(*given)) {
                candidate.patch.surround(
                    other,
                    "{ for key, value in ",
                    " : key => { key = key, value = value } }",
                );
            }
            candidate.consequences.push(format!("Each value of `var.{name}` is now `{{ key, value }}`, for callers outside this configuration too."));
        }
        Some(())
    }

    /// What reads the blocks, or the local that holds the collection.
    fn other_readers(&self) -> Vec<String> {
        let mut readers: Vec<String> = self
            .blocks
            .iter()
            .flat_map(|block| block.readers())
            .chain(self.other_readers_of_local())
            .collect();
        readers.retain(|reader| self.blocks.iter().all(|block| block.address() != *reader));
        readers.sort();
        readers.dedup();
        readers
            .into_iter()
            .map(|reader| format!("`{reader}`"))
            .collect()
    }

    /// The blocks that use the collection's local for something other than their `for_each`.
    pub fn other_readers_of_local(&self) -> Vec<String> {
        let local = self
            .collection
            .attribute()
            .filter(|(block, _)| block.kind() == "locals");
        let references = local.into_iter().flat_map(|(block, local)| {
            block
                .at
                .references_to(&format!("local.{}", local.name.text))
        });
        let others = references.filter_map(|reference| {
            let (block, attribute) = reference.attribute()?;
            let is_consumer = &*attribute.name.text == "for_each"
                && self.blocks.iter().any(|other| other.is(block));
            match block.kind() {
                _ if is_consumer => None,
                "locals" => Some(format!("local.{}", attribute.name.text)),
                _ => Some(reference.section()?.address()),
            }
        });
        others.collect()
    }
}

fn lists_keys(map: Expression) -> bool {
    let Some(taker) = map.taker() else {
        return false;
    };
    match taker.as_loop() {
        Some(each) => each.key_variable.is_some() && each.collection.span.covers(map.expr.span),
        None => taker.argument_of(&["keys"]).is_some(),
    }
}

/// Whether its value goes straight to a provider or out of the root module.
fn ends_in_an_argument(code: Expression) -> bool {
    let (Some(section), Some((_, argument))) = (code.section(), code.attribute()) else {
        return false;
    };
    match section.kind() {
        "resource" | "data" => !matches!(&*argument.name.text, "for_each" | "count"),
        "output" => code.at.node == 0,
        _ => false,
    }
}

/// An old key that is unknown would find no instance, and only apply would tell.
fn has_unknown_index(reference: Expression, fellows: &[Section]) -> bool {
    let is_fellow = reference
        .section()
        .is_some_and(|section| fellows.iter().any(|fellow| fellow.is(section)));
    let steps = reference
        .expr
        .as_reference()
        .map_or(&[][..], |(_, steps)| steps);
    let is_unknown = |key: Expression| {
        key.values()
            .iter()
            .any(|key| key.own_cause().is_some_and(|cause| !cause.follows_error()))
    };
    steps.iter().take(3).any(|step| match &step.kind {
        StepKind::Index(key) => {
            is_unknown(reference.with(key))
                && !(is_fellow && reference.with(key).span_of("each").is_some())
        }
        _ => false,
    })
}

fn empty_arms(choice: Expression) -> Vec<Expression> {
    let ExprKind::Conditional(arms) = &choice.expr.kind else {
        return Vec::new();
    };
    let is_empty = |arm: &Expression| match &arm
        .argument_of(&["toset", "tomap"])
        .unwrap_or(*arm)
        .expr
        .kind
    {
        ExprKind::Tuple(members) => members.is_empty(),
        ExprKind::Object(items) => items.is_empty(),
        _ => false,
    };
    let arms = [&arms.then, &arms.otherwise].map(|arm| choice.with(arm));
    arms.into_iter().filter(is_empty).collect()
}
