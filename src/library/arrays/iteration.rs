//! Running a block over the items.

use super::access::part;
use super::grouping::Pieces;
use super::{Size, kept};
use crate::library::sequence::{self, Kept, Sequence, gather};
use crate::library::{Block, Cx, NoBlock, OrNil, Promised, compare, later, promise};
use crate::quota;
use crate::value::*;

members! { ITERATION;
    /// Runs the block with each item. Gives the array.
    ///
    ///     total = 0; [4, 9].each { |n| total += n }; total # => 13
    "each" fn(items: &Array, block: Block) -> Promised<Array> {
        later(sequence::each(Sequence::of(items), block, items.clone().into()))
    }

    /// Runs the block with each item, last first. Gives the array.
    ///
    ///     seen = []; [4, 9].reverse_each { |n| seen << n }; seen # => [9, 4]
    "reverse_each" fn(items: &Array, block: Block) -> Promised<Array> {
        later(sequence::each(Sequence::backwards(items), block, items.clone().into()))
    }

    /// Runs the block with each item and its index. Gives the array.
    ///
    ///     seen = []; ["a", "b"].each_with_index { |item, i| seen << "#{i}#{item}" }; seen # => ["0a", "1b"]
    "each_with_index" fn(items: &Array, block: Block) -> Promised<Array> {
        later(sequence::with_index(items.clone(), block, Some(items.clone().into())))
    }

    /// Runs the block with `size` items at a time; the last piece may be shorter.
    ///
    ///     sums = []; [1, 2, 3].each_slice(2) { |piece| sums << piece.sum }; sums # => [3, 3]
    "each_slice" fn(items: Array, size: Size, block: Block) -> Promised<()> {
        later(each_piece(items, Pieces::Consecutive(size), block))
    }

    /// Runs the block with every `size` neighbouring items.
    ///
    ///     gaps = []; [1, 4, 9].each_cons(2) { |a, b| gaps << b - a }; gaps # => [3, 5]
    "each_cons" fn(items: Array, size: Size, block: Block) -> Promised<()> {
        later(each_piece(items, Pieces::Sliding(size), block))
    }

    /// Runs the block with each item, `passes` times over, or for ever.
    ///
    ///     seen = []; [1, 2].cycle(2) { |n| seen << n }; seen # => [1, 2, 1, 2]
    "cycle" async fn(items: Array, passes: Option<OrNil<i64>>, block: Block) -> () {
        let passes = if items.is_empty() { 0 } else { passes.and_then(|passes| passes.0).unwrap_or(i64::MAX) };
        for _ in 0..passes {
            for item in items.iter() {
                block.call(item.clone()).await;
            }
        }
        Ok(())
    }

    /// The block's result for each item.
    ///
    ///     [1, 2, 3].map { |n| n * 2 } # => [2, 4, 6]
    "map" fn(items: &Array, block: Block) -> Promised<Array> {
        later(sequence::map(Sequence::of(items), block))
    }

    /// The block's result for each item and its index.
    ///
    ///     ["a", "b"].map_with_index { |item, i| "#{i + 1}. #{item}" } # => ["1. a", "2. b"]
    "map_with_index" fn(items: Array, block: Block) -> Promised<Array> {
        later(sequence::with_index(items, block, None))
    }

    /// The block's results, with those that are arrays spliced in.
    ///
    ///     [1, 2].flat_map { |n| [n, -n] } # => [1, -1, 2, -2]
    "flat_map" | "collect_concat" fn(items: &Array, block: Block) -> Promised<Array> {
        gather(items, Some(block), Array::new()?, |results, _, result| match result.cast::<Array>() {
            Some(several) => results.extend_from_slice(several),
            None => results.push(result),
        })
    }

    /// The block's results, without nil and false.
    ///
    ///     [1, 2, 3].filter_map { |n| n * 10 if n.odd? } # => [10, 30]
    "filter_map" fn(items: &Array, block: Block) -> Promised<Array> {
        gather(items, Some(block), Array::new()?, |results, _, result| {
            if result.is_truthy() { results.push(result) } else { Ok(()) }
        })
    }

    /// The items that the block accepts.
    ///
    ///     [4, 9, 2].select { |n| n > 3 } # => [4, 9]
    "select" fn(items: &Array, block: Block) -> Promised<Array> {
        later(sequence::filter(Sequence::of(items), block, true, Kept::Given))
    }

    /// The items that the block does not accept.
    ///
    ///     [4, 9, 2].reject { |n| n > 3 } # => [2]
    "reject" fn(items: &Array, block: Block) -> Promised<Array> {
        later(sequence::filter(Sequence::of(items), block, false, Kept::Given))
    }

    /// The items that are not nil.
    ///
    ///     [1, nil, false].compact # => [1, false]
    "compact" fn(items: &Array, _block: NoBlock) -> Array {
        kept(items, &mut |item| Ok(!item.is_nil()))
    }

    /// The items before the first one that the block does not accept.
    ///
    ///     [1, 2, 9, 3].take_while { |n| n < 5 } # => [1, 2]
    "take_while" fn(items: Array, block: Block) -> Promised<Array> {
        later(cut_at_refusal(items, block, |items, cut| part(items, 0..cut)))
    }

    /// The items from the first one that the block does not accept.
    ///
    ///     [1, 2, 9, 3].drop_while { |n| n < 5 } # => [9, 3]
    "drop_while" fn(items: Array, block: Block) -> Promised<Array> {
        later(cut_at_refusal(items, block, |items, cut| part(items, cut..items.len())))
    }

    /// The items that match a pattern as `when` would, or the block's result for each of them.
    ///
    ///     ["tea", "milk", 5].grep(/ea/) # => ["tea"]
    ///     [1, 20, 3].grep(1..5) { |n| n * 2 } # => [2, 6]
    "grep" fn(items: &Array, pattern: &Value, cx: &Cx, block: Option<Block>) -> Promised<Array> {
        grep(cx, items, pattern, true, block)
    }

    /// The items that do not match a pattern, or the block's result for each of them.
    ///
    ///     [1, 20, 3].grep_v(1..5) # => [20]
    "grep_v" fn(items: &Array, pattern: &Value, cx: &Cx, block: Option<Block>) -> Promised<Array> {
        grep(cx, items, pattern, false, block)
    }
}

async fn each_piece(items: Array, pieces: Pieces, block: Block) -> Result<()> {
    for position in 0..pieces.count(&items) {
        quota::charge(1)?;
        block.call(pieces.get(&items, position)?).await;
    }
    Ok(())
}

async fn cut_at_refusal(items: Array, block: Block, side: fn(&Array, usize) -> Result<Array>) -> Result<Array> {
    let mut cut = 0;
    while cut < items.len() && block.call(items[cut].clone()).await.is_truthy() {
        cut += 1;
    }
    side(&items, cut)
}

fn grep(cx: &Cx, items: &Array, pattern: &Value, wanted: bool, block: Option<Block>) -> Result<Promised<Array>> {
    let found = kept(items, &mut |item| Ok(compare::case_equal(cx, pattern, item)? == wanted))?;
    match block {
        Some(block) => later(sequence::map(Sequence::of(&found), block)),
        None => promise(found),
    }
}
