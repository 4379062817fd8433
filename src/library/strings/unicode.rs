//! Title case and case folding, derived from the standard library's upper and lower case.

/// What one character becomes.
#[derive(Default)]
pub struct Mapped {
    chars: [char; 3],
    length: usize,
}

impl Mapped {
    pub fn chars(&self) -> &[char] {
        &self.chars[..self.length]
    }

    fn of(chars: impl IntoIterator<Item = char>) -> Self {
        let mut mapped = Self::default();
        for (slot, char) in mapped.chars.iter_mut().zip(chars) {
            *slot = char;
            mapped.length += 1;
        }
        mapped
    }

    fn single(&self) -> Option<char> {
        (self.length == 1).then_some(self.chars[0])
    }
}

/// Its capital is `I`, whose small letter it is only in Turkish.
const DOTLESS_I: char = 'ı';

#[inline(never)]
pub fn upper(char: char) -> Mapped {
    Mapped::of(char.to_uppercase())
}

#[inline(never)]
pub fn lower(char: char) -> Mapped {
    Mapped::of(char.to_lowercase())
}

pub fn swapped(char: char) -> Mapped {
    let lowered = lower(char);
    if lowered.single() == Some(char) { upper(char) } else { lowered }
}

pub fn title(char: char) -> Mapped {
    const IOTA_SUBSCRIPT: char = '\u{345}';
    let single = match char {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        // Georgian has capitals, but starts no word with them.
        '\u{10d0}'..='\u{10ff}' => char,
        // Greek vowels keep their iota below them.
        '\u{1f80}'..='\u{1faf}' => char::from_u32(u32::from(char) | 8).unwrap_or(char),
        'ᾳ' | 'ᾼ' => 'ᾼ',
        'ῃ' | 'ῌ' => 'ῌ',
        'ῳ' | 'ῼ' => 'ῼ',
        'ŉ' => return upper(char),
        _ => {
            let mut mapped = upper(char);
            for later in &mut mapped.chars[1..] {
                *later = if *later == 'Ι' { IOTA_SUBSCRIPT } else { lower(*later).chars[0] };
            }
            return mapped;
        }
    };
    Mapped::of([single])
}

/// Full case folding, under which `ß` is `ss`.
pub fn folded(char: char) -> Mapped {
    match char {
        DOTLESS_I | 'İ' => lower(char),
        'ẞ' => folded('ß'),
        // Cherokee had only capitals when its folding was fixed.
        '\u{13a0}'..='\u{13fd}' | '\u{ab70}'..='\u{abbf}' => upper(char),
        _ => Mapped::of(upper(char).chars().iter().map(|capital| lower(*capital).chars[0])),
    }
}

/// One character that stands for all those that differ from `char` only in case. `ß` is not `ss` here.
pub fn fold_simple(char: char) -> char {
    if char.is_ascii() || char == DOTLESS_I {
        return char.to_ascii_lowercase();
    }
    let capital = upper(char).single().unwrap_or(char);
    lower(capital).single().unwrap_or(capital)
}
