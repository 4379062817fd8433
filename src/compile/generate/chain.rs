//! Members and indices, one after another.
//!
//! A chain that writes is evaluated like any other, while the path that it takes from a variable is noted as a
//! `Place`. The write then follows that path again to reach the original, and falls on the copy only if it cannot.

use std::cell::Cell;

use super::call::Arguments;
use super::emit::LATER;
use super::expression::after;
use super::names::Meaning;
use super::*;
use crate::compile::declarations::Global;
use crate::compile::walk::{argument_value, may_write, passes_place_on};
use crate::library;
use crate::syntax::ast::{Call, ErrorClass, Link, LinkKind, Node, NodeKind, Visibility};
use crate::value::{Kind, Value};

/// A value that may be about to be written to.
pub(super) struct Reached {
    pub src: Src,
    /// Where `src` was copied from. Without one, a write goes to `src` itself.
    pub place: Option<Place>,
}

impl Reached {
    fn temporary(reg: Reg) -> Self {
        Self { src: Src::taken(reg), place: None }
    }

    /// The place of this value itself. A variable is borrowed only where nothing else writes to it.
    pub fn into_place(self) -> Option<Place> {
        self.place.or_else(|| {
            (!self.src.take).then(|| Place { is_undisturbed: true, ..Place::at(Root::Register(self.src.reg)) })
        })
    }
}

pub(super) fn extended(place: Option<Place>, step: Step) -> Option<Place> {
    let mut place = place?;
    place.path.push(step);
    Some(place)
}

pub(super) fn writes(link: &Link) -> bool {
    matches!(link.kind, LinkKind::Member { call, .. } if may_write(call.name.text))
}

impl<'a> Generator<'a> {
    pub(super) fn chain(&mut self, head: &'a Node<'a>, links: &'a [Link<'a>], dest: Dest, span: Span) {
        let (last, others) = links.split_last().expect("a chain has a link");
        if others.is_empty() && (self.static_link(head, last, dest, span) || self.extreme(head, last, dest, span)) {
            return;
        }
        let first_temporary = Reg(self.frame.top);
        let receiver = self.reach_along(head, others, writes(last), span);
        if !self.keeps_indices(&receiver) && !others.iter().any(writes) {
            return self.link(receiver, last, dest, span);
        }
        let indices = Regs::between(first_temporary, Reg(self.frame.top));
        self.via_sink(dest, span, |this, dst| {
            this.link(receiver, last, dst.into(), span);
            this.clear(indices, span);
        });
    }

    /// Whether the path to the value has indices in temporaries, which have to be cleared after the write.
    pub(super) fn keeps_indices(&self, reached: &Reached) -> bool {
        reached.place.iter().flat_map(Place::indices).any(|index| self.is_temporary(index))
    }

    /// Evaluates the receiver of a write; `whole` is the expression that ends with that write.
    ///
    /// The indices on the way are left in temporaries, for the caller to clear.
    pub(super) fn reach(&mut self, node: &'a Node<'a>, whole: Span) -> Reached {
        let root = match node.kind {
            NodeKind::Chain { head, links } if self.constant_of(node).is_none() => {
                return self.reach_along(head, links, true, node.span.to(whole));
            }
            NodeKind::Binary { first, rest } if operators::only_appends(rest) => {
                return self.reach_appends(first, rest, whole);
            }
            NodeKind::Name(name) => match self.home_of(name) {
                Some(Home::Register(register)) => match self.held_in(node) {
                    Some(_) if !self.is_written_within(node, after(node.span, whole)) => {
                        return Reached { src: Src::borrowed(register), place: None };
                    }
                    _ => Some(Root::Register(register)),
                },
                Some(Home::Static(slot)) => Some(Root::Static(self.id, slot)),
                None => None,
            },
            NodeKind::SelfRef if self.held_in(node).is_some() => {
                return Reached { src: Src::borrowed(Reg::SELF), place: None };
            }
            NodeKind::Field(name) => self.field(name).map(Root::Field),
            NodeKind::ClassVariable(name) => self.own_entry(name).map(|slot| Root::Static(self.id, slot)),
            _ => None,
        };
        let place = root.map(Place::at);
        Reached { src: Src::taken(self.in_temporary(node)), place }
    }

    /// Evaluates `head` and `links`, keeping track of the place for as long as a write lies ahead.
    pub(super) fn reach_along(
        &mut self,
        head: &'a Node<'a>,
        links: &'a [Link<'a>],
        ends_in_write: bool,
        span: Span,
    ) -> Reached {
        let last_write = if ends_in_write { Some(links.len()) } else { links.iter().rposition(writes) };
        let result = Reg(self.frame.top);
        let mut done = 0;
        let mut current = if !links.is_empty() && self.starts_statically(head, &links[0]) {
            let dst = self.temporary();
            self.scoped(|this| this.static_link(head, &links[0], Dest::Reg(dst), span));
            done = 1;
            Reached::temporary(dst)
        } else if last_write.is_some() {
            self.reach(head, span)
        } else {
            Reached { src: self.operand_before(head, after(head.span, span)), place: None }
        };
        for (position, link) in links.iter().enumerate().skip(done) {
            let dst = if current.src.take { current.src.reg } else { self.temporary() };
            debug_assert!(dst >= result);
            if last_write.is_none_or(|last_write| position >= last_write) {
                self.scoped(|this| this.link(current, link, Dest::Reg(dst), span));
                current = Reached::temporary(dst);
            } else {
                current = Reached { place: self.link_toward_write(current, link, dst, span), src: Src::taken(dst) };
            }
        }
        current
    }

    /// A copy of the value's place. Chains of writes through long paths would make many, so there is an allowance.
    pub(super) fn place_of(&mut self, reached: &Reached) -> Option<Place> {
        self.copied_steps += reached.place.as_ref().map_or(0, |place| place.path.len());
        let place = reached.place.as_ref().filter(|_| self.copied_steps <= MOST_COPIED_STEPS).cloned();
        Reached { src: reached.src, place }.into_place()
    }

    /// Follows a link that comes before a write, and gives the place that it leads to.
    fn link_toward_write(&mut self, from: Reached, link: &'a Link<'a>, dst: Reg, span: Span) -> Option<Place> {
        let src = from.src;
        if let LinkKind::Member { call, .. } = link.kind
            && may_write(call.name.text)
        {
            let place = self.place_of(&from).filter(|_| passes_place_on(call.name.text));
            self.scoped(|this| this.link(from, link, Dest::Reg(dst), span));
            return place;
        }
        let place = from.into_place();
        let step = match link.kind {
            LinkKind::Index([index]) if place.is_some() => match self.key_of(index) {
                Some((key, _)) => Some(Step::Key(key)),
                None => {
                    let key = self.operand_before(index, after(index.span, span)).reg;
                    self.emit(Op::GetIndex { mode: src.mode(), dst, a: src.reg, b: key }, span);
                    return extended(place, Step::Index(key));
                }
            },
            LinkKind::Member { call, .. } if Arguments::of(call).is_absent() => self.entry_step(call),
            _ => None,
        };
        self.scoped(|this| this.link(Reached { src, place: None }, link, Dest::Reg(dst), span));
        extended(place, step?)
    }

    /// `.name` as a step into a hash, unless hashes have a member of that name.
    pub(super) fn entry_step(&mut self, call: &'a Call<'a>) -> Option<Step> {
        let name = call.name.text;
        let is_member =
            library::find_member(Kind::Hash, name.as_bytes()).is_some() && !library::yields_to_entry(name.as_bytes());
        (!is_member).then(|| Step::Key(self.string(name)))
    }

    /// A literal key that is short enough to be looked up with a hint, and whether it is a symbol.
    pub(super) fn key_of(&mut self, index: &'a Node<'a>) -> Option<(Str, bool)> {
        let (NodeKind::Str(key) | NodeKind::Symbol(key)) = index.kind else { return None };
        (self.options.optimize && key.len() < 64).then(|| (self.string(key), matches!(index.kind, NodeKind::Symbol(_))))
    }

    /// `[a, b].min` and `.max`, which are how the language spells the functions of those names.
    fn extreme(&mut self, head: &'a Node<'a>, link: &'a Link<'a>, dest: Dest, span: Span) -> bool {
        let (NodeKind::Array(items), LinkKind::Member { call, safe: false }) = (head.kind, &link.kind) else {
            return false;
        };
        let (name, args) = (call.name.text, Arguments::of(call));
        let applies = matches!(name, "min" | "max")
            && args.is_absent()
            && (2..=8).contains(&items.len())
            && self.options.optimize;
        if applies {
            self.via_register(dest, span, |this, dst| {
                let items = this.in_a_row(items);
                this.emit(Op::TryExtreme { dst, items, wants_least: name == "min" }, span);
                this.emit(Op::MakeArray { dst: items.first, items }, head.span);
                this.send(Src::taken(items.first), None, name, Callee::Member, args, dst.into(), span_of(link, span));
            });
        }
        applies
    }

    fn starts_statically(&mut self, head: &'a Node<'a>, link: &'a Link<'a>) -> bool {
        self.static_target(head, link).is_some()
    }

    /// Generates `head` and its first link together, if the head is a class, enum or namespace that is known.
    fn static_link(&mut self, head: &'a Node<'a>, link: &'a Link<'a>, dest: Dest, span: Span) -> bool {
        let Some((target, call)) = self.static_target(head, link) else { return false };
        let args = Arguments::of(call);
        match target {
            StaticTarget::Constant(value) => self.constant(value, dest, span),
            StaticTarget::Builtin(member) => self.call_builtin(member, args, dest, span),
            StaticTarget::Function(function) => self.call_function(function, None, args, dest, span),
            StaticTarget::New { class, initialize } => self.via_sink(dest, span, |this, dst| {
                let instance = this.temporary();
                this.emit(Op::MakeInstance { dst: instance, class: this.classes[class].class.clone() }, span);
                this.call_function(initialize, Some(Src::taken(instance)), args, dst.into(), span);
            }),
            StaticTarget::Entry(slot) => self.via_register(dest, span, |this, dst| {
                let found = this.try_get_static(slot, dst, span);
                let class = this.operand(head);
                this.send(class, None, call.name.text, Callee::Scoped, args, dst.into(), span);
                this.out.bind(found);
            }),
        }
        true
    }

    fn static_target(&mut self, head: &'a Node<'a>, link: &'a Link<'a>) -> Option<(StaticTarget, &'a Call<'a>)> {
        let (LinkKind::Member { call, .. } | LinkKind::Scoped(call)) = link.kind else { return None };
        let (name, args) = (call.name.text, Arguments::of(call));
        let target = match (self.meaning_of(head).filter(|_| self.options.optimize)?, &link.kind) {
            (Meaning::Namespace(owner), _) => StaticTarget::Builtin(owner.find(name.as_bytes())?),
            (Meaning::Declared(Global::Enum(_)), _) => StaticTarget::Constant(self.enum_member(head, link)?),
            (Meaning::Declared(Global::Class(class)), LinkKind::Scoped(_)) if args.is_absent() => {
                StaticTarget::Entry(self.entry_of(class, name)?)
            }
            (Meaning::Declared(Global::Class(class)), LinkKind::Member { .. }) => {
                let declared = &self.declarations.classes[class];
                let (target, function) = if name == "new" && !declared.syntax.is_module {
                    let initialize = declared.methods.get("initialize")?.function;
                    (StaticTarget::New { class, initialize }, initialize)
                } else {
                    let method =
                        declared.class_methods.get(name).filter(|method| method.visibility == Visibility::Public)?;
                    (StaticTarget::Function(method.function), method.function)
                };
                self.binding(function, args).map(|_| target)?
            }
            _ => return None,
        };
        Some((target, call))
    }

    pub(super) fn link(&mut self, receiver: Reached, link: &'a Link<'a>, dest: Dest, span: Span) {
        let span = span_of(link, span);
        match link.kind {
            LinkKind::Index(indices) => {
                self.via_register(dest, span, |this, dst| this.index(receiver.src, indices, dst, span))
            }
            LinkKind::Member { call, safe: false } => self.member(receiver, call, dest, span),
            LinkKind::Member { call, safe: true } => self.via_sink(dest, span, |this, dst| {
                let (is_nil, end) = (this.out.label(), this.out.label());
                this.out.emit_to(Op::JumpIfNil { src: receiver.src.reg, to: LATER }, is_nil, span);
                this.member(receiver, call, dst.into(), span);
                this.out.jump(end, span);
                this.out.bind(is_nil);
                this.constant(Value::NIL, dst.into(), span);
                this.out.bind(end);
            }),
            LinkKind::Scoped(call) => self.via_sink(dest, span, |this, dst| {
                this.send(receiver.src, None, call.name.text, Callee::Scoped, Arguments::of(call), dst, span);
            }),
            LinkKind::Apply { .. } => self.fail(
                ErrorClass::Runtime,
                "only functions and methods can be called, and they are not values",
                span,
            ),
        }
    }

    fn member(&mut self, receiver: Reached, call: &'a Call<'a>, dest: Dest, span: Span) {
        let (name, args, src) = (call.name.text, Arguments::of(call), receiver.src);
        if let Some(walk) = Walk::named(name).filter(|walk| self.can_walk(*walk, args)) {
            return self.via_sink(dest, span, |this, dst| this.walk(walk, src, name, Callee::Member, args, dst, span));
        }
        if matches!(name, "size" | "length" | "empty?") && args.is_absent() && self.options.optimize {
            return self.via_register(dest, span, |this, dst| {
                this.emit(Op::TrySize { mode: src.mode(), dst, src: src.reg, only_if_empty: name == "empty?" }, span);
                this.send(src, None, name, Callee::Member, args, dst.into(), span);
            });
        }
        let place = if may_write(name) {
            if !args.list.iter().all(|arg| self.is_inert(argument_value(arg))) {
                self.forget(&receiver, span);
            }
            // A task writes its result back when it is done, so it needs the place even of a plain variable.
            if args.block.is_some() { receiver.into_place() } else { receiver.place }
        } else {
            None
        };
        self.via_sink(dest, span, |this, dst| this.send(src, place, name, Callee::Member, args, dst, span));
    }

    /// Lets go of a copy while other code runs, in case that code writes to the original.
    pub(super) fn forget(&mut self, reached: &Reached, span: Span) {
        if reached.place.as_ref().is_some_and(|place| !place.is_undisturbed)
            && let Some(place) = self.place_of(reached)
        {
            self.emit(Op::Forget { target: reached.src.reg, place: Box::new(place) }, span);
        }
    }

    fn index(&mut self, src: Src, indices: &'a [Node<'a>], dst: Reg, span: Span) {
        let op = match indices {
            [index] => match (self.key_of(index), &index.kind) {
                (Some((key, symbolic)), _) => {
                    Op::GetKey { mode: src.mode().symbolic(symbolic), dst, src: src.reg, hint: Cell::new(0), key }
                }
                (None, &NodeKind::Int(index @ 0..=0xffff)) if self.options.optimize => {
                    Op::GetItem { mode: src.mode(), dst, src: src.reg, index: index as u32 }
                }
                _ => {
                    let key = self.operand(index);
                    Op::GetIndex { mode: Mode::taking([src.take, key.take]), dst, a: src.reg, b: key.reg }
                }
            },
            _ => {
                let first = self.temporary();
                self.copy(first, src, span);
                self.in_a_row(indices);
                Op::GetIndices { dst, operands: Regs::between(first, Reg(self.frame.top)) }
            }
        };
        self.emit(op, span);
    }
}

enum StaticTarget {
    Constant(Value),
    Builtin(&'static library::Member),
    Function(usize),
    New { class: usize, initialize: usize },
    Entry(Static),
}

/// An error in a link points from the start of its chain to the end of that link, its block aside.
pub(super) fn span_of(link: &Link, chain: Span) -> Span {
    match link.kind {
        LinkKind::Member { call: Call { name, block: Some(_), .. }, .. } => chain.to(name.span),
        _ => chain.to(link.span),
    }
}
