//! The kinds of value.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    Nil,
    Bool,
    Int,
    Float,
    String,
    Symbol,
    Array,
    Hash,
    Instance,
    Range,
    Regex,
    Match,
    Money,
    Duration,
    Time,
    /// A class or a module.
    Class,
    Enum,
    EnumMember,
    Type,
    /// A rescued error.
    Error,
    Namespace,
    /// Stands in a table of globals or exports. Naming one calls it, so no script holds one.
    Function,
}

impl Kind {
    pub const ALL: [Kind; 22] = {
        use Kind::*;
        [
            Nil, Bool, Int, Float, String, Symbol, Array, Hash, Instance, Range, Regex, Match, Money, Duration, Time,
            Class, Enum, EnumMember, Type, Error, Namespace, Function,
        ]
    };

    /// The name that messages use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
            Self::String => "string",
            Self::Symbol => "symbol",
            Self::Array => "array",
            Self::Hash => "hash",
            Self::Instance => "instance",
            Self::Range => "range",
            Self::Regex => "regex",
            Self::Match => "match data",
            Self::Money => "money",
            Self::Duration => "duration",
            Self::Time => "time",
            Self::Class => "class",
            Self::Enum => "enum",
            Self::EnumMember => "enum member",
            Self::Type => "type",
            Self::Error => "error",
            Self::Namespace => "namespace",
            Self::Function => "function",
        }
    }
}

/// A set of kinds: what a builtin takes or gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kinds(u32);

impl Kinds {
    pub const NONE: Self = Self(0);
    pub const ANY: Self = Self((1 << Kind::ALL.len()) - 1);
    pub const NUMBER: Self = Self::of(Kind::Int).or(Kind::Float);

    pub const fn of(kind: Kind) -> Self {
        Self(1 << kind as u32)
    }

    pub const fn or(self, kind: Kind) -> Self {
        self.union(Self::of(kind))
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub const fn contains(self, kind: Kind) -> bool {
        self.0 & Self::of(kind).0 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(move |kind| self.contains(*kind))
    }
}

/// As the language spells a type: `any`, `string`, `int | float`.
impl std::fmt::Display for Kinds {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        if *self == Self::ANY {
            return out.write_str("any");
        }
        let nil_last =
            self.iter().filter(|kind| *kind != Kind::Nil).chain(self.iter().filter(|kind| *kind == Kind::Nil));
        for (position, kind) in nil_last.enumerate() {
            out.write_str(if position == 0 { "" } else { " | " })?;
            out.write_str(kind.name())?;
        }
        Ok(())
    }
}
