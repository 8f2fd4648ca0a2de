//! An address as the user types it, and which of a plan's addresses it means.

/// A longer text is no slip of the hand, and comparing it with every address would be slow.
const MAX_COMPARED: usize = 1_000;

pub struct Address<'a> {
    text: &'a str,
    steps: Vec<Step<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Step<'a> {
    Name(&'a str),
    /// Without its quotes, which a shell may have taken.
    Key(&'a str),
}

impl<'a> Address<'a> {
    pub fn parse(text: &'a str) -> Option<Address<'a>> {
        let mut steps = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            let (step, after) = match rest.strip_prefix('[') {
                Some(inside) if !steps.is_empty() => key(inside)?,
                _ if steps.is_empty() => name(rest)?,
                _ => name(rest.strip_prefix('.')?)?,
            };
            steps.push(step);
            rest = after;
        }
        (names(&steps).count() > 1).then_some(Address { text, steps })
    }

    pub fn as_str(&self) -> &'a str {
        self.text
    }

    /// If it means this instance, the path that follows, such as `.tags["a"]`; empty for the whole.
    /// Without a key it means every instance, and a module means all that is in it.
    pub fn covers(&self, instance: &str) -> Option<String> {
        let theirs = steps_of(instance)?;
        let mut ours = &self.steps[..];
        for step in &theirs {
            match (ours.first(), step) {
                (Some(own), _) if own == step => ours = &ours[1..],
                (None | Some(Step::Name(_)), Step::Key(_)) => {}
                (None, Step::Name(_)) if self.is_module() => break,
                _ => return None,
            }
        }
        if let Some(Step::Key(_)) = ours.first() {
            return None;
        }
        Some(ours.iter().map(Step::written).collect())
    }

    fn is_module(&self) -> bool {
        let names: Vec<&str> = names(&self.steps).collect();
        names.chunks(2).all(|pair| matches!(pair, ["module", _]))
    }

    /// The instance, or the resource or module of one, that was most likely meant.
    pub fn nearest<'b>(&self, instances: impl Iterator<Item = &'b str>) -> Option<String> {
        if self.text.len() > MAX_COMPARED {
            return None;
        }
        let has_keys = names(&self.steps).count() < self.steps.len();
        let own: String = self.steps.iter().map(Step::written).collect();
        let without_last = &own[..own.rfind('.').unwrap_or_default()];
        let mut candidates = std::collections::BTreeSet::new();
        for mut steps in instances.filter_map(steps_of) {
            if !has_keys {
                steps.retain(|step| matches!(step, Step::Name(_)));
            }
            if self.is_module() && steps[0] == Step::Name("module") {
                steps.truncate(self.steps.len());
            }
            candidates.insert(steps.iter().map(Step::written).collect::<String>());
        }
        let distance = |candidate: &String| {
            // Its module was left out.
            if candidate.ends_with(&own) {
                return 0;
            }
            let to_whole = strsim::levenshtein(&own, candidate);
            to_whole.min(strsim::levenshtein(without_last, candidate) + 1)
        };
        Some(candidates.into_iter().min_by_key(distance)?[1..].into())
    }
}

impl Step<'_> {
    fn written(&self) -> String {
        match self {
            Step::Name(name) => format!(".{name}"),
            Step::Key(index) if index.parse::<usize>().is_ok() => format!("[{index}]"),
            Step::Key(key) => format!("[\"{key}\"]"),
        }
    }
}

/// A plan's own address may end with ` (deposed object KEY)`.
fn steps_of(instance: &str) -> Option<Vec<Step<'_>>> {
    let deposed = instance.rsplit_once(" (deposed object ");
    let address = deposed.filter(|_| instance.ends_with(')'));
    Some(Address::parse(address.map_or(instance, |(address, _)| address))?.steps)
}

fn names<'a>(steps: &[Step<'a>]) -> impl Iterator<Item = &'a str> {
    steps.iter().filter_map(|step| match step {
        Step::Name(name) => Some(*name),
        Step::Key(_) => None,
    })
}

fn name(text: &str) -> Option<(Step<'_>, &str)> {
    let (name, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
    let is_allowed = |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || "_-".contains(c);
    (!name.is_empty() && name.chars().all(is_allowed)).then_some((Step::Name(name), rest))
}

/// `text` starts after the opening bracket.
fn key(text: &str) -> Option<(Step<'_>, &str)> {
    let Some(quoted) = text.strip_prefix('"') else {
        let (key, rest) = text.split_once(']')?;
        return Some((Step::Key(key), rest));
    };
    let mut chars = quoted.char_indices();
    loop {
        match chars.next()? {
            (_, '\\') => _ = chars.next(),
            (end, '"') => {
                let rest = quoted[end + 1..].strip_prefix(']')?;
                return Some((Step::Key(&quoted[..end]), rest));
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Address;

    const INSTANCE: &str = r#"module.net["e.u]\""].aws_subnet.a[0]"#;

    #[test]
    fn an_address_covers_its_instances_and_no_namesakes() {
        for (text, path) in [
            (INSTANCE, Some("")),
            ("module.net", Some("")),
            ("module.net.aws_subnet.a", Some("")),
            ("module.net.aws_subnet.a[0].id", Some(".id")),
            ("module.net.aws_subnet.a.tags[x]", Some(r#".tags["x"]"#)),
            ("module.ne", None),
            ("module.net[us]", None),
            ("module.net.aws_subnet", None),
            ("module.net.aws_subnet.a[1]", None),
            ("module.net.aws_subnet.a[0][0]", None),
            ("aws_subnet.a", None),
        ] {
            let covered = Address::parse(text).unwrap().covers(INSTANCE);
            assert_eq!(covered.as_deref(), path, "{text}");
        }
        let address = Address::parse("t.n").unwrap();
        assert!(address.covers("t.n (deposed object 00a1)").is_some());
    }

    #[test]
    fn what_is_no_address_is_refused() {
        for text in ["", "a", "a.", ".a.b", "[0].a.b", "a.b[", "a.b[\"]", "x/a.b"] {
            assert!(Address::parse(text).is_none(), "{text}");
        }
    }
}
