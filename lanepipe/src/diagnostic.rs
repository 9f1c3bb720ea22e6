//! What the compiler has to say about a shader, as data that outlives the source.

use std::fmt;

/// The most characters of a line that are quoted on each side of the column. Generated shaders have very long lines.
const QUOTED_CHARACTERS: usize = 100;

/// Whether a [`Diagnostic`] stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The shader was accepted all the same.
    Warning,
    /// The shader was rejected.
    Error,
}

/// A place in a shader's source. It displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    file: String,
    line: u32,
    column: u32,
    quote: String,
    marker: String,
}

impl Location {
    /// Marks the bytes `marked` of `text`, which is the line numbered `line` of `file`.
    pub(crate) fn new(file: &str, line: u32, text: &str, marked: std::ops::Range<usize>) -> Self {
        let text = text.trim_end();
        let (before, after) = text.split_at(text.floor_char_boundary(marked.start));
        let width = after[..after.floor_char_boundary(marked.len())].chars().count();
        let skipped = before.chars().count();
        let before = before.chars().skip(skipped.saturating_sub(QUOTED_CHARACTERS));
        let printable = |c: char| if c.is_control() && c != '\t' { char::REPLACEMENT_CHARACTER } else { c };
        let indent: String = before.clone().map(|c| if c == '\t' { c } else { ' ' }).collect();
        Location {
            file: file.to_owned(),
            line,
            column: skipped as u32 + 1,
            quote: before.chain(after.chars().take(QUOTED_CHARACTERS)).map(printable).collect(),
            marker: indent + &"^".repeat(width.clamp(1, QUOTED_CHARACTERS)),
        }
    }

    /// The name of the source or of the included file.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, from 1, as `#line` has it.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> u32 {
        self.column
    }

    /// The text of the line; of a very long line, the part around the column.
    pub fn source_line(&self) -> &str {
        &self.quote
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// An error or a warning about a shader. It displays as a C compiler's does, with the source line and a marker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    location: Option<Box<Location>>,
}

impl Diagnostic {
    pub(crate) fn error(message: impl Into<String>) -> Self {
        Diagnostic { severity: Severity::Error, message: message.into(), location: None }
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(message) }
    }

    pub(crate) fn at(self, location: Option<Location>) -> Self {
        Diagnostic { location: location.map(Box::new), ..self }
    }

    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where, unless it is about the shader as a whole.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_deref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let severity = match self.severity {
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        let Some(place) = self.location() else { return write!(f, "{severity}: {}", self.message) };
        writeln!(f, "{place}: {severity}: {}", self.message)?;
        let number = format!("{:5}", place.line);
        write!(f, "{number} | {}\n{:width$} | {}", place.quote, "", place.marker, width = number.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marker_stands_under_the_span() {
        let location = Location::new("a.glsl", 7, "\t/* é */ foo = 1;\r", 10..13);
        assert_eq!(
            Diagnostic::error("unknown").at(Some(location)).to_string(),
            "a.glsl:7:10: error: unknown\n    7 | \t/* é */ foo = 1;\n      | \t        ^^^"
        );
    }

    #[test]
    fn a_long_line_is_quoted_in_part() {
        let location = Location::new("a.glsl", 1, &"x".repeat(100_000), 50_000..90_000);
        assert_eq!((location.column(), location.source_line().len()), (50_001, 2 * QUOTED_CHARACTERS));
    }
}
