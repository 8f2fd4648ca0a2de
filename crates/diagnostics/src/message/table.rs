//! The form of a table of messages.

use foreknown_base::{Code, Engine, Product};

/// What every table's enum can say about one of its entries.
pub(super) trait Entry {
    /// The name of its variant.
    fn variant(&self) -> &'static str;
    fn code(&self) -> Code;
    fn summary(&self, engine: Engine) -> String;
    fn detail(&self, engine: Engine) -> String;
}

/// Declares an enum of messages, keeping each one's arguments, code and sentences together:
///
/// ```text
/// Variant { argument: Type } => Code::SomeCode,
///     "The engine's headline",
///     format!("foreknown's explanation of `{argument}`.");
/// ```
///
/// The three expressions see the arguments by reference. The sentences also see the engine, under
/// the name that follows the enum's.
macro_rules! messages {
    (
        $(#[$doc:meta])*
        pub enum $table:ident($engine:ident);
        $(
            $(#[$variant_doc:meta])*
            $variant:ident $({ $($argument:ident: $ty:ty),+ })? => $code:expr, $summary:expr, $detail:expr;
        )+
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub enum $table {
            $($(#[$variant_doc])* $variant $({ $($argument: $ty),+ })?,)+
        }

        // Each expression uses only some of the arguments, and may be a `&str` or a `String`.
        #[allow(unused_variables, clippy::useless_conversion)]
        impl $crate::message::table::Entry for $table {
            fn variant(&self) -> &'static str {
                match self {
                    $($table::$variant { .. } => stringify!($variant),)+
                }
            }

            fn code(&self) -> foreknown_base::Code {
                match self {
                    $($table::$variant $({ $($argument),+ })? => $code,)+
                }
            }

            fn summary(&self, $engine: foreknown_base::Engine) -> String {
                match self {
                    $($table::$variant $({ $($argument),+ })? => String::from($summary),)+
                }
            }

            fn detail(&self, $engine: foreknown_base::Engine) -> String {
                match self {
                    $($table::$variant $({ $($argument),+ })? => String::from($detail),)+
                }
            }
        }
    };
}

pub(super) use messages;

/// For a headline that the two products word differently.
pub(super) fn by_product<T>(engine: Engine, terraform: T, opentofu: T) -> T {
    match engine.product {
        Product::Terraform => terraform,
        Product::OpenTofu => opentofu,
    }
}

/// Names in backticks, with commas between them.
pub(super) fn code_list(names: &[impl AsRef<str>]) -> String {
    let names = names.iter().map(|name| format!("`{}`", name.as_ref()));
    Vec::from_iter(names).join(", ")
}
