//! What compiling a pattern costs.

use crate::quota;
use crate::value::{Reservation, Result};

/// Steps to spend, and bytes to hold until the pattern is compiled.
#[derive(Clone, Copy)]
pub struct Payment {
    steps: u64,
    bytes: u64,
}

/// Pays for each part of the work before it is done, and keeps the receipts. A run that finds its pattern already
/// compiled makes the same payments in the same order, so it cannot tell.
#[derive(Default)]
pub struct Bill {
    payments: Vec<Payment>,
    held: Vec<Reservation>,
}

impl Bill {
    /// Reserving bytes costs steps too, which is most of the price of work that allocates as it goes.
    pub fn pay(&mut self, steps: u64, bytes: u64) -> Result<()> {
        quota::charge(steps)?;
        self.held.push(Reservation::probed(bytes)?);
        self.payments.push(Payment { steps, bytes });
        Ok(())
    }

    pub fn pay_again(payments: &[Payment]) -> Result<()> {
        let mut bill = Self::default();
        payments.iter().try_for_each(|payment| bill.pay(payment.steps, payment.bytes))
    }

    pub fn into_payments(self) -> Box<[Payment]> {
        self.payments.into()
    }
}
