//! How a playground inside another page starts. It leaves that page's address and storage alone.

use foreknown_loader::Hosts;

use crate::Embedding;
use crate::app::App;
use crate::model::Document;

impl App {
    pub fn begin_embedded(&self, mut embedding: Embedding) {
        // At once: if the whole page were drawn first, the editor could be left behind in it.
        self.change(|model| {
            model.embedded = true;
            model.read_only = embedding.read_only;
            model.settings.theme = embedding.theme.take();
            model.settings.hosts = embedding.mirror.as_deref().map(Hosts::under);
        });
        self.spawn(|app| app.show_embedding(embedding));
    }

    async fn show_embedding(self, embedding: Embedding) {
        match embedding.link {
            Some(link) => match self.read_link(link).await {
                Ok(shared) => self.show_shared(None, shared),
                Err(failure) => return self.show_unopened(failure),
            },
            None => self.show(Document::new("", embedding.workspace.unwrap_or_default())),
        }
        if let Some(path) = embedding.open {
            self.show_file(&path);
        }
    }
}
