//! The matches of a pattern in a text, one after another.

use std::ops::Range;

use super::cache::program_of;
use super::parse::Name;
use super::search::{Searcher, UNSET, after_char};
use crate::library::strings;
use crate::quota;
use crate::value::{Buffer, Object, Regex, Result, Str, Value};

pub enum Needle {
    Literal(Str),
    Regex(Object<Regex>),
}

pub struct Matches {
    pub text: Str,
    needle: Needle,
    searcher: Searcher,
    /// Those of the current match.
    slots: Buffer<u32>,
    /// Where to look next, if anywhere.
    from: Option<usize>,
    previous_end: Option<usize>,
}

impl Matches {
    /// Without `with_groups`, only the whole of each match is known.
    pub fn new(needle: Needle, text: &Str, from: usize, with_groups: bool) -> Result<Self> {
        let groups = match &needle {
            Needle::Regex(regex) if with_groups => program_of(regex).groups,
            _ => 1,
        };
        let (searcher, slots) = (Searcher::default(), Buffer::filled(UNSET, groups * 2)?);
        Ok(Self { text: text.clone(), needle, searcher, slots, from: Some(from), previous_end: None })
    }

    /// Moves to the next match, if there is one. An empty match that touches the last one does not count.
    pub fn advance(&mut self) -> Result<bool> {
        while let Some(from) = self.from {
            let found = match &self.needle {
                Needle::Regex(regex) => self.searcher.find(program_of(regex), &self.text, from, &mut self.slots)?,
                Needle::Literal(literal) => find_literal(literal, &self.text, from, &mut self.slots)?,
            };
            if !found {
                break;
            }
            let Range { start, end } = self.whole();
            self.from = if start == end { after_char(&self.text, end) } else { Some(end) };
            if self.previous_end.replace(end) != Some(end) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn whole(&self) -> Range<usize> {
        self.slots[0] as usize..self.slots[1] as usize
    }

    pub fn matched_text(&self) -> Result<Str> {
        self.text.slice(self.whole())
    }

    /// Where each group is, if it took part, starting with the whole match.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = Span> + DoubleEndedIterator {
        self.slots.as_chunks().0.iter().map(|[start, end]| (*end != UNSET).then_some((*start, *end)))
    }

    pub fn group(&self, group: usize) -> Span {
        let [start, end] = *self.slots.as_chunks().0.get(group)?;
        (end != UNSET).then_some((start, end))
    }

    pub fn names(&self) -> &[Name] {
        match &self.needle {
            Needle::Regex(regex) => &program_of(regex).names,
            Needle::Literal(_) => &[],
        }
    }
}

fn find_literal(literal: &[u8], text: &[u8], from: usize, slots: &mut [u32]) -> Result<bool> {
    quota::charge(1)?;
    let start = strings::find(&text[from..], literal)?.map(|distance| from + distance);
    Ok(start.map(|start| slots.copy_from_slice(&[start as u32, (start + literal.len()) as u32])).is_some())
}

/// A group's bytes, if it took part.
pub type Span = Option<(u32, u32)>;

/// A group's text, or nil.
pub fn captured(text: &Str, span: Span) -> Result<Value> {
    span.map_or(Ok(Value::NIL), |(start, end)| Ok(text.slice(start as usize..end as usize)?.into()))
}

/// The last group of this name that took part. The outer `None` means that no group has the name.
pub fn named_span(names: &[Name], name: &[u8], span_of: &dyn Fn(usize) -> Span) -> Result<Option<Span>> {
    quota::charge_items(names.len() / 4 * (1 + name.len() / 16))?;
    let spans = names.iter().filter(|known| *known.text == *name).map(|known| span_of(known.group));
    Ok(spans.reduce(|earlier, later| later.or(earlier)))
}
