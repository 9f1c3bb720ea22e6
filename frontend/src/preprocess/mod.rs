//! The lexer and the preprocessor.

mod interface;

pub use interface::{Behavior, Extension, Include, Options, Pragma, Preprocessed, Resolver};

use crate::{Diagnostics, SourceId, Sources};

/// Preprocesses `texts` in order, as one unit. Any of them may open with the unit's `#version`.
///
/// Included files are added to `sources`. After an error the tokens are not worth parsing.
pub fn preprocess(
    sources: &mut Sources,
    texts: &[SourceId],
    options: &Options<'_>,
    diagnostics: &mut Diagnostics,
) -> Preprocessed {
    diagnostics.error(sources.span(texts[0], 0..0), "the preprocessor is not written yet");
    Preprocessed { version: options.default_version, ..Preprocessed::default() }
}
