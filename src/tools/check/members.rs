//! Members, indices and constants.

use super::annotation::promised;
use super::calls::{Given, Site, WRONG_ARGUMENTS};
use super::table::{Entry, Holder, Space};
use super::ty::{Detail, List, NIL, Ty};
use super::writes::{Operand, Place};
use super::{Checker, Meaning, Position, UNKNOWN_MEMBER, Use};
use crate::compile::walk::{may_write, passes_place_on};
use crate::library::{Member, Owner, advice, find_member};
use crate::syntax::ast::{Call, Link, LinkKind, Node, Visibility, Word};
use crate::syntax::{Excerpt, Quoted, Span};
use crate::value::{Kind, Kinds};

// A builtin declares only the kind of its result. These say how the items of an array or a range pass through one.
const GIVES_AN_ITEM: &[&str] = &["first", "last", "min", "max", "min_by", "max_by", "find", "sample", "pop", "shift"];
const KEEPS_ITEMS: &[&str] =
    &["select", "reject", "sort", "sort_by", "reverse", "uniq", "take", "drop", "shuffle", "to_a"];
const YIELDS_ITEMS: &[&str] = &[
    "each",
    "reverse_each",
    "each_with_index",
    "map",
    "map_with_index",
    "flat_map",
    "filter_map",
    "select",
    "reject",
    "partition",
    "find",
    "any?",
    "all?",
    "none?",
    "count",
    "sum",
    "sort_by",
    "min_by",
    "max_by",
    "group_by",
    "to_h",
];
const YIELDS_INTS: &[&str] = &["times", "upto", "downto", "step"];

pub const KEYS: Kinds = Kinds::of(Kind::String).or(Kind::Symbol);

impl<'a> Checker<'a> {
    pub(super) fn chain(&mut self, head: &'a Node<'a>, links: &'a [Link<'a>], usage: Use) -> Operand<'a> {
        let mut operand = self.operand(head, Use::Value);
        for (position, link) in links.iter().enumerate() {
            if !self.spend(1) {
                return Operand::temporary(Ty::UNKNOWN);
            }
            let usage = if position + 1 == links.len() { usage } else { Use::Value };
            operand = match link.kind {
                LinkKind::Member { call, safe: false } => self.member(operand, call, head.span.to(link.span), usage),
                LinkKind::Member { call, safe: true } => {
                    self.safe_member(operand, call, head.span.to(link.span), usage)
                }
                LinkKind::Scoped(call) => self.scoped(operand.ty, call),
                LinkKind::Index(indices) => {
                    let indices = self.indices(indices);
                    self.index(operand, &indices, link.span)
                }
                LinkKind::Apply { args, block } => {
                    let site = self.site(link.span, args, true, block);
                    self.error(WRONG_ARGUMENTS, link.span, format_args!("only a function or a member can be called"));
                    Operand::temporary(self.finish_call(&site, Ty::UNKNOWN))
                }
            };
        }
        operand
    }

    fn safe_member(&mut self, receiver: Operand<'a>, call: &'a Call<'a>, span: Span, usage: Use) -> Operand<'a> {
        let (mut fork, mut result) = (self.fork(), receiver);
        self.branch(&mut fork, &mut |this| {
            this.flow.is_reachable &= receiver.ty.kinds != NIL;
            receiver.root.into_iter().for_each(|root| this.flow.update(root, Ty::doubted));
            result = this.member(Operand { ty: receiver.ty.without(NIL), ..receiver }, call, span, usage);
            result.ty
        });
        self.branch(&mut fork, &mut |_| receiver.ty.only(NIL));
        Operand { ty: self.join(fork), ..result }
    }

    pub(super) fn site_of(&mut self, call: &'a Call<'a>) -> Site<'a> {
        self.site(call.name.span, call.args, call.parenthesized, call.block)
    }

    /// `span` is that of the whole chain so far.
    pub(super) fn member(&mut self, receiver: Operand<'a>, call: &'a Call<'a>, span: Span, usage: Use) -> Operand<'a> {
        let (word, ty) = (Word { text: call.name.text, span: call.name.span }, receiver.ty);
        let site = self.site_of(call);
        if word.text.ends_with('?') {
            receiver.root.into_iter().for_each(|root| self.flow.update(root, Ty::doubted));
        }
        let meaning = self.meaning_of_member(ty, word.text);
        self.sight(word, Position::Member(ty), meaning);
        if ty.unchecked().contains(Kind::Nil)
            && !ty.is_vague()
            && find_member(Kind::Nil, word.text.as_bytes()).is_none()
            && meaning.is_some()
        {
            self.warn(
                "maybe-nil",
                word.span,
                format_args!("this can be nil, which has no {}; test it, or use `&.`", Quoted(word.text)),
            );
        }
        let is_plain = !site.has_arguments() && !site.parenthesized && site.block.is_none();
        let meaning = meaning.filter(|meaning| is_plain || !ty.is(Kind::Hash) || !matches!(meaning, Meaning::Entry(_)));
        let Some(meaning) = meaning else {
            self.unknown_member(ty, word);
            return Operand::temporary(self.finish_call(&site, Ty::UNKNOWN));
        };
        self.check_visibility(meaning, ty, word);
        let result = self.call(meaning, ty, &site, ty.is(Kind::Namespace), usage);
        if may_write(word.text) && !matches!(meaning, Meaning::Entry(_)) {
            if matches!(word.text, "push" | "append" | "prepend" | "unshift") {
                self.check_new_items(&receiver, &site.positional);
            }
            self.write_to(&receiver, word.text, span, usage);
            return if passes_place_on(word.text) {
                Operand { ty: result, ..receiver }
            } else {
                Operand::temporary(result)
            };
        }
        let place = match meaning {
            Meaning::Entry(_) if ty.is(Kind::Hash) => receiver.place,
            Meaning::Entry(Entry::Accessor(..) | Entry::Value(..)) => Place::Copy,
            Meaning::Unknown if is_plain && Owner::Kind(Kind::Array).find(word.text.as_bytes()).is_none() => {
                Place::Unsure
            }
            _ => Place::Temporary,
        };
        Operand { ty: result, place, is_whole: false, ..receiver }
    }

    /// What `.name` reaches on a value, or `None` if it certainly fails.
    pub fn meaning_of_member(&mut self, ty: Ty<'a>, name: &'a str) -> Option<Meaning<'a>> {
        if ty.is_vague() {
            return Some(Meaning::Unknown);
        }
        let mut found = None;
        for kind in ty.kinds.iter() {
            let meaning = self.meaning_for_kind(ty.only(Kinds::of(kind)), kind, name);
            found = match (found, meaning) {
                (Some(Meaning::Builtin(one)), Some(Meaning::Builtin(other))) if std::ptr::eq(one, other) => found,
                (Some(_), Some(_)) => Some(Meaning::Unknown),
                _ => found.or(meaning),
            };
        }
        found
    }

    fn meaning_for_kind(&mut self, ty: Ty<'a>, kind: Kind, name: &'a str) -> Option<Meaning<'a>> {
        let builtin = |kind| find_member(kind, name.as_bytes()).map(Meaning::Builtin);
        let value = |ty| Meaning::Entry(Entry::Value(ty, ""));
        match (kind, ty.detail) {
            (Kind::Instance | Kind::Class, Detail::Holder(class)) => {
                self.meaning_in_class(class, kind, name).or(builtin(kind))
            }
            (Kind::Namespace, Detail::Holder(holder)) => {
                let entry = self.table.get(Space::Own(holder.id), name);
                entry.map(Meaning::Entry).or(builtin(Kind::Hash).map(|_| Meaning::Unknown))
            }
            (Kind::Namespace, Detail::Builtins(position)) => {
                let own = Owner::Namespace(position).find(name.as_bytes());
                own.map(Meaning::Builtin).or(builtin(Kind::Hash).map(|_| Meaning::Unknown))
            }
            (Kind::Instance | Kind::Class | Kind::Namespace, _) => Some(Meaning::Unknown),
            (Kind::Match | Kind::Error, _) => builtin(kind).or(builtin(Kind::Hash).map(|_| Meaning::Unknown)),
            (Kind::Hash, _) if matches!(name, "tap" | "yield_self") => Some(Meaning::Unknown),
            (Kind::Hash, _) => builtin(kind).or_else(|| self.entry(ty, name.as_bytes()).map(|(ty, _)| value(ty))),
            _ => builtin(kind),
        }
    }

    /// The members that a class gives to its instances, or has itself.
    pub(super) fn meaning_in_class(&self, class: &'a Holder<'a>, kind: Kind, name: &'a str) -> Option<Meaning<'a>> {
        let space = match (kind, name) {
            (Kind::Instance, "class") => return Some(Meaning::Entry(Entry::Value(Ty::held(Kind::Class, class), ""))),
            (Kind::Instance, _) => Space::Instances(class.id),
            (_, "new") if class.keyword == "class" => return Some(Meaning::New(class)),
            _ => Space::Own(class.id),
        };
        self.table.get(space, name).or(self.table.get(Space::Stored, name)).map(Meaning::Entry)
    }

    /// The value under a hash's key and whether it may be absent, or `None` if it certainly is.
    fn entry(&mut self, hash: Ty<'a>, key: &[u8]) -> Option<(Ty<'a>, bool)> {
        let Detail::Record(record) = hash.detail else { return Some((Ty::UNKNOWN, false)) };
        self.spend(record.fields.len() / 4);
        let field = record.fields.iter().rfind(|field| field.key == key).map(|field| (field.ty, field.optional));
        let (ty, optional) = field.or(record.others.map(|ty| (ty.or(Ty::NIL), false)))?;
        Some((hash.part(ty), optional))
    }

    fn check_visibility(&mut self, meaning: Meaning<'a>, receiver: Ty<'a>, word: Word<'a>) {
        let Meaning::Entry(Entry::Function(_, visibility) | Entry::Accessor(_, visibility)) = meaning else { return };
        let problem = match visibility {
            Visibility::Private if receiver.is(Kind::Namespace) => "private to its file",
            Visibility::Private => "private, so it is called only from inside its class, without a receiver",
            Visibility::Protected if self.frame.receiver.is_none_or(|own| own.detail != receiver.detail) => {
                "protected, so it is called only from inside its class"
            }
            _ => return,
        };
        self.error("private-member", word.span, format_args!("{} is {problem}", Quoted(word.text)));
    }

    /// Every name that `.` can reach on a value, the most particular first.
    pub fn member_names(&self, ty: Ty<'a>) -> Vec<&'a str> {
        let mut names = Vec::new();
        let mut owners = Vec::new();
        match ty.detail {
            Detail::Record(record) => {
                names.extend(record.fields.iter().filter_map(|field| str::from_utf8(field.key).ok()))
            }
            Detail::Holder(class) if ty.is(Kind::Instance) => {
                names.extend(self.table.names(Space::Instances(class.id)))
            }
            Detail::Holder(holder) if !ty.is(Kind::Enum) && !ty.is(Kind::EnumMember) => {
                names.extend(
                    self.table.names(Space::Own(holder.id)).chain((holder.keyword == "class").then_some("new")),
                );
            }
            Detail::Builtins(position) => owners.push(Owner::Namespace(position)),
            _ => {}
        }
        owners.extend(ty.kinds.iter().map(Owner::Kind).chain((!ty.is(Kind::Namespace)).then_some(Owner::Universal)));
        names.extend(owners.into_iter().flat_map(Owner::members).flat_map(|member| member.names));
        names
    }

    fn unknown_member(&mut self, ty: Ty<'a>, word: Word<'a>) {
        if !self.is_reporting() {
            return;
        }
        let problem = format_args!("{ty} has no member {}", Quoted(word.text));
        if let Some(owner) = ty.holder().filter(|_| ty.is(Kind::Enum))
            && self.table.get(Space::Own(owner.id), word.text).is_some()
        {
            if self.error(UNKNOWN_MEMBER, word.span, format_args!("an enum's member is reached with `::`, not `.`")) {
                self.offer(Span { start: word.span.start - 1, end: word.span.start }, "::");
            }
            return;
        }
        // A value that may be nil is advised on as its other kinds.
        let mut kinds = ty.kinds.iter().filter(|kind| *kind != Kind::Nil || ty.kinds == Kinds::of(Kind::Nil));
        if let Some(advice) = kinds.find_map(|kind| advice::member_habit(Owner::Kind(kind), word.text)) {
            return self.advise(UNKNOWN_MEMBER, word, advice, problem);
        }
        self.misspelt(UNKNOWN_MEMBER, word, &self.member_names(ty), problem);
    }

    pub(super) fn call_builtin(&mut self, member: &'static Member, receiver: Ty<'a>, site: &Site<'a>) -> Ty<'a> {
        self.check_builtin(member, site);
        let name = member.name();
        let item = if receiver.is(Kind::Array) || receiver.is(Kind::Range) { receiver.item() } else { Ty::UNKNOWN };
        let args = match name {
            _ if receiver.is(Kind::Int) && YIELDS_INTS.contains(&name) => [Ty::of(Kind::Int), Ty::UNKNOWN],
            "each_with_index" | "map_with_index" => [item, Ty::of(Kind::Int)],
            _ if YIELDS_ITEMS.contains(&name) => [item, Ty::UNKNOWN],
            _ => [Ty::UNKNOWN; 2],
        };
        let is_loop = name.starts_with("each") || name == "loop" || YIELDS_INTS.contains(&name);
        if site.block.is_some_and(|block| self.block(block, args, if is_loop { Use::Dropped } else { Use::Value })) {
            return Ty::UNKNOWN;
        }
        match name {
            "dup" | "itself" | "freeze" | "tap" => receiver,
            _ if item.is_vague() || site.has_splat => Ty::among(member.returns),
            _ if GIVES_AN_ITEM.contains(&name) && !site.has_arguments() => item.or(Ty::NIL),
            _ if KEEPS_ITEMS.contains(&name) => {
                Ty::of(Kind::Array).with(Detail::List(self.arena.alloc(List { item: item.doubted(), exact: &[] })))
            }
            _ => Ty::among(member.returns),
        }
    }

    fn scoped(&mut self, ty: Ty<'a>, call: &'a Call<'a>) -> Operand<'a> {
        let (word, site) = (Word { text: call.name.text, span: call.name.span }, self.site_of(call));
        let holder = ty.holder().filter(|_| ty.is(Kind::Class) || ty.is(Kind::Enum));
        let meaning = match holder {
            Some(holder) => {
                let stored = self.table.get(Space::Stored, word.text).filter(|_| ty.is(Kind::Class));
                self.table.get(Space::Own(holder.id), word.text).or(stored).map(Meaning::Entry)
            }
            None if ty.is(Kind::Namespace) => self.meaning_of_member(ty, word.text),
            None => Some(Meaning::Unknown),
        };
        self.sight(word, Position::Scoped(ty), meaning);
        match (meaning, holder) {
            (Some(Meaning::Entry(Entry::Function(..))), Some(_)) => {
                if self.error(UNKNOWN_MEMBER, word.span, format_args!("a function is called with `.`, not `::`")) {
                    self.offer(Span { start: word.span.start - 2, end: word.span.start }, ".");
                }
            }
            (Some(meaning), _) => return Operand::copy(self.call(meaning, ty, &site, true, Use::Value)),
            (None, Some(holder)) if self.is_reporting() => {
                let names: Vec<_> = self.table.names(Space::Own(holder.id)).collect();
                let what = if ty.is(Kind::Enum) { "member" } else { "constant" };
                self.misspelt(UNKNOWN_MEMBER, word, &names, format_args!("{ty} has no {what} {}", Quoted(word.text)));
            }
            (None, _) => self.unknown_member(ty, word),
        }
        Operand::temporary(self.finish_call(&site, Ty::UNKNOWN))
    }

    pub(super) fn indices(&mut self, indices: &'a [Node<'a>]) -> Vec<Given<'a>> {
        indices.iter().map(|index| Given { ty: self.value(index), span: index.span }).collect()
    }

    pub(super) fn index(&mut self, receiver: Operand<'a>, indices: &[Given<'a>], span: Span) -> Operand<'a> {
        let (ty, first) = (receiver.ty, indices[0]);
        self.check_index(ty, first, "[]", span);
        let is_one = indices.len() == 1;
        let result = match first.ty.text() {
            Some(key) if ty.is(Kind::Hash) && is_one => match self.entry(ty, key) {
                Some((found, optional)) => {
                    if optional {
                        found.or(ty.part(promised(Ty::NIL)))
                    } else {
                        found
                    }
                }
                None if ty.unchecked().contains(Kind::Hash) => {
                    self.warn(
                        "unknown-key",
                        first.span,
                        format_args!("this is always nil: {ty} has no `{}`", Excerpt(key)),
                    );
                    Ty::UNKNOWN
                }
                None => Ty::UNKNOWN,
            },
            _ if ty.is(Kind::Array) && is_one && first.ty.is(Kind::Int) => ty.item().doubted().or(Ty::NIL),
            _ if ty.is(Kind::String) => Ty::among(NIL.or(Kind::String)),
            _ => Ty::UNKNOWN,
        };
        let is_step = is_one && !first.ty.is(Kind::Range) && !ty.is(Kind::Instance);
        Operand {
            ty: result,
            place: if is_step { receiver.place } else { Place::Temporary },
            is_whole: false,
            ..receiver
        }
    }

    /// `method` is `[]` or `[]=`.
    pub(super) fn check_index(&mut self, ty: Ty<'a>, index: Given<'a>, method: &'static str, span: Span) {
        let mut indexable = Kinds::of(Kind::Array).or(Kind::Hash);
        if method == "[]" {
            indexable = indexable.or(Kind::String).or(Kind::Match).or(Kind::Error).or(Kind::Namespace);
        }
        if ty.holder().is_none_or(|class| self.table.get(Space::Instances(class.id), method).is_some()) {
            indexable = indexable.or(Kind::Instance);
        }
        if !ty.is_vague() && !ty.may_be(indexable) {
            self.error("wrong-operand", span, format_args!("{ty} has no `{method}`"));
        } else if ty.is(Kind::Hash) {
            self.expect_kinds(index.ty, KEYS, index.span, format_args!("a hash's key"));
        } else if ty.is(Kind::Array) || ty.is(Kind::String) {
            self.expect_kinds(index.ty, Kinds::NUMBER.or(Kind::Range), index.span, format_args!("an index"));
        }
    }
}
