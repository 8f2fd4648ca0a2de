//! The same for the secrets of a state, a saved plan and a pretended apply. Of a state or a plan,
//! what is no secret is in nothing that is shared either.

use serde_json::{Value, json};

use super::{Case, FUNCTIONS, Random, SECRET, SENSITIVE, SOURCES, Source, case, leak, source};
use crate::sandbox::Sandbox;

/// In a state or a plan, and no secret.
const PLAIN: &str = "Yp3Plain";

/// An object that exists, with a secret `@` that the configuration reaches as `source` says.
struct Existing {
    source: Source,
    /// Its mode, type and name.
    address: [&'static str; 3],
    attributes: &'static str,
    /// The path that the engine has recorded as sensitive.
    sensitive: &'static [&'static str],
}

const THING: &str = "resource \"acme_thing\" \"s#\" {}";
const PASSWORD: &str = "resource \"random_password\" \"s#\" {\n  length = 9\n  lifecycle {\n    ignore_changes = all\n  }\n}";
const KEPT: &str =
    "resource \"terraform_data\" \"s#\" {\n  lifecycle {\n    ignore_changes = all\n  }\n}";
const EDITED: &str =
    "resource \"terraform_data\" \"s#\" {\n  input = \"open\"\n  triggers_replace = \"open\"\n}";
const DATA: [&str; 3] = ["managed", "terraform_data", "s#"];
const INPUT: &str = r#"{"input": ~, "output": ~}"#;

const fn existing(
    source: Source,
    address: [&'static str; 3],
    attributes: &'static str,
    sensitive: &'static [&'static str],
) -> Existing {
    Existing {
        source,
        address,
        attributes,
        sensitive,
    }
}

/// `~` is the secret as an attribute of any type, which a state writes with its type.
#[rustfmt::skip]
const EXISTING: &[Existing] = &[
    existing(source("acme_thing.s#.blob", THING), ["managed", "acme_thing", "s#"], r#"{"blob": "@"}"#, &["blob"]),
    existing(source("acme_thing.s#.login.word", THING), ["managed", "acme_thing", "s#"], r#"{"login": {"word": "@"}}"#, &["login", "word"]),
    existing(source("acme_thing.s#.url", THING), ["managed", "acme_thing", "s#"], r#"{"admin_password": "@", "url": "a/@"}"#, &[]),
    existing(source("data.acme_lookup.s#.blob", "data \"acme_lookup\" \"s#\" {}"), ["data", "acme_lookup", "s#"], r#"{"blob": "@"}"#, &["blob"]),
    existing(source("random_password.s#.result", PASSWORD), ["managed", "random_password", "s#"], r#"{"length": 9, "result": "@"}"#, &["result"]),
    existing(source("terraform_data.s#.input", KEPT), DATA, INPUT, &["input"]),
    existing(source("terraform_data.s#.output", KEPT), DATA, INPUT, &["input"]),
    existing(source("terraform_data.s#.output", EDITED), DATA, INPUT, &["input"]),
    existing(source("terraform_data.s#.id", EDITED), DATA, r#"{"triggers_replace": ~}"#, &["triggers_replace"]),
    existing(source("\"gone\"", ""), DATA, INPUT, &["input"]),
    existing(source("var.v#", SENSITIVE), DATA, "{}", &[]),
    existing(source("module.m#.out", "variable \"v#\" {}\nmodule \"m#\" {\n  source = \"./m#\"\n  in = var.v#\n}")
        .file("m#/main.tf", "variable \"in\" {\n  sensitive = true\n}\noutput \"out\" {\n  value = var.in\n}"), DATA, "{}", &[]),
];

impl Existing {
    /// `dynamic` spells `~`.
    fn attributes(&self, number: &str, dynamic: &str) -> Value {
        let text = self.attributes.replace('~', dynamic);
        let mut attributes: Value =
            serde_json::from_str(&text.replace('@', &format!("{SECRET}{number}"))).unwrap();
        attributes["id"] = PLAIN.into();
        attributes
    }

    fn header(&self, number: &str) -> Value {
        let [mode, kind, name] = self.address.map(|part| part.replace('#', number));
        json!({"mode": mode, "type": kind, "name": name})
    }

    fn in_state(&self, number: &str) -> Value {
        let steps = self.sensitive.iter();
        let path = Vec::from_iter(steps.map(|name| json!({"type": "get_attr", "value": name})));
        let mut resource = self.header(number);
        resource["instances"] = json!([{
            "attributes": self.attributes(number, r#"{"value": "@", "type": "string"}"#),
            "sensitive_attributes": Vec::from_iter((!path.is_empty()).then_some(path)),
        }]);
        resource
    }

    fn mask(&self) -> Value {
        let names = self.sensitive.iter().rev();
        names.fold(
            json!(!self.sensitive.is_empty()),
            |inner, name| json!({*name: inner}),
        )
    }

    fn in_prior_state(&self, number: &str) -> Value {
        let mut resource = self.header(number);
        resource["values"] = self.attributes(number, "\"@\"");
        resource["sensitive_values"] = self.mask();
        resource
    }

    fn in_plan(&self, number: &str) -> Value {
        let before = self.attributes(number, "\"@\"");
        let mut change = match self.source.main {
            EDITED => json!({
                "actions": ["delete", "create"], "replace_paths": [["triggers_replace"]],
                "after": {"input": "open", "triggers_replace": "open"},
                "after_unknown": {"id": true, "output": true},
            }),
            THING | PASSWORD | KEPT => {
                json!({"actions": ["no-op"], "after": before, "after_sensitive": self.mask()})
            }
            _ => json!({"actions": ["delete"]}),
        };
        (change["before"], change["before_sensitive"]) = (before, self.mask());
        let mut resource = self.header(number);
        resource["change"] = change;
        resource
    }
}

/// [`case`] gives each source this many numbers, of which the first is its own.
const NUMBERS: usize = 9;

fn numbered<T>(items: &[T]) -> impl Iterator<Item = (String, &T)> + Clone {
    (0..)
        .step_by(NUMBERS)
        .map(|number: usize| number.to_string())
        .zip(items)
}

/// The objects as a state and as a saved plan, with a sensitive output in each.
fn files(objects: &[Existing]) -> [(&'static str, Value); 2] {
    let first = existing(
        source("", KEPT),
        ["managed", "terraform_data", "first"],
        "{}",
        &[],
    );
    let all = numbered(objects).chain([(String::new(), &first)]);
    let managed = all
        .clone()
        .filter(|(_, object)| object.address[0] == "managed");
    let outputs = json!({"hidden": {"value": SECRET, "type": "string", "sensitive": true}});
    let variables = numbered(objects).map(|(number, _)| {
        (
            format!("v{number}"),
            json!({"value": format!("{SECRET}{number}")}),
        )
    });
    let state = json!({
        "version": 4, "terraform_version": "1.15.5", "lineage": PLAIN, "serial": 1, "outputs": outputs,
        "resources": Vec::from_iter(all.clone().map(|(number, object)| object.in_state(&number))),
    });
    let resources = Vec::from_iter(all.map(|(number, object)| object.in_prior_state(&number)));
    let plan = json!({
        "format_version": "1.2", "terraform_version": "1.15.5",
        "variables": Value::from_iter(variables.chain([("unset".into(), json!({"value": PLAIN}))])),
        "planned_values": {"outputs": outputs},
        "output_changes": {"hidden": {"actions": ["delete"], "before": SECRET, "before_sensitive": true}},
        "prior_state": {"values": {"outputs": outputs, "root_module": {"resources": resources}}},
        "resource_changes": Vec::from_iter(managed.map(|(number, object)| object.in_plan(&number))),
    });
    [("--state", state), ("--plan", plan)]
}

const SHARING: [&[&str]; 5] = [
    &["link", "infra"],
    &["link", "infra", "--show-sensitive"],
    &["zip", "infra", "--out", "it.zip"],
    &["check", "infra", "--format", "markdown"],
    &["minimise", "infra", "--format", "markdown"],
];

impl Case {
    fn ask(&mut self, words: &[&str]) {
        self.questions
            .push(words.iter().map(|word| word.to_string()).collect());
    }

    /// In text, and for each of the attributes.
    fn ask_about(&mut self, address: &str, attributes: &[&str]) {
        self.ask(&["why", address, "infra"]);
        for attribute in attributes {
            self.ask(&["why", &format!("{address}.{attribute}"), "infra"]);
        }
    }

    fn leaks(&self) -> Vec<String> {
        let questions = self.questions.iter();
        let questions = questions.map(|words| Vec::from_iter(words.iter().map(String::as_str)));
        let found = questions.filter_map(|arguments| {
            let output = self.output(&arguments);
            Some(format!(
                "{arguments:?} {:?}: {}",
                self.flags,
                leak(&output)?
            ))
        });
        found.collect()
    }
}

#[test]
fn no_output_holds_a_secret_of_a_state_or_a_plan() {
    let (mut random, mut leaks) = (Random(5), Vec::new());
    let mut revealed = 0;
    for objects in EXISTING.chunks(3) {
        for (flag, contents) in files(objects) {
            let mut case = case(
                &Vec::from_iter(objects.iter().map(|it| &it.source)),
                &mut random,
            );
            case.sandbox.write("prior.json", contents.to_string());
            case.flags.extend([flag.into(), "prior.json".into()]);
            for (number, object) in numbered(objects) {
                let [mode, kind, _] = object.address;
                let address = format!(
                    "{}{kind}.s{number}",
                    if mode == "data" { "data." } else { "" }
                );
                let attributes = object.attributes(&number, "0");
                case.ask_about(
                    &address,
                    &Vec::from_iter(attributes.as_object().unwrap().keys().map(String::as_str)),
                );
                case.ask(&["eval", &format!("local.s{number}"), "infra"]);
            }
            leaks.extend(case.leaks());
            let shown = case.output(&["check", "infra", "--format", "json", "--show-sensitive"]);
            // The search can fail.
            assert!(shown.contains(PLAIN), "{flag}");
            revealed += usize::from(leak(&shown).is_some());
        }
    }
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
    assert!(revealed >= 7, "{revealed}");
}

#[test]
fn nothing_that_is_shared_holds_any_value_of_a_state_or_a_plan() {
    let mut random = Random(9);
    for objects in EXISTING.chunks(6) {
        for (flag, contents) in files(objects) {
            let mut case = case(
                &Vec::from_iter(objects.iter().map(|it| &it.source)),
                &mut random,
            );
            // The code may read the very file.
            case.sandbox.write("infra/prior.json", contents.to_string());
            case.sandbox.write(
                "infra/reads.tf",
                "locals {\n  read = tonumber(file(\"prior.json\"))\n}\n",
            );
            case.flags.extend([flag.into(), "infra/prior.json".into()]);
            let revealing = ["check", "infra", "--format", "markdown", "--show-sensitive"];
            for arguments in SHARING.into_iter().chain([&revealing[..]]) {
                let output = case.output(arguments);
                let plain = output
                    .lines()
                    .find(|line| line.to_lowercase().contains(&PLAIN.to_lowercase()));
                assert_eq!(leak(&output).or(plain), None, "{arguments:?} {flag}");
            }
        }
    }
}

/// Values that are secret by their name or their form alone.
#[rustfmt::skip]
const LOOKALIKES: &[Source] = &[
    source("local.db#_password", "locals {\n  db#_password = \"@\"\n}"),
    source("var.v#_token", "variable \"v#_token\" {}").file("a#.auto.tfvars", "v#_token = \"@\""),
];

/// The earlier code has the secrets, and the later one has others or none.
#[test]
fn no_output_holds_a_secret_of_a_pretended_apply() {
    let (mut random, mut leaks) = (Random(11), Vec::new());
    let all = Vec::from_iter(SOURCES.iter().chain(LOOKALIKES));
    let mut applied = 0;
    for (position, source) in all.iter().enumerate() {
        let mut case = case(&[source], &mut random);
        let fill = |text: &str| text.replace('#', "0").replace('@', &format!("{SECRET}old"));
        if let Some((path, text)) = source.file {
            case.sandbox
                .write(&format!("old/infra/{}", fill(path)), fill(text));
        }
        let resource = |name: &str, value: &str| {
            format!(
                "resource \"terraform_data\" \"{name}\" {{\n  input = [{value}]\n  triggers_replace = {value}\n}}\n"
            )
        };
        let value = fill(source.expression);
        let mut computed = random.pick(FUNCTIONS).replace('@', &value);
        // Nothing marks these, so only their very text is hidden.
        if position >= SOURCES.len() {
            computed = format!("\"a-${{{value}}}\"");
        }
        let earlier = [
            &fill(source.main),
            "\nvariable \"unset\" {}\n",
            &resource("a", &value),
            &resource("b", &computed),
        ];
        case.sandbox.write("old/infra/main.tf", earlier.concat());
        case.sandbox
            .write("old/infra/pass.tftpl", "${upper(given)}");
        let later = resource("a", "\"open\"") + &resource("b", "terraform_data.a.id");
        if position >= SOURCES.len() || (position % 2 == 0 && source.flags.is_empty()) {
            std::fs::remove_dir_all(case.sandbox.dir.join("infra")).unwrap();
        }
        case.sandbox.write("infra/later.tf", later);
        case.flags.extend(["--before".into(), "old/infra".into()]);
        case.questions.clear();
        case.ask(&[
            "check",
            "infra",
            "--format",
            ["text", "html", "sarif"][position % 3],
        ]);
        case.ask(&["check", "infra", "--format", "json"]);
        case.ask_about("terraform_data.b", &["output"]);
        case.ask(SHARING[position / 2 % 4]);
        leaks.extend(case.leaks());
        let shown = case.output(&["check", "infra", "--format", "json", "--show-sensitive"]);
        applied += usize::from(shown.contains(&format!("{SECRET}old")));
    }
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
    // The search can fail: these are the sources whose earlier value a change shows when asked to.
    assert!(applied >= 15, "{applied}");
}

#[test]
fn a_repair_and_a_change_hide_what_only_the_prior_knows_for_secret() {
    let main = format!(
        "{}\nvariable \"db_password\" {{}}\n\
         resource \"terraform_data\" \"first\" {{}}\n\
         resource \"terraform_data\" \"new\" {{}}\n\
         resource \"terraform_data\" \"each\" {{\n  \
           for_each = toset([terraform_data.new.id, var.db_password])\n  \
           input = terraform_data.s0.input\n}}\n",
        KEPT.replace('#', "0")
    );
    let sandbox = Sandbox::new(&[("main.tf", &main)]);
    for (flag, mut contents) in files(&EXISTING[5..6]) {
        if flag == "--plan" {
            contents["variables"]["db_password"] = json!({"value": SECRET});
            contents["errored"] = true.into();
        }
        sandbox.write("prior.json", contents.to_string());
        for command in [
            &["fix", "--diff", "--unsafe-fixes"][..],
            &["check"],
            &["why", "terraform_data.s0.input"],
        ] {
            let run = sandbox.run(&[command, &[flag, "prior.json"]].concat());
            let all = run.out + &run.err;
            assert!(run.status != 2 && all.contains("terraform_data"), "{all}");
            assert_eq!(leak(&all), None, "{command:?} {flag}");
        }
    }
}
