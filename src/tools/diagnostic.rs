//! What the checker reports.

use std::fmt::{self, Display, Write};

use crate::syntax::{Fix, LineIndex, Span, SyntaxError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Stable; `docs/checker.md` lists the codes.
    pub code: &'static str,
    pub message: String,
    pub span: Span,
    pub fix: Option<Box<Fix>>,
}

impl From<SyntaxError> for Diagnostic {
    fn from(SyntaxError { code, message, span, fix }: SyntaxError) -> Self {
        Self { severity: Severity::Error, code, message, span, fix }
    }
}

/// The diagnostics as the package gives them, with lines and columns in place of spans.
pub fn to_json(source: &str, diagnostics: &[Diagnostic]) -> String {
    let lines = LineIndex::new(source);
    let range = |span: Span| {
        let (start, end) = (lines.locate(source, span.start), lines.locate(source, span.end));
        format!(r#""line":{},"column":{},"endLine":{},"endColumn":{}"#, start.line, start.column, end.line, end.column)
    };
    let mut json = String::from("[");
    for (position, Diagnostic { severity, code, message, span, fix }) in diagnostics.iter().enumerate() {
        let (comma, severity, message) = (if position == 0 { "" } else { "," }, severity.name(), Json(message));
        let _ =
            write!(json, r#"{comma}{{"severity":"{severity}","code":"{code}","message":{message},{}"#, range(*span));
        if let Some(Fix { title, span, text }) = fix.as_deref() {
            let _ = write!(json, r#","fix":{{"title":{},{},"text":{}}}"#, Json(title), range(*span), Json(text));
        }
        json.push('}');
    }
    json + "]"
}

/// Text as a JSON string.
pub struct Json<'t>(pub &'t str);

impl Display for Json<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_char('"')?;
        for c in self.0.chars() {
            match c {
                '"' | '\\' | ..' ' => write!(out, "\\u{:04x}", u32::from(c))?,
                _ => out.write_char(c)?,
            }
        }
        out.write_char('"')
    }
}
