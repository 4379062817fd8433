//! Upper and lower case. Text that is not valid UTF-8 has only its ASCII letters mapped.

use super::unicode::{self, Mapped, fold_simple};
use super::{charge_scan, if_changed};
use crate::library::Described;
use crate::value::*;
use crate::{fail, quota};

members! { MEMBERS;
    /// In capitals. The option `:ascii` changes only `a` to `z`.
    ///
    ///     "Straße".upcase # => "STRASSE"
    ///     "été".upcase(:ascii) # => "éTé"
    "upcase" fn(text: &Str, option: Option<&Symbol>) -> Str {
        Case::Upper.apply(text, option)
    }

    /// As `upcase`, but nil if nothing changes.
    ///
    ///     "OK".upcase! # => nil
    "upcase!" fn(text: &Str, option: Option<&Symbol>) -> Option<Str> {
        if_changed(text, Case::Upper.apply(text, option))
    }

    /// In small letters. The option `:ascii` changes only `A` to `Z`, and `:fold` gives the form for comparing texts.
    ///
    ///     "ÉTÉ".downcase # => "été"
    ///     "Fuß".downcase(:fold) # => "fuss"
    "downcase" fn(text: &Str, option: Option<&Symbol>) -> Str {
        Case::Lower.apply(text, option)
    }

    /// As `downcase`, but nil if nothing changes.
    ///
    ///     "ok".downcase! # => nil
    "downcase!" fn(text: &Str, option: Option<&Symbol>) -> Option<Str> {
        if_changed(text, Case::Lower.apply(text, option))
    }

    /// With a capital first character and the rest in small letters. It takes the option `:ascii`.
    ///
    ///     "hello WORLD".capitalize # => "Hello world"
    "capitalize" fn(text: &Str, option: Option<&Symbol>) -> Str {
        Case::Capitalized.apply(text, option)
    }

    /// As `capitalize`, but nil if nothing changes.
    ///
    ///     "Hello".capitalize! # => nil
    "capitalize!" fn(text: &Str, option: Option<&Symbol>) -> Option<Str> {
        if_changed(text, Case::Capitalized.apply(text, option))
    }

    /// With capitals and small letters exchanged. It takes the option `:ascii`.
    ///
    ///     "Hello".swapcase # => "hELLO"
    "swapcase" fn(text: &Str, option: Option<&Symbol>) -> Str {
        Case::Swapped.apply(text, option)
    }

    /// As `swapcase`, but nil if nothing changes.
    ///
    ///     "42".swapcase! # => nil
    "swapcase!" fn(text: &Str, option: Option<&Symbol>) -> Option<Str> {
        if_changed(text, Case::Swapped.apply(text, option))
    }

    /// Compares as `<=>` does, with `A` to `Z` read as small letters. It is nil if `other` is not a string.
    ///
    ///     "apple".casecmp("BANANA") # => -1
    "casecmp" fn(text: &Str, other: &Value) -> Option<i64> {
        other.cast::<Str>().map(|other| Ok(order_ignoring_ascii_case(text, other)? as i64)).transpose()
    }

    /// Whether the two differ only in case, in any alphabet. It is nil if `other` is not a string.
    ///
    ///     "Été".casecmp?("éTÉ") # => true
    "casecmp?" fn(text: &Str, other: &Value) -> Option<bool> {
        other.cast::<Str>().map(|other| same_ignoring_case(text, other)).transpose()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Case {
    Upper,
    Lower,
    Folded,
    Capitalized,
    Swapped,
}

impl Case {
    fn apply(self, text: &Str, option: Option<&Symbol>) -> Result<Str> {
        charge_scan(text.len())?;
        let case = match option {
            None => self,
            Some(option) if **option == *b"ascii" => return self.apply_to_ascii(text),
            Some(option) if **option == *b"fold" && self == Self::Lower => Self::Folded,
            Some(option) => {
                let known = if self == Self::Lower { ":ascii or :fold" } else { ":ascii" };
                fail!("expected {known} for the option, but found {}", Described(option.as_value()))
            }
        };
        match if text.is_ascii() { None } else { text.as_str() } {
            Some(text) => case.apply_to_unicode(text),
            None => case.apply_to_ascii(text),
        }
    }

    fn apply_to_ascii(self, text: &[u8]) -> Result<Str> {
        let mut word = [0; size_of::<Str>()];
        if let Some(short) = word.get_mut(..text.len()) {
            short.iter_mut().zip(text).for_each(|(slot, byte)| *slot = *byte);
            self.map_ascii(short);
            return Str::new(short);
        }
        let mut out = TextBuf::with_capacity(text.len() as u64)?;
        out.push(text)?;
        self.map_ascii(&mut out);
        out.finish()
    }

    fn map_ascii(self, bytes: &mut [u8]) {
        match self {
            Self::Upper => bytes.make_ascii_uppercase(),
            Self::Swapped => bytes.iter_mut().for_each(|byte| *byte ^= u8::from(byte.is_ascii_alphabetic()) << 5),
            Self::Lower | Self::Folded | Self::Capitalized => bytes.make_ascii_lowercase(),
        }
        if let (Self::Capitalized, Some(first)) = (self, bytes.first_mut()) {
            first.make_ascii_uppercase();
        }
    }

    fn apply_to_unicode(self, mut text: &str) -> Result<Str> {
        let mut out = TextBuf::with_capacity(text.len() as u64)?;
        let (mut case, mut map) = (self, self.mapping());
        while let Some(char) = text.chars().next() {
            let (start, ascii) = (out.len(), text.bytes().take_while(u8::is_ascii).count());
            quota::charge(2)?;
            if ascii > 0 {
                out.push(&text[..ascii])?;
                case.map_ascii(&mut out[start..]);
            } else {
                map(char).chars().iter().try_for_each(|mapped| out.push_char(*mapped))?;
            }
            text = &text[ascii.max(char.len_utf8())..];
            if case == Self::Capitalized {
                (case, map) = (Self::Lower, unicode::lower);
            }
        }
        out.finish()
    }

    fn mapping(self) -> fn(char) -> Mapped {
        match self {
            Self::Upper => unicode::upper,
            Self::Lower => unicode::lower,
            Self::Folded => unicode::folded,
            Self::Capitalized => unicode::title,
            Self::Swapped => unicode::swapped,
        }
    }
}

fn order_ignoring_ascii_case(left: &[u8], right: &[u8]) -> Result<std::cmp::Ordering> {
    charge_scan(left.len().min(right.len()))?;
    Ok(left.iter().map(u8::to_ascii_lowercase).cmp(right.iter().map(u8::to_ascii_lowercase)))
}

fn same_ignoring_case(left: &Str, right: &Str) -> Result<bool> {
    charge_scan(left.len() + right.len())?;
    match (left.as_str(), right.as_str()) {
        (Some(left), Some(right)) if !(left.is_ascii() && right.is_ascii()) => {
            quota::charge_items(2 * left.len().min(right.len()))?;
            Ok(left.chars().map(fold_simple).eq(right.chars().map(fold_simple)))
        }
        _ => Ok(left.eq_ignore_ascii_case(right)),
    }
}
