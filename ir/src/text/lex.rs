//! Tokens of the text form: words, quoted names, and single marks.

use std::str::FromStr;

use super::{Words, meaning};

/// Why a text is no module.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: expected {expected}, found `{found}`")]
pub struct ParseError {
    line: usize,
    expected: String,
    found: String,
}

pub(super) type Result<T> = std::result::Result<T, ParseError>;

pub(super) struct Tokens<'a> {
    text: &'a str,
    /// The next token, which is empty at the end.
    next: &'a str,
    /// The text after it.
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Tokens { text, next: "", rest: text };
        tokens.take();
        tokens
    }

    pub fn peek(&self) -> &'a str {
        self.next
    }

    pub fn take(&mut self) -> &'a str {
        let mut rest = self.rest.trim_start();
        while rest.starts_with(';') {
            rest = rest.split_once('\n').map_or("", |(_, after)| after).trim_start();
        }
        let in_word = |c: char| c.is_alphanumeric() || "_.%$@#-".contains(c);
        let len = match rest.chars().next() {
            None => 0,
            Some('"') => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
            Some(_) if rest.starts_with("->") => 2,
            Some(first) if in_word(first) => rest.find(|c| !in_word(c)).unwrap_or(rest.len()),
            Some(mark) => mark.len_utf8(),
        };
        let next;
        (next, self.rest) = rest.split_at(len);
        std::mem::replace(&mut self.next, next)
    }

    /// Takes `token` if it comes next.
    pub fn eat(&mut self, token: &str) -> bool {
        (self.next == token).then(|| self.take()).is_some()
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.error(&format!("`{token}`"))) }
    }

    /// Takes the next token, if `read` makes something of it.
    pub fn read<T>(&mut self, expected: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        let found = read(self.next).ok_or_else(|| self.error(expected))?;
        self.take();
        Ok(found)
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T> {
        self.read("a number", |token| token.parse().ok())
    }

    pub fn one_of<T: Copy>(&mut self, words: Words<T>) -> Result<T> {
        self.read("a keyword", |token| meaning(words, token)).map_err(|error| {
            let expected = words.iter().map(|&(word, _)| word).collect::<Vec<_>>().join(" or ");
            ParseError { expected, ..error }
        })
    }

    /// A name that starts with `sigil`.
    pub fn name(&mut self, sigil: char) -> Result<&'a str> {
        self.read(&format!("a name that starts with {sigil}"), |token| token.starts_with(sigil).then_some(token))
    }

    pub fn error(&self, expected: &str) -> ParseError {
        let before = &self.text[..self.text.len() - self.rest.len()];
        ParseError { line: 1 + before.matches('\n').count(), expected: expected.into(), found: self.next.into() }
    }
}
