//! The releases of Terraform and OpenTofu that are modelled.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Product {
    Terraform,
    OpenTofu,
}

impl Product {
    /// The name that `--engine` takes.
    pub fn id(self) -> &'static str {
        match self {
            Product::Terraform => "terraform",
            Product::OpenTofu => "opentofu",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Product::Terraform => "Terraform",
            Product::OpenTofu => "OpenTofu",
        }
    }

    /// Each modelled series by the release that stands for it, oldest first.
    #[rustfmt::skip]
    fn releases(self) -> &'static [Release] {
        match self {
            Product::Terraform => &[
                (0, 11, 14), (0, 12, 31), (0, 13, 7), (0, 14, 11), (0, 15, 5),
                (1, 0, 11), (1, 1, 9), (1, 2, 9), (1, 3, 9), (1, 4, 7), (1, 5, 7), (1, 6, 6),
                (1, 7, 5), (1, 8, 5), (1, 9, 8), (1, 10, 5), (1, 11, 4), (1, 12, 2), (1, 13, 5),
                (1, 14, 9), (1, 15, 5), (1, 16, 6),
            ],
            Product::OpenTofu => &[
                (1, 6, 2), (1, 7, 3), (1, 8, 8), (1, 9, 1), (1, 10, 7), (1, 11, 5), (1, 12, 6), (1, 13, 0),
            ],
        }
    }

    /// The newest that real plans have been recorded with. Later ones are modelled from their documents.
    fn newest_measured(self) -> Release {
        match self {
            Product::Terraform => (1, 15, 5),
            Product::OpenTofu => (1, 11, 5),
        }
    }

    fn newest(self) -> Release {
        self.releases()[self.releases().len() - 1]
    }
}

/// Major, minor and patch.
pub type Release = (u16, u16, u16);

/// One release of Terraform or OpenTofu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Engine {
    pub product: Product,
    pub release: Release,
}

impl Engine {
    /// One release of every modelled series: Terraform's, then OpenTofu's, oldest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Engine> {
        [Product::Terraform, Product::OpenTofu]
            .into_iter()
            .flat_map(|product| {
                product
                    .releases()
                    .iter()
                    .map(move |&release| Engine { product, release })
            })
    }

    pub fn newest(product: Product) -> Engine {
        Engine {
            product,
            release: product.newest(),
        }
    }

    /// The release that stands for a product where nothing asks for another.
    pub fn newest_measured(product: Product) -> Engine {
        Engine {
            product,
            release: product.newest_measured(),
        }
    }

    /// Whether its series is newer than the table, which then treats it as the newest.
    pub fn is_newer_than_table(self) -> bool {
        let (major, minor, _) = self.product.newest();
        (self.release.0, self.release.1) > (major, minor)
    }

    /// Such as `Terraform 1.15`.
    pub fn title(self) -> String {
        format!(
            "{} {}.{}",
            self.product.title(),
            self.release.0,
            self.release.1
        )
    }

    /// Such as `1.15.5`.
    pub fn version(self) -> String {
        let (major, minor, patch) = self.release;
        format!("{major}.{minor}.{patch}")
    }
}

impl Default for Engine {
    fn default() -> Self {
        Engine::newest_measured(Product::Terraform)
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.product.id(), self.version())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EngineError {
    #[error("{0:?} is no engine: write terraform@VERSION or opentofu@VERSION")]
    UnknownProduct(String),
    #[error("{0:?} is no release number: write one such as 1.9 or 1.9.8")]
    InvalidRelease(String),
    #[error("{} is modelled from {}.{} on, and {text:?} is older", product.title(), oldest.0, oldest.1)]
    TooOld {
        text: String,
        product: Product,
        oldest: Release,
    },
}

/// Reads `terraform@1.15.5`, `opentofu@1.11`, `opentofu` or a bare Terraform version.
impl FromStr for Engine {
    type Err = EngineError;

    fn from_str(text: &str) -> Result<Self, EngineError> {
        let lower = text.trim().to_ascii_lowercase();
        let (name, version) = match lower.split_once('@') {
            Some((name, version)) => (name, Some(version)),
            None if lower.contains('.') => ("terraform", Some(lower.as_str())),
            None => (lower.as_str(), None),
        };
        let product = match name {
            "terraform" => Product::Terraform,
            "opentofu" | "tofu" => Product::OpenTofu,
            _ => return Err(EngineError::UnknownProduct(text.into())),
        };
        let release = match version {
            None => product.newest_measured(),
            Some("latest") => product.newest(),
            Some(version) => parse_release(product, version)
                .ok_or_else(|| EngineError::InvalidRelease(version.into()))?,
        };
        let oldest = product.releases()[0];
        if release < (oldest.0, oldest.1, 0) {
            return Err(EngineError::TooOld {
                text: text.into(),
                product,
                oldest,
            });
        }
        Ok(Engine { product, release })
    }
}

fn parse_release(product: Product, text: &str) -> Option<Release> {
    let numbers = text.trim_start_matches('v').split(['-', '+']).next()?;
    let parts: Vec<u16> = numbers
        .split('.')
        .map(|part| part.parse().ok())
        .collect::<Option<_>>()?;
    match parts[..] {
        [major, minor, patch] => Some((major, minor, patch)),
        [major, minor] => {
            let listed = product
                .releases()
                .iter()
                .find(|r| (r.0, r.1) == (major, minor));
            Some(listed.copied().unwrap_or((major, minor, 0)))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_spelling() {
        for (text, engine) in [
            ("terraform@1.5.7", "terraform@1.5.7"),
            ("Terraform@v1.9", "terraform@1.9.8"),
            ("1.7.0-beta1", "terraform@1.7.0"),
            ("tofu", "opentofu@1.11.5"),
        ] {
            assert_eq!(text.parse::<Engine>().unwrap().to_string(), engine);
        }
    }

    #[test]
    fn refusals_name_the_cause() {
        for (text, cause) in [
            ("pulumi@3.0", "no engine"),
            ("terraform@x", "no release"),
            ("opentofu@1.5", "older"),
        ] {
            assert!(
                text.parse::<Engine>()
                    .unwrap_err()
                    .to_string()
                    .contains(cause),
                "{text}"
            );
        }
    }

    #[test]
    fn a_later_series_is_newer_than_the_table() {
        assert!(
            "terraform@1.17"
                .parse::<Engine>()
                .unwrap()
                .is_newer_than_table()
        );
        assert!(
            !"terraform@1.16.9"
                .parse::<Engine>()
                .unwrap()
                .is_newer_than_table()
        );
    }
}
