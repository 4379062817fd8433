//! What code costs to run, in steps.
//!
//! A price is read off the syntax tree, so it does not move when the generated code does. It is paid on entering a
//! function, a block or a loop's pass, and covers everything up to the next of those, except for large branches:
//! those pay when they are reached.

use std::ops::ControlFlow;

use super::walk::{self, Child};
use crate::syntax::ast::*;

const NODES_PER_STEP: usize = 4;

/// A branch of more nodes than this pays for itself.
const LARGEST_FREE_BRANCH: usize = 32;

/// The price of `body`, and of `extra` nodes' worth of work around it. It is never nothing.
pub fn of(body: Body, extra: usize) -> u32 {
    let nodes = extra + body.iter().map(nodes_paid_for).sum::<usize>();
    nodes.div_ceil(NODES_PER_STEP).max(1) as u32
}

/// What a branch has to pay when it is reached, if it is a large one.
pub fn of_branch(body: Body) -> Option<u32> {
    size_if_small(body).is_none().then(|| of(body, 0))
}

pub fn nodes_paid_for(node: &Node) -> usize {
    if walk::is_leaf(node) {
        return 1;
    }
    let mut nodes = own_size(node);
    let _ = walk::children(node, &mut |child| {
        nodes += match child {
            Child::Node(node) => nodes_paid_for(node),
            Child::Branch(body) => size_if_small(body).unwrap_or(0),
            Child::Target(target) => nodes_of_target(target),
            Child::Repeated(_) | Child::Block(_) => 0,
        };
        ControlFlow::Continue(())
    });
    nodes
}

pub fn nodes_of_target(target: &Target) -> usize {
    match target {
        Target::Name(..) | Target::Rest(None) => 1,
        Target::Place(place) => nodes_paid_for(place),
        Target::List(items, _) => 1 + items.iter().map(nodes_of_target).sum::<usize>(),
        Target::Rest(Some(rest)) => nodes_of_target(rest),
    }
}

fn own_size(node: &Node) -> usize {
    match node.kind {
        NodeKind::Chain { links, .. } => links.len(),
        NodeKind::Binary { rest, .. } => rest.len(),
        NodeKind::Begin(begin) => 1 + begin.rescues.len(),
        _ => 1,
    }
}

/// Gives up as soon as the branch is known to be large, which keeps pricing linear in the source.
fn size_if_small(body: Body) -> Option<usize> {
    fn count(node: &Node, nodes: &mut usize) -> ControlFlow<()> {
        *nodes += own_size(node);
        if *nodes > LARGEST_FREE_BRANCH {
            return ControlFlow::Break(());
        }
        if walk::is_leaf(node) {
            return ControlFlow::Continue(());
        }
        walk::children(node, &mut |child| match child {
            Child::Node(node) => count(node, nodes),
            Child::Branch(body) => body.iter().try_for_each(|node| count(node, nodes)),
            Child::Target(Target::Place(place)) => count(place, nodes),
            Child::Target(target) => {
                *nodes += nodes_of_target(target);
                ControlFlow::Continue(())
            }
            Child::Repeated(_) | Child::Block(_) => ControlFlow::Continue(()),
        })
    }
    let mut nodes = 0;
    (body.iter().try_for_each(|node| count(node, &mut nodes)).is_continue() && nodes <= LARGEST_FREE_BRANCH)
        .then_some(nodes)
}
