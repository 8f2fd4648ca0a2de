//! Files that are secret as a whole, by their kind or by where they are.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use foreknown_folders::{is_state_or_plan, starts_as_state_or_plan};
use foreknown_plan::{Plan, paths};
use foreknown_report::{LeftOutReason, Workspace};
use foreknown_syntax::Span;

use super::secret::{Form, Place, Purpose, Secret};
use super::sources::{Sources, is_configuration, is_variables_file, paths_of};

#[rustfmt::skip]
const EXTENSIONS: [&str; 25] = [
    "env", "envrc", "pem", "key", "crt", "cer", "cert", "der", "p7b", "p8", "p12", "pfx", "jks",
    "keystore", "keytab", "ppk", "gpg", "kdbx", "tfbackend", "tfrc", "netrc",
    "npmrc", "pgpass", "htpasswd", "terraformrc",
];
#[rustfmt::skip]
const WORDS: [&str; 10] = [
    "secret", "credential", "password", "token", "kubeconfig", "id_rsa",
    "id_dsa", "id_ecdsa", "id_ed25519", "service-account-key",
];

pub(super) fn find(
    sources: &Sources,
    workspace: &Workspace,
    plan: Option<&Plan>,
    purpose: Purpose,
    found: &mut Vec<Secret>,
) {
    for path in paths_of(workspace) {
        if is_configuration(&path) || is_variables_file(workspace, &path) {
            continue;
        }
        let text = workspace.files.get(&*path).map_or("", |text| text);
        let reason = if is_prior(workspace, &path) {
            LeftOutReason::Prior
        } else if is_of_secret_kind(&path) || holds_secrets(text) {
            LeftOutReason::SecretFile
        } else if purpose != Purpose::Sharing {
            continue;
        } else if is_outside(&path, sources) {
            LeftOutReason::OutsideProject
        } else if plan.is_none() && !path.split('/').any(|part| part.starts_with(".terraform")) {
            LeftOutReason::Unchecked
        } else {
            continue;
        };
        found.push(whole(workspace, &path, reason));
    }
}

pub(super) fn whole(workspace: &Workspace, path: &str, reason: LeftOutReason) -> Secret {
    let place = Place::File(path.into());
    Secret {
        span: Span::new(0, place.text(workspace).len()),
        place,
        form: Form::File,
        name: path.into(),
        reason,
    }
}

fn is_of_secret_kind(path: &str) -> bool {
    let name = paths::name(path).to_ascii_lowercase();
    if name.ends_with(".pub") {
        return false;
    }
    if name
        .split('.')
        .skip(1)
        .any(|part| EXTENSIONS.contains(&part))
    {
        return true;
    }
    // A template named for a secret is only filled with one.
    let is_template = name.ends_with("tpl") || name.ends_with(".tmpl");
    let is_in_folder = |folder| paths::folder(path).split('/').any(|part| part == folder);
    let is_named = WORDS.iter().any(|word| name.contains(word));
    !is_template && (is_named || ["secrets", ".ssh", ".aws"].into_iter().any(is_in_folder))
}

/// A state or a saved plan, by its name or its contents.
fn is_prior(workspace: &Workspace, path: &str) -> bool {
    /// Whole groups of Base64, enough for the start of a file.
    const START: usize = 2800;
    let name = paths::name(path).to_ascii_lowercase();
    if ["tfplan", "plan.out"]
        .iter()
        .any(|part| name.contains(part))
    {
        return true;
    }
    let Some(base64) = workspace.binary_files.get(path) else {
        let text = workspace.files.get(path).map_or("", |text| text);
        let has_key = |key: &str| text.contains(&format!("\"{key}\""));
        return is_state_or_plan(&name, text)
            || (has_key("terraform_version") && (has_key("lineage") || has_key("format_version")));
    };
    let start = STANDARD
        .decode(base64.get(..START).unwrap_or(base64))
        .unwrap_or_default();
    starts_as_state_or_plan(&name, &start)
}

/// A key or a certificate under another name.
fn holds_secrets(text: &str) -> bool {
    text.starts_with("-----BEGIN ") || text.contains("\"private_key_id\"")
}

/// The project is the input's folder, and the folders of the modules that it calls.
fn is_outside(path: &str, sources: &Sources) -> bool {
    let holds = |folder: &str| {
        let rest = path
            .strip_prefix(folder)
            .and_then(|rest| rest.strip_prefix('/'));
        rest.is_some_and(|rest| !rest.starts_with("../"))
    };
    path.starts_with(['/', '~']) || (path.starts_with("../") && !sources.folders().any(holds))
}
