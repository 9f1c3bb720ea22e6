//! Gives a line to the values that have none: those that passes made, and those of the built-in functions' helpers.

use cranelift_entity::SecondaryMap;

use crate::{Function, FunctionId, Line, Module, Stmt};

/// Each takes the line of the value before it, and a function starts on the line of its first call.
pub(super) fn fill_in_lines(module: &mut Module) {
    if module.lines.is_empty() {
        return;
    }
    let mut first_calls = SecondaryMap::<FunctionId, Option<Line>>::new();
    for (id, Function { body, lines, .. }) in module.functions.iter_mut().rev() {
        let mut line = first_calls[id];
        body.walk(&mut |stmt| match *stmt {
            Stmt::Let(value) => {
                line = lines.get(value).or(line);
                lines.set(value, line);
            }
            Stmt::Call { callee, .. } => first_calls[callee] = first_calls[callee].or(line),
            _ => {}
        });
    }
}
