//! A report as text, Markdown, HTML or SARIF, and a workspace as a zip.
//!
//! File names, values and messages come from users, so each format escapes all that it prints.

mod bundle;
mod escape;
mod excerpt;
mod html;
mod markdown;
mod sarif;
mod stand_ins;
mod terminal;
#[cfg(test)]
mod tests;
mod words;
mod zip;

pub use bundle::{terraform_files, terraform_zip};
pub use escape::{markdown_code, markdown_prose, printable};
pub use html::html;
pub use markdown::{from_markdown, markdown};
pub use sarif::sarif;
pub use terminal::{Paint, Terminal};
pub use zip::{MAX_UNZIPPED, unzip};
