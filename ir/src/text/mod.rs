//! The text form, which [`Module`](crate::Module) prints with `Display` and reads with `FromStr`.
//!
//! ```text
//! form masked
//! struct #Job { count: i32, out: *f32 }
//! job #Job
//! $0 = <f32>[4]                               ; a variable; <T> is a varying T
//! $1 = f32 table [0.5, 2.0]
//! entry @0
//!
//! fn @0 "main"() -> L0(%9: i32) {
//!   %1: ptr = field job, #Job, count
//!   %2: i32 = load i32 %1[0]
//!   loop L2(%3: i32) from (0) -> L1() {
//!     %4: bool = slt %3, %2
//!     if %4 -> L3() {
//!       set $0[0], <1.5>                      ; values that float are written in place
//!       jump L3()
//!     } else {
//!       jump L1()
//!     }
//!     %5: i32 = iadd %3, 1
//!     jump L2(%5)
//!   }
//!   jump L0(0)
//! }
//! ```
//!
//! `{}` shows the module's own numbers for values and labels, and `{:#}` counts them in order of appearance. What is
//! read may have any names after `%`, `$`, `@` and `L`.

mod lex;
mod parse;
mod print;

pub use lex::ParseError;

use crate::{Axis, Cell, Expr, Geometry, Root, Scalar, Side};

/// The spellings of the members of a small set.
type Words<T> = &'static [(&'static str, T)];

const SCALARS: Words<Scalar> =
    &[("f32", Scalar::F32), ("i32", Scalar::I32), ("bool", Scalar::Bool), ("ptr", Scalar::Ptr)];
const AXES: Words<Axis> = &[("x", Axis::X), ("y", Axis::Y)];
const SIDES: Words<Side> = &[("even", Side::Even), ("odd", Side::Odd)];
const CELLS: Words<Cell> = &[
    ("u8", Cell::U8),
    ("u16", Cell::U16),
    ("u32", Cell::U32),
    ("i32", Cell::I32),
    ("f32", Cell::F32),
    ("ptr", Cell::Ptr),
];

/// The floating values that have names, with their types.
const NAMED: Words<(Scalar, Expr)> = &[
    ("false", (Scalar::Bool, Expr::Const(0))),
    ("true", (Scalar::Bool, Expr::Const(1))),
    ("null", (Scalar::Ptr, Expr::Const(0))),
    ("undef.f32", (Scalar::F32, Expr::Undef)),
    ("undef.i32", (Scalar::I32, Expr::Undef)),
    ("undef.bool", (Scalar::Bool, Expr::Undef)),
    ("undef.ptr", (Scalar::Ptr, Expr::Undef)),
    ("state", (Scalar::Ptr, Expr::Root(Root::State))),
    ("uniforms", (Scalar::Ptr, Expr::Root(Root::Uniforms))),
    ("job", (Scalar::Ptr, Expr::Root(Root::Job))),
    ("stop", (Scalar::Ptr, Expr::Root(Root::Stop))),
    ("lane.x", (Scalar::I32, Expr::Geometry(Geometry::Lane(Axis::X)))),
    ("lane.y", (Scalar::I32, Expr::Geometry(Geometry::Lane(Axis::Y)))),
    ("size.x", (Scalar::I32, Expr::Geometry(Geometry::Size(Axis::X)))),
    ("size.y", (Scalar::I32, Expr::Geometry(Geometry::Size(Axis::Y)))),
];

fn spell<T: PartialEq>(words: Words<T>, member: T) -> Option<&'static str> {
    words.iter().find(|(_, known)| *known == member).map(|&(word, _)| word)
}

fn meaning<T: Copy>(words: Words<T>, word: &str) -> Option<T> {
    words.iter().find(|&&(known, _)| known == word).map(|&(_, member)| member)
}

/// How a value that floats is written. A NaN shows its bits.
fn literal(scalar: Scalar, expr: Expr) -> String {
    match (spell(NAMED, (scalar, expr)), scalar, expr) {
        (Some(name), ..) => name.into(),
        (_, Scalar::F32, Expr::Const(bits)) if f32::from_bits(bits).is_nan() => format!("nan.{bits:x}"),
        (_, Scalar::F32, Expr::Const(bits)) => format!("{:?}", f32::from_bits(bits)),
        (_, Scalar::I32, Expr::Const(bits)) if bits.cast_signed().unsigned_abs() > 0xffff => format!("{bits:#x}"),
        (_, Scalar::I32, Expr::Const(bits)) => bits.cast_signed().to_string(),
        _ => format!("ill-typed({scalar:?} {expr:?})"),
    }
}

/// The inverse of [`literal`].
fn read_literal(word: &str) -> Option<(Scalar, Expr)> {
    let hex = |prefix| u32::from_str_radix(word.strip_prefix(prefix)?, 16).ok();
    let int = || hex("0x").or(word.parse().ok().map(i32::cast_unsigned)).map(|bits| (Scalar::I32, Expr::Const(bits)));
    let float = || hex("nan.").or(word.parse().ok().map(f32::to_bits)).map(|bits| (Scalar::F32, Expr::Const(bits)));
    meaning(NAMED, word).or_else(int).or_else(float)
}
