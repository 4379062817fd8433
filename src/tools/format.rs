//! The formatter: two spaces a level, no trailing whitespace, one final newline.
//!
//! It rewrites only the whitespace around line breaks between tokens, so it cannot change a script's meaning or move
//! anything to another line. A byte order mark and the file's kind of line ending are kept.

use crate::syntax::{SyntaxError, parse_layout};

const INDENT: &str = "  ";

/// A bracket or keyword that is still open.
struct Open {
    closer: u32,
    /// The indentation of the line that opened it.
    level: usize,
}

pub fn format(source: &str) -> Result<String, SyntaxError> {
    let mut layout = parse_layout(source)?;
    layout.breaks.sort_by_key(|line| line.gap.start);
    layout.breaks.dedup_by_key(|line| line.gap.start);
    layout.groups.sort_by_key(|group| group.start);
    layout.groups.dedup();
    layout.statements.sort_unstable();

    let uses_crlf = source.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    let mut out = Output {
        text: String::with_capacity(source.len()),
        newline: if uses_crlf { "\r\n" } else { "\n" },
        in_block_comment: false,
    };
    let mut groups = layout.groups.iter().peekable();
    let mut open: Vec<Open> = Vec::new();
    let (mut copied, mut level) = (0, 0);
    for line in &layout.breaks {
        let (code_end, next) = (line.gap.start, line.gap.end);
        // A bracket that closes in mid-line takes what follows back to its own level, as in `  b) do`.
        loop {
            let group = groups.next_if(|group| group.start < code_end);
            while let Some(closed) = open.pop_if(|last| last.closer < group.map_or(code_end, |group| group.start)) {
                level = level.min(closed.level);
            }
            let Some(group) = group else { break };
            open.push(Open { closer: group.end, level });
        }
        let inner = open.last().map_or(0, |last| last.level + 1);
        let is_closer = open.last().is_some_and(|last| last.closer == next);
        let is_clause = !is_closer && line.starts_clause(source);
        let is_item = !open.is_empty() && source[..code_end as usize].ends_with([',', '(', '[', '{']);
        level = if is_closer || is_clause {
            inner.saturating_sub(1)
        } else {
            inner + usize::from(!is_item && layout.statements.binary_search(&next).is_err())
        };
        out.text += &source[copied..code_end as usize];
        let gap = Gap { follows_code: code_end > 0, level, comment_level: level.max(inner), is_clause };
        out.gap(line.gap.text(source), &gap, next as usize == source.len());
        copied = next as usize;
    }
    Ok(out.text)
}

struct Gap {
    follows_code: bool,
    /// Of the line of code that comes next.
    level: usize,
    comment_level: usize,
    /// The next line is an `else`, `when` or the like, and a comment in line with it is about it.
    is_clause: bool,
}

struct Output {
    text: String,
    newline: &'static str,
    in_block_comment: bool,
}

impl Output {
    /// Writes the comments and blank lines between two lines of code, and indents the second.
    fn gap(&mut self, mut text: &str, gap: &Gap, ends_source: bool) {
        if let Some(rest) = text.strip_prefix('\u{feff}') {
            self.text.push('\u{feff}');
            text = rest;
        }
        let (lines, old_indent) = match text.rsplit_once('\n') {
            _ if ends_source => (Some(text.trim_end()).filter(|rest| gap.follows_code || !rest.is_empty()), ""),
            Some((lines, old_indent)) => (Some(lines), old_indent),
            None => (None, text),
        };
        let mut lines = lines.into_iter().flat_map(|lines| lines.split('\n')).map(str::trim_end);
        if gap.follows_code {
            self.line(0, lines.next().unwrap_or_default());
        }
        for line in lines {
            self.comment(line, gap, old_indent);
        }
        self.indent(if ends_source { 0 } else { gap.level });
    }

    fn comment(&mut self, line: &str, gap: &Gap, old_indent: &str) {
        let text = line.trim_start();
        self.in_block_comment |= text.starts_with("=begin");
        if self.in_block_comment || text.is_empty() {
            self.in_block_comment &= text.split_ascii_whitespace().next() != Some("=end");
            return self.line(0, line);
        }
        let is_about_clause = gap.is_clause && line.len() - text.len() <= old_indent.len();
        self.line(if is_about_clause { gap.level } else { gap.comment_level }, text);
    }

    fn line(&mut self, level: usize, text: &str) {
        self.indent(level);
        self.text.extend([text, self.newline]);
    }

    fn indent(&mut self, level: usize) {
        self.text.extend(std::iter::repeat_n(INDENT, level));
    }
}
