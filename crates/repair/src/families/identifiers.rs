//! How providers form the identifiers that they compute, from a resource's own arguments.

/// A type, its attributes, and their form. `{name}` is an attribute of the same resource; `{@…}` is
/// something that the provider's settings decide.
#[rustfmt::skip]
const FORMS: &[(&str, &[&str], &str)] = &[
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

    ("kubernetes_namespace", &["id"], "{metadata[0].name}"),
    ("kubernetes_namespace_v1", &["id"], "{metadata[0].name}"),
];

pub(super) fn form(type_name: &str, attribute: &str) -> Option<&'static str> {
    let found = FORMS
        .iter()
        .find(|(of, attributes, _)| *of == type_name && attributes.contains(&attribute));
    found.map(|(.., form)| *form)
}

/// The data source and the attribute that tell an AWS setting.
pub(super) fn aws_setting(name: &str) -> Option<(&'static str, &'static str)> {
    match name {
        "partition" => Some(("aws_partition", "partition")),
        "account" => Some(("aws_caller_identity", "account_id")),
        "region" => Some(("aws_region", "name")),
        _ => None,
    }
}
