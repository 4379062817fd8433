//! Combining the items into one value.

use crate::library::sequence::{self, Digest, Sequence};
use crate::library::task::{Request, request};
use crate::library::{Block, Described, FromValue, Key, defer, operators};
use crate::syntax::ast::BinaryOp;
use crate::value::*;
use crate::{fail, quota};

members! { FOLDING;
    /// Combines the items from the left, starting from `initial` or else from the first. Instead of a block it takes
    /// the name of an operator or a member.
    ///
    ///     [1, 2, 3].reduce(10) { |total, n| total + n } # => 16
    ///     [2, 3, 4].reduce(:*) # => 24
    ///     [{ a: 1 }, { b: 2 }].reduce({}, :merge) # => {a: 1, b: 2}
    "reduce" fn(items: &Array, initial: Option<Value>, operation: Option<Key>, block: Option<Block>) -> Value {
        match (initial, operation, block) {
            (initial, Some(Key(name)), _) => defer(reduce_by_name(items.clone(), initial, name)),
            (initial, None, Some(block)) => defer(sequence::reduce(Sequence::of(items), block, initial)),
            (Some(name), None, None) => {
                let Key(name) = Key::expect(&name, "the operation of a reduce without a block")?;
                defer(reduce_by_name(items.clone(), None, name))
            }
            (None, None, None) => fail!("reduce needs a block or an operator, as in `reduce(:+)`"),
        }
    }

    /// Adds the items, or the block's results, to `initial` or else to 0.
    ///
    ///     [1, 2, 3].sum # => 6
    ///     [{ qty: 2 }, { qty: 5 }].sum { |line| line[:qty] } # => 7
    ///     [money("1.50 USD"), money("2.00 USD")].sum(money("0.00 USD")).to_s # => "3.50 USD"
    "sum" fn(items: &Array, initial: Option<Value>, block: Option<Block>) -> Value {
        let mut sum = Sum(initial.unwrap_or(Value::small(0)));
        if block.is_some() {
            return sequence::digest(items, block, sum);
        }
        quota::charge_items(items.len())?;
        items.iter().try_for_each(|item| sum.add(item))?;
        Ok(sum.0)
    }
}

struct Sum(Value);

/// One step of `sum`.
pub fn add_to_sum(total: &mut Value, term: &Value) -> Result<()> {
    let mut sum = Sum(total.take());
    sum.add(term).map(|()| *total = sum.0)
}

impl Sum {
    #[inline]
    fn add(&mut self, term: &Value) -> Result<()> {
        if self.0.are_small_ints(term) {
            self.0 = Value::int(self.0.small_int() + term.small_int())?;
        } else if self.0.is_small_float() && term.is_small_float() {
            self.0 = Value::float(self.0.small_float() + term.small_float())?;
        } else {
            self.add_other(term)?;
        }
        Ok(())
    }

    fn add_other(&mut self, term: &Value) -> Result<()> {
        let advice = match (self.0.kind(), term.kind()) {
            (Kind::String, Kind::String) => None,
            (Kind::String, _) | (_, Kind::String) => Some("convert text with `.to_i` or `.to_f`, or use `join`"),
            (_, Kind::Nil) => Some("drop the nils first with `compact`, or give them a default with `|| 0`"),
            _ => None,
        };
        match advice {
            Some(advice) => fail!("sum cannot add {} to {}: {advice}", Described(term), Described(&self.0)),
            None => operators::accumulate(BinaryOp::Add, &mut self.0, term),
        }
    }
}

impl Digest for Sum {
    fn take(&mut self, _: &Value, term: Value) -> Result<()> {
        self.add(&term)
    }

    fn finish(&mut self) -> Result<Value> {
        Ok(self.0.take())
    }
}

async fn reduce_by_name(items: Array, initial: Option<Value>, name: Str) -> Result<Value> {
    use BinaryOp::*;
    let operators = [Add, Subtract, Multiply, Divide, Modulo, Power, Intersect, Append];
    let operator = operators.into_iter().find(|op| op.spelling().as_bytes() == &*name);
    let mut rest = items.iter();
    let mut total = initial.or_else(|| rest.next().cloned()).unwrap_or_default();
    for item in rest {
        quota::charge(1)?;
        let asked = match (operator, total.kind()) {
            // These two may run the script's own methods.
            (Some(op), Kind::Instance) | (Some(op @ Modulo), Kind::String) => {
                Request::Operate { op, left: total, right: item.clone() }
            }
            (Some(op), _) => {
                operators::accumulate(op, &mut total, item)?;
                continue;
            }
            (None, _) => Request::Call { receiver: total, name: name.clone(), args: Array::of([item.clone()])? },
        };
        total = request(asked).await;
    }
    Ok(total)
}
