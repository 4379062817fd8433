//! What a condition shows about the variables in it.

use std::mem;

use super::Checker;
use super::table::Space;
use super::ty::{Detail, NIL, Ty};
use crate::syntax::ast::{
    Arg, BasicType, BinaryOp, Call, Link, LinkKind, Node, NodeKind, Operation, UnaryOp, VariableId,
};
use crate::value::{Kind, Kinds, kinds_of};

fn variable(node: &Node<'_>) -> Option<VariableId> {
    if let NodeKind::Name(name) = node.kind { name.variable.get() } else { None }
}

/// The variable that `node` tests for nil, and whether being truthy says that it is nil.
pub fn nil_test(node: &Node<'_>) -> Option<(VariableId, bool)> {
    match node.kind {
        NodeKind::Chain { head, links: [Link { kind: LinkKind::Member { call, safe: false }, .. }] } => {
            (call.name.text == "nil?").then_some((variable(head)?, true))
        }
        NodeKind::Binary {
            first,
            rest: [Operation { op: op @ (BinaryOp::Equal | BinaryOp::NotEqual), operand, .. }],
        } => {
            let tested = match (first.kind, operand.kind) {
                (_, NodeKind::Nil) => first,
                (NodeKind::Nil, _) => operand,
                _ => return None,
            };
            Some((variable(tested)?, *op == BinaryOp::Equal))
        }
        _ => None,
    }
}

impl<'a> Checker<'a> {
    /// Checks a node whose truth decides what runs. A variable used in a way that `assume` cannot follow is doubted.
    pub(super) fn condition(&mut self, node: &'a Node<'a>) -> Ty<'a> {
        let tested = variable(node).or(nil_test(node).map(|(variable, _)| variable));
        let before = tested.map(|variable| (variable, self.flow.get(variable)));
        let outer = mem::replace(&mut self.is_testing, true);
        let ty = self.value(node);
        self.is_testing = outer;
        if let Some((variable, ty)) = before {
            self.flow.set(variable, ty);
        }
        ty
    }

    /// Stops insisting on the promised kinds of the variable that `node` starts with.
    pub(super) fn doubt(&mut self, node: &Node<'a>) {
        let head = if let NodeKind::Chain { head, .. } = node.kind { head } else { node };
        if let Some(variable) = variable(head) {
            self.flow.update(variable, Ty::doubted);
        }
    }

    /// Goes on knowing whether `node`, which has been checked, was truthy.
    pub(super) fn assume(&mut self, node: &'a Node<'a>, truth: bool) {
        if !self.spend(1) {
            return;
        }
        if let Some((variable, says_nil)) = nil_test(node) {
            return self.narrow(variable, NIL, truth == says_nil);
        }
        match node.kind {
            NodeKind::Nil | NodeKind::Bool(false) => self.flow.is_reachable &= !truth,
            NodeKind::Bool(true) | NodeKind::Int(_) | NodeKind::Str(_) => self.flow.is_reachable &= truth,
            NodeKind::Unary(UnaryOp::Not, operand) => self.assume(operand, !truth),
            NodeKind::And(operands) if truth => operands.iter().for_each(|operand| self.assume(operand, true)),
            NodeKind::Or(operands) if !truth => operands.iter().for_each(|operand| self.assume(operand, false)),
            NodeKind::Name(name) => {
                let kinds = if truth { NIL } else { NIL.or(Kind::Bool) };
                name.variable.get().into_iter().for_each(|variable| self.narrow(variable, kinds, !truth));
            }
            NodeKind::Chain { head, links: [path @ .., Link { kind: LinkKind::Member { call, .. }, .. }] } => {
                if let Some(variable) = variable(head) {
                    self.assume_member(variable, call, path.is_empty(), truth);
                }
            }
            _ => {}
        }
    }

    fn narrow(&mut self, variable: VariableId, kinds: Kinds, is_among: bool) {
        self.flow.update(variable, |ty| if is_among { ty.only(kinds) } else { ty.without(kinds) });
    }

    /// Follows a test of the kind of a variable or, unless `is_direct`, of something inside it.
    fn assume_member(&mut self, variable: VariableId, call: &'a Call<'a>, is_direct: bool, truth: bool) {
        let argument = match call.args {
            [Arg::Positional(argument)] if is_direct => Some(argument.kind),
            _ => None,
        };
        let (basic, class) = match argument {
            Some(NodeKind::Symbol(name) | NodeKind::Str(name)) => {
                (str::from_utf8(name).ok().and_then(BasicType::named), None)
            }
            Some(NodeKind::Name(name)) => (None, self.table.value(Space::Script, name.text).and_then(Ty::holder)),
            _ => (None, None),
        };
        match (call.name.text, basic, class) {
            ("is_type?", Some(basic), _) => self.narrow(variable, kinds_of(basic), truth),
            ("is_a?" | "kind_of?" | "instance_of?", _, Some(class)) if truth => {
                self.flow.set(variable, Ty::held(Kind::Instance, class));
            }
            ("is_type?" | "respond_to?" | "is_a?" | "kind_of?" | "instance_of?", ..) => {
                self.flow.set(variable, Ty::UNKNOWN);
            }
            // What follows may read a key that the value is known to lack, but only if it has it.
            ("key?" | "has_key?" | "member?" | "include?", ..) if truth => {
                self.flow.update(variable, |ty| if ty.is(Kind::Hash) { ty.with(Detail::None) } else { ty });
            }
            _ => {}
        }
    }
}
