//! Pairs of configurations: the first is really applied, and the second is planned against that.

mod applying;
mod comparing;
mod editing;
mod generating;
mod module;
mod printing;
mod vocabulary;

use foreknown_base::Engine;
use foreknown_fixtures::{Answer, Case, Expected, File, Run, Section, Stage};
use foreknown_report::Workspace;

pub use applying::real_answers;
pub use comparing::{Agreement, from_pretended_apply, from_state};

use generating::Generator;

/// The releases that pairs are planned with.
const PROVIDERS: [&str; 3] = ["null@3.3.0", "random@3.9.0", "time@0.14.0"];

/// All of it is in one module, so that many can share a run of the engine.
pub struct Pair {
    /// That of the module's call, and of its folder.
    name: String,
    seed: u64,
    files: Vec<File>,
}

/// Pairs without end.
pub fn generate(seed: u64) -> impl Iterator<Item = Pair> {
    let mut generator = Generator::new(seed);
    (0..).map(move |number| {
        let name = format!("p{number}");
        let before = generator.configuration();
        let after = generator.edited(&before);
        let mut files = staged(before.files(&name), Stage::Before);
        files.extend(staged(after.files(&name), Stage::Now));
        files.push(call_of(&name));
        Pair { name, seed, files }
    })
}

fn staged(files: Vec<File>, stage: Stage) -> Vec<File> {
    files
        .into_iter()
        .map(|file| File { stage, ..file })
        .collect()
}

fn call_of(name: &str) -> File {
    let text = format!("module \"{name}\" {{ source = \"./{name}\" }}\n");
    File {
        stage: Stage::Both,
        ..File::text(format!("{name}.tf"), text)
    }
}

impl Pair {
    /// As a case of `tests/second-plans/generated.txt`.
    pub fn case(&self, engine: Engine, answer: Answer) -> Case {
        Case {
            path: "second-plans/generated.txt".into(),
            name: format!("seed-{}-{}", self.seed, self.name),
            files: self.files.clone(),
            sections: vec![Section {
                engines: vec![engine.to_string()],
                providers: PROVIDERS.map(String::from).into(),
                expected: Expected {
                    answer,
                    ..Expected::default()
                },
            }],
            ..Case::default()
        }
    }
}

/// The second configuration of each pair, with the first as its `before`.
pub fn workspace_of(pairs: &[&Pair], engine: Engine) -> Workspace {
    let case = Case {
        files: pairs.iter().flat_map(|pair| pair.files.clone()).collect(),
        ..Case::default()
    };
    let run = Run {
        case: &case,
        engine: Some(&engine.to_string()),
        providers: &PROVIDERS.map(String::from),
        expected: &Expected::default(),
    };
    run.workspace_as_planned()
}
