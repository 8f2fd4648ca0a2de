//! The release of an engine that a constraint leads to.

use foreknown_base::{Constraint, Engine, Product, Version};

/// How far past the table a release may be taken to exist, when only such a one is allowed.
const LATER_SERIES: u16 = 3;
const LATER_PATCHES: u16 = 30;

/// The newest that is measured, or failing that any other.
pub(super) fn preferred(product: Product, constraint: &Constraint) -> Option<Engine> {
    let mut measured = known(product).filter(|engine| *engine <= Engine::newest_measured(product));
    measured
        .rfind(|engine| allows(constraint, *engine))
        .or_else(|| newest(product, constraint))
}

pub(super) fn newest(product: Product, constraint: &Constraint) -> Option<Engine> {
    let allowed = |engine: &Engine| allows(constraint, *engine);
    known(product)
        .rfind(allowed)
        .or_else(|| possible(product).find(allowed))
}

pub(super) fn oldest(product: Product, constraint: &Constraint) -> Option<Engine> {
    if constraint.is_empty() {
        return None;
    }
    possible(product).find(|engine| allows(constraint, *engine))
}

fn allows(constraint: &Constraint, engine: Engine) -> bool {
    let (major, minor, patch) = engine.release;
    constraint.allows(&Version::new(major.into(), minor.into(), patch.into()))
}

fn series(product: Product) -> impl DoubleEndedIterator<Item = Engine> {
    Engine::all().filter(move |engine| engine.product == product)
}

/// The releases of an engine's series, from the first to so many after it.
fn patches(engine: Engine, later: u16) -> impl DoubleEndedIterator<Item = Engine> {
    let (major, minor, last) = engine.release;
    (0..=last + later).map(move |patch| Engine {
        release: (major, minor, patch),
        ..engine
    })
}

/// Oldest first.
fn known(product: Product) -> impl DoubleEndedIterator<Item = Engine> {
    series(product).flat_map(|engine| patches(engine, 0))
}

/// Oldest first.
fn possible(product: Product) -> impl Iterator<Item = Engine> {
    let (major, minor, _) = Engine::newest(product).release;
    let later = (1..=LATER_SERIES).map(move |step| Engine {
        product,
        release: (major, minor + step, 0),
    });
    series(product)
        .chain(later)
        .flat_map(|engine| patches(engine, LATER_PATCHES))
}
