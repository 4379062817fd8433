//! Writes the parts of a message.

use super::{LAYOUTS, Notice, Tag};

/// Data of the host's own, such as an error, which crosses as a script's value would.
pub enum Plain {
    /// As a field, it is left out.
    Nothing,
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Plain>),
    Object(Vec<(&'static str, Plain)>),
}

impl From<&str> for Plain {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<u32> for Plain {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

#[derive(Default)]
pub struct Writer {
    pub(super) bytes: Vec<u8>,
    /// Where each layout's count and keys were written.
    pub(super) layouts: Vec<usize>,
    /// The layout that was last used.
    pub(super) recent: usize,
}

impl Writer {
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Where the next byte will go.
    pub fn position(&self) -> usize {
        self.bytes.len()
    }

    /// Takes back what was written from `position` on.
    pub fn rewind(&mut self, position: usize) {
        self.bytes.truncate(position);
        self.forget_layouts();
    }

    /// Makes the values that follow independent of those before.
    pub fn forget_layouts(&mut self) {
        self.layouts.clear();
    }

    /// Starts another message, giving back the room that a large one took.
    pub fn clear(&mut self) {
        const WORTH_KEEPING: usize = 1 << 20;
        self.rewind(0);
        if self.bytes.capacity() > WORTH_KEEPING {
            self.bytes = Vec::new();
        }
    }

    /// Whether `more` bytes can be written without running out of memory.
    #[inline]
    pub fn has_room_for(&mut self, more: usize) -> bool {
        const FRAMING: usize = 32;
        self.bytes.capacity() - self.bytes.len() >= more + FRAMING || self.bytes.try_reserve(more + FRAMING).is_ok()
    }

    #[inline]
    pub fn byte(&mut self, byte: u8) {
        self.bytes.push(byte);
    }

    #[inline]
    pub fn tag(&mut self, tag: Tag) {
        self.byte(tag as u8);
    }

    pub fn notice(&mut self, notice: Notice) {
        self.byte(notice as u8);
    }

    #[inline]
    pub fn raw(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// As `raw`. A length that is known makes this a store, where the other is a call out of compiled code.
    #[inline(always)]
    pub(super) fn fixed<const N: usize>(&mut self, bytes: [u8; N]) {
        self.bytes.extend(bytes);
    }

    pub fn number(&mut self, number: f64) {
        self.fixed(number.to_le_bytes());
    }

    pub fn word(&mut self, word: u64) {
        self.raw(&word.to_le_bytes());
    }

    pub fn size(&mut self, size: usize) {
        match u8::try_from(size) {
            Ok(small) if small < u8::MAX => self.byte(small),
            _ => self.wide_size(size),
        }
    }

    fn wide_size(&mut self, size: usize) {
        self.byte(u8::MAX);
        self.raw(&(size as u32).to_le_bytes());
    }

    pub fn text(&mut self, bytes: &[u8]) {
        self.size(bytes.len());
        self.raw(bytes);
    }

    /// Starts an empty text that `extend_text` can add to, and returns its position.
    pub fn open_text(&mut self) -> usize {
        self.wide_size(0);
        self.position()
    }

    /// Adds to the text that was opened at `start`, which must be the last thing written.
    pub fn extend_text(&mut self, start: usize, bytes: &[u8]) {
        self.raw(bytes);
        let length = (self.position() - start) as u32;
        self.bytes[start - 4..start].copy_from_slice(&length.to_le_bytes());
    }

    /// Starts a hash whose keys follow as texts.
    pub(super) fn start_layout(&mut self, count: usize) {
        self.recent = if self.layouts.len() < LAYOUTS { self.layouts.len() } else { (self.recent + 1) % LAYOUTS };
        self.tag(Tag::Keys);
        self.byte(self.recent as u8);
        self.layouts.resize(self.layouts.len().max(self.recent + 1), 0);
        self.layouts[self.recent] = self.position();
        self.size(count);
    }

    pub fn plain(&mut self, plain: &Plain) {
        match plain {
            Plain::Nothing => self.tag(Tag::Nil),
            Plain::Flag(flag) => self.tag(if *flag { Tag::True } else { Tag::False }),
            Plain::Number(number) => {
                self.tag(Tag::Float);
                self.number(*number);
            }
            Plain::Text(text) => {
                self.tag(Tag::String);
                self.text(text.as_bytes());
            }
            Plain::List(items) => {
                self.tag(Tag::Array);
                self.size(items.len());
                items.iter().for_each(|item| self.plain(item));
            }
            Plain::Object(fields) => {
                let present = fields.iter().filter(|(_, value)| !matches!(value, Plain::Nothing));
                self.start_layout(present.clone().count());
                present.clone().for_each(|(key, _)| self.text(key.as_bytes()));
                present.for_each(|(_, value)| self.plain(value));
            }
        }
    }

    pub fn answer(&mut self, plain: &Plain) {
        self.notice(Notice::Answer);
        self.plain(plain);
    }

    pub fn mistake(&mut self, message: &str) {
        self.notice(Notice::Mistake);
        self.text(message.as_bytes());
    }
}
