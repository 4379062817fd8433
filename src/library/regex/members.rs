//! Searching a string, the members of a regex, and the `Regexp` and `Regex` namespaces.

use super::match_data::{first_match, texts_of};
use super::matches::{Matches, Needle};
use super::replace::{Reach, Rewritten, Syntax, replace};
use super::{Pattern, cache, flags, is_match, write_source};
use crate::library::{Block, Count, Cx, FromValue, Index, NoBlock, Returned, defer};
use crate::quota;
use crate::value::*;

/// What `scan` gives for the current match.
fn scanned(matches: &Matches) -> Result<Value> {
    match matches.groups().len() {
        1 => quota::charge(1).map_err(Error::from).and_then(|()| matches.matched_text()).map(Value::from),
        _ => texts_of(&matches.text, matches.groups().skip(1)).map(Value::from),
    }
}

members! { SEARCHING;
    /// The first match at or after character `from`, or nil. A string `pattern` is read as a regex. With a block, a
    /// match gives the block's result instead.
    ///
    ///     "order 66".match(/(\w+) (\d+)/)[2] # => "66"
    ///     "k7".match(/\d/) { |found| found[0].to_i } # => 7
    "match" fn(text: &Str, cx: &Cx, pattern: Pattern, from: Option<Index>, block: Option<Block>) -> Value {
        let regex = pattern.into_regex(cx)?;
        let from = match from {
            None => 0,
            Some(Index(from)) => {
                let size = text.char_count() as i64;
                let Ok(position) = usize::try_from(if from < 0 { from + size } else { from.min(size) }) else {
                    return Ok(Value::NIL);
                };
                text.byte_offset(position)
            }
        };
        let found = first_match(regex, text, from)?.into_value()?;
        match block {
            Some(block) if !found.is_nil() => defer(async move { Ok(block.call(found).await) }),
            _ => Ok(found),
        }
    }

    /// Whether there is a match at or after character `from`. A string `pattern` is read as a regex.
    ///
    ///     "bo@hub.io".match?(/\A\w+@[\w.]+\z/) # => true
    "match?" fn(text: &Str, cx: &Cx, pattern: Pattern, from: Option<Count>) -> bool {
        let regex = pattern.into_regex(cx)?;
        match from {
            Some(from) if from.0 > text.char_count() as u64 => Ok(false),
            _ => is_match(&regex, text, from.map_or(0, |from| text.byte_offset(from.0 as usize))),
        }
    }

    /// Every matched text or, if the pattern has groups, an array of them for each match. A string `pattern` is read
    /// as a regex. With a block, it yields each and gives the string.
    ///
    ///     "a1 b22".scan(/\d+/) # => ["1", "22"]
    ///     "a1 b22".scan(/(\w)(\d+)/) # => [["a", "1"], ["b", "22"]]
    "scan" fn(text: &Str, cx: &Cx, pattern: Pattern, block: Option<Block>) -> Value {
        let mut matches = Matches::new(Needle::Regex(pattern.into_regex(cx)?), text, 0, true)?;
        if let Some(block) = block {
            return defer(async move {
                while matches.advance()? {
                    block.call(scanned(&matches)?).await;
                }
                Ok(matches.text)
            });
        }
        let mut all = Array::new()?;
        while matches.advance()? {
            all.push(scanned(&matches)?)?;
        }
        Ok(all.into())
    }
}

members! { REGEX;
    /// The pattern, as it was written.
    ///
    ///     /ab+/i.source # => "ab+"
    "source" fn(regex: &Regex) -> Str {
        Ok(regex.source.clone())
    }

    /// The flags: `i` ignores case, and `m` lets `.` match a newline.
    ///
    ///     /ab+/mi.flags # => "im"
    "flags" fn(regex: &Regex) -> Str {
        Str::new(flags(regex))
    }

    /// The regex as a literal.
    ///
    ///     Regexp.new("a/b").inspect # => "/a\\/b/"
    "inspect" fn(regex: &Regex) -> Str {
        let mut out = TextBuf::new();
        write_source(&mut out, regex)?;
        out.finish()
    }

    /// The first match in `text`, or nil.
    ///
    ///     /(\d)(x)?/.match("a1").captures # => ["1", nil]
    "match" fn(regex: Object<Regex>, text: &Str) -> Option<Match> {
        first_match(regex, text, 0)
    }

    /// Whether there is a match in `text`.
    ///
    ///     /\d/.match?("a1") # => true
    "match?" fn(regex: &Regex, text: &Str) -> bool {
        is_match(regex, text, 0)
    }
}

fn write_escaped(out: &mut TextBuf, text: &[u8]) -> Result<()> {
    quota::charge_items(1 + text.len() / 4)?;
    for byte in text {
        if matches!(byte, b'$' | b'('..=b'+' | b'.' | b'?' | b'['..=b'^' | b'{'..=b'}') {
            out.push_byte(b'\\')?;
        }
        out.push_byte(*byte)?;
    }
    Ok(())
}

members! { REGEXP_FUNCTIONS;
    /// Makes a regex from a string. Flags go in the pattern, as in `(?i)`.
    ///
    ///     Regexp.new("(?i)tea").match?("TEA") # => true
    "new" fn(_: (), cx: &Cx, source: &Str, _block: NoBlock) -> Object<Regex> {
        cache::regex(cx, source, false, false)
    }

    /// A pattern that matches exactly `text`.
    ///
    ///     Regexp.escape("1+1") # => "1\\+1"
    "escape" | "quote" fn(_: (), text: &Str, _block: NoBlock) -> Str {
        let mut out = TextBuf::new();
        write_escaped(&mut out, text)?;
        out.finish()
    }

    /// A regex that matches any of the strings exactly.
    ///
    ///     Regexp.union("a.b", "c") # => /a\.b|c/
    "union" fn(_: (), cx: &Cx, texts: &[Value], _block: NoBlock) -> Object<Regex> {
        let mut out = TextBuf::new();
        if texts.is_empty() {
            out.push(r"[^\s\S]")?;
        }
        for (position, text) in texts.iter().enumerate() {
            out.push(if position == 0 { "" } else { "|" })?;
            write_escaped(&mut out, <&Str>::expect(text, "each argument of Regexp.union (spread an array with `*`)")?)?;
        }
        cache::regex(cx, &out.finish()?, false, false)
    }

    /// Always nil: no match is remembered. Keep what `match` gives instead.
    ///
    ///     Regexp.last_match # => nil
    "last_match" fn(_: (), _block: NoBlock) -> () {
        Ok(())
    }
}

fn replace_by_source(cx: &Cx, text: &Str, pattern: &Str, replacement: &Str, reach: Reach) -> Result<Rewritten> {
    let needle = Needle::Regex(cache::regex(cx, pattern, false, false)?);
    replace(needle, text, replacement, Syntax::Dollar, reach, text.clone().into()).map(Rewritten)
}

members! { REGEX_FUNCTIONS;
    /// The first text that matches `pattern`, or nil.
    ///
    ///     Regex.match("\\d+", "ab 123 45") # => "123"
    "match" fn(_: (), cx: &Cx, pattern: &Str, text: &Str, _block: NoBlock) -> Option<Str> {
        let mut matches = Matches::new(Needle::Regex(cache::regex(cx, pattern, false, false)?), text, 0, false)?;
        matches.advance()?.then(|| matches.matched_text()).transpose()
    }

    /// Replaces the first match. In the replacement, `$1` or `${name}` is a group, and `$$` is a dollar sign.
    ///
    ///     Regex.replace("a1 b2", "([a-z])(\\d)", "$2$1") # => "1a b2"
    "replace" fn(_: (), cx: &Cx, text: &Str, pattern: &Str, replacement: &Str, _block: NoBlock) -> Rewritten {
        replace_by_source(cx, text, pattern, replacement, Reach::First)
    }

    /// As `replace`, for every match.
    ///
    ///     Regex.replace_all("a1 b2", "([a-z])(\\d)", "$2$1") # => "1a 2b"
    "replace_all" fn(_: (), cx: &Cx, text: &Str, pattern: &Str, replacement: &Str, _block: NoBlock) -> Rewritten {
        replace_by_source(cx, text, pattern, replacement, Reach::All)
    }
}
