//! Strings and symbols.
//!
//! No member changes its receiver. One whose name ends in `!` gives nil where its twin would give the receiver.

pub mod building;
pub mod case;
pub mod converting;
pub mod searching;
pub mod sets;
pub mod slicing;
pub mod splitting;
pub mod template;
pub mod trimming;
mod unicode;
mod utf8;

pub use converting::{decimal_float, decimal_int, parse_float, parse_int};
pub use searching::{find, position_of};
pub use slicing::index;
pub use unicode::fold_simple;
pub use utf8::{advance, decode, last_width, repaired};

use crate::quota;
use crate::value::{Result, Str};

/// Pays for looking at bytes one by one.
#[inline]
pub fn charge_scan(bytes: usize) -> Result<()> {
    Ok(quota::charge_items(bytes / 16)?)
}

/// Pays for decoding characters and doing a little with each.
#[inline]
fn charge_chars(bytes: usize) -> Result<()> {
    Ok(quota::charge_items(bytes / 4)?)
}

/// What the `!` form of a member gives.
fn if_changed(text: &Str, result: Result<Str>) -> Result<Option<Str>> {
    result.map(|result| (result != *text).then_some(result))
}

/// Ruby's white space, which unlike Rust's has the vertical tab.
#[inline(always)]
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
