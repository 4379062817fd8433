//! The functions that steer a script.

use super::{Block, Keyword, render};
use crate::value::*;

members! { CONTROL;
    /// Raises an `AssertionError` unless the condition is truthy. The message may be given either way.
    ///
    ///     assert(1 < 2) # => nil
    ///     begin; assert(false, "out of stock"); rescue AssertionError => e; e.message; end # => "out of stock"
    "assert" fn(_: (), condition: &Value, text: Option<&Value>, message: Keyword<&Value>) -> () {
        if condition.is_truthy() {
            return Ok(());
        }
        let message = text.or(message.0).map_or_else(|| Str::new("assertion failed"), render::text)?;
        Err(Error::raised(ErrorClass::Assertion, message))
    }

    /// Runs the block again and again, until `break` gives the loop its value.
    ///
    ///     n = 1; loop { n *= 2; break n if n > 100 } # => 128
    "loop" async fn(_: (), block: Block) -> Value {
        loop {
            block.call_with([]).await;
        }
    }
}
