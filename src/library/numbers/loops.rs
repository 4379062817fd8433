//! The members that count.

use super::{Integer, loop_bound};
use crate::fail;
use crate::library::sequence::{self, Counter};
use crate::library::{Block, FromValue, Promised, later};
use crate::value::*;

members! { LOOPS;
    /// Runs the block that many times, counting from 0. Gives the receiver.
    ///
    ///     seen = []; 3.times { |i| seen << i }; seen # => [0, 1, 2]
    "times" fn(int: &Value, block: Block) -> Promised<i64> {
        let count = loop_bound(Integer::expect(int, "times")?, "times")?;
        later(sequence::each(Counter::new(0, count.saturating_sub(1), 1).into(), block, int.clone()))
    }

    /// Runs the block with each int from the receiver up to `last`. Gives the receiver.
    ///
    ///     seen = []; 2.upto(4) { |i| seen << i }; seen # => [2, 3, 4]
    "upto" fn(int: &Value, last: Integer, block: Block) -> Promised<i64> {
        count("upto", int, last, 1, block)
    }

    /// Runs the block with each int from the receiver down to `last`. Gives the receiver.
    ///
    ///     seen = []; 3.downto(1) { |i| seen << i }; seen # => [3, 2, 1]
    "downto" fn(int: &Value, last: Integer, block: Block) -> Promised<i64> {
        count("downto", int, last, -1, block)
    }

    /// Runs the block from the receiver to `last`, in strides of `by`. Gives the receiver.
    ///
    ///     seen = []; 10.step(0, -4) { |i| seen << i }; seen # => [10, 6, 2]
    "step" fn(int: &Value, last: Integer, by: Option<Integer>, block: Block) -> Promised<i64> {
        match by.map_or(Ok(1), |by| loop_bound(by, "step"))? {
            0 => fail!("step cannot move by 0"),
            stride => count("step", int, last, stride, block),
        }
    }
}

fn count(member: &str, int: &Value, last: Integer, stride: i64, block: Block) -> Result<Promised<i64>> {
    let counter = Counter::new(loop_bound(Integer::expect(int, member)?, member)?, loop_bound(last, member)?, stride);
    later(sequence::each(counter.into(), block, int.clone()))
}
