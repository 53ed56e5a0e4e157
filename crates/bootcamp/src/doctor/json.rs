//! The checklist, for a script.

use causes::{Cause, Failure};
use machine::health::Check;
use runner::{Diagnosis, StepReadiness};
use serde_json::{Value, json};

use super::Table;

pub(super) fn value(diagnosis: &Diagnosis, table: Option<&Table>) -> Value {
    let checks = || {
        let sections = diagnosis.sections.iter();
        sections.flat_map(|section| section.checks.iter().map(|check| (&section.title, check)))
    };
    let finding = |(title, check): (&String, &Check)| {
        let mut finding = check_value(title, check);
        finding["message"] = format!("{title}: {}: {}", check.name, check.message()).into();
        finding
    };
    let mut value = json!({
        "findings": Value::from_iter(checks().filter(|(_, check)| check.state.is_finding()).map(finding)),
        "steps": Value::from_iter(diagnosis.steps.iter().map(step_value)),
        "checks": Value::from_iter(checks().map(|(title, check)| check_value(title, check))),
    });
    if let Some(table) = table {
        value["compilers"] = json!(table.rows);
    }
    value
}

fn check_value(section: &str, check: &Check) -> Value {
    let failure = check.outcome.as_ref().err();
    json!({
        "section": section,
        "name": check.name,
        "state": check.state,
        "message": check.message(),
        "cause": failure.and_then(Failure::cause).map(Cause::id),
        "details": failure.map(Failure::details).unwrap_or_default(),
        "fixes": failure.map(Failure::fixes).unwrap_or_default(),
    })
}

fn step_value(StepReadiness { name, outcome, .. }: &StepReadiness) -> Value {
    let reason = outcome.as_deref().unwrap_or_else(Failure::what);
    json!({ "name": name, "runnable": outcome.is_ok(), "reason": reason })
}
