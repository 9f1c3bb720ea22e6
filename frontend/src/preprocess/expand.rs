//! Macro replacement, by the rules of C++.
//!
//! What a macro yields goes on one stack, last lexeme first, and is read again from there. The macro cannot expand
//! until a lexeme below its own is asked for.

use std::rc::Rc;

use super::define::{Content, Definition};
use super::lex::{Kind, Lexeme};
use super::{Outcome, Preprocessor, fault};
use crate::{Punct, Span, Symbol, limits};

#[derive(Default)]
pub(super) struct Expansions {
    pending: Vec<Lexeme>,
    frames: Vec<Frame>,
    work: usize,
}

/// The lexemes of `pending` from `base` up.
struct Frame {
    base: usize,
    origin: Origin,
}

#[derive(Clone, Copy)]
enum Origin {
    Macro(Symbol),
    /// An argument or a directive's line, which ends at this place and cannot see what follows.
    Isolated(Span),
}

/// A call's arguments, end to end.
#[derive(Default)]
struct Arguments {
    lexemes: Vec<Lexeme>,
    ends: Vec<usize>,
}

impl Arguments {
    fn get(&self, index: u32) -> &[Lexeme] {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        &self.lexemes[start..self.ends[index as usize]]
    }
}

impl Preprocessor<'_> {
    /// The next lexeme that is not a macro's use.
    pub(super) fn expanded(&mut self) -> Lexeme {
        loop {
            let lexeme = self.unexpanded();
            let Kind::Word(name) = lexeme.kind else { return lexeme };
            let Some(definition) = self.macros[name].definition.as_ref().map(Rc::clone) else { return lexeme };
            if definition.parameters.is_some() && !self.eat_parenthesis() {
                return lexeme;
            }
            if let Err(fault) = self.replace(name, lexeme.span, &definition) {
                self.report(fault);
            }
        }
    }

    /// The next lexeme, from the innermost expansion or else from the text.
    pub(super) fn unexpanded(&mut self) -> Lexeme {
        if self.stopped {
            return Lexeme { kind: Kind::End, span: Span::default() };
        }
        while let Some(frame) = self.expansions.frames.last()
            && frame.base == self.expansions.pending.len()
        {
            match frame.origin {
                Origin::Isolated(span) => return Lexeme { kind: Kind::End, span },
                Origin::Macro(_) => self.pop_frame(),
            }
        }
        match self.expansions.pending.pop() {
            Some(Lexeme { kind: Kind::Word(name), span }) if self.macros[name].expanding => {
                Lexeme { kind: Kind::Inert(name), span }
            }
            Some(lexeme) => lexeme,
            None => self.in_text(),
        }
    }

    /// Lets `read` see these lexemes and then only `End`.
    pub(super) fn in_isolation<T>(&mut self, lexemes: &[Lexeme], end: Span, read: impl FnOnce(&mut Self) -> T) -> T {
        let (base, depth) = (self.expansions.pending.len(), self.expansions.frames.len());
        self.push_frame(Frame { base, origin: Origin::Isolated(end) }, end);
        self.expansions.pending.extend(lexemes.iter().rev());
        let result = read(self);
        while self.expansions.frames.len() > depth {
            self.pop_frame();
        }
        self.expansions.pending.truncate(base);
        result
    }

    /// Counts work that the size of the source does not bound, and says whether to go on.
    pub(super) fn spend(&mut self, work: usize, span: Span) -> bool {
        self.expansions.work += work;
        if self.expansions.work > limits::EXPANSION_WORK && !self.stopped {
            let (tokens, work) = (limits::TOKENS, limits::EXPANSION_WORK);
            self.stop(span, format!("macro expansion passes the limit of {tokens} tokens, or of {work} on the way"));
        }
        !self.stopped
    }

    fn push_frame(&mut self, frame: Frame, span: Span) {
        if self.expansions.frames.len() == limits::NESTING {
            self.too_deep(span, "macros");
        }
        self.expansions.frames.push(frame);
    }

    fn pop_frame(&mut self) {
        if let Some(Frame { origin: Origin::Macro(name), .. }) = self.expansions.frames.pop() {
            self.macros[name].expanding = false;
        }
    }

    fn eat_parenthesis(&mut self) -> bool {
        let next = self.unexpanded();
        match next.kind {
            Kind::Punct(Punct::LeftParen) => return true,
            Kind::End => {}
            _ => self.expansions.pending.push(next),
        }
        false
    }

    /// Replaces a macro whose name, and opening parenthesis if it takes one, were just read.
    fn replace(&mut self, name: Symbol, mut span: Span, definition: &Definition) -> Outcome {
        let arguments = match &definition.parameters {
            Some(parameters) => self.arguments(name, parameters.len(), &mut span)?,
            None => Arguments::default(),
        };
        // An argument is copied twice before it is substituted.
        self.spend(2 * arguments.lexemes.len() + definition.body.len(), span);
        let mut expanded = vec![None; arguments.ends.len()];
        for piece in &definition.body {
            if let Content::Argument(index) = piece.content {
                expanded[index as usize].get_or_insert_with(|| self.expand_argument(arguments.get(index), span));
            }
        }
        let base = self.expansions.pending.len();
        let outcome = self.substitute(definition, &arguments, &expanded, span);
        self.expansions.pending[base..].reverse();
        self.push_frame(Frame { base, origin: Origin::Macro(name) }, span);
        self.macros[name].expanding = true;
        outcome
    }

    /// Reads up to a call's closing parenthesis, and stretches `span` over it.
    fn arguments(&mut self, name: Symbol, count: usize, span: &mut Span) -> Outcome<Arguments> {
        let mut arguments = Arguments::default();
        let mut depth = 0;
        loop {
            let lexeme = self.unexpanded();
            match lexeme.kind {
                Kind::End => return fault(*span, format!("this call of `{}` has no `)`", &self.unit.symbols[name])),
                Kind::Punct(Punct::Comma) if depth == 0 => {
                    arguments.ends.push(arguments.lexemes.len());
                    continue;
                }
                Kind::Punct(Punct::RightParen) if depth == 0 => {
                    *span = span.to(lexeme.span);
                    break;
                }
                Kind::Punct(Punct::LeftParen) => depth += 1,
                Kind::Punct(Punct::RightParen) => depth -= 1,
                _ => {}
            }
            arguments.lexemes.push(lexeme);
        }
        // `f()` passes one empty argument, unless `f` takes none.
        if count > 0 || !arguments.lexemes.is_empty() || !arguments.ends.is_empty() {
            arguments.ends.push(arguments.lexemes.len());
        }
        if arguments.ends.len() != count {
            let (name, given, plural) =
                (&self.unit.symbols[name], arguments.ends.len(), if count == 1 { "" } else { "s" });
            return fault(*span, format!("the macro `{name}` takes {count} argument{plural}, not {given}"));
        }
        Ok(arguments)
    }

    fn expand_argument(&mut self, argument: &[Lexeme], call: Span) -> Vec<Lexeme> {
        self.in_isolation(argument, call, |this| {
            std::iter::repeat_with(|| this.expanded()).take_while(|lexeme| lexeme.kind != Kind::End).collect()
        })
    }

    /// Pushes a macro's body, first lexeme first.
    fn substitute(
        &mut self,
        definition: &Definition,
        arguments: &Arguments,
        expanded: &[Option<Vec<Lexeme>>],
        span: Span,
    ) -> Outcome {
        // Where the current run of pasted pieces starts. Empty arguments may leave nothing there to paste to.
        let mut run = 0;
        for piece in &definition.body {
            let lexemes: &[Lexeme] = match piece.content {
                Content::Lexeme(kind) => &[Lexeme { kind, span }],
                Content::Argument(index) => expanded[index as usize].as_deref().unwrap_or_default(),
                Content::RawArgument(index) => arguments.get(index),
                Content::Line | Content::File => {
                    let (string, line) = self.sources.line(span).unwrap_or_default();
                    let number = if piece.content == Content::Line { line } else { string };
                    &[Lexeme { kind: Kind::Number(self.unit.symbols.intern(&number.to_string())), span }]
                }
            };
            if !self.spend(lexemes.len().saturating_sub(1), span) {
                break;
            }
            if !piece.pasted {
                run = self.expansions.pending.len();
            }
            match (self.expansions.pending[run..].last(), lexemes) {
                (Some(&left), [right, rest @ ..]) => {
                    let kind = self.paste(left.kind, right.kind, span)?;
                    self.expansions.pending.pop();
                    self.expansions.pending.push(Lexeme { kind, span });
                    self.expansions.pending.extend_from_slice(rest);
                }
                _ => self.expansions.pending.extend_from_slice(lexemes),
            }
        }
        Ok(())
    }

    fn paste(&mut self, left: Kind, right: Kind, span: Span) -> Outcome<Kind> {
        let [left, right] = [left, right].map(|kind| kind.spelling(&self.unit.symbols));
        let joined = [left.as_str(), &right].concat();
        // A new word costs its bytes, and about as much again as eight tokens to keep.
        self.spend(joined.len() + 8, span);
        match Kind::scan(&joined, &mut self.unit.symbols) {
            (kind, length) if length == joined.len() => Ok(kind),
            _ => fault(span, format!("pasting `{left}` and `{right}` does not give one token")),
        }
    }
}
