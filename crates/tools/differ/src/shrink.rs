//! Makes expressions smaller for as long as they still show a disagreement.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::Node;

const MAX_ROUNDS: usize = 8;
const CANDIDATES_PER_ROUND: usize = 40;

/// All cases are shrunk together, since starting the engine costs more than many expressions do.
pub fn shrink(
    mut cases: Vec<Node>,
    disagree: impl Fn(&[String]) -> Result<Vec<bool>>,
) -> Result<Vec<Node>> {
    let mut verdicts: BTreeMap<String, bool> = BTreeMap::new();
    for _ in 0..MAX_ROUNDS {
        let candidates: Vec<Vec<(String, Node)>> = cases
            .iter()
            .map(|case| candidates(case, &verdicts))
            .collect();
        let texts = candidates.iter().flatten().map(|(text, _)| text);
        let untried: BTreeSet<&String> =
            texts.filter(|text| !verdicts.contains_key(*text)).collect();
        let untried: Vec<String> = untried.into_iter().cloned().collect();
        if untried.is_empty() {
            break;
        }
        verdicts.extend(untried.iter().cloned().zip(disagree(&untried)?));
        for (case, candidates) in cases.iter_mut().zip(candidates) {
            if let Some((_, smaller)) = candidates.into_iter().find(|(text, _)| verdicts[text]) {
                *case = smaller;
            }
        }
    }
    Ok(cases)
}

/// The shortest first, leaving out those that are known to agree.
fn candidates(case: &Node, verdicts: &BTreeMap<String, bool>) -> Vec<(String, Node)> {
    let parts = descendants(case)
        .into_iter()
        .filter(|part| part.free.is_empty())
        .cloned();
    let length = case.to_string().len();
    let mut candidates: Vec<(String, Node)> = (parts.chain(variants(case)))
        .map(|node| (node.to_string(), node))
        .filter(|(text, _)| text.len() < length && verdicts.get(text) != Some(&false))
        .collect();
    candidates.sort_by(|a, b| (a.0.len(), &a.0).cmp(&(b.0.len(), &b.0)));
    candidates.dedup_by(|a, b| a.0 == b.0);
    candidates.truncate(CANDIDATES_PER_ROUND);
    candidates
}

fn descendants(node: &Node) -> Vec<&Node> {
    node.children
        .iter()
        .flat_map(|child| [child].into_iter().chain(descendants(child)))
        .collect()
}

/// The node with one part replaced by something of the same sort: a part of that part, or a plain value.
fn variants(node: &Node) -> Vec<Node> {
    let mut all = Vec::new();
    for (index, child) in node.children.iter().enumerate() {
        let inner = descendants(child)
            .into_iter()
            .filter(|part| part.sort == child.sort && part.free.is_subset(&child.free));
        let plain = plain_values(&child.sort).iter().map(|text| Node {
            sort: child.sort.clone(),
            texts: vec![text],
            children: Vec::new(),
            free: BTreeSet::new(),
        });
        for replacement in inner.cloned().chain(plain).chain(variants(child)) {
            let mut variant = node.clone();
            variant.children[index] = replacement;
            all.push(variant);
        }
    }
    all
}

fn plain_values(sort: &str) -> &'static [&'static str] {
    match sort {
        "string" | "key" | "scalar" | "mixed" | "slip" => &["\"a\"", "local.text", "local.any"],
        "number" | "integer" | "index" => &["1", "local.amount", "local.any"],
        "bool" => &["true", "false", "local.coin"],
        "record" => &["var.service", "local.any"],
        "list:string" | "seq:string" | "bag:string" => &["var.zones", "local.texts", "local.any"],
        "map:string" | "dict:string" => &["var.tags", "local.any"],
        _ => &["local.any"],
    }
}
