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
    let link = match &sharing.link {
        Ok(link) => link,
        Err(problem) => {
            return share::with_contents(app, model, sharing, paragraph("problem-text", problem));
        }
    };
    let fragment = link.text.rsplit('#').next().unwrap_or_default();
    let site = glue::page_url("./");
    let mirror = mirror(model, &sharing.workspace).unwrap_or_default();
    let element = element(&site, &sharing.workspace, fragment, mirror);
    let query = match mirror {
        "" => String::new(),
        _ => format!("?mirror={}", js_sys::encode_uri_component(mirror)),
    };
    let frame = format!(
        r#"<iframe src="{}embed.html{query}#{fragment}" title="foreknown playground" width="100%" height="680" style="border: 0" loading="lazy"></iframe>"#,
        escaped(&site)
    );
    let ways = html! {
        <>
            { share::warnings(&link.warnings) }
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

/// Where this page gets the workspace's published modules, unless that address holds a password.
fn mirror<'a>(model: &'a Model, workspace: &Workspace) -> Option<&'a str> {
    let mirror = model.settings.hosts.as_ref()?.mirror()?;
    if workspace.packages.is_empty() || mirror.contains('@') {
        return None;
    }
    Some(mirror)
}

/// The files go inline. The link joins them if the workspace has more than attributes can say.
fn element(site: &str, workspace: &Workspace, fragment: &str, mirror: &str) -> String {
    let (mut code, mut is_whole) = (String::new(), true);
    for (path, text) in &workspace.files {
        if workspace.is_published(path) || code.len() + text.len() > LONGEST_INLINE {
            is_whole = false;
        } else {
            is_whole &= survives_inline(text);
            code += &file(path, text);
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
    let mut attributes = if is_whole && inline == *workspace {
        settings(workspace)
    } else {
        attribute("link", fragment)
    };
    attributes += &attribute("mirror", mirror);
    format!(
        "<script type=\"module\" src=\"{}embed.js\"></script>\n\n<foreknown-playground{attributes}>\n{code}</foreknown-playground>",
        escaped(site)
    )
}

/// The element drops a first blank line and common indentation, and HTML has only one line break.
fn survives_inline(text: &str) -> bool {
    let is_odd = |c: char| c.is_control() && c != '\n' && c != '\t';
    text.ends_with('\n') && !text.starts_with(char::is_whitespace) && !text.contains(is_odd)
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
        let mut workspace = Workspace::from_files([("main.tf", "a = 1\n")]);
        workspace.providers.insert("aws".into(), "6.46.0".into());
        let snippet = element("/", &workspace, "v1.x", "");
        assert!(snippet.contains("<foreknown-playground providers=\"aws@6.46.0\">"));
        workspace.assumptions.insert("var.a".into(), Assumed::Known);
        let snippet = element("/", &workspace, "v1.x", "");
        assert!(snippet.contains("<foreknown-playground link=\"v1.x\">\n<pre"));
        let unended = Workspace::from_files([("key.txt", "no line break")]);
        assert!(element("/", &unended, "v1.x", "").contains(" link="));
    }
}
