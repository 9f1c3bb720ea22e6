//! Choices that the state makes. Each leaves no trace where its selector is a constant.

use lanepipe_ir::{Bool, F32, Handle, I32, Values};

use crate::gl;

/// Whether `value` is the enum `key`.
pub fn is(value: I32<'_>, key: impl Into<i32>) -> Bool<'_> {
    value.eq(key.into())
}

/// Branches to the `arm` of the key that `selector` equals. The last key also stands for every unlisted value.
pub fn dispatch<'b, K: Copy + Into<i32>, T: Values<'b>>(selector: I32<'b>, keys: &[K], arm: &impl Fn(K) -> T) -> T {
    match *keys {
        [] => unreachable!("there is always a key"),
        [last] => arm(last),
        [first, ref rest @ ..] => {
            selector.builder().if_else(is(selector, first), || arm(first), || dispatch(selector, rest, arm))
        }
    }
}

/// `choices[index]`, or the first if there is no such one.
pub fn pick<'b, T: Handle<'b>>(index: I32<'b>, choices: &[T]) -> T {
    (1..).zip(&choices[1..]).fold(choices[0], |chosen, (position, &choice)| index.eq(position).select(choice, chosen))
}

/// Compares by a `function` from `NEVER` to `ALWAYS`. Only its low three bits count.
pub fn compare<'b>(function: I32<'b>, left: F32<'b>, right: F32<'b>) -> Bool<'b> {
    let functions = [gl::LESS, gl::LEQUAL, gl::GREATER, gl::GEQUAL, gl::EQUAL, gl::NOTEQUAL, gl::NEVER, gl::ALWAYS];
    dispatch(function & 7, &functions.map(|function| function & 7), &|bits| match gl::NEVER | bits {
        gl::LESS => left.lt(right),
        gl::LEQUAL => left.le(right),
        gl::GREATER => left.gt(right),
        gl::GEQUAL => left.ge(right),
        gl::EQUAL => left.eq(right),
        gl::NOTEQUAL => left.ne(right),
        other => function.builder().bool(other == gl::ALWAYS),
    })
}
