//! The providers of a run: their releases, their settings, and the facts for each block.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use foreknown_base::Engine;
use foreknown_providers::facts::{Formula, Kind};
use foreknown_providers::{Fidelity, Lookup, Release, Schema, Settings};
use foreknown_report::{Need, ProviderUse};
use foreknown_value::{Doubt, Key, Origin, Site, Type};

use super::decoder::Decoder;
use super::planner::Model;
use super::releases::{caveat, provider_use, wishes};
use super::{Facts, Planner, findings};
use crate::config::{Declared, Mode, Resource};
use crate::expr::Evaluator;
use crate::expr::hint;
use crate::run::Run;
use crate::{Blame, Problem, SourceFile};

/// A provider that the configuration uses.
#[derive(Clone, Debug)]
pub(crate) struct Requirement {
    /// The last part of its source, such as `google-beta`; `terraform` for the built-in one.
    pub name: Rc<str>,
    /// In lower case and without the default host, such as `hashicorp/google-beta`.
    pub source: Rc<str>,
    /// Every module's version constraint on it.
    pub constraints: Vec<(String, Site)>,
}

/// The providers of one run, each at its release. They are numbered as the requirements were.
pub(crate) struct Providers {
    engine: Engine,
    facts: Rc<RefCell<Facts>>,
    chosen: Vec<(Requirement, Rc<Release>)>,
    problems: Vec<Problem>,
    needs: RefCell<BTreeSet<String>>,
    /// By provider, whether its facts were asked for.
    consulted: Vec<Cell<bool>>,
    /// Why each file that failed did.
    failures: RefCell<BTreeSet<String>>,
}

/// What the providers have to say once the run is over.
#[derive(Default)]
pub(crate) struct Account {
    pub uses: Vec<ProviderUse>,
    pub needs: Vec<Need>,
    pub problems: Vec<Problem>,
    /// The providers in use for which there are no facts.
    pub guessed: Vec<String>,
}

impl Providers {
    pub fn new(
        run: &Run,
        facts: Rc<RefCell<Facts>>,
        requirements: Vec<Requirement>,
        lock_file: Option<&SourceFile>,
    ) -> Providers {
        let unreadable = facts.borrow_mut().0.set_schemas(&run.workspace.schemas);
        let mut problems: Vec<Problem> = (unreadable.iter())
            .map(|why| {
                let detail = format!("It is left out, because {why}. Make one with `terraform providers schema -json`.");
                Problem::warning("An added schema cannot be read", detail, None)
            })
            .collect();
        let consulted = vec![Cell::new(false); requirements.len()];
        let chosen = requirements.into_iter().map(|requirement| {
            let wishes = wishes(run, &requirement, lock_file, &mut problems);
            let release = facts.borrow().0.release(&requirement.source, &wishes);
            (requirement, Rc::new(release))
        });
        Providers {
            engine: run.engine,
            chosen: chosen.collect(),
            facts,
            problems,
            needs: RefCell::default(),
            consulted,
            failures: RefCell::default(),
        }
    }

    /// Evaluates a `provider` block, but for `alias`, `version` and `for_each`. When the engine is
    /// `validating`, every variable is unknown.
    pub fn configure(
        &self,
        provider: usize,
        block: &Declared,
        evaluator: &mut Evaluator,
        validating: bool,
    ) -> Settings {
        let (requirement, release) = &self.chosen[provider];
        let address = format!("provider.{}", requirement.name);
        let mut decoder = Decoder::new(
            evaluator,
            block,
            Kind::Settings,
            &requirement.name,
            &address,
            release,
        );
        decoder.validating = validating;
        let settings = match self.schema(provider, Kind::Settings, "") {
            Lookup::Found(schema) => decoder.decode(&schema),
            _ => decoder.decode_open(),
        };
        let entries = settings.entries().unwrap_or_default().iter();
        for (name, value) in
            entries.filter(|(_, value)| !validating && value.doubt() == Some(Doubt::Unknown))
        {
            let detail = format!(
                "The {} provider's `{name}` is known only after apply, so the provider has to plan without it.",
                requirement.name
            );
            let site = block
                .argument(name)
                .map_or(block.header(), |argument| argument.site());
            let note = Problem::note("A provider setting is unknown", detail, site);
            evaluator.problems.push(note.blaming(Blame::unknown(value)));
        }
        let settings = Settings(Some(settings));
        let header = Site {
            file: block.file.id,
            ..evaluator.site(block.block().header)
        };
        let refusal = release.refusal(&settings).filter(|_| !validating);
        let problem = refusal.and_then(|finding| findings::problem(finding, block, header));
        evaluator.problems.extend(problem);
        settings
    }

    /// Prepares to plan a block's instances in all instances of its module. `address` is
    /// `module.vpc.aws_subnet.private`. For a type without facts, `mentioned` gives the attribute
    /// names that the configuration may read from it, at any depth.
    pub fn planner(
        &self,
        provider: usize,
        resource: &Resource,
        address: Rc<str>,
        mentioned: &dyn Fn() -> Vec<Key>,
    ) -> Planner {
        let release = &self.chosen[provider].1;
        let kind = match resource.mode {
            Mode::Managed => Kind::Resource,
            Mode::Data => Kind::Data,
            Mode::Ephemeral => Kind::Ephemeral,
        };
        let open = |lack| Model::Open {
            mentioned: mentioned(),
            lack,
        };
        let missing = |reason: String| open(Some(Origin::Missing(reason.into())));
        let mut problem = None;
        let model = match self.schema(provider, kind, &resource.type_name) {
            Lookup::Found(schema) if release.is_certain() => Model::Facts(schema),
            Lookup::Found(schema) => Model::Facts(schema.with_extras(mentioned())),
            Lookup::Unmeasured | Lookup::Failed(_) => open(None),
            Lookup::Needs(_) => missing(format!(
                "the facts for `{}` are not loaded yet",
                resource.type_name
            )),
            Lookup::Absent => {
                problem = self.no_such_type(provider, kind, resource);
                match release.is_certain() {
                    true => open(Some(Origin::Error)),
                    false => missing(format!("the facts do not have `{}`", resource.type_name)),
                }
            }
        };
        Planner::new(release.clone(), kind, address, model, problem)
    }

    fn no_such_type(&self, provider: usize, kind: Kind, resource: &Resource) -> Option<Problem> {
        let (requirement, release) = &self.chosen[provider];
        let (summary, noun) = match kind {
            Kind::Data => ("Invalid data source", "data source"),
            Kind::Ephemeral => ("Invalid ephemeral resource", "ephemeral resource"),
            _ => ("Invalid resource type", "resource type"),
        };
        if release.fidelity == Fidelity::Subset {
            return None;
        }
        let names = match self.noted(self.facts.borrow().0.type_names(release, kind)) {
            Lookup::Found(names) => names,
            _ => Vec::new(),
        };
        let owner = match &release.facts {
            Some(version) => format!("{} {version}", requirement.name),
            None => format!("The {} provider", requirement.name),
        };
        let hint = hint(&resource.type_name, names.iter().map(String::as_str));
        let detail = format!("{owner} has no {noun} `{}`.{hint}", resource.type_name);
        let report = if release.is_certain() {
            Problem::error
        } else {
            Problem::warning
        };
        Some(report(summary, detail, resource.declared.header()))
    }

    /// For a resource that a paste does not declare: the attribute's type, if its provider leaves
    /// it unknown until apply. Without facts that is `id` alone.
    pub fn computed_type(&self, provider: usize, type_name: &str, attribute: &str) -> Option<Type> {
        let Lookup::Found(schema) = self.schema(provider, Kind::Resource, type_name) else {
            return (attribute == "id").then_some(Type::String);
        };
        let slot = schema.slot(attribute)?;
        let is_unknown = matches!(slot.about.unset, Formula::Unknown | Formula::Unmeasured)
            || *self.chosen[provider].1.provider == *"terraform";
        // What can be set may be, in the part that the paste leaves out.
        let is_computed = slot.about.computed && (!slot.about.optional || attribute == "id");
        (is_computed && is_unknown).then(|| slot.ty.clone())
    }

    fn schema(&self, provider: usize, kind: Kind, type_name: &str) -> Lookup<Rc<Schema>> {
        self.consulted[provider].set(true);
        let release = &self.chosen[provider].1;
        self.noted((self.facts.borrow_mut().0).schema(release, kind, type_name, self.engine))
    }

    fn noted<T>(&self, lookup: Lookup<T>) -> Lookup<T> {
        match &lookup {
            Lookup::Needs(file) => _ = self.needs.borrow_mut().insert(file.clone()),
            Lookup::Failed(why) => _ = self.failures.borrow_mut().insert(why.clone()),
            _ => {}
        }
        lookup
    }

    pub fn account(&self) -> Account {
        let mut problems = self.problems.clone();
        let all = self.chosen.iter().zip(&self.consulted);
        problems.extend(
            all.filter_map(|(chosen, consulted)| caveat(chosen).filter(|_| consulted.get())),
        );
        problems.extend(self.failures.borrow().first().map(|why| {
            let detail = format!("{why}. What the configuration does not set is assumed unknown.");
            Problem::note("Provider facts could not be loaded", detail, None)
        }));
        let needs: Vec<Need> = (self.needs.borrow().iter().cloned())
            .map(|file| Need::Facts { file })
            .collect();
        if !needs.is_empty() {
            let detail = "Until they are, foreknown cannot tell what the resources plan.";
            problems.push(Problem::inconclusive(
                "Provider facts are not loaded yet",
                detail,
                None,
            ));
        }
        let listed = self
            .chosen
            .iter()
            .filter(|(_, release)| *release.provider != *"terraform");
        let has_failed = !self.failures.borrow().is_empty();
        let mut guessed = Vec::new();
        for ((requirement, release), consulted) in self.chosen.iter().zip(&self.consulted) {
            if consulted.get() && (has_failed || release.fidelity == Fidelity::None) {
                guessed.push(requirement.name.to_string());
            }
        }
        Account {
            guessed,
            uses: listed.map(provider_use).collect(),
            needs,
            problems,
        }
    }
}
