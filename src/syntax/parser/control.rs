//! Conditionals, loops and error handlers.

use super::mistakes::{FOREIGN, MISPLACED, UNEXPECTED, UNKNOWN_CLASS};
use super::{Context, Parsed, Parser, name};
use crate::syntax::ast::{Arg, Arm, Begin, Body, ErrorClass, LinkKind, Node, NodeKind, Rescue, When};
use crate::syntax::token::Kind;
use crate::syntax::{Quoted, Span, nearest};

const BRACED_BODY: &str = "a body is not put in braces; it starts on the next line and ends with `end`";

impl<'a> Parser<'a> {
    /// Reads from `if`, `unless`, `case`, `while`, `until`, `for` or `begin` to its `end`.
    pub(super) fn control(&mut self, is_statement: bool) -> Parsed<Node<'a>> {
        let (keyword, opener) = (self.token.kind, self.advance());
        let kind = self.within(Context::BODY, |parser| match keyword {
            Kind::If | Kind::Unless => parser.conditional(keyword == Kind::Unless, is_statement),
            Kind::Case => parser.case(),
            Kind::For => parser.for_loop(is_statement),
            Kind::Begin => parser.body().and_then(|body| parser.handlers(body)),
            _ => {
                let (condition, body) = parser.loop_rest()?;
                Ok(NodeKind::While { condition, negated: keyword == Kind::Until, body, is_statement })
            }
        })?;
        self.close(opener, Kind::End)?;
        Ok(self.node(opener, kind))
    }

    fn conditional(&mut self, negated: bool, is_statement: bool) -> Parsed<NodeKind<'a>> {
        let branch = |parser: &mut Self| match is_statement {
            true => parser.body(),
            false => parser.single_branch("an `if` that gives a value").map(|value| parser.alone(value)),
        };
        let mut arms = self.list();
        loop {
            let condition = self.expression()?;
            self.refuse_braced_body(&condition)?;
            self.eat_then();
            arms.push(Arm { condition, negated, body: branch(self)? });
            if negated && self.at(Kind::Elsif) {
                return Err(self.refuse(MISPLACED, "`unless` takes no `elsif`; use `if` with the opposite condition"));
            }
            if !self.eat(Kind::Elsif) {
                break;
            }
        }
        if self.at(Kind::Else) && self.beyond().starts_with(" if ") {
            self.suspect.get_or_insert(self.peek().span);
        }
        let otherwise = if self.eat(Kind::Else) { Some(branch(self)?) } else { None };
        Ok(NodeKind::If { arms: arms.finish(), otherwise })
    }

    /// `if (x) { … }` reads as a block given to `(x)`, which can only be a habit from another language.
    fn refuse_braced_body(&mut self, condition: &Node<'a>) -> Parsed<()> {
        if let NodeKind::Chain { links: [.., last], .. } = condition.kind
            && let LinkKind::Apply { args: [], block: Some(_) } = last.kind
        {
            return Err(self.fail(FOREIGN, last.span, format_args!("{BRACED_BODY}")));
        }
        Ok(())
    }

    fn eat_then(&mut self) {
        self.skip_semicolons();
        self.eat(Kind::Then);
    }

    /// The one expression of a branch of `owner`.
    fn single_branch(&mut self, owner: &str) -> Parsed<Node<'a>> {
        self.skip_semicolons();
        self.note_statement();
        let value = self.expression()?;
        self.skip_semicolons();
        if !self.token.kind.ends_body() && !matches!(self.text(), "and" | "or") {
            let message = format_args!(
                "each branch of {owner} is one expression; for an assignment or several lines, wrap them in `begin … end`"
            );
            return Err(self.fail(UNEXPECTED, self.token.span, message));
        }
        Ok(value)
    }

    fn case(&mut self) -> Parsed<NodeKind<'a>> {
        let subject = if self.starts_expression(self.token) { Some(self.expression()?) } else { None };
        self.skip_semicolons();
        self.expect(Kind::When, "`when`")?;
        let mut whens = self.list();
        loop {
            let mut patterns = self.list();
            loop {
                let pattern = if self.eat(Kind::Star) { Arg::Splat } else { Arg::Positional };
                patterns.push(pattern(self.expression()?));
                if !self.eat(Kind::Comma) {
                    break;
                }
            }
            self.eat_then();
            whens.push(When { patterns: patterns.finish(), result: self.single_branch("a `case`")? });
            if !self.eat(Kind::When) {
                break;
            }
        }
        let otherwise = if self.eat(Kind::Else) { Some(self.single_branch("a `case`")?) } else { None };
        Ok(NodeKind::Case {
            subject: subject.map(|subject| self.boxed(subject)),
            whens: whens.finish(),
            otherwise: otherwise.map(|otherwise| self.boxed(otherwise)),
        })
    }

    fn for_loop(&mut self, is_statement: bool) -> Parsed<NodeKind<'a>> {
        let target = self.arena.alloc(self.loop_target()?);
        self.expect(Kind::In, "`in`, as in `for item in items`")?;
        let (source, body) = self.loop_rest()?;
        Ok(NodeKind::For { target, source, body, is_statement })
    }

    /// The expression that ends a loop's header, and the loop's body.
    fn loop_rest(&mut self) -> Parsed<(&'a Node<'a>, Body<'a>)> {
        let header = self.within(Context { do_is_taken: true, ..Context::BODY }, Self::expression)?;
        if self.at_inline(Kind::LeftBrace) && self.peek().kind != Kind::RightBrace && !self.is_label(self.peek()) {
            return Err(self.refuse(FOREIGN, BRACED_BODY));
        }
        self.eat(Kind::Do);
        Ok((self.boxed(header), self.body()?))
    }

    /// The `rescue`, `else` and `ensure` clauses that follow `body`.
    pub(super) fn handlers(&mut self, body: Body<'a>) -> Parsed<NodeKind<'a>> {
        let mut rescues = self.list();
        while self.at(Kind::Rescue) {
            rescues.push(self.rescue_clause()?);
        }
        if self.at(Kind::Else) && rescues.is_empty() {
            return Err(self.refuse(MISPLACED, "this `else` has no `if` or `rescue` to belong to"));
        }
        let otherwise = if self.eat(Kind::Else) { Some(self.body()?) } else { None };
        let ensure = if self.eat(Kind::Ensure) { Some(self.body()?) } else { None };
        Ok(NodeKind::Begin(self.arena.alloc(Begin { body, rescues: rescues.finish(), otherwise, ensure })))
    }

    fn rescue_clause(&mut self) -> Parsed<Rescue<'a>> {
        let start = self.advance();
        let opener = self.token.span;
        let is_enclosed = self.eat_inline(Kind::LeftParen);
        let classes = if is_enclosed || self.at_inline(Kind::Name) { self.error_classes()? } else { &[] };
        if is_enclosed {
            self.close(opener, Kind::RightParen)?;
        }
        let binding = if self.eat_inline(Kind::FatArrow) { Some(self.word("a name for the error")?) } else { None };
        if let Some(binding) = binding {
            self.locals.bind(binding.text);
        }
        self.eat(Kind::Then);
        let body = self.body()?;
        Ok(Rescue { classes, binding: binding.map(name), body, span: self.since(start) })
    }

    fn error_classes(&mut self) -> Parsed<&'a [ErrorClass]> {
        let mut classes = self.list();
        loop {
            let word = self.word("an error class")?;
            match ErrorClass::named(word.text) {
                Some(class) => classes.push(class),
                None => self.unknown_error_class(word.span),
            }
            if self.at(Kind::Comma) {
                let message = format_args!("error classes are joined with `|`: `rescue TypeError | ArgumentError`");
                return Err(self.respell(self.token.span, " |", message));
            }
            if !self.eat(Kind::Pipe) {
                return Ok(classes.finish());
            }
        }
    }

    fn unknown_error_class(&mut self, span: Span) {
        let (text, names) = (span.text(self.source), ErrorClass::ALL.map(ErrorClass::name));
        let advice = match nearest(text, names) {
            Some(near) => format!("did you mean `{near}`?"),
            None if text.starts_with(char::is_lowercase) => "to name the error, write `rescue => error`".into(),
            None => format!("the classes are {}", names.join(", ")),
        };
        self.report(UNKNOWN_CLASS, span, format_args!("unknown error class {}; {advice}", Quoted(text)));
    }
}
