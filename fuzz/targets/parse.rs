//! Any text parses, or is refused with an error that points into it. The checker and the editor's tools read it
//! too.

#![no_main]

use bumpalo::Bump;
use vibescript::syntax::{self, SyntaxError};
use vibescript::tools::{self, Environment};

fn show(source: &str, error: &SyntaxError) {
    for span in error.fix.iter().map(|fix| fix.span).chain([error.span]) {
        assert!(source.get(span.start as usize..span.end as usize).is_some(), "{error:?} is outside the source");
    }
    syntax::code_frame(source, error.span);
}

libfuzzer_sys::fuzz_target!(|source: &str| {
    let arena = Bump::new();
    let refusal = syntax::parse(&arena, source).err();
    let (_, errors) = syntax::parse_leniently(&arena, source);
    assert_eq!(refusal.is_some(), !errors.is_empty());
    let of_parts = [syntax::parse_type(&arena, source).err(), syntax::parse_signature(&arena, source).err()];
    errors.iter().chain(&refusal).chain(of_parts.iter().flatten()).for_each(|error| show(source, error));

    let environment = Environment::default();
    for diagnostic in tools::check(source, &environment) {
        syntax::code_frame(source, diagnostic.span);
    }
    let middle = source.floor_char_boundary(source.len() / 2) as u32;
    tools::hover(source, middle, &environment);
    tools::complete(source, middle, &environment);
    if let Ok(formatted) = tools::format(source) {
        assert_eq!(tools::format(&formatted).as_ref(), Ok(&formatted));
    }
});
