use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

/// A release number. A leading `v` and build metadata are accepted and forgotten.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    pub major: u64,
    pub minor: u64,
    pub patch: u64,
    /// Such as `beta.1`; empty for a finished release.
    pub prerelease: String,
}

impl Version {
    pub fn new(major: u64, minor: u64, patch: u64) -> Self {
        Version {
            major,
            minor,
            patch,
            prerelease: String::new(),
        }
    }

    /// The release that a git tag stands for. Registries ignore tags without all three numbers.
    pub fn from_tag(tag: &str) -> Option<Self> {
        let (version, written) = Version::read(tag)?;
        (written == 3).then_some(version)
    }

    pub fn is_prerelease(&self) -> bool {
        !self.prerelease.is_empty()
    }

    pub fn numbers(&self) -> [u64; 3] {
        [self.major, self.minor, self.patch]
    }

    /// The version, and how many of its three numbers were written.
    pub(crate) fn read(text: &str) -> Option<(Self, usize)> {
        let text = text.strip_prefix('v').unwrap_or(text);
        let text = match text.split_once('+') {
            Some((text, build)) => is_dotted_words(build).then_some(text)?,
            None => text,
        };
        let end = text
            .find(|c: char| !c.is_ascii_digit() && c != '.')
            .unwrap_or(text.len());
        let (numbers, suffix) = text.split_at(end);
        let prerelease = suffix.strip_prefix('-').unwrap_or(suffix);
        if !suffix.is_empty() && !is_dotted_words(prerelease) {
            return None;
        }
        let numbers: Vec<u64> = numbers
            .split('.')
            .map(|n| n.parse().ok())
            .collect::<Option<_>>()?;
        let at = |index: usize| numbers.get(index).copied().unwrap_or(0);
        let version = Version {
            major: at(0),
            minor: at(1),
            patch: at(2),
            prerelease: prerelease.into(),
        };
        // The engine takes more numbers too. No release has a fourth, so only zeros can match one.
        let fits = numbers.iter().skip(3).all(|number| *number == 0);
        fits.then_some((version, numbers.len()))
    }
}

fn is_dotted_words(text: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '~';
    text.split('.')
        .all(|word| !word.is_empty() && word.chars().all(is_letter))
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        // Semantic versioning puts numeric words first, and in numeric order.
        fn words(version: &Version) -> impl Iterator<Item = (Result<u64, ()>, &str)> {
            version
                .prerelease
                .split('.')
                .map(|word| (word.parse().map_err(|_| ()), word))
        }
        self.numbers()
            .cmp(&other.numbers())
            .then(other.is_prerelease().cmp(&self.is_prerelease()))
            .then_with(|| words(self).cmp(words(other)))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)?;
        if self.is_prerelease() {
            write!(f, "-{}", self.prerelease)?;
        }
        Ok(())
    }
}

/// Holds the text that was read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is no version: write one such as 1.2.3")]
pub struct VersionError(String);

/// Numbers that are left out are zero: `1.2` is 1.2.0.
impl FromStr for Version {
    type Err = VersionError;

    fn from_str(text: &str) -> Result<Self, VersionError> {
        Version::read(text.trim())
            .map(|(version, _)| version)
            .ok_or_else(|| VersionError(text.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_as_semantic_versioning_does() {
        let ascending = [
            "0.9.0",
            "0.10.0",
            "1.0.0-2",
            "1.0.0-10",
            "1.0.0-alpha",
            "1.0.0-alpha.1",
            "1.0.0-alpha.beta",
            "1.0.0-rc1",
            "v1",
            "1.0.1+build.5",
        ];
        let versions = ascending.map(|text| text.parse::<Version>().unwrap());
        assert!(versions.windows(2).all(|pair| pair[0] < pair[1]));
    }

    #[test]
    fn refuses_what_is_no_version() {
        for text in [
            "", "v", "1.", "1..2", "latest", "1.2.x", "1.2.3-", "1.2.3 4", "1.2.3+",
        ] {
            assert!(text.parse::<Version>().is_err(), "{text}");
        }
    }

    #[test]
    fn only_a_full_number_is_a_release_tag() {
        assert_eq!(Version::from_tag("v6.2.0"), Some(Version::new(6, 2, 0)));
        assert_eq!(Version::from_tag("v6"), None);
    }
}
