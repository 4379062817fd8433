//! The builtins. Each is declared once, with `members!`, in a file for its topic; `registry` lists those files.

#[macro_use]
mod member;

mod context;
#[macro_use]
mod params;
mod registry;
pub mod task;

// Collections, numbers and operators.
pub mod advice;
pub mod arrays;
pub mod compare;
mod control;
mod enums;
pub mod hashes;
pub mod index;
pub mod numbers;
pub mod operators;
mod promise;
pub mod ranges;
pub mod record;
mod sequence;
pub mod universal;

// Text.
pub mod format;
mod json;
pub mod render;
pub mod strings;

// Regular expressions.
pub mod regex;

// Time, money and randomness.
pub mod domain;
mod duration;
mod money;
mod random;
pub mod time;

// Types.
pub mod typing;

pub use context::*;
pub use member::*;
pub use params::*;
pub use promise::*;
pub use registry::*;
pub use sequence::Search;
pub use task::{Block, defer};
