//! Statements.

use super::syntax::{Arm, Condition, Expression, Loop, Statement, StatementKind};
use super::words::{Keyword, Word};
use super::{Nesting, Parsed, Parser, Reported};
use crate::Punct;
use crate::tree::LoopKind;

impl Parser<'_> {
    pub(super) fn statement(&mut self) -> Parsed<Statement> {
        self.adopt_keyword();
        let span = self.span();
        let kind = match self.word_at(0) {
            _ if self.at(Punct::LeftBrace) => StatementKind::Block(self.block()?),
            Some(Word::Keyword(keyword)) if !self.at_declaration() => self.keyword_statement(keyword)?,
            _ => return self.simple_statement(),
        };
        Ok(Statement { kind, span })
    }

    /// A declaration, an expression or nothing, with its `;`.
    fn simple_statement(&mut self) -> Parsed<Statement> {
        let span = self.span();
        let kind = if self.at_declaration() {
            StatementKind::Declaration(Box::new(self.declaration()?))
        } else {
            let expression = self.expression_unless(Punct::Semicolon)?;
            self.semicolon()?;
            expression.map_or(StatementKind::Empty, StatementKind::Expression)
        };
        Ok(Statement { kind, span })
    }

    fn keyword_statement(&mut self, keyword: Keyword) -> Parsed<StatementKind> {
        let span = self.advance();
        let (kind, end) = match keyword {
            Keyword::If => return self.if_chain(),
            Keyword::For => return self.for_loop(),
            Keyword::While => return self.while_loop(),
            Keyword::Switch => return Ok(StatementKind::Switch(self.parenthesised()?, self.block()?)),
            Keyword::Do => (self.do_loop()?, Punct::Semicolon),
            Keyword::Case => (StatementKind::Label(Some(self.expression()?)), Punct::Colon),
            Keyword::Default => (StatementKind::Label(None), Punct::Colon),
            Keyword::Break => (StatementKind::Break, Punct::Semicolon),
            Keyword::Continue => (StatementKind::Continue, Punct::Semicolon),
            Keyword::Discard => (StatementKind::Discard, Punct::Semicolon),
            Keyword::Return => (StatementKind::Return(self.expression_unless(Punct::Semicolon)?), Punct::Semicolon),
            _ => return Err(self.error(span, "this `else` follows no `if`")),
        };
        if end == Punct::Semicolon { self.semicolon() } else { self.expect(end) }?;
        Ok(kind)
    }

    fn block(&mut self) -> Parsed<Vec<Statement>> {
        let open = self.span();
        self.expect(Punct::LeftBrace)?;
        self.nested(Nesting::Blocks, |parser| {
            let mut statements = Vec::new();
            while !parser.eat(Punct::RightBrace) {
                if parser.at_end() {
                    return Err(parser.error(open, "this `{` is never closed"));
                }
                let start = parser.position;
                match parser.statement() {
                    Ok(statement) => statements.push(statement),
                    Err(Reported) => parser.recover(start),
                }
            }
            Ok(statements)
        })
    }

    /// What an `if` or a loop controls. It is one level deeper, with braces or without.
    fn body(&mut self) -> Parsed<Statement> {
        if self.at(Punct::LeftBrace) { self.statement() } else { self.nested(Nesting::Blocks, Self::statement) }
    }

    fn expression_unless(&mut self, end: Punct) -> Parsed<Option<Expression>> {
        (!self.at(end)).then(|| self.expression()).transpose()
    }

    fn parenthesised(&mut self) -> Parsed<Expression> {
        self.expect(Punct::LeftParen)?;
        let expression = self.expression()?;
        self.expect(Punct::RightParen)?;
        Ok(expression)
    }

    fn if_chain(&mut self) -> Parsed<StatementKind> {
        let mut arms = Vec::with_capacity(1);
        loop {
            let span = self.previous_span();
            arms.push(Arm { condition: self.parenthesised()?, body: self.body()?, span });
            if !self.eat_keyword(Keyword::Else) {
                return Ok(StatementKind::If(arms, None));
            } else if !self.eat_keyword(Keyword::If) {
                return Ok(StatementKind::If(arms, Some(Box::new(self.body()?))));
            }
        }
    }

    fn condition(&mut self) -> Parsed<Condition> {
        if self.at_declaration() {
            self.initialised_variable().map(Condition::Declaration)
        } else {
            self.expression().map(Condition::Expression)
        }
    }

    fn for_loop(&mut self) -> Parsed<StatementKind> {
        self.expect(Punct::LeftParen)?;
        let init = Some(self.simple_statement()?);
        let condition = (!self.at(Punct::Semicolon)).then(|| self.condition()).transpose()?;
        self.expect(Punct::Semicolon)?;
        let step = self.expression_unless(Punct::RightParen)?;
        self.expect(Punct::RightParen)?;
        Ok(StatementKind::Loop(Box::new(Loop { kind: LoopKind::For, init, condition, step, body: self.body()? })))
    }

    fn while_loop(&mut self) -> Parsed<StatementKind> {
        self.expect(Punct::LeftParen)?;
        let condition = Some(self.condition()?);
        self.expect(Punct::RightParen)?;
        let body = self.body()?;
        Ok(StatementKind::Loop(Box::new(Loop { kind: LoopKind::While, init: None, condition, step: None, body })))
    }

    fn do_loop(&mut self) -> Parsed<StatementKind> {
        let body = self.body()?;
        if !self.eat_keyword(Keyword::While) {
            return Err(self.expected("`while`"));
        }
        let condition = Some(Condition::Expression(self.parenthesised()?));
        Ok(StatementKind::Loop(Box::new(Loop { kind: LoopKind::Do, init: None, condition, step: None, body })))
    }
}
