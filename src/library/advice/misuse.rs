//! What to write instead, when a thing that exists is used as another language would use it.

use crate::library::{Member, hashes};
use crate::syntax::ast::BinaryOp;
use crate::value::Kind;

/// For a call with the wrong number of arguments, or with or without a block.
pub fn for_call(member: &Member, count: usize, has_block: bool) -> Option<&'static str> {
    if std::ptr::eq(member, &hashes::NAMESPACE[0]) {
        return Some("a hash has no default value; count with `counts[key] = counts.fetch(key, 0) + 1`");
    }
    Some(match (member.name(), count, has_block) {
        ("each_with_index" | "map" | "each", 0, false) => {
            "nothing can be chained onto it instead; for an index, use `map_with_index { |item, i| … }`"
        }
        ("times", 0, false) => "nothing can be chained onto it instead; for an array, write `(0...count).map { … }`",
        ("each_slice", 1, false) => "for an array of the pieces, use `chunk(size)`",
        ("each_cons", 1, false) => "for an array of the pieces, use `window(size)`",
        ("min" | "max", 0, true) => "use `min_by` or `max_by`",
        ("min" | "max" | "min_by" | "max_by", 1, _) => "for several, sort and then take `first(n)` or `last(n)`",
        ("to_s", 1, false) => "for another base, write `format(\"%x\", number)`",
        _ => return None,
    })
}

/// For an operator that has no meaning for these kinds. It may be empty.
pub fn for_operands(op: BinaryOp, left: Kind, right: Kind) -> &'static str {
    use BinaryOp::*;
    use Kind::{Array, Bool, Duration, Float, Hash, Instance, Int, Money, Nil, String, Time};
    let orders = matches!(op, Less | LessOrEqual | Greater | GreaterOrEqual);
    match (left, op, right) {
        (_, Match | NotMatch, _) => "it takes a string and a regex",
        (String, Add, Nil | Array | Hash | Instance) | (Nil, Add, String) => {
            "use interpolation, as in \"total: #{value}\", which takes any value"
        }
        (Nil, Append, _) => "the left side is nil; start it as an array, as in `groups[key] ||= []`",
        (Nil, ..) => "the left side is nil; give it a default, as in `(value || 0)` or `fetch(key, 0)`",
        (.., Nil) => "the right side is nil; give it a default, as in `(value || 0)` or `fetch(key, 0)`",
        (Instance, ..) => "its class does not define that operator",
        (Money, _, Money) if orders => "their currencies differ",
        (Money, _, Int | Float) | (Int | Float, _, Money) => "make the number an amount, as in `money(\"5.00 USD\")`",
        (Duration, _, Int | Float) | (Int | Float, _, Duration) if orders => "compare seconds, as in `2.days.to_i`",
        (Time, _, String) | (String, _, Time) | (String, Subtract, Duration) => {
            "read the text with `Time.parse`; the current time is `Time.now`"
        }
        (String, Append, _) => "strings do not change; write `text += more`",
        (Int, Multiply, String) => "to repeat a string, put it on the left",
        (String, _, Int | Float) | (Int | Float, _, String) => "convert the text first with `.to_i` or `.to_f`",
        (Array, Multiply, String) => "use `join`",
        (Array, Multiply, _) => "to repeat a value, write `[].fill(value, 0, count)`",
        (Array, Add | Subtract, _) => "put the item in brackets, as in `list + [item]`",
        (Array, _, Array) if orders => "compare arrays with `<=>`",
        (Hash, Add | Append, _) => "use `merge`",
        (Bool, Intersect, _) => "write `&&`",
        (Bool, ..) if orders => "comparisons do not chain; write `low < x && x < high`",
        (Int, Append | Intersect, Int) => "there is no bit arithmetic; use `*`, `/` and `%` with powers of two",
        _ => "",
    }
}
