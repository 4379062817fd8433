//! Which builtins belong to which kind of value, and finding one by name.

use std::cell::OnceCell;

use super::{Member, arrays, compare, control, enums, hashes, numbers, ranges, record, render, universal};
use crate::value::Kind;

type Tables = &'static [&'static [Member]];

/// What a builtin is a member of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Kind(Kind),
    /// Every value.
    Universal,
    /// The functions that a bare name reaches.
    Global,
    /// One of `NAMESPACES`, by position.
    Namespace(usize),
}

pub const NAMESPACES: [&str; 7] = ["Duration", "Hash", "JSON", "Math", "Regex", "Regexp", "Time"];

macro_rules! tables {
    ($($table:expr),* $(,)?) => {{
        static TABLES: Tables = &[$($table),*];
        TABLES
    }};
}

impl Owner {
    pub fn namespace(name: &[u8]) -> Option<Self> {
        NAMESPACES.iter().position(|known| known.as_bytes() == name).map(Self::Namespace)
    }

    fn tables(self) -> Tables {
        match self {
            Self::Kind(Kind::Nil) => tables![render::TO_S, render::INSPECT],

            Self::Kind(Kind::Bool) => tables![render::TO_S, render::INSPECT],

            Self::Kind(Kind::Int) => tables![
                numbers::INT,
                numbers::LOOPS,
                numbers::INT_ROUNDING,
                numbers::NUMBER,
                numbers::DIVISION,
                compare::BETWEEN,
                super::duration::UNITS,
                render::TO_S,
                render::INSPECT
            ],

            Self::Kind(Kind::Float) => tables![
                numbers::FLOAT,
                numbers::FLOAT_ROUNDING,
                numbers::NUMBER,
                numbers::DIVISION,
                compare::BETWEEN,
                render::TO_S,
                render::INSPECT
            ],

            Self::Kind(Kind::Array) => tables![
                arrays::ACCESS,
                arrays::SEARCHING,
                arrays::ITERATION,
                arrays::FOLDING,
                arrays::ORDERING,
                arrays::GROUPING,
                arrays::SETS,
                arrays::NESTING,
                arrays::COMBINATORICS,
                arrays::MUTATION,
                super::random::SAMPLING,
                render::TO_S,
                render::INSPECT
            ],

            Self::Kind(Kind::Hash) => {
                tables![hashes::ACCESS, hashes::ITERATION, hashes::RESHAPING, hashes::MUTATION, render::INSPECT]
            }

            Self::Kind(Kind::Range) => tables![ranges::RANGE, render::TO_S, render::INSPECT],

            Self::Kind(Kind::Enum) => tables![enums::ENUM, render::TO_S, render::INSPECT],

            Self::Kind(Kind::EnumMember) => tables![enums::ENUM_MEMBER, render::TO_S, render::INSPECT],

            Self::Kind(Kind::Error) => tables![record::ERROR],

            Self::Kind(Kind::String) => tables![
                super::strings::slicing::MEMBERS,
                super::strings::searching::MEMBERS,
                super::strings::splitting::MEMBERS,
                super::strings::case::MEMBERS,
                super::strings::trimming::MEMBERS,
                super::strings::building::MEMBERS,
                super::strings::sets::MEMBERS,
                super::regex::SEARCHING,
                super::regex::SUBSTITUTION,
                super::strings::template::MEMBERS,
                compare::BETWEEN,
                super::strings::converting::MEMBERS,
                render::TO_S,
                render::INSPECT,
            ],

            Self::Kind(Kind::Symbol) => tables![super::strings::converting::SYMBOL_MEMBERS, render::INSPECT],

            Self::Kind(Kind::Regex) => tables![super::regex::REGEX],

            Self::Kind(Kind::Match) => tables![super::regex::MATCH_DATA],

            Self::Kind(Kind::Money) => tables![super::money::MEMBERS, compare::BETWEEN, super::domain::COMMON],

            Self::Kind(Kind::Duration) => {
                tables![super::duration::MEMBERS, compare::BETWEEN, super::domain::COMMON, super::domain::EQUALITY]
            }

            Self::Kind(Kind::Time) => tables![
                super::time::FIELDS,
                super::time::CONVERSIONS,
                super::time::FORMATS,
                compare::BETWEEN,
                super::domain::COMMON,
                super::domain::EQUALITY
            ],

            Self::Kind(Kind::Instance | Kind::Class | Kind::Type | Kind::Namespace | Kind::Function) => &[],

            Self::Universal => tables![universal::UNIVERSAL],

            Self::Global => tables![
                // Control and conversion.
                control::CONTROL,
                numbers::CONVERSIONS,
                // Output and formatting.
                render::output::FUNCTIONS,
                super::format::FUNCTIONS,
                // Money, the clock and randomness.
                super::money::FUNCTIONS,
                super::time::CLOCK,
                super::random::FUNCTIONS,
            ],

            Self::Namespace(position) => match NAMESPACES[position] {
                "Duration" => tables![super::duration::CONSTRUCTORS],

                "Hash" => tables![hashes::NAMESPACE],

                "JSON" => tables![super::json::FUNCTIONS],

                "Math" => tables![numbers::MATH],

                "Regex" => tables![super::regex::REGEX_FUNCTIONS],

                "Regexp" => tables![super::regex::REGEXP_FUNCTIONS],

                _ => tables![super::time::CONSTRUCTORS],
            },
        }
    }

    /// This owner's own members, in the order of their declaration.
    pub fn members(self) -> impl Iterator<Item = &'static Member> {
        self.tables().iter().copied().flatten()
    }

    pub fn find(self, name: &[u8]) -> Option<&'static Member> {
        type Index = foldhash::HashMap<&'static [u8], &'static Member>;
        const OWNERS: usize = Kind::ALL.len() + 2 + NAMESPACES.len();
        thread_local! {
            static INDEXES: [OnceCell<Index>; OWNERS] = const { [const { OnceCell::new() }; OWNERS] };
        }
        let position = match self {
            Self::Kind(kind) => kind as usize,
            Self::Universal => Kind::ALL.len(),
            Self::Global => Kind::ALL.len() + 1,
            Self::Namespace(position) => Kind::ALL.len() + 2 + position,
        };
        let index = || {
            self.members().flat_map(|member| member.names.iter().map(move |name| (name.as_bytes(), member))).collect()
        };
        INDEXES.with(|indexes| indexes[position].get_or_init(index).get(name).copied())
    }
}

/// A member of the kind, or else a universal one.
pub fn find_member(kind: Kind, name: &[u8]) -> Option<&'static Member> {
    Owner::Kind(kind).find(name).or_else(|| Owner::Universal.find(name))
}

/// Whether `hash.name` reads an entry of that name, if there is one, although hashes have such a member.
pub fn yields_to_entry(name: &[u8]) -> bool {
    matches!(name, b"tap" | b"yield_self")
}
