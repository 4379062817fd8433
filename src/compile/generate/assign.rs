//! Assignment: plain, compound and destructuring.

use std::cell::Cell;

use super::call::Arguments;
use super::chain::Reached;
use super::expression::after;
use super::operators::Left;
use super::*;
use crate::syntax::ast::{
    BinaryOp, Call, Link, LinkKind, Name, Node, NodeKind, Operation, Target, Type, TypeKind, UpdateOp,
};

/// A member or index that is being assigned, with its receiver and indices evaluated.
struct Slot<'a> {
    receiver: Reached,
    selector: Selector<'a>,
    /// The temporaries that may still hold objects after the write.
    leftovers: Regs,
    span: Span,
}

enum Selector<'a> {
    Member(&'a Call<'a>),
    Key(Str, bool),
    Index(Src),
    Indices(Regs),
}

impl<'a> Generator<'a> {
    pub(super) fn assignment(&mut self, target: &'a Target<'a>, value: &'a Node<'a>, dest: Dest, span: Span) {
        if let Target::Name(name, _) = target
            && let Some(register) = self.register_of(name)
        {
            let outer = self.frame.moves;
            self.allow_moves(name.variable.get(), value);
            self.expression(value, Dest::Reg(register));
            self.frame.moves = outer;
            return self.deliver(Src::borrowed(register), dest, span);
        }
        if let NodeKind::Binary { first, rest: [Operation { op: BinaryOp::Add, op_span, operand }] } = value.kind
            && self.reads_its_target(target, first, operand)
        {
            return self.update(target, UpdateOp::Binary(BinaryOp::Add), *op_span, operand, dest);
        }
        if let (Target::List(targets, _), NodeKind::Array(values), Dest::Discard) = (target, &value.kind, dest)
            && targets.len() == values.len()
            && values.len() <= 16
            && !targets.iter().any(|target| matches!(target, Target::Rest(_)))
        {
            let values = self.in_a_row(*values);
            return targets
                .iter()
                .zip(0..)
                .for_each(|(target, at)| self.store(target, Src::taken(values.first.plus(at)), span));
        }
        let src = self.operand_before(value, Span { start: span.start, end: value.span.start });
        self.store_and_deliver(src, dest, span, |this, src| this.store(target, src, span));
    }

    /// An assignment's value is the one assigned, whatever the target makes of it.
    fn store_and_deliver(&mut self, src: Src, dest: Dest, span: Span, store: impl FnOnce(&mut Self, Src)) {
        if dest == Dest::Discard {
            return store(self, src);
        }
        store(self, Src::borrowed(src.reg));
        self.deliver(src, dest, span);
    }

    pub(super) fn store(&mut self, target: &'a Target<'a>, src: Src, span: Span) {
        self.scoped(|this| match target {
            Target::Name(name, ty) => {
                this.set_name(name, src, span);
                if let Some((ty, register)) = ty.zip(this.register_of(name)) {
                    let check = this.type_check(ty, format!("block parameter `{}`", name.text), false);
                    this.check_type(register, check, ty.span);
                }
            }
            Target::Place(Node { kind: NodeKind::Field(name), span }) => this.set_field(name, src, false, *span),
            Target::Place(Node { kind: NodeKind::ClassVariable(name), span }) => match this.own_entry(name) {
                Some(slot) => this.set_static(slot, src, *span),
                None => this.no_class(name, *span),
            },
            Target::Place(place) => {
                let slot = this.slot(place, place.span, false);
                this.write(slot, src);
            }
            Target::List(targets, span) => {
                let into = this.temporaries(targets.len().min(u16::MAX.into()) as u16);
                let rest = targets
                    .iter()
                    .position(|target| matches!(target, Target::Rest(_)))
                    .map_or(u16::MAX, |at| at as u16);
                this.emit(Op::Unpack { mode: src.mode(), src: src.reg, into, rest }, *span);
                targets
                    .iter()
                    .zip(0..into.count)
                    .for_each(|(target, at)| this.store(target, Src::taken(into.first.plus(at)), *span));
            }
            Target::Rest(Some(rest)) => this.store(rest, src, span),
            Target::Rest(None) => this.release(src, span),
        });
    }

    /// Where an assignment to `name` goes: its variable, or else the class's constant.
    fn home_to_assign(&self, name: &Name) -> Home {
        self.home_of(name).or_else(|| self.own_entry(name.text).map(Home::Static)).expect("an assigned name has a home")
    }

    pub(super) fn set_name(&mut self, name: &Name, src: Src, span: Span) {
        match self.home_to_assign(name) {
            Home::Register(register) => self.copy(register, src, span),
            Home::Static(slot) => self.set_static(slot, src, span),
        }
    }

    pub(super) fn set_field(&mut self, name: &str, mut src: Src, blames_caller: bool, span: Span) {
        let Some((field, side)) = self.field(name).zip(self.frame.side) else { return self.no_instance(name, span) };
        self.scoped(|this| {
            if let Some(ty) = this.declarations.field_type(side.class, name) {
                // The check may coerce, which the source of the value must not see.
                let checked = if src.take { src.reg } else { this.temporary() };
                this.copy(checked, src, span);
                let check = this.field_check(ty, name, blames_caller);
                this.check_type(checked, check, span);
                src = Src::taken(checked);
            }
            this.emit(Op::SetField { mode: src.mode(), src: src.reg, field }, span);
        });
    }

    /// Evaluates the receiver and indices of `place`, to be written at the end of `whole`.
    fn slot(&mut self, place: &'a Node<'a>, whole: Span, is_read_first: bool) -> Slot<'a> {
        let NodeKind::Chain { head, links: [others @ .., Link { kind, .. }] } = place.kind else {
            unreachable!("the parser admits no other place")
        };
        let (first, span) = (Reg(self.frame.top), place.span);
        let receiver = self.reach_along(head, others, true, span.to(whole));
        let has_indices = self.keeps_indices(&receiver);
        let selector = match kind {
            LinkKind::Member { call, .. } => Selector::Member(call),
            LinkKind::Index([index]) => match self.key_of(index) {
                Some((key, symbolic)) => Selector::Key(key, symbolic),
                None => {
                    if !is_read_first && !self.is_inert(index) && !matches!(index.kind, NodeKind::Binary { .. }) {
                        self.forget(&receiver, span);
                    }
                    Selector::Index(self.operand_before(index, after(index.span, whole)))
                }
            },
            LinkKind::Index(indices) => Selector::Indices(self.in_a_row(*indices)),
            _ => unreachable!("the parser admits no other place"),
        };
        let has_leftovers = has_indices || matches!(selector, Selector::Indices(_)) || others.iter().any(chain::writes);
        Slot {
            receiver,
            selector,
            leftovers: Regs::between(first, if has_leftovers { Reg(self.frame.top) } else { first }),
            span,
        }
    }

    fn read(&mut self, slot: &Slot<'a>, dst: Reg) {
        let (src, mode, span) = (slot.receiver.src.reg, Mode::default(), slot.span);
        match &slot.selector {
            Selector::Member(call) => {
                self.send(Src::borrowed(src), None, call.name.text, Callee::Member, Arguments::NONE, dst.into(), span)
            }
            Selector::Key(key, symbolic) => {
                self.emit(
                    Op::GetKey { mode: mode.symbolic(*symbolic), dst, src, hint: Cell::new(0), key: key.clone() },
                    span,
                );
            }
            Selector::Index(index) => self.emit(Op::GetIndex { mode, dst, a: src, b: index.reg }, span),
            Selector::Indices(indices) => self.scoped(|this| {
                let operands =
                    this.copies([src].into_iter().chain((0..indices.count).map(|at| indices.first.plus(at))), span);
                this.emit(Op::GetIndices { dst, operands }, span);
            }),
        }
    }

    fn copies(&mut self, registers: impl Iterator<Item = Reg>, span: Span) -> Regs {
        let first = Reg(self.frame.top);
        for register in registers {
            let copy = self.temporary();
            self.copy(copy, Src::borrowed(register), span);
        }
        Regs::between(first, Reg(self.frame.top))
    }

    fn write(&mut self, Slot { receiver, selector, leftovers, span }: Slot<'a>, value: Src) {
        let (target, src) = (receiver.src, value.reg);
        match selector {
            Selector::Member(call) => {
                let argument = if value.take && self.is_temporary(src) { src } else { self.temporary() };
                self.copy(argument, value, span);
                let shape = Shape { count: 1, ..Shape::default() };
                let site = Site::new(self.string(call.name.text), Callee::Assign, shape, receiver.place);
                self.emit_send(target, argument, site, Sink::NOWHERE, span);
            }
            Selector::Key(key, symbolic) if receiver.place.is_some() => {
                let index = self.temporary();
                self.load(key.as_written(symbolic), index, span);
                let selector = Selector::Index(Src::taken(index));
                return self.write(Slot { receiver, selector, leftovers, span }, value);
            }
            Selector::Key(key, symbolic) => {
                let mode = Mode::taking([target.take, value.take]).symbolic(symbolic);
                self.emit(Op::SetKey { mode, target: target.reg, src, hint: Cell::new(0), key }, span);
            }
            Selector::Index(key) => {
                let mode = Mode::taking([target.take, key.take, value.take]);
                self.emit(
                    Op::SetIndex { mode, target: target.reg, key: key.reg, src, place: receiver.place.map(Box::new) },
                    span,
                );
            }
            Selector::Indices(indices) => {
                let operands = self.copies((0..indices.count).map(|at| indices.first.plus(at)).chain([src]), span);
                self.release(value, span);
                let place = receiver.place.map(Box::new);
                self.emit(Op::SetIndices { mode: target.mode(), target: target.reg, operands, place }, span);
            }
        }
        self.clear(leftovers, span);
    }

    pub(super) fn update(
        &mut self,
        target: &'a Target<'a>,
        op: UpdateOp,
        op_span: Span,
        value: &'a Node<'a>,
        dest: Dest,
    ) {
        let (home, span) = match target {
            Target::Name(name, _) => match self.home_to_assign(name) {
                Home::Register(register) => return self.update_variable(name, register, op, op_span, value, dest),
                Home::Static(slot) => (Some(Root::Static(self.id, slot)), name.span),
            },
            Target::Place(place) => match place.kind {
                NodeKind::Field(name) => (self.field(name).map(Root::Field), place.span),
                NodeKind::ClassVariable(name) => {
                    (self.own_entry(name).map(|slot| Root::Static(self.id, slot)), place.span)
                }
                _ => return self.update_slot(place, op, op_span, value, dest),
            },
            Target::List(..) | Target::Rest(_) => unreachable!("the parser admits no list here"),
        };
        let current = self.temporary();
        match home {
            Some(Root::Field(field)) => self.emit(Op::GetField { dst: current, field }, span),
            Some(Root::Static(_, slot)) => self.get_static(slot, current, span),
            _ => return self.store(target, Src::taken(current), span),
        }
        let place = home.and_then(|root| self.place_to_grow(root, target));
        let unchanged = self.combine(current, place, op, op_span, value);
        self.scoped(|this| {
            this.store(target, Src { reg: current, take: dest == Dest::Discard && unchanged.is_none() }, span)
        });
        self.finish_update(current, unchanged, Regs { first: current, count: 0 }, dest, span);
    }

    /// Makes `current` the value to assign. Gives the label that `||=` and `&&=` jump to when there is none.
    fn combine(
        &mut self,
        current: Reg,
        place: Option<Place>,
        op: UpdateOp,
        op_span: Span,
        value: &'a Node<'a>,
    ) -> Option<Label> {
        let UpdateOp::Binary(op) = op else {
            let unchanged = self.out.label();
            self.jump_on(Src::borrowed(current), op == UpdateOp::Or, unchanged, op_span);
            self.expression(value, Dest::Reg(current));
            return Some(unchanged);
        };
        let src = Src { reg: current, take: self.is_temporary(current) };
        self.scoped(|this| this.operate(Left { src, lends: false, place }, op, value, current, op_span));
        None
    }

    fn finish_update(&mut self, current: Reg, unchanged: Option<Label>, evaluated: Regs, dest: Dest, span: Span) {
        if let Some(unchanged) = unchanged {
            self.out.bind(unchanged);
            self.clear(evaluated, span);
        }
        if dest != Dest::Discard || unchanged.is_some() {
            self.deliver(Src::taken(current), dest, span);
        }
    }

    fn update_variable(
        &mut self,
        name: &Name,
        variable: Reg,
        op: UpdateOp,
        op_span: Span,
        value: &'a Node<'a>,
        dest: Dest,
    ) {
        let is_rewritten = name.variable.get().is_some_and(|id| self.names.variable(id).is_written_within(value.span));
        match op {
            UpdateOp::Binary(op) if is_rewritten => {
                let old = self.copies([variable].into_iter(), op_span).first;
                self.operate(Src::taken(old).into(), op, value, variable, op_span);
            }
            _ => self
                .combine(variable, None, op, op_span, value)
                .into_iter()
                .for_each(|unchanged| self.out.bind(unchanged)),
        }
        self.deliver(Src::borrowed(variable), dest, op_span);
    }

    fn update_slot(&mut self, place: &'a Node<'a>, op: UpdateOp, op_span: Span, value: &'a Node<'a>, dest: Dest) {
        let (span, current) = (place.span, self.temporary());
        let slot = self.slot(place, span.to(value.span), true);
        let evaluated = Regs::between(current.plus(1), Reg(self.frame.top));
        self.read(&slot, current);
        let step = match &slot.selector {
            Selector::Member(call) => self.entry_step(call),
            Selector::Key(key, _) => Some(Step::Key(key.clone())),
            Selector::Index(index) => Some(Step::Index(index.reg)),
            Selector::Indices(_) => None,
        };
        let holder = slot.receiver.place.is_some().then_some(slot.receiver.src.reg);
        let place = step
            .and_then(|step| chain::extended(self.place_of(&slot.receiver), step))
            .map(|place| Place { holder, ..place });
        if !self.is_inert(value) {
            self.forget(&slot.receiver, span);
        }
        let unchanged = self.combine(current, place, op, op_span, value);
        self.scoped(|this| this.write(slot, Src { reg: current, take: dest == Dest::Discard && unchanged.is_none() }));
        self.finish_update(current, unchanged, evaluated, dest, span);
    }

    /// Whether `target = read + operand` does just what `target += operand` does.
    fn reads_its_target(&self, target: &Target, read: &Node, operand: &Node) -> bool {
        use NodeKind::*;
        let is_steady = |assigned: &Node, read: &Node| match (assigned.kind, read.kind) {
            (Name(name), Name(other)) => {
                self.held_in(read).is_some()
                    && name.variable == other.variable
                    && !self.is_written_within(read, operand.span)
            }
            (Field(name), Field(other)) => name == other && self.is_inert(operand),
            (Symbol(key), Symbol(other)) | (Str(key), Str(other)) => key == other,
            _ => false,
        };
        match (target, read.kind) {
            (Target::Name(assigned, _), Name(read)) => {
                read.variable.get().is_some() && read.variable == assigned.variable
            }
            (Target::Place(assigned), read) => match (assigned.kind, read) {
                (Field(name), Field(other)) | (ClassVariable(name), ClassVariable(other)) => name == other,
                (
                    Chain { head, links: [Link { kind: LinkKind::Index([key]), .. }] },
                    Chain { head: read_head, links: [Link { kind: LinkKind::Index([read_key]), .. }] },
                ) => is_steady(head, read_head) && is_steady(key, read_key),
                _ => false,
            },
            _ => false,
        }
    }

    /// The place of a variable that `+=` may grow where it is.
    fn place_to_grow(&mut self, root: Root, target: &Target) -> Option<Place> {
        let typed = match (target, self.frame.side) {
            (Target::Place(Node { kind: NodeKind::Field(name), .. }), Some(side)) => {
                self.declarations.field_type(side.class, name).zip(Some(name))
            }
            _ => None,
        };
        match typed {
            None | Some((Type { kind: TypeKind::Basic(_), .. }, _)) => Some(Place::at(root)),
            Some((ty @ Type { kind: TypeKind::Array(_), .. }, name)) => {
                Some(Place { check: Some(self.field_check(ty, name, false)), ..Place::at(root) })
            }
            Some(_) => None,
        }
    }
}
