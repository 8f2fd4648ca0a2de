//! What the built-in functions need of their arguments.

use foreknown_syntax::{ExprKind, FunctionCall};

use super::examples::CIDR;
use super::shape::{Kind, Shape};

/// The shape of the argument at `position`, if the call's result must have the shape `result`.
pub(super) fn parameter(call: &FunctionCall, position: usize, result: &Shape) -> Shape {
    let list = |member: Shape| Shape::around(Kind::List, member);
    let name = call.name.text.trim_start_matches("core::");
    match (name, position) {
        ("try" | "coalesce", _) => {
            let kinds = call.arguments.iter().map(Shape::kind_of);
            kinds.fold(result.clone(), Shape::and)
        }
        ("sensitive" | "nonsensitive" | "ephemeralasnull", _) | ("lookup", 2) => result.clone(),
        ("merge" | "tomap", _) => result.clone().and(Kind::Map.into()),
        ("concat" | "coalescelist" | "distinct" | "reverse" | "tolist" | "toset", _)
        | ("setunion" | "setintersection" | "setsubtract", _)
        | ("slice", 0)
        | ("zipmap", 1) => Shape {
            length: result.length,
            argument: result.argument.clone(),
            ..list(result.member())
        },
        ("compact" | "sort", _) | ("join", 1..) | ("zipmap", 0) => list(Kind::String.into()),
        ("element" | "one", 0) => list(result.clone()),
        ("flatten" | "setproduct" | "matchkeys", _) | ("chunklist" | "contains" | "index", 0) => {
            Kind::List.into()
        }
        ("contains" | "index", 1) => match &call.arguments[0].kind {
            ExprKind::Tuple(choices) => choices
                .iter()
                .map(Shape::equal_to)
                .fold(Shape::default(), Shape::and),
            _ => Kind::String.into(),
        },
        ("alltrue" | "anytrue", _) => list(Kind::Bool.into()),
        ("sum", _) => list(Kind::Number.into()),
        ("keys", _) | ("templatefile" | "templatestring", 1) => Kind::Map.into(),
        ("values", _) => Shape::around(Kind::Map, result.member()),
        ("transpose", _) => Shape::around(Kind::Map, list(Kind::String.into())),
        ("length", _) => Kind::Collection.into(),
        ("jsondecode" | "yamldecode", _) => Shape::around(Kind::Json, result.clone()),
        ("base64decode", _) => Shape::like("ZXhhbXBsZQ=="),
        ("formatdate", 1) | ("timeadd", 0) | ("timecmp", _) => Shape::like("2020-01-01T00:00:00Z"),
        ("timeadd", 1) => Shape::like("1h"),
        ("cidrhost" | "cidrnetmask" | "cidrsubnet" | "cidrsubnets", 0) => Shape::like(CIDR),
        (
            "cidrhost" | "cidrsubnet" | "cidrsubnets" | "element" | "slice" | "chunklist"
            | "substr",
            1..,
        )
        | ("abs" | "ceil" | "floor" | "log" | "max" | "min" | "pow" | "signum", _)
        | ("range" | "tonumber" | "parseint", _)
        | ("indent", 0) => Kind::Number.into(),
        ("tobool", _) => Kind::Bool.into(),
        ("can" | "issensitive" | "jsonencode" | "yamlencode", _) | ("formatlist", 1..) => {
            Shape::default()
        }
        _ => Kind::String.into(),
    }
}
