//! Text from a script inside a message, cut short if it is long.

use std::fmt::{self, Display};

use bstr::ByteSlice;

const LONGEST: usize = 60;

pub struct Excerpt<'t>(pub &'t [u8]);

impl Display for Excerpt<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut chars = self.0.chars();
        chars.by_ref().take(LONGEST).try_for_each(|c| if c.is_control() { ' ' } else { c }.fmt(out))?;
        out.write_str(if chars.next().is_some() { "…" } else { "" })
    }
}

/// An excerpt in backticks.
pub struct Quoted<'t>(pub &'t str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}`", Excerpt(self.0.as_bytes()))
    }
}
