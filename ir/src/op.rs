//! The one definition of each operation on scalars.

use half::f16;

use crate::Scalar;

/// A scalar as an operation sees it. Arithmetic flushes denormals on the way in and on the way out.
trait Bits {
    const SCALAR: Scalar;
    fn decode(bits: u32) -> Self;
    fn encode(self) -> u32;
}

/// A float that is only moved or has its sign changed, which keeps every other bit.
struct Exact(u32);

const SIGN: u32 = 1 << 31;

fn flush(bits: u32) -> u32 {
    if bits & f32::INFINITY.to_bits() == 0 { bits & SIGN } else { bits }
}

macro_rules! bits {
    ($($ty:ty: $scalar:ident, $decode:expr, $encode:expr;)*) => {$(
        impl Bits for $ty {
            const SCALAR: Scalar = Scalar::$scalar;
            #[inline]
            fn decode(bits: u32) -> Self {
                $decode(bits)
            }
            #[inline]
            fn encode(self) -> u32 {
                $encode(self)
            }
        }
    )*};
}

bits! {
    f32: F32, |bits| f32::from_bits(flush(bits)), |x: f32| flush(x.to_bits());
    Exact: F32, Exact, |x: Exact| x.0;
    i32: I32, u32::cast_signed, i32::cast_unsigned;
    u32: I32, |bits| bits, |bits| bits;
    bool: Bool, |bits| bits != 0, u32::from;
}

/// Applies `op` to the low halves and to the high halves, as signed 16-bit numbers, and wraps each result.
fn halves(a: i32, b: i32, op: fn(i32, i32) -> i32) -> i32 {
    op(a >> 16, b >> 16) << 16 | op(low_half(a), low_half(b)) & 0xffff
}

fn low_half(word: i32) -> i32 {
    word << 16 >> 16
}

/// Ties go to even, and every NaN to one.
fn nearest_half(value: f32) -> u32 {
    if value.is_nan() { f16::NAN } else { f16::from_f32_const(value) }.to_bits().into()
}

macro_rules! ops {
    ($($(#[$doc:meta])* $op:ident $name:literal $cost:literal ($($arg:ident: $ty:ty),*) -> $result:ty $body:block)*) => {
        /// A total function of one to three scalars, applied in each lane by itself.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $(#[doc = concat!("`", stringify!($body), "`\n")] $(#[$doc])* $op,)*
        }

        #[allow(non_snake_case)]
        mod definitions {
            use super::*;

            $(#[inline(always)]
            pub fn $op([$($arg,)* ..]: [u32; 3]) -> u32 {
                $(let $arg = <$ty>::decode($arg);)*
                <$result>::encode($body)
            })*
        }

        impl Op {
            /// Every operation.
            pub const ALL: &[Op] = &[$(Op::$op),*];

            /// The spelling in the text form.
            pub fn name(self) -> &'static str {
                match self { $(Op::$op => $name,)* }
            }

            /// The operands' types.
            pub fn operands(self) -> &'static [Scalar] {
                match self { $(Op::$op => &[$(<$ty>::SCALAR),*],)* }
            }

            /// The result's type.
            pub fn result(self) -> Scalar {
                match self { $(Op::$op => <$result>::SCALAR,)* }
            }

            /// Roughly how long it takes, in additions.
            pub fn cost(self) -> u32 {
                match self { $(Op::$op => $cost,)* }
            }

            /// The result's bits, from the operands'. A `Bool` is 0 or 1. Spare operands are ignored.
            #[inline]
            pub fn evaluate(self, operands: [u32; 3]) -> u32 {
                match self { $(Op::$op => definitions::$op(operands),)* }
            }

            /// [`evaluate`](Self::evaluate) in four lanes, choosing the operation once.
            #[inline]
            pub(crate) fn evaluate_quad(self, a: &[u32; 4], b: &[u32; 4], c: &[u32; 4]) -> [u32; 4] {
                match self {
                    $(Op::$op => {
                        let lane = |i: usize| definitions::$op([a[i], b[i], c[i]]);
                        [lane(0), lane(1), lane(2), lane(3)]
                    })*
                }
            }
        }
    };
}

ops! {
    FAdd "fadd" 1 (a: f32, b: f32) -> f32 { a + b }
    FSub "fsub" 1 (a: f32, b: f32) -> f32 { a - b }
    FMul "fmul" 1 (a: f32, b: f32) -> f32 { a * b }
    FDiv "fdiv" 8 (a: f32, b: f32) -> f32 { a / b }
    Fma "fma" 1 (a: f32, b: f32, c: f32) -> f32 { a.mul_add(b, c) }
    FNeg "fneg" 1 (a: Exact) -> Exact { Exact(a.0 ^ SIGN) }
    FAbs "fabs" 1 (a: Exact) -> Exact { Exact(a.0 & !SIGN) }
    FMin "fmin" 1 (a: f32, b: f32) -> f32 { if a < b { a } else { b } }
    FMax "fmax" 1 (a: f32, b: f32) -> f32 { if a > b { a } else { b } }
    /// GLSL's `min`. It ignores a NaN on either side, where `FMin` ignores one only in `a`. Not in register form.
    FMinNum "fminnum" 1 (a: f32, b: f32) -> f32 { if a < b || b.is_nan() { a } else { b } }
    /// The same for `max`.
    FMaxNum "fmaxnum" 1 (a: f32, b: f32) -> f32 { if a > b || b.is_nan() { a } else { b } }
    Sqrt "sqrt" 10 (a: f32) -> f32 { a.sqrt() }
    Floor "floor" 1 (a: f32) -> f32 { a.floor() }
    Ceil "ceil" 1 (a: f32) -> f32 { a.ceil() }
    Trunc "trunc" 1 (a: f32) -> f32 { a.trunc() }
    RoundEven "roundeven" 1 (a: f32) -> f32 { a.round_ties_even() }

    FEq "feq" 1 (a: f32, b: f32) -> bool { a == b }
    FNe "fne" 1 (a: f32, b: f32) -> bool { a != b }
    FLt "flt" 1 (a: f32, b: f32) -> bool { a < b }
    FLe "fle" 1 (a: f32, b: f32) -> bool { a <= b }

    IAdd "iadd" 1 (a: i32, b: i32) -> i32 { a.wrapping_add(b) }
    ISub "isub" 1 (a: i32, b: i32) -> i32 { a.wrapping_sub(b) }
    IMul "imul" 2 (a: i32, b: i32) -> i32 { a.wrapping_mul(b) }
    SDiv "sdiv" 30 (a: i32, b: i32) -> i32 { if b == 0 { -1 } else { a.wrapping_div(b) } }
    UDiv "udiv" 30 (a: u32, b: u32) -> u32 { a.checked_div(b).unwrap_or(u32::MAX) }
    SRem "srem" 30 (a: i32, b: i32) -> i32 { if b == 0 { -1 } else { a.wrapping_rem(b) } }
    URem "urem" 30 (a: u32, b: u32) -> u32 { a.checked_rem(b).unwrap_or(u32::MAX) }
    IAbs "iabs" 1 (a: i32) -> i32 { a.wrapping_abs() }
    SMin "smin" 1 (a: i32, b: i32) -> i32 { a.min(b) }
    SMax "smax" 1 (a: i32, b: i32) -> i32 { a.max(b) }
    UMin "umin" 1 (a: u32, b: u32) -> u32 { a.min(b) }
    UMax "umax" 1 (a: u32, b: u32) -> u32 { a.max(b) }
    IAnd "iand" 1 (a: u32, b: u32) -> u32 { a & b }
    IOr "ior" 1 (a: u32, b: u32) -> u32 { a | b }
    IXor "ixor" 1 (a: u32, b: u32) -> u32 { a ^ b }
    Shl "shl" 1 (a: u32, b: u32) -> u32 { a << (b & 31) }
    UShr "ushr" 1 (a: u32, b: u32) -> u32 { a >> (b & 31) }
    SShr "sshr" 1 (a: i32, b: u32) -> i32 { a >> (b & 31) }

    IEq "ieq" 1 (a: i32, b: i32) -> bool { a == b }
    INe "ine" 1 (a: i32, b: i32) -> bool { a != b }
    SLt "slt" 1 (a: i32, b: i32) -> bool { a < b }
    SLe "sle" 1 (a: i32, b: i32) -> bool { a <= b }
    ULt "ult" 1 (a: u32, b: u32) -> bool { a < b }
    ULe "ule" 1 (a: u32, b: u32) -> bool { a <= b }

    Add16 "add16" 1 (a: i32, b: i32) -> i32 { halves(a, b, |a, b| a + b) }
    Sub16 "sub16" 1 (a: i32, b: i32) -> i32 { halves(a, b, |a, b| a - b) }
    Mul16 "mul16" 1 (a: i32, b: i32) -> i32 { halves(a, b, |a, b| a * b) }
    /// x86's `pmulhrsw`. NEON saturates where both halves are -32768, so producers avoid that pair.
    MulQ15 "mulq15" 1 (a: i32, b: i32) -> i32 { halves(a, b, |a, b| (a * b + 0x4000) >> 15) }
    /// x86's `pmaddwd`.
    Dot16 "dot16" 1 (a: i32, b: i32) -> i32 { ((a >> 16) * (b >> 16)).wrapping_add(low_half(a) * low_half(b)) }

    And "and" 1 (a: bool, b: bool) -> bool { a & b }
    Or "or" 1 (a: bool, b: bool) -> bool { a | b }
    Xor "xor" 1 (a: bool, b: bool) -> bool { a ^ b }
    Not "not" 1 (a: bool) -> bool { !a }

    /// x86's `cvttps2dq`.
    FloatToInt "ftoi" 1 (a: f32) -> i32 { if a.abs() < 2_147_483_648.0 { a as i32 } else { i32::MIN } }
    IntToFloat "itof" 1 (a: i32) -> f32 { a as f32 }
    UintToFloat "utof" 2 (a: u32) -> f32 { a as f32 }
    ToBits "tobits" 0 (a: Exact) -> u32 { a.0 }
    FromBits "frombits" 0 (a: u32) -> Exact { Exact(a) }
    /// Of the half in the low 16 bits.
    FromHalf "fromhalf" 3 (a: u32) -> Exact { Exact(f16::from_bits(a as u16).to_f32_const().to_bits()) }
    ToHalf "tohalf" 4 (a: Exact) -> u32 { nearest_half(f32::from_bits(a.0)) }

    /// Marks the column of a lane's pixel, for [`derivatives_alone`](crate::passes::derivatives_alone). Not in register form.
    Column "column" 0 (a: i32) -> i32 { a }
    /// The same for its row.
    Row "row" 0 (a: i32) -> i32 { a }
}

impl Op {
    /// Whether the first two operands may swap.
    pub fn commutes(self) -> bool {
        use Op::*;
        matches!(self, FAdd | FMul | Fma | FEq | FNe | And | Or | Xor | IEq | INe | IAnd | IOr | IXor)
            || matches!(self, IAdd | IMul | SMin | SMax | UMin | UMax | Add16 | Mul16 | MulQ15 | Dot16)
    }

    /// Whether the second operand is a count of bits, which may stay uniform while the first varies.
    pub fn is_shift(self) -> bool {
        matches!(self, Op::Shl | Op::UShr | Op::SShr)
    }
}
