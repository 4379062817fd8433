//! The objects that read as a hash of their fields: rescued errors, match data and namespaces.

use super::{Owner, hashes, regex};
use crate::value::*;
use crate::{fail, quota};

members! { ERROR;
    /// What went wrong.
    ///
    ///     begin; raise "no stock"; rescue => e; e.message; end # => "no stock"
    "message" | "to_s" fn(error: &Failure) -> Str {
        Ok(error.message.clone())
    }

    /// The name of the error's class.
    ///
    ///     begin; 1 / 0; rescue => e; e.type; end # => "ZeroDivisionError"
    "type" | "class" fn(error: &Failure) -> Str {
        Str::new(error.class.name())
    }

    /// A line for each call that was under way, innermost first.
    ///
    ///     begin; raise "no stock"; rescue => e; e.backtrace.size; end # => 1
    "backtrace" fn(error: &Failure) -> Array {
        backtrace(error)
    }

    /// The source around the place where the error was raised.
    ///
    ///     begin; 1 / 0; rescue => e; e.code_frame.include?("1 / 0"); end # => true
    "code_frame" fn(error: &Failure) -> Str {
        code_frame(error)
    }
}

/// The fields of a rescued error, match data or namespace, sorted by name.
pub fn fields(value: &Value) -> Result<Option<Hash>> {
    const ERROR_FIELDS: [&str; 6] = ["backtrace", "class", "code_frame", "message", "to_s", "type"];
    Ok(Some(match value.view() {
        View::Match(found) => regex::fields(found)?,
        View::Namespace(namespace) => namespace_fields(namespace)?,
        View::Error(error) => {
            let mut fields = Hash::with_capacity(ERROR_FIELDS.len())?;
            for name in ERROR_FIELDS {
                fields.add(Str::new(name)?, error_field(error, name.as_bytes())?)?;
            }
            fields
        }
        _ => return Ok(None),
    }))
}

/// `error[name]`, which builds no other field.
pub(super) fn error_field(error: &Failure, name: &[u8]) -> Result<Value> {
    Ok(match name {
        b"message" | b"to_s" => error.message.clone().into(),
        b"type" | b"class" => Str::new(error.class.name())?.into(),
        b"backtrace" => backtrace(error)?.into(),
        b"code_frame" => code_frame(error)?.into(),
        _ => Value::NIL,
    })
}

/// The steps that it takes to find a frame's line and column, and word them.
const FRAME_PRICE: usize = 32;

fn backtrace(error: &Failure) -> Result<Array> {
    let Some(trace) = &error.trace else { return Array::new() };
    Array::collect((0..trace.depth()).map(|index| {
        quota::charge_items(FRAME_PRICE)?;
        let Location { function, file, line, column } = trace.frame(index);
        let (file, separator) = file.as_deref().map_or(("", ""), |file| (file, ":"));
        let mut text = TextBuf::new();
        write!(text, "{file}{separator}{line}:{column}:in `{function}`")?;
        Ok(text.finish()?.into())
    }))
}

fn code_frame(error: &Failure) -> Result<Str> {
    quota::charge_items(4 * FRAME_PRICE)?;
    Str::new(error.trace.as_ref().map(|trace| trace.code_frame()).unwrap_or_default())
}

/// `namespace[name]`: an enum or data, since functions are not values.
pub(super) fn namespace_entry(namespace: &Namespace, name: &Str) -> Result<Value> {
    let entry = match &namespace.entries {
        Some(entries) => entries.get(name).cloned(),
        None => namespace_fields(namespace)?.get(name).cloned(),
    };
    match entry.unwrap_or_default() {
        function if function.kind() == Kind::Function => {
            fail!("a function is not a value; call it, as in `{}.{name}(…)`", namespace.name)
        }
        entry => Ok(entry),
    }
}

fn namespace_fields(namespace: &Namespace) -> Result<Hash> {
    let mut fields = match &namespace.entries {
        Some(entries) => entries.clone(),
        None => Hash::new()?,
    };
    let builtins = Owner::namespace(&namespace.name).filter(|_| namespace.entries.is_none());
    for name in builtins.into_iter().flat_map(Owner::members).flat_map(|member| member.names) {
        quota::charge(2)?;
        fields.insert(Str::new(name)?, Value::new(Function::Builtin)?)?;
    }
    hashes::sorted_by_key(&fields)
}
