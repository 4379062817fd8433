//! Expressions and statement lists in general.

use super::*;
use crate::compile::price;
use crate::syntax::ast::{Body, ErrorClass, Node, NodeKind};
use crate::value::Value;

impl<'a> Generator<'a> {
    pub(super) fn body(&mut self, body: Body<'a>, dest: Dest, span: Span) {
        let Some((last, others)) = body.split_last() else { return self.constant(Value::NIL, dest, span) };
        let stale = self.frame.stale_value.filter(|stale| dest == Dest::Reg(*stale));
        let outer = self.frame.stale_value.take();
        let mut kept = stale;
        for node in others {
            kept = self.drop_stale_value(kept, node.span.to(last.span));
            self.expression(node, Dest::Discard);
        }
        self.frame.stale_value = self.drop_stale_value(kept, last.span);
        self.expression(last, dest);
        self.frame.stale_value = outer;
    }

    /// A loop's value is that of its last completed pass. Once no `break` or `next` can cut this pass short, the
    /// previous one's is dropped, or it would be a second owner of whatever the pass writes to.
    fn drop_stale_value(&mut self, stale: Option<Reg>, rest_of_pass: Span) -> Option<Reg> {
        let stale = stale?;
        if self.jumps_within(rest_of_pass) {
            return Some(stale);
        }
        self.release(Src::taken(stale), rest_of_pass);
        None
    }

    /// A body that may not run, and so pays for itself if it is large.
    pub(super) fn branch(&mut self, body: Body<'a>, dest: Dest, span: Span) {
        price::of_branch(body).into_iter().for_each(|steps| self.charge(steps, span));
        self.body(body, dest, span);
    }

    pub(super) fn charge(&mut self, steps: u32, span: Span) {
        self.emit(Op::Loop { to: Jump(1), steps }, span);
    }

    pub(super) fn fail(&mut self, class: ErrorClass, message: &str, span: Span) {
        self.emit(Op::Fail { class, message: made(Str::new(message)) }, span);
    }

    pub(super) fn expression(&mut self, node: &'a Node<'a>, dest: Dest) {
        let outer = self.frame.moves;
        if dest == Dest::Return {
            self.allow_moves(None, node);
        }
        self.scoped(|this| this.expression_by_kind(node, dest));
        self.frame.moves = outer;
    }

    fn expression_by_kind(&mut self, node: &'a Node<'a>, dest: Dest) {
        use NodeKind::*;
        let span = node.span;
        if let Some(value) = self.constant_of(node) {
            return self.constant(value, dest, span);
        }
        if let Some(register) = self.held_in(node) {
            return self.deliver(Src::borrowed(register), dest, span);
        }
        match node.kind {
            Nil | Bool(_) | Int(_) | Float(_) | Str(_) | Symbol(_) => unreachable!("these are constants"),
            BigInt { .. } | Regex { .. } => self.via_register(dest, span, |this, dst| this.metered_literal(node, dst)),
            Interpolated(pieces) => {
                self.via_register(dest, span, |this, dst| this.interpolation(pieces, false, dst, span))
            }
            InterpolatedSymbol(pieces) => {
                self.via_register(dest, span, |this, dst| this.interpolation(pieces, true, dst, span))
            }
            Array(items) => self.via_register(dest, span, |this, dst| this.array(items, dst, span)),
            Hash(pairs) => self.via_register(dest, span, |this, dst| this.hash(pairs.iter(), dst, span)),
            Range { start, end, exclusive } => {
                self.via_register(dest, span, |this, dst| this.range(start, end, exclusive, dst, span))
            }
            TypeValue { ty, otherwise } => self.type_value(ty, otherwise, dest, span),
            SelfRef => self.self_value(dest, span),
            Name(name) => self.name(name, dest),
            Field(name) => self.via_register(dest, span, |this, dst| this.get_field(name, dst, span)),
            ClassVariable(name) => self.via_register(dest, span, |this, dst| this.get_class_variable(name, dst, span)),
            Call(call) => self.bare_call(call, dest, span),
            Chain { head, links } => self.chain(head, links, dest, span),
            Yield(args) => self.via_sink(dest, span, |this, dst| this.yield_to_block(args, dst, span)),
            Unary(op, operand) => self.via_register(dest, span, |this, dst| {
                let src = this.operand(operand);
                this.emit(Op::Unary { mode: src.mode(), dst, src: src.reg, op }, span);
            }),
            Binary { first, rest } => self.binary(first, rest, dest),
            And(operands) => self.logical(operands, false, dest, span),
            Or(operands) => self.logical(operands, true, dest, span),
            If { arms, otherwise } => self.if_arms(arms, otherwise, dest, span),
            Case { subject, whens, otherwise } => self.case(subject, whens, otherwise, dest, span),
            While { .. } | For { .. } => self.without_moves(|this| this.repeat(node, dest)),
            Begin(begin) => self.without_moves(|this| this.begin(begin, node, dest)),
            RescueModifier { attempt, fallback } => {
                self.without_moves(|this| this.rescue_modifier(attempt, fallback, dest, span))
            }
            Assign { target, value } => self.assignment(target, value, dest, span),
            Update { target, op, op_span, value } => self.update(target, op, op_span, value, dest),
            Return(Some(value)) => self.expression(value, Dest::Return),
            Return(None) => self.constant(Value::NIL, Dest::Return, span),
            Break(value) => self.break_or_next(true, value, span),
            Next(value) => self.break_or_next(false, value, span),
            Retry => self.retry(span),
            Raise(args) => self.raise(args, span),
            Def(_) => {
                self.fail(ErrorClass::Runtime, "a function can only be defined at the top level or in a class", span)
            }
            Class(_) | Enum(_) | Alias { .. } | Accessors(_) | SetVisibility(..) | Invalid => {
                self.fail(ErrorClass::Runtime, "this can only be declared at the top level", span);
            }
        }
    }

    /// Evaluates `node`, unless it is already in a register.
    pub(super) fn operand(&mut self, node: &'a Node<'a>) -> Src {
        self.held_in(node).map_or_else(|| Src::taken(self.in_temporary(node)), Src::borrowed)
    }

    /// As `operand`, for a value that has to survive the evaluation of the code in `later`.
    pub(super) fn operand_before(&mut self, node: &'a Node<'a>, later: Span) -> Src {
        if self.is_written_within(node, later) { Src::taken(self.in_temporary(node)) } else { self.operand(node) }
    }

    pub(super) fn in_temporary(&mut self, node: &'a Node<'a>) -> Reg {
        let dst = self.temporary();
        self.expression(node, Dest::Reg(dst));
        dst
    }

    /// Whether evaluating `node` can do nothing but give a value or fail.
    pub(super) fn is_inert(&self, node: &Node) -> bool {
        use NodeKind::*;
        matches!(
            node.kind,
            Nil | Bool(_) | Int(_) | Float(_) | Str(_) | Symbol(_) | Field(_) | ClassVariable(_) | SelfRef
        ) || self.held_in(node).is_some()
    }
}

/// The source from the end of `done` to the end of `whole`.
pub(super) fn after(done: Span, whole: Span) -> Span {
    Span { start: done.end, end: whole.end }
}
