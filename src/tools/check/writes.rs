//! Variables and assignments, and the writes that value semantics makes useless.

use super::calls::Given;
use super::table::{Entry, Space};
use super::ty::{Detail, NIL, Ty};
use super::{Checker, Meaning, Position, UNKNOWN_MEMBER, Use};
use crate::syntax::ast::{LinkKind, Name, Node, NodeKind, Target, Type, TypeKind, UpdateOp, VariableId, Word};
use crate::syntax::{Quoted, Span};
use crate::value::{Kind, Kinds};

const COLLECTIONS: Kinds = Kinds::of(Kind::Array).or(Kind::Hash);

/// A value, and where a write to it would go.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub ty: Ty<'a>,
    pub place: Place,
    /// The variable that it was reached from.
    pub root: Option<VariableId>,
    /// It is that variable itself.
    pub is_whole: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Real,
    /// It looks like a place but is a copy: a getter's result or a constant.
    Copy,
    Temporary,
    /// A member of something that may be a hash or an instance.
    Unsure,
}

impl<'a> Operand<'a> {
    pub fn place(ty: Ty<'a>) -> Self {
        Self { ty, place: Place::Real, root: None, is_whole: false }
    }

    pub fn copy(ty: Ty<'a>) -> Self {
        Self { place: Place::Copy, ..Self::place(ty) }
    }

    pub fn temporary(ty: Ty<'a>) -> Self {
        Self { place: Place::Temporary, ..Self::place(ty) }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Variable<'a> {
    /// The survey saw it bound. Only `it`, `_1` and their kin never are.
    is_bound: bool,
    is_assigned: bool,
    /// It is a required file's, so any call may change it.
    is_shared: bool,
    is_visible: bool,
    is_param: bool,
    annotation: Option<&'a Type<'a>>,
    /// Reads, less those that only led to a write.
    reads: u32,
    /// A write to a parameter that nothing has read since.
    unread_write: Option<Span>,
}

impl Variable<'_> {
    pub fn new(is_shared: bool) -> Self {
        Self { is_shared, ..Self::default() }
    }
}

#[derive(Clone, Copy)]
pub struct Write {
    at: u32,
    variable: VariableId,
    /// It replaces the value, and does not just change its contents.
    replaces: bool,
}

pub fn item_type<'a>(collection: &'a Type<'a>) -> Option<&'a Type<'a>> {
    match collection.kind {
        TypeKind::Array(item) | TypeKind::Hash(_, item) => Some(item),
        TypeKind::Nullable(inner) => item_type(inner),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    fn variable(&mut self, VariableId(index): VariableId) -> &mut Variable<'a> {
        &mut self.variables[index as usize]
    }

    pub(super) fn read(&mut self, id: VariableId, name: &str) -> Operand<'a> {
        let variable = self.variable(id);
        (variable.reads, variable.unread_write) = (variable.reads + 1, None);
        let Variable { is_bound, is_shared, .. } = *variable;
        let ty = match name {
            _ if self.is_surveying || is_shared => Ty::UNKNOWN,
            _ if is_bound => self.flow.get(id),
            "it" | "_1" => self.frame.implicit[0].doubted(),
            "_2" => self.frame.implicit[1],
            _ => Ty::UNKNOWN,
        };
        if self.is_testing {
            self.flow.update(id, Ty::doubted);
        }
        Operand { ty, place: Place::Real, root: Some(id), is_whole: true }
    }

    /// Gives a variable a value, and brings it into sight.
    pub(super) fn set_variable(&mut self, name: &'a Name<'a>, ty: Ty<'a>) {
        let Some(id) = name.variable.get() else { return };
        let variable = self.variable(id);
        variable.is_bound = true;
        if !std::mem::replace(&mut variable.is_visible, true) {
            self.visible.push((name.text, id));
        }
        if !self.is_surveying {
            self.flow.set(id, ty);
        }
        self.sight(Word { text: name.text, span: name.span }, Position::Name, Some(Meaning::Variable(ty)));
    }

    pub(super) fn bind_param(&mut self, name: &'a Name<'a>, annotation: Option<&'a Type<'a>>, given: Ty<'a>) -> Ty<'a> {
        annotation.into_iter().for_each(|written| self.check_names(written));
        let ty = annotation.map_or(given, |written| self.annotated(written, true));
        self.set_variable(name, ty);
        if let Some(id) = name.variable.get() {
            let variable = self.variable(id);
            (variable.is_param, variable.annotation, variable.reads) = (true, annotation, 0);
        }
        ty
    }

    /// Ends the scopes that began when `count` variables were in sight.
    pub(super) fn hide_variables(&mut self, count: usize) {
        for (name, id) in self.visible.split_off(count) {
            let variable = self.variable(id);
            variable.is_visible = false;
            if let Some(span) = variable.unread_write.take() {
                let message = format_args!(
                    "{} is a copy of what was passed, so this change is lost; return the new value and assign it",
                    Quoted(name)
                );
                self.warn("lost-write", span, message);
            }
        }
    }

    fn note_write(&mut self, span: Span, variable: VariableId, replaces: bool) {
        if self.is_surveying {
            // A modifier's condition and a chain's later links are met out of order, but never by far.
            let later = self.writes.iter().rev().take_while(|write| write.at > span.start).count();
            self.spend(later);
            self.writes.insert(self.writes.len() - later, Write { at: span.start, variable, replaces });
        }
    }

    /// Forgets what the code in `span` may change.
    pub(super) fn forget_writes(&mut self, span: Span) {
        let first = self.writes.partition_point(|write| write.at < span.start);
        let end = self.writes.partition_point(|write| write.at < span.end);
        if self.spend(end - first) {
            for write in &self.writes[first..end] {
                self.flow.update(write.variable, |ty| if write.replaces { Ty::UNKNOWN } else { emptied(ty) });
            }
        }
    }

    pub(super) fn assign(&mut self, target: &'a Target<'a>, value: &'a Node<'a>) -> Ty<'a> {
        let variable = if let Target::Name(name, _) = target { name.variable.get() } else { None };
        let before = variable.map(|id| (self.flow.get(id), *self.variable(id)));
        let ty = self.value(value);
        // A new value made from the old one, as in `n = n.to_s`, is a conversion and not a slip.
        if let (Target::Name(name, _), Some(id), Some((old, state))) = (target, variable, before)
            && self.variable(id).reads == state.reads
            && !state.is_shared
        {
            self.check_kind_kept(name, old, ty);
        }
        self.store_given(target, Given { ty, span: value.span });
        ty
    }

    fn check_kind_kept(&mut self, name: &Name<'a>, old: Ty<'a>, new: Ty<'a>) {
        let (was, now) = (old.without(NIL), new.without(NIL));
        let like_old = if was.may_be(Kinds::NUMBER) { was.kinds.union(Kinds::NUMBER) } else { was.kinds };
        let is_placeholder = old.detail == Detail::False || name.text.starts_with('_');
        if !was.is_vague() && !now.is_vague() && !is_placeholder && !now.may_be(like_old) {
            let message = format_args!("{} holds {was}, but is given {now}; use another variable", Quoted(name.text));
            self.error("changed-kind", name.span, message);
        }
    }

    pub(super) fn update(
        &mut self,
        target: &'a Target<'a>,
        op: UpdateOp,
        op_span: Span,
        value: &'a Node<'a>,
    ) -> Ty<'a> {
        let old = match target {
            Target::Name(name, _) => name.variable.get().map_or(Ty::UNKNOWN, |id| self.read(id, name.text).ty),
            _ => Ty::UNKNOWN,
        };
        let ty = if let UpdateOp::Binary(op) = op {
            let given = Given { ty: self.value(value), span: value.span };
            self.operate(op, op_span, old, given)
        } else {
            let mut fork = self.fork();
            self.branch(&mut fork, &mut |this| {
                this.flow.is_reachable &= op == UpdateOp::Or || old.kinds != NIL;
                this.value(value)
            });
            self.branch(&mut fork, &mut |_| if op == UpdateOp::Or { old.without(NIL) } else { old.doubted() });
            self.join(fork)
        };
        self.store_given(target, Given { ty, span: value.span });
        ty
    }

    pub(super) fn store(&mut self, target: &'a Target<'a>, ty: Ty<'a>) {
        self.store_given(target, Given { ty, span: Span::default() });
    }

    fn store_given(&mut self, target: &'a Target<'a>, given: Given<'a>) {
        match target {
            Target::Name(name, _) => {
                if let Some(id) = name.variable.get() {
                    self.variable(id).is_assigned = true;
                    self.note_write(name.span, id, true);
                    self.set_variable(name, given.ty);
                }
            }
            Target::Place(place) => self.store_in_place(place, given),
            Target::List(targets, span) => {
                let has_rest = targets.iter().any(|target| matches!(target, Target::Rest(_)));
                let exact = match given.ty.detail {
                    Detail::List(list) if !has_rest && !given.ty.may_be(NIL) => list.exact,
                    _ => &[],
                };
                for (position, target) in targets.iter().enumerate() {
                    let ty = exact.get(position).map_or(Ty::UNKNOWN, |part| given.ty.part(*part));
                    self.store_given(target, Given { ty, span: *span });
                }
            }
            Target::Rest(rest) => {
                rest.iter().for_each(|rest| self.store_given(rest, Given { ty: Ty::of(Kind::Array), ..given }))
            }
        }
    }

    fn store_in_place(&mut self, place: &'a Node<'a>, given: Given<'a>) {
        let NodeKind::Chain { head, links: [path @ .., last] } = place.kind else {
            self.check_self(place);
            if let NodeKind::Field(name) = place.kind {
                self.store_field(name, given.ty, given.span);
            }
            return;
        };
        let receiver = self.chain(head, path, Use::Value);
        match last.kind {
            LinkKind::Index(indices) => {
                let indices = self.indices(indices);
                self.check_index(receiver.ty, indices[0], "[]=", last.span);
                self.check_new_entry(&receiver, indices[0].ty.text(), given);
                self.write_to(&receiver, "[]=", place.span, Use::Dropped);
            }
            LinkKind::Member { call, .. } if receiver.ty.is(Kind::Hash) => {
                self.check_new_entry(&receiver, Some(call.name.text.as_bytes()), given);
                self.write_to(&receiver, "", place.span, Use::Dropped);
            }
            LinkKind::Member { call, .. } => {
                self.note_change(&receiver, place.span);
                self.store_member(receiver.ty, Word { text: call.name.text, span: call.name.span }, given);
            }
            _ => {}
        }
    }

    fn store_member(&mut self, receiver: Ty<'a>, word: Word<'a>, given: Given<'a>) {
        let Some(class) = receiver.holder().filter(|_| receiver.is(Kind::Instance) || receiver.is(Kind::Class)) else {
            if !receiver.is_vague() && !receiver.may_be(Kinds::of(Kind::Hash).or(Kind::Instance).or(Kind::Class)) {
                self.error(UNKNOWN_MEMBER, word.span, format_args!("{receiver} has no members that can be assigned"));
            }
            return self.table.note(Space::Stored, word.text);
        };
        let space = if receiver.is(Kind::Instance) { Space::Instances(class.id) } else { Space::Own(class.id) };
        match (self.table.get(space, self.setter_name(word.text)), self.table.get(space, word.text)) {
            (Some(Entry::Function(setter, _)), _) => _ = self.call_with_one(setter, given, word.span),
            (Some(Entry::Accessor(accessor, _)), _) => {
                let what = format_args!("{}", Quoted(word.text));
                accessor.ty.into_iter().for_each(|wanted| self.expect_type(given.ty, wanted, true, given.span, what));
            }
            (None, Some(Entry::Function(..) | Entry::Accessor(..))) => {
                let message = format_args!("{} is read-only: {receiver} has no setter for it", Quoted(word.text));
                self.error(UNKNOWN_MEMBER, word.span, message);
            }
            _ => self.table.note(space, word.text),
        }
    }

    pub(super) fn store_field(&mut self, name: &'a str, ty: Ty<'a>, span: Span) {
        if let Some(class) = self.class()
            && let Some(Entry::Accessor(accessor, _)) = self.table.get(Space::TypedFields(class.id), name)
            && let Some(wanted) = accessor.ty
        {
            self.expect_type(ty, wanted, true, span, format_args!("{}", Quoted(name)));
        }
    }

    /// The annotation of the parameter that `operand` is, if nothing ever replaces its value.
    fn annotation_of(&mut self, operand: &Operand<'a>) -> Option<&'a Type<'a>> {
        let variable = self.variable(operand.root.filter(|_| operand.is_whole)?);
        variable.annotation.filter(|_| !variable.is_assigned)
    }

    pub(super) fn check_new_items(&mut self, collection: &Operand<'a>, items: &[Given<'a>]) {
        let wanted = self.annotation_of(collection).and_then(item_type);
        items.iter().for_each(|item| self.check_new_item(wanted, *item));
    }

    fn check_new_entry(&mut self, collection: &Operand<'a>, key: Option<&[u8]>, given: Given<'a>) {
        let wanted = self.annotation_of(collection).and_then(|written| match written.kind {
            TypeKind::Shape { fields, .. } if self.spend(fields.len() / 4) => {
                fields.iter().find(|field| Some(field.key) == key).map(|field| &field.ty)
            }
            _ => item_type(written),
        });
        self.check_new_item(wanted, given);
    }

    fn check_new_item(&mut self, wanted: Option<&'a Type<'a>>, given: Given<'a>) {
        if let Some(wanted) = wanted {
            let what = format_args!("by the parameter's type, what is stored here");
            self.expect_type_as("wrong-item", given.ty, (wanted, true), given.span, what);
        }
    }

    /// Notes that the contents of whatever `receiver` is part of may have changed.
    pub(super) fn note_change(&mut self, receiver: &Operand<'a>, span: Span) {
        if let Some(root) = receiver.root {
            self.note_write(span, root, false);
            self.flow.update(root, emptied);
        }
    }

    /// Follows a write by the member or operator `method`, and warns if nothing can see it.
    pub(super) fn write_to(&mut self, receiver: &Operand<'a>, method: &'a str, span: Span, usage: Use) {
        self.note_change(receiver, span);
        let is_collection = match receiver.ty.is_vague() {
            true => self.table.get(Space::Methods, method).is_none(),
            false => receiver.ty.may_be(COLLECTIONS),
        };
        if !is_collection || method.ends_with("send") {
            return;
        }
        let is_result_unused = self.frame.function.is_some_and(|function| function.is_result_used.get() == Some(false));
        let is_dropped = usage == Use::Dropped || (usage == Use::Returned && is_result_unused);
        match (receiver.place, receiver.root) {
            (Place::Copy, _) if usage != Use::Value => self.write_to_temporary(span),
            (Place::Temporary, _) if is_dropped => self.write_to_temporary(span),
            (Place::Real, Some(root)) if is_dropped => {
                let is_in_loop = self.frame.is_in_loop;
                let variable = self.variable(root);
                variable.reads = variable.reads.saturating_sub(1);
                // In a loop, an earlier read may come after this write.
                if variable.is_param && !variable.is_assigned && (!is_in_loop || variable.reads == 0) {
                    variable.unread_write = Some(span);
                }
            }
            _ => {}
        }
    }

    fn write_to_temporary(&mut self, span: Span) {
        let message = format_args!(
            "this changes a copy, so nothing happens; change a variable or `@field`, or assign: `cart.items += [item]`"
        );
        self.warn("write-to-temporary", span, message);
    }
}

/// A value whose contents are no longer known.
fn emptied(ty: Ty<'_>) -> Ty<'_> {
    if matches!(ty.detail, Detail::List(_) | Detail::Record(_)) { ty.with(Detail::None) } else { ty }
}
