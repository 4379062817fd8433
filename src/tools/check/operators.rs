//! Which kinds each operator takes, and what it gives.

use super::calls::Given;
use super::table::{Entry, Space};
use super::ty::{NIL, Ty};
use super::writes::Operand;
use super::{Checker, Use};
use crate::syntax::Span;
use crate::syntax::ast::{BinaryOp, Node, Operation, UnaryOp};
use crate::value::{Kind, Kinds};

const WRONG_OPERAND: &str = "wrong-operand";

/// The kinds that a built-in operator may give, or `None` if it refuses these operands.
pub fn outcome(op: BinaryOp, left: Kind, right: Kind) -> Option<Kinds> {
    use BinaryOp::*;
    use Kind::{Array, Bool, Duration, EnumMember, Float, Int, Money, Range, Regex, String, Symbol, Time};
    let joins = |kind| {
        matches!(kind, String | Int | Float | Bool | Symbol | Range | Regex | EnumMember | Money | Duration | Time)
    };
    Some(Kinds::of(match (op, left, right) {
        (Equal | NotEqual | CaseEqual, ..) | (NotMatch, String, Regex) | (NotMatch, Regex, String) => Bool,
        (Compare, ..) | (Match, String, Regex) | (Match, Regex, String) => return Some(NIL.or(Int)),
        (Less | LessOrEqual | Greater | GreaterOrEqual, ..) => match (left, right) {
            (Int | Float, Int | Float) => Bool,
            (String | Symbol | Duration | Time | Money, _) if left == right => Bool,
            _ => return None,
        },
        (Power, Int, Int) => return Some(Kinds::NUMBER),
        (Add | Subtract | Multiply | Divide | Modulo, Int, Int) => Int,
        (Add | Subtract | Multiply | Divide | Modulo | Power, Int | Float, Int | Float) => Float,
        (Add, String, other) | (Add, other, String) if joins(other) => String,
        (Multiply, String, Int | Float) | (Modulo, String, _) => String,
        (Add | Subtract | Intersect, Array, Array) | (Append, Array, _) => Array,
        (Add | Subtract | Modulo, Duration, Duration)
        | (Add | Subtract | Multiply | Divide, Duration, Int | Float)
        | (Add | Multiply, Int | Float, Duration) => Duration,
        (Add | Subtract, Time, Duration | Int | Float) | (Add, Duration | Int | Float, Time) => Time,
        (Subtract, Time, Time) | (Divide, Duration, Duration) => Float,
        (Add | Subtract, Money, Money) | (Multiply | Divide, Money, Int) | (Multiply, Int, Money) => Money,
        _ => return None,
    }))
}

fn advice(op: BinaryOp, left: Ty<'_>, right: Ty<'_>) -> &'static str {
    match op {
        BinaryOp::Append if left.is(Kind::String) => "; strings never change, so write `text += more`",
        BinaryOp::Add if left.is(Kind::Array) => "; to add one item, write `items << item` or `items + [item]`",
        BinaryOp::Add if left.is(Kind::Hash) && right.is(Kind::Hash) => "; write `first.merge(second)`",
        BinaryOp::Add if left.is(Kind::String) || right.is(Kind::String) => "; interpolate it: `\"#{value}\"`",
        BinaryOp::Multiply if right.is(Kind::String) => "; the string comes first: `\"-\" * 3`",
        BinaryOp::Multiply if left.is(Kind::Money) => "; money takes whole numbers: `price * 90 / 100`",
        _ if left.is(Kind::Money) && right.may_be(Kinds::NUMBER) => "; write the amount as `money(\"5.00 USD\")`",
        _ if left.is(Kind::String) && right.may_be(Kinds::NUMBER) => "; convert the string with `to_i` or `to_f`",
        _ => "",
    }
}

impl<'a> Checker<'a> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &'a Node<'a>, span: Span) -> Ty<'a> {
        let (sign, kinds) = match op {
            UnaryOp::Not => {
                self.condition(operand);
                if !self.is_testing {
                    self.doubt(operand);
                }
                return Ty::BOOL;
            }
            UnaryOp::Minus => ('-', Kinds::NUMBER),
            UnaryOp::Plus => ('+', Kinds::NUMBER.or(Kind::String)),
        };
        let ty = self.value(operand);
        if !ty.is_vague() && !ty.may_be(kinds) {
            self.error(WRONG_OPERAND, span, format_args!("the sign `{sign}` takes a number, but this is {ty}"));
            return Ty::UNKNOWN;
        }
        Ty::among(ty.kinds.intersection(kinds))
    }

    pub(super) fn binary(&mut self, first: &'a Node<'a>, rest: &'a [Operation<'a>], usage: Use) -> Operand<'a> {
        let mut left = self.operand(first, Use::Value);
        for Operation { op, op_span, operand } in rest {
            let right = Given { ty: self.value(operand), span: operand.span };
            if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
                self.doubt(first);
                self.doubt(operand);
            }
            let ty = self.operate(*op, *op_span, left.ty, right);
            if *op == BinaryOp::Append {
                self.check_new_items(&left, &[right]);
                if std::ptr::eq(operand, &rest[rest.len() - 1].operand) {
                    self.write_to(&left, "<<", first.span.to(operand.span), usage);
                } else {
                    self.note_change(&left, *op_span);
                }
                left.ty = ty;
            } else {
                left = Operand::temporary(ty);
            }
        }
        left
    }

    pub(super) fn operate(&mut self, op: BinaryOp, span: Span, left: Ty<'a>, right: Given<'a>) -> Ty<'a> {
        let spelling = op.spelling();
        let own = left
            .holder()
            .filter(|_| left.is(Kind::Instance))
            .map(|class| self.table.get(Space::Instances(class.id), spelling));
        match own {
            Some(Some(Entry::Function(method, _))) => return self.call_with_one(method, right, span),
            None if left.is_vague() || left.kinds.contains(Kind::Instance) => return Ty::UNKNOWN,
            _ => {}
        }
        let pairs = left.kinds.iter().flat_map(|left| right.ty.kinds.iter().map(move |right| (left, right)));
        let Some(kinds) = pairs.filter_map(|(left, right)| outcome(op, left, right)).reduce(Kinds::union) else {
            let (advice, right) = (advice(op, left, right.ty), right.ty);
            if right.kinds != Kinds::NONE {
                self.error(
                    WRONG_OPERAND,
                    span,
                    format_args!("`{spelling}` does not work on {left} and {right}{advice}"),
                );
            }
            return Ty::UNKNOWN;
        };
        let refuses_nil = outcome(op, Kind::Nil, Kind::Nil).is_none();
        if refuses_nil && left.unchecked().contains(Kind::Nil) {
            self.warn("maybe-nil", span, format_args!("the left side of `{spelling}` can be nil; test it first"));
        }
        Ty::among(kinds)
    }
}
