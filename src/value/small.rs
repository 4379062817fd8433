//! Arithmetic and comparison on the values that fit in the word. Each gives `None` where the library has to take over.
//!
//! The operands of an int operation must be small ints. Those are `2n + 1`, so most need no untagging.

use super::word::SHORT_STRING;
use super::{EnumMember, Instance, Str, Value};
use crate::quota::BYTES_PER_STEP;

impl Value {
    /// Small ints are in the order of these.
    #[inline(always)]
    pub fn tagged(&self) -> i64 {
        self.bits() as i64
    }

    #[inline(always)]
    pub fn add_ints(&self, other: &Value) -> Option<Value> {
        let (a, b) = (self.tagged(), other.tagged());
        let sum = a.wrapping_add(b).wrapping_sub(1);
        ((a ^ sum) & (b ^ sum) >= 0).then(|| Value::from_bits(sum as u64))
    }

    #[inline(always)]
    pub fn subtract_ints(&self, other: &Value) -> Option<Value> {
        let (a, b) = (self.tagged(), other.tagged());
        let difference = a.wrapping_sub(b);
        ((a ^ b) & (a ^ difference) >= 0).then(|| Value::from_bits(difference as u64 | 1))
    }

    #[inline(always)]
    pub fn multiply_ints(&self, other: &Value) -> Option<Value> {
        let (a, b) = (self.small_int(), other.small_int());
        // WebAssembly has no overflow flag, and a 128-bit product is a call.
        let is_narrow = (a | b) as u64 >> 31 == 0;
        (is_narrow || (a as f64 * b as f64).abs() < 4e18).then(|| Value::small(a * b))
    }

    #[inline(always)]
    pub fn divide_ints(&self, other: &Value) -> Option<Value> {
        let (a, b) = (self.small_int(), other.small_int());
        match (b > 0, (a | b) as u64 >> 32 == 0) {
            (true, true) => Some(Value::small((a as u32 / b as u32).into())),
            (true, false) => Some(Value::small(a.div_euclid(b))),
            (false, _) => None,
        }
    }

    #[inline(always)]
    pub fn modulo_ints(&self, other: &Value) -> Option<Value> {
        let (a, b) = (self.small_int(), other.small_int());
        match (b > 0, (a | b) as u64 >> 32 == 0) {
            (true, true) => Some(Value::small((a as u32 % b as u32).into())),
            (true, false) => Some(Value::small(a.rem_euclid(b))),
            (false, _) => None,
        }
    }

    #[inline(always)]
    pub fn is_less_int(&self, other: &Value) -> bool {
        self.tagged() < other.tagged()
    }

    /// The sum with a step that is above zero.
    #[inline(always)]
    pub fn stepped_up(&self, step: u32) -> Option<Value> {
        let sum = self.tagged().wrapping_add(i64::from(step) << 1);
        (sum > self.tagged()).then(|| Value::from_bits(sum as u64))
    }

    /// The next int, for a counter that is known to be below some small int.
    #[inline(always)]
    pub fn next_int(&self) -> Value {
        Value::from_bits(self.bits().wrapping_add(2) | 1)
    }

    #[inline(always)]
    pub fn are_small_floats(&self, other: &Value) -> bool {
        ((self.bits() as u32).wrapping_sub(0b10) | (other.bits() as u32).wrapping_sub(0b10)) & 0b11 == 0
    }

    /// Whether this is a small float, or an int that a float holds exactly.
    #[inline(always)]
    pub fn is_exact_float(&self) -> bool {
        self.is_small_float() || (self.is_small_int() && i64::from(self.small_int() as i32) == self.small_int())
    }

    /// The float of a word that `is_exact_float`.
    #[inline(always)]
    pub fn exact_float(&self) -> f64 {
        if self.is_small_int() { (self.small_int() as i32).into() } else { self.small_float() }
    }

    /// `<`, for numbers other than NaN and for short strings.
    #[inline(always)]
    pub fn is_plainly_less(&self, other: &Value) -> Option<bool> {
        if self.are_small_ints(other) {
            Some(self.is_less_int(other))
        } else if self.is_exact_float() && other.is_exact_float() {
            let (a, b) = (self.exact_float(), other.exact_float());
            if a < b {
                Some(true)
            } else if a >= b {
                Some(false)
            } else {
                None
            }
        } else if self.is_short(SHORT_STRING) && other.is_short(SHORT_STRING) {
            // The first byte that differs decides. Unused bytes are zero, and if none differs the tag has the length.
            let (a, b) = (self.bits().rotate_right(8), other.bits().rotate_right(8));
            let first_difference = (a ^ b).trailing_zeros() & 56;
            Some(((a >> first_difference) as u8) < (b >> first_difference) as u8)
        } else {
            None
        }
    }

    /// `==`, where it takes no work that is charged for, and no method of the script's.
    #[inline(never)]
    pub fn is_plainly_equal(&self, other: &Value) -> Option<bool> {
        if let Some(instance) = self.cast::<Instance>() {
            return if instance.class().defines_equality { None } else { Some(self.is(other)) };
        }
        if self.are_small_ints(other) || self.is_atom() || other.is_atom() {
            Some(self.is(other))
        } else if self.is_exact_float() && other.is_exact_float() {
            Some(self.exact_float() == other.exact_float())
        } else if let (Some(a), Some(b)) = (self.cast::<Str>(), other.cast::<Str>()) {
            if a.len() < BYTES_PER_STEP as usize { Some(a == b) } else { None }
        } else {
            Some(self.get::<EnumMember>()?.same_as(other.get()?))
        }
    }

    #[inline(always)]
    pub fn negate_small(&self) -> Option<Value> {
        match self.is_small_float() {
            true => Value::try_small_float(-self.small_float()),
            false if self.is_small_int() => Value::small(0).subtract_ints(self),
            false => None,
        }
    }
}
