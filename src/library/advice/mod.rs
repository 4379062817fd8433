//! What to tell somebody whose script names a thing that is not there: the name that they may have meant, or how
//! Vibescript spells a habit from Ruby, JavaScript or Python.
//!
//! A script can rescue these errors in a loop, so wording one takes bounded time, which `cost` gives in steps.

mod habits;
mod misuse;

pub use misuse::{for_call, for_operands};

use super::{NAMESPACES, Owner};
use crate::syntax::{KEYWORDS, nearest};
use crate::value::Kind;

/// A longer name gets no suggestion, and is not suggested.
pub const LONGEST_NAME: usize = 40;

/// How many of the script's own names are looked at.
const MOST_CANDIDATES: usize = 256;

/// How many names are compared letter by letter.
const FINALISTS: usize = 5;

enum Advice<'a> {
    /// Another name for the same thing.
    Spelling(&'a str),
    /// A name that this may be a slip for.
    Near(&'a str),
    Explanation(&'static str),
    None,
}

impl<'a> Advice<'a> {
    fn suggestion(self) -> Option<&'a str> {
        if let Self::Spelling(name) | Self::Near(name) = self { Some(name) } else { None }
    }

    fn after(self, problem: std::fmt::Arguments) -> String {
        match self {
            Self::Spelling(name) => format!("{problem}; Vibescript calls it `{name}`"),
            Self::Near(name) => format!("{problem}; did you mean `{name}`?"),
            Self::Explanation(text) => format!("{problem}; {text}"),
            Self::None => problem.to_string(),
        }
    }
}

/// The whole message for `receiver.name`. `more_candidates` are the receiver's own methods, keys or exports.
pub fn unknown_member(kind_or_description: &str, owner: Owner, name: &str, more_candidates: &[&str]) -> String {
    let noun = if owner == Owner::Kind(Kind::Hash) { "key or member" } else { "member" };
    for_member(owner, name, more_candidates).after(format_args!("{kind_or_description} has no {noun} `{}`", cut(name)))
}

/// The whole message for a bare `name`. `more_candidates` are the variables, functions and classes in scope.
pub fn unknown_name(name: &str, more_candidates: &[&str]) -> String {
    for_name(name, more_candidates).after(format_args!("unknown name `{}`", cut(name)))
}

/// What could simply replace the name in `receiver.name`.
pub fn member_suggestion<'a>(owner: Owner, name: &str, more_candidates: &[&'a str]) -> Option<&'a str> {
    for_member(owner, name, more_candidates).suggestion()
}

/// What could simply replace a bare `name`.
pub fn name_suggestion<'a>(name: &str, more_candidates: &[&'a str]) -> Option<&'a str> {
    for_name(name, more_candidates).suggestion()
}

/// The steps that any of the four functions above takes.
pub fn cost(name: &str, more_candidates: &[&str]) -> u64 {
    const BUILTIN_NAMES: usize = 100;
    search_cost(name, BUILTIN_NAMES + more_candidates.len().min(MOST_CANDIDATES))
}

/// The steps that `closest` takes.
pub fn search_cost(name: &str, candidates: usize) -> u64 {
    let comparison = 8 + name.len().min(LONGEST_NAME).pow(2) / 8;
    (candidates + candidates.min(FINALISTS) * comparison) as u64
}

fn cut(name: &str) -> &str {
    &name[..name.floor_char_boundary(5 * LONGEST_NAME)]
}

fn for_member<'a>(owner: Owner, name: &str, more_candidates: &[&'a str]) -> Advice<'a> {
    if name.len() > LONGEST_NAME {
        return Advice::None;
    }
    let has = |owner: Owner, name: &str| owner.find(name.as_bytes()).is_some();
    let more_candidates = &more_candidates[..more_candidates.len().min(MOST_CANDIDATES)];
    let near_of_own = closest(name, &mut more_candidates.iter().copied());
    if let Some(spelling) = habits::member_spellings(name).find(|name| has(owner, name) || has(Owner::Universal, name))
    {
        return near_of_own.map_or(Advice::Spelling(spelling), Advice::Near);
    }
    let explanation = match owner {
        Owner::Kind(Kind::Nil) => Some("if the value may be nil, call it with `&.`, or give it a default with `||`"),
        _ if name.strip_suffix('!').is_some_and(|plain| has(owner, plain)) => {
            Some("leave out the `!` and assign the result, as in `list = list.sort`")
        }
        Owner::Kind(Kind::Hash | Kind::Range) if has(Owner::Kind(Kind::Array), name) && near_of_own.is_none() => {
            Some("arrays have it, so call `.to_a` first")
        }
        _ => habits::member_explanation(owner, name).filter(|_| near_of_own.is_none()),
    };
    if let Some(text) = explanation {
        return Advice::Explanation(text);
    }
    let builtins = owner.members().chain(Owner::Universal.members()).flat_map(|member| member.names).copied();
    match near_of_own.or_else(|| closest(name, &mut builtins.map(|name| -> &'a str { name }))) {
        Some(near) => Advice::Near(near),
        None => habits::last_resort(owner, name).map_or(Advice::None, Advice::Explanation),
    }
}

fn for_name<'a>(name: &str, more_candidates: &[&'a str]) -> Advice<'a> {
    if name.len() > LONGEST_NAME {
        return Advice::None;
    }
    if let Some(spelling) = habits::name_spelling(name) {
        return Advice::Spelling(spelling);
    }
    if let Some(text) = habits::name_explanation(name) {
        return Advice::Explanation(text);
    }
    let functions = Owner::Global.members().flat_map(|member| member.names).copied();
    let builtins = functions.chain(NAMESPACES).chain(KEYWORDS.iter().copied()).map(|name| -> &'a str { name });
    let mut candidates = more_candidates.iter().copied().take(MOST_CANDIDATES).chain(builtins);
    closest(name, &mut candidates).map_or(Advice::None, Advice::Near)
}

/// As `nearest`, in bounded time for each candidate: only those with much the same letters are compared in full.
pub fn closest<'a>(name: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let letters = |name: &str| {
        let significant = name.bytes().filter(u8::is_ascii_alphanumeric);
        significant.fold(0u64, |set, letter| set | 1 << ((letter | 0x20) % 47))
    };
    let wanted = letters(name);
    let mut finalists = [(usize::MAX, ""); FINALISTS];
    for candidate in candidates.filter(|candidate| candidate.len() <= LONGEST_NAME) {
        let unlikeness = (letters(candidate) ^ wanted).count_ones() as usize + candidate.len().abs_diff(name.len());
        let mut entrant = (unlikeness, candidate);
        for finalist in &mut finalists {
            if entrant.0 < finalist.0 {
                std::mem::swap(finalist, &mut entrant);
            }
        }
    }
    nearest(name, finalists.into_iter().map(|(_, name)| name).filter(|name| !name.is_empty()))
}
