//! Type annotations, as they are kept for checking at run time.

use std::fmt;

use super::*;
pub use crate::syntax::ast::BasicType;
use crate::syntax::ast::{self, TypeKind};

pub struct Type {
    /// What a collection remembers having passed. Types spelled alike in one script share it.
    pub id: u32,
    pub form: TypeForm,
    certain_kinds: Kinds,
}

pub enum TypeForm {
    Basic(BasicType),
    /// A class or an enum, looked up when the check runs.
    Named {
        namespace: Option<Str>,
        name: Str,
    },
    Array(Box<Type>),
    Hash(Box<Type>, Box<Type>),
    Shape {
        fields: Vec<ShapeField>,
        open: bool,
    },
    Nullable(Box<Type>),
    Union(Vec<Type>),
}

pub struct ShapeField {
    pub key: Str,
    pub optional: bool,
    pub ty: Type,
}

/// Gives types that are spelled alike the same id.
#[derive(Default)]
pub struct TypeIds(foldhash::HashMap<String, u32>);

impl Type {
    pub fn from_syntax(written: &ast::Type, ids: &mut TypeIds) -> Result<Self> {
        let mut boxed = |inner| Self::from_syntax(inner, ids).map(Box::new);
        let form = match &written.kind {
            TypeKind::Basic(basic) => TypeForm::Basic(*basic),
            TypeKind::Named { namespace, name } => {
                TypeForm::Named { namespace: namespace.map(Str::new).transpose()?, name: Str::new(name)? }
            }
            TypeKind::Array(item) => TypeForm::Array(boxed(item)?),
            TypeKind::Hash(key, item) => TypeForm::Hash(boxed(key)?, boxed(item)?),
            TypeKind::Nullable(inner) => TypeForm::Nullable(boxed(inner)?),
            TypeKind::Union(arms) => {
                TypeForm::Union(arms.iter().map(|arm| Self::from_syntax(arm, ids)).collect::<Result<_>>()?)
            }
            TypeKind::Shape { fields, open } => {
                let field = |field: &ast::ShapeField| {
                    let ty = Self::from_syntax(&field.ty, ids)?;
                    Ok(ShapeField { key: Str::new(field.key)?, optional: field.optional, ty })
                };
                TypeForm::Shape { fields: fields.iter().map(field).collect::<Result<_>>()?, open: *open }
            }
        };
        let mut outline = String::new();
        // Parts stand as their ids, so that naming a type takes time in proportion to its size.
        let _ = form.write(&mut outline, &|out, part| write!(out, "#{}", part.id));
        Ok(Self { id: *ids.0.entry(outline).or_insert_with(fresh_id), certain_kinds: form.certain_kinds(), form })
    }

    /// The kinds of which every value has this type, so that nothing more need be checked.
    pub fn certain_kinds(&self) -> Kinds {
        self.certain_kinds
    }
}

/// The kinds that a built-in type admits.
pub fn kinds_of(basic: BasicType) -> Kinds {
    Kinds::of(match basic {
        BasicType::Any => return Kinds::ANY,
        BasicType::Number => return Kinds::NUMBER,
        BasicType::Hash => return Kinds::of(Kind::Hash).or(Kind::Match).or(Kind::Error).or(Kind::Namespace),
        BasicType::Nil => Kind::Nil,
        BasicType::Bool => Kind::Bool,
        BasicType::Int => Kind::Int,
        BasicType::Float => Kind::Float,
        BasicType::String => Kind::String,
        BasicType::Symbol => Kind::Symbol,
        BasicType::Array => Kind::Array,
        BasicType::Range => Kind::Range,
        BasicType::Money => Kind::Money,
        BasicType::Duration => Kind::Duration,
        BasicType::Time => Kind::Time,
    })
}

impl TypeForm {
    fn certain_kinds(&self) -> Kinds {
        match self {
            Self::Basic(basic) => kinds_of(*basic),
            Self::Nullable(inner) => inner.certain_kinds().or(Kind::Nil),
            // An arm that coerces may come before an arm that would take the value as it is.
            Self::Union(arms) => {
                let plain = arms.iter().map(Type::certain_kinds).take_while(|kinds| *kinds != Kinds::NONE);
                plain.fold(Kinds::NONE, Kinds::union)
            }
            _ => Kinds::NONE,
        }
    }

    fn write(&self, out: &mut dyn fmt::Write, part: &dyn Fn(&mut dyn fmt::Write, &Type) -> fmt::Result) -> fmt::Result {
        let mut around = |before: &str, ty: &Type, after: &str| {
            out.write_str(before)?;
            part(out, ty)?;
            out.write_str(after)
        };
        match self {
            Self::Basic(basic) => out.write_str(basic.name()),
            Self::Named { namespace: Some(namespace), name } => write!(out, "{namespace}.{name}"),
            Self::Named { name, .. } => write!(out, "{name}"),
            Self::Array(item) => around("array<", item, ">"),
            Self::Hash(key, item) => around("hash<", key, ", ").and_then(|()| around("", item, ">")),
            Self::Nullable(inner) => around("", inner, "?"),
            Self::Union(arms) => {
                arms.iter().enumerate().try_for_each(|(at, arm)| around(if at == 0 { "" } else { " | " }, arm, ""))
            }
            Self::Shape { fields, open } if fields.is_empty() => out.write_str(if *open { "{ ... }" } else { "{}" }),
            Self::Shape { fields, open } => {
                for (at, ShapeField { key, optional, ty }) in fields.iter().enumerate() {
                    let bare = !key.is_empty() && key.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
                    let key = if bare { key.to_string() } else { format!("{:?}", key.to_string()) };
                    let label =
                        format!("{} {key}{}: ", if at == 0 { "{" } else { "," }, if *optional { "?" } else { "" });
                    around(&label, ty, "")?;
                }
                out.write_str(if *open { ", ... }" } else { " }" })
            }
        }
    }
}

/// As the language spells it.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.form.write(out, &|out, part| write!(out, "{part}"))
    }
}
