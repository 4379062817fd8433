//! The parser against the conformance and hostile cases.

mod common;

use bumpalo::Bump;
use common::{conformance_cases, hostile_sources};
use serde_json::Value;
use vibescript::syntax::{self, SyntaxError};

fn error_of(source: &str) -> Option<SyntaxError> {
    syntax::parse(&Bump::new(), source).err()
}

#[test]
fn refuses_exactly_the_cases_that_are_compile_errors() {
    let mut wrong = Vec::new();
    for case in conformance_cases() {
        let source = case["source"].as_str().unwrap();
        for source in
            [source.to_owned(), format!("\u{feff}{}", source.trim_start_matches('\u{feff}').replace('\n', "\r\n"))]
        {
            let error = error_of(&source);
            if error.is_some() != (case["error"]["type"] == "CompileError") {
                wrong.push(format!("{source}\n=> {error:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn hostile_sources_end_in_an_allowed_way() {
    for (case, source) in hostile_sources() {
        let (_, errors) = syntax::parse_leniently(&Bump::new(), &source);
        let is_allowed = |outcome: &Value| (outcome == "compile") != errors.is_empty();
        assert!(errors.len() <= 50 && case["expect"].as_array().unwrap().iter().any(is_allowed), "{}", case["name"]);
    }
}

#[test]
fn flat_chains_are_not_nesting() {
    for link in [" + 1", ".abs", " && 1", " || 1", " ? 1 : 1", "[0]", " * 2 - 1", "\n* 2"] {
        assert_eq!(error_of(&format!("1{}", link.repeat(5000))), None, "{link}");
    }
    for link in ["..1", " ** 1", " rescue 1"] {
        assert_eq!(error_of(&format!("1{}", link.repeat(5000))).unwrap().code, "too-deep");
    }
}

#[test]
fn ambiguous_text_is_not_read_over_and_over() {
    let source = format!("{}1{}", "x\n* f(".repeat(30), ")".repeat(30));
    assert_eq!(error_of(&source).unwrap().code, "too-deep");
}

#[test]
fn every_prefix_and_suffix_of_a_program_parses_or_is_refused_in_place() {
    for case in conformance_cases().iter().step_by(7) {
        let source = case["source"].as_str().unwrap();
        for (cut, _) in source.char_indices().take(300) {
            for half in [&source[..cut], &source[cut..]] {
                let (_, errors) = syntax::parse_leniently(&Bump::new(), half);
                assert_eq!(errors.first(), error_of(half).as_ref(), "{half}");
                assert!(
                    errors.iter().all(|error| half.get(error.span.start as usize..error.span.end as usize).is_some())
                );
            }
        }
    }
}

#[test]
fn tells_unfinished_source_from_wrong_source() {
    for source in ["def f", "[1,", "x = 1 +", "\"a", "\"#{", "if x\n1\nelse", "%w[a", "=begin", "x.", "enum A", "{ a:"]
    {
        assert!(error_of(source).unwrap().is_incomplete(), "{source}");
    }
    for source in ["end", "1 +)", "def f\n)\n", "/a"] {
        assert!(!error_of(source).unwrap().is_incomplete(), "{source}");
    }
}

#[test]
fn habits_from_other_languages_get_the_vibescript_spelling() {
    for (source, advice) in [
        ("xs.map(&:upcase)", "{ |x| x.upcase }"),
        ("{ :a => 1 }", "{ key: value }"),
        ("f = ->(x) { x }", "pass a block"),
        ("xs.map(x => x * 2)", "{ |x| x * 2 }"),
        ("puts “hi”", "curly quote"),
        ("[1 and 2]", "&&"),
        ("a !== b", "!="),
        ("a ?? b", "||"),
        ("i++", "+= 1"),
        ("i++\nj = 1", "+= 1"),
        ("while (i < 3) {\n  i += 1\n}", "`end`"),
        ("if a\n  1\nelse if b\n  2\nend", "elsif"),
        ("let x = 1", "no declaration"),
        ("// note", "`#`"),
        ("if x > 1:\n  2", "`end`"),
        ("if (x) { 1 }", "`end`"),
        ("[x for x in xs]", "map"),
    ] {
        let message = error_of(source).unwrap().message;
        assert!(message.contains(advice), "{source}: {message}");
    }
}

#[test]
fn recovers_to_report_each_broken_statement() {
    let source = "def f(a b)\n  1\nend\ndef g\n  x = )\n  [1].map { 2 + }\nend\ny = 1\nz = ]\n";
    let (_, errors) = syntax::parse_leniently(&Bump::new(), source);
    let lines: Vec<_> = errors.iter().map(|error| syntax::locate(source, error.span.start).line).collect();
    assert_eq!(lines, [1, 5, 6, 9]);
}

#[test]
fn a_missing_end_is_blamed_by_indentation() {
    let source = "def f\n  if x\n    1\nend\ndef g\nend\n";
    assert_eq!(error_of(source).unwrap().span.text(source), "if");
}

#[test]
fn parses_types_and_signatures_alone() {
    let arena = Bump::new();
    assert!(syntax::parse_type(&arena, "array<{ id: int, note?: string?, ... }> | nil").is_ok());
    assert!(syntax::parse_type(&arena, "int int").is_err());
    let (params, returns) = syntax::parse_signature(&arena, "(table: string, id: int, limit: 10) -> bool").unwrap();
    assert_eq!((params.len(), returns.is_some()), (3, true));
}
