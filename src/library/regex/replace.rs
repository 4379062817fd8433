//! `sub`, `gsub` and `Regex.replace`.

use super::Pattern;
use super::cache;
use super::matches::{Matches, Needle, Span, named_span};
use super::parse::{is_word, number};
use crate::library::{Block, Cx, Keyword, defer, render, task};
use crate::value::*;
use crate::{error, fail, quota};

/// How a replacement refers to what was matched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Verbatim,
    /// `\1` and `\k<name>`.
    Backslash,
    /// `$1` and `${name}`.
    Dollar,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    First,
    All,
}

/// A copy of a text, made as its matches are replaced.
struct Rewrite {
    matches: Matches,
    reach: Reach,
    out: TextBuf,
    /// How much of the text has been dealt with, once something has matched.
    done: Option<usize>,
}

impl Rewrite {
    fn new(needle: Needle, text: &Str, reach: Reach, with_groups: bool) -> Result<Self> {
        Ok(Self { matches: Matches::new(needle, text, 0, with_groups)?, reach, out: TextBuf::new(), done: None })
    }

    /// Copies the text up to the next match to replace, if there is one.
    fn advance(&mut self) -> Result<bool> {
        if (self.reach == Reach::First && self.done.is_some()) || !self.matches.advance()? {
            return Ok(false);
        }
        let whole = self.matches.whole();
        self.out.push(&self.matches.text[self.done.replace(whole.end).unwrap_or(0)..whole.start])?;
        Ok(true)
    }

    /// The new text, or `unchanged` if nothing matched.
    fn finish(mut self, unchanged: Value) -> Result<Value> {
        let Some(done) = self.done else { return Ok(unchanged) };
        self.out.push(&self.matches.text[done..])?;
        Ok(self.out.finish()?.into())
    }

    fn push_span(&mut self, span: Span) -> Result<()> {
        span.map_or(Ok(()), |(start, end)| self.out.push(&self.matches.text[start as usize..end as usize]))
    }

    fn named(&self, name: &[u8]) -> Result<Option<Span>> {
        named_span(self.matches.names(), name, &|group| self.matches.group(group))
    }

    fn expand(&mut self, mut template: &[u8], sign: u8) -> Result<()> {
        quota::charge_items(template.len() / 8)?;
        while let Some(at) = template.iter().position(|byte| *byte == sign) {
            quota::charge(1)?;
            self.out.push(&template[..at])?;
            template = &template[at + 1..];
            let reference = if sign == b'$' { self.dollar(template)? } else { self.backslash(template)? };
            match reference {
                Some((span, length)) => {
                    self.push_span(span)?;
                    template = &template[length..];
                }
                None => {
                    self.out.push_byte(sign)?;
                    template = template.strip_prefix(&[sign]).unwrap_or(template);
                }
            }
        }
        self.out.push(template)
    }

    /// What the text after a `\` refers to, if anything, and how long the reference is.
    fn backslash(&self, rest: &[u8]) -> Result<Option<(Span, usize)>> {
        let (matches, names) = (&self.matches, self.matches.names());
        let span = match rest {
            [b'0' | b'&', ..] => matches.group(0),
            [digit @ b'1'..=b'9', ..] => matches.group(usize::from(digit - b'0')).filter(|_| names.is_empty()),
            [b'`', ..] => Some((0, matches.whole().start as u32)),
            [b'\'', ..] => Some((matches.whole().end as u32, matches.text.len() as u32)),
            [b'+', ..] => {
                quota::charge_items(matches.groups().len() / 8)?;
                match names {
                    [] => matches.groups().skip(1).rev().find_map(|span| span),
                    _ => names.iter().rev().find_map(|name| matches.group(name.group)),
                }
            }
            [b'k', b'<', rest @ ..] => {
                let end = rest.iter().position(|byte| *byte == b'>');
                let name = &rest[..end.ok_or_else(|| error!("`\\k<` in the replacement is never closed by `>`"))?];
                return match self.named(name)? {
                    Some(span) => Ok(Some((span, name.len() + 3))),
                    None => fail!("the replacement refers to `\\k<{}>`, but no group has that name", Str::new(name)?),
                };
            }
            _ => return Ok(None),
        };
        Ok(Some((span, 1)))
    }

    /// As `backslash`, after a `$`.
    fn dollar(&self, rest: &[u8]) -> Result<Option<(Span, usize)>> {
        let braces = usize::from(rest.starts_with(b"{"));
        let inside = &rest[braces..];
        let (name, after) = inside.split_at(inside.iter().take_while(|byte| is_word(byte)).count());
        if name.is_empty() || (braces == 1 && !after.starts_with(b"}")) {
            return Ok(None);
        }
        let is_number = name.iter().all(u8::is_ascii_digit) && !matches!(name, [b'0', _, ..]);
        let span = if is_number { self.matches.group(number(name, 10) as usize) } else { self.named(name)?.flatten() };
        Ok(Some((span, name.len() + 2 * braces)))
    }
}

/// Gives `unchanged` if nothing matches.
pub fn replace(
    needle: Needle,
    text: &Str,
    with: &Str,
    syntax: Syntax,
    reach: Reach,
    unchanged: Value,
) -> Result<Value> {
    quota::charge_bytes(with.len())?;
    let sign = if syntax == Syntax::Dollar { b'$' } else { b'\\' };
    let has_references = syntax != Syntax::Verbatim && memchr::memchr(sign, with).is_some();
    let mut rewrite = Rewrite::new(needle, text, reach, has_references)?;
    while rewrite.advance()? {
        if has_references { rewrite.expand(with, sign) } else { rewrite.out.push(with) }?;
    }
    rewrite.finish(unchanged)
}

/// The arguments that `sub`, `gsub` and their `!` forms share.
struct Substitution<'a>(&'a Str, Pattern<'a>, Option<&'a Str>, Keyword<bool>, Option<Block>);

impl Substitution<'_> {
    #[inline(never)]
    fn apply(self, cx: &Cx, reach: Reach, unchanged: Value) -> Result<Value> {
        let Self(text, pattern, replacement, Keyword(as_regex), block) = self;
        let (needle, syntax) = match (pattern, as_regex) {
            (Pattern::Regex(_), Some(_)) => fail!("`regex:` is for a pattern in a string; a regex does not take it"),
            (Pattern::Regex(regex), None) => (Needle::Regex(regex.clone()), Syntax::Backslash),
            (Pattern::Text(source), Some(true)) => {
                (Needle::Regex(cache::regex(cx, source, false, false)?), Syntax::Backslash)
            }
            (Pattern::Text(literal), _) => (Needle::Literal(literal.clone()), Syntax::Verbatim),
        };
        match (replacement, block) {
            (Some(replacement), None) => replace(needle, text, replacement, syntax, reach, unchanged),
            (None, Some(block)) => {
                let mut rewrite = Rewrite::new(needle, text, reach, false)?;
                defer(async move {
                    while rewrite.advance()? {
                        let result = block.call(rewrite.matches.matched_text()?).await;
                        let result = task::own_text(result).await;
                        render::write_text(&mut rewrite.out, &result)?;
                    }
                    rewrite.finish(unchanged)
                })
            }
            (Some(_), Some(_)) => fail!("a substitution takes a replacement or a block, but was given both"),
            (None, None) => fail!("a substitution needs a replacement or a block, as in `gsub(\"-\", \" \")`"),
        }
    }
}

/// A string, or a task that will give one.
pub struct Rewritten(pub Value);
returned!(Rewritten: Kinds::of(Kind::String), |text| Ok(text.0));

struct RewrittenOrNil(Value);
returned!(RewrittenOrNil: Kinds::of(Kind::String).or(Kind::Nil), |text| Ok(text.0));

members! { SUBSTITUTION;
    /// Replaces the first match of `pattern`, by `replacement` or by what the block gives for the matched text.
    ///
    /// A string pattern and its replacement are plain text, unless `regex: true`. With a regex, the replacement may
    /// use `\0` for the match, `\1` to `\9` for groups, `\k<name>` for named groups and `\\` for a backslash.
    ///
    ///     "a.b.c".sub(".", "-") # => "a-b.c"
    ///     "ana lee".sub(/(\w+) (\w+)/, "\\2, \\1") # => "lee, ana"
    "sub" fn(
        text: &Str, cx: &Cx, pattern: Pattern, replacement: Option<&Str>, regex: Keyword<bool>, block: Option<Block>,
    ) -> Rewritten {
        Substitution(text, pattern, replacement, regex, block).apply(cx, Reach::First, text.clone().into()).map(Rewritten)
    }

    /// As `sub`, but nil if nothing matches.
    ///
    ///     "abc".sub!("x", "y") # => nil
    "sub!" fn(
        text: &Str, cx: &Cx, pattern: Pattern, replacement: Option<&Str>, regex: Keyword<bool>, block: Option<Block>,
    ) -> RewrittenOrNil {
        Substitution(text, pattern, replacement, regex, block).apply(cx, Reach::First, Value::NIL).map(RewrittenOrNil)
    }

    /// As `sub`, for every match.
    ///
    ///     "(555) 010-2030".gsub(/\D/, "") # => "5550102030"
    ///     "3 and 4".gsub(/\d/) { |digit| digit.to_i * 2 } # => "6 and 8"
    "gsub" fn(
        text: &Str, cx: &Cx, pattern: Pattern, replacement: Option<&Str>, regex: Keyword<bool>, block: Option<Block>,
    ) -> Rewritten {
        Substitution(text, pattern, replacement, regex, block).apply(cx, Reach::All, text.clone().into()).map(Rewritten)
    }

    /// As `gsub`, but nil if nothing matches.
    ///
    ///     "a-b-c".gsub!("-", "") # => "abc"
    "gsub!" fn(
        text: &Str, cx: &Cx, pattern: Pattern, replacement: Option<&Str>, regex: Keyword<bool>, block: Option<Block>,
    ) -> RewrittenOrNil {
        Substitution(text, pattern, replacement, regex, block).apply(cx, Reach::All, Value::NIL).map(RewrittenOrNil)
    }
}
