//! Tells the IR which line of the source each statement is on.

use lanepipe_ir::{Builder, Line, LineData};
use rustc_hash::FxHashMap;

use super::Lowerer;
use crate::tree::FunctionId;
use crate::{SourceId, Sources, Span};

/// Where one of the IR's lines is. A line of the source that has parts of two functions is two of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LineSite {
    /// The text.
    pub source: SourceId,
    /// The line's position in it, from 0, whatever `#line` says.
    pub index: u32,
    /// There is none for the initialiser of a global.
    pub function: Option<FunctionId>,
}

/// The lines that have been met.
pub(super) struct Liner<'b> {
    sources: &'b Sources,
    on_statement: fn(&Builder, Line),
    /// The line of the code around the shader.
    pub outside: Line,
    pub known: FxHashMap<LineSite, Line>,
}

impl<'b> Liner<'b> {
    pub fn new(b: &Builder, sources: &'b Sources, on_statement: fn(&Builder, Line)) -> Self {
        let outside = b.module().lines.push(LineData { file: String::new(), number: 0 });
        Liner { sources, on_statement, outside, known: FxHashMap::default() }
    }
}

impl Lowerer<'_> {
    /// Starts a statement or a clause at `span`.
    pub(super) fn begin(&mut self, span: Span) {
        let Some(Liner { sources, on_statement, known, .. }) = &mut self.liner else { return };
        let (Some((source, index)), Some((_, number))) = (sources.line_index(span), sources.line(span)) else { return };
        let site = LineSite { source, index, function: self.frame.function };
        let new_line = || self.b.module().lines.push(LineData { file: sources.name(source).into(), number });
        let line = *known.entry(site).or_insert_with(new_line);
        self.b.set_line(line);
        on_statement(self.b, line);
    }
}
