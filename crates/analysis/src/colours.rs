//! A file's colours: each stretch has the state of the innermost expression that was evaluated there.

use foreknown_plan::SourceFile;
use foreknown_plan::trace::Trace;
use foreknown_report::{Colour, State};
use foreknown_syntax::{Body, Expr};

/// Arguments and blocks that are read, and never evaluated for an instance.
const STATIC_NAMES: [&str; 22] = [
    "variable",
    "terraform",
    "moved",
    "removed",
    "source",
    "version",
    "providers",
    "provider",
    "depends_on",
    "description",
    "sensitive",
    "ephemeral",
    "deprecated",
    "iterator",
    "ignore_changes",
    "create_before_destroy",
    "prevent_destroy",
    "replace_triggered_by",
    "alias",
    "when",
    "on_failure",
    "to",
];

struct Painter<'a> {
    file: u32,
    trace: &'a Trace,
    colours: Vec<Colour>,
}

pub(crate) fn of_file(source: &SourceFile, trace: &Trace) -> Vec<Colour> {
    let mut painter = Painter {
        file: source.id,
        trace,
        colours: Vec::new(),
    };
    let mut roots: Vec<(&Expr, bool)> =
        source.expression.iter().map(|expr| (expr, false)).collect();
    collect(&source.body, false, &mut roots);
    roots.sort_by_key(|(expr, _)| expr.span);
    for (expr, is_static) in roots {
        let mut is_evaluated = false;
        expr.walk(&mut |inner| is_evaluated |= trace.get(source.id, inner.id).is_some());
        painter.paint(expr, (!is_evaluated && !is_static).then_some(State::Unused));
    }
    painter.colours
}

fn collect<'a>(body: &'a Body, is_static: bool, roots: &mut Vec<(&'a Expr, bool)>) {
    let is_static = |name: &str| is_static || STATIC_NAMES.contains(&name);
    roots.extend(
        body.attributes
            .iter()
            .map(|attribute| (&attribute.value, is_static(&attribute.name.text))),
    );
    body.blocks
        .iter()
        .for_each(|block| collect(&block.body, is_static(&block.kind.text), roots));
}

impl Painter<'_> {
    fn paint(&mut self, expr: &Expr, outer: Option<State>) {
        let state = self
            .trace
            .get(self.file, expr.id)
            .map(|record| record.state)
            .or(outer);
        let mut done = expr.span.start;
        expr.for_each_child(&mut |child| {
            self.add(done, child.span.start, state);
            self.paint(child, state);
            done = child.span.end.max(done);
        });
        self.add(done, expr.span.end, state);
    }

    fn add(&mut self, start: u32, end: u32, state: Option<State>) {
        let start = self
            .colours
            .last()
            .map_or(start, |last| last.end.max(start));
        match (state, self.colours.last_mut()) {
            (None, _) => {}
            _ if start >= end => {}
            (Some(state), Some(last)) if last.state == state && last.end == start => last.end = end,
            (Some(state), _) => self.colours.push(Colour { start, end, state }),
        }
    }
}
