//! Writes the npm package's types from the Rust ones, and checks that the file is current.

use std::path::Path;
use std::{env, fs};

use ts_rs::{Config, TS};

use crate::change::{
    Action, ActionReason, ArgumentChange, Change, ChangeCause, ChangeGroup, PriorKind, PriorUse,
};
use crate::diagnostic::{Cause, CauseKind, Diagnostic, Label, Severity, Step, StepRole};
use crate::location::Location;
use crate::planned_value::{MAP, NUMBER, OPAQUE, SENSITIVE, UNDETERMINED, UNKNOWN};
use crate::report::{
    Assumption, AssumptionState, Condition, ConditionStatus, ModuleUse, Need, ProviderUse, Report,
};
use crate::workspace::{Assumed, VariableSetting};
use crate::workspace_json::WorkspaceJson;

const FILE: &str = "web/library/types.d.ts";
const COMMAND: &str = "UPDATE_EXPECT=1 cargo test -p foreknown-report typescript";

fn declaration<T: TS>() -> String {
    let docs = T::docs().unwrap_or_default();
    let declaration = T::decl(&Config::default());
    format!("{docs}export {}", declaration.trim_end_matches(';'))
}

/// It is serialised by hand, so it is declared by hand, from the same tags.
fn planned_value() -> String {
    let tags = [UNKNOWN, OPAQUE, UNDETERMINED, SENSITIVE].map(|tag| format!("{{ {tag}: true }}"));
    let map = "{ [name: string]: PlannedValue }";
    format!(
        "export type PlannedValue = null | boolean | number | string | PlannedValue[] | {} \
         | {{ {NUMBER}: string }} | {{ {MAP}: {map} }} | {map}",
        tags.join(" | ")
    )
}

fn declarations() -> String {
    let declarations = [
        declaration::<WorkspaceJson>(),
        declaration::<VariableSetting>(),
        declaration::<Assumed>(),
        declaration::<Report>(),
        declaration::<Location>(),
        // ts-rs cannot flatten an `Option`.
        declaration::<Diagnostic>() + " & Partial<Location>",
        declaration::<Severity>(),
        declaration::<Label>(),
        declaration::<Cause>(),
        declaration::<CauseKind>(),
        declaration::<Step>(),
        declaration::<StepRole>(),
        declaration::<PriorUse>(),
        declaration::<PriorKind>(),
        declaration::<Change>(),
        declaration::<Action>(),
        declaration::<ActionReason>(),
        declaration::<ArgumentChange>(),
        declaration::<ChangeCause>(),
        declaration::<ChangeGroup>(),
        declaration::<Condition>(),
        declaration::<ConditionStatus>(),
        declaration::<Assumption>(),
        declaration::<AssumptionState>(),
        declaration::<ProviderUse>(),
        declaration::<ModuleUse>(),
        declaration::<Need>(),
        planned_value(),
    ];
    let text = declarations.join(";\n\n").replace("`None`", "`null`");
    let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    format!(
        "// Generated from crates/report by: {COMMAND}\n\n{};\n",
        lines.join("\n")
    )
}

#[test]
fn the_types_of_the_npm_package_are_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(FILE);
    if env::var_os("UPDATE_EXPECT").is_some() {
        fs::write(&path, declarations()).unwrap();
    }
    let written = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(written == declarations(), "{FILE} is stale. Run: {COMMAND}");
}
