//! Stable sorting. What is sorted is a list of positions, so that no value moves until the order is known.
//!
//! Numbers and strings are first given a *rank*, an integer that orders as they do, and sorted by its digits with no
//! comparison at all. Everything else, and strings that share a rank, go through a merge sort.

use crate::library::compare::sort_order;
use crate::library::numbers::EXACT_IN_FLOAT;
use crate::quota;
use crate::value::*;

/// The positions of `keys`, in the order that sorts them.
pub fn sorted_positions(keys: &[Value]) -> Result<Buffer<u32>> {
    quota::charge_items(keys.len())?;
    let mut positions = first_positions(keys.len())?;
    if let Some(ranks) = ranks(keys, int_rank)?.map_or_else(|| ranks(keys, float_rank), |ranks| Ok(Some(ranks)))? {
        sort_by_rank(&mut positions, &ranks)?;
    } else if let Some(ranks) = string_ranks(keys)? {
        sort_by_rank(&mut positions, &ranks)?;
        for tied in positions.chunk_by_mut(|left, right| ranks[*left as usize] == ranks[*right as usize]) {
            let first = &keys[tied[0] as usize];
            let is_one_short_string = first.is_atom() && tied.iter().all(|at| keys[*at as usize].is(first));
            if !is_one_short_string {
                sort_by_comparing(tied, keys)?;
            }
        }
    } else {
        sort_by_comparing(&mut positions, keys)?;
    }
    Ok(positions)
}

pub(super) fn first_positions(count: usize) -> Result<Buffer<u32>> {
    let mut positions = Buffer::filled(0, count)?;
    positions.iter_mut().zip(0..).for_each(|(slot, position)| *slot = position);
    Ok(positions)
}

/// The rank of every key, if each has one.
#[inline(always)]
fn ranks(keys: &[Value], rank: impl Fn(&Value) -> Option<u64>) -> Result<Option<Buffer<u64>>> {
    if keys.first().and_then(&rank).is_none() {
        return Ok(None);
    }
    let mut ranks = Buffer::filled(0, keys.len())?;
    let all_ranked = ranks.iter_mut().zip(keys).try_for_each(|(slot, key)| rank(key).map(|rank| *slot = rank));
    Ok(all_ranked.map(|()| ranks))
}

const SIGN: u64 = 1 << 63;

fn int_rank(key: &Value) -> Option<u64> {
    key.is_small_int().then(|| key.small_int() as u64 ^ SIGN)
}

/// For floats, and the ints that a float can hold.
fn float_rank(key: &Value) -> Option<u64> {
    let float = match key.is_small_int() {
        true => (key.small_int().unsigned_abs() <= EXACT_IN_FLOAT).then(|| key.small_int() as f64)?,
        false => key.as_f64().filter(|float| !float.is_nan())?,
    };
    // Adding zero makes -0.0 tie with 0.0.
    let bits = (float + 0.0).to_bits();
    Some(if bits & SIGN == 0 { bits | SIGN } else { !bits })
}

/// A string's rank is its first eight bytes, after the start that all have in common, as dates and ids do.
fn string_ranks(keys: &[Value]) -> Result<Option<Buffer<u64>>> {
    const LONGEST_COMMON: usize = 32;
    let Some(first) = keys.first().and_then(Value::cast::<Str>) else { return Ok(None) };
    let common = keys.iter().filter_map(Value::cast::<Str>).fold(LONGEST_COMMON, |common, text| {
        text.iter().zip(first.iter()).take(common).take_while(|(left, right)| left == right).count()
    });
    ranks(keys, |key| {
        let bytes = key.cast::<Str>()?[common..].iter().zip((0..8).rev());
        Some(bytes.fold(0, |rank, (byte, place)| rank | u64::from(*byte) << (8 * place)))
    })
}

/// A least-significant-digit radix sort, over just the bits in which the ranks differ.
fn sort_by_rank(positions: &mut Buffer<u32>, ranks: &[u64]) -> Result<()> {
    const MOST_BY_INSERTION: usize = 24;
    if ranks.len() <= MOST_BY_INSERTION {
        for (next, rank) in ranks.iter().enumerate() {
            let mut at = next;
            while at > 0 && ranks[positions[at - 1] as usize] > *rank {
                positions[at] = positions[at - 1];
                at -= 1;
            }
            positions[at] = next as u32;
        }
        return Ok(());
    }
    let (least, most) = ranks.iter().fold((u64::MAX, 0), |(least, most), rank| (least.min(*rank), most.max(*rank)));
    let Some(bits) = (most - least).checked_ilog2().map(|highest| highest + 1) else { return Ok(()) };
    let passes = bits.div_ceil(ranks.len().ilog2().clamp(6, 11));
    let width = bits.div_ceil(passes);
    let (mut starts, mut spare) = (Buffer::filled(0u32, 1 << width)?, Buffer::filled(0, ranks.len())?);
    for pass in 0..passes {
        quota::charge_items(ranks.len() / 3)?;
        let digit = |rank: u64| ((rank - least) >> (pass * width)) as usize & ((1 << width) - 1);
        let (starts, sorted) = (&mut *starts, &mut *spare);
        starts.fill(0);
        ranks.iter().for_each(|rank| starts[digit(*rank)] += 1);
        starts.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        for position in positions.iter() {
            let start = &mut starts[digit(ranks[*position as usize])];
            sorted[*start as usize] = *position;
            *start += 1;
        }
        std::mem::swap(positions, &mut spare);
    }
    Ok(())
}

fn sort_by_comparing(positions: &mut [u32], keys: &[Value]) -> Result<()> {
    if positions.len() < 2 {
        return Ok(());
    }
    let mut sort = MergeSort::new(positions)?;
    while let Some((earlier, later)) = sort.question() {
        quota::charge(2)?;
        sort.answer(sort_order(&keys[later], &keys[earlier])?.is_lt());
    }
    positions.copy_from_slice(sort.sorted());
    Ok(())
}

/// A bottom-up merge sort that stops at each comparison, so that a block can make it.
///
/// Whatever the answers, it ends after the usual number of questions with each position present once.
pub(super) struct MergeSort {
    runs: Buffer<u32>,
    merged: Buffer<u32>,
    /// The length of the runs that this pass merges.
    width: usize,
    /// What is left of the two runs being merged.
    left: std::ops::Range<usize>,
    right: std::ops::Range<usize>,
}

impl MergeSort {
    pub fn new(positions: &[u32]) -> Result<Self> {
        let (mut runs, merged) = (Buffer::new(), Buffer::filled(0, positions.len())?);
        runs.extend_from_slice(positions)?;
        Ok(Self { runs, merged, width: 1, left: 0..0, right: 0..0 })
    }

    /// The next two positions to compare, the earlier one first; `None` when the sort is done.
    #[inline]
    pub fn question(&mut self) -> Option<(usize, usize)> {
        while self.left.is_empty() || self.right.is_empty() {
            self.start_next_merge()?;
        }
        Some((self.runs[self.left.start] as usize, self.runs[self.right.start] as usize))
    }

    #[inline]
    pub fn answer(&mut self, later_goes_first: bool) {
        let slot = self.merged_so_far();
        let run = if later_goes_first { &mut self.right } else { &mut self.left };
        self.merged[slot] = self.runs[run.start];
        run.start += 1;
    }

    pub fn sorted(&self) -> &[u32] {
        &self.runs
    }

    fn merged_so_far(&self) -> usize {
        self.right.start - self.left.len()
    }

    fn start_next_merge(&mut self) -> Option<()> {
        let rest = if self.left.is_empty() { self.right.clone() } else { self.left.clone() };
        for (slot, from) in (self.merged_so_far()..).zip(rest) {
            self.merged[slot] = self.runs[from];
        }
        let (count, mut start) = (self.runs.len(), self.right.end);
        if start == count {
            std::mem::swap(&mut self.runs, &mut self.merged);
            (self.width, start) = (self.width * 2, 0);
        }
        let middle = count.min(start + self.width);
        (self.left, self.right) = (start..middle, middle..count.min(middle + self.width));
        (self.width < count).then_some(())
    }
}
