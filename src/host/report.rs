//! Errors and values as the host is shown them.

use super::wire::{Allowance, Form, Plain, Writer};
use crate::library::render;
use crate::quota::{Halt, Meter, Quotas, Watchdog};
use crate::syntax::{self, SyntaxError};
use crate::value::*;

pub const LONGEST_MESSAGE: usize = 2048;
const LONGEST_NAME: usize = 128;
/// A long trace keeps this many frames at each end.
const FRAMES_AT_EACH_END: usize = 12;

fn clipped(bytes: &[u8], longest: usize) -> String {
    let mut text = String::from_utf8_lossy(&bytes[..bytes.len().min(longest + 4)]).into_owned();
    if text.len() > longest {
        text.truncate(text.floor_char_boundary(longest));
        text.push('…');
    }
    text
}

pub fn syntax_error(error: &SyntaxError, source: &str, filename: Option<&str>) -> Plain {
    let position = syntax::locate(source, error.span.start);
    Plain::Object(vec![
        ("kind", "compile".into()),
        ("type", "CompileError".into()),
        ("message", Plain::Text(clipped(error.message.as_bytes(), LONGEST_MESSAGE))),
        ("file", filename.map_or(Plain::Nothing, Plain::from)),
        ("line", position.line.into()),
        ("column", position.column.into()),
        ("codeFrame", Plain::Text(syntax::code_frame(source, error.span))),
        ("code", error.code.into()),
    ])
}

/// The name by which `pkg/src/errors.ts` knows a halt. It has the limits, and so words the message.
pub fn halt_name(halt: Halt) -> &'static str {
    match halt {
        Halt::Steps => "steps",
        Halt::Memory => "memory",
        Halt::Time => "time",
        Halt::Source => "source",
        Halt::Output => "output",
        Halt::Result => "result",
        Halt::HostCalls => "hostCalls",
        Halt::Cost => "cost",
        Halt::Aborted => "aborted",
        Halt::Host => "state",
    }
}

/// `halt` names the halt more exactly than the error can.
pub fn failure(error: &Failure, halt: Option<&str>, filename: Option<&str>) -> Plain {
    let mut fields = vec![
        ("kind", "runtime".into()),
        ("type", error.class.name().into()),
        ("message", Plain::Text(clipped(&error.message, LONGEST_MESSAGE))),
    ];
    if let Some(trace) = error.trace.as_deref().filter(|trace| trace.depth() > 0) {
        let place = |Location { file, line, column, .. }: &Location| {
            let file = file.as_deref().or(filename).map_or(Plain::Nothing, Plain::from);
            [("file", file), ("line", (*line).into()), ("column", (*column).into())]
        };
        let frame = |index| {
            let location = trace.frame(index);
            let mut fields = vec![("function", Plain::Text(clipped(location.function.as_bytes(), LONGEST_NAME)))];
            fields.extend(place(&location));
            Plain::Object(fields)
        };
        let inner = trace.depth().min(FRAMES_AT_EACH_END);
        let outer = trace.depth().saturating_sub(FRAMES_AT_EACH_END).max(inner);
        fields.extend(place(&trace.frame(0)));
        fields.push(("codeFrame", Plain::Text(trace.code_frame())));
        fields.push(("frames", Plain::List((0..inner).chain(outer..trace.depth()).map(frame).collect())));
    }
    fields.extend(match error.cause {
        Cause::Script => None,
        Cause::Recursion => Some(("halt", "recursion".into())),
        Cause::Host(thrown) => Some(("thrown", thrown.into())),
        Cause::Halt(plain) => Some(("halt", halt.unwrap_or(halt_name(plain)).into())),
    });
    Plain::Object(fields)
}

/// Renders `value` in a heap of its own, so that no way of looking at a run changes its usage. The text may be
/// incomplete if there is a halt.
fn with_text(value: &Value, form: Form, budget: Meter, take: &mut dyn FnMut(&[u8], Option<Halt>)) {
    Heap::new(budget).enter(|| {
        let mut text = TextBuf::default();
        let write = if form == Form::Text { render::write_text } else { render::write_display };
        let halt = write(&mut text, value).err().map(|error| error.catch().halt().unwrap_or(Halt::Result));
        take(&text, halt);
    });
}

/// Writes the text of a result as a string.
pub fn write_rendered(
    out: &mut Writer,
    value: &Value,
    form: Form,
    quotas: &Quotas,
    watchdog: Watchdog,
    allowance: &mut Allowance,
) -> Result<()> {
    // The text's buffer may have twice the room that it needs.
    let budget =
        Quotas { steps: quotas.steps.saturating_add(allowance.0 / 8), memory_bytes: allowance.0 * 2, ..*quotas };
    let mut written = Ok(());
    with_text(value, form, Meter::new(&budget, Some(watchdog)), &mut |text, halt| {
        written = match halt {
            None => out.string(text, allowance),
            Some(Halt::Steps | Halt::Memory) => Err(Halt::Result),
            Some(halt) => Err(halt),
        };
    });
    Ok(written?)
}

/// What a REPL would show, cut short.
pub fn preview(value: &Value) -> String {
    const LONGEST: usize = 4096;
    let budget = Quotas { steps: 20_000, memory_bytes: 64 << 10, recursion: 0 };
    let mut shown = String::new();
    with_text(value, Form::Display, Meter::new(&budget, None), &mut |text, halt| {
        shown = clipped(text, LONGEST);
        if halt.is_some() && !shown.ends_with('…') {
            shown.push('…');
        }
    });
    shown
}

/// A call as the script could have written it, such as `db.remove("Player", 7, force: true)`.
pub fn show_call(name: &str, args: &[Value], ends_in_keywords: bool) -> String {
    const LONGEST: usize = 16 << 10;
    let keywords = args.last().filter(|_| ends_in_keywords).and_then(Value::cast::<Hash>);
    let positional = &args[..args.len() - usize::from(keywords.is_some())];
    let labelled = keywords.into_iter().flat_map(Hash::iter).map(|(label, value)| (Some(label), value));
    let mut shown = format!("{name}(");
    let given = positional.iter().filter(|value| !value.is_unset()).map(|value| (None, value));
    for (position, (label, value)) in given.chain(labelled).enumerate() {
        shown.push_str(if position == 0 { "" } else { ", " });
        if shown.len() > LONGEST {
            shown.push('…');
            break;
        }
        if let Some(label) = label {
            // A label is the script's own text. Quoted, it cannot pass for another argument.
            let is_plain = !label.is_empty() && label.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
            shown.push_str(&if is_plain { label.to_string() } else { preview(label.as_value()) });
            shown.push_str(": ");
        }
        shown.push_str(&preview(value));
    }
    shown + ")"
}

/// Functions by name and signature.
pub fn functions(signatures: &mut dyn Iterator<Item = (String, &str)>) -> Plain {
    let function = |(name, signature): (String, &str)| {
        Plain::Object(vec![("name", Plain::Text(name)), ("signature", signature.into())])
    };
    Plain::List(signatures.map(function).collect())
}
