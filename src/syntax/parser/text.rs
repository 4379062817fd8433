//! Strings, symbols and word lists: literals with escapes and interpolation.

use super::mistakes::BAD_LITERAL;
use super::{Context, List, Parsed, Parser};
use crate::syntax::ast::{Node, NodeKind, Piece};
use crate::syntax::token::{Kind, Token};
use crate::syntax::{Span, lexer};

const MAX_INTERPOLATIONS: u32 = 8;

/// Longest first, so that the first match is the right one.
const OPERATOR_SYMBOLS: [&str; 22] = [
    "[]=", "===", "<=>", "[]", "**", "<<", "<=", ">=", "==", "!=", "&&", "||", "+", "-", "*", "/", "%", "<", ">", "&",
    "|", "!",
];

/// A literal being read.
struct Text<'a> {
    /// The offset of the next byte of source.
    at: usize,
    /// What has been decoded since the last interpolation.
    bytes: List<'a, u8>,
    pieces: List<'a, Piece<'a>>,
}

impl<'a> Text<'a> {
    fn end_piece(&mut self) {
        if !self.bytes.is_empty() {
            let bytes = self.bytes.finish();
            self.pieces.push(Piece::Text(bytes));
        }
    }

    fn keep(&mut self, byte: u8, source_length: usize) {
        self.bytes.push(byte);
        self.at += source_length;
    }

    fn finish(mut self, is_symbol: bool) -> NodeKind<'a> {
        if self.pieces.is_empty() {
            return if is_symbol { NodeKind::Symbol(self.bytes.finish()) } else { NodeKind::Str(self.bytes.finish()) };
        }
        self.end_piece();
        let pieces = self.pieces.finish();
        if is_symbol { NodeKind::InterpolatedSymbol(pieces) } else { NodeKind::Interpolated(pieces) }
    }
}

impl<'a> Parser<'a> {
    fn text_at(&self, at: usize) -> Text<'a> {
        Text { at, bytes: self.list(), pieces: self.list() }
    }

    pub(super) fn string(&mut self) -> Parsed<Node<'a>> {
        let (opener, bytes) = (self.token.span, self.source.as_bytes());
        let (quote, first) = (bytes[opener.start as usize], opener.end as usize);
        let plain_length =
            |from: usize| bytes[from..].iter().take_while(|&&byte| byte != quote && !b"\\#\r".contains(&byte)).count();
        let end = first + plain_length(first);
        if bytes.get(end) == Some(&quote) {
            self.resume_at(end + 1);
            return Ok(self.node(opener, NodeKind::Str(&bytes[first..end])));
        }
        let mut text = self.text_at(first);
        loop {
            let run = plain_length(text.at);
            text.bytes.extend_from_slice(&bytes[text.at..][..run]);
            text.at += run;
            match bytes[text.at..] {
                [] => return Err(self.unclosed_text(opener, opener.text(self.source))),
                [byte, ..] if byte == quote => break,
                [b'\\', escaped @ (b'\'' | b'\\'), ..] => text.keep(escaped, 2),
                _ => self.character(&mut text, quote == b'"')?,
            }
        }
        self.resume_at(text.at + 1);
        Ok(self.node(opener, text.finish(false)))
    }

    fn unclosed_text(&mut self, opener: Span, closer: &str) -> super::Failed {
        self.resume_at(self.source.len());
        self.never_closed(opener, closer)
    }

    /// A string that may not interpolate.
    pub(super) fn plain_string(&mut self, objection: &str) -> Parsed<&'a [u8]> {
        match self.string()? {
            Node { kind: NodeKind::Str(bytes), .. } => Ok(bytes),
            Node { span, .. } => Err(self.fail(BAD_LITERAL, span, format_args!("{objection}"))),
        }
    }

    /// Reads one byte, or where the literal `expands`, one escape or interpolation.
    fn character(&mut self, text: &mut Text<'a>, expands: bool) -> Parsed<()> {
        match self.source.as_bytes()[text.at..] {
            [b'\r', b'\n', ..] => text.keep(b'\n', 2),
            [b'\\', b'\r', b'\n', ..] if expands => text.keep(b'\n', 3),
            [b'\\', escaped, ..] if expands => self.escape(text, escaped)?,
            [b'#', b'{', ..] if expands => self.interpolation(text)?,
            [byte, ..] => text.keep(byte, 1),
            [] => {}
        }
        Ok(())
    }

    fn escape(&mut self, text: &mut Text<'a>, escaped: u8) -> Parsed<()> {
        let (source, span) = (self.source, Span::of(text.at, text.at + 2));
        let hex = |most: usize| {
            let rest = &source[span.end as usize..];
            let count = rest.bytes().take(most).take_while(u8::is_ascii_hexdigit).count();
            u32::from_str_radix(&rest[..count], 16).ok().map(|value| (value, count))
        };
        match escaped {
            b'x' => {
                let message = format_args!("`\\x` needs one or two hex digits, as in `\\x41`");
                let (byte, count) = hex(2).ok_or_else(|| self.fail(BAD_LITERAL, span, message))?;
                text.keep(byte as u8, 2 + count);
            }
            b'u' => {
                let message = format_args!("`\\u` needs four hex digits, and no surrogate; paste other characters in");
                let decoded = hex(4).filter(|(_, count)| *count == 4).and_then(|(value, _)| char::from_u32(value));
                let decoded = decoded.ok_or_else(|| self.fail(BAD_LITERAL, span, message))?;
                text.bytes.extend_from_slice(decoded.encode_utf8(&mut [0; 4]).as_bytes());
                text.at += 6;
            }
            _ => {
                let control = b"abefnrtv".iter().position(|&letter| letter == escaped);
                text.keep(control.map_or(escaped, |index| b"\x07\x08\x1b\x0c\n\r\t\x0b"[index]), 2);
            }
        }
        Ok(())
    }

    fn interpolation(&mut self, text: &mut Text<'a>) -> Parsed<()> {
        let opener = Span::of(text.at, text.at + 2);
        if self.interpolations == MAX_INTERPOLATIONS {
            return Err(self.fail(
                BAD_LITERAL,
                opener,
                format_args!("`#{{…}}` nests at most {MAX_INTERPOLATIONS} deep"),
            ));
        }
        text.end_piece();
        self.interpolations += 1;
        self.resume_at(opener.end as usize);
        text.pieces.push(Piece::Code(self.within(Context::BRACKETS, Self::expression)?));
        self.interpolations -= 1;
        if !self.at(Kind::RightBrace) {
            return Err(self.unexpected("`}`, since `#{…}` holds one expression"));
        }
        text.at = self.token.span.end as usize;
        Ok(())
    }

    /// Whether `colon` is touched by what a symbol can be made of.
    pub(super) fn starts_symbol(&self, colon: Token) -> bool {
        let beyond = &self.source[colon.span.end as usize..];
        lexer::starts_name(beyond) || beyond.starts_with(['"', '\'']) || operator_symbol(beyond).is_some()
    }

    pub(super) fn symbol(&mut self) -> Parsed<Node<'a>> {
        let start = self.token.span;
        let bytes = self.symbol_text()?;
        Ok(self.node(start, NodeKind::Symbol(bytes)))
    }

    pub(super) fn symbol_text(&mut self) -> Parsed<&'a [u8]> {
        let beyond = self.beyond();
        if beyond.starts_with(['"', '\'']) {
            self.advance();
            return self.plain_string("a symbol cannot interpolate; write `\"…\".to_sym`");
        }
        let text = operator_symbol(beyond).unwrap_or_else(|| &beyond[..lexer::name_end(beyond, 0)]);
        self.resume_at(self.token.span.end as usize + text.len());
        Ok(text.as_bytes())
    }

    /// Whether `percent` is the start of `%w[`, `%i(` or their kin.
    pub(super) fn starts_word_list(&self, percent: Token) -> bool {
        matches!(self.source.as_bytes()[percent.span.end as usize..],
            [b'w' | b'i' | b'W' | b'I', delimiter, ..] if delimiter.is_ascii_punctuation() && delimiter != b'_')
    }

    pub(super) fn word_list(&mut self) -> Parsed<Node<'a>> {
        let (bytes, start) = (self.source.as_bytes(), self.token.span.start as usize);
        let (opener, letter, open) = (Span::of(start, start + 3), bytes[start + 1], bytes[start + 2]);
        let close = b"([{<".iter().position(|&bracket| bracket == open).map_or(open, |index| b")]}>"[index]);
        let (expands, is_symbol) = (letter.is_ascii_uppercase(), letter.eq_ignore_ascii_case(&b'i'));
        let mut words = self.list();
        let (mut at, mut depth) = (start + 3, 0_usize);
        loop {
            let mut text = self.text_at(at);
            let stop = loop {
                match bytes[text.at..] {
                    [] => return Err(self.unclosed_text(opener, char::from(close).encode_utf8(&mut [0; 4]))),
                    [byte, ..] if byte.is_ascii_whitespace() || (byte == close && depth == 0) => break byte,
                    [b'\\', b'\r', b'\n', ..] => text.keep(b'\n', 3),
                    [b'\\', byte, ..] if byte.is_ascii_whitespace() || [b'\\', open, close].contains(&byte) => {
                        text.keep(byte, 2);
                    }
                    [byte, ..] => {
                        depth = depth + usize::from(byte == open) - usize::from(byte == close);
                        self.character(&mut text, expands)?;
                    }
                }
            };
            let span = Span::of(at, text.at);
            at = text.at + 1;
            if span.start < span.end {
                words.push(Node { kind: text.finish(is_symbol), span });
            }
            if stop == close {
                self.resume_at(at);
                return Ok(self.node(opener, NodeKind::Array(words.finish())));
            }
        }
    }
}

fn operator_symbol(text: &str) -> Option<&'static str> {
    if lexer::starts_name(text) { None } else { OPERATOR_SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol)) }
}
