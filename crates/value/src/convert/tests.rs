use foreknown_base::Engine;

use super::{Defaults, convert, unify};
use crate::Type::{Bool, Dynamic, Number, String};
use crate::{Marks, Refinements, Type, Value};

fn to(value: &Value, ty: Type) -> Value {
    convert(value, &ty, Engine::default()).unwrap()
}

fn failure(value: &Value, ty: Type) -> std::string::String {
    convert(value, &ty, Engine::default())
        .unwrap_err()
        .to_string()
}

fn object<const N: usize>(entries: [(&str, Value); N]) -> Value {
    Value::object(entries.map(|(key, value)| (key.into(), value)).into())
}

fn object_type<const N: usize>(attributes: [(&str, Type); N]) -> Type {
    Type::object(attributes.map(|(key, ty)| (key.into(), ty)))
}

#[test]
fn unification_picks_the_engines_type() {
    let strings = Type::list(String);
    for (types, expected) in [
        (vec![Number, String, Bool], Some(String)),
        (vec![Number, Bool], None),
        (vec![Dynamic, Number], Some(Number)),
        (vec![Dynamic, strings.clone()], Some(Dynamic)),
        (
            vec![Type::set(String), Type::list(Number)],
            Some(Type::list(Number)),
        ),
        (
            vec![Type::tuple([]), Type::set(String)],
            Some(Type::set(String)),
        ),
        (
            vec![Type::tuple([Number]), Type::tuple([String, Bool])],
            Some(strings.clone()),
        ),
        (
            vec![Type::tuple([String]), Type::list(Number)],
            Some(strings),
        ),
        (
            vec![object_type([("a", Number)]), object_type([])],
            Some(Type::map(Number)),
        ),
        (
            vec![object_type([("a", Number)]), object_type([("a", Bool)])],
            None,
        ),
        (vec![object_type([]), Type::tuple([])], None),
    ] {
        assert_eq!(unify(&types), expected, "{types:?}");
    }
}

#[test]
fn a_value_that_fits_is_shared() {
    let value = object([
        ("a", Value::list(String, vec!["x".into()])),
        ("b", Value::number(1)),
    ]);
    let constraint = object_type([("a", Type::list(Dynamic)), ("b", Dynamic)]);
    assert!(std::ptr::eq(
        to(&value, constraint).entries().unwrap(),
        value.entries().unwrap()
    ));
}

#[test]
fn a_set_with_unknown_members_has_no_order() {
    let set = |members| to(&Value::tuple(members), Type::set(Dynamic));
    let list = |members| to(&set(members), Type::list(Dynamic));
    assert_eq!(
        list(vec!["a".into(), Value::unknown(String)]),
        Value::unknown(Type::list(String))
    );
    assert_eq!(list(vec![Value::unknown(String)]).member_count(), Some(1));
}

#[test]
fn an_unknown_tuple_keeps_its_length_and_marks() {
    let tuple = Value::unknown_not_null(Type::tuple([Number, String]), Engine::default());
    let secret = Marks::sensitive(None);
    let expected = Value::list(String, vec![Value::unknown(String); 2]).with_marks(&secret);
    assert_eq!(
        to(&tuple.with_marks(&secret), Type::list(Dynamic)),
        expected
    );
}

#[test]
fn an_untyped_member_clashes_only_if_the_engine_lacks_its_type_too() {
    let beside_a_tuple = |member| Value::tuple(vec![member, Value::tuple(vec!["a".into()])]);
    assert!(
        failure(
            &beside_a_tuple(Value::unknown(Dynamic)),
            Type::list(Dynamic)
        )
        .contains("share one type")
    );
    let list = to(
        &beside_a_tuple(Value::opaque(Dynamic, "var.x")),
        Type::list(Dynamic),
    );
    assert_eq!(*list.ty(), Type::list(Dynamic));
}

#[test]
fn a_failure_names_its_place() {
    let pools = Value::tuple(vec![object([("size", "big".into())])]);
    assert_eq!(
        failure(&pools, Type::list(object_type([("size", Number)]))),
        "at `[0].size`, a number is needed, and this string does not spell one"
    );
    assert_eq!(
        failure(
            &Value::unknown(pools.ty().clone()),
            Type::set(object_type([("name", String)]))
        ),
        "at `[0]`, the attribute \"name\" is needed"
    );
}

#[test]
fn defaults_fill_what_is_missing_or_null() {
    let engine = Engine::default();
    let defaults = Defaults::collection(Defaults::object(
        vec![("size".into(), Value::number(3))],
        vec![],
        engine,
    ));
    let sized = |size| object([("size", size)]);
    let given = vec![
        object([]),
        sized(Value::NULL),
        sized(Value::number(1)),
        sized(Value::unknown(Number)),
        Value::NULL,
    ];
    let not_null = Value::unknown(Number).refined(Refinements::NOT_NULL, engine);
    let expected = vec![
        sized(Value::number(3)),
        sized(Value::number(3)),
        sized(Value::number(1)),
        sized(not_null),
        Value::NULL,
    ];
    assert_eq!(
        defaults.apply(&Value::tuple(given), engine),
        Value::tuple(expected)
    );
}

#[test]
fn terraform_0_11_takes_a_bool_for_a_number() {
    let old = "terraform@0.11".parse().unwrap();
    assert_eq!(convert(&true.into(), &Number, old), Ok(Value::number(1)));
    assert_eq!(
        failure(&true.into(), Number),
        "a number is needed, and this is a bool"
    );
}

#[test]
fn a_value_that_grows_past_the_limit_is_undetermined() {
    let engine = Engine::default();
    let large = Value::string("x".repeat(1 << 20));
    let defaults = Defaults::object(vec![("a".into(), large)], Vec::new(), engine);
    let defaults = Defaults::collection(defaults);
    let empties = |count| Value::tuple(vec![Value::object(Vec::new()); count]);
    assert!(defaults.apply(&empties(100), engine).is_concrete());
    assert!(defaults.apply(&empties(200), engine).is_undetermined());

    let name: crate::Key = "x".repeat(1 << 20).into();
    let to = Type::list(Type::object_with_optional(
        [(name.clone(), Type::String)],
        vec![name],
    ));
    assert!(
        convert(&empties(200), &to, engine)
            .unwrap()
            .is_undetermined()
    );
}
