//! Writes valid programs from a grammar of templates.
//!
//! Every scope has the same variables, whose first letter tells what they hold, so most operations succeed and
//! values are shared, copied and written through in every order. The rest fail, which exercises unwinding.

mod grammar;

use grammar::*;

const FUNCTIONS: usize = 3;

/// The same seed always gives the same program.
pub fn seeded(mut state: u64) -> String {
    program(&mut |bound| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    })
}

/// A program whose every choice is made by `choose`, which gives a number below the one it is given.
pub fn program(choose: &mut dyn FnMut(usize) -> usize) -> String {
    let mut writer = Writer { choose, out: String::new(), counters: 0 };
    for callable in 0..FUNCTIONS {
        writer.expand(
            &FUNCTION.replace("NAME", &format!("f{callable}")),
            Place { callable, ..Place::new(Scope::Function) },
        );
    }
    writer.expand(CLASS, Place { callable: 1, ..Place::new(Scope::Method) });
    writer.expand("$=o0 = Box.new(1, a0)\no1 = o0\n", Place::new(Scope::Script));
    for _ in 0..6 {
        writer.expand(GUARDED_STATEMENT, Place::new(Scope::Script));
    }
    writer.out
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Script,
    Function,
    Method,
}

/// What the code around a placeholder allows.
#[derive(Clone, Copy)]
struct Place {
    scope: Scope,
    /// How many more levels may nest.
    room: usize,
    in_loop: bool,
    /// Functions call only earlier ones, so programs end.
    callable: usize,
}

impl Place {
    fn new(scope: Scope) -> Self {
        Self { scope, room: 4, in_loop: false, callable: FUNCTIONS }
    }

    /// Whether a template needs nothing that is missing here.
    fn admits(self, template: &str) -> bool {
        let needs = |words: &[&str]| words.iter().any(|word| template.contains(word));
        (self.in_loop || !(template.starts_with("break") || template.starts_with("next")))
            && (self.scope == Scope::Script || !needs(&["$o", "Box"]))
            && (self.scope != Scope::Script || !needs(&["return", "yield"]))
            && (self.scope == Scope::Method || !needs(&["@", "self"]))
            && (self.callable > 0 || !needs(&["$c"]))
    }
}

struct Writer<'a> {
    choose: &'a mut dyn FnMut(usize) -> usize,
    out: String,
    counters: usize,
}

impl Writer<'_> {
    fn expand(&mut self, template: &str, place: Place) {
        self.counters += 1;
        let counter = format!("n{}", self.counters);
        let inner = Place { room: place.room.saturating_sub(1), ..place };
        let mut pieces = template.split('$');
        self.out += pieces.next().unwrap_or_default();
        for piece in pieces {
            let (placeholder, text) = piece.split_at(1);
            match placeholder {
                "n" => self.out += &counter,
                "=" => self.out += VARIABLES,
                "c" => self.numbered("f", place.callable),
                "i" | "x" | "s" | "a" | "g" | "h" | "o" | "v" => self.numbered(placeholder, 2),
                "B" => self.body(inner),
                "L" => self.body(Place { in_loop: true, ..inner }),
                _ => self.derive(placeholder, inner),
            }
            self.out += text;
        }
    }

    fn numbered(&mut self, prefix: &str, count: usize) {
        self.out += &format!("{prefix}{}", (self.choose)(count));
    }

    fn body(&mut self, place: Place) {
        for _ in 0..=(self.choose)(3) {
            self.derive("T", place);
            self.out.push('\n');
        }
    }

    fn derive(&mut self, symbol: &str, place: Place) {
        let Rule { simple, nested } = rule(symbol);
        let templates = if (self.choose)(place.room + 1) == 0 { simple } else { nested };
        let first = (self.choose)(templates.len());
        let candidates = templates[first..].iter().chain(&templates[..first]);
        let template = candidates.into_iter().find(|template| place.admits(template));
        self.expand(template.expect("each list has a template that needs nothing"), place);
    }
}
