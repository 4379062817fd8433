//! Reading a float, for literals and for the library alike.

use lexical_parse_float::FromLexical;

/// The float nearest to a decimal number. The standard library's parser would add a 10 KB table to the download.
#[inline(never)]
pub fn parse_float(text: &[u8]) -> Option<f64> {
    f64::from_lexical(text).ok()
}
