//! Money: a whole number of cents in one currency.

use super::Index;
use super::time::{leading_digits, written};
use crate::value::*;
use crate::{error, fail, quota};

impl Money {
    /// This currency's amount of `cents`. `None` is a sum that overflowed.
    #[inline]
    pub(super) fn with_cents(&self, cents: Option<i64>) -> Result<Self> {
        cents.map(|cents| Self { cents, ..*self }).ok_or_else(out_of_range)
    }

    pub(super) fn code(&self) -> &str {
        str::from_utf8(&self.currency).unwrap_or_default()
    }

    pub(super) fn write(&self, out: &mut TextBuf) -> Result<()> {
        let (whole, cents) = ((self.cents / 100).abs(), (self.cents % 100).unsigned_abs() as u8);
        if self.cents < 0 {
            out.push_byte(b'-')?;
        }
        out.push_int(whole)?;
        let [first, second, third] = self.currency;
        out.push([b'.', b'0' + cents / 10, b'0' + cents % 10, b' ', first, second, third])
    }
}

members! { FUNCTIONS;
    /// Reads an amount with at most two decimals, then a currency code of three letters.
    ///
    ///     money("12.5 usd") # => 12.50 USD
    "money" fn(_: (), text: &Str) -> Money {
        quota::charge(1 + text.len() as u64 / 16)?;
        let mut fields = text.as_str().unwrap_or_default().split_whitespace();
        let (Some(amount), Some(code), None) = (fields.next(), fields.next(), fields.next()) else {
            fail!("money expects an amount and a currency, as in \"12.50 USD\", but found \"{text}\"");
        };
        Ok(Money { cents: parse_cents(amount)?, currency: currency(code.as_bytes())? })
    }

    /// Money from a number of hundredths, whatever the currency. A float is cut toward zero.
    ///
    ///     money_cents(1250, "EUR") # => 12.50 EUR
    "money_cents" fn(_: (), cents: Index, code: &Str) -> Money {
        Ok(Money { cents: cents.0, currency: currency(code)? })
    }
}

members! { MEMBERS;
    /// The amount in hundredths.
    ///
    ///     money("12.50 USD").cents # => 1250
    "cents" fn(money: &Money) -> i64 {
        Ok(money.cents)
    }

    /// The currency's code.
    ///
    ///     money("12.50 usd").currency # => "USD"
    "currency" fn(money: &Money) -> Str {
        Str::new(money.currency)
    }

    /// The same text as `to_s`, always with two decimals. For a number, use `cents`.
    ///
    ///     money("1500 JPY").format # => "1500.00 JPY"
    "format" | "amount" fn(money: &Money) -> Str {
        written(|out| money.write(out))
    }
}

#[cold]
fn out_of_range() -> Error {
    error!("the amount of money is out of range")
}

fn currency(code: &[u8]) -> Result<[u8; 3]> {
    match <[u8; 3]>::try_from(code) {
        Ok(code) if code.iter().all(u8::is_ascii_alphabetic) => Ok(code.map(|letter| letter.to_ascii_uppercase())),
        _ => fail!("a currency is a code of three letters, such as USD, but found \"{}\"", Str::new(code)?),
    }
}

fn parse_cents(amount: &str) -> Result<i64> {
    let (sign, mut rest) = match amount.as_bytes() {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] | rest => (1, rest),
    };
    let whole = leading_digits(&mut rest, usize::MAX);
    rest = rest.strip_prefix(b".").unwrap_or(rest);
    let decimals = leading_digits(&mut rest, 2);
    if !rest.is_empty() || whole.len() + decimals.len() == 0 {
        fail!(
            "an amount of money is digits with at most two decimals and no separators, as in \"1200.50 USD\", \
             but found \"{amount}\""
        );
    }
    let mut digits = whole.iter().chain(decimals).chain(&b"00"[decimals.len()..]);
    let cents =
        digits.try_fold(0_i64, |cents, digit| cents.checked_mul(10)?.checked_add(sign * i64::from(digit - b'0')));
    cents.ok_or_else(out_of_range)
}
