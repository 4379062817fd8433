//! Results whose kind is known to the reader of a declaration, but not to Rust.

use std::marker::PhantomData;

use super::{Returned, defer};
use crate::value::*;

/// A result that is declared as a `T`: an int of any size for `i64`, say, or what a task is going to give.
pub struct Promised<T>(Value, PhantomData<T>);

impl<T: Returned> Returned for Promised<T> {
    const KINDS: Kinds = T::KINDS;

    #[inline(always)]
    fn into_value(self) -> Result<Value> {
        Ok(self.0)
    }
}

#[inline(always)]
pub fn promise<T>(value: impl Into<Value>) -> Result<Promised<T>> {
    Ok(Promised(value.into(), PhantomData))
}

/// Defers to `work`. Members that pass the same `async fn` share its code, which `async` members would each wrap.
#[inline(always)]
pub fn later<T>(work: impl Future<Output = Result<impl Returned>> + 'static) -> Result<Promised<T>> {
    promise(defer(work)?)
}
