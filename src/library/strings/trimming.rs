//! Removing white space and other text from the ends.

use super::{charge_chars, charge_scan, if_changed, is_space, utf8};
use crate::library::OrNil;
use crate::value::*;

members! { MEMBERS;
    /// Without ASCII white space or NUL at either end.
    ///
    ///     "  hi there\n".strip # => "hi there"
    "strip" fn(text: &Str) -> Str {
        strip(text, Ends::Both)
    }

    /// As `strip`, but nil if nothing changes.
    ///
    ///     "hi".strip! # => nil
    "strip!" fn(text: &Str) -> Option<Str> {
        if_changed(text, strip(text, Ends::Both))
    }

    /// Without ASCII white space or NUL at the start.
    ///
    ///     "  hi  ".lstrip # => "hi  "
    "lstrip" fn(text: &Str) -> Str {
        strip(text, Ends::Start)
    }

    /// As `lstrip`, but nil if nothing changes.
    ///
    ///     "hi  ".lstrip! # => nil
    "lstrip!" fn(text: &Str) -> Option<Str> {
        if_changed(text, strip(text, Ends::Start))
    }

    /// Without ASCII white space or NUL at the end.
    ///
    ///     "  hi  ".rstrip # => "  hi"
    "rstrip" fn(text: &Str) -> Str {
        strip(text, Ends::End)
    }

    /// As `rstrip`, but nil if nothing changes.
    ///
    ///     "  hi".rstrip! # => nil
    "rstrip!" fn(text: &Str) -> Option<Str> {
        if_changed(text, strip(text, Ends::End))
    }

    /// With no white space at the ends, and one space for each run of it inside. Unicode's spaces count too.
    ///
    ///     "  two \n words ".squish # => "two words"
    "squish" fn(text: &Str) -> Str {
        squish(text)
    }

    /// As `squish`, but nil if nothing changes.
    ///
    ///     "two words".squish! # => nil
    "squish!" fn(text: &Str) -> Option<Str> {
        if_changed(text, squish(text))
    }

    /// Without its final line break, or without `suffix` if one is given. `""` removes every final line break.
    ///
    ///     "line\r\n".chomp # => "line"
    ///     "a,b,".chomp(",") # => "a,b"
    "chomp" fn(text: &Str, suffix: Option<OrNil<&Str>>) -> Str {
        chomp(text, suffix)
    }

    /// As `chomp`, but nil if nothing changes.
    ///
    ///     "line".chomp! # => nil
    "chomp!" fn(text: &Str, suffix: Option<OrNil<&Str>>) -> Option<Str> {
        if_changed(text, chomp(text, suffix))
    }

    /// Without its last character. A final `\r\n` counts as one.
    ///
    ///     "café".chop # => "caf"
    "chop" fn(text: &Str) -> Str {
        chop(text)
    }

    /// As `chop`, but nil if nothing changes.
    ///
    ///     "".chop! # => nil
    "chop!" fn(text: &Str) -> Option<Str> {
        if_changed(text, chop(text))
    }

    /// Without `prefix`, if it starts with that.
    ///
    ///     "SKU-204".delete_prefix("SKU-") # => "204"
    "delete_prefix" fn(text: &Str, prefix: &Str) -> Str {
        delete_prefix(text, prefix)
    }

    /// As `delete_prefix`, but nil if nothing changes.
    ///
    ///     "204".delete_prefix!("SKU-") # => nil
    "delete_prefix!" fn(text: &Str, prefix: &Str) -> Option<Str> {
        if_changed(text, delete_prefix(text, prefix))
    }

    /// Without `suffix`, if it ends with that.
    ///
    ///     "report.pdf".delete_suffix(".pdf") # => "report"
    "delete_suffix" fn(text: &Str, suffix: &Str) -> Str {
        delete_suffix(text, suffix)
    }

    /// As `delete_suffix`, but nil if nothing changes.
    ///
    ///     "report".delete_suffix!(".pdf") # => nil
    "delete_suffix!" fn(text: &Str, suffix: &Str) -> Option<Str> {
        if_changed(text, delete_suffix(text, suffix))
    }
}

#[derive(PartialEq)]
enum Ends {
    Start,
    End,
    Both,
}

fn strip(text: &Str, ends: Ends) -> Result<Str> {
    let is_blank = |byte: &&u8| **byte == 0 || is_space(**byte);
    let leading = if ends == Ends::End { 0 } else { text.iter().take_while(is_blank).count() };
    let trailing = if ends == Ends::Start { 0 } else { text[leading..].iter().rev().take_while(is_blank).count() };
    charge_scan(leading + trailing)?;
    text.slice(leading..text.len() - trailing)
}

fn squish(text: &Str) -> Result<Str> {
    charge_chars(text.len())?;
    let mut out = TextBuf::with_capacity(text.len() as u64)?;
    let mut after_space = false;
    for (char, bytes) in utf8::chars(text) {
        if !char.is_whitespace() {
            if after_space && !out.is_empty() {
                out.push_byte(b' ')?;
            }
            out.push(bytes)?;
        }
        after_space = char.is_whitespace();
    }
    out.finish()
}

fn chomp(text: &Str, suffix: Option<OrNil<&Str>>) -> Result<Str> {
    let breaks = text.iter().rev().take_while(|byte| matches!(byte, b'\r' | b'\n'));
    let removed = match suffix {
        None if text.ends_with(b"\r\n") => 2,
        None => breaks.take(1).count(),
        Some(OrNil(None)) => 0,
        Some(OrNil(Some(suffix))) if suffix.is_empty() => breaks.count(),
        Some(OrNil(Some(suffix))) => return delete_suffix(text, suffix),
    };
    charge_scan(removed)?;
    text.slice(0..text.len() - removed)
}

fn chop(text: &Str) -> Result<Str> {
    text.slice(0..text.len() - if text.ends_with(b"\r\n") { 2 } else { utf8::last_width(text) })
}

fn delete_prefix(text: &Str, prefix: &[u8]) -> Result<Str> {
    charge_scan(prefix.len().min(text.len()))?;
    text.slice(if text.starts_with(prefix) { prefix.len() } else { 0 }..text.len())
}

fn delete_suffix(text: &Str, suffix: &[u8]) -> Result<Str> {
    charge_scan(suffix.len().min(text.len()))?;
    text.slice(0..text.strip_suffix(suffix).map_or(text.len(), <[u8]>::len))
}
