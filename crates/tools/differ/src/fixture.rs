//! The root module in which expressions are planned: inputs, unknowns, files, and an output for each.

/// Paths and texts.
#[derive(Clone)]
pub struct Fixture(Vec<(&'static str, String)>);

impl Default for Fixture {
    fn default() -> Fixture {
        let files = [
            ("inputs.tf", include_str!("../fixture/inputs.tf")),
            ("unknowns.tf", include_str!("../fixture/unknowns.tf")),
            ("files/note.txt", include_str!("../fixture/files/note.txt")),
            (
                "files/bare.tftpl",
                include_str!("../fixture/files/bare.tftpl"),
            ),
            (
                "files/loop.tftpl",
                include_str!("../fixture/files/loop.tftpl"),
            ),
        ];
        Fixture(files.map(|(path, text)| (path, text.to_owned())).into())
    }
}

impl Fixture {
    pub fn edited(mut self, path: &str, edit: impl Fn(&str) -> String) -> Fixture {
        for (_, text) in self.0.iter_mut().filter(|(name, _)| *name == path) {
            *text = edit(text);
        }
        self
    }

    /// Each expression has a file of its own, so the file of an error says whose it is.
    pub fn files<'a>(
        &self,
        expressions: impl IntoIterator<Item = (usize, &'a str)>,
    ) -> Vec<(String, String)> {
        let outputs = expressions.into_iter().map(|(index, expression)| {
            let name = output_name(index);
            (
                format!("{name}.tf"),
                format!("output \"{name}\" {{ value = {expression} }}\n"),
            )
        });
        self.0
            .iter()
            .map(|(path, text)| ((*path).to_owned(), text.clone()))
            .chain(outputs)
            .collect()
    }
}

pub fn output_name(index: usize) -> String {
    format!("e{index}")
}

/// The index in an output's name, or in its file's.
pub fn index_in(name: &str) -> Option<usize> {
    name.strip_prefix('e')?.trim_end_matches(".tf").parse().ok()
}
