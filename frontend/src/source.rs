//! The texts of a program, and positions in them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A stretch of one of the texts in [`Sources`]. A token that a macro's body made has the span of the macro's use.
///
/// The texts lie end to end in one space of offsets. The default span is in none of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`, or this span alone if `last` ends sooner.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: self.end.max(last.end) }
    }

    /// The same text, after [`Sources::append`] has moved it.
    pub(crate) fn shifted(self, distance: u32) -> Span {
        let moved = Span { start: self.start.saturating_add(distance), end: self.end.saturating_add(distance) };
        if self == Span::default() { self } else { moved }
    }
}

/// One text in [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceId(u32);

/// Where a [`Span`] starts, for people to read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    /// The text that holds the span.
    pub source: SourceId,
    /// That text's name.
    pub name: &'a str,
    /// The source string number, which is 0 unless `#line` set it.
    pub string: u32,
    /// The line, counted from 1 or as `#line` says.
    pub line: u32,
    /// The character in that line, counted from 1.
    pub column: u32,
    /// The whole line, without its ending.
    pub line_text: &'a str,
    /// The span's bytes in `line_text`, cut off at the line's end.
    pub in_line: Range<usize>,
}

/// What a `#line` directive says of the lines after it.
#[derive(Clone, Copy, Debug)]
struct Renumbering {
    first_index: u32,
    line: u32,
    string: u32,
}

#[derive(Clone, Debug)]
struct Source {
    name: String,
    text: Arc<str>,
    base: u32,
    line_starts: OnceLock<Vec<u32>>,
    renumberings: Vec<Renumbering>,
}

impl Source {
    /// A line ends with a carriage return, a line feed, or a pair of the two in either order.
    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let mut starts = vec![0];
            let mut at = 0;
            while at < bytes.len() {
                let ending = line_ending(&bytes[at..]);
                at += ending.max(1);
                if ending > 0 {
                    starts.push(at as u32);
                }
            }
            starts
        })
    }

    fn line_index(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset - self.base) as u32 - 1
    }

    /// The source string number and the line number of the line with this index.
    fn numbers(&self, index: u32) -> (u32, u32) {
        let earlier = self.renumberings.partition_point(|renumbering| renumbering.first_index <= index);
        match self.renumberings[..earlier].last() {
            Some(last) => (last.string, last.line.wrapping_add(index - last.first_index)),
            None => (0, index + 1),
        }
    }
}

/// The length of the line ending that `bytes` starts with, or 0.
pub(crate) fn line_ending(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r', b'\n', ..] | [b'\n', b'\r', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

/// The named texts of a program, with the files that they include. Cloning shares the texts.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    sources: Vec<Source>,
}

impl Sources {
    /// Adds a text.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Arc<str>>) -> SourceId {
        // Offsets saturate only far past the limit on a source's size, which the preprocessor then reports.
        let end = self.sources.last().map_or(0, |last| last.base as usize + last.text.len());
        self.sources.push(Source {
            name: name.into(),
            text: text.into(),
            base: u32::try_from(end + 1).unwrap_or(u32::MAX),
            line_starts: OnceLock::new(),
            renumberings: Vec::new(),
        });
        SourceId(self.sources.len() as u32 - 1)
    }

    /// Adds all of `other`, and tells how far its spans move.
    pub(crate) fn append(&mut self, other: &Sources) -> u32 {
        let distance = self.sources.last().map_or(0, |last| last.base.saturating_add(last.text.len() as u32));
        let moved = |source: &Source| Source { base: source.base.saturating_add(distance), ..source.clone() };
        self.sources.extend(other.sources.iter().map(moved));
        distance
    }

    /// The name of a text.
    pub fn name(&self, id: SourceId) -> &str {
        &self.sources[id.0 as usize].name
    }

    /// A text.
    pub fn text(&self, id: SourceId) -> &Arc<str> {
        &self.sources[id.0 as usize].text
    }

    /// The span of some bytes of a text.
    pub fn span(&self, id: SourceId, bytes: Range<usize>) -> Span {
        let base = self.sources[id.0 as usize].base;
        Span { start: base.saturating_add(bytes.start as u32), end: base.saturating_add(bytes.end as u32) }
    }

    /// The text that holds a span, and the span's bytes in it. The default span has none.
    pub fn bytes(&self, span: Span) -> Option<(SourceId, Range<usize>)> {
        let index = self.sources.partition_point(|source| source.base <= span.start).checked_sub(1)?;
        let source = &self.sources[index];
        let within = |offset: u32| source.text.floor_char_boundary((offset - source.base) as usize);
        Some((SourceId(index as u32), within(span.start)..within(span.end)))
    }

    /// The source string number and the line of a span's start. Unlike [`Sources::locate`], it never reads the line.
    pub fn line(&self, span: Span) -> Option<(u32, u32)> {
        let source = &self.sources[self.bytes(span)?.0.0 as usize];
        Some(source.numbers(source.line_index(span.start)))
    }

    /// The text that holds a span's start, and the position of its line among that text's [`lines`](Self::lines).
    pub fn line_index(&self, span: Span) -> Option<(SourceId, u32)> {
        let (id, _) = self.bytes(span)?;
        Some((id, self.sources[id.0 as usize].line_index(span.start)))
    }

    /// The lines of a text, without their endings.
    pub fn lines(&self, id: SourceId) -> impl Iterator<Item = &str> {
        let source = &self.sources[id.0 as usize];
        let rests = source.line_starts().iter().map(|&start| &source.text[start as usize..]);
        rests.filter(|rest| !rest.is_empty()).filter_map(|rest| rest.split(['\r', '\n']).next())
    }

    /// Where a span starts. The default span is nowhere.
    pub fn locate(&self, span: Span) -> Option<Location<'_>> {
        let (id, bytes) = self.bytes(span)?;
        let source = &self.sources[id.0 as usize];
        let index = source.line_index(span.start);
        let (string, line) = source.numbers(index);
        let line_start = source.line_starts()[index as usize] as usize;
        let line_text = source.text[line_start..].split(['\r', '\n']).next().unwrap_or_default();
        let within = |offset: usize| (offset - line_start).min(line_text.len());
        let in_line = within(bytes.start)..within(bytes.end);
        let column = line_text[..in_line.start].chars().count() as u32 + 1;
        Some(Location { source: id, name: &source.name, string, line, column, line_text, in_line })
    }

    /// Numbers the lines after the one that ends at `newline`.
    pub(crate) fn renumber(&mut self, newline: Span, line: u32, string: Option<u32>) {
        let Some((id, _)) = self.bytes(newline) else { return };
        let source = &mut self.sources[id.0 as usize];
        let index = source.line_index(newline.start);
        let string = string.unwrap_or(source.numbers(index).0);
        // A text that is read a second time starts its numbering afresh.
        source.renumberings.truncate(source.renumberings.partition_point(|old| old.first_index <= index));
        source.renumberings.push(Renumbering { first_index: index + 1, line, string });
    }
}
