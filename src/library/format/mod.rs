//! `format`, `sprintf` and `String#%`.

mod directive;
mod float;
mod int;
mod text;

use directive::Directive;

use super::render::with_own_texts;
use super::{Cx, NoBlock, Promised, promise, strings};
use crate::value::*;
use crate::{fail, quota};

members! { FUNCTIONS;
    /// Fills in a template. Each directive is `%[N$][flags][width][.precision]verb`, and `%%` is a percent sign.
    /// Every value must be used. `template % values` does the same.
    ///
    /// | Verb | Writes |
    /// |---|---|
    /// | `s` `v` | the text form of anything; the precision is the most characters |
    /// | `q` | the text form, quoted and escaped |
    /// | `d` `b` `o` `O` `x` `X` | an int in base 10, 2, 8 or 16; the precision is the fewest digits |
    /// | `f` `e` `g` | a number with a fixed point, with an exponent, or in whichever suits its size |
    /// | `c` `U` | a code point, as a character or as `U+0041` |
    /// | `t` | a bool |
    ///
    /// The flags are `-` to align left, `0` to pad with zeros, `+` or a space to mark positive numbers, and `#` to
    /// show the base or keep the point. `N$` picks the Nth value.
    ///
    ///     format("%-6s|%6.2f|%03d", "fig", 2.5, 7) # => "fig   |  2.50|007"
    ///     format("%2$s, %1$s", "Ines", "Okafor") # => "Okafor, Ines"
    "format" | "sprintf" fn(_: (), template: Str, values: &[Value], _block: NoBlock) -> Promised<Str> {
        promise(format(template, values)?)
    }
}

/// `template % operand`. The result may be `Value::DEFERRED`.
pub fn percent(_cx: &Cx, template: &Str, operand: &Value) -> Result<Value> {
    format(template.clone(), operand.cast::<Array>().map_or(std::slice::from_ref(operand), |values| values))
}

fn format(template: Str, values: &[Value]) -> Result<Value> {
    with_own_texts(values, move |values| Ok(fill(&template, values)?.into()))
}

fn fill(template: &[u8], values: &[Value]) -> Result<Str> {
    strings::charge_scan(template.len())?;
    let mut out = TextBuf::new();
    let (mut rest, mut next, mut used) = (template, 0, 0);
    while let Some(percent) = rest.iter().position(|byte| *byte == b'%') {
        quota::charge(2)?;
        out.push(&rest[..percent])?;
        let directive = Directive::parse(&rest[percent..])?;
        rest = &rest[percent + directive.source.len()..];
        if directive.verb == b'%' {
            out.push_byte(b'%')?;
            continue;
        }
        let position = directive.position.unwrap_or(next);
        let Some(value) = values.get(position) else {
            fail!("format has no value for {directive}: it was given {}", count_of_values(values.len()));
        };
        write_value(&mut out, &directive, value)?;
        next = position + 1;
        used = used.max(next);
    }
    if used < values.len() {
        fail!("format was given {}, but its template uses {used}; each needs a `%s`", count_of_values(values.len()));
    }
    out.push(rest)?;
    out.finish()
}

fn count_of_values(count: usize) -> String {
    format!("{count} value{}", if count == 1 { "" } else { "s" })
}

fn write_value(out: &mut TextBuf, directive: &Directive, value: &Value) -> Result<()> {
    let start = out.len();
    match (directive.verb.to_ascii_lowercase(), value.view()) {
        (b's' | b'v', _) | (b't', View::Bool(_)) => text::write(out, directive, value),
        (b't', _) => Err(directive.misfit("a bool", value)),
        (b'q', _) => text::write_quoted(out, directive, value),
        (b'c' | b'u', _) => text::write_code_point(out, directive, value),
        (b'x', View::String(bytes)) => text::write_bytes(out, directive, bytes),
        (b'x', View::Symbol(bytes)) => text::write_bytes(out, directive, bytes),
        (b'x', View::Float(_)) | (b'e' | b'f' | b'g', _) => float::write(out, directive, value),
        _ => int::write(out, directive, value),
    }?;
    let is_word = value.as_f64().is_some_and(|float| !float.is_finite());
    if matches!(directive.verb, b'X' | b'E' | b'G') && !is_word {
        out[start..].make_ascii_uppercase();
    }
    Ok(())
}
