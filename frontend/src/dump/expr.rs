//! Expressions and constants.

use std::fmt;

use lanepipe_ir::with_stack;

use super::{Place, Printer, label};
use crate::tree::{BlockId, ExprId, ExprKind, Membership, VariableId};
use crate::types::{Scalar, Type};

impl Printer<'_> {
    pub(super) fn expr(&mut self, id: ExprId, depth: usize) -> fmt::Result {
        with_stack(|| self.expr_at(id, Place::new(self.unit[id].span, depth)))
    }

    /// Prints an expression after a heading of the same depth.
    pub(super) fn labelled(&mut self, id: ExprId, place: Place, heading: &str) -> fmt::Result {
        self.line(place, heading)?;
        self.expr(id, place.depth)
    }

    fn expr_at(&mut self, id: ExprId, place: Place) -> fmt::Result {
        let (expr, child) = (&self.unit[id], place.child());
        match expr.kind {
            ExprKind::Constant(constant) => return self.constant(expr.ty, &self.unit[constant], place),
            ExprKind::Variable(variable) => return self.variable(variable, place),
            _ => self.node(place, label::operation(self.unit, id), self.style.result(id))?,
        }
        if let ExprKind::Select(condition, yes, no) = expr.kind {
            let parts = [(condition, "Condition"), (yes, "true case"), (no, "false case")];
            return parts.into_iter().try_for_each(|(part, heading)| self.labelled(part, child, heading));
        }
        expr.kind.operands().into_iter().try_for_each(|operand| self.expr(operand, child.depth))?;
        match expr.kind {
            ExprKind::Field(_, index) => self.constant(Type::INT, &[index], child),
            ExprKind::Swizzle(_, swizzle) => self.components(swizzle.indices(), child),
            _ => Ok(()),
        }
    }

    fn components(&mut self, indices: &[u8], mut place: Place) -> fmt::Result {
        if indices.len() > 1 {
            self.line(place, "Sequence")?;
            place = place.child();
        }
        indices.iter().try_for_each(|&index| self.constant(Type::INT, &[index.into()], place))
    }

    pub(super) fn variable(&mut self, id: VariableId, place: Place) -> fmt::Result {
        let variable = &self.unit[id];
        if let Some(Membership::Member(block, index)) = variable.block {
            self.node(place, label::field(&variable.name), self.style.variable(id))?;
            self.anonymous_block(block, place.child())?;
            return self.constant(Type::UINT, &[index], place.child());
        }
        self.node(place, format_args!("'{}'", variable.name), self.style.variable(id))?;
        variable.value.map_or(Ok(()), |value| self.words(variable.ty, &self.unit[value], place.child()))
    }

    pub(super) fn anonymous_block(&mut self, id: BlockId, place: Place) -> fmt::Result {
        let earlier = self.unit.blocks.iter().filter(|&(other, block)| other < id && block.instance.is_none()).count();
        self.node(place, format_args!("'anon@{earlier}'"), self.style.block(id))
    }

    pub(super) fn constant(&mut self, ty: Type, words: &[u32], place: Place) -> fmt::Result {
        self.line(place, "Constant:")?;
        self.words(ty, words, place.child())
    }

    fn words(&mut self, ty: Type, words: &[u32], place: Place) -> fmt::Result {
        let types = &self.unit.types;
        match ty {
            Type::Array(id) => {
                let element = types[id].element;
                words.chunks(types.words(element) as usize).try_for_each(|words| self.words(element, words, place))
            }
            Type::Struct(id) => types[id].fields.iter().try_for_each(|field| {
                self.words(field.ty, &words[field.offset as usize..][..types.words(field.ty) as usize], place)
            }),
            _ => words.iter().try_for_each(|&word| match ty.scalar() {
                Some(Scalar::Float) => self.line(place, float(f32::from_bits(word))),
                Some(Scalar::Bool) => self.node(place, word != 0, "const bool"),
                Some(Scalar::Uint) => self.node(place, word, "const uint"),
                Some(Scalar::Int) | None => self.node(place, word as i32, "const int"),
            }),
        }
    }
}

fn float(value: f32) -> String {
    if !value.is_finite() {
        return if value.is_nan() { "1.#IND".into() } else { format!("{:+}.#INF", value.signum()) };
    }
    // Padding the shortest decimal that names the value shows a literal as it was written.
    let shortest: f64 = value.to_string().parse().unwrap_or(value.into());
    if value == 0.0 || (1e-5..=1e12).contains(&shortest.abs()) {
        return format!("{:.6}", if value.fract() == 0.0 { value.into() } else { shortest });
    }
    let text = format!("{shortest:.13e}");
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    format!("{digits}e{:+03}", exponent.parse().unwrap_or(0))
}
