//! Writes the guide: `web/guide/guide.html`, with each `<!-- example FOLDER -->` made live.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::examples::list;
use crate::shell::root;

pub fn write_into(dist: &Path) -> Result<()> {
    let examples = root().join("web/examples");
    let index: Vec<Value> = serde_json::from_slice(&fs::read(examples.join("index.json"))?)?;
    let mut html = String::new();
    for line in fs::read_to_string(root().join("web/guide/guide.html"))?.lines() {
        let marker = line.trim().strip_prefix("<!-- example ");
        match marker.and_then(|rest| rest.strip_suffix(" -->")) {
            Some(folder) => {
                let example = index.iter().find(|example| example["folder"] == folder);
                let example = example.with_context(|| format!("there is no example {folder}"))?;
                html += &playground(example, &examples.join(folder))?;
                html += &mend(example);
            }
            None => html += line,
        }
        html.push('\n');
    }
    Ok(fs::write(dist.join("guide.html"), html)?)
}

fn playground(example: &Value, folder: &Path) -> Result<String> {
    let providers = example["providers"].as_object().into_iter().flatten();
    let providers: Vec<_> = providers
        .map(|(name, release)| format!("{name}@{}", text(release)))
        .collect();
    let mut html = format!(
        "<foreknown-playground engine=\"{}\" providers=\"{}\">\n",
        text(&example["engine"]),
        providers.join(" ")
    );
    for path in list(folder)? {
        let code = escaped(&fs::read_to_string(folder.join(&path))?);
        let attributes = match path.strip_prefix("before/") {
            Some(path) => format!("data-file=\"{path}\" data-before hidden"),
            None => format!("data-file=\"{path}\""),
        };
        html += &format!("<pre {attributes}>\n{code}</pre>\n");
    }
    Ok(html + "</foreknown-playground>\n")
}

/// The edits that the examples' test applies, as a diff.
fn mend(example: &Value) -> String {
    let Some(edits) = example["mend"].as_array() else {
        return String::new();
    };
    let caption = example["mend_caption"].as_str();
    let caption = caption.unwrap_or("With this edit it plans");
    let mut html = format!("<figure class=\"mend\"><figcaption>{caption}</figcaption>");
    let mut file = "";
    for edit in edits {
        html += "<pre>";
        if std::mem::replace(&mut file, text(&edit["file"])) != file {
            html += &format!("<span>{file}</span>");
        }
        for (tag, side) in [("del", "old"), ("ins", "new")] {
            for line in text(&edit[side]).lines() {
                html += &format!("<{tag}>{}</{tag}>", escaped(line));
            }
        }
        html += "</pre>";
    }
    html + "</figure>"
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
