//! The order of evaluation. Each item of each node is a vertex, and so is the end of each node.

use foreknown_base::Mode;
use foreknown_diagnostics::{
    Diagnostic, Diagnostics, LabelKind, ProviderMessage, ReferenceMessage, Stage,
};
use rustc_hash::FxHashSet;

use crate::module::{AddressExpr, Item, Link, LinkRole, Resource};
use crate::tree::{ProviderChoice, Tree};

pub type Vertex = usize;

pub struct Graph {
    /// By node, its first vertex; then the number of vertices.
    starts: Vec<Vertex>,
    /// By vertex, what it must come after.
    pub after: Vec<Vec<Vertex>>,
    pub order: Vec<Vertex>,
    pub in_cycle: Vec<bool>,
}

impl Graph {
    pub fn new(tree: &Tree, diagnostics: &mut Diagnostics) -> Graph {
        let (mut starts, mut count) = (vec![0], 0);
        for node in &tree.nodes {
            count += node.module.items.len() + 1;
            starts.push(count);
        }
        let mut graph = Graph {
            starts,
            after: vec![Vec::new(); count],
            order: Vec::new(),
            in_cycle: vec![false; count],
        };
        for node in 0..tree.nodes.len() {
            graph.connect(tree, node, diagnostics);
        }
        for group in groups_in_order(&graph.after) {
            if group.len() > 1 || graph.after[group[0]].contains(&group[0]) {
                for &vertex in &group {
                    graph.in_cycle[vertex] = true;
                }
                diagnostics.extend(Stage::Graph, [graph.cycle_error(tree, &group)]);
            }
            graph.order.extend(group);
        }
        graph
    }

    pub fn vertex(&self, node: usize, item: usize) -> Vertex {
        self.starts[node] + item
    }

    /// The node and the item. An index past the items is the node's end.
    pub fn place(&self, vertex: Vertex) -> (usize, usize) {
        let node = self.starts.partition_point(|start| *start <= vertex) - 1;
        (node, vertex - self.starts[node])
    }

    fn end_of(&self, node: usize) -> Vertex {
        self.starts[node + 1] - 1
    }

    /// What a link waits for: one output of a module, if it names one, or else the whole module.
    pub fn target(&self, tree: &Tree, node: usize, link: &Link) -> Vertex {
        let Some(child) = tree.nodes[node].child(link.target) else {
            return self.vertex(node, link.target);
        };
        let output = link
            .attribute()
            .and_then(|name| tree.nodes[child].module.output(name));
        output.map_or(self.end_of(child), |(index, _)| self.vertex(child, index))
    }

    fn connect(&mut self, tree: &Tree, node: usize, diagnostics: &mut Diagnostics) {
        let module = tree.module(node);
        let call = tree.nodes[node]
            .parent
            .map(|(parent, call)| self.vertex(parent, call));
        let end = self.end_of(node);
        self.after[end].extend(call);
        for (index, item) in module.items.iter().enumerate() {
            let vertex = self.vertex(node, index);
            self.after[vertex].extend(call);
            let last = tree.nodes[node]
                .child(index)
                .map_or(vertex, |child| self.end_of(child));
            self.after[end].push(last);
            for link in &module.links[index].links {
                let (reader, target) = (
                    self.reader(tree, node, index, link),
                    self.target(tree, node, link),
                );
                self.after[reader].push(target);
            }
            match item {
                Item::Resource(resource) => {
                    self.connect_provider(tree, vertex, resource, diagnostics)
                }
                Item::Import(import) if node == Tree::ROOT || tree.modules_import => {
                    if let Some(address) = &import.target
                        && let Some(resource) = self.resource_at(tree, node, address)
                    {
                        self.after[resource].push(vertex);
                    }
                }
                Item::Trigger(trigger) => {
                    let resource = self.vertex(node, trigger.resource);
                    if trigger.runs_first {
                        let read = self.after[vertex].clone();
                        self.after[resource].extend(read);
                    }
                    self.after[vertex].push(resource);
                }
                _ => {}
            }
        }
    }

    /// What waits for one of an item's links. For a call's input, that is the module's variable.
    fn reader(&self, tree: &Tree, node: usize, item: usize, link: &Link) -> Vertex {
        let LinkRole::Input(name) = &link.role else {
            return self.vertex(node, item);
        };
        if let Some(child) = tree.nodes[node].child(item) {
            if let Some((variable, _)) = tree.module(child).variable(name) {
                return self.vertex(child, variable);
            }
            // A pasted module may use a variable that it does not declare, anywhere.
            if tree.module(child).is_pasted {
                return self.vertex(node, item);
            }
        }
        // Inputs with no variable to go to are evaluated last: a module may be fed its own output.
        self.end_of(node)
    }

    fn connect_provider(
        &mut self,
        tree: &Tree,
        vertex: Vertex,
        resource: &Resource,
        diagnostics: &mut Diagnostics,
    ) {
        let (node, _) = self.place(vertex);
        match tree.provider_for(node, &resource.provider) {
            ProviderChoice::Block { node, item, .. } => {
                let provider = self.vertex(node, item);
                self.after[vertex].push(provider);
            }
            ProviderChoice::Defaults => {}
            ProviderChoice::Undeclared => {
                let message = ProviderMessage::NotConfigured {
                    resource: resource.address.text().clone(),
                    provider: resource.provider.name.to_string(),
                };
                diagnostics.extend(
                    Stage::Graph,
                    [Diagnostic::error(message, resource.declared.header())],
                );
            }
        }
    }

    /// The block that an address names, when it is written in this node.
    pub fn resource_at(
        &self,
        tree: &Tree,
        mut node: usize,
        address: &AddressExpr,
    ) -> Option<Vertex> {
        for (name, _) in &address.calls {
            node = tree.nodes[node].child(tree.nodes[node].module.call(name)?.0)?;
        }
        let (index, _) = tree.nodes[node]
            .module
            .resource_at(&address.resource.as_ref()?.0)?;
        Some(self.vertex(node, index))
    }

    /// The managed resources that come before a vertex, nearest first.
    pub fn managed_ancestors(&self, tree: &Tree, vertex: Vertex) -> Vec<Vertex> {
        let mut seen = FxHashSet::default();
        let mut queue = vec![vertex];
        let mut next = 0;
        while let Some(&current) = queue.get(next) {
            queue.extend(
                self.after[current]
                    .iter()
                    .filter(|&&earlier| earlier != vertex && seen.insert(earlier)),
            );
            next += 1;
        }
        queue
            .into_iter()
            .skip(1)
            .filter(|&earlier| self.mode(tree, earlier) == Some(Mode::Managed))
            .collect()
    }

    /// `None` for what is no resource.
    pub fn mode(&self, tree: &Tree, vertex: Vertex) -> Option<Mode> {
        let (node, index) = self.place(vertex);
        match tree.nodes[node].module.items.get(index)? {
            Item::Resource(resource) => Some(resource.mode()),
            _ => None,
        }
    }

    fn cycle_error(&self, tree: &Tree, group: &[Vertex]) -> Diagnostic {
        const MAX_NAMED: usize = 12;
        let mut vertices = group.to_vec();
        vertices.sort();
        let (mut members, mut sites, mut count) = (Vec::new(), Vec::new(), 0);
        for vertex in vertices {
            let (node, index) = self.place(vertex);
            let Some(item) = tree.module(node).items.get(index) else {
                continue;
            };
            count += 1;
            if members.len() < MAX_NAMED {
                members.push(format!("{}{}", tree.nodes[node].prefix, item.address()));
                sites.push(item.site());
            }
        }
        let mut error = Diagnostic::error(
            ReferenceMessage::Cycle { members, count },
            sites.first().copied(),
        );
        for site in sites {
            error = error.with_label(LabelKind::CycleMember, site);
        }
        error
    }
}

/// Strongly connected groups, each after those that it waits for. Tarjan's method, with a stack of
/// our own: a chain of locals may be far longer than the call stack allows.
fn groups_in_order(after: &[Vec<Vertex>]) -> Vec<Vec<Vertex>> {
    const UNSEEN: usize = 0;
    const DONE: usize = usize::MAX;
    // An open vertex's lowest known place on `open`, from 1.
    let mut low = vec![UNSEEN; after.len()];
    let (mut open, mut path, mut groups) = (Vec::new(), Vec::new(), Vec::new());
    for start in 0..after.len() {
        let mut entering = (low[start] == UNSEEN).then_some(start);
        loop {
            if let Some(vertex) = entering.take() {
                open.push(vertex);
                low[vertex] = open.len();
                path.push((vertex, open.len(), 0));
            }
            let Some((vertex, place, next)) = path.last_mut() else {
                break;
            };
            match after[*vertex].get(*next) {
                Some(&earlier) if low[earlier] == UNSEEN => entering = Some(earlier),
                Some(&earlier) => {
                    low[*vertex] = low[*vertex].min(low[earlier]);
                    *next += 1;
                }
                None => {
                    if low[*vertex] == *place {
                        let group = open.split_off(*place - 1);
                        group.iter().for_each(|&member| low[member] = DONE);
                        groups.push(group);
                    }
                    path.pop();
                }
            }
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    #[test]
    fn groups_come_after_what_they_wait_for() {
        let after = [vec![1], vec![2, 3], vec![1], vec![], vec![0]];
        assert_eq!(
            super::groups_in_order(&after),
            [vec![3], vec![1, 2], vec![0], vec![4]]
        );
    }
}
