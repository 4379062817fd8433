//! The members that take sets of characters, such as `"a-z"` and `"^0-9"`.

use super::{charge_chars, if_changed, utf8};
use crate::library::{FromValue, NoBlock};
use crate::value::*;
use crate::{fail, quota};

members! { MEMBERS;
    /// How many characters are in all the sets. In a set, `a-z` is a range, a leading `^` means "all but", and `\`
    /// makes the next character ordinary.
    ///
    ///     "balloon".count("lo") # => 4
    ///     "balloon".count("a-z", "^lo") # => 3
    "count" fn(text: &Str, set: &Str, others: &[Value], _block: NoBlock) -> usize {
        let sets = Set::parse_all(Some(set), others)?;
        let mut members = Memo::new(|code| in_all(&sets, code));
        codes(text)?.try_fold(0, |count, code| Ok(count + usize::from(members.get(code)?)))
    }

    /// Without the characters that are in all the sets, which are written as for `count`.
    ///
    ///     "(555) 010-99".delete("^0-9") # => "55501099"
    "delete" fn(text: &Str, set: &Str, others: &[Value], _block: NoBlock) -> Str {
        remove(text, &Set::parse_all(Some(set), others)?, Removed::All)
    }

    /// As `delete`, but nil if nothing changes.
    ///
    ///     "abc".delete!("0-9") # => nil
    "delete!" fn(text: &Str, set: &Str, others: &[Value], _block: NoBlock) -> Option<Str> {
        if_changed(text, remove(text, &Set::parse_all(Some(set), others)?, Removed::All))
    }

    /// With each run of one character cut to one. Sets, written as for `count`, limit it to their characters.
    ///
    ///     "balloon".squeeze # => "balon"
    ///     "too   far".squeeze(" ") # => "too far"
    "squeeze" fn(text: &Str, sets: &[Value], _block: NoBlock) -> Str {
        remove(text, &Set::parse_all(None, sets)?, Removed::Repeats)
    }

    /// As `squeeze`, but nil if nothing changes.
    ///
    ///     "abc".squeeze! # => nil
    "squeeze!" fn(text: &Str, sets: &[Value], _block: NoBlock) -> Option<Str> {
        if_changed(text, remove(text, &Set::parse_all(None, sets)?, Removed::Repeats))
    }

    /// With each character of the set `from` changed to the one at the same place in `to`. A short `to` repeats its
    /// last character, and an empty one deletes.
    ///
    ///     "cabbage".tr("a-c", "A-C") # => "CABBAge"
    ///     "a b/c".tr("^a-z", "-") # => "a-b-c"
    "tr" fn(text: &Str, from: &Str, to: &Str, _block: NoBlock) -> Str {
        translate(text, from, to)
    }

    /// As `tr`, but nil if nothing changes.
    ///
    ///     "abc".tr!("x", "y") # => nil
    "tr!" fn(text: &Str, from: &Str, to: &Str, _block: NoBlock) -> Option<Str> {
        if_changed(text, translate(text, from, to))
    }
}

/// A code point, or an invalid byte added to `INVALID`, so that such bytes stay themselves.
type Code = u32;

const INVALID: Code = char::MAX as Code + 1;

fn codes(text: &[u8]) -> Result<impl Iterator<Item = Code>> {
    charge_chars(text.len())?;
    Ok(utf8::chars(text).map(|(char, bytes)| match bytes {
        [byte @ 0x80..=0xff] => INVALID + Code::from(*byte),
        _ => char.into(),
    }))
}

#[inline]
fn write_code(out: &mut TextBuf, code: Code) -> Result<()> {
    match code {
        0x80..INVALID => out.push_char(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)),
        _ => out.push_byte(code as u8),
    }
}

/// Characters in the order in which they were written.
struct Set {
    negated: bool,
    spans: Buffer<Span>,
}

struct Span {
    first: Code,
    last: Code,
    /// How many characters come before it in its set.
    position: u64,
}

impl Set {
    fn parse_all(first: Option<&Str>, others: &[Value]) -> Result<Buffer<Self>> {
        let mut sets = Buffer::new();
        for set in first.map(Str::as_value).into_iter().chain(others) {
            sets.push(Self::parse(<&Str>::expect(set, "a set of characters")?, true)?)?;
        }
        Ok(sets)
    }

    fn parse(written: &Str, may_negate: bool) -> Result<Self> {
        const BACKSLASH: Code = b'\\' as Code;
        const DASH: Code = b'-' as Code;
        quota::charge_items(2 + written.len() / 2)?;
        let negated = may_negate && written.len() > 1 && written[0] == b'^';
        let mut all = Buffer::with_capacity(written.len())?;
        codes(&written[negated.into()..])?.try_for_each(|code| all.push(code))?;
        let take = |rest: &mut &[Code]| {
            let (code, width) = if let [BACKSLASH, escaped, ..] = **rest { (escaped, 2) } else { (rest[0], 1) };
            *rest = &rest[width..];
            code
        };
        let (mut rest, mut spans, mut position) = (&*all, Buffer::new(), 0);
        while !rest.is_empty() {
            let first = take(&mut rest);
            let mut last = first;
            if let [DASH, _, ..] = rest {
                rest = &rest[1..];
                last = take(&mut rest);
            }
            if last < first {
                fail!("the set \"{written}\" has a range that runs backwards; to mean a dash, put it first or last");
            }
            spans.push(Span { first, last, position })?;
            position += u64::from(last - first) + 1;
        }
        Ok(Self { negated, spans })
    }

    /// Where `code` was last written.
    fn position(&self, code: Code) -> Result<Option<u64>> {
        quota::charge_items(1 + self.spans.len() / 16)?;
        let span = self.spans.iter().rfind(|span| (span.first..=span.last).contains(&code));
        Ok(span.map(|span| span.position + u64::from(code - span.first)))
    }

    /// The character at `position`, or else the last one.
    fn at(&self, position: u64) -> Option<Code> {
        let span = &self.spans[self.spans.partition_point(|span| span.position <= position).checked_sub(1)?];
        Some(span.first + (position - span.position).min((span.last - span.first).into()) as Code)
    }
}

fn in_all(sets: &[Set], code: Code) -> Result<bool> {
    sets.iter().try_fold(true, |so_far, set| Ok(so_far && set.position(code)?.is_some() != set.negated))
}

/// Remembers answers about characters, since a text uses the same few over and over.
struct Memo<T, F> {
    known: [(Code, T); 128],
    work_out: F,
}

impl<T: Copy + Default, F: Fn(Code) -> Result<T>> Memo<T, F> {
    fn new(work_out: F) -> Self {
        Self { known: [(Code::MAX, T::default()); 128], work_out }
    }

    #[inline]
    fn get(&mut self, code: Code) -> Result<T> {
        let known = &mut self.known[code as usize % 128];
        if known.0 != code {
            *known = (code, (self.work_out)(code)?);
        }
        Ok(known.1)
    }
}

#[derive(PartialEq)]
enum Removed {
    All,
    Repeats,
}

fn remove(text: &Str, sets: &[Set], removed: Removed) -> Result<Str> {
    let mut members = Memo::new(|code| in_all(sets, code));
    let mut out = TextBuf::with_capacity(text.len() as u64)?;
    let mut previous = None;
    for code in codes(text)? {
        let repeats = previous.replace(code) == Some(code);
        if !((removed == Removed::All || repeats) && members.get(code)?) {
            write_code(&mut out, code)?;
        }
    }
    out.finish()
}

fn translate(text: &Str, from: &Str, to: &Str) -> Result<Str> {
    let (from, to) = (Set::parse(from, true)?, Set::parse(to, false)?);
    let mut images = Memo::new(|code| {
        Ok(match (from.position(code)?, from.negated) {
            (Some(position), false) => to.at(position),
            (None, true) => to.at(u64::MAX),
            _ => Some(code),
        })
    });
    let mut out = TextBuf::with_capacity(text.len() as u64)?;
    for code in codes(text)? {
        if let Some(image) = images.get(code)? {
            write_code(&mut out, image)?;
        }
    }
    out.finish()
}
