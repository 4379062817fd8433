//! What a match gives the script: its groups, and the text around it.

use super::cache::program_of;
use super::matches::{Matches, Needle, Span, captured, named_span};
use crate::library::{Described, FromValue, Index, NoBlock, strings};
use crate::value::*;
use crate::{fail, quota};

/// In sorted order.
const FIELDS: [&str; 7] = ["begin", "captures", "end", "named_captures", "post_match", "pre_match", "to_s"];

/// The first match at or after the byte `from`.
pub fn first_match(regex: Object<Regex>, text: &Str, from: usize) -> Result<Option<Match>> {
    let mut matches = Matches::new(Needle::Regex(regex.clone()), text, from, true)?;
    if !matches.advance()? {
        return Ok(None);
    }
    quota::charge(2)?;
    let mut groups = Buffer::with_capacity(matches.groups().len())?;
    matches.groups().try_for_each(|span| groups.push(span))?;
    Ok(Some(Match { regex, subject: text.clone(), groups }))
}

/// `found[1]` or `found[:name]`.
pub fn index(found: &Match, args: &[Value]) -> Result<Value> {
    let [selector] = args else { fail!("match data takes one index, but was given {}", args.len()) };
    if let Some(index) = Index::from_value(selector) {
        return captured(&found.subject, group(found, index).flatten());
    }
    let Some(name) = selector.as_key() else {
        fail!("match data is indexed by a group's number or name, but found {}", Described(selector))
    };
    field(found, &name).unwrap_or_else(|| {
        let span = named_span(&program_of(&found.regex).names, &name, &|group| found.groups[group])?;
        captured(&found.subject, span.flatten())
    })
}

/// The hash that match data reads as.
pub fn fields(found: &Match) -> Result<Hash> {
    quota::charge_items(FIELDS.len() * 2)?;
    let mut fields = Hash::with_capacity(FIELDS.len())?;
    for name in FIELDS {
        fields.add(Str::new(name)?, field(found, name.as_bytes()).transpose()?.unwrap_or_default())?;
    }
    Ok(fields)
}

fn field(found: &Match, name: &[u8]) -> Option<Result<Value>> {
    Some(match name {
        b"begin" | b"end" => Value::new(Function::Builtin),
        b"captures" => captures(found).map(Value::from),
        b"named_captures" => named_captures(found).map(Value::from),
        b"post_match" => after(found).map(Value::from),
        b"pre_match" => before(found).map(Value::from),
        b"to_s" => captured(&found.subject, found.groups[0]),
        _ => return None,
    })
}

/// The outer `None` means that there is no such group.
fn group(found: &Match, Index(index): Index) -> Option<Span> {
    let position = if index < 0 { index + found.groups.len() as i64 } else { index };
    found.groups.get(usize::try_from(position).ok()?).copied()
}

fn whole(found: &Match) -> std::ops::Range<usize> {
    found.groups[0].map_or(0..0, |(start, end)| start as usize..end as usize)
}

fn before(found: &Match) -> Result<Str> {
    found.subject.slice(0..whole(found).start)
}

fn after(found: &Match) -> Result<Str> {
    found.subject.slice(whole(found).end..found.subject.len())
}

fn captures(found: &Match) -> Result<Array> {
    texts_of(&found.subject, found.groups[1..].iter().copied())
}

pub fn texts_of(text: &Str, spans: impl ExactSizeIterator<Item = Span>) -> Result<Array> {
    quota::charge_items(1 + spans.len())?;
    let mut texts = Array::with_capacity(spans.len())?;
    for span in spans {
        texts.push(captured(text, span)?)?;
    }
    Ok(texts)
}

fn named_captures(found: &Match) -> Result<Hash> {
    let names = &program_of(&found.regex).names;
    quota::charge_items(names.len() * 2)?;
    let mut captures = Hash::with_capacity(names.len())?;
    for name in names {
        let (key, span) = (Str::new(&name.text)?, found.groups[name.group]);
        if span.is_some() || !captures.contains(&key) {
            captures.insert(key, captured(&found.subject, span)?)?;
        }
    }
    Ok(captures)
}

/// Where one end of a group is, in characters.
fn offset(found: &Match, index: Index, end: fn((u32, u32)) -> u32) -> Result<Option<usize>> {
    let Some(span) = group(found, index) else {
        fail!("there is no group {} in this match, whose last group is {}", index.0, found.groups.len() - 1)
    };
    quota::charge(2)?;
    span.map(|span| strings::position_of(&found.subject, end(span) as usize)).transpose()
}

members! { MATCH_DATA;
    /// The matched text.
    ///
    ///     "order 66".match(/\d+/).to_s # => "66"
    "to_s" fn(found: &Match) -> Str {
        found.subject.slice(whole(found))
    }

    /// The text of each group, with nil for one that took no part.
    ///
    ///     "2031-07".match(/(\d+)-(\d+)(-\d+)?/).captures # => ["2031", "07", nil]
    "captures" fn(found: &Match) -> Array {
        captures(found)
    }

    /// The text of each named group, in the order of the pattern.
    ///
    ///     "bo@hub".match(/(?<user>\w+)@(?<host>\w+)/).named_captures # => {user: "bo", host: "hub"}
    "named_captures" fn(found: &Match) -> Hash {
        named_captures(found)
    }

    /// The text before the match.
    ///
    ///     "key=value".match(/=/).pre_match # => "key"
    "pre_match" fn(found: &Match) -> Str {
        before(found)
    }

    /// The text after the match.
    ///
    ///     "key=value".match(/=/).post_match # => "value"
    "post_match" fn(found: &Match) -> Str {
        after(found)
    }

    /// The position of a group's first character, or nil if it took no part. Group 0 is the whole match.
    ///
    ///     "order 66".match(/\d+/).begin(0) # => 6
    "begin" fn(found: &Match, group: Index, _block: NoBlock) -> Option<usize> {
        offset(found, group, |(start, _)| start)
    }

    /// The position just after a group, or nil if it took no part.
    ///
    ///     "order 66".match(/\d+/).end(0) # => 8
    "end" fn(found: &Match, group: Index, _block: NoBlock) -> Option<usize> {
        offset(found, group, |(_, end)| end)
    }
}
