//! Where a provider comes from.

use std::fmt;
use std::rc::Rc;

use crate::engine::Product;

const TERRAFORM_REGISTRY: &str = "registry.terraform.io/";
const OPENTOFU_REGISTRY: &str = "registry.opentofu.org/";

/// A provider's source address, with a namespace and without a default registry: `hashicorp/aws`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProviderAddress(Rc<str>);

impl ProviderAddress {
    /// From the text of a `source`, a lock file or a schema.
    pub fn new(written: &str) -> ProviderAddress {
        let address = written.to_lowercase();
        let plain = [TERRAFORM_REGISTRY, OPENTOFU_REGISTRY]
            .into_iter()
            .find_map(|host| address.strip_prefix(host))
            .unwrap_or(&address);
        if plain.contains('/') {
            return ProviderAddress(plain.into());
        }
        ProviderAddress(format!("hashicorp/{plain}").into())
    }

    /// What a module's own name for a provider means, if `required_providers` does not say.
    pub fn implied_by(local_name: &str) -> ProviderAddress {
        match local_name {
            "terraform" => ProviderAddress("terraform.io/builtin/terraform".into()),
            _ => ProviderAddress(format!("hashicorp/{local_name}").into()),
        }
    }

    /// Its last part, such as `google-beta`.
    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    /// In full, as this product prints it.
    pub fn with_host(&self, product: Product) -> String {
        let host = match product {
            _ if self.0.split('/').count() > 2 => "",
            Product::Terraform => TERRAFORM_REGISTRY,
            Product::OpenTofu => OPENTOFU_REGISTRY,
        };
        format!("{host}{self}")
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ProviderAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_one_provider_is_one_address() {
        for written in [
            "aws",
            "HashiCorp/AWS",
            "registry.opentofu.org/hashicorp/aws",
        ] {
            assert_eq!(
                ProviderAddress::new(written),
                ProviderAddress::implied_by("aws")
            );
        }
        let private = ProviderAddress::new("example.com/acme/aws");
        assert_eq!(private.with_host(Product::OpenTofu), "example.com/acme/aws");
        assert_eq!(private.name(), "aws");
    }
}
