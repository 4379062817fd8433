//! What to tell somebody whose script names a thing that is not there: the name that they may have meant, or how
//! Vibescript spells a habit from Ruby, JavaScript or Python.
//!
//! A script can rescue these errors in a loop, so wording one takes bounded time, which `cost` gives in steps.

mod habits;
mod misuse;

use std::fmt;

pub use habits::{member_habit, name_habit};
pub use misuse::{for_call, for_operands};

use super::{NAMESPACES, Owner};
use crate::syntax::{KEYWORDS, Quoted, nearest};
use crate::value::Kind;

/// A longer name gets no suggestion, and is not suggested.
pub const LONGEST_NAME: usize = 40;

/// How many of the script's own names are looked at.
const MOST_CANDIDATES: usize = 256;

/// How many names are compared letter by letter.
const FINALISTS: usize = 5;

/// It displays as the part of a message that follows the problem.
#[derive(Clone, Copy)]
pub enum Advice<'a> {
    /// Another name for the same thing.
    Spelling(&'a str),
    /// A name that this may be a slip for.
    Near(&'a str),
    Explanation(&'static str),
}

impl<'a> Advice<'a> {
    /// What could simply take the unknown name's place.
    pub fn replacement(self) -> Option<&'a str> {
        if let Self::Spelling(name) | Self::Near(name) = self { Some(name) } else { None }
    }
}

impl fmt::Display for Advice<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Spelling(name) => write!(out, "in Vibescript, write `{name}`"),
            Self::Near(name) => write!(out, "did you mean `{name}`?"),
            Self::Explanation(text) => out.write_str(text),
        }
    }
}

/// The whole message for `receiver.name`. `more_candidates` are the receiver's own methods, keys or exports.
pub fn unknown_member(kind_or_description: &str, owner: Owner, name: &str, more_candidates: &[&str]) -> String {
    let noun = if owner == Owner::Kind(Kind::Hash) { "key or member" } else { "member" };
    let mut builtins = owner.members().chain(Owner::Universal.members()).flat_map(|member| member.names).copied();
    let advice = closest(name, &mut more_candidates.iter().copied().take(MOST_CANDIDATES))
        .map(Advice::Near)
        .or_else(|| member_habit(owner, name))
        .or_else(|| closest(name, &mut builtins).map(Advice::Near))
        .or_else(|| habits::last_resort(owner, name).map(Advice::Explanation));
    advised(format_args!("{kind_or_description} has no {noun} {}", Quoted(name)), advice)
}

/// The whole message for a bare `name`. `more_candidates` are the variables, functions and classes in scope.
pub fn unknown_name(name: &str, more_candidates: &[&str]) -> String {
    let functions = Owner::Global.members().flat_map(|member| member.names);
    let builtins = functions.chain(&NAMESPACES).chain(KEYWORDS.iter());
    let mut candidates = more_candidates.iter().take(MOST_CANDIDATES).chain(builtins).copied();
    let advice = name_habit(name).or_else(|| closest(name, &mut candidates).map(Advice::Near));
    advised(format_args!("unknown name {}", Quoted(name)), advice)
}

fn advised(problem: fmt::Arguments, advice: Option<Advice>) -> String {
    advice.map_or_else(|| problem.to_string(), |advice| format!("{problem}; {advice}"))
}

/// The steps that `unknown_member` or `unknown_name` takes.
pub fn cost(name: &str, more_candidates: &[&str]) -> u64 {
    const BUILTIN_NAMES: usize = 100;
    search_cost(name, BUILTIN_NAMES) + search_cost(name, more_candidates.len().min(MOST_CANDIDATES))
}

/// The steps that `closest` takes.
pub fn search_cost(name: &str, candidates: usize) -> u64 {
    let comparison = 8 + name.len().min(LONGEST_NAME).pow(2) / 8;
    (candidates + candidates.min(FINALISTS) * comparison) as u64
}

/// As `nearest`, in bounded time for each candidate: only those with much the same letters are compared in full.
pub fn closest<'a>(name: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let letters = |name: &str| {
        name.bytes().filter_map(|byte| char::from(byte).to_digit(36)).fold(0u64, |set, bit| set | 1 << bit)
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
