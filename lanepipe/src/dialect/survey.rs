//! A look at a shader's top level before it is parsed, to learn what must be wrapped around it.

use lanepipe_frontend::{Preprocessed, Punct, Span, TokenKind};

/// What the user's own tokens declare at global scope.
#[derive(Debug, Default)]
pub struct Survey<'a> {
    pub functions: Vec<&'a str>,
    pub variables: Vec<&'a str>,
    /// Whether a function of theirs calls `mainImage`.
    pub calls_main_image: bool,
    /// Whether they stop in the middle of a declaration or a function.
    pub is_unfinished: bool,
}

impl<'a> Survey<'a> {
    /// Surveys the tokens between the wrapper's own, at either end.
    pub fn new(unit: &'a Preprocessed, is_wrapper: impl Fn(Span) -> bool) -> Self {
        let all = &unit.tokens[..unit.tokens.len().saturating_sub(1)];
        let start = all.iter().take_while(|token| is_wrapper(token.span)).count();
        let tokens = &all[start..all.iter().rposition(|token| !is_wrapper(token.span)).map_or(start, |last| last + 1)];

        let (mut survey, mut depth) = (Survey::default(), 0usize);
        let main_image = unit.symbols.get("mainImage");
        for (index, token) in tokens.iter().enumerate() {
            match token.kind {
                TokenKind::Punct(Punct::LeftBrace | Punct::LeftParen | Punct::LeftBracket) => depth += 1,
                TokenKind::Punct(Punct::RightBrace | Punct::RightParen | Punct::RightBracket) => {
                    depth = depth.saturating_sub(1);
                }
                TokenKind::Word(word) if depth == 0 && index > 0 && precedes_name(tokens[index - 1].kind) => {
                    match tokens.get(index + 1).map(|next| next.kind) {
                        Some(TokenKind::Punct(Punct::LeftParen)) => survey.functions.push(&unit.symbols[word]),
                        Some(TokenKind::Punct(_)) => survey.variables.push(&unit.symbols[word]),
                        _ => {}
                    }
                }
                TokenKind::Word(word) if Some(word) == main_image => survey.calls_main_image = true,
                _ => {}
            }
        }
        let ends_item = |kind| matches!(kind, TokenKind::Punct(Punct::Semicolon | Punct::RightBrace));
        survey.is_unfinished = depth > 0 || tokens.last().is_some_and(|last| !ends_item(last.kind));
        survey
    }
}

/// Whether a word after this token, outside all brackets, is being declared.
fn precedes_name(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Word(_) | TokenKind::Punct(Punct::Comma | Punct::RightBracket))
}

/// Whether a unit has a precision qualifier, which marks a source without `#version` as written for WebGL.
pub fn has_precision(unit: &Preprocessed) -> bool {
    let qualifiers = ["lowp", "mediump", "highp"].map(|word| unit.symbols.get(word));
    unit.tokens.iter().any(|token| matches!(token.kind, TokenKind::Word(word) if qualifiers.contains(&Some(word))))
}
