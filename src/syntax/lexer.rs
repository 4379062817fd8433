//! Reads one token at a given offset.
//!
//! The lexer has no state. What `/`, `%` and `:` mean depends on the grammar, and strings hold code, so the parser
//! reads regexes, word lists, symbols and strings itself, starting from their first token.

use super::Span;
use super::token::{Kind, Token};

/// The first token at or after `from`.
pub fn token_at(source: &str, from: usize) -> Token {
    let bytes = source.as_bytes();
    let mut starts_line = from == 0;
    let mut start = if from == 0 { super::lines::mark_length(source) } else { from };
    let (kind, end) = loop {
        match bytes.get(start) {
            None => break (Kind::EndOfSource, start),
            Some(b' ' | b'\t' | b'\r') => start += 1,
            Some(b'\n') => {
                starts_line = true;
                start += 1;
            }
            Some(b'#') => start = line_end(bytes, start),
            Some(b'=') if starts_line && is_marker(&bytes[start..], b"=begin") => match comment_end(bytes, start) {
                Some(end) => start = end,
                None => break (Kind::OpenComment, bytes.len()),
            },
            Some(_) => break scan(source, start),
        }
    };
    Token { kind, spaced: start > from, starts_line, span: Span::of(start, end) }
}

/// The offset of the newline that ends the line holding `at`, or the end of the source.
pub fn line_end(bytes: &[u8], at: usize) -> usize {
    memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length)
}

fn is_marker(text: &[u8], marker: &[u8]) -> bool {
    text.strip_prefix(marker).is_some_and(|rest| rest.first().is_none_or(u8::is_ascii_whitespace))
}

fn comment_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut end = line_end(bytes, start);
    while end < bytes.len() {
        let line = end + 1;
        end = line_end(bytes, line);
        if is_marker(bytes[line..end].trim_ascii_start(), b"=end") {
            return Some(end);
        }
    }
    None
}

pub fn starts_name(text: &str) -> bool {
    text.starts_with(|c: char| c == '_' || c.is_alphabetic())
}

pub fn is_name_char(c: char) -> bool {
    matches!(c, '_' | '?' | '!') || c.is_alphanumeric()
}

/// Where the run of name characters that starts at `at` ends.
pub fn name_end(source: &str, mut at: usize) -> usize {
    let bytes = source.as_bytes();
    loop {
        match bytes.get(at) {
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'?' | b'!') => at += 1,
            Some(0x80..) => return source[at..].find(|c| !is_name_char(c)).map_or(bytes.len(), |length| at + length),
            _ => return at,
        }
    }
}

#[inline(always)]
fn word(source: &str, start: usize) -> (Kind, usize) {
    let end = name_end(source, start);
    (Kind::of_word(&source[start..end]), end)
}

fn scan(source: &str, start: usize) -> (Kind, usize) {
    use Kind::*;
    let (kind, length) = match source.as_bytes()[start..] {
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => return word(source, start),
        [b'0'..=b'9', ..] => return number(source, start),
        [b'@', b'@', ..] if starts_name(&source[start + 2..]) => return (ClassVariable, name_end(source, start + 2)),
        [b'@', ..] if starts_name(&source[start + 1..]) => return (Field, name_end(source, start + 1)),
        [b'"' | b'\'', ..] => (Quote, 1),
        [b'(', ..] => (LeftParen, 1),
        [b')', ..] => (RightParen, 1),
        [b'[', ..] => (LeftBracket, 1),
        [b']', ..] => (RightBracket, 1),
        [b'{', ..] => (LeftBrace, 1),
        [b'}', ..] => (RightBrace, 1),
        [b',', ..] => (Comma, 1),
        [b';', ..] => (Semicolon, 1),
        [b'?', ..] => (Question, 1),
        [b':', b':', ..] => (DoubleColon, 2),
        [b':', ..] => (Colon, 1),
        [b'.', b'.', b'.', ..] => (ThreeDots, 3),
        [b'.', b'.', ..] => (TwoDots, 2),
        [b'.', ..] => (Dot, 1),
        [b'+', b'=', ..] => (PlusAssign, 2),
        [b'+', ..] => (Plus, 1),
        [b'-', b'=', ..] => (MinusAssign, 2),
        [b'-', b'>', ..] => (Arrow, 2),
        [b'-', ..] => (Minus, 1),
        [b'*', b'*', b'=', ..] => (DoubleStarAssign, 3),
        [b'*', b'*', ..] => (DoubleStar, 2),
        [b'*', b'=', ..] => (StarAssign, 2),
        [b'*', ..] => (Star, 1),
        [b'/', b'=', ..] => (SlashAssign, 2),
        [b'/', ..] => (Slash, 1),
        [b'%', b'=', ..] => (PercentAssign, 2),
        [b'%', ..] => (Percent, 1),
        [b'&', b'&', b'=', ..] => (AndAssign, 3),
        [b'&', b'&', ..] => (AndAnd, 2),
        [b'&', b'.', ..] => (SafeDot, 2),
        [b'&', ..] => (Ampersand, 1),
        [b'|', b'|', b'=', ..] => (OrAssign, 3),
        [b'|', b'|', ..] => (OrOr, 2),
        [b'|', ..] => (Pipe, 1),
        [b'=', b'=', b'=', ..] => (CaseEqual, 3),
        [b'=', b'=', ..] => (Equal, 2),
        [b'=', b'~', ..] => (Match, 2),
        [b'=', b'>', ..] => (FatArrow, 2),
        [b'=', ..] => (Assign, 1),
        [b'!', b'=', ..] => (NotEqual, 2),
        [b'!', b'~', ..] => (NotMatch, 2),
        [b'!', ..] => (Bang, 1),
        [b'<', b'=', b'>', ..] => (Compare, 3),
        [b'<', b'=', ..] => (LessOrEqual, 2),
        [b'<', b'<', ..] => (Append, 2),
        [b'<', ..] => (Less, 1),
        [b'>', b'=', ..] => (GreaterOrEqual, 2),
        [b'>', ..] => (Greater, 1),
        _ if starts_name(&source[start..]) => return word(source, start),
        _ => return (Stray, source.ceil_char_boundary(start + 1)),
    };
    (kind, start + length)
}

/// The base that a prefix such as `0x` announces.
pub fn radix_prefix(number: &[u8]) -> Option<u32> {
    match number {
        [b'0', b'x' | b'X', ..] => Some(16),
        [b'0', b'b' | b'B', ..] => Some(2),
        [b'0', b'o' | b'O', ..] => Some(8),
        [b'0', b'd' | b'D', ..] => Some(10),
        _ => None,
    }
}

fn number(source: &str, start: usize) -> (Kind, usize) {
    let bytes = source.as_bytes();
    let is_digit = |at: usize, radix| bytes.get(at).is_some_and(|&byte| char::from(byte).is_digit(radix));
    let digits_end = |mut at: usize, radix| {
        while is_digit(at, radix) || (bytes.get(at) == Some(&b'_') && is_digit(at + 1, radix)) {
            at += 1;
        }
        at
    };
    let mut kind = Kind::Int;
    let mut end;
    if let Some(radix) = radix_prefix(&bytes[start..]).filter(|&radix| is_digit(start + 2, radix)) {
        end = digits_end(start + 2, radix);
    } else {
        end = digits_end(start, 10);
        if bytes.get(end) == Some(&b'.') && is_digit(end + 1, 10) {
            (kind, end) = (Kind::Float, digits_end(end + 1, 10));
        }
        let exponent = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
        if matches!(bytes.get(end), Some(b'e' | b'E')) && is_digit(exponent, 10) {
            (kind, end) = (Kind::Float, digits_end(exponent, 10));
        }
    }
    if (is_digit(end, 10) || starts_name(&source[end..]))
        && let (Kind::Name, end) = word(source, end)
    {
        return (Kind::BadNumber, end);
    }
    (kind, end)
}
