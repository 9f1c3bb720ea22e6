//! The parser: tokens to a [`Syntax`] tree, by recursive descent. It needs no symbol table.

mod declaration;
mod expression;
mod statement;
pub mod syntax;
pub mod words;

use crate::language::Language;
use crate::preprocess::Pragma;
use crate::{Diagnostics, Preprocessed, Punct, Span, Symbols, Token, TokenKind, limits};
use syntax::{Name, Node, Syntax};
use words::{Keyword, Word};

/// Parses a unit, and gives its tree unless the syntax is wrong.
pub fn parse(source: &Preprocessed, language: &Language, diagnostics: &mut Diagnostics) -> Option<Syntax> {
    let mut parser = Parser {
        tokens: &source.tokens,
        symbols: &source.symbols,
        pragmas: &source.pragmas,
        words: source.symbols.iter().map(|(_, spelling)| words::classify(spelling, language)).collect(),
        language,
        diagnostics,
        position: 0,
        nodes: Vec::with_capacity(source.tokens.len() / 2),
        pending: Vec::new(),
        depths: [0; 2],
        last_error: None,
    };
    let mut declarations = Vec::new();
    while !parser.at_end() {
        let start = parser.position;
        match parser.external_declaration() {
            Ok(declaration) => declarations.push(declaration),
            Err(Reported) => parser.recover(start),
        }
    }
    parser.last_error.is_none().then_some(Syntax { declarations, nodes: parser.nodes })
}

/// A syntax error that is already among the diagnostics.
struct Reported;

type Parsed<T> = Result<T, Reported>;

/// Each kind has the whole of [`limits::NESTING`] to itself.
#[derive(Clone, Copy)]
enum Nesting {
    Brackets,
    Blocks,
}

struct Parser<'a> {
    tokens: &'a [Token],
    symbols: &'a Symbols,
    pragmas: &'a [Pragma],
    /// The meaning of each symbol.
    words: Vec<Word>,
    language: &'a Language,
    diagnostics: &'a mut Diagnostics,
    position: usize,
    nodes: Vec<Node>,
    /// Operators that wait for their right operand, with their precedence.
    pending: Vec<(Node, u8)>,
    depths: [usize; 2],
    /// The position of the latest error.
    last_error: Option<usize>,
}

impl Parser<'_> {
    fn kind_at(&self, ahead: usize) -> TokenKind {
        self.tokens.get(self.position + ahead).map_or(TokenKind::End, |token| token.kind)
    }

    fn word_at(&self, ahead: usize) -> Option<Word> {
        let TokenKind::Word(symbol) = self.kind_at(ahead) else { return None };
        Some(self.words[symbol.as_u32() as usize])
    }

    fn is_name_at(&self, ahead: usize) -> bool {
        matches!(self.word_at(ahead), Some(Word::Name | Word::Reserved))
    }

    fn is_at(&self, ahead: usize, punct: Punct) -> bool {
        matches!(self.kind_at(ahead), TokenKind::Punct(found) if found == punct)
    }

    fn at(&self, punct: Punct) -> bool {
        self.is_at(0, punct)
    }

    fn at_end(&self) -> bool {
        matches!(self.kind_at(0), TokenKind::End)
    }

    fn span(&self) -> Span {
        self.tokens.get(self.position).or(self.tokens.last()).map_or(Span::default(), |token| token.span)
    }

    fn previous_span(&self) -> Span {
        self.tokens.get(self.position.wrapping_sub(1)).map_or(self.span(), |token| token.span)
    }

    fn advance(&mut self) -> Span {
        let span = self.span();
        self.position += 1;
        span
    }

    fn eat(&mut self, punct: Punct) -> bool {
        let found = self.at(punct);
        self.position += usize::from(found);
        found
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let found = matches!(self.word_at(0), Some(Word::Keyword(found)) if found == keyword);
        self.position += usize::from(found);
        found
    }

    fn expect(&mut self, punct: Punct) -> Parsed<()> {
        if self.eat(punct) { Ok(()) } else { Err(self.expected(&format!("`{}`", punct.spelling()))) }
    }

    /// A missing `;` is reported where it belongs. Before a word or a `}` parsing goes on as if it were there.
    fn semicolon(&mut self) -> Parsed<()> {
        if self.eat(Punct::Semicolon) {
            return Ok(());
        }
        let reported = self.error(self.previous_span(), format!("expected `;` after this, found {}", self.found()));
        if self.word_at(0).is_some() || self.at(Punct::RightBrace) { Ok(()) } else { Err(reported) }
    }

    fn name(&mut self) -> Parsed<Name> {
        match self.kind_at(0) {
            TokenKind::Word(symbol) if self.is_name_at(0) => {
                if matches!(self.word_at(0), Some(Word::Reserved)) {
                    let (word, version) = (&self.symbols[symbol], self.language.version);
                    self.diagnostics.pedantic(self.span(), format!("`{word}` is a reserved word in {version}"));
                    self.words[symbol.as_u32() as usize] = Word::Name;
                }
                Ok(Name { symbol, span: self.advance() })
            }
            _ => Err(self.expected("a name")),
        }
    }

    /// Takes the next word as the keyword that it is in a later version, where a name would make no sense.
    fn adopt_keyword(&mut self) {
        let TokenKind::Word(symbol) = self.kind_at(0) else { return };
        let spelling = &self.symbols[symbol];
        let Some((word, feature)) = words::keyword(spelling).filter(|_| self.is_name_at(0)) else { return };
        let plausible = match word {
            Word::Keyword(Keyword::Layout) => self.is_at(1, Punct::LeftParen) && self.depths == [0; 2],
            Word::Keyword(Keyword::Case) => matches!(self.kind_at(1), TokenKind::Int(_) | TokenKind::Word(_)),
            _ => matches!((self.word_at(1), self.word_at(2)), (Some(Word::Type(_)), _) | (Some(_), Some(_))),
        };
        if plausible {
            self.diagnostics.pedantic(self.span(), self.language.lacks(feature, &format!("`{spelling}`")));
            self.words[symbol.as_u32() as usize] = word;
        }
    }

    /// Takes the next word as a name if it is one in GLSL 1.10 or ES 1.00, where a keyword would make no sense.
    fn release_keyword(&mut self) {
        let TokenKind::Word(symbol) = self.kind_at(0) else { return };
        let (spelling, version) = (&self.symbols[symbol], self.language.version);
        if matches!(self.word_at(0), Some(Word::Qualifier(_) | Word::Keyword(_)))
            && words::keyword(spelling).is_some_and(|(_, feature)| !feature.is_in_first_versions())
            && matches!(self.kind_at(1), TokenKind::Punct(_))
        {
            self.diagnostics.pedantic(self.span(), format!("`{spelling}` is a keyword in {version}"));
            self.words[symbol.as_u32() as usize] = Word::Name;
        }
    }

    fn found(&self) -> String {
        match self.kind_at(0) {
            TokenKind::Word(symbol) if self.is_name_at(0) => format!("`{}`", &self.symbols[symbol]),
            TokenKind::Word(symbol) => format!("the keyword `{}`", &self.symbols[symbol]),
            TokenKind::Int(_) | TokenKind::Uint(_) | TokenKind::Float(_) => "a number".into(),
            TokenKind::Punct(punct) => format!("`{}`", punct.spelling()),
            TokenKind::End => "the end of the source".into(),
        }
    }

    fn expected(&mut self, what: &str) -> Reported {
        let span = if self.at_end() { self.previous_span() } else { self.span() };
        self.error(span, format!("expected {what}, found {}", self.found()))
    }

    fn error(&mut self, span: Span, message: impl Into<String>) -> Reported {
        // An error right after another is most likely the same mistake.
        if self.last_error.is_none_or(|last| self.position > last + 2) {
            self.diagnostics.error(span, message);
        }
        if self.diagnostics.is_full() {
            self.position = self.tokens.len();
        }
        self.last_error = Some(self.position);
        Reported
    }

    fn nested<T>(&mut self, nesting: Nesting, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depths[nesting as usize] == limits::NESTING {
            let what = ["brackets", "blocks"][nesting as usize];
            let message = format!("{what} nest deeper than the limit of {}", limits::NESTING);
            self.diagnostics.error(self.previous_span(), message);
            self.position = self.tokens.len();
            self.last_error = Some(self.position);
            return Err(Reported);
        }
        self.depths[nesting as usize] += 1;
        let parsed = lanepipe_ir::with_stack(|| parse(self));
        self.depths[nesting as usize] -= 1;
        parsed
    }

    /// Skips the rest of the faulty statement or declaration that began at `start`.
    fn recover(&mut self, start: usize) {
        self.pending.clear();
        if self.at_end() {
            return;
        }
        let error = std::mem::replace(&mut self.position, start);
        let mut in_for_header = self.eat_keyword(Keyword::For);
        let (mut braces, mut parentheses) = (0usize, 0isize);
        while !self.at_end() {
            let past_error = self.position >= error;
            let TokenKind::Punct(punct) = self.kind_at(0) else {
                self.advance();
                continue;
            };
            if punct == Punct::RightBrace && braces == 0 && past_error && self.position > start {
                break;
            }
            self.advance();
            match punct {
                Punct::LeftParen => parentheses += 1,
                Punct::RightParen => parentheses -= 1,
                Punct::LeftBrace => braces += 1,
                Punct::RightBrace => braces = braces.saturating_sub(1),
                _ => {}
            }
            in_for_header &= parentheses > 0 && braces == 0;
            let ends = matches!(punct, Punct::Semicolon | Punct::RightBrace) && braces == 0 && !in_for_header;
            if ends && past_error && !self.eat_keyword(Keyword::Else) {
                self.eat(Punct::Semicolon);
                break;
            }
        }
        if self.at_end() {
            self.last_error = Some(self.position);
        }
    }
}
