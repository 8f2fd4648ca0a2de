//! The releases in which a behaviour holds.

use crate::engine::{Engine, Product, Release};

/// The releases in which something holds: from the first, up to but not including the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Behaviour {
    terraform: (Release, Release),
    opentofu: (Release, Release),
}

/// Before every release.
pub(super) const ALWAYS: Release = (0, 0, 0);
/// After every release.
pub(super) const NEVER: Release = (u16::MAX, u16::MAX, u16::MAX);

impl Behaviour {
    /// Holds from these releases of Terraform and OpenTofu on.
    pub const fn since(terraform: Release, opentofu: Release) -> Self {
        Behaviour {
            terraform: (terraform, NEVER),
            opentofu: (opentofu, NEVER),
        }
    }

    /// Holds before these releases of Terraform and OpenTofu.
    pub const fn before(terraform: Release, opentofu: Release) -> Self {
        Behaviour::since(ALWAYS, ALWAYS).until(terraform, opentofu)
    }

    /// Ends with these releases, which no longer have it.
    pub const fn until(self, terraform: Release, opentofu: Release) -> Self {
        Behaviour {
            terraform: (self.terraform.0, terraform),
            opentofu: (self.opentofu.0, opentofu),
        }
    }
}

impl Engine {
    pub fn has(self, behaviour: Behaviour) -> bool {
        let (from, to) = match self.product {
            Product::Terraform => behaviour.terraform,
            Product::OpenTofu => behaviour.opentofu,
        };
        (from..to).contains(&self.release)
    }
}
