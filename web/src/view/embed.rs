//! The Embed dialog: snippets that put this workspace in another page.

use foreknown_protocol::Sharing;
use foreknown_report::Workspace;
use yew::prelude::*;

use super::parts::{self, block, copy_button, paragraph};
use super::share;
use crate::app::App;
use crate::glue;
use crate::model::Model;

/// Files that hold more than this are left to the link, which is compressed.
const LONGEST_INLINE: usize = 30_000;

pub fn view(app: &App, model: &Model, sharing: &Sharing) -> Html {
    let fragment = match &sharing.link {
        Ok(link) => link.rsplit('#').next().unwrap_or_default(),
        Err(problem) => {
            return share::with_contents(app, model, sharing, paragraph("problem-text", problem));
        }
    };
    let site = glue::page_url("./");
    let mut workspace = sharing.workspace.clone();
    // An example in documentation should not change its verdict with the newest engine.
    workspace.engine = (workspace.engine).or(model.report().map(|report| report.engine.clone()));
    let element = element(&site, &workspace, fragment);
    let frame = format!(
        r#"<iframe src="{}embed.html#{fragment}" title="foreknown playground" width="100%" height="680" style="border: 0" loading="lazy"></iframe>"#,
        escaped(&site)
    );
    let ways = html! {
        <>
            { parts::title("As an element") }
            { paragraph("muted", "It sizes itself, and shows the code to readers without scripts. Add `readonly` to lock the text. A page needs the script only once.") }
            { block("value", element.as_str().into()) }
            <p>{ copy_button(app, model, "button", "Copy element", &element) }</p>
            { parts::title("As an iframe") }
            { block("value", frame.as_str().into()) }
            <p>{ copy_button(app, model, "button", "Copy iframe", &frame) }</p>
        </>
    };
    share::with_contents(app, model, sharing, ways)
}

/// The files go inline. The link joins them if the workspace has more than attributes can say.
fn element(site: &str, workspace: &Workspace, fragment: &str) -> String {
    let (mut code, mut is_whole) = (String::new(), true);
    for (path, text) in &workspace.files {
        match workspace.is_published(path) || code.len() + text.len() > LONGEST_INLINE {
            true => is_whole = false,
            false => code += &file(path, text),
        }
    }
    let inline = Workspace {
        files: workspace.files.clone(),
        root: workspace.root.clone(),
        engine: workspace.engine.clone(),
        providers: workspace.providers.clone(),
        paste: workspace.paste,
        ..Workspace::default()
    };
    let attributes = match is_whole && inline == *workspace {
        true => settings(workspace),
        false => attribute("link", fragment),
    };
    format!(
        "<script type=\"module\" src=\"{}embed.js\"></script>\n\n<foreknown-playground{attributes}>\n{code}</foreknown-playground>",
        escaped(site)
    )
}

fn settings(workspace: &Workspace) -> String {
    let providers = workspace.providers.iter();
    let providers: Vec<_> = providers.map(|(name, at)| format!("{name}@{at}")).collect();
    attribute("engine", workspace.engine.as_deref().unwrap_or_default())
        + &attribute("providers", &providers.join(" "))
        + &attribute("root", &workspace.root)
        + if workspace.paste { " paste" } else { "" }
}

fn attribute(name: &str, value: &str) -> String {
    match value {
        "" => String::new(),
        _ => format!(" {name}=\"{}\"", escaped(value).replace('"', "&quot;")),
    }
}

/// Has no blank line, at which Markdown would stop reading it as HTML.
fn file(path: &str, text: &str) -> String {
    let mut html = format!("<pre{}>\n", attribute("data-file", path));
    for line in text.lines() {
        html += &escaped(line);
        html += if line.trim().is_empty() {
            "&#10;"
        } else {
            "\n"
        };
    }
    html + "</pre>\n"
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

#[cfg(test)]
mod tests {
    use foreknown_report::Assumed;

    use super::*;

    #[test]
    fn text_stays_text_and_has_no_blank_line() {
        assert_eq!(
            file("a\".tf", "a = \"</pre>&\"\n\nb = 1\n"),
            "<pre data-file=\"a&quot;.tf\">\na = \"&lt;/pre>&amp;\"\n&#10;b = 1\n</pre>\n"
        );
    }

    #[test]
    fn the_link_is_used_only_for_what_attributes_cannot_say() {
        let mut workspace = Workspace::from_files([("main.tf", "a = 1")]);
        workspace.providers.insert("aws".into(), "6.46.0".into());
        let snippet = element("/", &workspace, "v1.x");
        assert!(snippet.contains("<foreknown-playground providers=\"aws@6.46.0\">"));
        workspace.assumptions.insert("var.a".into(), Assumed::Known);
        let snippet = element("/", &workspace, "v1.x");
        assert!(snippet.contains("<foreknown-playground link=\"v1.x\">\n<pre"));
    }
}
