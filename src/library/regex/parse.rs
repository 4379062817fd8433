//! Reads a pattern in the RE2 dialect into a tree.
//!
//! A leaf is an ASCII character or a whole set, not a byte of UTF-8. So `\pL` is one transition instead of hundreds, a
//! repeated set is a loop that the search can recognize, and a byte of invalid UTF-8 can be read as U+FFFD.

mod class;

use super::automaton::Look;
use super::bill::Bill;
use super::set::{CharSet, Ranges};
use crate::error;
use crate::value::{Error, Result, Str};

const DEEPEST_NESTING: usize = 100;
const MOST_COPIES: u32 = 1000;
/// A bound on what is held for each byte of a pattern while it is read.
const BYTES_PER_BYTE: u64 = 256;

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub ignore_case: bool,
    pub dot_all: bool,
    multiline: bool,
    ungreedy: bool,
}

impl Flags {
    pub fn new(ignore_case: bool, dot_all: bool) -> Self {
        Self { ignore_case, dot_all, ..Self::default() }
    }
}

pub struct Name {
    pub text: Box<[u8]>,
    pub group: usize,
}

/// What is known of a pattern besides its structure.
#[derive(Default)]
pub struct Facts {
    pub sets: Vec<CharSet>,
    /// Not counting the whole match.
    pub groups: usize,
    pub names: Vec<Name>,
    /// Whether a loop can go round without consuming anything, as in `(a*)*`.
    pub has_empty_loop: bool,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Byte(u8),
    Set(u16),
    Assert(Look),
    Sequence,
    Alternatives,
    Capture(u16),
    Repeat { min: u32, max: Option<u32>, greedy: bool },
}

pub struct Node {
    pub shape: Shape,
    pub parts: Vec<Node>,
    /// How many nodes there are once counted repeats are written out.
    pub size: u64,
    /// The largest product of nested counts.
    copies: u32,
    pub may_be_empty: bool,
}

impl Node {
    fn new(shape: Shape, parts: Vec<Self>, may_be_empty: bool) -> Self {
        let size = 1 + parts.iter().map(|part| part.size).sum::<u64>();
        let copies = parts.iter().map(|part| part.copies).fold(1, u32::max);
        Self { shape, parts, size, copies, may_be_empty }
    }

    fn leaf(shape: Shape) -> Self {
        Self::new(shape, Vec::new(), matches!(shape, Shape::Assert(_)))
    }
}

pub fn parse(source: &Str, flags: Flags, bill: &mut Bill) -> Result<(Node, Facts)> {
    bill.pay(source.len() as u64 * 2, source.len() as u64 * BYTES_PER_BYTE)?;
    let text = source.as_str().ok_or_else(|| error!("a regex must be valid UTF-8, but /{source}/ is not"))?;
    let mut parser = Parser { text, rest: text, flags, facts: Facts::default(), bill };
    let root = parser.alternatives(0)?;
    match parser.rest {
        "" => Ok((root, parser.facts)),
        rest => Err(parser.mistake(rest, 1, "closes no group; write `\\)` for the character")),
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    flags: Flags,
    facts: Facts,
    bill: &'a mut Bill,
}

impl<'a> Parser<'a> {
    #[inline(never)]
    fn eat(&mut self, expected: &str) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    #[inline(never)]
    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    /// Takes up to `most` ASCII characters that pass a test.
    #[inline(never)]
    fn take_while(&mut self, most: usize, passes: fn(&u8) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.bytes().take(most).take_while(passes).count());
        taken
    }

    /// An error about the first `length` bytes of `from`, which is a tail of the pattern.
    #[cold]
    fn mistake(&self, from: &str, length: usize, problem: &str) -> Error {
        let position = self.text[..self.text.len() - from.len()].chars().count() + 1;
        error!("`{}` {problem} (at character {position} of the regex /{}/)", &from[..length], self.text)
    }

    /// An error about what has been read since `from`.
    #[cold]
    fn mistake_since(&self, from: &str, problem: &str) -> Error {
        self.mistake(from, from.len() - self.rest.len(), problem)
    }

    fn alternatives(&mut self, depth: usize) -> Result<Node> {
        let first = self.sequence(depth)?;
        if !self.rest.starts_with('|') {
            return Ok(first);
        }
        let mut branches = vec![first];
        while self.eat("|") {
            branches.push(self.sequence(depth)?);
        }
        let may_be_empty = branches.iter().any(|branch| branch.may_be_empty);
        Ok(Node::new(Shape::Alternatives, branches, may_be_empty))
    }

    fn sequence(&mut self, depth: usize) -> Result<Node> {
        let (mut items, mut just_repeated) = (Vec::new(), false);
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let from = self.rest;
            let counts = self.counts();
            match counts {
                Some(_) if just_repeated => {
                    let problem =
                        "follows another repeat; put the first in `(?:…)`. Possessive repeats are not supported";
                    return Err(self.mistake_since(from, problem));
                }
                Some(counts) => self.repeat(&mut items, counts, from)?,
                None if self.eat("(") => items.extend(self.group(from, depth + 1)?),
                None => self.atom(&mut items)?,
            }
            just_repeated = counts.is_some();
        }
        let may_be_empty = items.iter().all(|item| item.may_be_empty);
        Ok(Node::new(Shape::Sequence, items, may_be_empty))
    }

    /// Reads a quantifier, if one is next.
    fn counts(&mut self) -> Option<(u32, Option<u32>)> {
        let from = self.rest;
        let counts = match self.next()? {
            '*' => Some((0, None)),
            '+' => Some((1, None)),
            '?' => Some((0, Some(1))),
            '{' => self.count().and_then(|min| {
                let max = if self.eat(",") { self.rest.starts_with('}').then_some(None) } else { Some(Some(min)) };
                let max = max.or_else(|| self.count().map(Some))?;
                self.eat("}").then_some((min, max))
            }),
            _ => None,
        };
        if counts.is_none() {
            self.rest = from;
        }
        counts
    }

    fn count(&mut self) -> Option<u32> {
        match self.take_while(usize::MAX, u8::is_ascii_digit).as_bytes() {
            [] | [b'0', _, ..] => None,
            digits => Some(number(digits, 10)),
        }
    }

    #[inline(never)]
    fn repeat(&mut self, items: &mut Vec<Node>, (min, max): (u32, Option<u32>), from: &str) -> Result<()> {
        let Some(item) = items.pop() else {
            return Err(self.mistake_since(from, "has nothing to repeat; put `\\` before it for the character"));
        };
        if max.is_some_and(|max| max < min) {
            return Err(self.mistake_since(from, "has its larger count first"));
        }
        let count = max.unwrap_or(min.max(1));
        let copies = item.copies.saturating_mul(count).max(1);
        if copies > MOST_COPIES {
            return Err(
                self.mistake_since(from, "repeats too often: counts, and products of nested counts, go up to 1000")
            );
        }
        self.facts.has_empty_loop |= item.may_be_empty && max.is_none();
        let greedy = self.eat("?") == self.flags.ungreedy;
        let (shape, may_be_empty) = (Shape::Repeat { min, max, greedy }, item.may_be_empty || min == 0);
        let size = 1 + item.size * u64::from(count) + u64::from(count.saturating_sub(min));
        items.push(Node { shape, parts: vec![item], size, copies, may_be_empty });
        Ok(())
    }

    /// Reads what follows `(`. There is no node for `(?i)` and the like.
    fn group(&mut self, from: &str, depth: usize) -> Result<Option<Node>> {
        let (outer_flags, earlier_groups) = (self.flags, self.facts.groups);
        if !self.group_head(from)? {
            return Ok(None);
        }
        if depth > DEEPEST_NESTING {
            return Err(self.mistake(from, 1, "is nested more than 100 deep"));
        }
        let index = (self.facts.groups > earlier_groups).then_some(self.facts.groups as u16);
        let body = self.alternatives(depth)?;
        if !self.eat(")") {
            return Err(self.mistake(from, 1, "is never closed; write `\\(` for the character"));
        }
        self.flags = outer_flags;
        let Some(index) = index else { return Ok(Some(body)) };
        let may_be_empty = body.may_be_empty;
        Ok(Some(Node::new(Shape::Capture(index), vec![body], may_be_empty)))
    }

    /// Counts a capturing group or applies flags, and tells whether a body follows.
    #[inline(never)]
    fn group_head(&mut self, from: &str) -> Result<bool> {
        const UNSUPPORTED: [(&str, &str); 7] = [
            ("=", "starts a lookahead, which is not supported; match that text too, and capture the part you want"),
            ("!", "starts a negative lookahead, which is not supported; test for that text separately"),
            ("<=", "starts a lookbehind, which is not supported; match that text too, and capture the part you want"),
            ("<!", "starts a negative lookbehind, which is not supported; test for that text separately"),
            ("P=", "starts a backreference, which is not supported; capture both parts and compare them"),
            (">", "starts an atomic group, which is not supported; write `(?:`"),
            ("#", "starts a comment, which is not supported"),
        ];
        if self.eat("?") {
            if let Some((_, problem)) = UNSUPPORTED.iter().find(|(opening, _)| self.eat(opening)) {
                return Err(self.mistake_since(from, problem));
            }
            if !self.eat("<") && !self.eat("P<") {
                return self.inline_flags(from);
            }
            let name = self.take_while(usize::MAX, is_word);
            if name.is_empty() || !self.eat(">") {
                return Err(self.mistake_since(from, "needs a name of ASCII letters, digits and `_`, then `>`"));
            }
            self.facts.names.push(Name { text: name.as_bytes().into(), group: self.facts.groups + 1 });
        }
        self.facts.groups += 1;
        Ok(true)
    }

    fn inline_flags(&mut self, from: &str) -> Result<bool> {
        let mut on = true;
        loop {
            match self.next() {
                Some('i') => self.flags.ignore_case = on,
                Some('m') => self.flags.multiline = on,
                Some('s') => self.flags.dot_all = on,
                Some('U') => self.flags.ungreedy = on,
                Some('-') if on && !self.rest.starts_with([':', ')']) => on = false,
                Some(end @ (':' | ')')) => return Ok(end == ':'),
                _ => return Err(self.mistake_since(from, "is not a group or flag; the flags are i, m, s and U")),
            }
        }
    }

    #[inline(never)]
    fn atom(&mut self, items: &mut Vec<Node>) -> Result<()> {
        let (start, end) =
            if self.flags.multiline { (Look::LineStart, Look::LineEnd) } else { (Look::Start, Look::End) };
        let looks = [
            ("^", start),
            ("$", end),
            (r"\A", Look::Start),
            (r"\z", Look::End),
            (r"\b", Look::WordEdge),
            (r"\B", Look::NotWordEdge),
        ];
        if let Some((_, look)) = looks.into_iter().find(|(spelling, _)| self.eat(spelling)) {
            items.push(Node::leaf(Shape::Assert(look)));
        } else if self.eat(r"\Q") {
            while !self.eat(r"\E")
                && let Some(char) = self.next()
            {
                items.push(self.literal(char.into())?);
            }
        } else if let Some(ranges) = self.class()? {
            items.push(self.set(&ranges));
        } else {
            let char = self.character()?;
            items.push(self.literal(char)?);
        }
        Ok(())
    }

    fn literal(&mut self, char: u32) -> Result<Node> {
        if char < 0x80 && !(self.flags.ignore_case && (char as u8).is_ascii_alphabetic()) {
            return Ok(Node::leaf(Shape::Byte(char as u8)));
        }
        let cases = self.finish(Ranges(vec![(char, char)]), false)?;
        Ok(self.set(&cases))
    }

    fn set(&mut self, ranges: &Ranges) -> Node {
        self.facts.sets.push(CharSet::new(ranges));
        // A pattern is too short to have more sets than this holds.
        Node::leaf(Shape::Set(self.facts.sets.len() as u16 - 1))
    }
}

pub fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// The value of valid digits, or the largest `u32` if it is beyond that.
pub fn number(digits: &[u8], radix: u32) -> u32 {
    let values = digits.iter().filter_map(|digit| char::from(*digit).to_digit(radix));
    values.fold(0, |number, digit| number.saturating_mul(radix).saturating_add(digit))
}
