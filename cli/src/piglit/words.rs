//! Words and numbers, as piglit spells them.

use std::str::FromStr;

use super::{Outcome, fail};

/// The type of a number in a test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scalar {
    Float,
    Int,
    Uint,
}

impl Scalar {
    /// The scalar type and the number of components of a GLSL type.
    pub fn of_type(name: &str) -> Option<(Self, usize)> {
        let side = |digit: u8| (b'2'..=b'4').contains(&digit).then(|| usize::from(digit - b'0'));
        Some(match *name.as_bytes() {
            _ if name == "float" => (Self::Float, 1),
            _ if name == "int" => (Self::Int, 1),
            _ if name == "uint" => (Self::Uint, 1),
            [b'v', b'e', b'c', n] => (Self::Float, side(n)?),
            [b'i', b'v', b'e', b'c', n] => (Self::Int, side(n)?),
            [b'u', b'v', b'e', b'c', n] => (Self::Uint, side(n)?),
            [b'm', b'a', b't', n] => (Self::Float, side(n)? * side(n)?),
            [b'm', b'a', b't', columns, b'x', rows] => (Self::Float, side(columns)? * side(rows)?),
            _ => return None,
        })
    }

    /// The number that has these bits.
    pub fn value(self, bits: u32) -> f64 {
        match self {
            Self::Float => f32::from_bits(bits).into(),
            Self::Int => bits.cast_signed().into(),
            Self::Uint => bits.into(),
        }
    }

    /// The bits of a number. Hexadecimal gives the bits of a float too.
    pub fn bits(self, word: &str) -> Result<u32, Outcome> {
        let (negative, magnitude) = word.strip_prefix('-').map_or((false, word), |rest| (true, rest));
        let signed = |value: u32| if negative { value.wrapping_neg() } else { value };
        let bits = match (self, magnitude.strip_prefix("0x")) {
            (_, Some(digits)) => u32::from_str_radix(digits.trim_end_matches('u'), 16).ok().map(signed),
            (Self::Float, None) => word.parse().or(word.trim_end_matches('f').parse()).ok().map(f32::to_bits),
            (_, None) => magnitude.trim_end_matches('u').parse().ok().map(signed),
        };
        bits.map_or_else(|| not_a_number(word), Ok)
    }
}

/// The arguments of a command.
#[derive(Clone, Copy)]
pub(super) struct Words<'a>(pub &'a [&'a str]);

impl Words<'_> {
    /// Splits a line at white space and punctuation, and drops its comment.
    pub fn split(line: &str) -> Vec<&str> {
        let code = line.split('#').next().unwrap_or_default();
        code.split(|c: char| c.is_whitespace() || "(),;".contains(c)).filter(|word| !word.is_empty()).collect()
    }

    /// The first `count` words, as numbers. Like piglit, this ignores any that follow.
    pub fn numbers<T>(self, count: usize, read: impl Fn(&str) -> Result<T, Outcome>) -> Result<Vec<T>, Outcome> {
        match self.0.get(..count) {
            Some(words) => words.iter().map(|word| read(word)).collect(),
            None => fail(format!("expected {count} numbers, found {}", self.0.len())),
        }
    }

    pub fn floats<const N: usize>(self) -> Result<[f32; N], Outcome> {
        let bits = self.numbers(N, |word| Scalar::Float.bits(word))?;
        Ok(std::array::from_fn(|i| f32::from_bits(bits[i])))
    }

    pub fn integers<T: FromStr + Copy, const N: usize>(self) -> Result<[T; N], Outcome> {
        let numbers = self.numbers(N, |word| word.parse().or_else(|_| not_a_number(word)))?;
        Ok(std::array::from_fn(|i| numbers[i]))
    }

    pub fn after(self, count: usize) -> Self {
        Self(self.0.get(count..).unwrap_or_default())
    }
}

fn not_a_number<T>(word: &str) -> Result<T, Outcome> {
    fail(format!("`{word}` is not a number of the expected kind"))
}
