//! Writes arrays and hashes of any depth, without recursion.

use crate::quota;
use crate::value::*;

/// A way of spelling data that puts arrays in `[]` and hashes in `{}`.
pub trait Notation {
    const SEPARATOR: &str;

    /// Writes a key, and what comes between it and its value.
    fn write_key(&self, out: &mut TextBuf, key: &Str) -> Result<()>;

    /// Writes `item`, which lies inside `depth` collections, or gives the array or hash to write in its place.
    fn write_item(&self, out: &mut TextBuf, item: &Value, depth: usize) -> Result<Option<Value>>;
}

/// Pays for every visit to an element, so data that shares its parts costs as much as the tree it spells.
pub fn write_nested<N: Notation>(out: &mut TextBuf, notation: &N, root: &Value) -> Result<()> {
    let Some(root) = notation.write_item(out, root, 0)? else { return Ok(()) };
    let mut current = Cursor::open(out, root)?;
    let mut outer = Buffer::new();
    loop {
        let separated = current.next > 0;
        let Some((key, item)) = current.advance() else {
            out.push_byte(if current.collection.cast::<Array>().is_some() { b']' } else { b'}' })?;
            let Some(resumed) = outer.pop() else { return Ok(()) };
            current = resumed;
            continue;
        };
        if separated {
            N::SEPARATOR.bytes().try_for_each(|byte| out.push_byte(byte))?;
        }
        if let Some(key) = key {
            notation.write_key(out, key)?;
        }
        if let Some(inner) = notation.write_item(out, item, outer.len() + 1)? {
            outer.push(std::mem::replace(&mut current, Cursor::open(out, inner)?))?;
        }
    }
}

struct Cursor {
    collection: Value,
    next: u32,
}

impl Cursor {
    #[inline]
    fn open(out: &mut TextBuf, collection: Value) -> Result<Self> {
        let (bracket, parts) = match collection.cast::<Array>() {
            Some(items) => (b'[', items.len()),
            None => (b'{', 2 * collection.cast::<Hash>().map_or(0, Hash::len)),
        };
        quota::charge_items(parts)?;
        out.push_byte(bracket)?;
        Ok(Self { collection, next: 0 })
    }

    #[inline(always)]
    fn advance(&mut self) -> Option<(Option<&Str>, &Value)> {
        if let Some(items) = self.collection.cast::<Array>() {
            let item = items.get(self.next as usize)?;
            self.next += 1;
            return Some((None, item));
        }
        let (slot, key, value) = self.collection.cast::<Hash>()?.entry_from(self.next as usize)?;
        self.next = slot as u32 + 1;
        Some((Some(key), value))
    }
}
