//! Typed handles on values, with Rust's operators.

use std::{fmt, ops};

use super::Builder;
use crate::{Axis, Expr, Op, Scalar, Value};

/// A value of any type.
#[derive(Clone, Copy)]
pub struct Val<'b> {
    pub(super) builder: &'b Builder,
    pub(super) value: Value,
}

/// A value, typed or not.
pub trait Handle<'b>: Copy {
    /// Forgets the type.
    fn val(self) -> Val<'b>;
    /// Takes `value`, which has this type.
    fn from_val(value: Val<'b>) -> Self;
}

/// What may stand for a `T` in a formula: a `T`, or a Rust constant.
pub trait Operand<'b, T>: Copy {
    /// The value.
    fn lift(self, builder: &'b Builder) -> T;
}

impl<'b, T: Handle<'b>> Operand<'b, T> for T {
    fn lift(self, _: &'b Builder) -> T {
        self
    }
}

impl<'b> Handle<'b> for Val<'b> {
    fn val(self) -> Self {
        self
    }

    fn from_val(value: Self) -> Self {
        value
    }
}

impl fmt::Debug for Val<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl<'b> Val<'b> {
    /// The builder that made it.
    pub fn builder(self) -> &'b Builder {
        self.builder
    }

    /// Its type.
    pub fn scalar(self) -> Scalar {
        self.builder.emitter().function[self.value].ty.scalar
    }

    /// Its bits, if it is a constant.
    pub fn constant(self) -> Option<u32> {
        self.builder.emitter().function.constant(self.value)
    }
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident($rust:ident, $decode:expr);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<'b>(Val<'b>);

        impl<'b> Val<'b> {
            #[doc = concat!("The same value, which is known to be an `", stringify!($rust), "`.")]
            pub fn $rust(self) -> $name<'b> {
                debug_assert_eq!(self.scalar(), Scalar::$name);
                $name(self)
            }
        }

        impl<'b> $name<'b> {
            /// Whether the two are one value of the IR.
            pub fn is(self, other: Self) -> bool {
                self.0.value == other.0.value
            }

            /// The builder that made it.
            pub fn builder(self) -> &'b Builder {
                self.0.builder
            }

            /// Its value, if it is a constant.
            pub fn constant(self) -> Option<$rust> {
                self.0.constant().map($decode)
            }
        }

        impl<'b> Handle<'b> for $name<'b> {
            fn val(self) -> Val<'b> {
                self.0
            }

            fn from_val(value: Val<'b>) -> Self {
                value.$rust()
            }
        }

        impl<'b> From<$name<'b>> for Val<'b> {
            fn from(handle: $name<'b>) -> Self {
                handle.0
            }
        }

        impl<'b> Operand<'b, $name<'b>> for $rust {
            fn lift(self, builder: &'b Builder) -> $name<'b> {
                builder.$rust(self)
            }
        }
    )*};
}

handles! {
    /// A float. `*` and `+` never fuse: say [`mul_add`](F32::mul_add).
    F32(f32, f32::from_bits);
    /// An integer. Operators and plain names take it as signed, and names that start with `u` as unsigned.
    I32(i32, u32::cast_signed);
    /// A truth value. `&` and `|` evaluate both sides.
    Bool(bool, |bits| bits != 0);
}

macro_rules! operators {
    ($name:ident, $rust:ty: $($trait:ident::$method:ident $assign:ident::$assign_method:ident $op:ident),*) => {$(
        impl<'b, R: Operand<'b, Self>> ops::$trait<R> for $name<'b> {
            type Output = Self;
            fn $method(self, other: R) -> Self {
                $name(self.builder().op(Op::$op, &[self.0, other.lift(self.builder()).0]))
            }
        }

        impl<'b> ops::$trait<$name<'b>> for $rust {
            type Output = $name<'b>;
            fn $method(self, other: $name<'b>) -> $name<'b> {
                ops::$trait::$method(Operand::<$name<'b>>::lift(self, other.builder()), other)
            }
        }

        impl<'b, R: Operand<'b, Self>> ops::$assign<R> for $name<'b> {
            fn $assign_method(&mut self, other: R) {
                *self = ops::$trait::$method(*self, other);
            }
        }
    )*};
}

operators!(F32, f32: Add::add AddAssign::add_assign FAdd, Sub::sub SubAssign::sub_assign FSub,
    Mul::mul MulAssign::mul_assign FMul, Div::div DivAssign::div_assign FDiv);
operators!(I32, i32: Add::add AddAssign::add_assign IAdd, Sub::sub SubAssign::sub_assign ISub,
    Mul::mul MulAssign::mul_assign IMul, Div::div DivAssign::div_assign SDiv, Rem::rem RemAssign::rem_assign SRem,
    BitAnd::bitand BitAndAssign::bitand_assign IAnd, BitOr::bitor BitOrAssign::bitor_assign IOr,
    BitXor::bitxor BitXorAssign::bitxor_assign IXor,
    Shl::shl ShlAssign::shl_assign Shl, Shr::shr ShrAssign::shr_assign SShr);
operators!(Bool, bool: BitAnd::bitand BitAndAssign::bitand_assign And, BitOr::bitor BitOrAssign::bitor_assign Or,
    BitXor::bitxor BitXorAssign::bitxor_assign Xor);

/// Methods that are one operation each: `name(other operands) -> result = Op(operands in order)`.
macro_rules! methods {
    ($name:ident, $this:ident: $($method:ident($($arg:ident)?) -> $result:ident = $op:ident($($operand:ident),*);)*) => {
        #[allow(clippy::should_implement_trait, reason = "comparisons give handles, not `bool`s")]
        impl<'b> $name<'b> {$(
            #[doc = concat!("[`Op::", stringify!($op), "`] of `", stringify!($($operand),*), "`.")]
            pub fn $method(self $(, $arg: impl Operand<'b, Self>)?) -> $result<'b> {
                let $this = self;
                $(let $arg = $arg.lift(self.builder());)?
                $result(self.builder().op(Op::$op, &[$($operand.0),*]))
            }
        )*}
    };
}

methods! { F32, this:
    abs() -> F32 = FAbs(this);
    min(other) -> F32 = FMin(this, other);
    max(other) -> F32 = FMax(this, other);
    min_num(other) -> F32 = FMinNum(this, other);
    max_num(other) -> F32 = FMaxNum(this, other);
    sqrt() -> F32 = Sqrt(this);
    floor() -> F32 = Floor(this);
    ceil() -> F32 = Ceil(this);
    trunc() -> F32 = Trunc(this);
    round_even() -> F32 = RoundEven(this);
    eq(other) -> Bool = FEq(this, other);
    ne(other) -> Bool = FNe(this, other);
    lt(other) -> Bool = FLt(this, other);
    le(other) -> Bool = FLe(this, other);
    gt(other) -> Bool = FLt(other, this);
    ge(other) -> Bool = FLe(other, this);
    to_i32() -> I32 = FloatToInt(this);
    to_bits() -> I32 = ToBits(this);
    to_half() -> I32 = ToHalf(this);
}

methods! { I32, this:
    abs() -> I32 = IAbs(this);
    min(other) -> I32 = SMin(this, other);
    max(other) -> I32 = SMax(this, other);
    umin(other) -> I32 = UMin(this, other);
    umax(other) -> I32 = UMax(this, other);
    udiv(other) -> I32 = UDiv(this, other);
    urem(other) -> I32 = URem(this, other);
    ushr(other) -> I32 = UShr(this, other);
    eq(other) -> Bool = IEq(this, other);
    ne(other) -> Bool = INe(this, other);
    lt(other) -> Bool = SLt(this, other);
    le(other) -> Bool = SLe(this, other);
    gt(other) -> Bool = SLt(other, this);
    ge(other) -> Bool = SLe(other, this);
    ult(other) -> Bool = ULt(this, other);
    ule(other) -> Bool = ULe(this, other);
    ugt(other) -> Bool = ULt(other, this);
    uge(other) -> Bool = ULe(other, this);
    add16(other) -> I32 = Add16(this, other);
    sub16(other) -> I32 = Sub16(this, other);
    mul16(other) -> I32 = Mul16(this, other);
    mul_q15(other) -> I32 = MulQ15(this, other);
    dot16(other) -> I32 = Dot16(this, other);
    to_f32() -> F32 = IntToFloat(this);
    unsigned_to_f32() -> F32 = UintToFloat(this);
    bits_to_f32() -> F32 = FromBits(this);
    half_to_f32() -> F32 = FromHalf(this);
    as_column() -> I32 = Column(this);
    as_row() -> I32 = Row(this);
}

impl<'b> F32<'b> {
    /// `self * factor + term`, rounded once if the module fuses and twice if not.
    pub fn mul_add(self, factor: impl Operand<'b, Self>, term: impl Operand<'b, Self>) -> Self {
        let b = self.builder();
        let fuse = b.module().fuse;
        if fuse { F32(b.op(Op::Fma, &[self.0, factor.lift(b).0, term.lift(b).0])) } else { self * factor + term }
    }

    /// Raised to `low`, then lowered to `high`. NaN gives `low`.
    pub fn clamp(self, low: impl Operand<'b, Self>, high: impl Operand<'b, Self>) -> Self {
        self.max(low).min(high)
    }

    /// The change from one pixel to the next along `axis`.
    pub fn derivative(self, axis: Axis) -> Self {
        F32(self.builder().emit(Scalar::F32, Expr::Derivative(axis, self.0.value)))
    }
}

impl<'b> I32<'b> {
    /// Raised to `low`, then lowered to `high`.
    pub fn clamp(self, low: impl Operand<'b, Self>, high: impl Operand<'b, Self>) -> Self {
        self.max(low).min(high)
    }
}

impl<'b> Bool<'b> {
    /// `yes` where this holds and `no` elsewhere. Both are evaluated.
    pub fn select<T: Handle<'b>>(self, yes: T, no: impl Operand<'b, T>) -> T {
        let (yes, no) = (yes.val(), no.lift(self.builder()).val());
        debug_assert_eq!(yes.scalar(), no.scalar());
        T::from_val(self.builder().emit(yes.scalar(), Expr::Select(self.0.value, yes.value, no.value)))
    }

    /// See [`Expr::InGroup`].
    pub fn in_group(self) -> Self {
        Bool(self.builder().emit(Scalar::Bool, Expr::InGroup(self.0.value)))
    }

    /// 1 or 0.
    pub fn to_i32(self) -> I32<'b> {
        self.select(self.builder().i32(1), 0)
    }

    /// 1.0 or 0.0.
    pub fn to_f32(self) -> F32<'b> {
        self.select(self.builder().f32(1.0), 0.0)
    }
}

impl ops::Neg for F32<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        F32(self.builder().op(Op::FNeg, &[self.0]))
    }
}

impl ops::Neg for I32<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        0 - self
    }
}

impl ops::Not for I32<'_> {
    type Output = Self;
    fn not(self) -> Self {
        self ^ -1
    }
}

impl ops::Not for Bool<'_> {
    type Output = Self;
    fn not(self) -> Self {
        Bool(self.builder().op(Op::Not, &[self.0]))
    }
}
