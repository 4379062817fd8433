//! Running a block over the items of an array or the ints of a range.
//!
//! Each task here serves several members, so that its state machine is compiled once.

use super::{Block, Promised, promise, task};
use crate::quota;
use crate::value::*;

/// Ints a fixed stride apart.
#[derive(Clone, Copy)]
pub struct Counter {
    next: i64,
    stride: i64,
    /// Saturates, at a count that no run can reach.
    left: u64,
}

impl Counter {
    pub const EMPTY: Self = Self { next: 0, stride: 1, left: 0 };

    /// From `first` for as long as `last` is not passed. The stride is not 0.
    pub fn new(first: i64, last: i64, stride: i64) -> Self {
        let passed = if stride > 0 { first > last } else { first < last };
        let left = if passed { 0 } else { (first.abs_diff(last) / stride.unsigned_abs()).saturating_add(1) };
        Self { next: first, stride, left }
    }

    pub fn left(&self) -> u64 {
        self.left
    }
}

impl Iterator for Counter {
    type Item = i64;

    #[inline]
    fn next(&mut self) -> Option<i64> {
        self.left = self.left.checked_sub(1)?;
        let int = self.next;
        self.next = int.wrapping_add(self.stride);
        Some(int)
    }
}

/// The items that an array had when the walk began, or the ints of a counter.
pub struct Sequence {
    /// Without an array, the ints themselves are the items.
    items: Option<Array>,
    positions: Counter,
}

impl From<Counter> for Sequence {
    fn from(positions: Counter) -> Self {
        Self { items: None, positions }
    }
}

impl Sequence {
    pub fn of(items: &Array) -> Self {
        Self { items: Some(items.clone()), positions: Counter { next: 0, stride: 1, left: items.len() as u64 } }
    }

    pub fn backwards(items: &Array) -> Self {
        Self { items: Some(items.clone()), positions: Counter::new(items.len() as i64 - 1, 0, -1) }
    }

    /// The position of the item that `next` gave last.
    fn position(&self) -> i64 {
        self.positions.next.wrapping_sub(self.positions.stride)
    }

    #[inline(always)]
    fn next(&mut self) -> Result<Option<Value>> {
        let Some(position) = self.positions.next() else { return Ok(None) };
        match &self.items {
            Some(items) => Ok(items.get(position as usize).cloned()),
            None => Value::int(position).map(Some),
        }
    }

    /// An array for a result from each item. A block may break out of a vast range, so that has to grow as it goes.
    fn results(&self) -> Result<Array> {
        const MOST_AHEAD: u64 = 1 << 12;
        let left = self.positions.left;
        Array::with_room_for(if self.items.is_some() { left } else { left.min(MOST_AHEAD) })
    }
}

pub async fn each(mut items: Sequence, block: Block, receiver: Value) -> Result<Value> {
    while let Some(item) = items.next()? {
        block.call(item).await;
    }
    Ok(receiver)
}

pub async fn map(mut items: Sequence, block: Block) -> Result<Array> {
    let mut results = items.results()?;
    while let Some(item) = items.next()? {
        results.push(block.call(item).await)?;
    }
    Ok(results)
}

/// Runs the block with each item and its index. Gives `receiver` if there is one, and otherwise the results.
pub async fn with_index(items: Array, block: Block, receiver: Option<Value>) -> Result<Value> {
    let mut results = Array::with_capacity(if receiver.is_some() { 0 } else { items.len() })?;
    for (index, item) in items.iter().enumerate() {
        let result = block.call_with([item.clone(), index.into()]).await;
        if receiver.is_none() {
            results.push(result)?;
        }
    }
    Ok(receiver.unwrap_or(results.into()))
}

/// What becomes of the items that pass a filter.
#[derive(Clone, Copy, PartialEq)]
pub enum Kept {
    Given,
    /// They replace the receiver too.
    Written,
}

/// The items whose result is as truthy as `wanted`.
pub async fn filter(mut items: Sequence, block: Block, wanted: bool, kept_are: Kept) -> Result<Array> {
    let mut kept = Array::new()?;
    while let Some(item) = items.next()? {
        if block.call(item.clone()).await.is_truthy() == wanted {
            kept.push(item)?;
        }
    }
    if kept_are == Kept::Written {
        task::write_back(kept.clone());
    }
    Ok(kept)
}

/// What a search gives.
#[derive(Clone, Copy)]
pub enum Search {
    Item,
    Position,
    Count,
    Any,
    All,
    None,
    One,
}

/// Runs the block until the answer is known.
pub async fn search(mut items: Sequence, block: Block, search: Search) -> Result<Value> {
    let mut hits = 0;
    while let Some(item) = items.next()? {
        if block.call(item.clone()).await.is_truthy() == search.seeks() {
            hits += 1;
            match search {
                Search::Item => return Ok(item),
                Search::Position => return Value::int(items.position()),
                _ if search.is_settled_by(hits) => break,
                _ => {}
            }
        }
    }
    Ok(search.answer(hits))
}

impl Search {
    /// Whether a hit is an item that passes the test, or one that fails it.
    pub fn seeks(self) -> bool {
        !matches!(self, Self::All)
    }

    pub fn is_settled_by(self, hits: i64) -> bool {
        match self {
            Self::Count => false,
            Self::One => hits > 1,
            _ => true,
        }
    }

    pub fn answer(self, hits: i64) -> Value {
        match self {
            Self::Item | Self::Position => Value::NIL,
            Self::Count => Value::small(hits),
            Self::Any | Self::One => (hits == 1).into(),
            Self::All | Self::None => (hits == 0).into(),
        }
    }
}

/// The total is moved into the block, so that the block can grow it in place.
pub async fn reduce(mut items: Sequence, block: Block, initial: Option<Value>) -> Result<Value> {
    let Some(mut total) = initial.map_or_else(|| items.next(), |initial| Ok(Some(initial)))? else {
        return Ok(Value::NIL);
    };
    while let Some(item) = items.next()? {
        total = block.call_with([total, item]).await;
    }
    Ok(total)
}

/// Defers to one run of the block: how a lookup asks what to give for something that is missing.
pub fn ask(block: Block, argument: Value) -> Result<Value> {
    task::defer(async move { Ok(block.call(argument).await) })
}

/// Gives `digest` each item, along with the block's result for it. Without a block, each item is its own result.
#[inline(always)]
pub fn digest(items: &Array, block: Option<Block>, digest: impl Digest) -> Result<Value> {
    digest_boxed(items, block, Box::new(digest))
}

fn digest_boxed(items: &Array, block: Option<Block>, mut digest: Box<dyn Digest>) -> Result<Value> {
    let Some(block) = block else {
        quota::charge_items(items.len())?;
        items.iter().try_for_each(|item| digest.take(item, item.clone()))?;
        return digest.finish();
    };
    let (items, paid) = (items.clone(), Reservation::new(size_of_val(&*digest) as u64)?);
    task::defer(async move {
        let _paid = paid;
        for item in items.iter() {
            digest.take(item, block.call(item.clone()).await)?;
        }
        digest.finish()
    })
}

/// What a member makes of a block's results. The members that have one share a single task.
pub trait Digest: 'static {
    fn take(&mut self, item: &Value, result: Value) -> Result<()>;

    fn finish(&mut self) -> Result<Value>;
}

/// As `digest`, for the usual case: `take` adds to one value, which is then the answer.
pub fn gather<T: Typed + 'static>(
    items: &Array,
    block: Option<Block>,
    gathered: T,
    take: impl FnMut(&mut T, &Value, Value) -> Result<()> + 'static,
) -> Result<Promised<T>> {
    struct Gathering<T, F>(T, F);

    impl<T: Typed + 'static, F: FnMut(&mut T, &Value, Value) -> Result<()> + 'static> Digest for Gathering<T, F> {
        fn take(&mut self, item: &Value, result: Value) -> Result<()> {
            (self.1)(&mut self.0, item, result)
        }

        fn finish(&mut self) -> Result<Value> {
            Ok(self.0.clone().into())
        }
    }
    promise(digest(items, block, Gathering(gathered, take))?)
}
