//! From bytes to script values, which the current meter pays for as they are made.

use super::{DEEPEST, LAYOUTS, Malformed, Reader, Tag};
use crate::library::numbers;
use crate::value::*;

/// Reads the values of one message. It holds values, so it must be dropped under the meter that it was used with.
#[derive(Default)]
pub struct Decoder {
    /// For each layout, a hash whose keys the records share.
    layouts: Vec<Hash>,
    /// The collections around the one being filled, outermost first.
    around: Vec<Unfilled>,
}

struct Unfilled {
    collection: Value,
    filled: usize,
    length: usize,
}

impl Unfilled {
    #[inline(always)]
    fn add(&mut self, item: Value) -> Result<()> {
        if let Some(hash) = self.collection.cast_mut::<Hash>() {
            hash.slot_mut(self.filled)?.assign(item);
        } else if let Some(array) = self.collection.cast_mut::<Array>() {
            array.push(item)?;
        }
        self.filled += 1;
        Ok(())
    }
}

impl Decoder {
    /// The only value of a message. Most are one small value, for which no decoder need be set up.
    #[inline(always)]
    pub fn only_value(reader: &mut Reader) -> Result<Value> {
        match plain(reader)? {
            Some(value) => Ok(value),
            None => Self::default().value(reader),
        }
    }

    pub fn value(&mut self, reader: &mut Reader) -> Result<Value> {
        let (collection, length) = self.start(reader)?;
        if length == 0 {
            return Ok(collection);
        }
        self.around.clear();
        let mut open = Unfilled { collection, filled: 0, length };
        loop {
            while open.filled == open.length {
                let Some(outer) = self.around.pop() else { return Ok(open.collection) };
                let finished = std::mem::replace(&mut open, outer).collection;
                open.add(finished)?;
            }
            if let Some(item) = plain(reader)? {
                open.add(item)?;
                continue;
            }
            match self.start(reader)? {
                (item, 0) => open.add(item)?,
                // Arguments and globals lie one level below the top of their message.
                _ if self.around.len() > DEEPEST => return Err(Malformed.into()),
                (collection, length) => {
                    self.around.push(std::mem::replace(&mut open, Unfilled { collection, filled: 0, length }));
                }
            }
        }
    }

    /// A value of one kind.
    pub fn typed<T: Typed>(&mut self, reader: &mut Reader) -> Result<T> {
        Ok(self.value(reader)?.cast_into().map_err(|_| Malformed)?)
    }

    /// A hash, or nil for none.
    pub fn optional_hash(&mut self, reader: &mut Reader) -> Result<Option<Hash>> {
        Ok(self.value(reader)?.cast_into().ok())
    }

    /// Reads a value up to its items, and says how many of those follow.
    #[inline(never)]
    fn start(&mut self, reader: &mut Reader) -> Result<(Value, usize)> {
        if let Some(value) = plain(reader)? {
            return Ok((value, 0));
        }
        let value = match Tag::read(reader)? {
            Tag::Array => {
                let length = reader.count()?;
                return Ok((Array::with_capacity(length)?.into(), length));
            }
            tag @ (Tag::Keys | Tag::Record) => {
                let number = usize::from(reader.byte()?);
                if tag == Tag::Keys {
                    self.read_layout(number, reader)?;
                }
                let layout = self.layouts.get(number).ok_or(Malformed)?;
                return Ok((layout.with_same_keys(|_| Value::NIL)?.into(), layout.len()));
            }
            tag => uncommon(tag, reader)?,
        };
        Ok((value, 0))
    }

    #[inline(never)]
    fn read_layout(&mut self, number: usize, reader: &mut Reader) -> Result<()> {
        let count = reader.count()?;
        let mut layout = Hash::with_capacity(count)?;
        for _ in 0..count {
            layout.insert(Str::new(reader.bytes()?)?, Value::NIL)?;
        }
        if layout.len() != count || number > self.layouts.len() || number >= LAYOUTS {
            return Err(Malformed.into());
        }
        match self.layouts.get_mut(number) {
            Some(earlier) => *earlier = layout,
            None => self.layouts.push(layout),
        }
        Ok(())
    }
}

/// Reads a nil, bool, small number or string, and nothing if something else is next.
#[inline]
fn plain(reader: &mut Reader) -> Result<Option<Value>> {
    let before = *reader;
    Ok(Some(match Tag::read(reader)? {
        Tag::Nil => Value::NIL,
        Tag::False => Value::FALSE,
        Tag::True => Value::TRUE,
        Tag::Int => Value::small(i32::from_le_bytes(reader.array()?).into()),
        Tag::Float => Value::float(reader.number()?)?,
        Tag::String => Str::new(reader.bytes()?)?.into(),
        _ => {
            *reader = before;
            return Ok(None);
        }
    }))
}

#[inline(never)]
fn uncommon(tag: Tag, reader: &mut Reader) -> Result<Value> {
    /// The range of a JavaScript `Date`.
    const MOST_MILLISECONDS: f64 = 8.64e15;
    let int64 = |reader: &mut Reader| Ok::<_, Error>(int(Tag::read(reader)?, reader)?.as_i64().ok_or(Malformed)?);
    match tag {
        Tag::Time => {
            let instant = Some(reader.number()?).filter(|instant| instant.abs() <= MOST_MILLISECONDS);
            let milliseconds = instant.ok_or(Malformed)? as i64;
            let (seconds, nanos) = (milliseconds.div_euclid(1000), milliseconds.rem_euclid(1000) as u32 * 1_000_000);
            Value::new(Time { seconds, nanos, offset: 0, zone: Zone::Utc })
        }
        Tag::Money => {
            let cents = int64(reader)?;
            let letters = <[u8; 3]>::try_from(reader.bytes()?).ok();
            let currency = letters.filter(|letters| letters.iter().all(u8::is_ascii_uppercase)).ok_or(Malformed)?;
            Value::new(Money { cents, currency })
        }
        Tag::Duration => Value::new(Duration { seconds: int64(reader)? }),
        tag => int(tag, reader),
    }
}

fn int(tag: Tag, reader: &mut Reader) -> Result<Value> {
    match tag {
        Tag::Int => Ok(Value::small(i32::from_le_bytes(reader.array()?).into())),
        Tag::Whole => Value::int(reader.number()? as i64),
        Tag::Big => match (reader.flag()?, reader.bytes()?) {
            (negative, digits @ [_, ..]) if digits.iter().all(u8::is_ascii_hexdigit) => {
                numbers::parse_big(digits, 16, negative)
            }
            _ => Err(Malformed.into()),
        },
        _ => Err(Malformed.into()),
    }
}
