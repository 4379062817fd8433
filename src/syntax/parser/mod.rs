//! A recursive-descent parser with one token of lookahead.
//!
//! It finds every compile error, so later stages see only valid trees. Two budgets keep it safe on any input:
//! nesting is limited, and so is the text that it may read twice where the grammar is ambiguous.

mod call;
mod control;
mod declaration;
mod expression;
mod list;
mod literal;
mod locals;
mod mistakes;
mod params;
mod statement;
mod target;
mod text;
mod types;

use std::cell::Cell;
use std::mem;

use bumpalo::Bump;

use self::declaration::Owner;
use self::list::List;
use self::locals::Locals;
use super::ast::{Body, Name, Node, NodeKind, Param, Type, Word};
use super::layout::{Break, Layout};
use super::token::{Kind, Token};
use super::{Span, SyntaxError, lexer};

/// How deep a tree may be. Walks over it recurse, and must fit the small stack of a browser's worker.
pub const MAX_NESTING: u32 = 128;
const MAX_ERRORS: usize = 50;

/// Parses a script, stopping at the first error.
pub fn parse<'a>(arena: &'a Bump, source: &'a str) -> Result<Body<'a>, SyntaxError> {
    parse_with_locals(arena, source, &[])
}

/// Parses a script whose top level already has the variables `known`.
pub fn parse_with_locals<'a>(arena: &'a Bump, source: &'a str, known: &[&str]) -> Result<Body<'a>, SyntaxError> {
    let mut parser = Parser::new(arena, source, 1);
    for name in known {
        parser.locals.bind(arena.alloc_str(name));
    }
    let body = parser.script();
    parser.finish(Ok(body))
}

/// Parses as much as it can. A statement that makes no sense becomes an `Invalid` node.
pub fn parse_leniently<'a>(arena: &'a Bump, source: &'a str) -> (Body<'a>, Vec<SyntaxError>) {
    let mut parser = Parser::new(arena, source, MAX_ERRORS);
    (parser.script(), parser.errors)
}

/// Parses a script for the sake of its layout.
pub fn parse_layout(source: &str) -> Result<Layout, SyntaxError> {
    let arena = Bump::new();
    let mut parser = Parser::new(&arena, source, 1);
    parser.layout = Some(Layout::default());
    parser.resume_at(0);
    parser.script();
    let layout = parser.layout.take().ok_or(Failed);
    parser.finish(layout)
}

/// Parses a type on its own, such as `array<int>`.
pub fn parse_type<'a>(arena: &'a Bump, text: &'a str) -> Result<&'a Type<'a>, SyntaxError> {
    let mut parser = Parser::new(arena, text, 1);
    let ty = parser.annotation();
    parser.finish(ty)
}

/// Parses what follows the name in a `def`, such as `(table: string, id: int) -> bool`.
pub fn parse_signature<'a>(arena: &'a Bump, text: &'a str) -> Result<Signature<'a>, SyntaxError> {
    let mut parser = Parser::new(arena, text, 1);
    parser.token.starts_line = false;
    let signature = parser.signature();
    parser.finish(signature)
}

/// Parameters and a return type.
type Signature<'a> = (&'a [Param<'a>], Option<&'a Type<'a>>);

/// Parsing cannot go on from here. The reason is in `Parser::errors`.
struct Failed;

type Parsed<T> = Result<T, Failed>;

/// What surrounds the expression being read. Brackets and bodies start afresh.
#[derive(Clone, Copy, Default)]
struct Context {
    /// A range's end may be on the next line.
    in_brackets: bool,
    /// A `:` after an expression closes a ternary.
    in_ternary: bool,
    /// A `do` belongs to a loop or a parenless call further out.
    do_is_taken: bool,
}

impl Context {
    const BODY: Self = Self { in_brackets: false, in_ternary: false, do_is_taken: false };
    const BRACKETS: Self = Self { in_brackets: true, ..Self::BODY };
}

/// Everything that a failure may leave half changed.
#[derive(Clone, Copy)]
struct Checkpoint {
    token: Token,
    previous_end: u32,
    context: Context,
    depth: u32,
    deepest: u32,
    interpolations: u32,
    locals: locals::Scope,
    bindings: usize,
    errors: usize,
}

struct Parser<'a> {
    arena: &'a Bump,
    source: &'a str,
    /// The next token, not yet consumed.
    token: Token,
    previous_end: u32,
    context: Context,
    locals: Locals<'a>,
    depth: u32,
    /// The greatest depth within the expression being read, which grows when an operator wraps its left operand.
    deepest: u32,
    interpolations: u32,
    /// A failure only means that the text has to be read another way.
    guessing: bool,
    /// How many more bytes may be read a second time.
    rereading_left: usize,
    errors: Vec<SyntaxError>,
    max_errors: usize,
    /// The first opener whose `end` seems to be another's. It takes the blame if the source lacks one.
    suspect: Option<Span>,
    layout: Option<Layout>,
}

impl<'a> Parser<'a> {
    fn new(arena: &'a Bump, source: &'a str, max_errors: usize) -> Self {
        Self {
            arena,
            source,
            token: lexer::token_at(source, 0),
            previous_end: 0,
            context: Context::BODY,
            locals: Locals::default(),
            depth: 0,
            deepest: 0,
            interpolations: 0,
            guessing: false,
            rereading_left: source.len().saturating_mul(3).saturating_add(1 << 16),
            errors: Vec::new(),
            max_errors,
            suspect: None,
            layout: None,
        }
    }

    fn script(&mut self) -> Body<'a> {
        self.statements(&mut Owner::script()).unwrap_or_default()
    }

    fn finish<T>(mut self, parsed: Parsed<T>) -> Result<T, SyntaxError> {
        let parsed = parsed.and_then(|value| self.expect(Kind::EndOfSource, "nothing more").map(|_| value));
        match parsed {
            Ok(value) if self.errors.is_empty() => Ok(value),
            _ => Err(self.errors.swap_remove(0)),
        }
    }

    fn at(&self, kind: Kind) -> bool {
        self.token.kind == kind
    }

    /// Whether the next token is a `kind` on the line of the previous one.
    fn at_inline(&self, kind: Kind) -> bool {
        self.at(kind) && !self.token.starts_line
    }

    fn text(&self) -> &'a str {
        self.token.span.text(self.source)
    }

    /// The source that follows the next token.
    fn beyond(&self) -> &'a str {
        &self.source[self.token.span.end as usize..]
    }

    fn token_after(&self, token: Token) -> Token {
        lexer::token_at(self.source, token.span.end as usize)
    }

    fn peek(&self) -> Token {
        self.token_after(self.token)
    }

    /// Consumes the next token.
    fn advance(&mut self) -> Span {
        let span = self.token.span;
        self.resume_at(span.end as usize);
        span
    }

    /// Consumes everything before `offset`.
    fn resume_at(&mut self, offset: usize) {
        self.previous_end = offset as u32;
        self.token = lexer::token_at(self.source, offset);
        let Token { kind, starts_line, span, .. } = self.token;
        if let Some(layout) = self.layout()
            && (starts_line || kind == Kind::EndOfSource)
        {
            layout.breaks.push(Break { gap: Span::of(offset, span.start as usize), next: kind });
        }
    }

    fn layout(&mut self) -> Option<&mut Layout> {
        self.layout.as_mut().filter(|_| cfg!(feature = "tools") && self.interpolations == 0)
    }

    fn note_statement(&mut self) {
        let start = self.token.span.start;
        if let Some(layout) = self.layout() {
            layout.statements.push(start);
        }
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        if found {
            self.advance();
        }
        found
    }

    fn eat_inline(&mut self, kind: Kind) -> bool {
        !self.token.starts_line && self.eat(kind)
    }

    fn skip_semicolons(&mut self) {
        while self.eat(Kind::Semicolon) {}
    }

    fn expect(&mut self, kind: Kind, expected: &str) -> Parsed<Span> {
        if self.at(kind) { Ok(self.advance()) } else { Err(self.unexpected(expected)) }
    }

    fn take_word(&mut self) -> Word<'a> {
        Word { text: self.text(), span: self.advance() }
    }

    fn word(&mut self, expected: &str) -> Parsed<Word<'a>> {
        if self.at(Kind::Name) { Ok(self.take_word()) } else { Err(self.unexpected(expected)) }
    }

    /// From `start` to the end of the last token consumed.
    fn since(&self, start: Span) -> Span {
        Span { start: start.start, end: self.previous_end.max(start.start) }
    }

    fn node(&self, start: Span, kind: NodeKind<'a>) -> Node<'a> {
        Node { kind, span: self.since(start) }
    }

    fn boxed(&self, node: Node<'a>) -> &'a Node<'a> {
        self.arena.alloc(node)
    }

    fn alone(&self, node: Node<'a>) -> Body<'a> {
        std::slice::from_ref(self.boxed(node))
    }

    fn list<T>(&self) -> List<'a, T> {
        List::new(self.arena)
    }

    fn within<T>(&mut self, context: Context, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = mem::replace(&mut self.context, context);
        let parsed = read(self);
        self.context = outer;
        parsed
    }

    /// Reads something one level further down the tree.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = mem::replace(&mut self.deepest, self.depth);
        self.deepen()?;
        self.depth += 1;
        let parsed = read(self);
        self.depth -= 1;
        self.deepest = self.deepest.max(outer);
        parsed
    }

    /// Notes that what has been read at this level sinks by one.
    fn deepen(&mut self) -> Parsed<()> {
        self.deepest += 1;
        if self.deepest > MAX_NESTING || self.rereading_left == 0 { Err(self.too_deep()) } else { Ok(()) }
    }

    fn checkpoint(&self) -> Checkpoint {
        let Self { token, previous_end, context, depth, deepest, interpolations, .. } = *self;
        let (locals, bindings, errors) = (self.locals.scope, self.locals.count(), self.errors.len());
        Checkpoint { token, previous_end, context, depth, deepest, interpolations, locals, bindings, errors }
    }

    /// Leaves whatever was entered since `checkpoint`, without going back in the source.
    fn unwind(&mut self, checkpoint: &Checkpoint) {
        Checkpoint {
            context: self.context,
            depth: self.depth,
            deepest: self.deepest,
            interpolations: self.interpolations,
            locals: self.locals.scope,
            ..
        } = *checkpoint;
        self.locals.forget_after(checkpoint.bindings);
    }

    fn rewind(&mut self, checkpoint: &Checkpoint) {
        let distance = self.token.span.end.saturating_sub(checkpoint.token.span.start);
        self.rereading_left = self.rereading_left.saturating_sub(distance as usize);
        self.unwind(checkpoint);
        self.errors.truncate(checkpoint.errors);
        (self.token, self.previous_end) = (checkpoint.token, checkpoint.previous_end);
    }

    /// Tries one reading of ambiguous text, and goes back if it fails.
    fn guess<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let checkpoint = self.checkpoint();
        let outer = mem::replace(&mut self.guessing, true);
        let parsed = read(self).ok();
        self.guessing = outer;
        if parsed.is_none() {
            self.rewind(&checkpoint);
        }
        parsed
    }

    /// Whether the text ahead passes `test`. Nothing is consumed.
    fn looks_like(&mut self, test: fn(&mut Self) -> Parsed<bool>) -> bool {
        let mut passed = false;
        self.guess::<()>(|parser| {
            passed = test(parser)?;
            Err(Failed)
        });
        passed
    }
}

fn name(Word { text, span }: Word<'_>) -> Name<'_> {
    Name { text, span, variable: Cell::new(None) }
}
