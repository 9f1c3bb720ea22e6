//! The integer expressions of `#if`, `#elif` and `#line`, evaluated in 64 bits as they are read.

use super::lex::{Kind, Lexeme};
use super::literal::Integer;
use super::{Outcome, Preprocessor, fault};
use crate::{Punct, Span, limits};

/// Reads the expanded lexemes of a directive.
pub(super) struct Reader<'p, 'a> {
    preprocessor: &'p mut Preprocessor<'a>,
    pub next: Lexeme,
    depth: usize,
    /// False in an operand that `&&` or `||` passes over, where only the syntax matters.
    evaluated: bool,
}

impl Preprocessor<'_> {
    /// Hands the rest of the line to `read`, which must use it up.
    pub(super) fn evaluate_line<T>(&mut self, read: impl FnOnce(&mut Reader<'_, '_>) -> Outcome<T>) -> Outcome<T> {
        let mut line = Vec::new();
        let end = loop {
            match self.in_line() {
                lexeme if lexeme.kind.ends_line() => break lexeme.span,
                lexeme => line.push(lexeme),
            }
        };
        self.in_isolation(&line, end, |preprocessor| {
            let next = preprocessor.expanded();
            let mut reader = Reader { preprocessor, next, depth: 0, evaluated: true };
            let value = read(&mut reader)?;
            reader.expect(Kind::End, "an operator or the end of the line")?;
            Ok(value)
        })
    }
}

impl Reader<'_, '_> {
    pub fn expression(&mut self) -> Outcome<i64> {
        self.binary(0)
    }

    fn advance(&mut self) {
        self.next = self.preprocessor.expanded();
    }

    fn expect(&self, kind: Kind, what: &str) -> Outcome {
        if self.next.kind == kind { Ok(()) } else { self.preprocessor.expected(what, self.next) }
    }

    /// Reads operands joined by operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8) -> Outcome<i64> {
        let mut left = self.unary()?;
        while let Kind::Punct(punct) = self.next.kind
            && let Some((precedence, apply)) = operator(punct)
            && precedence > floor
        {
            let (span, evaluated) = (self.next.span, self.evaluated);
            self.advance();
            self.evaluated &= !matches!((punct, left != 0), (Punct::AmpAmp, false) | (Punct::PipePipe, true));
            let right = self.binary(precedence)?;
            self.evaluated = evaluated;
            left = match punct {
                Punct::Slash | Punct::Percent if right == 0 && evaluated => return fault(span, "division by zero"),
                Punct::Slash | Punct::Percent if right == 0 => 0,
                _ => apply(left, right),
            };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Outcome<i64> {
        let mut prefixes = Vec::new();
        while let Kind::Punct(prefix @ (Punct::Plus | Punct::Minus | Punct::Tilde | Punct::Bang)) = self.next.kind {
            prefixes.push(prefix);
            self.advance();
        }
        let operand = self.operand()?;
        self.advance();
        Ok(prefixes.into_iter().rfold(operand, |value, prefix| match prefix {
            Punct::Minus => value.wrapping_neg(),
            Punct::Tilde => !value,
            Punct::Bang => (value == 0).into(),
            _ => value,
        }))
    }

    /// Reads an operand, and stays on its last lexeme.
    fn operand(&mut self) -> Outcome<i64> {
        let Lexeme { kind, span } = self.next;
        let unit = &self.preprocessor.unit;
        match kind {
            Kind::Number(number) => {
                let text = &unit.symbols[number];
                let (length, value) = (text.len(), Integer::parse(text).map(|integer| i64::try_from(integer.value)));
                self.preprocessor.spend(length, span);
                match value {
                    Some(Ok(value)) => Ok(value),
                    Some(Err(_)) => fault(span, "this number does not fit in 64 bits"),
                    None => self.preprocessor.expected("an integer", self.next),
                }
            }
            Kind::Word(word) if &unit.symbols[word] == "defined" => self.defined(),
            Kind::Word(word) | Kind::Inert(word) => {
                if self.evaluated && unit.version.is_es() {
                    let message =
                        format!("`{}` is not defined, and GLSL ES does not take it as 0", &unit.symbols[word]);
                    self.preprocessor.diagnostics.pedantic(span, &message);
                    self.preprocessor.spend(message.len(), span);
                }
                Ok(0)
            }
            Kind::Punct(Punct::LeftParen) => self.parenthesised(span),
            _ => self.preprocessor.expected("an integer", self.next),
        }
    }

    fn parenthesised(&mut self, opening: Span) -> Outcome<i64> {
        if self.depth == limits::NESTING {
            self.preprocessor.too_deep(opening, "brackets");
        }
        self.depth += 1;
        self.advance();
        let value = self.expression()?;
        self.depth -= 1;
        self.expect(Kind::Punct(Punct::RightParen), "`)`")?;
        Ok(value)
    }

    fn defined(&mut self) -> Outcome<i64> {
        self.next = self.preprocessor.unexpanded();
        let parenthesised = self.next.kind == Kind::Punct(Punct::LeftParen);
        if parenthesised {
            self.next = self.preprocessor.unexpanded();
        }
        let (Kind::Word(name) | Kind::Inert(name)) = self.next.kind else {
            return self.preprocessor.expected("a macro's name", self.next);
        };
        if parenthesised {
            self.next = self.preprocessor.unexpanded();
            self.expect(Kind::Punct(Punct::RightParen), "`)`")?;
        }
        Ok(self.preprocessor.macros[name].definition.is_some().into())
    }
}

type Meaning = fn(i64, i64) -> i64;

/// The precedence and the meaning of a binary operator.
fn operator(punct: Punct) -> Option<(u8, Meaning)> {
    Some(match punct {
        Punct::PipePipe => (1, |a, b| (a != 0 || b != 0).into()),
        Punct::AmpAmp => (2, |a, b| (a != 0 && b != 0).into()),
        Punct::Pipe => (3, |a, b| a | b),
        Punct::Caret => (4, |a, b| a ^ b),
        Punct::Amp => (5, |a, b| a & b),
        Punct::EqualEqual => (6, |a, b| (a == b).into()),
        Punct::BangEqual => (6, |a, b| (a != b).into()),
        Punct::Less => (7, |a, b| (a < b).into()),
        Punct::Greater => (7, |a, b| (a > b).into()),
        Punct::LessEqual => (7, |a, b| (a <= b).into()),
        Punct::GreaterEqual => (7, |a, b| (a >= b).into()),
        Punct::ShiftLeft => (8, |a, b| a.wrapping_shl(b as u32)),
        Punct::ShiftRight => (8, |a, b| a.wrapping_shr(b as u32)),
        Punct::Plus => (9, i64::wrapping_add),
        Punct::Minus => (9, i64::wrapping_sub),
        Punct::Star => (10, i64::wrapping_mul),
        Punct::Slash => (10, i64::wrapping_div),
        Punct::Percent => (10, i64::wrapping_rem),
        _ => return None,
    })
}
