//! The examples, which are the folders under `web/examples`.

use foreknown_report::Workspace;
use futures::future::try_join_all;

use crate::app::App;
use crate::model::{Address, Document, Example};
use crate::network;
use crate::storage::json;

impl App {
    pub async fn list_examples(&self) {
        match index().await {
            Ok(examples) => self.change(|model| model.examples = examples),
            Err(reason) => self.warn(format!("The examples could not be loaded: {reason}")),
        }
    }

    pub async fn read_example(&self, folder: &str) -> Result<Document, String> {
        let failed = |reason| format!("The example could not be loaded: {reason}");
        let mut examples = index().await.map_err(failed)?.into_iter();
        let Some(example) = examples.find(|example| example.folder == folder) else {
            return Err(format!("There is no example `{folder}`."));
        };
        let read = async |file: &String| text_of(&format!("{folder}/{file}")).await;
        let texts = try_join_all(example.files.iter().map(read)).await;
        let workspace = Workspace {
            engine: example.engine,
            providers: example.providers,
            paste: example.paste,
            ..Workspace::from_files(example.files.into_iter().zip(texts.map_err(failed)?))
        };
        Ok(Document {
            address: Some(Address::Example(example.folder)),
            ..Document::new(&example.title, workspace)
        })
    }
}

async fn index() -> Result<Vec<Example>, String> {
    json::from_text(&text_of("index.json").await?).map_err(|error| error.to_string())
}

async fn text_of(path: &str) -> Result<String, String> {
    let bytes = network::site_file(&format!("examples/{path}")).await?;
    String::from_utf8(bytes).map_err(|_| format!("{path} is not text"))
}
