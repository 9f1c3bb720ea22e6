//! Each operation, with the bits of [`Op::evaluate`] and never poison.

use inkwell::values::InstructionOpcode as Opcode;
use inkwell::{FloatPredicate, IntPredicate};
use lanepipe_ir::{Level, Op};

use super::Unit;
use super::writer::{Val, lanes_of, shaped, suffix};

impl<'c> Unit<'_, 'c> {
    pub(super) fn op(&self, op: Op, operands: &[Val<'c>]) -> Val<'c> {
        let (w, a) = (&self.w, operands[0]);
        let (b, lanes) = (operands.get(1).copied().unwrap_or(a), lanes_of(a.get_type()));
        let shift = |opcode| match lanes {
            Some(lanes) if !b.is_vector_value() => w.binary(opcode, a, w.splat(b, lanes)),
            _ => w.binary(opcode, a, b),
        };
        match op {
            Op::FAdd => w.binary(Opcode::FAdd, a, b),
            Op::FSub => w.binary(Opcode::FSub, a, b),
            Op::FMul => w.binary(Opcode::FMul, a, b),
            Op::FDiv => w.binary(Opcode::FDiv, a, b),
            Op::FNeg => w.negate(a),
            Op::FMin => w.select(w.fcmp(FloatPredicate::OLT, a, b), a, b),
            Op::FMax => w.select(w.fcmp(FloatPredicate::OGT, a, b), a, b),
            Op::FMinNum | Op::FMaxNum | Op::Column | Op::Row => unreachable!("the passes leave no {op:?}"),
            // LLVM has the same names for these.
            Op::Fma | Op::FAbs | Op::Sqrt | Op::Floor | Op::Ceil | Op::Trunc | Op::RoundEven => {
                w.overloaded(op.name(), operands)
            }
            Op::SMin | Op::SMax | Op::UMin | Op::UMax => w.overloaded(op.name(), operands),

            Op::FEq => self.mask(w.fcmp(FloatPredicate::OEQ, a, b)),
            Op::FNe => self.mask(w.fcmp(FloatPredicate::UNE, a, b)),
            Op::FLt => self.mask(w.fcmp(FloatPredicate::OLT, a, b)),
            Op::FLe => self.mask(w.fcmp(FloatPredicate::OLE, a, b)),
            Op::IEq => self.mask(w.icmp(IntPredicate::EQ, a, b)),
            Op::INe => self.mask(w.icmp(IntPredicate::NE, a, b)),
            Op::SLt => self.mask(w.icmp(IntPredicate::SLT, a, b)),
            Op::SLe => self.mask(w.icmp(IntPredicate::SLE, a, b)),
            Op::ULt => self.mask(w.icmp(IntPredicate::ULT, a, b)),
            Op::ULe => self.mask(w.icmp(IntPredicate::ULE, a, b)),

            Op::IAdd => w.binary(Opcode::Add, a, b),
            Op::ISub => w.binary(Opcode::Sub, a, b),
            Op::IMul => w.binary(Opcode::Mul, a, b),
            Op::SDiv | Op::UDiv => self.divide(op == Op::SDiv, a, b),
            Op::SRem | Op::URem => {
                w.binary(Opcode::Sub, a, w.binary(Opcode::Mul, self.divide(op == Op::SRem, a, b), b))
            }
            Op::IAbs => w.overloaded("abs", &[a, w.constant(w.int(1), 0)]),
            Op::IAnd | Op::And => w.binary(Opcode::And, a, b),
            Op::IOr | Op::Or => w.binary(Opcode::Or, a, b),
            Op::IXor | Op::Xor => w.binary(Opcode::Xor, a, b),
            Op::Not => w.not(a),
            Op::Shl => shift(Opcode::Shl),
            Op::UShr => shift(Opcode::LShr),
            Op::SShr => shift(Opcode::AShr),

            // These have vector instructions only.
            Op::Add16 | Op::Sub16 | Op::Mul16 | Op::MulQ15 | Op::Dot16 | Op::FloatToInt if lanes.is_none() => {
                w.extract(self.op(op, &[a, b].map(|operand| w.splat(operand, 4))), 0)
            }
            Op::Add16 => self.on_halves(a, b, |a, b| w.binary(Opcode::Add, a, b)),
            Op::Sub16 => self.on_halves(a, b, |a, b| w.binary(Opcode::Sub, a, b)),
            Op::Mul16 => self.on_halves(a, b, |a, b| w.binary(Opcode::Mul, a, b)),
            Op::MulQ15 => self.on_halves(a, b, |a, b| self.multiply_q15(a, b)),
            Op::Dot16 => self.dot_16(a, b),
            Op::FloatToInt => self.float_to_int(a),
            Op::IntToFloat => w.convert(Opcode::SIToFP, a, w.float()),
            Op::UintToFloat => w.convert(Opcode::UIToFP, a, w.float()),
            Op::FromHalf => {
                let half =
                    w.convert(Opcode::BitCast, w.convert(Opcode::Trunc, a, w.int(16)), w.context.f16_type().into());
                w.convert(Opcode::FPExt, half, w.float())
            }
            Op::ToHalf => {
                let number =
                    w.select(w.fcmp(FloatPredicate::ORD, a, a), a, w.constant(a.get_type(), f32::NAN.to_bits()));
                let half = w.convert(Opcode::FPTrunc, number, w.context.f16_type().into());
                w.convert(Opcode::ZExt, w.convert(Opcode::BitCast, half, w.int(16)), w.int(32))
            }
            Op::ToBits => w.convert(Opcode::BitCast, a, w.int(32)),
            Op::FromBits => w.convert(Opcode::BitCast, a, w.float()),
        }
    }

    /// The result of a comparison, as a `Bool` is held.
    fn mask(&self, bits: Val<'c>) -> Val<'c> {
        let is_wide = bits.is_vector_value() && !self.masks_are_bits();
        if is_wide { self.w.convert(Opcode::SExt, bits, self.w.int(32)) } else { bits }
    }

    /// A mask as `<N x i1>`. Testing the sign costs nothing in `blendv`, `movmsk` and `vtestps`.
    pub(super) fn bits(&self, mask: Val<'c>) -> Val<'c> {
        if self.masks_are_bits() { mask } else { self.w.test(IntPredicate::SLT, mask) }
    }

    pub(super) fn select(&self, condition: Val<'c>, yes: Val<'c>, no: Val<'c>) -> Val<'c> {
        let w = &self.w;
        if !condition.is_vector_value() || self.masks_are_bits() {
            return w.select(condition, yes, no);
        }
        let has_blend = matches!(self.target.level(), Level::Sse4 | Level::Avx2);
        if has_blend && ![yes, no].iter().any(|arm| arm.into_vector_value().is_null()) {
            return w.select(self.bits(condition), yes, no);
        }
        let keep = |mask, arm| w.binary(Opcode::And, mask, w.bitcast(arm, condition.get_type()));
        w.bitcast(w.binary(Opcode::Or, keep(condition, yes), keep(w.not(condition), no)), yes.get_type())
    }

    pub(super) fn any(&self, mask: Val<'c>) -> Val<'c> {
        let w = &self.w;
        let summary = if self.target.is_x86() {
            w.bitcast(self.bits(mask), w.int(self.lanes()))
        } else {
            w.intrinsic(&format!("llvm.vector.reduce.umax.{}", suffix(mask.get_type())), w.int(32), &[mask])
        };
        w.test(IntPredicate::NE, summary)
    }

    /// No CPU divides vectors of integers. A constant divisor becomes a multiplication, and for any other the
    /// quotient of doubles is close enough to truncate.
    fn divide(&self, signed: bool, a: Val<'c>, b: Val<'c>) -> Val<'c> {
        let w = &self.w;
        if !b.is_vector_value() || b.into_vector_value().is_const() {
            return w.binary(if signed { Opcode::SDiv } else { Opcode::UDiv }, a, b);
        }
        let (widen, narrow) = if signed { (Opcode::SIToFP, Opcode::FPToSI) } else { (Opcode::UIToFP, Opcode::FPToUI) };
        let [a, b] = [a, b].map(|operand| w.convert(widen, operand, w.context.f64_type().into()));
        w.convert(narrow, w.binary(Opcode::FDiv, a, b), w.int(32))
    }

    /// Of x86's intrinsics for 128, 256 and 512 bits, the one for this many words, if the target has such registers.
    pub(super) fn x86_intrinsic(&self, words: u32, names: [&str; 3]) -> Option<String> {
        let fits = self.target.is_x86() && words <= self.target.register_lanes();
        fits.then(|| format!("llvm.x86.{}", names[words.ilog2() as usize - 2]))
    }

    fn halves(&self, words: Val<'c>) -> Val<'c> {
        self.w.bitcast(words, shaped(self.w.int(16), Some(2 * len(words))))
    }

    fn on_halves(&self, a: Val<'c>, b: Val<'c>, op: impl FnOnce(Val<'c>, Val<'c>) -> Val<'c>) -> Val<'c> {
        self.w.bitcast(op(self.halves(a), self.halves(b)), a.get_type())
    }

    fn multiply_q15(&self, a: Val<'c>, b: Val<'c>) -> Val<'c> {
        let w = &self.w;
        let names = ["ssse3.pmul.hr.sw.128", "avx2.pmul.hr.sw", "avx512.pmul.hr.sw.512"];
        match (self.target.level(), self.x86_intrinsic(len(a) / 2, names)) {
            (Level::Neon, _) => w.overloaded("aarch64.neon.sqrdmulh", &[a, b]),
            (Level::Sse2, _) | (_, None) => {
                let [a, b] = [a, b].map(|operand| w.convert(Opcode::SExt, operand, w.int(32)));
                let rounded = w.immediate(Opcode::Add, w.binary(Opcode::Mul, a, b), 0x4000);
                w.convert(Opcode::Trunc, w.immediate(Opcode::AShr, rounded, 15), w.int(16))
            }
            (_, Some(name)) => w.intrinsic(&name, a.get_type(), &[a, b]),
        }
    }

    fn dot_16(&self, a: Val<'c>, b: Val<'c>) -> Val<'c> {
        let w = &self.w;
        if let Some(name) = self.x86_intrinsic(len(a), ["sse2.pmadd.wd", "avx2.pmadd.wd", "avx512.pmaddw.d.512"]) {
            return w.intrinsic(&name, a.get_type(), &[self.halves(a), self.halves(b)]);
        }
        let [wide_a, wide_b] = [a, b].map(|operand| w.convert(Opcode::SExt, self.halves(operand), w.int(32)));
        let products = w.binary(Opcode::Mul, wide_a, wide_b);
        let [low, high] = [0, 1].map(|half| w.permute(products, (0..len(a)).map(|lane| 2 * lane + half)));
        w.binary(Opcode::Add, low, high)
    }

    fn float_to_int(&self, a: Val<'c>) -> Val<'c> {
        const CURRENT_ROUNDING: u32 = 4;
        let (w, ty) = (&self.w, shaped(self.w.int(32), Some(len(a))));
        match self.x86_intrinsic(len(a), ["sse2.cvttps2dq", "avx.cvtt.ps2dq.256", "avx512.mask.cvttps2dq.512"]) {
            Some(name) if len(a) == 16 => {
                w.intrinsic(&name, ty, &[a, ty.const_zero(), w.constant(w.int(16), u32::MAX), w.i32(CURRENT_ROUNDING)])
            }
            Some(name) => w.intrinsic(&name, ty, &[a]),
            // Saturation is already right below the range.
            None => {
                let saturated =
                    w.intrinsic(&format!("llvm.fptosi.sat.{}.{}", suffix(ty), suffix(a.get_type())), ty, &[a]);
                let fits = w.fcmp(FloatPredicate::OLT, a, w.constant(a.get_type(), 2_147_483_648_f32.to_bits()));
                w.select(fits, saturated, w.constant(ty, 1 << 31))
            }
        }
    }
}

fn len(vector: Val<'_>) -> u32 {
    vector.get_type().into_vector_type().get_size()
}
