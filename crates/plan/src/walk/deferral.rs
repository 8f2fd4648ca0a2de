//! Whether a data source must wait for apply because something that it depends on will be created.

use std::cell::RefCell;
use std::rc::Rc;

use foreknown_base::behaviour;
use foreknown_value::{Cause, Deferral, Site, StepKind};
use rustc_hash::FxHashMap;

use super::Walk;
use crate::config::{LinkRole, Mode, Resource};
use crate::graph::Vertex;

/// The opaque input that decides whether a change happens; `None` if it is certain.
type OnlyIf = Option<Rc<str>>;

/// The resources that the plan creates.
#[derive(Default)]
pub(super) struct Changes {
    /// In one module instance, or with `None` in any.
    created: FxHashMap<(Vertex, Option<u32>), OnlyIf>,
    ancestors: RefCell<FxHashMap<Vertex, Rc<[Vertex]>>>,
}

impl Changes {
    pub fn add(&mut self, vertex: Vertex, instance: u32, only_if: OnlyIf) {
        for key in [(vertex, Some(instance)), (vertex, None)] {
            let known = self.created.entry(key).or_insert_with(|| only_if.clone());
            if only_if.is_none() {
                *known = None;
            }
        }
    }
}

pub(super) struct Waits {
    pub cause: Cause,
    pub only_if: OnlyIf,
}

struct Search<'a> {
    walk: &'a Walk,
    /// The data source's module instance.
    instance: u32,
    found: Option<Waits>,
}

impl Walk {
    pub(super) fn deferral(
        &self,
        instance: u32,
        vertex: Vertex,
        resource: &Resource,
    ) -> Option<Waits> {
        let (setup, engine) = (&self.setup, self.setup.run.engine);
        let mut search = Search {
            walk: self,
            instance,
            found: None,
        };
        let (node, item) = setup.graph.place(vertex);
        search.depends_on(instance, item, false);
        let mut called = self.instance(instance);
        while let (Some(caller), Some((_, call))) =
            (called.parent, setup.tree.nodes[called.node].parent)
        {
            search.depends_on(caller, call, true);
            called = self.instance(caller);
        }
        if engine.has(behaviour::DATA_WAITS_FOR_REFERENCES) {
            let links = &setup.module(node).links[item];
            for link in links
                .links
                .iter()
                .filter(|link| link.role != LinkRole::DependsOn)
            {
                search.consider(
                    &[setup.graph.vertex(node, link.target)],
                    instance,
                    link.site,
                    |target| Deferral::Reference { target },
                );
            }
            for left_out in links
                .left_out
                .iter()
                .filter(|left_out| left_out.type_name.is_some())
            {
                search.accept(
                    Deferral::Reference {
                        target: left_out.address.clone(),
                    },
                    instance,
                    left_out.site,
                    None,
                );
            }
        }
        if let Some((file, rule)) = resource
            .rules("precondition")
            .chain(resource.rules("postcondition"))
            .next()
        {
            search.consider(
                &self.ancestors(vertex),
                instance,
                crate::config::site(file, rule.header),
                |target| Deferral::Condition { target },
            );
        }
        search.found
    }

    fn ancestors(&self, vertex: Vertex) -> Rc<[Vertex]> {
        let mut known = self.changes.ancestors.borrow_mut();
        let find = || {
            let ancestors = self.setup.graph.managed_ancestors(&self.setup.tree, vertex);
            self.setup.run.spend(ancestors.len() as u64);
            ancestors.into()
        };
        known.entry(vertex).or_insert_with(find).clone()
    }
}

impl Search<'_> {
    /// The `depends_on` of one item. For a data source a resource counts alone, and anything else
    /// stands for all the resources that it depends on. For a module call, a resource does too.
    fn depends_on(&mut self, instance: u32, item: usize, through_resources: bool) {
        let (walk, setup) = (self.walk, &self.walk.setup);
        let node = walk.instance(instance).node;
        let module = setup.module(node);
        let holder = || {
            Rc::<str>::from(
                walk.static_address(instance, format_args!("{}", module.items[item].address())),
            )
        };
        for link in module.links[item]
            .links
            .iter()
            .filter(|link| link.role == LinkRole::DependsOn)
        {
            let target = setup.graph.target(&setup.tree, node, link);
            let written = || {
                walk.static_address(
                    instance,
                    format_args!("{}", module.items[link.target].address()),
                )
                .into()
            };
            let reason = |_| Deferral::DependsOn {
                holder: holder(),
                target: written(),
            };
            self.consider(&[target], instance, link.site, reason);
            if through_resources || setup.graph.mode(&setup.tree, target).is_none() {
                self.consider(&walk.ancestors(target), instance, link.site, reason);
            }
            if !setup.run.engine.has(behaviour::DATA_WAITS_FOR_REFERENCES) {
                self.accept(reason("".into()), instance, link.site, None);
            } else if setup.tree.nodes[node].missing_child(link.target).is_some() {
                let only_if = format!("what {} creates", written());
                self.accept(reason("".into()), instance, link.site, Some(only_if.into()));
            }
        }
        for left_out in module.links[item]
            .left_out
            .iter()
            .filter(|left_out| left_out.role == LinkRole::DependsOn)
        {
            self.accept(
                Deferral::DependsOn {
                    holder: holder(),
                    target: left_out.address.clone(),
                },
                instance,
                left_out.site,
                None,
            );
        }
    }

    fn consider(
        &mut self,
        targets: &[Vertex],
        at: u32,
        site: Site,
        reason: impl Fn(Rc<str>) -> Deferral,
    ) {
        let (walk, setup) = (self.walk, &self.walk.setup);
        for &target in targets {
            if self.is_settled() || !setup.run.spend(1) {
                return;
            }
            if setup.graph.mode(&setup.tree, target) != Some(Mode::Managed) {
                continue;
            }
            // Within the data source's own module, only its own instance counts.
            let (node, item) = setup.graph.place(target);
            let within = (node == walk.instance(self.instance).node).then_some(self.instance);
            if let Some(only_if) = walk.changes.created.get(&(target, within)) {
                let address = format!(
                    "{}{}",
                    setup.tree.nodes[node].prefix,
                    setup.module(node).items[item].address()
                );
                self.accept(reason(address.into()), at, site, only_if.clone());
            }
        }
    }

    fn is_settled(&self) -> bool {
        self.found
            .as_ref()
            .is_some_and(|found| found.only_if.is_none())
    }

    fn accept(&mut self, reason: Deferral, at: u32, site: Site, only_if: OnlyIf) {
        if !self.is_settled() && (self.found.is_none() || only_if.is_none()) {
            let cause = Cause::new(
                StepKind::Defers(reason),
                Site { module: at, ..site },
                None,
                Vec::new(),
            );
            self.found = Some(Waits { cause, only_if });
        }
    }
}
