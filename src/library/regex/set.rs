//! Sets of characters: as ranges while a pattern is read, and in a form that is quick to test while it runs.

use std::collections::BinaryHeap;

use super::unicode;
use crate::library::strings;

pub const LAST_CHAR: u32 = char::MAX as u32;

/// Inclusive ranges of code points, in order and apart.
#[derive(Default)]
pub struct Ranges(pub Vec<(u32, u32)>);

impl Ranges {
    /// The union of any ranges.
    pub fn of(ranges: Vec<(u32, u32)>) -> Self {
        // A heapsort is a tenth of the code of `sort_unstable`.
        let ranges = BinaryHeap::from(ranges).into_sorted_vec();
        let mut merged = Self::default();
        ranges.into_iter().for_each(|(first, last)| merged.append(first, last));
        merged
    }

    /// Adds a range that starts no earlier than any other.
    pub fn append(&mut self, first: u32, last: u32) {
        match self.0.last_mut() {
            Some((_, end)) if first <= *end + 1 => *end = last.max(*end),
            _ => self.0.push((first, last)),
        }
    }

    pub fn negated(&self) -> Self {
        let (mut gaps, mut start) = (Self::default(), 0);
        for (first, last) in self.0.iter().copied().chain([(LAST_CHAR + 1, 0)]) {
            if start < first {
                gaps.append(start, first - 1);
            }
            start = last + 1;
        }
        gaps
    }

    /// How many of the characters have other cases.
    pub fn cased_count(&self) -> usize {
        self.0.iter().map(|(first, last)| unicode::folds_within(*first, *last).len()).sum()
    }

    /// With every case of each character.
    pub fn folded(&self) -> Self {
        let mut all = self.0.clone();
        for (first, last) in self.0.iter().copied() {
            for (_, mut other) in unicode::folds_within(first, last).iter().copied() {
                while !(first..=last).contains(&other) {
                    all.push((other, other));
                    other = unicode::folds_within(other, other)[0].1;
                }
            }
        }
        Self::of(all)
    }
}

#[derive(Clone, Copy, Default)]
pub struct ByteSet([u32; 8]);

impl ByteSet {
    pub const ALL: Self = Self([u32::MAX; 8]);

    #[inline(always)]
    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte >> 5)] >> (byte & 31) & 1 != 0
    }

    pub fn insert(&mut self, byte: u8) {
        self.0[usize::from(byte >> 5)] |= 1 << (byte & 31);
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word |= other);
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).any(|(word, other)| word & other != 0)
    }

    pub fn only_member(&self) -> Option<u8> {
        let is_single = self.0.iter().map(|word| word.count_ones()).sum::<u32>() == 1;
        is_single.then(|| (0..=u8::MAX).find(|byte| self.contains(*byte))).flatten()
    }
}

pub struct CharSet {
    /// The ASCII members, and every other byte if there are other members.
    pub bytes: ByteSet,
    /// The members beyond ASCII. It is empty if they are all or none, as they usually are: `bytes` then says it all.
    wide: Box<[(u32, u32)]>,
}

impl CharSet {
    pub fn new(Ranges(ranges): &Ranges) -> Self {
        let mut bytes = ByteSet::default();
        for (first, last) in ranges.iter().take_while(|(first, _)| *first < 0x80) {
            (*first..=*last.min(&0x7f)).for_each(|char| bytes.insert(char as u8));
        }
        let wide = &ranges[ranges.partition_point(|(_, last)| *last < 0x80)..];
        if !wide.is_empty() {
            bytes.0[4..].fill(u32::MAX);
        }
        Self { bytes, wide: if matches!(wide, [(..=0x80, LAST_CHAR)]) { Box::default() } else { wide.into() } }
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.wide)
    }

    /// Where the character at `at` ends, if it is a member.
    #[inline(always)]
    pub fn step(&self, text: &[u8], at: usize) -> Option<usize> {
        let byte = *text.get(at).filter(|byte| self.bytes.contains(**byte))?;
        if byte.is_ascii() { Some(at + 1) } else { self.width_of_member(&text[at..]).map(|width| at + width) }
    }

    #[inline(never)]
    fn width_of_member(&self, text: &[u8]) -> Option<usize> {
        let (char, width) = strings::decode(text);
        let char = u32::from(char);
        let candidate = self.wide.get(self.wide.partition_point(|(_, last)| *last < char));
        (self.wide.is_empty() || candidate.is_some_and(|(first, _)| *first <= char)).then_some(width)
    }

    /// Where the run of members from `at` ends, and the units of work that it took to find out.
    #[inline(always)]
    pub fn run(&self, text: &[u8], start: usize) -> (usize, usize) {
        let mut at = start;
        if self.wide.is_empty() {
            while text.get(at).is_some_and(|byte| self.bytes.contains(*byte)) {
                at += 1;
            }
            return (at, (at - start) / 4);
        }
        while let Some(next) = self.step(text, at) {
            at = next;
        }
        (at, at - start)
    }
}
