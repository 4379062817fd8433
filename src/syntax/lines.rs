//! From byte offsets to the lines, columns and excerpts that people read.

use std::fmt::Write;

use super::Span;

/// No look-up scans more than this many bytes.
const STRIDE: usize = 256;
/// A frame shows at most this many bytes of its line before the span starts.
const FRAME_BEFORE: usize = 60;
const FRAME_WIDTH: usize = 140;

/// A line and a column, both from 1. Columns count UTF-16 units, as editors do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

impl Position {
    const START: Self = Self { line: 1, column: 1 };

    fn after(mut self, bytes: &[u8]) -> Self {
        for &byte in bytes {
            match byte {
                b'\n' => self = Self { line: self.line + 1, column: 1 },
                0x80..0xC0 => {}
                0xF0.. => self.column += 2,
                _ => self.column += 1,
            }
        }
        self
    }
}

/// The length of the byte order mark that `source` starts with, if any.
pub(super) fn mark_length(source: &str) -> usize {
    source.len() - source.strip_prefix('\u{feff}').unwrap_or(source).len()
}

/// The bytes between the byte order mark and `offset`.
fn text_before(source: &str, offset: u32) -> &[u8] {
    source.as_bytes().get(mark_length(source)..source.len().min(offset as usize)).unwrap_or_default()
}

/// Finds one position. [`LineIndex`] is for finding many.
pub fn locate(source: &str, offset: u32) -> Position {
    Position::START.after(text_before(source, offset))
}

/// Shows the line on which `span` starts, with the span underlined.
pub fn code_frame(source: &str, span: Span) -> String {
    frame(source, span, locate(source, span.start).line)
}

/// The positions of evenly spaced bytes of one source, so that a look-up is cheap however long its lines are.
#[derive(Clone, Debug)]
pub struct LineIndex {
    milestones: Vec<Position>,
}

impl LineIndex {
    pub fn new(source: &str) -> Self {
        let mut position = Position::START;
        let mut milestones = vec![position];
        for stride in text_before(source, u32::MAX).as_chunks::<STRIDE>().0 {
            position = position.after(stride);
            milestones.push(position);
        }
        Self { milestones }
    }

    /// `source` is the text that the index was made from.
    pub fn locate(&self, source: &str, offset: u32) -> Position {
        let before = text_before(source, offset);
        let strides = before.len() / STRIDE;
        self.milestones[strides].after(&before[strides * STRIDE..])
    }

    pub fn code_frame(&self, source: &str, span: Span) -> String {
        frame(source, span, self.locate(source, span.start).line)
    }
}

fn frame(source: &str, span: Span, line: u32) -> String {
    let first = mark_length(source);
    let start = source.floor_char_boundary((span.start as usize).max(first));
    let left = source.ceil_char_boundary(start.saturating_sub(FRAME_BEFORE).max(first));
    let right = source.floor_char_boundary(left + FRAME_WIDTH);
    let (before, cut_before) = match source[left..start].rsplit_once('\n') {
        Some((_, before)) => (before, false),
        None => (&source[left..start], left > first && source.as_bytes()[left - 1] != b'\n'),
    };
    let (after, cut_after) = match source[start..right].split_once('\n') {
        Some((after, _)) => (after.trim_end_matches('\r'), false),
        None => (&source[start..right], !matches!(source.as_bytes().get(right), None | Some(b'\n'))),
    };
    let underlined = &after[..after.floor_char_boundary((span.end as usize).saturating_sub(start))];

    let mut frame = format!("{line} | ");
    let gutter = frame.len() - 2;
    frame.extend(cut_before.then_some('…'));
    // Control characters would reach a terminal, and a tab would shift the underline.
    frame.extend(before.chars().chain(after.chars()).map(|c| if c.is_control() { ' ' } else { c }));
    frame.extend(cut_after.then_some('…'));
    let indent = before.chars().count() + usize::from(cut_before);
    let width = underlined.chars().count().max(1);
    let _ = write!(frame, "\n{:gutter$}| {:indent$}{:^<width$}", "", "", "");
    frame
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_units_after_the_byte_order_mark() {
        let source = "\u{feff}é😀x\r\ny";
        assert_eq!(locate(source, 0), Position { line: 1, column: 1 });
        assert_eq!(locate(source, 9), Position { line: 1, column: 4 });
        assert_eq!(locate(source, 12), Position { line: 2, column: 1 });
    }

    #[test]
    fn the_index_agrees_with_a_scan() {
        let source = format!("\u{feff}{}{}", "aé😀\n".repeat(100), "é".repeat(500));
        let index = LineIndex::new(&source);
        for offset in 0..source.len() as u32 + 2 {
            assert_eq!(index.locate(&source, offset), locate(&source, offset));
        }
    }

    #[test]
    fn a_frame_underlines_the_span_and_stays_small() {
        assert_eq!(code_frame("a\r\nx = nope\r\nb", Span { start: 7, end: 20 }), "2 | x = nope\n  |     ^^^^");
        let long = "é".repeat(500_000);
        assert!(code_frame(&long, Span { start: 500_000, end: 900_000 }).len() < 400);
    }
}
