//! How providers form the identifiers that they compute, from a resource's own arguments.

/// A type, its attributes, and their form. `{name}` is an attribute of the same resource; `{@…}` is
/// something that the provider's settings decide.
#[rustfmt::skip]
pub(crate) const FORMS: &[(&str, &[&str], &str)] = &[
    ("terraform_data", &["output"], "{input}"),

    ("google_service_account", &["email"], "{account_id}@{@project}.iam.gserviceaccount.com"),
    ("google_service_account", &["member"], "serviceAccount:{account_id}@{@project}.iam.gserviceaccount.com"),
    ("google_service_account", &["id", "name"], "projects/{@project}/serviceAccounts/{account_id}@{@project}.iam.gserviceaccount.com"),
    ("google_project", &["id"], "projects/{project_id}"),
    ("google_project_iam_custom_role", &["id", "name"], "projects/{@project}/roles/{role_id}"),
    ("google_organization_iam_custom_role", &["id", "name"], "organizations/{org_id}/roles/{role_id}"),
    ("google_storage_bucket", &["id"], "{name}"),
    ("google_storage_bucket", &["url"], "gs://{name}"),
    ("google_pubsub_topic", &["id"], "projects/{@project}/topics/{name}"),
    ("google_pubsub_subscription", &["id"], "projects/{@project}/subscriptions/{name}"),
    ("google_secret_manager_secret", &["id"], "projects/{@project}/secrets/{secret_id}"),
    ("google_bigquery_dataset", &["id"], "projects/{@project}/datasets/{dataset_id}"),
    ("google_kms_key_ring", &["id"], "projects/{@project}/locations/{location}/keyRings/{name}"),
    ("google_compute_network", &["id"], "projects/{@project}/global/networks/{name}"),
    ("google_compute_network", &["self_link"], "https://www.googleapis.com/compute/v1/projects/{@project}/global/networks/{name}"),
    ("google_compute_subnetwork", &["id"], "projects/{@project}/regions/{region}/subnetworks/{name}"),
    ("google_compute_subnetwork", &["self_link"], "https://www.googleapis.com/compute/v1/projects/{@project}/regions/{region}/subnetworks/{name}"),

    ("aws_s3_bucket", &["id"], "{bucket}"),
    ("aws_s3_bucket", &["arn"], "arn:{@partition}:s3:::{bucket}"),
    ("aws_iam_role", &["id"], "{name}"),
    ("aws_iam_user", &["id"], "{name}"),
    ("aws_iam_group", &["id"], "{name}"),
    ("aws_iam_instance_profile", &["id"], "{name}"),
    ("aws_iam_role", &["arn"], "arn:{@partition}:iam::{@account}:role{path}{name}"),
    ("aws_iam_user", &["arn"], "arn:{@partition}:iam::{@account}:user{path}{name}"),
    ("aws_iam_group", &["arn"], "arn:{@partition}:iam::{@account}:group{path}{name}"),
    ("aws_iam_policy", &["id", "arn"], "arn:{@partition}:iam::{@account}:policy{path}{name}"),
    ("aws_cloudwatch_log_group", &["id"], "{name}"),
    ("aws_dynamodb_table", &["id"], "{name}"),
    ("aws_ecr_repository", &["id"], "{name}"),
    ("aws_eks_cluster", &["id"], "{name}"),
    ("aws_lambda_function", &["id"], "{function_name}"),
    ("aws_key_pair", &["id"], "{key_name}"),
    ("aws_db_subnet_group", &["id"], "{name}"),
    ("aws_autoscaling_group", &["id"], "{name}"),
    ("aws_ssm_parameter", &["id"], "{name}"),
    ("aws_sqs_queue", &["arn"], "arn:{@partition}:sqs:{@region}:{@account}:{name}"),
    ("aws_sns_topic", &["id", "arn"], "arn:{@partition}:sns:{@region}:{@account}:{name}"),
    ("aws_dynamodb_table", &["arn"], "arn:{@partition}:dynamodb:{@region}:{@account}:table/{name}"),
    ("aws_lambda_function", &["arn"], "arn:{@partition}:lambda:{@region}:{@account}:function:{function_name}"),
    ("aws_ecr_repository", &["arn"], "arn:{@partition}:ecr:{@region}:{@account}:repository/{name}"),
    ("aws_eks_cluster", &["arn"], "arn:{@partition}:eks:{@region}:{@account}:cluster/{name}"),

    ("kubernetes_namespace", &["id"], "{metadata.0.name}"),
    ("kubernetes_namespace_v1", &["id"], "{metadata.0.name}"),
];

/// The endings of attributes that hold an identifier.
const ENDINGS: [&str; 10] = [
    "id", "arn", "link", "name", "email", "hex", "result", "json", "url", "output",
];

/// The attributes that best name an object, in order.
const NAMING: [&str; 6] = [
    "name",
    "key",
    "domain_name",
    "cidr_block",
    "cidr",
    "availability_zone",
];

/// The arguments by which resources and modules take a Google project.
pub const PROJECT_ARGUMENTS: [&str; 2] = ["project_id", "project"];

/// A part of an identifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(&'static str),
    /// Of the same resource, as a path such as `metadata.0.name`.
    Attribute(&'static str),
    Setting(Setting),
}

/// Something that a provider's configuration or credentials decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Project,
    Partition,
    Account,
    Region,
}

impl Setting {
    const ALL: [Setting; 4] = [
        Setting::Project,
        Setting::Partition,
        Setting::Account,
        Setting::Region,
    ];

    /// As in the forms. A provider or a resource that can choose it has an argument of this name.
    pub fn argument(self) -> &'static str {
        match self {
            Setting::Project => "project",
            Setting::Partition => "partition",
            Setting::Account => "account",
            Setting::Region => "region",
        }
    }

    /// The data source and the attribute that tell it.
    pub fn data_source(self) -> (&'static str, &'static str) {
        match self {
            Setting::Project => ("google_client_config", "project"),
            Setting::Partition => ("aws_partition", "partition"),
            Setting::Account => ("aws_caller_identity", "account_id"),
            Setting::Region => ("aws_region", "name"),
        }
    }
}

/// Model-written: no apply has confirmed these, but for `terraform_data`.
pub fn form(type_name: &str, attribute: &str) -> Option<Vec<Piece>> {
    let mut rows = FORMS.iter();
    let (.., form) = rows.find(|row| row.0 == type_name && row.1.contains(&attribute))?;
    let mut pieces = Vec::new();
    for part in form.split_terminator('}') {
        let (text, name) = part.split_once('{').unwrap_or((part, ""));
        if !text.is_empty() {
            pieces.push(Piece::Text(text));
        }
        if let Some(name) = name.strip_prefix('@') {
            let mut settings = Setting::ALL.into_iter();
            pieces.push(Piece::Setting(
                settings.find(|each| each.argument() == name)?,
            ));
        } else if !name.is_empty() {
            pieces.push(Piece::Attribute(name));
        }
    }
    Some(pieces)
}

/// Whether a computed attribute holds an identifier, which a marker such as "none" cannot equal.
pub fn is_never_a_plain_word(path: &str) -> bool {
    ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// If an attribute of this name is likely to name its object: how well, best first.
pub fn naming_order(attribute: &str) -> Option<usize> {
    if attribute.ends_with("_name") && !NAMING.contains(&attribute) || attribute == "account_id" {
        return Some(NAMING.len());
    }
    NAMING.iter().position(|naming| *naming == attribute)
}

/// Whether a provider plans new resources without calling what its settings point at.
pub fn plans_without_service(provider: &str) -> bool {
    matches!(provider, "aws" | "google" | "google-beta")
}
