//! `#if` and its relatives.

use super::{Fault, Outcome, Preprocessor, fault};
use crate::{Span, limits};

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// No arm was taken yet.
    Waiting,
    /// The current arm is taken.
    Taking,
    /// An earlier arm was taken.
    Done,
    /// The whole conditional lies in a skipped arm.
    Buried,
}

/// An open conditional.
pub(super) struct Group {
    opening: Span,
    state: State,
    had_else: bool,
}

impl Preprocessor<'_> {
    pub(super) fn is_skipping(&self) -> bool {
        self.groups.last().is_some_and(|group| group.state != State::Taking)
    }

    pub(super) fn open_group(&mut self, opening: Span, test: fn(&mut Self) -> Outcome<bool>) -> Outcome {
        if self.groups.len() == limits::NESTING {
            self.too_deep(opening, "conditional directives");
        }
        let state = if self.is_skipping() { State::Buried } else { self.decide(test) };
        self.groups.push(Group { opening, state, had_else: false });
        Ok(())
    }

    /// After a faulty test no arm is taken, since any of them might add errors that mislead.
    fn decide(&mut self, test: fn(&mut Self) -> Outcome<bool>) -> State {
        match test(self) {
            Ok(true) => State::Taking,
            Ok(false) => State::Waiting,
            Err(fault) => {
                self.report(fault);
                State::Done
            }
        }
    }

    pub(super) fn condition(&mut self) -> Outcome<bool> {
        self.evaluate_line(|reader| Ok(reader.expression()? != 0))
    }

    pub(super) fn names_macro(&mut self) -> Outcome<bool> {
        let (name, _) = self.macro_name()?;
        self.end_directive();
        Ok(self.macros[name].definition.is_some())
    }

    pub(super) fn elif(&mut self, span: Span) -> Outcome {
        self.next_arm(span, "#elif", Self::condition).map(drop)
    }

    pub(super) fn otherwise(&mut self, span: Span) -> Outcome {
        let group = self.next_arm(span, "#else", |_| Ok(true))?;
        group.had_else = true;
        if group.state != State::Buried {
            self.end_directive();
        }
        Ok(())
    }

    pub(super) fn endif(&mut self, span: Span) -> Outcome {
        let index = self.innermost(span, "#endif")?;
        if self.groups.remove(index).state != State::Buried {
            self.end_directive();
        }
        Ok(())
    }

    /// Reports the conditionals that the current file leaves open.
    pub(super) fn close_groups(&mut self) {
        for group in self.groups.split_off(self.input.outer_groups()) {
            self.report(Fault { span: group.opening, message: "this conditional has no `#endif`".into() });
        }
    }

    fn next_arm(&mut self, span: Span, name: &str, test: fn(&mut Self) -> Outcome<bool>) -> Outcome<&mut Group> {
        let index = self.innermost(span, name)?;
        if self.groups[index].had_else {
            return fault(span, format!("`{name}` comes after `#else`"));
        }
        self.groups[index].state = match self.groups[index].state {
            State::Waiting => self.decide(test),
            State::Taking | State::Done => State::Done,
            State::Buried => State::Buried,
        };
        Ok(&mut self.groups[index])
    }

    fn innermost(&mut self, span: Span, name: &str) -> Outcome<usize> {
        if self.groups.len() == self.input.outer_groups() {
            return fault(span, format!("`{name}` has no `#if`"));
        }
        Ok(self.groups.len() - 1)
    }
}
