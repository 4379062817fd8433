//! Thompson's construction: from a pattern's tree to the ops of its automaton.
//!
//! `regex-automata` would do this too, but for 19 KB of the download, and its searches cannot be metered.

use super::parse::{Node, Shape};

/// The position of an `Op`. A program starts at 0.
pub type Pc = u32;

#[derive(Clone, Copy)]
pub enum Op {
    /// Consumes one ASCII character.
    Byte {
        byte: u8,
        next: Pc,
    },
    /// Consumes one member of a set.
    Set {
        set: u16,
        next: Pc,
    },
    /// Consumes as many members as it can. It `gives_back` some only if what follows could start with one.
    Run {
        set: u16,
        gives_back: bool,
        next: Pc,
    },
    Split {
        first: Pc,
        second: Pc,
    },
    /// Notes the position. Group `n` starts at slot `2n`, and ends at the next.
    Save {
        slot: u16,
        next: Pc,
    },
    Assert {
        look: Look,
        next: Pc,
    },
    Match,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Start,
    End,
    LineStart,
    LineEnd,
    WordEdge,
    NotWordEdge,
}

pub fn build(root: &Node) -> Vec<Op> {
    let mut builder = Builder(vec![Op::Match, Op::Match, Op::Save { slot: 1, next: 1 }]);
    builder.0[0] = Op::Save { slot: 0, next: builder.node(root, 2) };
    builder.0
}

/// Works backwards: each method is given what follows, and gives where it starts.
struct Builder(Vec<Op>);

impl Builder {
    fn add(&mut self, op: Op) -> Pc {
        self.0.push(op);
        self.0.len() as Pc - 1
    }

    fn node(&mut self, node: &Node, next: Pc) -> Pc {
        match node.shape {
            Shape::Byte(byte) => self.add(Op::Byte { byte, next }),
            Shape::Set(set) => self.add(Op::Set { set, next }),
            Shape::Assert(look) => self.add(Op::Assert { look, next }),
            Shape::Sequence => node.parts.iter().rfold(next, |next, part| self.node(part, next)),
            Shape::Alternatives => {
                let (last, others) = node.parts.split_last().expect("there are alternatives");
                others.iter().rfold(self.node(last, next), |second, part| {
                    let first = self.node(part, next);
                    self.add(Op::Split { first, second })
                })
            }
            Shape::Capture(group) => {
                let end = self.add(Op::Save { slot: 2 * group + 1, next });
                let next = self.node(&node.parts[0], end);
                self.add(Op::Save { slot: 2 * group, next })
            }
            Shape::Repeat { min, max, greedy } => self.repeat(&node.parts[0], min, max, greedy, next),
        }
    }

    fn repeat(&mut self, body: &Node, min: u32, max: Option<u32>, greedy: bool, next: Pc) -> Pc {
        let choice = |again| {
            if greedy { Op::Split { first: again, second: next } } else { Op::Split { first: next, second: again } }
        };
        let (tail, copies) = match max {
            Some(max) => {
                let optional = |rest, _| {
                    let again = self.node(body, rest);
                    self.add(choice(again))
                };
                ((min..max).fold(next, optional), min)
            }
            None => {
                let turn = self.add(Op::Match);
                let again = self.node(body, turn);
                self.0[turn as usize] = choice(again);
                match min {
                    // As `(x+)?`, or a pass that consumes nothing would lose to leaving the loop.
                    0 if body.may_be_empty => (self.add(choice(again)), 0),
                    0 => (turn, 0),
                    _ => (again, min - 1),
                }
            }
        };
        (0..copies).fold(tail, |next, _| self.node(body, next))
    }
}
