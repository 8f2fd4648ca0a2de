//! The order of evaluation. Each item of each node is a vertex, and so is the end of each node.

use crate::Problem;
use crate::config::{Item, Link, LinkRole, Mode};
use crate::tree::{ProviderChoice, Tree};

pub(crate) type Vertex = usize;

pub(crate) struct Graph {
    /// By node, its first vertex; then the number of vertices.
    starts: Vec<Vertex>,
    /// By vertex, what it must come after.
    pub after: Vec<Vec<Vertex>>,
    pub order: Vec<Vertex>,
    pub in_cycle: Vec<bool>,
    pub problems: Vec<Problem>,
}

impl Graph {
    pub fn new(tree: &Tree) -> Graph {
        let mut starts = vec![0];
        tree.nodes
            .iter()
            .for_each(|node| starts.push(starts[starts.len() - 1] + node.module.items.len() + 1));
        let count = starts[tree.nodes.len()];
        let mut graph = Graph {
            starts,
            after: vec![Vec::new(); count],
            order: Vec::new(),
            in_cycle: vec![false; count],
            problems: Vec::new(),
        };
        (0..tree.nodes.len()).for_each(|node| graph.connect(tree, node));
        for group in groups_in_order(&graph.after) {
            if group.len() > 1 || graph.after[group[0]].contains(&group[0]) {
                graph.report_cycle(tree, &group);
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

    fn connect(&mut self, tree: &Tree, node: usize) {
        let module = &tree.nodes[node].module;
        let call = tree.nodes[node]
            .parent
            .map(|(parent, call)| self.vertex(parent, call));
        let end = self.end_of(node);
        self.after[end].extend(call);
        for (index, item) in module.items.iter().enumerate() {
            let (vertex, child) = (self.vertex(node, index), tree.nodes[node].child(index));
            self.after[vertex].extend(call);
            let last = child.map_or(vertex, |child| self.end_of(child));
            self.after[end].push(last);
            for link in &module.links[index].links {
                let variable = match (&link.role, child) {
                    (LinkRole::Input(name), Some(child)) => tree.nodes[child]
                        .module
                        .variable(name)
                        .map(|(index, _)| self.vertex(child, index)),
                    _ => None,
                };
                let target = self.target(tree, node, link);
                match variable {
                    Some(variable) => self.after[variable].push(target),
                    // A pasted module may use a variable that it does not declare, anywhere.
                    None if child.is_some_and(|child| tree.nodes[child].module.is_pasted) => {
                        self.after[vertex].push(target)
                    }
                    // Inputs with no variable to go to are evaluated last: a module may be fed its own output.
                    None if matches!(link.role, LinkRole::Input(_)) => self.after[end].push(target),
                    None => self.after[vertex].push(target),
                }
            }
            match item {
                Item::Resource(resource) => match tree.provider_for(node, &resource.provider) {
                    ProviderChoice::Block(node, block, _) => {
                        let provider = self.vertex(node, block);
                        self.after[vertex].push(provider);
                    }
                    ProviderChoice::Defaults => {}
                    ProviderChoice::Undeclared => {
                        let detail = format!(
                            "`{}` needs the provider `{}`, which no block declares or passes in.",
                            resource.address, resource.provider.name
                        );
                        self.problems.push(Problem::error(
                            "Provider configuration not present",
                            detail,
                            item.site(),
                        ));
                    }
                },
                Item::Import(import) if node == 0 => {
                    if let Some(target) = import
                        .target
                        .as_ref()
                        .and_then(|address| self.resource_at(tree, address))
                    {
                        self.after[target].push(vertex);
                    }
                }
                _ => {}
            }
        }
    }

    /// The block that an address in the root module names.
    pub fn resource_at(&self, tree: &Tree, address: &crate::config::Address) -> Option<Vertex> {
        let mut node = 0;
        for (name, _) in &address.calls {
            node = tree.nodes[node].child(tree.nodes[node].module.call(name)?.0)?;
        }
        let (index, _) = tree.nodes[node]
            .module
            .resource_at(&address.resource.as_ref()?.1)?;
        Some(self.vertex(node, index))
    }

    /// The managed resources that come before a vertex, nearest first.
    pub fn managed_ancestors(&self, tree: &Tree, vertex: Vertex) -> Vec<Vertex> {
        let mut seen = rustc_hash::FxHashSet::default();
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
            Item::Resource(resource) => Some(resource.mode),
            _ => None,
        }
    }

    fn report_cycle(&mut self, tree: &Tree, group: &[Vertex]) {
        const MAX_NAMED: usize = 12;
        group
            .iter()
            .for_each(|&vertex| self.in_cycle[vertex] = true);
        let mut members = group.to_vec();
        members.sort();
        let items = members.iter().filter_map(|&vertex| {
            let (node, index) = self.place(vertex);
            Some((&tree.nodes[node], tree.nodes[node].module.items.get(index)?))
        });
        let site = items.clone().next().map(|(_, item)| item.site());
        let names: Vec<String> = items
            .take(MAX_NAMED)
            .map(|(node, item)| format!("`{}{}`", node.prefix, item.address()))
            .collect();
        let more = if group.len() > MAX_NAMED {
            " and more"
        } else {
            ""
        };
        let detail = format!(
            "These wait for each other: {}{more}. A reference counts even in an arm that is not taken.",
            names.join(", ")
        );
        self.problems.push(Problem::error("Cycle", detail, site));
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
