use std::fmt;

use crate::version::Version;

/// Terraform reads constraints in two slightly different ways.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flavour {
    /// A module call's `version`, and `required_version`: `~> 1` has no upper bound.
    #[default]
    Module,
    /// A provider's `version`: `~> 1` stays below 2, and a leading `v` is refused.
    Provider,
}

/// Comma-separated conditions that must all hold. The default allows every finished release.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Constraint {
    clauses: Vec<Clause>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Clause {
    operator: Operator,
    version: Version,
    /// How many leading numbers `~>` holds still.
    held: usize,
    text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Equal,
    NotEqual,
    Above,
    AtLeast,
    Below,
    AtMost,
    Compatible,
}

const OPERATORS: [(&str, Operator); 7] = [
    ("~>", Operator::Compatible),
    (">=", Operator::AtLeast),
    ("<=", Operator::AtMost),
    ("!=", Operator::NotEqual),
    (">", Operator::Above),
    ("<", Operator::Below),
    ("=", Operator::Equal),
];

/// Each holds the clause that was read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConstraintError {
    #[error("{0:?} is no provider constraint: leave out the \"v\"")]
    LeadingV(String),
    #[error("{0:?} is no version constraint: write one such as \"~> 1.2\" or \">= 1.2, < 3\"")]
    Malformed(String),
}

impl Constraint {
    /// Blank text allows every finished release.
    pub fn parse(text: &str, flavour: Flavour) -> Result<Self, ConstraintError> {
        if text.trim().is_empty() {
            return Ok(Constraint::default());
        }
        let clauses = text
            .split(',')
            .map(|clause| Clause::parse(clause.trim(), flavour));
        Ok(Constraint {
            clauses: clauses.collect::<Result<_, _>>()?,
        })
    }

    /// Both constraints at once, as when several modules require one provider.
    pub fn and(mut self, other: Constraint) -> Self {
        for clause in other.clauses {
            if !self.clauses.contains(&clause) {
                self.clauses.push(clause);
            }
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.clauses.is_empty()
    }

    pub fn names_a_prerelease(&self) -> bool {
        let mut clauses = self.clauses.iter();
        clauses.any(|clause| clause.version.is_prerelease())
    }

    /// Whether any release could meet it. The least that does is at, or just after, one that it names.
    pub fn can_be_met(&self) -> bool {
        let near = self.clauses.iter().flat_map(|clause| {
            let [major, minor, patch] = clause.version.numbers();
            let finished = [patch, patch.saturating_add(1)];
            let finished = finished.map(|patch| Version::new(major, minor, patch));
            finished.into_iter().chain([clause.version.clone()])
        });
        near.chain([Version::new(0, 0, 0)])
            .any(|version| self.allows(&version))
    }

    /// The one release that this constraint names, which then needs no list of releases.
    pub fn exact(&self) -> Option<&Version> {
        let mut named = self
            .clauses
            .iter()
            .filter(|c| c.operator == Operator::Equal);
        named
            .next()
            .map(|clause| &clause.version)
            .filter(|version| self.allows(version))
    }

    /// A pre-release is allowed only where a clause names it exactly.
    pub fn allows(&self, version: &Version) -> bool {
        let named = || self.clauses.iter().any(|c| c.operator == Operator::Equal);
        (!version.is_prerelease() || named()) && self.clauses.iter().all(|c| c.holds(version))
    }

    /// The release that `init` would choose.
    pub fn newest<'a>(
        &self,
        releases: impl IntoIterator<Item = &'a Version>,
    ) -> Option<&'a Version> {
        releases
            .into_iter()
            .filter(|version| self.allows(version))
            .max()
    }
}

impl Clause {
    fn parse(text: &str, flavour: Flavour) -> Result<Self, ConstraintError> {
        let (operator, number) = OPERATORS
            .iter()
            .find_map(|(sign, operator)| Some((*operator, text.strip_prefix(sign)?.trim_start())))
            .unwrap_or((Operator::Equal, text));
        if flavour == Flavour::Provider && number.starts_with('v') {
            return Err(ConstraintError::LeadingV(text.into()));
        }
        let (version, written) =
            Version::read(number).ok_or_else(|| ConstraintError::Malformed(text.into()))?;
        let written = written.min(3);
        let held = match flavour {
            Flavour::Module => written - 1,
            Flavour::Provider => (written - 1).max(1),
        };
        Ok(Clause {
            operator,
            version,
            held,
            text: text.into(),
        })
    }

    fn holds(&self, version: &Version) -> bool {
        let bound = &self.version;
        match self.operator {
            Operator::Equal => version == bound,
            Operator::NotEqual => version != bound,
            Operator::Above => version > bound,
            Operator::AtLeast => version >= bound,
            Operator::Below => version < bound,
            Operator::AtMost => version <= bound,
            Operator::Compatible => {
                version >= bound && version.numbers()[..self.held] == bound.numbers()[..self.held]
            }
        }
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clauses: Vec<&str> = self.clauses.iter().map(|c| c.text.as_str()).collect();
        f.write_str(&clauses.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn newest(text: &str, flavour: Flavour) -> Option<String> {
        let releases = ["1.0.3", "1.0.9", "1.2.0", "1.9.1", "2.4.0", "3.0.0-rc1"]
            .map(|release| release.parse::<Version>().unwrap());
        let constraint = Constraint::parse(text, flavour).unwrap();
        constraint.newest(&releases).map(Version::to_string)
    }

    #[test]
    fn the_newest_match_wins() {
        for (text, release) in [
            ("", Some("2.4.0")),
            ("~> 1.0.4", Some("1.0.9")),
            ("~>1.2", Some("1.9.1")),
            ("1.2", Some("1.2.0")),
            ("= v1.2.0", Some("1.2.0")),
            (">= 1, < 2, != 1.9.1", Some("1.2.0")),
            ("<= 1.0.9", Some("1.0.9")),
            ("> 2.4.0", None),
            (">= 3.0.0-rc1", None),
            ("3.0.0-rc1", Some("3.0.0-rc1")),
        ] {
            assert_eq!(newest(text, Flavour::Module).as_deref(), release, "{text}");
        }
    }

    #[test]
    fn one_number_after_the_arrow_bounds_only_providers() {
        assert_eq!(newest("~> 1", Flavour::Module).unwrap(), "2.4.0");
        assert_eq!(newest("~> 1", Flavour::Provider).unwrap(), "1.9.1");
    }

    #[test]
    fn clauses_that_exclude_each_other_cannot_be_met() {
        let can_be_met = |text| {
            Constraint::parse(text, Flavour::Provider)
                .unwrap()
                .can_be_met()
        };
        for text in ["", "< 1", "> 1.0.0, < 1.1", "~> 3.1, != 3.1.0", "2.0.0-rc1"] {
            assert!(can_be_met(text), "{text}");
        }
        for text in ["< 3.0, >= 3.5", "~> 4.0, ~> 5.0", "1.2.3, != 1.2.3"] {
            assert!(!can_be_met(text), "{text}");
        }
    }

    #[test]
    fn refuses_other_tools_spellings() {
        for text in [
            "^1.2", "~1.2", "1.x", "*", ">= 1 < 2", "=> 1", "1.0,", "== 1",
        ] {
            assert!(Constraint::parse(text, Flavour::Module).is_err(), "{text}");
        }
        assert!(Constraint::parse("v1.2.0", Flavour::Provider).is_err());
    }

    #[test]
    fn an_exact_release_must_meet_the_other_clauses() {
        let exact = |text| {
            Constraint::parse(text, Flavour::Module)
                .unwrap()
                .exact()
                .cloned()
        };
        assert_eq!(exact("23.0.0"), Some(Version::new(23, 0, 0)));
        assert_eq!(exact("23.0.0, > 24"), None);
        assert_eq!(exact("~> 23.0"), None);
    }
}
