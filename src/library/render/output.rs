//! The functions that write to the host.

use super::{with_own_texts, write_inspect, write_text};
use crate::library::{Cx, NoBlock, Promised, Stream, promise};
use crate::quota;
use crate::value::*;

members! { FUNCTIONS;
    /// Writes each value on a line of its own, or else one empty line. An instance is shown by its own `to_s`.
    ///
    ///     puts("Total:", 42) # => nil
    "puts" fn(_: (), cx: Cx, values: &[Value], _block: NoBlock) -> Promised<()> {
        let blank = [Value::NIL];
        write_texts(cx, Stream::Output, if values.is_empty() { &blank } else { values }, "\n")
    }

    /// Writes the values with nothing between or after them.
    ///
    ///     print("1", ", ", 2) # => nil
    "print" fn(_: (), cx: Cx, values: &[Value], _block: NoBlock) -> Promised<()> {
        write_texts(cx, Stream::Output, values, "")
    }

    /// Writes each value on a line of its own, to the error stream.
    ///
    ///     warn("stock is low") # => nil
    "warn" fn(_: (), cx: Cx, values: &[Value], _block: NoBlock) -> Promised<()> {
        write_texts(cx, Stream::Error, values, "\n")
    }

    /// Writes each value's `inspect` form on a line of its own, and gives the value back: several as an array.
    ///
    ///     p("a") + "b" # => "ab"
    ///     p(1, :two) # => [1, :two]
    "p" fn(_: (), cx: &Cx, values: &[Value], _block: NoBlock) -> Value {
        quota::charge_items(values.len())?;
        write_each(cx, Stream::Output, values, write_inspect, "\n")?;
        Ok(match values {
            [] => Value::NIL,
            [only] => only.clone(),
            _ => Array::from_slice(values)?.into(),
        })
    }
}

fn write_texts(cx: Cx, stream: Stream, values: &[Value], ending: &'static str) -> Result<Promised<()>> {
    let finish = move |values: &[Value]| write_each(&cx, stream, values, write_text, ending).map(|()| Value::NIL);
    promise(with_own_texts(values, finish)?)
}

type Write = fn(&mut TextBuf, &Value) -> Result<()>;

fn write_each(cx: &Cx, stream: Stream, values: &[Value], write: Write, ending: &str) -> Result<()> {
    let mut line = TextBuf::new();
    for value in values {
        quota::charge(2)?;
        line.truncate(0);
        line.reserve(value.cast::<Str>().map_or(0, |text| (text.len() + ending.len()) as u64))?;
        write(&mut line, value)?;
        line.push(ending)?;
        quota::charge_bytes(line.len())?;
        cx.host().write(stream, &line)?;
    }
    Ok(())
}
