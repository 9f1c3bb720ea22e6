//! Writes a preprocessed unit as GLSL.

use std::fmt::{self, Write};

use super::Preprocessed;
use crate::{Profile, Punct, Sources, TokenKind};

/// Deeper blocks are indented no further, which keeps the text in step with the number of tokens.
const DEEPEST_INDENT: usize = 16;

impl Preprocessed {
    /// The unit as GLSL that gives the same tokens again. Lines break where the source's do.
    pub fn display<'a>(&'a self, sources: &'a Sources) -> impl fmt::Display + 'a {
        fmt::from_fn(move |out| self.write(sources, out))
    }

    fn write(&self, sources: &Sources, out: &mut impl Write) -> fmt::Result {
        let profile = match (self.version.profile, self.version.number) {
            (Profile::Es, 300..) => " es",
            (Profile::Compatibility, 150..) => " compatibility",
            _ => "",
        };
        write!(out, "#version {}{profile}", self.version.number)?;
        for extension in &self.extensions {
            write!(out, "\n#extension {} : {}", extension.name, extension.behavior.spelling())?;
        }
        let mut pragmas = self.pragmas.iter().peekable();
        let (mut previous, mut depth) = (None, 0_usize);
        for (position, token) in self.tokens.iter().enumerate() {
            while let Some(pragma) = pragmas.next_if(|pragma| pragma.position == position) {
                write!(out, "\n#pragma {}", pragma.words.join(" "))?;
                previous = None;
            }
            let line = (sources.bytes(token.span).map(|(source, _)| source), sources.line(token.span));
            depth = depth.saturating_sub((token.kind == TokenKind::Punct(Punct::RightBrace)).into());
            match previous {
                _ if token.kind == TokenKind::End => {}
                Some((kind, on)) if on == line => out.write_str(if touch(kind, token.kind) { "" } else { " " })?,
                _ => write!(out, "\n{:1$}", "", 4 * depth.min(DEEPEST_INDENT))?,
            }
            depth += usize::from(token.kind == TokenKind::Punct(Punct::LeftBrace));
            previous = Some((token.kind, line));
            match token.kind {
                TokenKind::Word(word) => out.write_str(&self.symbols[word]),
                TokenKind::Int(value @ 0..) => write!(out, "{value}"),
                TokenKind::Int(value) => write!(out, "{value:#x}"),
                TokenKind::Uint(value) => write!(out, "{value}u"),
                TokenKind::Float(f32::INFINITY) => out.write_str("1e39"),
                TokenKind::Float(value) => write!(out, "{value:?}"),
                TokenKind::Punct(punct) => out.write_str(punct.spelling()),
                TokenKind::End => out.write_char('\n'),
            }?;
        }
        Ok(())
    }
}

/// Whether two tokens read well, and stay two, with no space between them.
fn touch(left: TokenKind, right: TokenKind) -> bool {
    use Punct::{Comma, Dot, LeftBracket, LeftParen, MinusMinus, PlusPlus, RightBracket, RightParen, Semicolon};
    use TokenKind::{Punct as P, Word};
    matches!(
        (left, right),
        (P(LeftParen | LeftBracket), _)
            | (_, P(RightParen | RightBracket | Comma | Semicolon))
            | (Word(_) | P(RightParen | RightBracket), P(Dot | LeftBracket | PlusPlus | MinusMinus))
            | (Word(_), P(LeftParen))
            | (P(Dot), Word(_))
    )
}
