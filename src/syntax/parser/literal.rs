//! Numbers, regexes, arrays and hashes.

use super::expression::Level;
use super::mistakes::{BAD_LITERAL, FOREIGN};
use super::{Parsed, Parser};
use crate::syntax::ast::{Node, NodeKind, Pair};
use crate::syntax::token::Kind;
use crate::syntax::{Span, lexer};

const MAX_DIGITS: usize = 100_000;

impl<'a> Parser<'a> {
    pub(super) fn number(&mut self, start: Span, negative: bool) -> Parsed<Node<'a>> {
        let mut text = self.text();
        if text.contains('_') {
            text = self.arena.alloc_str(&text.replace('_', ""));
        }
        let kind = if self.at(Kind::Float) {
            let magnitude = crate::syntax::parse_float(text.as_bytes()).unwrap_or_default();
            NodeKind::Float(if negative { -magnitude } else { magnitude })
        } else {
            let (radix, digits) = lexer::radix_prefix(text.as_bytes()).map_or((10, text), |radix| (radix, &text[2..]));
            if digits.len() > MAX_DIGITS {
                return Err(self.refuse(BAD_LITERAL, "an integer can have at most 100,000 digits"));
            }
            let small = u64::from_str_radix(digits, radix).ok().and_then(|magnitude| match negative {
                true => 0_i64.checked_sub_unsigned(magnitude),
                false => i64::try_from(magnitude).ok(),
            });
            small.map_or(NodeKind::BigInt { negative, radix, digits }, NodeKind::Int)
        };
        self.advance();
        Ok(self.node(start, kind))
    }

    pub(super) fn regex(&mut self) -> Parsed<Node<'a>> {
        let start = self.token.span;
        let first = start.start as usize + 1;
        let rest = &self.source.as_bytes()[first..];
        let Some(length) = pattern_length(rest) else {
            return Err(self.unclosed_regex());
        };
        let flags_start = first + length + 1;
        let flags = self.source[flags_start..].split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let end = flags_start + flags.len();
        if length == 0 && self.token.starts_line && rest.get(1) == Some(&b' ') && self.is_prose(end) {
            return Err(self.respell(
                Span::of(first - 1, end),
                "#",
                format_args!("a comment starts with `#`, not `//`"),
            ));
        }
        if !matches!(flags, "" | "i" | "m" | "im" | "mi") {
            let message =
                format_args!("a regex takes the flags `i` and `m`, once each; `gsub` and `scan` find every match");
            return Err(self.fail(BAD_LITERAL, Span::of(flags_start, end), message));
        }
        self.resume_at(end);
        let source = &self.source[first..first + length];
        Ok(self.node(start, NodeKind::Regex { source, ignore_case: flags.contains('i'), dot_all: flags.contains('m') }))
    }

    /// Whether a name follows `offset` on its line, which is senseless after an empty regex.
    fn is_prose(&self, offset: usize) -> bool {
        let next = lexer::token_at(self.source, offset);
        next.kind == Kind::Name && !next.starts_line
    }

    fn unclosed_regex(&mut self) -> super::Failed {
        let before = &self.source[..self.token.span.start as usize];
        if before.ends_with('/') || self.beyond().starts_with('*') {
            return self.refuse(FOREIGN, "a comment starts with `#`, and `/` on integers already rounds down");
        }
        self.refuse(BAD_LITERAL, "this `/` starts a regex that its line does not close; to divide, write `a / b`")
    }

    pub(super) fn array(&mut self) -> Parsed<Node<'a>> {
        let start = self.token.span;
        let mut items = self.list();
        self.enclosed(Kind::RightBracket, &mut |parser| {
            items.push(parser.expression()?);
            if parser.at(Kind::For) {
                return Err(parser.refuse(FOREIGN, "Vibescript has no comprehensions; write `items.map { |x| x * 2 }`"));
            }
            Ok(())
        })?;
        Ok(self.node(start, NodeKind::Array(items.finish())))
    }

    pub(super) fn hash(&mut self) -> Parsed<Node<'a>> {
        let start = self.token.span;
        let mut pairs = self.list();
        self.enclosed(Kind::RightBrace, &mut |parser| parser.pair().map(|pair| pairs.push(pair)))?;
        Ok(self.node(start, NodeKind::Hash(pairs.finish())))
    }

    fn pair(&mut self) -> Parsed<Pair<'a>> {
        if self.is_label(self.token) || self.at_detached_label() {
            return self.labelled(Level::Rescue);
        }
        let start = self.token.span;
        let key = match self.token.kind {
            Kind::Quote => {
                self.plain_string("a hash key cannot interpolate; set the entry with `hash[key] = value`")?
            }
            Kind::Colon if self.starts_symbol(self.token) => self.symbol_text()?,
            Kind::Int | Kind::Float => {
                return Err(
                    self.refuse(BAD_LITERAL, "hash keys are strings; put the number in quotes: `{ \"1\": value }`")
                );
            }
            Kind::DoubleStar | Kind::ThreeDots => {
                return Err(self.refuse(FOREIGN, "a hash cannot be spread into another; write `first.merge(second)`"));
            }
            Kind::Name if self.peek().kind == Kind::FatArrow => {
                return Err(self.refuse(FOREIGN, "a hash has no `=>`; for a computed key, write `hash[key] = value`"));
            }
            _ => return Err(self.unexpected("a key, as in `{ name: value }`")),
        };
        let key_span = self.since(start);
        let written = key_span.text(self.source);
        if self.at(Kind::FatArrow) {
            let label = format!("{}:", written.trim_start_matches(':'));
            let message = format_args!("a hash has no `=>`; write `{{ key: value }}` or `{{ \"key\": value }}`");
            return Err(self.respell(start.to(self.token.span), &label, message));
        }
        if written.starts_with(':') {
            return Err(self.fail(
                BAD_LITERAL,
                key_span,
                format_args!("a key's colon comes after it: `{{ name: value }}`"),
            ));
        }
        self.expect(Kind::Colon, "`:` after a key")?;
        Ok(Pair { key, key_span, value: self.expression()? })
    }
}

/// The length of a regex's pattern, if it is closed on its line.
fn pattern_length(text: &[u8]) -> Option<usize> {
    let (mut at, mut in_class) = (0, false);
    loop {
        match text[at..] {
            [] | [b'\n', ..] | [b'\\', b'\n', ..] => return None,
            [b'\\', _, ..] => at += 1,
            [b'/', ..] if !in_class => return Some(at),
            // A `]` that comes first in a class is one of its characters.
            [b'[', b']', ..] if !in_class => (at, in_class) = (at + 1, true),
            [b'[', b'^', b']', ..] if !in_class => (at, in_class) = (at + 2, true),
            [b'[', b':', ..] if in_class => at += named_class_length(&text[at..]),
            [b'[', ..] => in_class = true,
            [b']', ..] => in_class = false,
            _ => {}
        }
        at += 1;
    }
}

/// How far the last byte of a class such as `[:alpha:]` is from its first, or zero if `text` starts with none.
fn named_class_length(text: &[u8]) -> usize {
    let name = text[2..].iter().take_while(|byte| byte.is_ascii_lowercase() || **byte == b'^').count();
    if text[2 + name..].starts_with(b":]") { name + 3 } else { 0 }
}
