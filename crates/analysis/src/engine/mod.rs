//! Which engine, and which of its workspaces, a configuration is planned with.

mod releases;
mod surroundings;
mod version_file;

use foreknown_base::{Constraint, Engine, Flavour, Product, behaviour};

use foreknown_plan::{Plan, Session};
use foreknown_report::{Code, Diagnostic, Severity, Workspace};

use crate::Options;
use surroundings::Surroundings;
use version_file::{Pin, Wish};

/// Each choice may load other modules, which have constraints of their own.
const MAX_CHOICES: usize = 3;

/// The plan, and what there is to say about the choice of its engine.
///
/// What was chosen is set in the plan's workspace, so that trials and links keep it.
pub(crate) fn plan(
    session: &mut Session,
    workspace: &Workspace,
    options: Options,
) -> (Plan, Option<Diagnostic>) {
    let around = Surroundings {
        workspace,
        host: session.files.clone(),
    };
    let mut workspace = workspace.clone();
    if workspace.selected_workspace.is_none() {
        workspace.selected_workspace = around.selected_workspace();
    }
    if let Some(prior) = &session.prior
        && prior.saved.is_some()
        && workspace.engine.is_none()
    {
        workspace.engine = prior.engine.map(|engine| engine.to_string());
    }
    if let Some(setting) = &workspace.engine {
        let (engine, note) = read_setting(setting);
        return (
            session.plan(workspace.into(), engine, options.tracing()),
            note,
        );
    }
    let mut plan_with = |engine: Engine| {
        let mut workspace = workspace.clone();
        if engine != Engine::default() {
            workspace.engine = Some(engine.to_string());
        }
        session.plan(workspace.into(), engine, options.tracing())
    };
    let mut clues = Clues::gather(&around);
    let mut choice = clues.choose();
    let mut plan = plan_with(choice.engine);
    for _ in 1..MAX_CHOICES {
        clues.learn_from(&plan);
        choice = clues.choose();
        if choice.engine == plan.engine() {
            break;
        }
        plan = plan_with(choice.engine);
    }
    if refusals_of_syntax(&plan) > 0
        && let Some(later) = clues.later_than(&choice)
    {
        let other = plan_with(later.engine);
        if refusals_of_syntax(&other) < refusals_of_syntax(&plan) {
            return (other, later.note());
        }
    }
    (plan, choice.note())
}

fn refusals_of_syntax(plan: &Plan) -> usize {
    let errors = plan.diagnostics.iter().filter(|found| found.is_error());
    errors.filter(|it| it.message.depends_on_release()).count()
}

fn read_setting(setting: &str) -> (Engine, Option<Diagnostic>) {
    match setting.parse::<Engine>() {
        Ok(engine) if engine.is_newer_than_table() => {
            let summary = "A newer engine than foreknown knows";
            let note =
                Diagnostic::new(Severity::Note, Code::EngineChoice, summary, too_new(engine));
            (engine, Some(note))
        }
        Ok(engine) => (engine, None),
        Err(fault) => {
            let detail = format!("{fault}. {} is used instead.", Engine::default().title());
            let warning = Diagnostic {
                inconclusive: true,
                ..Diagnostic::new(
                    Severity::Warning,
                    Code::EngineChoice,
                    "Unknown engine",
                    detail,
                )
            };
            (Engine::default(), Some(warning))
        }
    }
}

fn too_new(engine: Engine) -> String {
    format!(
        "{} is newer than any release that foreknown knows, and is treated as the newest.",
        engine.title()
    )
}

/// What a configuration says about its engine.
struct Clues {
    /// From the nearest version file that names each product, the nearest first.
    pins: Vec<Pin>,
    is_locked_by_opentofu: bool,
    has_tofu_files: bool,
    /// A module has nothing that Terraform reads.
    needs_opentofu: bool,
    required: Constraint,
}

struct Choice {
    engine: Engine,
    /// Clauses; none if nothing spoke against the default.
    reasons: Vec<String>,
}

impl Clues {
    fn gather(around: &Surroundings) -> Clues {
        Clues {
            pins: version_file::nearest(around),
            is_locked_by_opentofu: around.is_locked_by_opentofu(),
            has_tofu_files: false,
            needs_opentofu: false,
            required: Constraint::default(),
        }
    }

    fn learn_from(&mut self, plan: &Plan) {
        // Such a release passes over the constraints that led to it.
        if !plan.engine().has(behaviour::LANGUAGE_BLOCK) {
            self.required = Constraint::default();
        }
        for node in plan.nodes() {
            let listing = plan.listing(&node.module.folder);
            let has = |endings: [&str; 2]| {
                let mut names = listing.files.iter().filter(|name| !name.starts_with('.'));
                names.any(|name| endings.iter().any(|ending| name.ends_with(ending)))
            };
            if has([".tofu", ".tofu.json"]) {
                // A shared module may carry both kinds, for either engine.
                self.has_tofu_files |= node.parent.is_none();
                self.needs_opentofu |= !has([".tf", ".tf.json"]);
            }
            for text in node.module.engine_constraints() {
                if let Ok(constraint) = Constraint::parse(text, Flavour::Module) {
                    self.required = std::mem::take(&mut self.required).and(constraint);
                }
            }
        }
    }

    /// With the reason for OpenTofu, unless that is a version file.
    fn product(&self) -> (Product, Option<&'static str>) {
        let reason = if self.has_tofu_files || self.needs_opentofu {
            Some("the configuration has `.tofu` files")
        } else if self.is_locked_by_opentofu {
            Some("OpenTofu wrote the lock file")
        } else {
            None
        };
        let is_pinned = |product| self.pins.iter().any(|pin| pin.product == product);
        let is_only_terraform = is_pinned(Product::Terraform) && !is_pinned(Product::OpenTofu);
        if self.needs_opentofu || (reason.is_some() && !is_only_terraform) {
            return (Product::OpenTofu, reason);
        }
        let nearest = self.pins.first().map(|pin| pin.product);
        (nearest.unwrap_or(Product::Terraform), None)
    }

    fn choose(&self) -> Choice {
        let (product, reason) = self.product();
        let mut reasons: Vec<String> = reason.into_iter().map(String::from).collect();
        let usual = Engine::newest_measured(product);
        let pin = self.pins.iter().find(|pin| pin.product == product);
        reasons.extend(pin.map(Pin::clause));
        let allowed = match pin.map(|pin| &pin.wish) {
            Some(&Wish::Exactly(engine)) => return Choice { engine, reasons },
            Some(Wish::Newest(wanted)) => {
                releases::preferred(product, &wanted.clone().and(self.required.clone()))
                    .or_else(|| releases::preferred(product, wanted))
            }
            Some(Wish::Oldest) => releases::oldest(product, &self.required),
            Some(Wish::Unread) | None => releases::preferred(product, &self.required),
        };
        let engine = allowed.unwrap_or(usual);
        if engine != usual && !self.required.is_empty() {
            reasons.push(format!("`required_version` is `{}`", self.required));
        }
        Choice { engine, reasons }
    }

    /// The newest release that is modelled and allowed, if no version file says otherwise.
    fn later_than(&self, choice: &Choice) -> Option<Choice> {
        let product = choice.engine.product;
        let is_pinned = self.pins.iter().any(|pin| pin.product == product);
        let engine = releases::newest(product, &self.required)?;
        if is_pinned || engine <= choice.engine {
            return None;
        }
        let mut reasons = choice.reasons.clone();
        reasons.push(format!("it uses what {} lacks", choice.engine.title()));
        Some(Choice { engine, reasons })
    }
}

impl Choice {
    fn note(&self) -> Option<Diagnostic> {
        if self.reasons.is_empty() {
            return None;
        }
        let mut detail = format!(
            "{} {} is modelled, since {}.",
            self.engine.product.title(),
            self.engine.version(),
            self.reasons.join(" and ")
        );
        if self.engine.is_newer_than_table() {
            detail = format!("{detail} {}", too_new(self.engine));
        }
        let summary = "The configuration chose the engine";
        Some(Diagnostic::new(
            Severity::Note,
            Code::EngineChoice,
            summary,
            detail,
        ))
    }
}
