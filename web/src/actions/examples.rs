//! The examples: the folders under `web/examples`, and the one that explains each code.

use std::rc::Rc;

use foreknown_folders::{copy_files, remove_folder};
use foreknown_report::{Before, Explanation, Workspace};
use futures::future::try_join_all;

use crate::app::App;
use crate::glue::BrowserError;
use crate::model::{Document, Example, Route};
use crate::network;
use crate::storage::json;

#[derive(Debug, thiserror::Error)]
pub enum ExampleError {
    #[error("The examples could not be loaded: {0}")]
    NotLoaded(#[from] BrowserError),
    #[error("The site's `examples/{0}` is damaged.")]
    Damaged(String),
    #[error("There is no example of `{0}` for the playground.")]
    Missing(String),
}

impl App {
    pub async fn list_examples(&self) {
        match index().await {
            Ok(examples) => self.change(|model| model.examples = examples),
            Err(error) => self.warn(error),
        }
    }
}

pub async fn in_folder(folder: &str) -> Result<Document, ExampleError> {
    let mut examples = index().await?.into_iter();
    let Some(example) = examples.find(|example| example.folder == folder) else {
        return Err(ExampleError::Missing(folder.into()));
    };
    let read = async |file: &String| text_of(&format!("{folder}/{file}")).await;
    let texts = try_join_all(example.files.iter().map(read)).await?;
    let workspace = with_earlier_code(Workspace {
        engine: example.engine,
        providers: example.providers,
        paste: example.paste,
        ..Workspace::from_files(example.files.into_iter().zip(texts))
    });
    Ok(Document {
        route: Some(Route::Example(example.folder)),
        ..Document::new(&example.title, workspace)
    })
}

/// An example's `before/` holds the files that were different when it was applied.
fn with_earlier_code(mut workspace: Workspace) -> Workspace {
    const BEFORE: &str = "before";
    if !workspace.has_folder(BEFORE) {
        return workspace;
    }
    let mut differing = Workspace::default();
    copy_files(&workspace, BEFORE, &mut differing, "");
    remove_folder(&mut workspace, BEFORE);
    let mut earlier = workspace.clone();
    earlier.files.extend(differing.files);
    workspace.before = Some(Rc::new(Before {
        name: String::new(),
        workspace: earlier,
    }));
    workspace
}

pub fn of_code(code: &str) -> Result<Document, ExampleError> {
    let explanation = code.parse().ok().map(Explanation::of);
    let Some(workspace) = explanation.and_then(|it| it.workspace()) else {
        return Err(ExampleError::Missing(code.into()));
    };
    Ok(Document {
        route: Some(Route::Code(code.into())),
        ..Document::new(code, workspace)
    })
}

async fn index() -> Result<Vec<Example>, ExampleError> {
    const INDEX: &str = "index.json";
    json::from_text(&text_of(INDEX).await?).map_err(|_| ExampleError::Damaged(INDEX.into()))
}

async fn text_of(path: &str) -> Result<String, ExampleError> {
    let bytes = network::site_file(&format!("examples/{path}")).await?;
    String::from_utf8(bytes).map_err(|_| ExampleError::Damaged(path.into()))
}
