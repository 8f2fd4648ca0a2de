//! The files with which tfenv, tofuenv, tenv, tfswitch, asdf and mise choose a release.

use foreknown_base::{Constraint, Engine, Flavour, Product};
use foreknown_plan::paths;

use super::surroundings::Surroundings;

/// Folders above the root module, outside a repository.
const MAX_HEIGHT: usize = 16;

#[derive(Clone, Copy)]
enum Format {
    /// The version alone.
    Version(Product),
    /// Lines of `TOOL VERSION`.
    Tools,
    /// `TOOL = "VERSION"` under `[tools]`.
    Mise,
}

const FILES: [(&str, Format); 6] = [
    (".terraform-version", Format::Version(Product::Terraform)),
    (".tfswitchrc", Format::Version(Product::Terraform)),
    (".opentofu-version", Format::Version(Product::OpenTofu)),
    ("mise.toml", Format::Mise),
    (".mise.toml", Format::Mise),
    (".tool-versions", Format::Tools),
];

pub(super) struct Pin {
    pub product: Product,
    pub wish: Wish,
    path: String,
}

pub(super) enum Wish {
    Exactly(Engine),
    Newest(Constraint),
    /// The oldest that `required_version` allows.
    Oldest,
    /// Such as `system`, or a release that is not modelled.
    Unread,
}

impl Pin {
    pub fn clause(&self) -> String {
        match self.wish {
            Wish::Unread => format!("`{}` names no release that foreknown models", self.path),
            _ => format!("`{}` asks for it", self.path),
        }
    }
}

/// From the root module up to the top of its repository, the nearest first.
pub(super) fn nearest(around: &Surroundings) -> Vec<Pin> {
    let mut pins = Vec::new();
    let mut folder = around.workspace.root.clone();
    for _ in 0..=MAX_HEIGHT {
        for (name, format) in FILES {
            let Some(text) = around.text(&folder, name) else {
                continue;
            };
            for product in [Product::Terraform, Product::OpenTofu] {
                let version = format.version_of(product, text.trim_start_matches('\u{feff}'));
                pins.extend(version.map(|version| Pin {
                    product,
                    wish: wish(product, version),
                    path: paths::join(&folder, name),
                }));
            }
        }
        // In a linked worktree `.git` is a file.
        let is_top = |name| around.text(&folder, name).is_some();
        let is_skipped = around
            .workspace
            .skipped
            .contains_key(&paths::join(&folder, ".git"));
        if is_top(".git/HEAD") || is_top(".git") || is_skipped {
            break;
        }
        folder = paths::join(&folder, "..");
    }
    pins
}

impl Format {
    fn version_of(self, product: Product, text: &str) -> Option<&str> {
        let lines = text.lines().filter_map(|line| line.split('#').next());
        let mut lines = lines.map(str::trim).filter(|line| !line.is_empty());
        match self {
            Format::Version(named) if named == product => lines.next(),
            Format::Version(_) => None,
            Format::Tools => lines.find_map(|line| {
                let (tool, versions) = line.split_once(char::is_whitespace)?;
                if tool != product.id() {
                    return None;
                }
                versions.split_whitespace().next()
            }),
            Format::Mise => {
                let tools = lines.skip_while(|line| *line != "[tools]").skip(1);
                let mut tools = tools.take_while(|line| !line.starts_with('['));
                tools.find_map(|line| {
                    let (tool, versions) = line.split_once('=')?;
                    if tool.trim().trim_matches('"') != product.id() {
                        return None;
                    }
                    versions.split(['"', '\'']).nth(1)
                })
            }
        }
    }
}

fn wish(product: Product, version: &str) -> Wish {
    match version {
        "1" | "latest" | "latest-allowed" | "latest-stable" | "latest-pre" => {
            return Wish::Newest(Constraint::default());
        }
        "min-required" => return Wish::Oldest,
        _ => {}
    }
    // tfenv's `latest:^1\.5` is a pattern for one series.
    let series = version.strip_prefix("latest:");
    let series = series.map(|pattern| pattern.replace(['^', '\\', '$'], ""));
    let number = series.as_deref().unwrap_or(version).trim_end_matches('.');
    if let Ok(engine) = format!("{}@{number}", product.id()).parse() {
        return Wish::Exactly(engine);
    }
    match Constraint::parse(version, Flavour::Module) {
        Ok(constraint) if constraint.exact().is_none() => Wish::Newest(constraint),
        _ => Wish::Unread,
    }
}
