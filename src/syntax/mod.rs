//! From source text to a syntax tree.

pub mod ast;
mod span;

pub use span::Span;
