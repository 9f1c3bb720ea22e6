//! The tokens that the preprocessor hands to the parser.

use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Span;

/// A word interned in [`Symbols`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);
cranelift_entity::entity_impl!(Symbol);

/// The words of one unit. Indexing by a [`Symbol`] gives its spelling.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    spellings: Vec<Arc<str>>,
    symbols: FxHashMap<Arc<str>, Symbol>,
}

impl Symbols {
    /// The symbol for a word, new if need be.
    pub fn intern(&mut self, word: &str) -> Symbol {
        self.get(word).unwrap_or_else(|| {
            let symbol = Symbol(self.spellings.len() as u32);
            let spelling: Arc<str> = word.into();
            self.spellings.push(spelling.clone());
            self.symbols.insert(spelling, symbol);
            symbol
        })
    }

    /// The symbol for a word, if it has one.
    pub fn get(&self, word: &str) -> Option<Symbol> {
        self.symbols.get(word).copied()
    }

    /// Every symbol with its spelling, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (Symbol, &str)> {
        (0..).map(Symbol).zip(self.spellings.iter().map(|spelling| &**spelling))
    }
}

impl Index<Symbol> for Symbols {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        &self.spellings[symbol.0 as usize]
    }
}

/// A token and its place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Where it is.
    pub span: Span,
}

/// What a token is. A literal's range and suffix have been checked against the version.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    /// An identifier or a keyword, `true` and `false` among them. Which it is depends on the version.
    Word(Symbol),
    /// An `int` literal.
    Int(i32),
    /// A `uint` literal.
    Uint(u32),
    /// A `float` literal.
    Float(f32),
    /// An operator or a separator.
    Punct(Punct),
    /// The last token of every unit.
    End,
}

macro_rules! punctuation {
    ($($name:ident $spelling:literal)*) => {
        /// An operator or a separator.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Punct {
            $(#[doc = concat!("`", $spelling, "`")] $name,)*
        }

        impl Punct {
            /// How it is written.
            pub fn spelling(self) -> &'static str {
                match self {
                    $(Punct::$name => $spelling,)*
                }
            }

            pub(crate) fn from_spelling(spelling: &str) -> Option<Punct> {
                match spelling {
                    $($spelling => Some(Punct::$name),)*
                    _ => None,
                }
            }
        }
    };
}

punctuation! {
    LeftParen "(" RightParen ")" LeftBracket "[" RightBracket "]" LeftBrace "{" RightBrace "}"
    Dot "." Comma "," Colon ":" Semicolon ";" Question "?"
    Plus "+" Minus "-" Star "*" Slash "/" Percent "%" PlusPlus "++" MinusMinus "--"
    Amp "&" Pipe "|" Caret "^" Tilde "~" ShiftLeft "<<" ShiftRight ">>"
    Bang "!" AmpAmp "&&" PipePipe "||" CaretCaret "^^"
    Less "<" Greater ">" LessEqual "<=" GreaterEqual ">=" EqualEqual "==" BangEqual "!="
    Equal "=" PlusEqual "+=" MinusEqual "-=" StarEqual "*=" SlashEqual "/=" PercentEqual "%="
    AmpEqual "&=" PipeEqual "|=" CaretEqual "^=" ShiftLeftEqual "<<=" ShiftRightEqual ">>="
}
