//! The checker against the cases that say where mistakes are, and against programs known to be right.

mod common;

use common::{cases, conformance_cases, hostile_sources};
use serde_json::Value;
use vibescript::syntax::locate;
use vibescript::tools::{Diagnostic, Environment, Module, Severity, check};

fn errors(case: &Value) -> Vec<Diagnostic> {
    let find =
        |path: &str| case["modules"][path].as_str().map_or(Module::Missing, |source| Module::Source(source.into()));
    let mut found =
        check(case["source"].as_str().unwrap(), &Environment { modules: Some(&find), ..Environment::default() });
    found.retain(|diagnostic| diagnostic.severity == Severity::Error);
    found
}

fn assert_none(wrong: &[String]) {
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n\n"));
}

#[test]
fn reports_errors_on_exactly_the_expected_lines() {
    let mut wrong = Vec::new();
    for case in cases("tests/check.jsonl") {
        let (source, found) = (case["source"].as_str().unwrap(), errors(&case));
        let mut lines: Vec<_> = found.iter().map(|error| locate(source, error.span.start).line).collect();
        lines.dedup();
        if Value::from(lines) != case["lines"] {
            wrong.push(format!("{source}=> {found:?}"));
        }
    }
    assert_none(&wrong);
}

/// Whether a case that succeeds holds a real mistake that it rescues, never reaches, or is allowed to make.
fn is_forgiven(source: &str, error: &Diagnostic) -> bool {
    match error.code {
        "unknown-name" => source.contains("rescue") || source == "def f\n  missing(1)\nend\n\"ok\"\n",
        "unknown-type" => source.contains("rescue") || source.ends_with("\"compiled\"\n"),
        "wrong-type" => source.contains("(b rescue"),
        "wrong-item" => source.contains("xs << \"s\""),
        _ => false,
    }
}

#[test]
fn finds_no_false_error_in_a_case_that_succeeds() {
    let mut wrong = Vec::new();
    for case in conformance_cases().iter().filter(|case| case["error"].is_null()) {
        let source = case["source"].as_str().unwrap();
        for error in errors(case).iter().filter(|error| !is_forgiven(source, error)) {
            wrong.push(format!("{source}\n=> {}: {}", error.code, error.message));
        }
    }
    assert_none(&wrong);
}

/// Each script in the file marks the lines that have an error with `# error: code`.
#[test]
fn follows_kinds_through_branches_and_loops() {
    let mut wrong = Vec::new();
    for source in include_str!("check-flow.txt").split("\n\n") {
        let marked = (1..).zip(source.lines()).filter_map(|(line, text)| Some((line, text.split_once("# error: ")?.1)));
        let found = errors(&serde_json::json!({ "source": source }));
        if !marked.eq(found.iter().map(|error| (locate(source, error.span.start).line, error.code))) {
            wrong.push(format!("{source}\n=> {found:?}"));
        }
    }
    assert_none(&wrong);
}

#[test]
fn survives_hostile_sources() {
    for (case, source) in hostile_sources() {
        assert!(check(&source, &Environment::default()).len() <= 200, "{}", case["name"]);
    }
}
