//! One script over many rows. The rows are a stream: JavaScript sends some whenever the last are used up.

use super::wire::{Decoder, Malformed, Reader, Reply};
use crate::error;
use crate::value::*;

pub struct Batch {
    pub row_steps: u64,
    /// The total of steps at which the row under way is stopped. `None` between rows.
    pub row_limit: Option<u64>,
    pub is_finished: bool,
    /// A row whose names are known not to collide with builtins, and so are those of any row with the same keys.
    pub vetted: Option<Hash>,
    rows: Vec<u8>,
    used: usize,
    decoder: Decoder,
}

impl Batch {
    pub fn new(row_steps: u64) -> Self {
        let (rows, decoder) = Default::default();
        Self { row_steps, row_limit: None, is_finished: false, vetted: None, rows, used: 0, decoder }
    }

    pub fn load(&mut self, rows: &[u8]) {
        self.rows.clear();
        self.rows.extend_from_slice(rows);
        self.used = 0;
    }

    pub fn needs_rows(&self) -> bool {
        self.used == self.rows.len()
    }

    /// Only the row that is running counts against memory. One that JavaScript refused is an error.
    pub fn next_row(&mut self) -> Result<Hash> {
        let mut rows = Reader::new(&self.rows[self.used..]);
        let row = match Reply::read(&mut rows)? {
            Reply::Value => self.decoder.typed(&mut rows),
            Reply::Thrown => Err(read_thrown(&mut rows)?),
            _ => return Err(Malformed.into()),
        };
        self.used = self.rows.len() - rows.rest().len();
        row
    }
}

/// The error that a `Reply::Thrown` raises.
pub fn read_thrown(reply: &mut Reader) -> Result<Error, Malformed> {
    let (thrown, message) = (reply.size()?, reply.text()?);
    Ok(error!("{message}").caused_by(Cause::Host(thrown as u32)))
}
