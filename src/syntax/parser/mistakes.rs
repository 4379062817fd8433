//! Wording errors, with the Vibescript spelling of habits from other languages.

use std::fmt::Arguments;

use super::{Failed, MAX_NESTING, Parsed, Parser};
use crate::syntax::token::Kind;
use crate::syntax::{Fix, Quoted, Span, SyntaxError, lexer};

pub const UNEXPECTED: &str = "unexpected-token";
pub const FOREIGN: &str = "foreign-syntax";
pub const BAD_LITERAL: &str = "bad-literal";
pub const BAD_TARGET: &str = "bad-target";
pub const BAD_ARGUMENT: &str = "bad-argument";
pub const BAD_PARAMETER: &str = "bad-parameter";
pub const BAD_TYPE: &str = "bad-type";
pub const BAD_DECLARATION: &str = "bad-declaration";
pub const DUPLICATE: &str = "duplicate";
pub const MISPLACED: &str = "misplaced";
pub const UNKNOWN_CLASS: &str = "unknown-error-class";
const TOO_DEEP: &str = "too-deep";

const NO_LAMBDAS: &str =
    "Vibescript has no lambdas or function values; pass a block, as in `items.map { |x| x * 2 }`, or use `def`";
pub const NO_INCREMENT: &str = "Vibescript has no `++`; write `n += 1`";
const NO_BIT_OPERATORS: &str = "Vibescript has no bit operators; `||` means or, and `**` raises to a power";

impl Parser<'_> {
    /// Records a mistake that parsing can go on after.
    #[cold]
    pub(super) fn report(&mut self, code: &'static str, span: Span, message: Arguments<'_>) {
        self.record(SyntaxError { code, message: message.to_string(), span, fix: None });
    }

    pub(super) fn record(&mut self, error: SyntaxError) {
        let repeats = |last: &SyntaxError| last.is_incomplete() || last.span.start == error.span.start;
        if self.errors.len() < self.max_errors && !self.errors.last().is_some_and(repeats) {
            self.errors.push(error);
        }
    }

    #[cold]
    pub(super) fn fail(&mut self, code: &'static str, span: Span, message: Arguments<'_>) -> Failed {
        if !self.guessing {
            self.report(code, span, message);
        }
        Failed
    }

    /// Fails at the next token.
    #[cold]
    pub(super) fn refuse(&mut self, code: &'static str, message: &str) -> Failed {
        self.fail(code, self.token.span, format_args!("{message}"))
    }

    /// Fails on a habit from another language, where `text` in place of `span` says the same in this one.
    #[cold]
    pub(super) fn respell(&mut self, span: Span, text: &str, message: Arguments<'_>) -> Failed {
        if !self.guessing {
            let fix = Some(Fix::replace(span, text));
            self.record(SyntaxError { code: FOREIGN, message: message.to_string(), span, fix });
        }
        Failed
    }

    #[cold]
    pub(super) fn too_deep(&mut self) -> Failed {
        let message = format_args!("this is nested too deeply (the limit is {MAX_NESTING} levels); name its parts");
        self.fail(TOO_DEEP, self.token.span, message)
    }

    #[cold]
    pub(super) fn never_closed(&mut self, opener: Span, closer: &str) -> Failed {
        let text = Quoted(opener.text(self.source));
        let message = format_args!("this {text} is never closed: expected `{closer}`, found the end of the source");
        self.fail(SyntaxError::UNEXPECTED_END, opener, message)
    }

    /// Consumes the token that closes `opener`. At the end of the source, what was read is kept for editors.
    pub(super) fn close(&mut self, opener: Span, closer: Kind) -> Parsed<()> {
        if self.at(closer) {
            if closer == Kind::End && self.token.starts_line && self.suspect.is_none() {
                self.suspect = Some(opener).filter(|opener| self.indent(self.token.span) < self.indent(*opener));
            }
            let end = self.advance().start;
            if let Some(layout) = self.layout() {
                layout.groups.push(Span { end, ..opener });
            }
            return Ok(());
        }
        let spelling = match closer {
            Kind::RightParen => ")",
            Kind::RightBracket => "]",
            Kind::RightBrace => "}",
            _ => "end",
        };
        if !self.at(Kind::EndOfSource) || self.guessing {
            let opener = opener.text(self.source);
            return Err(self.unexpected_lazily(format_args!("`{spelling}` to close the `{opener}`")));
        }
        match self.suspect.filter(|suspect| closer == Kind::End && suspect.start > opener.start) {
            Some(suspect) if self.source[..suspect.start as usize].ends_with("else ") => {
                let message = format_args!("`else if` opens another `if`, which has no `end`; write `elsif`");
                self.fail(SyntaxError::UNEXPECTED_END, suspect, message)
            }
            suspect => self.never_closed(suspect.unwrap_or(opener), spelling),
        };
        Ok(())
    }

    /// The indentation of the line on which `span` starts.
    pub(super) fn indent(&self, span: Span) -> usize {
        let before = &self.source.as_bytes()[..span.start as usize];
        let line = &before[memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1)..];
        line.len() - line.trim_ascii_start().len()
    }

    #[cold]
    pub(super) fn unexpected(&mut self, expected: &str) -> Failed {
        self.unexpected_lazily(format_args!("{expected}"))
    }

    #[cold]
    fn unexpected_lazily(&mut self, expected: Arguments<'_>) -> Failed {
        if self.guessing || self.explain_habit().is_some() {
            return Failed;
        }
        let (span, found) = (self.token.span, Quoted(self.text()));
        match self.token.kind {
            Kind::EndOfSource => {
                let end = Span { start: self.previous_end, end: self.previous_end };
                self.fail(
                    SyntaxError::UNEXPECTED_END,
                    end,
                    format_args!("expected {expected}, found the end of the source"),
                )
            }
            Kind::OpenComment => self.never_closed(Span { end: span.start + "=begin".len() as u32, ..span }, "=end"),
            Kind::BadNumber => self.fail(
                BAD_LITERAL,
                span,
                format_args!("{found} is not a number; numbers look like `12`, `1_000`, `1.5`, `2e3` or `0xff`"),
            ),
            Kind::Stray => {
                let code = self.text().chars().next().map_or(0, u32::from);
                self.fail(UNEXPECTED, span, format_args!("expected {expected}, found the character U+{code:04X}"))
            }
            Kind::Quote => self.fail(UNEXPECTED, span, format_args!("expected {expected}, found a string")),
            kind => {
                let article = if kind.is_word() && kind != Kind::Name { "the keyword " } else { "" };
                self.fail(UNEXPECTED, span, format_args!("expected {expected}, found {article}{found}"))
            }
        }
    }

    /// Explains an unexpected token that is at home in Ruby, JavaScript, Python or a word processor.
    fn explain_habit(&mut self) -> Option<Failed> {
        let (span, beyond) = (self.token.span, self.beyond());
        let before = &self.source[..span.start as usize];
        let with_previous = Span { start: span.start.saturating_sub(1), ..span };
        let (span, text, message) = match self.text() {
            "“" | "”" | "„" | "‘" | "’" => return Some(self.curly_quote()),
            "&" if beyond.starts_with(':') && lexer::starts_name(&beyond[1..]) => {
                let member = &beyond[1..lexer::name_end(beyond, 1).min(beyond.floor_char_boundary(60))];
                let message = format_args!("Vibescript has no `&:{member}`; write a block: `{{ |x| x.{member} }}`");
                return Some(self.fail(FOREIGN, span, message));
            }
            "\u{a0}" | "\u{202f}" | "\u{3000}" => (span, " ", "this is a special space; use an ordinary one"),
            "\u{200b}" | "\u{feff}" => (span, "", "there is an invisible character here"),
            "–" | "—" | "−" => (span, "-", "this is a typographic dash; subtract with `-`"),
            "×" => (span, "*", "multiply with `*`"),
            "÷" => (span, "/", "divide with `/`"),
            "≤" => (span, "<=", "write `≤` as `<=`"),
            "≥" => (span, ">=", "write `≥` as `>=`"),
            "≠" => (span, "!=", "write `≠` as `!=`"),
            ">" if before.ends_with('<') => (with_previous, "!=", "write `<>` as `!=`"),
            "=" if before.ends_with("!=") => (span, "", "Vibescript has no `!==`; write `!=`"),
            "?" if before.ends_with('?') => (with_previous, "||", "Vibescript has no `??`; write `a || b`"),
            "." if before.ends_with('?') => (with_previous, "&.", "Vibescript has no `?.`; write `&.`"),
            _ => return self.habit(before, beyond).map(|message| self.refuse(FOREIGN, message)),
        };
        Some(self.respell(span, text, format_args!("{message}")))
    }

    fn habit(&self, before: &str, beyond: &str) -> Option<&'static str> {
        Some(match self.text() {
            "->" => NO_LAMBDAS,
            "=>" => "Vibescript has no `=>` here; a hash is `{ key: value }` and a block is `{ |x| x * 2 }`",
            "&" => "a block cannot be passed with `&`; write `{ |x| … }` after the call, and run it with `yield`",
            "|" | "^" | "~" => NO_BIT_OPERATORS,
            ">" if before.ends_with('>') => NO_BIT_OPERATORS,
            "\\" => "a backslash does not continue a line; end the line with an operator or inside brackets",
            "<<" if beyond.starts_with(['~', '-']) => "Vibescript has no heredocs; a string in quotes may span lines",
            "(" if before.ends_with('.') => NO_LAMBDAS,
            "in" => "`in` belongs to `for`; to test for an item, write `items.include?(item)`",
            "$" => "Vibescript has no `$` variables; money is written `money(\"5.00 USD\")`",
            "`" => "Vibescript has no backtick strings; write `\"total: #{total}\"`",
            "." if beyond.starts_with(|c: char| c.is_ascii_digit()) => "a number needs a digit before its point: `0.5`",
            "=" => "an assignment is a statement, not a value; to compare, write `==`",
            "and" => "Vibescript spells `and` as `&&`",
            "or" => "Vibescript spells `or` as `||`",
            "not" => "Vibescript spells `not` as `!`",
            ":" if beyond.trim_start_matches([' ', '\r']).starts_with('\n') => {
                "a body does not start with `:`; it starts on the next line and ends with `end`"
            }
            _ if before.trim_end().ends_with("++") => NO_INCREMENT,
            _ if before.trim_end().ends_with("--") => "Vibescript has no `--`; write `n -= 1`",
            _ => return None,
        })
    }

    fn curly_quote(&mut self) -> Failed {
        let message = format_args!("this is a curly quote, as word processors make; strings need straight ones: \"…\"");
        let (opener, line) = (self.token.span, self.beyond().lines().next().unwrap_or_default());
        let closers: &[char] = if matches!(self.text(), "‘" | "’") { &['‘', '’'] } else { &['“', '”'] };
        match line.split_once(closers) {
            Some((text, _)) if !text.contains(['"', '\\']) => {
                let end = opener.end + (text.len() + '”'.len_utf8()) as u32;
                self.respell(Span { end, ..opener }, &format!("\"{text}\""), message)
            }
            _ => self.fail(FOREIGN, opener, message),
        }
    }
}
