//! Answers that take no more than a glance: no step, no allocation and no error. `None` leaves it to the general form.

use crate::syntax::ast::BinaryOp;
use crate::value::*;

/// The item that a small int picks, counting from the start.
#[inline(always)]
fn pick<'a, T>(items: &'a [T], index: &Value) -> Option<&'a T> {
    let is_inside = index.is_small_int() && (index.small_int() as u64) < items.len() as u64;
    if is_inside { Some(&items[index.small_int() as usize]) } else { None }
}

#[inline(always)]
pub(super) fn item_at<'a>(array: &'a Value, index: &Value) -> Option<&'a Value> {
    pick(array.cast::<Array>()?, index)
}

#[inline(always)]
pub(super) fn entry_at<'a>(hash: &'a Value, key: &Value) -> Option<(&'a Hash, usize)> {
    let hash = hash.cast::<Hash>()?;
    Some((hash, hash.evident_slot_of(&*key.borrow_key()?)?))
}

#[inline(always)]
pub(super) fn char_at(text: &Value, index: &Value) -> Option<Str> {
    let byte = *pick(text.cast::<Str>()?.as_known_ascii()?, index)?;
    if byte.is_ascii() { Some(Str::from_ascii(byte)) } else { None }
}

#[inline(never)]
pub(super) fn compare(op: BinaryOp, a: &Value, b: &Value) -> Option<bool> {
    use BinaryOp::*;
    match op {
        Equal | NotEqual => Some(a.is_plainly_equal(b)? == (op == Equal)),
        Less | GreaterOrEqual => Some(a.is_plainly_less(b)? == (op == Less)),
        Greater | LessOrEqual => Some(b.is_plainly_less(a)? == (op == Greater)),
        CaseEqual => match *a.get()? {
            Range { start: Some(start), end: Some(end), exclusive } if start <= end && b.is_small_int() => {
                Some(start <= b.small_int() && (b.small_int() < end || (b.small_int() == end && !exclusive)))
            }
            _ => None,
        },
        _ => None,
    }
}
