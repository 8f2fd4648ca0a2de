//! What configurations are made of. In a form, each `@` stands for a string expression.

pub const WORDS: [&str; 4] = [r#""a""#, r#""b""#, r#""web""#, r#""Blue""#];
pub const KEYS: [&str; 4] = ["a", "b", "c", "d"];

pub const SENSITIVE: &str = "sensitive(@)";

/// Each gives a string.
pub const STRING_FORMS: [&str; 20] = [
    r#""x-${@}""#,
    r#""${@}/${@}""#,
    "upper(@)",
    "lower(@)",
    "md5(@)",
    "substr(@, 0, 1)",
    "tostring(length(@))",
    r#"join("-", [@, @])"#,
    r#"join("-", sort(toset([@, @])))"#,
    r#"format("%s.%s", @, @)"#,
    r#"replace(@, "a", "b")"#,
    r#"coalesce(@, "z")"#,
    r#"try(@, "z")"#,
    r#"(@ == "a" ? @ : "z")"#,
    "[@, @][0]",
    r#"lookup({ a = @, b = @ }, "b", "z")"#,
    "jsonencode({ k = @ })",
    r#"join("", [for part in [@, "z"] : upper(part)])"#,
    "nonsensitive(sensitive(@))",
    SENSITIVE,
];

pub struct ResourceType {
    /// As in a reference.
    pub name: &'static str,
    pub arguments: &'static [Argument],
    /// Attributes that are always strings.
    pub strings: &'static [&'static str],
    /// Attributes that may be anything else, or null.
    pub others: &'static [&'static str],
}

pub struct Argument {
    pub name: &'static str,
    pub is_required: bool,
    pub forms: &'static [&'static str],
}

const fn required(name: &'static str, forms: &'static [&'static str]) -> Argument {
    Argument {
        name,
        is_required: true,
        forms,
    }
}

const fn optional(name: &'static str, forms: &'static [&'static str]) -> Argument {
    Argument {
        name,
        is_required: false,
        forms,
    }
}

const ANYTHING: &[&str] = &[
    "@",
    "@",
    "@",
    "[@, @]",
    "{ a = @, b = @ }",
    "tolist([@])",
    "toset([@, @])",
    "length(@)",
];
pub const MAP: &[&str] = &[
    "{ a = @ }",
    "{ a = @ }",
    "{ a = @, b = @ }",
    "{ b = @ }",
    "{}",
];
const NUMBER: &[&str] = &["4", "4", "5", r#""4""#, "4 + length(@) % 2"];
const BOOL: &[&str] = &["true", "false", r#"@ == "a""#];
const STRING: &[&str] = &["@"];

const TERRAFORM_DATA: ResourceType = ResourceType {
    name: "terraform_data",
    arguments: &[
        optional("input", ANYTHING),
        optional("triggers_replace", ANYTHING),
    ],
    strings: &["id"],
    others: &["output", "output", "input"],
};

const NULL_RESOURCE: ResourceType = ResourceType {
    name: "null_resource",
    arguments: &[optional("triggers", MAP)],
    strings: &["id"],
    others: &["triggers"],
};

/// Repeats are weights.
pub const MANAGED: &[ResourceType] = &[
    TERRAFORM_DATA,
    TERRAFORM_DATA,
    TERRAFORM_DATA,
    TERRAFORM_DATA,
    TERRAFORM_DATA,
    NULL_RESOURCE,
    NULL_RESOURCE,
    ResourceType {
        name: "random_id",
        arguments: &[
            required("byte_length", NUMBER),
            optional("keepers", MAP),
            optional("prefix", STRING),
        ],
        strings: &["id", "hex"],
        others: &["keepers", "byte_length"],
    },
    ResourceType {
        name: "random_pet",
        arguments: &[
            optional("length", &["2", "3"]),
            optional("keepers", MAP),
            optional("prefix", STRING),
        ],
        strings: &["id", "separator"],
        others: &["length"],
    },
    ResourceType {
        name: "random_string",
        arguments: &[
            required("length", NUMBER),
            required("special", &["false"]),
            optional("upper", BOOL),
            optional("keepers", MAP),
        ],
        strings: &["result"],
        others: &["upper"],
    },
    ResourceType {
        name: "random_integer",
        arguments: &[
            required("min", NUMBER),
            required("max", &["90", "99"]),
            optional("seed", STRING),
            optional("keepers", MAP),
        ],
        strings: &["id"],
        others: &["result"],
    },
    ResourceType {
        name: "random_bytes",
        arguments: &[required("length", NUMBER), optional("keepers", MAP)],
        strings: &["hex"],
        others: &["length"],
    },
    ResourceType {
        name: "random_shuffle",
        arguments: &[
            required("input", &["[@, @]", "[@]"]),
            optional("keepers", MAP),
        ],
        strings: &["id"],
        others: &["result"],
    },
    ResourceType {
        name: "time_static",
        arguments: &[optional("triggers", MAP)],
        strings: &["rfc3339"],
        others: &["year", "triggers"],
    },
    ResourceType {
        name: "time_offset",
        arguments: &[required("offset_days", NUMBER), optional("triggers", MAP)],
        strings: &["rfc3339", "base_rfc3339"],
        others: &["unix"],
    },
    ResourceType {
        name: "time_sleep",
        arguments: &[
            required("create_duration", &[r#""1ms""#, r#""2ms""#]),
            optional("triggers", MAP),
        ],
        strings: &["id", "create_duration"],
        others: &["triggers"],
    },
];

pub const DATA_SOURCE: &ResourceType = &ResourceType {
    name: "data.null_data_source",
    arguments: &[required("inputs", MAP)],
    strings: &["id"],
    others: &["outputs", "outputs", "inputs"],
};
