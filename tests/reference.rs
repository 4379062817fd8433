//! Generates the pages under `docs/reference` from the builtins' declarations, and fails when they are stale.
//!
//! A page's text above its marker is written by hand. The package's tests run the examples.

#![cfg(feature = "tools")]

use std::path::Path;
use std::{env, fs, ptr};

use vibescript::library::{Member, NAMESPACES, Owner};
use vibescript::value::Kind;

const COMMAND: &str = "UPDATE_REFERENCE=1 cargo test --features tools --test reference";

type Section = (&'static str, Owner);

fn pages() -> Vec<(&'static str, Vec<Section>)> {
    let members = |title, kind| (title, Owner::Kind(kind));
    let functions = |title, name: &str| (title, Owner::namespace(name.as_bytes()).expect("the namespace exists"));
    vec![
        ("arrays", vec![members("Members", Kind::Array)]),
        ("durations", vec![functions("Making a duration", "Duration"), members("Members", Kind::Duration)]),
        ("functions", vec![("Functions", Owner::Global)]),
        ("hashes", vec![functions("Making a hash", "Hash"), members("Members", Kind::Hash)]),
        ("json", vec![functions("Functions", "JSON")]),
        ("money", vec![members("Members", Kind::Money)]),
        ("numbers", vec![members("Int", Kind::Int), members("Float", Kind::Float), functions("Math", "Math")]),
        ("ranges", vec![members("Members", Kind::Range)]),
        (
            "regex",
            vec![
                members("Members", Kind::Regex),
                members("Match data", Kind::Match),
                functions("Making a regex", "Regexp"),
                functions("Patterns as strings", "Regex"),
            ],
        ),
        ("strings", vec![members("String", Kind::String), members("Symbol", Kind::Symbol)]),
        ("time", vec![functions("Making a time", "Time"), members("Members", Kind::Time)]),
        (
            "values",
            vec![
                ("Every value", Owner::Universal),
                members("nil", Kind::Nil),
                members("Bool", Kind::Bool),
                members("Enum", Kind::Enum),
                members("Enum member", Kind::EnumMember),
                members("Rescued error", Kind::Error),
            ],
        ),
    ]
}

fn all_owners() -> impl Iterator<Item = Owner> {
    let namespaces = (0..NAMESPACES.len()).map(Owner::Namespace);
    Kind::ALL.into_iter().map(Owner::Kind).chain(namespaces).chain([Owner::Universal, Owner::Global])
}

fn render_page(sections: &[Section]) -> String {
    let (mut page, mut described) = (String::new(), Vec::<&Member>::new());
    for &(title, owner) in sections.iter().filter(|(_, owner)| owner.members().next().is_some()) {
        let prefix =
            if let Owner::Namespace(position) = owner { format!("{}.", NAMESPACES[position]) } else { "".into() };
        let (shared, own): (Vec<_>, Vec<_>) =
            owner.members().partition(|member| described.iter().any(|earlier| ptr::eq(*earlier, *member)));
        page += &format!("\n## {title}\n");
        if !shared.is_empty() {
            page += &format!("\nAs above: {}.\n", code_list("", shared.iter().map(|member| member.name())));
        }
        page.extend(own.iter().map(|member| render_member(&prefix, member)));
        described.extend(own);
    }
    page
}

fn render_member(prefix: &str, member: &Member) -> String {
    let signature = member.signature().replace("int | float", "number");
    let mut text = format!("\n### `{prefix}{}`\n\n`{prefix}{signature}`", member.name());
    if member.names.len() > 1 {
        text += &format!(" · also {}", code_list(prefix, member.names[1..].iter().copied()));
    }
    if member.mutates {
        text += " · writes to its receiver";
    }
    text += "\n";

    let lines: Vec<&str> = member.doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
    let is_example = |line: &str| line.starts_with("    ");
    for run in
        lines.chunk_by(|above, below| below.is_empty() || is_example(above) == is_example(below) && !above.is_empty())
    {
        let body = run.iter().map(|line| line.strip_prefix("    ").unwrap_or(line)).collect::<Vec<_>>().join("\n");
        let body = body.trim_end();
        text += &if is_example(run[0]) { format!("\n```ruby\n{body}\n```\n") } else { format!("\n{body}\n") };
    }
    text
}

fn code_list<'a>(prefix: &str, names: impl Iterator<Item = &'a str>) -> String {
    names.map(|name| format!("`{prefix}{name}`")).collect::<Vec<_>>().join(", ")
}

#[test]
fn the_pages_are_current() {
    let marker = format!("<!-- The rest is generated: {COMMAND} -->\n");
    for (name, sections) in pages() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("docs/reference/{name}.md"));
        let found = fs::read_to_string(&path).expect("the page exists").replace("\r\n", "\n");
        let (introduction, _) = found.split_once(&marker).expect("the page has its marker");
        let wanted = format!("{introduction}{marker}{}", render_page(&sections));
        if env::var_os("UPDATE_REFERENCE").is_some() {
            fs::write(&path, wanted).expect("the page is writable");
        } else {
            assert!(found == wanted, "docs/reference/{name}.md is stale; run `{COMMAND}`");
        }
    }
}

#[test]
fn every_builtin_is_on_a_page_with_an_example() {
    let on_pages: Vec<Owner> = pages().into_iter().flat_map(|(_, sections)| sections).map(|(_, owner)| owner).collect();
    let mut lacking = Vec::new();
    for owner in all_owners() {
        assert!(on_pages.contains(&owner) || owner.members().next().is_none(), "{owner:?} has no page");
        let without = owner.members().filter(|member| !member.doc.contains("# => "));
        lacking.extend(without.map(|member| format!("{owner:?} {}", member.name())));
    }
    assert!(lacking.is_empty(), "these have no example that ends in `# => result`: {lacking:#?}");
}
