//! Written types: what they say about a value, and whether a value contradicts one.

use std::fmt::Arguments;

use super::table::Space;
use super::ty::{Detail, Field, List, Record, Ty};
use super::{Checker, MAX_CANDIDATES, Position, WRONG_TYPE};
use crate::library::advice::Advice;
use crate::syntax::ast::{BasicType, ShapeField, Type, TypeKind, Word};
use crate::syntax::{Excerpt, Quoted, Span, nearest};
use crate::value::{Kind, Kinds, kinds_of};

/// How a value contradicts a type.
#[derive(Clone, Copy)]
pub enum Misfit<'a> {
    Always,
    /// It does when it is of one of these kinds, which it is declared to be at times.
    When(Kinds),
    Lacks(&'a [u8]),
    Extra(&'a [u8]),
    /// A symbol that no member of this enum has.
    NoMember(Ty<'a>, &'a [u8]),
}

impl<'a> Checker<'a> {
    /// The class or enum that a name stands for in a type. A required file has names of its own.
    fn named_type(&self, written: &Type<'a>, is_local: bool) -> Option<Ty<'a>> {
        match written.kind {
            TypeKind::Named { namespace: None, name } if is_local => {
                self.table.value(Space::Types, self.arena.alloc_str(&name.to_ascii_lowercase()))
            }
            _ => Some(Ty::UNKNOWN),
        }
    }

    /// What is known about a value that has passed the check of `written`.
    pub(super) fn annotated(&mut self, written: &'a Type<'a>, is_local: bool) -> Ty<'a> {
        let key = std::ptr::from_ref(written);
        let ty = self.annotations.get(&key).copied().unwrap_or_else(|| self.read_annotation(written, is_local));
        *self.annotations.entry(key).or_insert(ty)
    }

    fn read_annotation(&mut self, written: &'a Type<'a>, is_local: bool) -> Ty<'a> {
        let arena = self.arena;
        let hash = |fields, others| Ty::of(Kind::Hash).with(Detail::Record(arena.alloc(Record { fields, others })));
        let ty = match written.kind {
            TypeKind::Basic(BasicType::Hash) => Ty::of(Kind::Hash),
            TypeKind::Basic(basic @ (BasicType::Any | BasicType::Number)) => return Ty::among(kinds_of(basic)),
            TypeKind::Basic(basic) => Ty::among(kinds_of(basic)),
            TypeKind::Named { .. } => self.named_type(written, is_local).unwrap_or(Ty::UNKNOWN),
            TypeKind::Array(item) => Ty::of(Kind::Array)
                .with(Detail::List(arena.alloc(List { item: self.annotated(item, is_local), exact: &[] }))),
            TypeKind::Hash(_, value) => hash(&[], Some(self.annotated(value, is_local))),
            TypeKind::Shape { fields, open } => {
                let field = |field: &'a ShapeField<'a>| Field {
                    key: field.key,
                    optional: field.optional,
                    ty: self.annotated(&field.ty, is_local),
                };
                hash(arena.alloc_slice_fill_iter(fields.iter().map(field)), open.then_some(Ty::UNKNOWN))
            }
            TypeKind::Nullable(inner) => return self.annotated(inner, is_local).or(promised(Ty::NIL)),
            TypeKind::Union(arms) => {
                return arms.iter().fold(Ty::NEVER, |ty, arm| ty.or(self.annotated(arm, is_local)));
            }
        };
        promised(ty)
    }

    /// Reports the names in `written` that are not types.
    pub(super) fn check_names(&mut self, written: &'a Type<'a>) {
        match written.kind {
            TypeKind::Basic(_) => {}
            TypeKind::Named { name, .. } => {
                let word = Word { text: name, span: written.span };
                self.sight(word, Position::Type, None);
                if self.is_reporting() && !self.has_unknown_globals && self.named_type(written, true).is_none() {
                    self.unknown_type(word);
                }
            }
            TypeKind::Array(inner) | TypeKind::Nullable(inner) => self.check_names(inner),
            TypeKind::Hash(key, value) => [key, value].into_iter().for_each(|part| self.check_names(part)),
            TypeKind::Shape { fields, .. } => fields.iter().for_each(|field| self.check_names(&field.ty)),
            TypeKind::Union(arms) => arms.iter().for_each(|arm| self.check_names(arm)),
        }
    }

    fn unknown_type(&mut self, word: Word<'a>) {
        const CODE: &str = "unknown-type";
        let problem = format_args!("unknown type {}", Quoted(word.text));
        let spelling = match &*word.text.to_ascii_lowercase() {
            "integer" => "int",
            "str" | "text" => "string",
            "boolean" => "bool",
            "list" => "array",
            "dict" | "map" => "hash",
            "numeric" => "number",
            "void" | "none" | "null" => "nil",
            _ => {
                let mut names: Vec<_> = BasicType::NAMES.iter().map(|(name, _)| *name).collect();
                names.extend(
                    self.table.names(Space::Script).filter(|name| self.table.value(Space::Script, name).is_some()),
                );
                return self.misspelt(CODE, word, &names, problem);
            }
        };
        self.advise(CODE, word, Advice::Spelling(spelling), problem);
    }

    /// Reports a value that is of none of these kinds. `what` names the place that it is given to.
    pub(super) fn expect_kinds(&mut self, ty: Ty<'a>, wanted: Kinds, span: Span, what: Arguments<'_>) {
        if !ty.is_vague() && !ty.may_be(wanted) {
            self.error(WRONG_TYPE, span, format_args!("{what} must be {wanted}, but this is {ty}"));
        }
    }

    pub(super) fn expect_type(
        &mut self,
        ty: Ty<'a>,
        wanted: &'a Type<'a>,
        is_local: bool,
        span: Span,
        what: Arguments<'_>,
    ) {
        self.expect_type_as(WRONG_TYPE, ty, (wanted, is_local), span, what);
    }

    pub(super) fn expect_type_as(
        &mut self,
        code: &'static str,
        ty: Ty<'a>,
        (wanted, is_local): (&'a Type<'a>, bool),
        span: Span,
        what: Arguments<'_>,
    ) {
        if !self.is_reporting() {
            return;
        }
        let Some(misfit) = self.misfit(ty, wanted, is_local) else { return };
        let found = match misfit {
            Misfit::Always => format!("this is {ty}"),
            Misfit::When(kinds) => format!("this can be {kinds}; test it first"),
            Misfit::Lacks(key) => format!("the field `{}` is missing", Excerpt(key)),
            Misfit::Extra(key) => format!("this also has the field `{}`", Excerpt(key)),
            Misfit::NoMember(member, symbol) => {
                let symbols =
                    member.holder().into_iter().flat_map(|owner| self.table.names(Space::Instances(owner.id)));
                let near = str::from_utf8(symbol).ok().and_then(|symbol| nearest(symbol, symbols.take(MAX_CANDIDATES)));
                let advice = near.map(|near| format!("; did you mean `:{near}`?")).unwrap_or_default();
                format!("{member} has no member `:{}`{advice}", Excerpt(symbol))
            }
        };
        let code = if code == WRONG_TYPE && matches!(misfit, Misfit::When(_)) { "unchecked-type" } else { code };
        let wanted = self.annotated(wanted, is_local);
        self.error(code, span, format_args!("{what} must be {wanted}, but {found}"));
    }

    pub(super) fn misfit(&mut self, ty: Ty<'a>, wanted: &'a Type<'a>, is_local: bool) -> Option<Misfit<'a>> {
        if ty.is_vague() {
            return None;
        }
        let (mut failing, mut reason) = (Kinds::NONE, Misfit::Always);
        for kind in ty.kinds.iter() {
            if let Some(misfit) = self.misfit_of_kind(ty.only(Kinds::of(kind)), kind, wanted, is_local) {
                (failing, reason) = (failing.or(kind), misfit);
            }
        }
        match failing.intersection(ty.unchecked()) {
            _ if failing == ty.kinds => Some(reason),
            Kinds::NONE => None,
            kinds => Some(Misfit::When(kinds)),
        }
    }

    /// `ty` is of the one kind `kind`.
    fn misfit_of_kind(&mut self, ty: Ty<'a>, kind: Kind, wanted: &'a Type<'a>, is_local: bool) -> Option<Misfit<'a>> {
        if !self.spend(1) {
            return None;
        }
        let unless = |fits: bool| (!fits).then_some(Misfit::Always);
        let mut parts = |parts: &mut dyn Iterator<Item = Ty<'a>>, wanted| {
            let mut misfits = parts.filter_map(|part| self.misfit(ty.part(part), wanted, is_local));
            misfits.next().map(|misfit| if let Misfit::When(_) = misfit { Misfit::Always } else { misfit })
        };
        match (&wanted.kind, ty.detail) {
            (TypeKind::Basic(basic), _) => unless(kinds_of(*basic).contains(kind)),
            (TypeKind::Nullable(_), _) if kind == Kind::Nil => None,
            (TypeKind::Nullable(inner), _) => self.misfit_of_kind(ty, kind, inner, is_local),
            (TypeKind::Union(arms), _) => {
                unless(arms.iter().any(|arm| self.misfit_of_kind(ty, kind, arm, is_local).is_none()))
            }
            (TypeKind::Named { .. }, _) => {
                let wanted = self.annotated(wanted, is_local);
                self.misfit_of_named(ty, kind, wanted)
            }
            (TypeKind::Array(item), Detail::List(List { item: each, exact: [] })) => {
                parts(&mut [*each].into_iter(), item)
            }
            (TypeKind::Array(item), Detail::List(list)) => parts(&mut list.exact.iter().copied(), item),
            (TypeKind::Array(_), _) => unless(kind == Kind::Array),
            (TypeKind::Hash(_, value), Detail::Record(record)) => {
                parts(&mut record.fields.iter().map(|field| field.ty).chain(record.others), value)
            }
            (TypeKind::Shape { fields, open }, Detail::Record(record)) => {
                self.misfit_of_shape(ty, record, (fields, *open), is_local)
            }
            (TypeKind::Hash(..) | TypeKind::Shape { .. }, _) => unless(kinds_of(BasicType::Hash).contains(kind)),
        }
    }

    fn misfit_of_named(&self, ty: Ty<'a>, kind: Kind, wanted: Ty<'a>) -> Option<Misfit<'a>> {
        let holder = wanted.holder()?;
        if kind == Kind::Symbol && wanted.is(Kind::EnumMember) {
            let symbol = ty.text()?;
            let is_member = self.table.get(Space::Instances(holder.id), str::from_utf8(symbol).ok()?).is_some();
            return (!is_member).then_some(Misfit::NoMember(wanted, symbol));
        }
        (!wanted.is(kind) || ty.holder().is_some_and(|own| own.id != holder.id)).then_some(Misfit::Always)
    }

    fn misfit_of_shape(
        &mut self,
        ty: Ty<'a>,
        record: &'a Record<'a>,
        (fields, open): (&'a [ShapeField<'a>], bool),
        is_local: bool,
    ) -> Option<Misfit<'a>> {
        if !self.spend(fields.len().saturating_mul(record.fields.len()) / 4) {
            return None;
        }
        for wanted in fields {
            match record.fields.iter().rfind(|field| field.key == wanted.key) {
                Some(field) => match self.misfit(ty.part(field.ty), &wanted.ty, is_local) {
                    Some(Misfit::When(_)) => return Some(Misfit::Always),
                    None => {}
                    misfit => return misfit,
                },
                None if wanted.optional || record.others.is_some() => {}
                None => return Some(Misfit::Lacks(wanted.key)),
            }
        }
        let is_extra =
            |field: &&Field<'a>| !open && !field.optional && fields.iter().all(|wanted| wanted.key != field.key);
        record.fields.iter().find(is_extra).map(|field| Misfit::Extra(field.key))
    }
}

pub fn promised(ty: Ty<'_>) -> Ty<'_> {
    Ty { promised: if ty.is_vague() { Kinds::NONE } else { ty.kinds }, ..ty }
}
