//! Why a source was refused.

use super::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// A stable name for the kind of mistake; `docs/checker.md` lists them.
    pub code: &'static str,
    pub message: String,
    pub span: Span,
    pub fix: Option<Box<Fix>>,
}

/// An edit that is certain to repair a mistake: `text` replaces `span`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub span: Span,
    pub text: String,
}

impl Fix {
    pub fn replace(span: Span, text: &str) -> Box<Self> {
        let title = if text.is_empty() { "Remove it".into() } else { format!("Write `{}`", text.trim()) };
        Box::new(Self { title, span, text: text.into() })
    }
}

impl SyntaxError {
    pub(super) const UNEXPECTED_END: &'static str = "unexpected-end";

    /// Whether the source merely ended too early, so that more text could complete it.
    pub fn is_incomplete(&self) -> bool {
        self.code == Self::UNEXPECTED_END
    }
}
