//! Where an error was raised. Most errors are rescued unread, so only addresses are kept until somebody asks.

use std::rc::Rc;

use super::Vm;
use super::files::{File, locate};
use crate::quota::{self, Halt};
use crate::value::*;

/// A halt has no budget left to pay for its trace, so it keeps only the innermost frames.
const FRAMES_OF_A_HALT: usize = 64;

struct Captured {
    files: Rc<Vec<File>>,
    addresses: Vec<usize>,
    _paid: Reservation,
}

impl Trace for Captured {
    fn depth(&self) -> usize {
        self.addresses.len()
    }

    fn frame(&self, index: usize) -> Location {
        let (File { program, name }, offset) = locate(&self.files, self.addresses[index]);
        let position = program.lines().locate(program.source(), program.origins[offset as usize].span.start);
        Location {
            function: program.function_at(offset).name.clone(),
            file: name.as_deref().map(String::from),
            line: position.line,
            column: position.column,
        }
    }

    fn code_frame(&self) -> String {
        let (File { program, .. }, offset) = locate(&self.files, self.addresses[0]);
        program.lines().code_frame(program.source(), program.origins[offset as usize].span)
    }
}

impl Vm {
    /// Reports an error where the running function was called.
    pub(super) fn blame_caller(&self, error: Error) -> Error {
        let mut failure = error.catch();
        self.add_trace(&mut failure, 1);
        failure.into()
    }

    /// Gives a failure its trace, unless it has one, leaving out the innermost `skipped` frames if there are more.
    pub(super) fn add_trace(&self, error: &mut Failure, skipped: usize) {
        if error.trace.is_some() || self.stack.point().is_none() {
            return;
        }
        let mut most = self.stack.frames().len() + 1;
        let paid = match error.halt() {
            Some(_) => Reservation::default(),
            None => pay_for_raising(most).unwrap_or_else(|halt| {
                *error = halt.catch();
                Reservation::default()
            }),
        };
        if error.halt().is_some() {
            most = FRAMES_OF_A_HALT;
        }
        let mut addresses = Vec::new();
        if addresses.try_reserve_exact(most).is_err() {
            *error = Halt::Memory.into();
            return;
        }
        let skipped = if self.stack.points(false).nth(skipped).is_some() { skipped } else { 0 };
        addresses.extend(self.stack.points(false).skip(skipped).take(most).map(|point| point.address));
        error.trace = Some(Rc::new(Captured { files: self.files.all(), addresses, _paid: paid }));
    }
}

fn pay_for_raising(depth: usize) -> Result<Reservation> {
    /// Wording the message and making the objects.
    const PRICE: usize = 8;
    quota::charge_items(PRICE + depth / 8)?;
    Reservation::new((size_of::<Captured>() + depth * size_of::<usize>()) as u64)
}
