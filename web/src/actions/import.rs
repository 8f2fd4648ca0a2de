//! Folders, zips and single files, dropped or chosen.

use foreknown_protocol::{ByteBuf, Question};
use foreknown_report::{Package, PackageState, Workspace};
use foreknown_syntax::stray_bytes;
use futures::stream::{self, StreamExt};
use js_sys::{Array, Promise};
use wasm_bindgen::JsCast;

use crate::app::App;
use crate::glue::{self, Entry};
use crate::model::import::{self, Content};
use crate::model::paths;

const MB: usize = 1 << 20;
/// For a zip or a provider schema.
const LARGEST_LONE_FILE: usize = 128 * MB;
const LARGEST_CONFIGURATION: usize = 16 * MB;
/// For a file that only `file()` and its kin could read.
const LARGEST_OTHER_FILE: usize = MB;
const LARGEST_TOTAL: usize = 64 * MB;
const MOST_FILES: usize = 20_000;
const READS_AT_ONCE: usize = 32;

#[derive(Clone)]
pub enum Destination {
    Workspace,
    /// The repository of the published module at this address.
    Module(String),
}

type Files = Vec<(String, Content)>;

impl App {
    /// `entries` resolves to what `glue/files.ts` lists.
    pub fn import(&self, entries: Promise, destination: Destination) {
        self.spawn(|app| async move {
            if let Err(problem) = app.import_entries(entries, destination).await {
                app.warn(problem);
            }
        });
    }

    async fn import_entries(
        &self,
        entries: Promise,
        destination: Destination,
    ) -> Result<(), String> {
        let entries: Array = glue::settle(entries).await?.unchecked_into();
        let entries: Vec<Entry> = entries.iter().map(JsCast::unchecked_into).collect();
        let mut files = match &entries[..] {
            [] => return Err("There are no files in that.".into()),
            [lone] if !lone.path().contains('/') && !paths::is_configuration(&lone.path()) => {
                match self.import_lone_file(lone).await? {
                    Some(files) => files,
                    None => return Ok(()),
                }
            }
            _ => read_all(&entries).await?,
        };
        let is_loose = entries
            .iter()
            .all(|entry| !entry.path().contains('/') && !entry.path().ends_with(".zip"));
        import::strip_common_folder(&mut files);
        let is_unusable = |(path, content): &&(String, Content)| {
            paths::is_configuration(path) && !matches!(content, Content::Text(_))
        };
        if let Some((path, _)) = files.iter().find(is_unusable) {
            return Err(format!(
                "`{path}` is not text, or is over {} MB, the limit for a configuration file.",
                LARGEST_CONFIGURATION / MB
            ));
        }
        match destination {
            Destination::Module(address) => self.supply_module(address, files),
            Destination::Workspace if is_loose => self.add_loose(files),
            Destination::Workspace => self.open_files(files)?,
        }
        Ok(())
    }

    /// The files of a zip. Anything else is taken at once: as a schema, a setting or a paste.
    async fn import_lone_file(&self, entry: &Entry) -> Result<Option<Files>, String> {
        let name = entry.path();
        if entry.size() as usize > LARGEST_LONE_FILE {
            return Err(format!(
                "`{name}` is over {} MB, the limit for one file.",
                LARGEST_LONE_FILE / MB
            ));
        }
        let bytes = glue::settle_bytes(entry.read()).await?;
        if bytes.starts_with(b"PK\x03\x04") || name.ends_with(".zip") {
            let inputs = self.model().inputs();
            let unzipped = self
                .engine
                .ask(inputs, Question::Unzip(ByteBuf::from(bytes)))
                .await;
            let files: Vec<(String, ByteBuf)> = unzipped.map_err(|failure| failure.to_string())?;
            let decode = |(path, bytes): (String, ByteBuf)| match bytes.len() <= size_limit(&path) {
                true => (path.clone(), content(&path, &bytes)),
                false => (path, Content::Unread),
            };
            return Ok(Some(files.into_iter().map(decode).collect()));
        }
        let text =
            text(&name, &bytes).ok_or_else(|| format!("`{name}` is neither text nor a zip."))?;
        if import::is_schema(&text) {
            let mut workspace = self.model().workspace().clone();
            workspace.schemas.push(text.into());
            self.commit(
                workspace,
                format!("Added the provider schemas in `{name}`."),
            );
        } else {
            self.add_loose(vec![(name, Content::Text(text))]);
        }
        Ok(None)
    }

    fn open_files(&self, files: Files) -> Result<(), String> {
        let count = files.len();
        let unread = files
            .iter()
            .filter(|(_, content)| matches!(content, Content::Unread))
            .count();
        let mut workspace = Workspace::default();
        import::add_files(&mut workspace, "", files);
        workspace.root = import::guess_root(&workspace).ok_or("There is no `.tf` file in that.")?;
        let mut told = format!("Opened {}.", counted(count));
        if !workspace.root.is_empty() {
            told += &format!(" The root module is taken to be `{}`.", workspace.root);
        }
        if unread > 0 {
            told += &format!(
                " Left unread, as over {} MB: {}.",
                LARGEST_OTHER_FILE / MB,
                counted(unread)
            );
        }
        self.open_new("Folder", workspace);
        self.tell(told);
        Ok(())
    }

    fn add_loose(&self, files: Files) {
        let name = files.first().map(|(path, _)| path.clone());
        let mut added = Workspace::default();
        import::add_files(&mut added, "", files);
        self.add_files(&name.unwrap_or_default(), added);
    }

    fn supply_module(&self, address: String, files: Files) {
        let mut workspace = self.model().workspace().clone();
        let name = address.replace(|c: char| !c.is_alphanumeric(), "-");
        let dir = paths::free_folder(&workspace, &format!(".modules/{name}"));
        import::add_files(&mut workspace, &dir, files);
        let notice = format!("`{address}` now comes from your folder.");
        workspace
            .packages
            .retain(|package| package.address != address);
        workspace.packages.push(Package {
            address,
            constraint: None,
            state: PackageState::Loaded {
                dir,
                version: None,
                releases: Vec::new(),
            },
        });
        self.change(|model| model.seeks_failure = true);
        self.commit(workspace, notice);
    }
}

fn counted(files: usize) -> String {
    format!("{files} file{}", if files == 1 { "" } else { "s" })
}

fn size_limit(path: &str) -> usize {
    match paths::is_configuration(path) {
        true => LARGEST_CONFIGURATION,
        false => LARGEST_OTHER_FILE,
    }
}

fn text(path: &str, bytes: &[u8]) -> Option<String> {
    if let Some(text) = glue::decode_text(bytes) {
        return Some(text);
    }
    // The engines accept any encoding in a comment.
    let is_source = paths::is_configuration(path) || paths::is_variables(path);
    (is_source && !bytes.contains(&0)).then(|| stray_bytes::to_text(bytes))
}

fn content(path: &str, bytes: &[u8]) -> Content {
    match text(path, bytes) {
        Some(text) => Content::Text(text),
        None => Content::Base64(glue::encode_base64(bytes)),
    }
}

async fn read_all(entries: &[Entry]) -> Result<Files, String> {
    let is_read = |entry: &Entry| entry.size() as usize <= size_limit(&entry.path());
    let total: f64 = entries
        .iter()
        .filter(|entry| is_read(entry))
        .map(Entry::size)
        .sum();
    if entries.len() > MOST_FILES || total as usize > LARGEST_TOTAL {
        return Err(format!(
            "That is over {MOST_FILES} files or {} MB, the limit for a folder. Open a smaller one.",
            LARGEST_TOTAL / MB
        ));
    }
    let read = async |entry: &Entry| match is_read(entry) {
        true => match glue::settle_bytes(entry.read()).await {
            Ok(bytes) => Ok((entry.path(), content(&entry.path(), &bytes))),
            Err(reason) => Err(format!("`{}` could not be read: {reason}", entry.path())),
        },
        false => Ok((entry.path(), Content::Unread)),
    };
    let files: Vec<_> = stream::iter(entries)
        .map(read)
        .buffered(READS_AT_ONCE)
        .collect()
        .await;
    files.into_iter().collect()
}
