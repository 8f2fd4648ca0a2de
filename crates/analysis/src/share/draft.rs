//! A workspace with a stand-in written over each of its secrets.

use std::collections::{BTreeMap, HashSet};

use foreknown_plan::Plan;
use foreknown_report::{Assumed, LeftOut, LeftOutReason, PackageState, VariableSetting, Workspace};

use super::stand_in::{Likeness, StandIns};
use crate::secrets::{Form, Place, Purpose, Secret, Secrets, has_credential};

/// What is done with an item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Treatment {
    PutBack,
    Replaced(Likeness),
    /// Equal literals in the configuration are replaced too, so that comparisons still hold.
    Renamed,
    /// A root variable is assumed to be known, whatever it is.
    Opaque,
    Removed,
}

pub(super) struct Item {
    pub left_out: LeftOut,
    /// The one that keeps least comes first.
    pub treatments: Vec<Treatment>,
}

pub(super) struct Draft {
    workspace: Workspace,
    secrets: Secrets,
    public: HashSet<String>,
    pub items: Vec<Item>,
}

impl Draft {
    pub fn new(mut workspace: Workspace, plan: Option<&Plan>, put_back: &[String]) -> Draft {
        forget_sources_with_credentials(&mut workspace);
        let secrets = Secrets::find(&workspace, plan, Purpose::Sharing);
        let reads = plan.map(|plan| plan.secrecy().reads()).unwrap_or_default();
        let mut surest: BTreeMap<&str, &Secret> = BTreeMap::new();
        for secret in &secrets.list {
            if secrets.is_for_another_configuration(&workspace, secret) {
                continue;
            }
            let entry = surest.entry(&secret.name).or_insert(secret);
            if secret.reason < entry.reason {
                *entry = secret;
            }
        }
        let mut items = Vec::new();
        for (name, secret) in surest {
            let is_read = reads.iter().any(|read| read.path == name);
            let treatments = treatments(secret, is_read, put_back);
            items.push(Item {
                left_out: LeftOut {
                    name: name.into(),
                    reason: secret.reason,
                    is_put_back: treatments[0] == Treatment::PutBack,
                },
                treatments,
            });
        }
        Draft {
            public: secrets.public_words(),
            workspace,
            secrets,
            items,
        }
    }

    /// The treatments that keep least.
    pub fn plainest(&self) -> Vec<Treatment> {
        self.items.iter().map(|item| item.treatments[0]).collect()
    }

    /// `chosen` has a treatment for each item.
    pub fn write(&self, chosen: &[Treatment]) -> Workspace {
        let mut workspace = self.workspace.clone();
        let names = self.items.iter().map(|item| item.left_out.name.as_str());
        let treatments: BTreeMap<&str, Treatment> = names.zip(chosen.iter().copied()).collect();
        let mut secrets = self.secrets.list.clone();
        for (name, treatment) in &treatments {
            if *treatment == Treatment::Renamed {
                secrets.extend(self.secrets.twins(&self.workspace, name));
            }
        }
        secrets.sort_by(|a, b| (&a.place, a.span.start).cmp(&(&b.place, b.span.start)));
        let mut stand_ins = StandIns::new(&self.public);
        for within in secrets.chunk_by(|a, b| a.place == b.place) {
            let place = &within[0].place;
            let old = place.text(&self.workspace);
            let (mut new, mut done, mut is_changed) = (String::new(), 0, false);
            for secret in within {
                let likeness = match treatments.get(secret.name.as_str()) {
                    Some(Treatment::PutBack) => continue,
                    Some(Treatment::Replaced(likeness)) => *likeness,
                    _ => Likeness::Type,
                };
                // A twin may be a secret in its own right.
                let Some(between) = old.get(done..secret.span.start as usize) else {
                    continue;
                };
                new += between;
                new += &stand_ins.of(&secret.form, secret.text(&self.workspace), likeness);
                (done, is_changed) = (secret.span.end as usize, true);
            }
            if is_changed {
                set_text(&mut workspace, place, new + &old[done..]);
            }
        }
        for (name, treatment) in treatments {
            match treatment {
                Treatment::Opaque => _ = workspace.assumptions.insert(name.into(), Assumed::Known),
                Treatment::Removed => {
                    workspace.files.remove(name);
                    workspace.binary_files.remove(name);
                }
                _ => {}
            }
        }
        workspace.variables.retain(|setting| match setting {
            VariableSetting::Environment { name, .. } => {
                self.secrets.is_root_variable(&self.workspace, name)
            }
            _ => true,
        });
        workspace
    }
}

fn treatments(secret: &Secret, is_read: bool, put_back: &[String]) -> Vec<Treatment> {
    use Treatment::{Opaque, PutBack, Removed, Renamed, Replaced};
    let mut treatments = vec![Replaced(Likeness::Type), Replaced(Likeness::Shape)];
    let is_file = secret.form == Form::File;
    if is_file && secret.name.starts_with(['/', '~']) {
        // No other machine has it at that path.
        return vec![Removed];
    }
    if put_back.contains(&secret.name) {
        return vec![PutBack];
    }
    if is_file && (!is_read || secret.name.contains(".tfstate")) {
        return vec![Removed];
    }
    if is_file {
        treatments.push(Removed);
    } else if secret.reason != LeftOutReason::Unused {
        treatments.push(Renamed);
    }
    if secret.name.starts_with("var.") && !is_file {
        treatments.push(Opaque);
    }
    treatments
}

fn set_text(workspace: &mut Workspace, place: &Place, text: String) {
    match place {
        Place::File(path) => {
            workspace.binary_files.remove(&**path);
            workspace.files.insert(path.to_string(), text.into());
        }
        Place::Setting(index) => {
            if let VariableSetting::Value { value, .. }
            | VariableSetting::Environment { value, .. } = &mut workspace.variables[*index]
            {
                *value = text;
            }
        }
        Place::Assumption(name) => {
            workspace
                .assumptions
                .insert(name.clone(), Assumed::Value(text));
        }
        Place::PastedError => workspace.pasted_error = Some(text),
    }
}

/// A link names the source of each loaded module, and a URL may hold a password.
fn forget_sources_with_credentials(workspace: &mut Workspace) {
    workspace.pins.retain(|address, _| !has_credential(address));
    let packages = &mut workspace.packages;
    for package in packages.extract_if(.., |package| has_credential(&package.address)) {
        if let PackageState::Loaded { dir, .. } = package.state {
            let prefix = format!("{dir}/");
            for files in [&mut workspace.files, &mut workspace.binary_files] {
                files.retain(|path, _| !path.starts_with(&prefix));
            }
        }
    }
}
