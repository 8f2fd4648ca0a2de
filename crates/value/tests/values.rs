use foreknown_base::Engine;
use foreknown_value::{Cause, Marks, Operation, Origin, Refinements, Site, StepKind, Type, Value};

fn engine() -> Engine {
    Engine::default()
}

fn id() -> Value {
    Value::unknown_from(
        Type::String,
        Cause::origin(Origin::Assumed("id".into()), Site::default()),
    )
}

fn pool(name: &str, account: Value) -> Value {
    Value::object(vec![
        ("name".into(), name.into()),
        ("account".into(), account),
    ])
}

fn call(name: &str, result: Value, operands: &[&Value]) -> Value {
    result.derived(
        || Operation::Function(name.into()),
        Site::default(),
        operands.iter().copied(),
    )
}

#[test]
fn a_set_sorts_drops_repeats_and_keeps_every_unknown() {
    let set = Value::set(
        Type::String,
        vec![id(), "b".into(), "a".into(), "b".into(), id()],
    );
    assert_eq!(
        set.brief(99),
        r#"toset(["a", "b", (known after apply), (known after apply)])"#
    );
    let length = set.length(engine());
    assert_eq!(
        length.as_pending().unwrap().refinements,
        Refinements::NOT_NULL.at_least(1).at_most(4)
    );
}

#[test]
fn the_step_that_makes_a_set_is_the_one_that_spreads() {
    let pools = Value::tuple(vec![pool("web", id()), pool("db", id())]);
    let element = pool("", id()).ty().clone();
    let set = call(
        "toset",
        Value::set(element.clone(), pools.items().unwrap().to_vec()),
        &[&pools],
    );
    let list = call("tolist", Value::unknown(Type::list(element)), &[&set]);
    let steps: Vec<_> = list
        .own_cause()
        .unwrap()
        .main_chain()
        .map(|step| step.kind.clone())
        .collect();
    let function = |name: &str| Operation::Function(name.into());
    let origin = StepKind::Origin(Origin::Assumed("id".into()));
    assert_eq!(
        steps,
        [
            StepKind::Carries(function("tolist")),
            StepKind::Spreads(function("toset")),
            origin
        ]
    );
}

#[test]
fn an_undetermined_operand_makes_the_result_undetermined() {
    let missing = Value::undetermined(Type::String, Cause::origin(Origin::Error, Site::default()));
    let joined = call("join", Value::unknown(Type::String), &[&id(), &missing]);
    assert!(joined.is_undetermined() && joined.own_cause().unwrap().follows_error());
}

#[test]
fn a_prefix_decides_a_comparison_only_where_the_engine_refines() {
    let prefixed = |engine| id().refined(Refinements::NOT_NULL.starting_with("app-"), engine);
    assert_eq!(
        prefixed(engine()).equals(&"".into(), engine()),
        Value::bool(false)
    );
    let old: Engine = "terraform@1.5.7".parse().unwrap();
    assert!(prefixed(old).equals(&"".into(), old).is_unknown());
    assert_eq!(
        Refinements::NONE.starting_with("app").prefix.as_deref(),
        Some("ap")
    );
}

#[test]
fn an_opaque_equals_itself_and_may_equal_another() {
    let opaque = |name| Value::opaque(Type::String, name);
    assert_eq!(
        opaque("var.a").equals(&opaque("var.a"), engine()),
        Value::bool(true)
    );
    let answer = opaque("var.a").equals(&"prod".into(), engine());
    assert_eq!(answer.opaque_name().as_deref(), Some(r#"var.a == "prod""#));
}

#[test]
fn a_scalar_computed_from_a_sample_is_opaque() {
    let sample = Marks::sample("var.zones".into());
    assert!(Value::number(1).with_marks(&sample).is_opaque());
    assert!(
        Value::tuple(vec![id()])
            .with_marks(&sample)
            .length(engine())
            .is_opaque()
    );
}

#[test]
fn a_chain_of_any_length_can_be_dropped() {
    let mut value = id();
    for _ in 0..200_000 {
        value = value.named(|| "local.next".into(), Site::default());
    }
    assert!(value.own_cause().unwrap().main_chain().count() < 1000);
}
