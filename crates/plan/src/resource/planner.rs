//! The instances of one block.

use std::cell::RefCell;
use std::rc::Rc;

use foreknown_providers::facts::Kind;
use foreknown_providers::{FileText, Instance, Origins, Release, Schema, Settings};
use foreknown_value::{Cause, Deferral, Doubt, Key, Marks, Origin, StepKind, Type, Value};

use super::decoder::Decoder;
use super::{findings, open};
use crate::Problem;
use crate::config::Resource;
use crate::expr::Evaluator;
use crate::files::Content;
use crate::run::Run;

/// What all instances of one block share.
pub(crate) struct Planner {
    release: Rc<Release>,
    kind: Kind,
    address: Rc<str>,
    model: Model,
    /// About the block's type.
    problem: Option<Problem>,
    /// For the module instance that was planned last.
    origins: RefCell<Option<Rc<Origins>>>,
}

pub(super) enum Model {
    Facts(Rc<Schema>),
    /// Without a schema, an object has what is written in it and what is read from it.
    Open {
        mentioned: Vec<Key>,
        /// Why what is not written is undetermined. Otherwise it is guessed.
        lack: Option<Origin>,
    },
}

pub(crate) struct Request<'a> {
    /// `None` where no block configures the provider.
    pub provider: Option<&'a Settings>,
    /// With every key, such as `module.vpc["a"].data.aws_ami.base[0]`: for naming opaque values.
    pub address: &'a str,
    /// Why a data source must wait for apply, whatever its arguments are. A `Defers` step.
    pub deferral: Option<&'a Cause>,
    /// The `id` of an `import` block for this instance.
    pub import_id: Option<&'a Value>,
}

pub(crate) struct Planned {
    /// An object, with a cause on every unknown in it.
    pub value: Value,
    pub kind: Kind,
    /// The arguments and nested blocks that it was planned from, as an object.
    pub config: Value,
    /// A data source that is read during apply.
    pub deferred: bool,
    /// The attributes of a data source that were given their usual answer.
    pub usual: Vec<Key>,
}

impl Planner {
    pub(super) fn new(
        release: Rc<Release>,
        kind: Kind,
        address: Rc<str>,
        model: Model,
        problem: Option<Problem>,
    ) -> Planner {
        Planner {
            release,
            kind,
            address,
            model,
            problem,
            origins: RefCell::default(),
        }
    }

    /// The check that the engine makes of each block, even one with no instances, while every
    /// variable and resource is unknown. Its errors are not repeated by [`Planner::plan`]'s caller.
    pub fn validate(&self, resource: &Resource, evaluator: &mut Evaluator) {
        evaluator.problems.extend(self.problem.clone());
        self.decode(resource, evaluator, true);
    }

    /// The type of an instance; dynamic without facts.
    pub fn instance_type(&self) -> Type {
        match &self.model {
            Model::Facts(schema) if self.release.is_certain() => schema.ty.clone(),
            _ => Type::Dynamic,
        }
    }

    pub fn plan(
        &self,
        resource: &Resource,
        request: &Request,
        evaluator: &mut Evaluator,
    ) -> Planned {
        let earlier = evaluator.problems.len();
        let config = self.decode(resource, evaluator, false);
        let is_sound = !evaluator.problems[earlier..].iter().any(Problem::is_error);
        let origins = self.origins(resource, evaluator);
        let deferral = self.deferral(resource, request, &config, evaluator);
        let mut usual = Vec::new();
        let mut value = match &self.model {
            Model::Open { mentioned, lack } => {
                evaluator.run.spend(mentioned.len() as u64);
                open::complete(&config, resource.declared.body(), mentioned, &|path| {
                    let ty = if path == "id" {
                        Type::String
                    } else {
                        Type::Dynamic
                    };
                    match (lack, &deferral) {
                        (Some(lack), _) => {
                            Value::undetermined(ty, Cause::origin(lack.clone(), origins.site))
                        }
                        (None, Some((doubt, why))) => origins.deferred(path, &ty, doubt, why),
                        _ if self.kind == Kind::Resource && request.import_id.is_none() => {
                            origins.unknown(path, &ty, path != "id")
                        }
                        _ => Value::opaque(ty, &format!("{}.{path}", request.address)),
                    }
                })
            }
            Model::Facts(schema) => {
                let defaults = Settings::default();
                let instance = Instance {
                    engine: evaluator.run.engine,
                    release: &self.release,
                    settings: request.provider.unwrap_or(&defaults),
                    kind: self.kind,
                    type_name: &resource.type_name,
                    schema,
                    config: &config,
                    origins: &origins,
                    address: request.address,
                    import_id: request.import_id,
                    deferral: deferral.as_ref(),
                };
                let (value, found) = match self.kind {
                    Kind::Data if deferral.is_none() => {
                        let run = evaluator.run;
                        let answer = instance.answer(&|path| {
                            run.secrecy.note_read(origins.site, &run.resolve(path));
                            file_text(run, path)
                        });
                        usual = answer.usual;
                        (answer.value, answer.failure.into_iter().collect())
                    }
                    Kind::Resource => (instance.plan(), instance.findings()),
                    _ => (instance.plan(), Vec::new()),
                };
                let found = found.into_iter().filter(|_| is_sound);
                let problems = found.filter_map(|finding| {
                    findings::problem(finding, &resource.declared, origins.site)
                });
                evaluator.problems.extend(problems);
                evaluator.run.secrecy.with_copies_private(value, &config)
            }
        };
        if self.kind == Kind::Ephemeral {
            let origin = Cause::origin(Origin::Declared(self.address.clone()), origins.site);
            value = value.with_marks(&Marks::ephemeral(Some(origin)));
        }
        let deferred = deferral.is_some_and(|(doubt, _)| doubt != Doubt::Undetermined);
        Planned {
            value,
            kind: self.kind,
            config,
            deferred: deferred && self.kind == Kind::Data,
            usual,
        }
    }

    /// An instance as a report shows it: without the attributes that were only `mentioned`.
    pub fn shown(&self, value: &Value) -> Value {
        match &self.model {
            Model::Facts(_) if self.release.is_certain() => value.clone(),
            Model::Facts(schema) => schema.without_extras(value),
            Model::Open { .. } => open::without_guesses(value, &self.address),
        }
    }

    fn decode(&self, resource: &Resource, evaluator: &mut Evaluator, validating: bool) -> Value {
        let (declared, type_name) = (&resource.declared, &resource.type_name);
        if let Model::Facts(schema) = &self.model {
            evaluator.run.secrecy.note_schema(type_name, schema);
        }
        let mut decoder = Decoder::new(
            evaluator,
            declared,
            self.kind,
            type_name,
            &self.address,
            &self.release,
        );
        decoder.validating = validating;
        match &self.model {
            Model::Facts(schema) => decoder.decode(schema),
            Model::Open { .. } => decoder.decode_open(),
        }
    }

    fn origins(&self, resource: &Resource, evaluator: &Evaluator) -> Rc<Origins> {
        let mut site = evaluator.site(resource.declared.block().header);
        site.file = resource.declared.file.id;
        let mut last = self.origins.borrow_mut();
        last.take_if(|origins| origins.site != site);
        last.get_or_insert_with(|| Rc::new(Origins::new(self.address.clone(), site)))
            .clone()
    }

    /// Why a data source or an ephemeral resource waits for apply, and how sure that is.
    fn deferral(
        &self,
        resource: &Resource,
        request: &Request,
        config: &Value,
        evaluator: &Evaluator,
    ) -> Option<(Doubt, Cause)> {
        if self.kind == Kind::Resource {
            return None;
        }
        let doubts = config
            .entries()?
            .iter()
            .filter_map(|(name, value)| Some((name, value, value.doubt()?)));
        // One certain unknown defers it, whatever the other arguments are.
        let argument = doubts.min_by_key(|(_, value, doubt)| {
            (!value.has_certain_unknown(), *doubt != Doubt::Undetermined)
        });
        // An unknown argument is named first, since dropping a `depends_on` would not help then.
        match (argument, request.deferral) {
            (Some((name, value, doubt)), waits) if waits.is_none() || doubt == Doubt::Unknown => {
                let mut site = self.origins(resource, evaluator).site;
                let declared = &resource.declared;
                let block = || {
                    declared
                        .blocks()
                        .find(|(_, block)| block.kind.text == *name || block.label(0) == Some(name))
                };
                let place = (declared
                    .argument(name)
                    .map(|argument| (argument.file, argument.attribute.span)))
                .or_else(|| block().map(|(file, block)| (file, block.header)));
                if let Some((file, span)) = place {
                    (site.file, site.start, site.end) = (file, span.start, span.end);
                }
                let kind = StepKind::Defers(Deferral::Argument(name.clone()));
                Some((
                    doubt,
                    Cause::new(kind, site, Some(value.clone()), value.causes()),
                ))
            }
            (_, waits) => waits.map(|why| (Doubt::Unknown, why.clone())),
        }
    }
}

fn file_text(run: &Run, path: &str) -> FileText {
    match run.files.read(&run.resolve(path)) {
        Content::Text(text) => FileText::Text(text),
        // A state file is rarely kept with the code, so its absence counts only when asked to be strict.
        Content::Missing if run.workspace.strict => FileText::Missing,
        _ => FileText::Unavailable,
    }
}
