//! What the parser saw of a source's layout, which the tree does not keep. The formatter works from this.

use super::Span;
use super::token::Kind;

/// Text that was read twice may be noted twice.
#[derive(Default)]
pub struct Layout {
    /// The whitespace and comments before each token that starts a line, outside interpolations.
    pub breaks: Vec<Break>,
    /// From each opening bracket or keyword to the start of what closes it.
    pub groups: Vec<Span>,
    /// Where each statement, branch and enum member starts.
    pub statements: Vec<u32>,
}

pub struct Break {
    pub gap: Span,
    pub(super) next: Kind,
}

impl Break {
    /// Whether the line starts with a keyword that divides a group, as `else` does.
    pub fn starts_clause(&self, source: &str) -> bool {
        let end = super::lexer::name_end(source, self.gap.end as usize);
        let is_label_or_member = source[end..].starts_with(':') || source[..self.gap.start as usize].ends_with('.');
        self.next.ends_body() && !is_label_or_member
    }
}
