//! The `JSON` namespace.

mod layouts;
mod parse;
mod stringify;

use super::NoBlock;
use super::typing::{NoNames, Origin, conform};
use crate::value::*;
use crate::{error, fail};

const DEEPEST_NESTING: usize = 10_000;

members! { FUNCTIONS;
    /// Reads JSON text. A number is an int, of any size, unless it has a point or an exponent.
    ///
    ///     JSON.parse('{"id": 7, "price": 2.50, "note": null}') # => {id: 7, price: 2.5, note: nil}
    "parse" fn(_: (), text: &Str, _block: NoBlock) -> Value {
        parse::parse(text)
    }

    /// Reads JSON text and checks that it has the given type. Nothing is converted: `1` is not a float.
    ///
    ///     JSON.parse_as('{"id": 7}', { id: int, note?: string }) # => {id: 7}
    ///     JSON.parse_as("[1, 2]", array<int>) # => [1, 2]
    "parse_as" fn(_: (), text: &Str, type_: &Type, _block: NoBlock) -> Value {
        let mut value = parse::parse(text)?;
        if let Err(mismatch) = conform(&mut value, type_, &NoNames, Origin::Script)? {
            fail!("JSON.parse_as {mismatch}");
        }
        Ok(value)
    }

    /// Writes a value as compact JSON. Symbols and enum members become strings. `<`, `>` and `&` are escaped, so the
    /// text is safe inside an HTML page.
    ///
    ///     JSON.stringify([1, 2.5, nil, true]) # => "[1,2.5,null,true]"
    ///     JSON.stringify({ state: :paid }) # => "{\"state\":\"paid\"}"
    "stringify" fn(_: (), value: &Value, _block: NoBlock) -> Str {
        stringify::stringify(value)
    }
}

#[cold]
fn too_deep() -> Error {
    error!(Limit: "JSON may be nested {DEEPEST_NESTING} deep at most")
}

/// Which bytes can stand for themselves in a JSON string, given the printable ones that cannot.
const fn plain_bytes(special: &[u8], highest: u8) -> [bool; 256] {
    let (mut plain, mut at) = ([false; 256], b' ' as usize);
    while at <= highest as usize {
        plain[at] = true;
        at += 1;
    }
    at = 0;
    while at < special.len() {
        plain[special[at] as usize] = false;
        at += 1;
    }
    plain
}
