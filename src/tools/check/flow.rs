//! What is known about each variable at the point being checked.
//!
//! There is one state, with a trail of its changes. A branch is explored and then undone, so it costs what it changes
//! and not the number of variables.

use super::ty::Ty;
use crate::syntax::ast::VariableId;

pub struct Flow<'a> {
    types: Vec<Ty<'a>>,
    /// Each variable changed, with what it held before.
    trail: Vec<(usize, Ty<'a>)>,
    pub is_reachable: bool,
}

#[derive(Clone, Copy)]
pub struct Mark {
    trail: usize,
    is_reachable: bool,
}

/// The ways in which control may arrive at one point.
#[derive(Default)]
pub struct Paths<'a> {
    count: usize,
    /// For each variable that a path changed: what it may hold, how many paths changed it, and the last that did.
    changes: foldhash::HashMap<usize, (Ty<'a>, usize, usize)>,
}

impl<'a> Flow<'a> {
    pub fn new() -> Self {
        Self { types: Vec::new(), trail: Vec::new(), is_reachable: true }
    }

    pub fn get(&self, variable: VariableId) -> Ty<'a> {
        self.types.get(variable.0 as usize).copied().unwrap_or(Ty::NIL)
    }

    pub fn set(&mut self, variable: VariableId, ty: Ty<'a>) {
        let (index, old) = (variable.0 as usize, self.get(variable));
        if old != ty {
            self.types.resize(self.types.len().max(index + 1), Ty::NIL);
            self.types[index] = ty;
            self.trail.push((index, old));
        }
    }

    pub fn update(&mut self, variable: VariableId, change: impl FnOnce(Ty<'a>) -> Ty<'a>) {
        self.set(variable, change(self.get(variable)));
    }

    pub fn mark(&self) -> Mark {
        Mark { trail: self.trail.len(), is_reachable: self.is_reachable }
    }

    pub fn undo(&mut self, mark: Mark) {
        for (index, old) in self.trail.drain(mark.trail..).rev() {
            self.types[index] = old;
        }
        self.is_reachable = mark.is_reachable;
    }

    pub fn changes_since(&self, mark: Mark) -> usize {
        self.trail.len() - mark.trail
    }

    /// Adds the present state as a path that began at `fork`.
    pub fn arrive(&self, fork: Mark, paths: &mut Paths<'a>) {
        if !self.is_reachable {
            return;
        }
        paths.count += 1;
        for &(index, _) in &self.trail[fork.trail..] {
            let (ty, count, last) = paths.changes.entry(index).or_insert((Ty::NEVER, 0, 0));
            if *last != paths.count {
                (*ty, *count, *last) = (ty.or(self.types[index]), *count + 1, paths.count);
            }
        }
    }

    /// Goes on from where all the paths that began at `fork` meet.
    pub fn join(&mut self, fork: Mark, paths: Paths<'a>) {
        self.undo(fork);
        self.is_reachable = paths.count > 0;
        for (index, (ty, count, _)) in paths.changes {
            self.update(VariableId(index as u32), |old| if count == paths.count { ty } else { ty.or(old) });
        }
    }
}
