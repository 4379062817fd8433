//! Arrays within arrays.

use super::access::WholeIndex;
use super::{all_arrays, generate};
use crate::library::hashes::key_of;
use crate::library::{FromValue, Index, OrNil, render};
use crate::value::*;
use crate::{fail, quota};

/// How many arrays deep `flatten` and `join` go.
const DEEPEST: usize = 1024;

members! { NESTING;
    /// The items, with nested arrays opened: all of them, or `depth` levels.
    ///
    ///     [1, [2, [3]]].flatten # => [1, 2, 3]
    ///     [1, [2, [3]]].flatten(1) # => [1, 2, [3]]
    "flatten" fn(items: &Array, depth: Option<OrNil<Index>>) -> Array {
        flatten(items, depth.and_then(|depth| depth.0).unwrap_or(Index(-1)))
    }

    /// The text of the items, with `separator` between them. Nested arrays are joined too.
    ///
    ///     ["a", 1, [2, 3]].join(", ") # => "a, 1, 2, 3"
    "join" fn(items: &Array, separator: Option<&Str>) -> Str {
        let (mut text, mut before) = (TextBuf::new(), &[][..]);
        walk(items, u64::MAX, true, &mut |leaf| {
            if !before.is_empty() {
                text.push(before)?;
            }
            before = separator.map_or(&[], |separator| separator);
            match leaf.cast::<Str>() {
                Some(piece) => text.push(piece),
                None if leaf.kind() == Kind::Array => Ok(()),
                None => render::write_text(&mut text, leaf),
            }
        })?;
        text.finish()
    }

    /// A row for each item, with the items at its position in the other arrays, or nil.
    ///
    ///     [1, 2].zip(["a", "b"], [true]) # => [[1, "a", true], [2, "b", nil]]
    "zip" fn(items: &Array, others: &[Value]) -> Array {
        let mut columns = Buffer::filled(&items[..], 1)?;
        columns.extend_from_slice(&all_arrays(others, "an argument of zip")?)?;
        rows(&columns, items.len())
    }

    /// Turns rows into columns. The items must be arrays of one size.
    ///
    ///     [[1, 2], [3, 4]].transpose # => [[1, 3], [2, 4]]
    "transpose" fn(items: &Array) -> Array {
        let columns = all_arrays(items, "a row of transpose")?;
        let size = columns.first().map_or(0, |first| first.len());
        if let Some(odd) = columns.iter().find(|column| column.len() != size) {
            fail!("transpose expects rows of one size, but found {size} and {}", odd.len());
        }
        rows(&columns, size)
    }
}

fn rows(columns: &[&[Value]], count: usize) -> Result<Array> {
    generate(count, &mut |row| {
        Ok(Array::from_exact(columns.iter().map(|column| column.get(row).cloned().unwrap_or_default()))?.into())
    })
}

/// A negative depth is every level.
pub fn flatten(items: &[Value], depth: Index) -> Result<Array> {
    let (mut flat, depth) = (Array::with_capacity(items.len())?, depth.0 as u64);
    walk(items, depth, false, &mut |leaf| flat.push(leaf.clone()))?;
    Ok(flat)
}

/// Visits what lies within `depth` levels of arrays. With `visits_empty`, an empty array is a leaf itself.
fn walk(items: &[Value], depth: u64, visits_empty: bool, visit: &mut dyn FnMut(&Value) -> Result<()>) -> Result<()> {
    quota::charge_items(items.len())?;
    let (mut rest, mut outer) = (items, Buffer::new());
    loop {
        let Some(item) = rest.split_off_first() else {
            let Some(resumed) = outer.pop() else { return Ok(()) };
            rest = resumed;
            continue;
        };
        match item.cast::<Array>().filter(|_| (outer.len() as u64) < depth) {
            Some(_) if outer.len() + 1 >= DEEPEST => fail!(Limit: "arrays are nested more than {DEEPEST} deep"),
            Some(inner) if !(visits_empty && inner.is_empty()) => {
                quota::charge_items(inner.len())?;
                outer.push(std::mem::replace(&mut rest, inner))?;
            }
            _ => visit(item)?,
        }
    }
}

/// Follows indexes and keys, for as long as they lead to arrays and hashes.
pub fn dig(mut reached: &Value, step: &Value, more: &[Value]) -> Result<Value> {
    quota::charge_items(more.len())?;
    for step in std::iter::once(step).chain(more) {
        let next = match reached.view() {
            View::Hash(hash) => hash.get(&key_of(step)?),
            View::Array(items) => {
                let WholeIndex(index) = WholeIndex::expect(step, "digging into an array")?;
                usize::try_from(index).ok().and_then(|position| items.get(position))
            }
            _ => None,
        };
        let Some(next) = next else { return Ok(Value::NIL) };
        reached = next;
    }
    Ok(reached.clone())
}
