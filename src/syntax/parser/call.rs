//! Calls, members, indices and blocks.

use std::cell::Cell;

use super::expression::Level;
use super::mistakes::{BAD_ARGUMENT, FOREIGN, MISPLACED};
use super::{Context, List, Parsed, Parser, name};
use crate::syntax::Span;
use crate::syntax::ast::{Arg, Block, Call, Link, LinkKind, Node, NodeKind, Pair, Word};
use crate::syntax::token::{Kind, Token};

/// Arguments, and whether they stood in parentheses.
type Arguments<'a> = (&'a [Arg<'a>], bool);

impl<'a> Parser<'a> {
    pub(super) fn name_or_call(&mut self) -> Parsed<Node<'a>> {
        let word = self.take_word();
        let (args, parenthesized) = self.arguments(Some(word.text))?;
        let block = self.block()?;
        let kind = if args.is_empty() && !parenthesized && block.is_none() {
            NodeKind::Name(self.arena.alloc(name(word)))
        } else {
            NodeKind::Call(self.arena.alloc(Call { name: name(word), args, parenthesized, block }))
        };
        Ok(self.node(word.span, kind))
    }

    #[inline(always)]
    pub(super) fn may_link(&self) -> bool {
        use Kind::*;
        matches!(self.token.kind, Dot | SafeDot | DoubleColon | LeftBracket | LeftParen | LeftBrace | Do)
    }

    /// Reads the members and indices that follow `head`.
    pub(super) fn chain(&mut self, start: Span, head: Node<'a>) -> Parsed<Node<'a>> {
        let mut links = self.list();
        loop {
            let (token, is_inline) = (self.token, !self.token.starts_line);
            let kind = match token.kind {
                Kind::Dot | Kind::SafeDot => {
                    LinkKind::Member { call: self.member()?, safe: token.kind == Kind::SafeDot }
                }
                Kind::DoubleColon => LinkKind::Scoped(self.member()?),
                Kind::LeftBracket if is_inline => LinkKind::Index(self.indices()?),
                Kind::LeftParen if is_inline => {
                    LinkKind::Apply { args: self.enclosed_arguments()?, block: self.block()? }
                }
                // In `f 1 { … }`, the block is left for `f`.
                Kind::LeftBrace | Kind::Do if !self.context.do_is_taken && self.at_block() => {
                    LinkKind::Apply { args: &[], block: self.block()? }
                }
                _ if links.is_empty() => return Ok(head),
                _ => {
                    return Ok(self.node(start, NodeKind::Chain { head: self.boxed(head), links: links.finish() }));
                }
            };
            links.push(Link { kind, span: self.since(token.span) });
        }
    }

    fn member(&mut self) -> Parsed<&'a Call<'a>> {
        let is_scoped = self.at(Kind::DoubleColon);
        self.advance();
        if !self.token.kind.is_word() && !self.at(Kind::Compare) {
            return Err(self.unexpected("a member's name"));
        }
        let word = self.take_word();
        let (args, parenthesized) =
            if is_scoped && !self.at(Kind::LeftParen) { (&[][..], false) } else { self.arguments(None)? };
        let block = self.block()?;
        Ok(self.arena.alloc(Call { name: name(word), args, parenthesized, block }))
    }

    fn indices(&mut self) -> Parsed<&'a [Node<'a>]> {
        let opener = self.advance();
        let mut indices = self.list();
        loop {
            indices.push(self.within(Context::BRACKETS, Self::expression)?);
            if self.at(Kind::Colon) {
                return Err(self.refuse(FOREIGN, "a slice is written with a range: `items[1...3]`"));
            }
            if !self.eat(Kind::Comma) {
                self.close(opener, Kind::RightBracket)?;
                return Ok(indices.finish());
            }
        }
    }

    /// The arguments after a name. `bare_name` is the name when it has no receiver, and so may be a variable.
    fn arguments(&mut self, bare_name: Option<&str>) -> Parsed<Arguments<'a>> {
        if self.token.starts_line {
            return Ok((&[], false));
        }
        let is_spaced_as_prefix = self.token.spaced && !self.beyond().starts_with([' ', '\t', '\r', '\n']);
        let is_callable = || !bare_name.is_some_and(|name| self.locals.knows(name));
        let has_arguments = match self.token.kind {
            Kind::LeftParen => return Ok((self.enclosed_arguments()?, true)),
            Kind::Star | Kind::DoubleStar | Kind::Slash | Kind::Ampersand => is_spaced_as_prefix && is_callable(),
            Kind::Percent => is_spaced_as_prefix && self.starts_word_list(self.token) && is_callable(),
            Kind::LeftBracket => self.token.spaced && is_callable(),
            _ => self.starts_plain_value(self.token) || self.is_label(self.token),
        };
        Ok((if has_arguments { self.open_arguments()? } else { &[] }, false))
    }

    fn enclosed_arguments(&mut self) -> Parsed<&'a [Arg<'a>]> {
        let mut args = self.list();
        self.enclosed(Kind::RightParen, &mut |parser| parser.argument(&mut args, true))?;
        Ok(args.finish())
    }

    /// Reads an opening bracket, items separated by commas, and `closer`. A comma may come last.
    pub(super) fn enclosed(&mut self, closer: Kind, item: &mut dyn FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let opener = self.advance();
        self.within(Context::BRACKETS, |parser| {
            while !parser.at(closer) && !parser.at(Kind::EndOfSource) {
                item(parser)?;
                if !parser.eat(Kind::Comma) {
                    break;
                }
            }
            Ok(())
        })?;
        if self.starts_expression(self.token) {
            return Err(self.unexpected("a comma or a closing bracket"));
        }
        self.close(opener, closer)
    }

    /// The arguments of a parenless call.
    fn open_arguments(&mut self) -> Parsed<&'a [Arg<'a>]> {
        let mut args = self.list();
        self.within(Context { do_is_taken: true, ..self.context }, |parser| {
            loop {
                parser.argument(&mut args, false)?;
                if !parser.eat_comma_before_argument() {
                    return Ok(args.finish());
                }
            }
        })
    }

    /// A comma that ends its line or comes before a closing bracket belongs to an enclosing list.
    fn eat_comma_before_argument(&mut self) -> bool {
        self.at_inline(Kind::Comma)
            && {
                let next = self.peek();
                !next.starts_line && !matches!(next.kind, Kind::RightParen | Kind::RightBracket | Kind::RightBrace)
            }
            && self.eat(Kind::Comma)
    }

    fn argument(&mut self, args: &mut List<'a, Arg<'a>>, is_enclosed: bool) -> Parsed<()> {
        let start = self.token.span;
        let level = if is_enclosed { Level::Rescue } else { Level::Ternary };
        let arg = if self.is_label(self.token) || (is_enclosed && self.at_detached_label()) {
            Arg::Labelled(self.labelled(level)?)
        } else if self.eat(Kind::DoubleStar) {
            Arg::DoubleSplat(self.expression_at(level)?)
        } else if self.eat(Kind::Star) {
            Arg::Splat(self.expression_at(level)?)
        } else if is_enclosed && let Some(ty) = self.type_argument() {
            Arg::Positional(ty)
        } else {
            Arg::Positional(self.expression_at(level)?)
        };
        if is_enclosed && self.at(Kind::Assign) && matches!(arg, Arg::Positional(Node { kind: NodeKind::Name(_), .. }))
        {
            return Err(self.refuse(BAD_ARGUMENT, "label an argument as `name: value`; to compare, write `==`"));
        }
        let is_named = |arg: &Arg<'_>| matches!(arg, Arg::Labelled(_) | Arg::DoubleSplat(_));
        if args.last().is_some_and(is_named) && !is_named(&arg) {
            let message = format_args!("an argument without a label must come before the labelled ones");
            return Err(self.fail(BAD_ARGUMENT, self.since(start), message));
        }
        args.push(arg);
        Ok(())
    }

    /// Whether `token` is a word that a colon touches.
    pub(super) fn is_label(&self, token: Token) -> bool {
        let beyond = &self.source.as_bytes()[token.span.end as usize..];
        token.kind.is_word() && beyond.starts_with(b":") && !beyond.starts_with(b"::") && !self.context.in_ternary
    }

    /// Whether the next tokens are like `name : value`.
    pub(super) fn at_detached_label(&self) -> bool {
        self.token.kind.is_word() && self.beyond().trim_start_matches(' ').starts_with(": ")
    }

    /// Reads `label: value`, or a lone `label:`. Only outside brackets is `level` tighter than `Rescue`.
    pub(super) fn labelled(&mut self, level: Level) -> Parsed<Pair<'a>> {
        let label = self.take_word();
        self.advance();
        let is_alone = match self.token.kind {
            Kind::Comma | Kind::RightParen | Kind::RightBrace => true,
            Kind::Colon => self.token.starts_line && level != Level::Rescue,
            _ => level != Level::Rescue && !self.at_operand(),
        };
        let value = if is_alone { self.variable(label) } else { self.expression_at(level)? };
        Ok(Pair { key: label.text.as_bytes(), key_span: label.span, value })
    }

    fn variable(&self, word: Word<'a>) -> Node<'a> {
        Node { kind: NodeKind::Name(self.arena.alloc(name(word))), span: word.span }
    }

    pub(super) fn yield_expression(&mut self) -> Parsed<Node<'a>> {
        let start = self.advance();
        let args = if self.at_inline(Kind::LeftParen) {
            self.enclosed_arguments()?
        } else if self.at_operand() {
            self.open_arguments()?
        } else {
            &[]
        };
        let mut values = self.list();
        for arg in args {
            let Arg::Positional(value) = arg else {
                let message = format_args!("`yield` takes plain values, without splats or labels");
                return Err(self.fail(BAD_ARGUMENT, self.since(start), message));
            };
            values.push(*value);
        }
        Ok(self.node(start, NodeKind::Yield(values.finish())))
    }

    fn at_block(&self) -> bool {
        self.at_inline(Kind::LeftBrace) || (self.at(Kind::Do) && !self.context.do_is_taken)
    }

    fn block(&mut self) -> Parsed<Option<&'a Block<'a>>> {
        if self.at_block() { self.block_literal().map(Some) } else { Ok(None) }
    }

    fn block_literal(&mut self) -> Parsed<&'a Block<'a>> {
        let closer = if self.at(Kind::Do) { Kind::End } else { Kind::RightBrace };
        let opener = self.advance();
        if closer == Kind::RightBrace && self.token.kind.is_word() && self.beyond().starts_with(": ") {
            let message =
                format_args!("these braces are a block; to pass a hash, put it in parentheses: `f({{ a: 1 }})`");
            return Err(self.fail(BAD_ARGUMENT, opener, message));
        }
        let outer = self.locals.enter(!matches!(self.token.kind, Kind::Pipe | Kind::OrOr));
        let params = self.block_params()?;
        let body = self.body()?;
        self.locals.leave(outer);
        if matches!(self.token.kind, Kind::Rescue | Kind::Ensure) && closer == Kind::End {
            let message = "a block cannot have `rescue` or `ensure` of its own; put `begin … end` inside it";
            return Err(self.refuse(MISPLACED, message));
        }
        self.close(opener, closer)?;
        Ok(self.arena.alloc(Block { params, body, span: self.since(opener), scope: Cell::default() }))
    }
}
