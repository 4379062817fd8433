//! The three ways to compare values: equality, order, and membership of a set.
//!
//! None of them calls a class's own operators, or recurses. All pay for each element that they visit, so a value
//! that holds one array many times over costs what it would if nothing were shared.

mod equality;
mod order;
mod set;

pub use equality::{case_equal, equal, strictly_equal};
pub use order::{BETWEEN, is_ordered, order, sort_order};
pub use set::Set;
