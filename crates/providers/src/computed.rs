//! What is known about an attribute's value before a provider has computed it.

use crate::facts::Kind;

/// Which values an attribute can take. What a form does not rule out must be reckoned with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Anything of its type: null, empty, or equal to another value.
    Any,
    /// Never null or empty, but it may equal another value.
    Present,
    /// Never null or empty, and no other resource has it. It may be one of the resource's arguments.
    Identifier,
    /// Drawn at random, so that nothing else can give it.
    Random(Spelling),
    /// A whole number from the `min` argument to `max`.
    Between,
    /// A time in the form of RFC 3339.
    Time,
    /// Members of the `input` argument, as many as `result_count` says.
    Shuffled,
    /// The `input` argument.
    Input,
}

/// How a random string is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Uuid,
    /// As many words as `length` says, with `separator` between them.
    Pet,
    Decimal,
    /// Two digits for each of `byte_length` bytes.
    Hex,
    Base64,
    /// As many as `length` says, of the kinds that `special` and `override_special` allow.
    Characters,
    /// Several lines, the last of which has its end too.
    Pem,
    /// Any text.
    Other,
}

/// `attribute` is one at the top of the resource or data source.
pub fn form(kind: Kind, type_name: &str, attribute: &str) -> Form {
    let is_identifier = matches!(
        attribute,
        "id" | "arn" | "self_link" | "email" | "member" | "unique_id"
    );
    if kind == Kind::Data {
        let is_document = matches!(attribute, "json" | "minified_json" | "policy_data");
        if is_identifier || is_document {
            return Form::Present;
        }
        return Form::Any;
    }
    match (type_name, attribute) {
        ("terraform_data", "output") => Form::Input,
        ("random_shuffle", "result") => Form::Shuffled,
        // These ids are constants.
        ("random_shuffle" | "random_password", "id") => Form::Present,
        ("random_integer", "id" | "result") => Form::Between,
        (
            "time_static" | "time_offset" | "time_rotating" | "time_sleep",
            "id" | "rfc3339" | "base_rfc3339" | "rotation_rfc3339",
        ) => Form::Time,
        ("time_static" | "time_offset" | "time_rotating", _) => Form::Present,
        ("terraform_data", "id") | ("random_uuid", "id" | "result") => Form::Random(Spelling::Uuid),
        ("random_pet", "id") => Form::Random(Spelling::Pet),
        ("null_resource", "id") | ("random_id", "dec") => Form::Random(Spelling::Decimal),
        ("random_id" | "random_bytes", "hex") => Form::Random(Spelling::Hex),
        ("random_id", "id" | "b64_url" | "b64_std") | ("random_bytes", "base64") => {
            Form::Random(Spelling::Base64)
        }
        ("random_string", "id" | "result") | ("random_password", "result") => {
            Form::Random(Spelling::Characters)
        }
        ("tls_private_key", _) if attribute.contains("_pem") => Form::Random(Spelling::Pem),
        ("random_password", "bcrypt_hash") | ("tls_private_key", _) => {
            Form::Random(Spelling::Other)
        }
        _ if is_identifier => Form::Identifier,
        _ => Form::Any,
    }
}

/// The argument with which the provider starts an attribute.
pub fn prefix_argument(type_name: &str, attribute: &str) -> Option<&'static str> {
    match (type_name, attribute) {
        ("random_pet", "id") | ("random_id", "hex" | "dec" | "b64_url" | "b64_std") => {
            Some("prefix")
        }
        _ => None,
    }
}

/// How many members a computed collection will have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Always(usize),
    /// One for each member of this argument.
    LengthOf(&'static str),
    /// The number in this argument.
    Argument(&'static str),
}

/// Model-written: only that of `random_shuffle` has been confirmed by an apply.
pub fn size(type_name: &str, attribute: &str) -> Option<Size> {
    Some(match (type_name, attribute) {
        (
            "aws_route53_zone"
            | "aws_route53_delegation_set"
            | "google_dns_managed_zone"
            | "azurerm_dns_zone",
            "name_servers",
        ) => Size::Always(4),
        ("aws_ses_domain_dkim", "dkim_tokens") => Size::Always(3),
        ("aws_directory_service_directory", "dns_ip_addresses") => Size::Always(2),
        (_, "network_interface_ids") => Size::LengthOf("subnet_ids"),
        ("aws_elasticache_cluster", "cache_nodes") => Size::Argument("num_cache_nodes"),
        ("aws_elasticache_replication_group", "member_clusters") => {
            Size::Argument("num_cache_clusters")
        }
        ("random_shuffle", "result") => Size::Argument("result_count"),
        _ => return None,
    })
}

/// Whether a data source gives the same answer whatever has been created, and so may be read at any time.
pub fn ignores_infrastructure(data_type: &str) -> bool {
    matches!(
        data_type,
        "aws_arn"
            | "aws_caller_identity"
            | "aws_default_tags"
            | "aws_iam_policy_document"
            | "aws_partition"
            | "aws_region"
            | "aws_service_principal"
            | "azurerm_client_config"
            | "cloudinit_config"
            | "google_client_config"
            | "google_iam_policy"
            | "null_data_source"
    )
}
