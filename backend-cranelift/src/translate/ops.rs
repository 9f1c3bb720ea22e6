//! Each operation, with the bits of [`Op::evaluate`].

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F32X4, I16X8, I32, I32X4};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use lanepipe_ir::{Level, Op, Value};

use super::Body;

impl Body<'_> {
    /// Whether the target has x86's `blendvps` and `pmulhrsw`.
    fn has_sse4(&self) -> bool {
        !matches!(self.unit.target.level(), Level::Sse2 | Level::Neon)
    }

    /// Spare operands repeat the first.
    pub(super) fn op(&mut self, op: Op, [a, b, c]: [clif::Value; 3]) -> clif::Value {
        let (varies, second_varies) = (self.type_of(a).is_vector(), self.type_of(b).is_vector());
        let (float, int) = if varies { (F32X4, I32X4) } else { (F32, I32) };
        let ins = self.at.ins();
        match op {
            // Cranelift has these for scalars only,
            Op::SDiv | Op::UDiv | Op::SRem | Op::URem | Op::Shl | Op::UShr | Op::SShr if second_varies => self
                .by_lanes(I32X4, |body, lane| {
                    let [a, b] = [a, b].map(|operand| body.at.ins().extractlane(operand, lane));
                    body.op(op, [a, b, a])
                }),
            // and these for vectors only.
            Op::Add16 | Op::Sub16 | Op::Mul16 | Op::MulQ15 | Op::Dot16 | Op::FloatToInt if !varies => {
                let ty = if op == Op::FloatToInt { F32X4 } else { I32X4 };
                let [a, b] = [a, b].map(|operand| self.at.ins().splat(ty, operand));
                let result = self.op(op, [a, b, a]);
                self.at.ins().extractlane(result, 0)
            }

            Op::FAdd => ins.fadd(a, b),
            Op::FSub => ins.fsub(a, b),
            Op::FMul => ins.fmul(a, b),
            Op::FDiv => ins.fdiv(a, b),
            Op::Fma => ins.fma(a, b, c),
            Op::FNeg => ins.fneg(a),
            // Cranelift would compute this constant each time.
            Op::FAbs if varies && self.unit.target.is_x86() => {
                let magnitude = self.constant(F32X4, u32::MAX >> 1);
                self.at.ins().band(a, magnitude)
            }
            Op::FAbs => ins.fabs(a),
            Op::FMin => self.if_less([a, b], a, b),
            Op::FMax => self.if_less([b, a], a, b),
            Op::FMinNum | Op::FMaxNum | Op::Column | Op::Row | Op::FromHalf | Op::ToHalf => {
                unreachable!("the passes leave no {op:?}")
            }
            Op::Sqrt => ins.sqrt(a),
            Op::Floor => ins.floor(a),
            Op::Ceil => ins.ceil(a),
            Op::Trunc => ins.trunc(a),
            Op::RoundEven => ins.nearest(a),

            Op::FEq => ins.fcmp(FloatCC::Equal, a, b),
            Op::FNe => ins.fcmp(FloatCC::NotEqual, a, b),
            Op::FLt => ins.fcmp(FloatCC::LessThan, a, b),
            Op::FLe => ins.fcmp(FloatCC::LessThanOrEqual, a, b),
            Op::IEq => ins.icmp(IntCC::Equal, a, b),
            Op::INe => ins.icmp(IntCC::NotEqual, a, b),
            Op::SLt => ins.icmp(IntCC::SignedLessThan, a, b),
            Op::SLe => ins.icmp(IntCC::SignedLessThanOrEqual, a, b),
            Op::ULt => ins.icmp(IntCC::UnsignedLessThan, a, b),
            Op::ULe => ins.icmp(IntCC::UnsignedLessThanOrEqual, a, b),

            Op::IAdd => ins.iadd(a, b),
            Op::ISub => ins.isub(a, b),
            Op::IMul => ins.imul(a, b),
            Op::SDiv => ins.sdiv(a, b),
            Op::UDiv => ins.udiv(a, b),
            Op::SRem => ins.srem(a, b),
            Op::URem => ins.urem(a, b),
            Op::IAbs => ins.iabs(a),
            Op::SMin => ins.smin(a, b),
            Op::SMax => ins.smax(a, b),
            Op::UMin => ins.umin(a, b),
            Op::UMax => ins.umax(a, b),
            Op::IAnd | Op::And => ins.band(a, b),
            Op::IOr | Op::Or => ins.bor(a, b),
            Op::IXor | Op::Xor => ins.bxor(a, b),
            Op::Not if varies => ins.bnot(a),
            Op::Not => ins.icmp_imm_u(IntCC::Equal, a, 0),
            Op::Shl => ins.ishl(a, b),
            Op::UShr => ins.ushr(a, b),
            Op::SShr => ins.sshr(a, b),

            Op::Add16 | Op::Sub16 | Op::Mul16 | Op::MulQ15 | Op::Dot16 => {
                let [a, b] = [a, b].map(|operand| self.bitcast(I16X8, operand));
                let result = self.on_halves(op, a, b);
                self.bitcast(I32X4, result)
            }
            Op::FloatToInt if self.unit.target.is_x86() => ins.x86_cvtt2dq(I32X4, a),
            // Saturation is already right below the range.
            Op::FloatToInt => {
                let saturated = ins.fcvt_to_sint_sat(I32X4, a);
                let (limit, least) = (self.constant(F32X4, 2_147_483_648_f32.to_bits()), self.constant(I32X4, 1 << 31));
                self.if_less([a, limit], saturated, least)
            }
            Op::IntToFloat => ins.fcvt_from_sint(float, a),
            Op::UintToFloat => ins.fcvt_from_uint(float, a),
            Op::ToBits => self.bitcast(int, a),
            Op::FromBits => self.bitcast(float, a),
        }
    }

    fn on_halves(&mut self, op: Op, a: clif::Value, b: clif::Value) -> clif::Value {
        match op {
            Op::Add16 => self.at.ins().iadd(a, b),
            Op::Sub16 => self.at.ins().isub(a, b),
            Op::Mul16 => self.at.ins().imul(a, b),
            Op::MulQ15 if self.has_sse4() => self.at.ins().x86_pmulhrsw(a, b),
            Op::MulQ15 => self.at.ins().sqmul_round_sat(a, b),
            // The pattern that Cranelift turns into `pmaddwd`.
            _ => {
                let [low_a, low_b] = [a, b].map(|operand| self.at.ins().swiden_low(operand));
                let [high_a, high_b] = [a, b].map(|operand| self.at.ins().swiden_high(operand));
                let (low, high) = (self.at.ins().imul(low_a, low_b), self.at.ins().imul(high_a, high_b));
                self.at.ins().iadd_pairwise(low, high)
            }
        }
    }

    /// A comparison and a choice, in the pattern that Cranelift turns into `minps` or `maxps`.
    fn if_less(&mut self, [a, b]: [clif::Value; 2], yes: clif::Value, no: clif::Value) -> clif::Value {
        let (less, ty) = (self.at.ins().fcmp(FloatCC::LessThan, a, b), self.type_of(yes));
        if !ty.is_vector() {
            return self.at.ins().select(less, yes, no);
        }
        let mask = self.bitcast(ty, less);
        self.at.ins().bitselect(mask, yes, no)
    }

    pub(super) fn select(&mut self, condition: Value, yes: Value, no: Value) -> clif::Value {
        let (ty, mask) = (super::clif_type(self.source[yes].ty), self.value(condition));
        if !self.source[condition].ty.varying {
            let [yes, no] = [yes, no].map(|arm| self.value(arm));
            return self.at.ins().select(mask, yes, no);
        }
        let is_zero = [yes, no].map(|arm| self.source.constant(arm) == Some(0));
        let [yes, no] = [yes, no].map(|arm| {
            let arm = self.value(arm);
            self.bitcast(I32X4, arm)
        });
        let bits = match is_zero {
            [_, true] => self.at.ins().band(mask, yes),
            [true, _] => self.at.ins().band_not(no, mask),
            _ if self.has_sse4() => self.at.ins().blendv(mask, yes, no),
            _ => self.at.ins().bitselect(mask, yes, no),
        };
        self.bitcast(ty, bits)
    }
}
