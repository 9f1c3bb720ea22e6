//! Expressions, by the shunting-yard method: only brackets recurse.

use super::syntax::{Brackets, Expression, Node, NodeKind, TypeName};
use super::words::Word;
use super::{Nesting, Parsed, Parser};
use crate::tree::Step;
use crate::types::Type;
use crate::{Punct, Span, TokenKind};

const COMMA: u8 = 1;
/// Assignments and `?:` group to the right, so that `a ? b : c = d` assigns to `c`.
const ASSIGNMENT: u8 = 2;
const PREFIX: u8 = 14;

/// The node and the precedence of an operator that follows an operand.
fn infix(punct: Punct) -> Option<(NodeKind, u8)> {
    use Punct::*;
    let binary = |precedence| (NodeKind::Binary(punct), precedence);
    let assign = |operator| (NodeKind::Assign(Some(operator)), ASSIGNMENT);
    Some(match punct {
        Comma => (NodeKind::Comma, COMMA),
        Question => (NodeKind::Select, ASSIGNMENT),
        Equal => (NodeKind::Assign(None), ASSIGNMENT),
        PlusEqual => assign(Plus),
        MinusEqual => assign(Minus),
        StarEqual => assign(Star),
        SlashEqual => assign(Slash),
        PercentEqual => assign(Percent),
        AmpEqual => assign(Amp),
        PipeEqual => assign(Pipe),
        CaretEqual => assign(Caret),
        ShiftLeftEqual => assign(ShiftLeft),
        ShiftRightEqual => assign(ShiftRight),
        PipePipe => binary(3),
        CaretCaret => binary(4),
        AmpAmp => binary(5),
        Pipe => binary(6),
        Caret => binary(7),
        Amp => binary(8),
        EqualEqual | BangEqual => binary(9),
        Less | Greater | LessEqual | GreaterEqual => binary(10),
        ShiftLeft | ShiftRight => binary(11),
        Plus | Minus => binary(12),
        Star | Slash | Percent => binary(13),
        _ => return None,
    })
}

fn prefix(punct: Punct) -> Option<NodeKind> {
    match punct {
        Punct::Plus | Punct::Minus | Punct::Bang | Punct::Tilde => Some(NodeKind::Prefix(punct)),
        Punct::PlusPlus => Some(NodeKind::Step(Step::PreIncrement)),
        Punct::MinusMinus => Some(NodeKind::Step(Step::PreDecrement)),
        _ => None,
    }
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        self.delimit(COMMA)
    }

    /// An expression that a comma ends.
    pub(super) fn assignment_expression(&mut self) -> Parsed<Expression> {
        self.delimit(ASSIGNMENT)
    }

    fn delimit(&mut self, lowest: u8) -> Parsed<Expression> {
        let (start, span) = (self.nodes.len(), self.span());
        self.operators(lowest)?;
        Ok(Expression { nodes: start..self.nodes.len(), span: span.to(self.previous_span()) })
    }

    fn emit(&mut self, kind: NodeKind, span: Span) {
        self.nodes.push(Node { kind, span });
    }

    fn operator<T>(&self, meaning: fn(Punct) -> Option<T>) -> Option<T> {
        if let TokenKind::Punct(punct) = self.kind_at(0) { meaning(punct) } else { None }
    }

    /// Operands joined by operators whose precedence is at least `lowest`.
    fn operators(&mut self, lowest: u8) -> Parsed<()> {
        let base = self.pending.len();
        loop {
            while let Some(kind) = self.operator(prefix) {
                let span = self.advance();
                self.pending.push((Node { kind, span }, PREFIX));
            }
            self.primary()?;
            self.suffixes()?;
            let Some((kind, precedence)) = self.operator(infix).filter(|&(_, precedence)| precedence >= lowest) else {
                self.reduce(base, 0);
                return Ok(());
            };
            self.reduce(base, precedence + u8::from(precedence == ASSIGNMENT));
            let span = self.advance();
            if matches!(kind, NodeKind::Select) {
                self.enclosed(Punct::Colon)?;
            }
            self.pending.push((Node { kind, span }, precedence));
        }
    }

    /// Emits the waiting operators above `base` that bind at least as tightly as `precedence`.
    fn reduce(&mut self, base: usize, precedence: u8) {
        while self.pending.len() > base
            && let Some((node, _)) = self.pending.pop_if(|(_, waiting)| *waiting >= precedence)
        {
            self.nodes.push(node);
        }
    }

    fn enclosed(&mut self, close: Punct) -> Parsed<()> {
        self.nested(Nesting::Brackets, |parser| parser.operators(COMMA))?;
        self.expect(close)
    }

    fn primary(&mut self) -> Parsed<()> {
        let span = self.span();
        let (ty, bits) = match (self.kind_at(0), self.word_at(0)) {
            (TokenKind::Int(value), _) => (Type::INT, value.cast_unsigned()),
            (TokenKind::Uint(value), _) => (Type::UINT, value),
            (TokenKind::Float(value), _) => (Type::FLOAT, value.to_bits()),
            (_, Some(Word::Bool(value))) => (Type::BOOL, value.into()),
            (TokenKind::Punct(Punct::LeftParen), _) => {
                if matches!(self.word_at(1), Some(Word::Type(_))) && self.is_at(2, Punct::RightParen) {
                    return Err(self.error(span, "GLSL has no casts: use a constructor, as in `float(x)`"));
                }
                self.advance();
                return self.enclosed(Punct::RightParen);
            }
            (_, Some(Word::Type(ty))) => {
                self.advance();
                return self.name_or_call(TypeName::Keyword(ty), span);
            }
            (_, Some(Word::Name | Word::Reserved)) => {
                let name = self.name()?;
                return self.name_or_call(TypeName::Named(name.symbol), span);
            }
            _ => return Err(self.expected("an expression")),
        };
        self.advance();
        self.emit(NodeKind::Literal(ty, bits), span);
        Ok(())
    }

    /// Only a `(` after the brackets tells an array's constructor from an element.
    fn name_or_call(&mut self, callee: TypeName, span: Span) -> Parsed<()> {
        let (first_node, bracket) = (self.nodes.len(), self.span());
        let brackets = if !self.eat(Punct::LeftBracket) {
            Brackets::None
        } else if self.is_at(1, Punct::LeftParen) && self.eat(Punct::RightBracket) {
            Brackets::Empty
        } else {
            self.enclosed(Punct::RightBracket)?;
            Brackets::Sized
        };
        if let TypeName::Named(symbol) = callee
            && !self.at(Punct::LeftParen)
        {
            self.nodes.insert(first_node, Node { kind: NodeKind::Name(symbol), span });
            if brackets == Brackets::Sized {
                self.emit(NodeKind::Index, bracket);
            }
            return Ok(());
        }
        self.expect(Punct::LeftParen)?;
        let arguments = self.nested(Nesting::Brackets, Self::arguments)?;
        self.emit(NodeKind::Call { callee, brackets, arguments }, span);
        Ok(())
    }

    fn arguments(&mut self) -> Parsed<u32> {
        if self.eat_empty_list() {
            return Ok(0);
        }
        let mut count = 0;
        loop {
            self.operators(ASSIGNMENT)?;
            count += 1;
            if self.eat(Punct::RightParen) {
                return Ok(count);
            } else if !self.eat(Punct::Comma) {
                return Err(self.expected("`,` or `)`"));
            }
        }
    }

    /// Takes `)` or `void)`.
    pub(super) fn eat_empty_list(&mut self) -> bool {
        if matches!(self.word_at(0), Some(Word::Type(Type::Void))) && self.is_at(1, Punct::RightParen) {
            self.advance();
        }
        self.eat(Punct::RightParen)
    }

    fn suffixes(&mut self) -> Parsed<()> {
        loop {
            let span = self.span();
            if self.eat(Punct::Dot) {
                let name = self.name()?;
                if self.eat(Punct::LeftParen) {
                    self.expect(Punct::RightParen)?;
                    self.emit(NodeKind::Method(name.symbol), name.span);
                } else {
                    self.emit(NodeKind::Field(name.symbol), name.span);
                }
            } else if self.eat(Punct::LeftBracket) {
                self.enclosed(Punct::RightBracket)?;
                self.emit(NodeKind::Index, span);
            } else if self.eat(Punct::PlusPlus) {
                self.emit(NodeKind::Step(Step::PostIncrement), span);
            } else if self.eat(Punct::MinusMinus) {
                self.emit(NodeKind::Step(Step::PostDecrement), span);
            } else {
                return Ok(());
            }
        }
    }
}
