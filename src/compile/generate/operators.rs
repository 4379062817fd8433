//! Binary operators.

use super::chain::Reached;
use super::expression::after;
use super::*;
use crate::syntax::ast::{BinaryOp, Node, NodeKind, Operation};
use crate::value::Value;

pub(super) fn only_appends(operations: &[Operation]) -> bool {
    operations.iter().all(|operation| operation.op == BinaryOp::Append)
}

/// The value of an int literal that is above zero and fits an instruction.
pub(super) fn positive(node: &Node) -> Option<u32> {
    let NodeKind::Int(int) = node.kind else { return None };
    u32::try_from(int).ok().filter(|int| *int > 0)
}

/// The left side of an operator.
pub(super) struct Left {
    pub src: Src,
    /// See `Mode::lending`.
    pub lends: bool,
    /// See `Op::Add`.
    pub place: Option<Place>,
}

impl From<Src> for Left {
    fn from(src: Src) -> Self {
        Self { src, lends: false, place: None }
    }
}

impl<'a> Generator<'a> {
    pub(super) fn binary(&mut self, first: &'a Node<'a>, rest: &'a [Operation<'a>], dest: Dest) {
        let (last, others) = rest.split_last().expect("there is an operator");
        let span = last.op_span;
        if only_appends(rest) {
            return self.via_sink(dest, span, |this, dst| {
                let first_temporary = Reg(this.frame.top);
                let target = this.reach_appends(first, others, first.span.to(last.operand.span));
                let has_indices = this.keeps_indices(&target);
                let indices =
                    Regs::between(first_temporary, if has_indices { Reg(this.frame.top) } else { first_temporary });
                this.append(target, last, dst);
                this.clear(indices, span);
            });
        }
        self.via_register(dest, span, |this, dst| {
            if others.is_empty() && this.operate_on_literal(first, last, dst) {
                return;
            }
            let left = this.fold(first, others, last);
            this.operate(left, last.op, &last.operand, dst, span);
        });
    }

    /// Evaluates `first` and `operations`, as the left side of `next`.
    pub(super) fn fold(&mut self, first: &'a Node<'a>, operations: &'a [Operation<'a>], next: &Operation) -> Left {
        let Some(Operation { op: first_op, operand: second, .. }) = operations.first() else {
            return self.left_operand(first, next.op, next.operand.span);
        };
        let (sum, appends) =
            (self.temporary(), operations.iter().take_while(|each| each.op == BinaryOp::Append).count());
        let done = appends.max(1);
        self.scoped(|this| {
            if appends > 0 {
                this.binary(first, &operations[..appends], Dest::Reg(sum));
            } else if !this.operate_on_literal(first, &operations[0], sum) {
                let left = this.left_operand(first, *first_op, second.span);
                this.operate(left, *first_op, second, sum, operations[0].op_span);
            }
        });
        for Operation { op, op_span, operand } in &operations[done..] {
            self.scoped(|this| this.operate(Src::taken(sum).into(), *op, operand, sum, *op_span));
        }
        Src::taken(sum).into()
    }

    fn left_operand(&mut self, node: &'a Node<'a>, op: BinaryOp, right: Span) -> Left {
        match self.movable(node).filter(|_| op == BinaryOp::Add) {
            Some((reg, is_outer)) => Left { src: Src { reg, take: !is_outer }, lends: is_outer, place: None },
            None if op == BinaryOp::Append => Src::taken(self.in_temporary(node)).into(),
            None => self.operand_before(node, after(node.span, right)).into(),
        }
    }

    fn number_of(&mut self, node: &'a Node<'a>) -> Option<Value> {
        let is_number = matches!(node.kind, NodeKind::Int(_) | NodeKind::Float(_));
        (is_number && self.options.optimize).then(|| self.scalar_of(node))?
    }

    /// `2 * x` and `2 + x`, which for numbers are `x * 2` and `x + 2`.
    fn operate_on_literal(&mut self, first: &'a Node<'a>, operation: &'a Operation<'a>, dst: Reg) -> bool {
        let commutes = matches!(operation.op, BinaryOp::Add | BinaryOp::Multiply);
        let Some(b) = self.number_of(first).filter(|_| commutes) else { return false };
        let src = self.operand(&operation.operand);
        let (mode, a) = (src.mode().swapped(true), src.reg);
        let is_sum = operation.op == BinaryOp::Add;
        self.emit(
            if is_sum { Op::AddConst { mode, dst, a, b } } else { Op::MultiplyConst { mode, dst, a, b } },
            operation.op_span,
        );
        true
    }

    pub(super) fn operate(&mut self, left: Left, op: BinaryOp, right: &'a Node<'a>, dst: Reg, span: Span) {
        use BinaryOp::*;
        let a = left.src.reg;
        if let Some(b) = self.number_of(right).filter(|_| matches!(op, Add | Subtract | Multiply | Divide | Modulo)) {
            let mode = left.src.mode();
            let op = match op {
                Add if let Some(step) = positive(right).filter(|_| dst == a) => Op::Increment { mode, a, step },
                Add => Op::AddConst { mode, dst, a, b },
                Subtract => Op::SubtractConst { mode, dst, a, b },
                Multiply => Op::MultiplyConst { mode, dst, a, b },
                Divide => Op::DivideConst { mode, dst, a, b },
                _ => Op::ModuloConst { mode, dst, a, b },
            };
            return self.emit(op, span);
        }
        let right = self.operand(right);
        let (mode, b) = (Mode::taking([left.src.take, right.take]), right.reg);
        if matches!(op, Add | Subtract) {
            self.fuse_with_product(op == Subtract, dst, left.src, right);
        }
        let op = match op {
            Add => Op::Add { mode: mode.lending(left.lends), dst, a, b, place: left.place.map(Box::new) },
            Append => Op::Append { mode, dst: dst.into(), target: a, src: b, place: None },
            Subtract if self.options.optimize => Op::Subtract { mode, dst, a, b },
            Multiply if self.options.optimize => Op::Multiply { mode, dst, a, b },
            Divide if self.options.optimize => Op::Divide { mode, dst, a, b },
            Modulo if self.options.optimize => Op::Modulo { mode, dst, a, b },
            _ => Op::Binary { mode, dst, a, b, op },
        };
        self.emit(op, span);
    }

    /// Has the last instruction also do the sum that is about to follow it, if it multiplies for that sum alone.
    fn fuse_with_product(&mut self, subtracts: bool, sum: Reg, left: Src, right: Src) {
        let Some(&Op::Multiply { mode, dst, a, b }) = self.out.code.last() else { return };
        let is_product = |src: Src| src.reg == dst && src.take && self.is_temporary(dst);
        let (term, signs) = match (is_product(left), is_product(right)) {
            (true, false) => (right.reg, Signs::MinusTerm),
            (false, true) => (left.reg, Signs::MinusProduct),
            _ => return,
        };
        let signs = if subtracts { signs } else { Signs::Both };
        *self.out.code.last_mut().expect("it was just seen") = Op::MultiplyAdd { mode, dst, a, b, sum, term, signs };
    }

    /// Evaluates `first << … << …` as the receiver of another write, which then reaches the same place.
    pub(super) fn reach_appends(&mut self, first: &'a Node<'a>, appends: &'a [Operation<'a>], whole: Span) -> Reached {
        let mut target = self.reach(first, whole);
        for append in appends {
            let dst = if target.src.take { target.src.reg } else { self.temporary() };
            let place = self.place_of(&target);
            self.scoped(|this| this.append(target, append, dst.into()));
            target = Reached { src: Src::taken(dst), place };
        }
        target
    }

    fn append(&mut self, target: Reached, Operation { operand, op_span, .. }: &'a Operation<'a>, dst: Sink) {
        if !self.is_inert(operand) {
            self.forget(&target, *op_span);
        }
        let src = self.operand(operand);
        let (mode, place) = (Mode::taking([target.src.take, src.take]), target.place.map(Box::new));
        self.emit(Op::Append { mode, dst, target: target.src.reg, src: src.reg, place }, *op_span);
    }
}
