//! Visits the parts of a node, for passes that care about few kinds of node.

use std::ops::ControlFlow;

use crate::syntax::ast::*;

pub enum Child<'a> {
    Node(&'a Node<'a>),
    /// Statements that may not run, or may run again: a branch, or a part of `begin`.
    Branch(Body<'a>),
    /// A loop's body, or the condition that it tests on each pass.
    Repeated(Body<'a>),
    Block(&'a Block<'a>),
    Target(&'a Target<'a>),
}

type Visit<'a, 'v> = &'v mut dyn FnMut(Child<'a>) -> ControlFlow<()>;

/// The commonest of the nodes that have no parts.
#[inline(always)]
pub fn is_leaf(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Name(_) | NodeKind::Int(_) | NodeKind::Str(_) | NodeKind::Symbol(_))
}

/// Visits each direct part of `node` in source order, until `visit` breaks. Declarations have none.
pub fn children<'a>(node: &'a Node<'a>, visit: Visit<'a, '_>) -> ControlFlow<()> {
    use NodeKind::*;
    let one = std::slice::from_ref;
    match &node.kind {
        Nil | Bool(_) | Int(_) | BigInt { .. } | Float(_) | Str(_) | Symbol(_) | Regex { .. } => {}
        SelfRef | Name(_) | Field(_) | ClassVariable(_) | Retry | Invalid => {}
        Def(_) | Class(_) | Enum(_) | Alias { .. } | Accessors(_) | SetVisibility(..) => {}
        Interpolated(pieces) | InterpolatedSymbol(pieces) => {
            for piece in *pieces {
                if let Piece::Code(code) = piece {
                    visit(Child::Node(code))?;
                }
            }
        }
        Array(nodes) | Yield(nodes) | And(nodes) | Or(nodes) | Raise(nodes) => all(*nodes, visit)?,
        Hash(pairs) => all(pairs.iter().map(|pair| &pair.value), visit)?,
        Range { start, end, .. } => all(start.iter().chain(end).copied(), visit)?,
        TypeValue { otherwise: value, .. } | Return(value) | Break(value) | Next(value) => all(*value, visit)?,
        Call(call) => arguments(call.args, call.block, visit)?,
        Chain { head, links } => {
            visit(Child::Node(head))?;
            for link in *links {
                match &link.kind {
                    LinkKind::Member { call, .. } | LinkKind::Scoped(call) => arguments(call.args, call.block, visit)?,
                    LinkKind::Index(indices) => all(*indices, visit)?,
                    LinkKind::Apply { args, block } => arguments(args, *block, visit)?,
                }
            }
        }
        Unary(_, operand) => visit(Child::Node(operand))?,
        Binary { first, rest } => {
            visit(Child::Node(first))?;
            all(rest.iter().map(|operation| &operation.operand), visit)?;
        }
        If { arms, otherwise } => {
            for arm in *arms {
                in_source_order(&arm.condition, Child::Node(&arm.condition), arm.body, Child::Branch(arm.body), visit)?;
            }
            otherwise.iter().try_for_each(|body| visit(Child::Branch(body)))?;
        }
        Case { subject, whens, otherwise } => {
            all(*subject, visit)?;
            for when in *whens {
                arguments(when.patterns, None, visit)?;
                visit(Child::Branch(one(&when.result)))?;
            }
            otherwise.iter().try_for_each(|result| visit(Child::Branch(one(result))))?;
        }
        While { condition, body, .. } => {
            in_source_order(condition, Child::Repeated(one(condition)), body, Child::Repeated(body), visit)?;
        }
        For { target, source, body, .. } => {
            visit(Child::Target(target))?;
            visit(Child::Node(source))?;
            visit(Child::Repeated(body))?;
        }
        Begin(begin) => {
            let clauses = begin.rescues.iter().map(|rescue| rescue.body).chain(begin.otherwise).chain(begin.ensure);
            std::iter::once(begin.body).chain(clauses).try_for_each(|body| visit(Child::Branch(body)))?;
        }
        RescueModifier { attempt, fallback } => {
            visit(Child::Node(attempt))?;
            visit(Child::Branch(one(fallback)))?;
        }
        Assign { target, value } | Update { target, value, .. } => {
            visit(Child::Target(target))?;
            visit(Child::Node(value))?;
        }
    }
    ControlFlow::Continue(())
}

fn all<'a>(nodes: impl IntoIterator<Item = &'a Node<'a>>, visit: Visit<'a, '_>) -> ControlFlow<()> {
    nodes.into_iter().try_for_each(|node| visit(Child::Node(node)))
}

fn arguments<'a>(args: &'a [Arg<'a>], block: Option<&'a Block<'a>>, visit: Visit<'a, '_>) -> ControlFlow<()> {
    all(args.iter().map(argument_value), visit)?;
    block.map_or(ControlFlow::Continue(()), |block| visit(Child::Block(block)))
}

/// A modifier's condition comes after its body.
fn in_source_order<'a>(
    condition: &Node,
    condition_child: Child<'a>,
    body: Body,
    body_child: Child<'a>,
    visit: Visit<'a, '_>,
) -> ControlFlow<()> {
    let is_modifier = body.first().is_some_and(|first| first.span.start < condition.span.start);
    if is_modifier { [body_child, condition_child] } else { [condition_child, body_child] }
        .into_iter()
        .try_for_each(visit)
}

pub fn argument_value<'a>(arg: &'a Arg<'a>) -> &'a Node<'a> {
    match arg {
        Arg::Positional(value) | Arg::Splat(value) | Arg::DoubleSplat(value) | Arg::Labelled(Pair { value, .. }) => {
            value
        }
    }
}

/// Visits each name and place that `target` writes.
pub fn leaves<'a>(target: &'a Target<'a>, visit: &mut dyn FnMut(&'a Target<'a>)) {
    match target {
        Target::Name(..) | Target::Place(_) => visit(target),
        Target::List(items, _) => items.iter().for_each(|item| leaves(item, visit)),
        Target::Rest(rest) => rest.iter().for_each(|rest| leaves(rest, visit)),
    }
}

pub fn is_declaration(node: &Node) -> bool {
    use NodeKind::*;
    matches!(node.kind, Def(_) | Class(_) | Enum(_) | Alias { .. } | Accessors(_) | SetVisibility(..))
}

pub fn is_constant_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// Whether a member of this name may write to its receiver.
pub fn may_write(member: &str) -> bool {
    matches!(member, "push" | "append" | "prepend" | "unshift" | "pop" | "shift" | "insert" | "fill")
        || matches!(member, "delete" | "delete_if" | "keep_if" | "clear" | "store" | "replace" | "send" | "public_send")
}

/// Whether a write of this name gives its receiver, so that the next write in a chain reaches the same place.
pub fn passes_place_on(member: &str) -> bool {
    may_write(member) && !matches!(member, "pop" | "shift" | "delete" | "store" | "send" | "public_send")
}
