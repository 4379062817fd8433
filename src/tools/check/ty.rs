//! What is known about a value.

use std::fmt::{self, Display};
use std::ptr;

use super::table::Holder;
use crate::library::NAMESPACES;
use crate::syntax::Excerpt;
use crate::value::{Kind, Kinds};

pub const NIL: Kinds = Kinds::of(Kind::Nil);

#[derive(Clone, Copy, PartialEq)]
pub struct Ty<'a> {
    /// The value is of one of these kinds.
    pub kinds: Kinds,
    /// The kinds that an annotation says really occur, so that code has to cope with each of them.
    pub promised: Kinds,
    /// The script has tested the value in a way that may rule out a promised kind, in it or in its parts.
    pub tested: bool,
    /// Holds whenever the value is not nil.
    pub detail: Detail<'a>,
}

#[derive(Clone, Copy)]
pub enum Detail<'a> {
    None,
    False,
    /// A literal string or symbol.
    Text(&'a [u8]),
    List(&'a List<'a>),
    Record(&'a Record<'a>),
    /// Which class, enum or namespace the value is or belongs to.
    Holder(&'a Holder<'a>),
    /// One of the builtin namespaces.
    Builtins(usize),
}

pub struct List<'a> {
    pub item: Ty<'a>,
    /// The items of a literal.
    pub exact: &'a [Ty<'a>],
}

pub struct Record<'a> {
    pub fields: &'a [Field<'a>],
    /// The value under any other key, if there may be other keys.
    pub others: Option<Ty<'a>>,
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub key: &'a [u8],
    pub optional: bool,
    pub ty: Ty<'a>,
}

impl PartialEq for Detail<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::None, Self::None) | (Self::False, Self::False) => true,
            (Self::Text(a), Self::Text(b)) => ptr::eq(a, b),
            (Self::List(a), Self::List(b)) => ptr::eq(a, b),
            (Self::Record(a), Self::Record(b)) => ptr::eq(a, b),
            (Self::Holder(a), Self::Holder(b)) => ptr::eq(a, b),
            (Self::Builtins(a), Self::Builtins(b)) => a == b,
            _ => false,
        }
    }
}

impl<'a> Ty<'a> {
    pub const UNKNOWN: Self = Self::among(Kinds::ANY);
    /// The value of an expression that never finishes.
    pub const NEVER: Self = Self::among(Kinds::NONE);
    pub const NIL: Self = Self::of(Kind::Nil);
    pub const BOOL: Self = Self::of(Kind::Bool);

    pub const fn among(kinds: Kinds) -> Self {
        Self { kinds, promised: Kinds::NONE, tested: false, detail: Detail::None }
    }

    pub const fn of(kind: Kind) -> Self {
        Self::among(Kinds::of(kind))
    }

    pub fn with(self, detail: Detail<'a>) -> Self {
        Self { detail, ..self }
    }

    /// A string or symbol. Its text is kept if it could be a key or a name, since each use of it costs its length.
    pub fn literal(kind: Kind, text: &'a [u8]) -> Self {
        Self::of(kind).with(if text.len() <= 256 { Detail::Text(text) } else { Detail::None })
    }

    pub fn held(kind: Kind, holder: &'a Holder<'a>) -> Self {
        Self::of(kind).with(Detail::Holder(holder))
    }

    /// Whether too little is known to find fault. No script holds a function, so only ignorance includes that kind.
    pub fn is_vague(self) -> bool {
        self.kinds.contains(Kind::Function) || self.kinds == Kinds::NONE
    }

    /// Whether the value, unless it is nil, is of this kind.
    pub fn is(self, kind: Kind) -> bool {
        self.without(NIL).kinds == Kinds::of(kind)
    }

    pub fn may_be(self, kinds: Kinds) -> bool {
        self.kinds.intersection(kinds) != Kinds::NONE
    }

    /// The kinds that code has to cope with.
    pub fn unchecked(self) -> Kinds {
        if self.tested { Kinds::NONE } else { self.promised }
    }

    pub fn only(self, kinds: Kinds) -> Self {
        let detail = if self.may_be(kinds.without(NIL)) { self.detail } else { Detail::None };
        Self { kinds: self.kinds.intersection(kinds), promised: self.promised.intersection(kinds), detail, ..self }
    }

    pub fn without(self, kinds: Kinds) -> Self {
        self.only(Kinds::ANY.without(kinds))
    }

    pub fn doubted(self) -> Self {
        Self { tested: true, ..self }
    }

    /// A part of this value, which is as doubtful as the whole.
    pub fn part(self, part: Self) -> Self {
        Self { tested: part.tested || self.tested, ..part }
    }

    /// Either this value or the other.
    pub fn or(self, other: Self) -> Self {
        let is_blank = |ty: Self| ty.kinds.without(NIL) == Kinds::NONE;
        let detail = match () {
            () if is_blank(self) => other.detail,
            () if is_blank(other) || self.detail == other.detail => self.detail,
            () => Detail::None,
        };
        let (kinds, promised) = (self.kinds.union(other.kinds), self.promised.union(other.promised));
        Self { kinds, promised, tested: self.tested || other.tested, detail }
    }

    pub fn text(self) -> Option<&'a [u8]> {
        match self.detail {
            Detail::Text(text) if !self.may_be(NIL) => Some(text),
            _ => None,
        }
    }

    pub fn holder(self) -> Option<&'a Holder<'a>> {
        if let Detail::Holder(holder) = self.detail { Some(holder) } else { None }
    }

    /// What iterating over the value gives.
    pub fn item(self) -> Self {
        match self.detail {
            Detail::List(list) => self.part(list.item),
            _ if self.is(Kind::Range) => Self::of(Kind::Int),
            _ => Self::UNKNOWN,
        }
    }

    fn write(self, out: &mut fmt::Formatter<'_>, depth: u32) -> fmt::Result {
        const MOST_FIELDS: usize = 6;
        let solid = self.without(NIL);
        match self.detail {
            _ if self.is_vague() => return out.write_str("any"),
            _ if solid.kinds.iter().count() != 1 => return self.kinds.fmt(out),
            Detail::List(list) if depth > 0 => {
                out.write_str("array<")?;
                list.item.write(out, depth - 1)?;
                out.write_str(">")?;
            }
            Detail::Record(Record { fields: [], others: Some(value) }) if depth > 0 => {
                out.write_str("hash<string, ")?;
                value.write(out, depth - 1)?;
                out.write_str(">")?;
            }
            Detail::Record(Record { fields: fields @ [_, ..], others }) if depth > 0 => {
                for (position, Field { key, optional, ty }) in fields.iter().take(MOST_FIELDS).enumerate() {
                    let (before, mark) = (if position == 0 { "{" } else { "," }, if *optional { "?" } else { "" });
                    write!(out, "{before} {}{mark}: ", Excerpt(key))?;
                    ty.write(out, depth - 1)?;
                }
                out.write_str(if others.is_some() || fields.len() > MOST_FIELDS { ", ... }" } else { " }" })?;
            }
            Detail::Holder(holder) if self.is(Kind::Class) || self.is(Kind::Enum) => {
                write!(out, "{} {}", holder.keyword, Excerpt(holder.name.as_bytes()))?;
            }
            Detail::Holder(holder) => Excerpt(holder.name.as_bytes()).fmt(out)?,
            Detail::Builtins(position) => out.write_str(NAMESPACES[position])?,
            _ => solid.kinds.fmt(out)?,
        }
        out.write_str(if self.may_be(NIL) { "?" } else { "" })
    }
}

/// As the language spells a type, cut short where it is deep or wide.
impl Display for Ty<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(out, 2)
    }
}
