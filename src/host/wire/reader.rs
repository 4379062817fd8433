//! Reads the parts of a message. Any bytes may be offered, since a paused run comes from storage.

use crate::quota::Halt;
use crate::value::Error;

/// The bytes are not what the format calls for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed;

/// JavaScript writes only sound messages, so a run that meets another was given a damaged state.
impl From<Malformed> for Error {
    fn from(_: Malformed) -> Self {
        Halt::Host.into()
    }
}

#[derive(Clone, Copy)]
pub struct Reader<'m>(&'m [u8]);

impl<'m> Reader<'m> {
    pub fn new(message: &'m [u8]) -> Self {
        Self(message)
    }

    /// What has not been read yet.
    pub fn rest(&self) -> &'m [u8] {
        self.0
    }

    #[inline(always)]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let (head, rest) = self.0.split_first_chunk().ok_or(Malformed)?;
        self.0 = rest;
        Ok(*head)
    }

    #[inline(always)]
    pub fn byte(&mut self) -> Result<u8, Malformed> {
        self.array().map(|[byte]| byte)
    }

    pub fn flag(&mut self) -> Result<bool, Malformed> {
        Ok(self.byte()? != 0)
    }

    #[inline]
    pub fn number(&mut self) -> Result<f64, Malformed> {
        self.array().map(f64::from_le_bytes)
    }

    pub fn word(&mut self) -> Result<u64, Malformed> {
        self.array().map(u64::from_le_bytes)
    }

    #[inline]
    pub fn size(&mut self) -> Result<usize, Malformed> {
        match self.byte()? {
            u8::MAX => Ok(u32::from_le_bytes(self.array()?) as usize),
            small => Ok(small.into()),
        }
    }

    /// The number of things that follow, each of which takes at least a byte.
    pub fn count(&mut self) -> Result<usize, Malformed> {
        Some(self.size()?).filter(|count| *count <= self.0.len()).ok_or(Malformed)
    }

    #[inline]
    pub fn bytes(&mut self) -> Result<&'m [u8], Malformed> {
        let length = self.size()?;
        let (bytes, rest) = self.0.split_at_checked(length).ok_or(Malformed)?;
        self.0 = rest;
        Ok(bytes)
    }

    pub fn text(&mut self) -> Result<&'m str, Malformed> {
        str::from_utf8(self.bytes()?).map_err(|_| Malformed)
    }

    /// A flag, and a text if it is set.
    pub fn optional_text(&mut self) -> Result<Option<&'m str>, Malformed> {
        self.flag()?.then(|| self.text()).transpose()
    }
}
