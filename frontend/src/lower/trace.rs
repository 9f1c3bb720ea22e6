//! What the traces of a [traced](super::Stage::traced) stage mean.

use crate::Span;
use crate::types::{Scalar, Type, Types};

/// The most words that a trace shows of one value.
pub(super) const MOST_SHOWN: u32 = 64;

/// What follows the target in the template of an assignment, and is in no other.
pub(super) const ASSIGNS: &str = " = ";

/// The source of a trace.
#[derive(Clone, Debug)]
pub struct Site {
    /// Where it is.
    pub span: Span,
    /// What happened there.
    pub event: Event,
    /// The event in words. Each `{}` stands for the next of `shown`.
    pub(super) template: String,
    /// The types of the values whose words the trace has, one after another.
    pub(super) shown: Vec<Type>,
}

/// The kinds of [`Site`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// A variable, or a part of one, got a value.
    Assignment,
    /// A function gave its result.
    Result,
    /// The function of this name is called.
    Call(String),
    /// The latest call is over.
    Leave,
    /// The fragment is discarded.
    Discard,
    /// An operation gave a NaN or an infinity that its operands did not have.
    NotFinite,
    /// GLSL does not say what happens here.
    Undefined,
}

impl Site {
    /// The event in words, such as `lights[2].color = vec3(1.0, 0.5, 0.0)`, from the trace's `words`.
    pub fn describe(&self, types: &Types, words: &[u32]) -> String {
        self.fill(&self.template, types, words)
    }

    /// What an assignment is to, such as `lights[2].color`.
    pub fn target(&self, types: &Types, words: &[u32]) -> Option<String> {
        self.template.split_once(ASSIGNS).map(|(target, _)| self.fill(target, types, words))
    }

    fn fill(&self, template: &str, types: &Types, words: &[u32]) -> String {
        let mut pieces = template.split("{}");
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for (piece, (ty, words)) in pieces.zip(self.values(types, words)) {
            text += &spell(types, ty, &mut words.iter().copied());
            text += piece;
        }
        text
    }

    /// Whether the last value that the trace shows has a NaN or an infinity in it.
    pub fn is_not_finite(&self, types: &Types, words: &[u32]) -> bool {
        self.values(types, words).last().is_some_and(|(ty, words)| {
            let (mut words, mut found) = (words.iter(), false);
            super::memory::word_types(types, ty, &mut |scalar| {
                let is_special = words.next().is_some_and(|&bits| !f32::from_bits(bits).is_finite());
                found |= is_special && scalar == lanepipe_ir::Scalar::F32;
            });
            found
        })
    }

    fn values<'a>(&'a self, types: &'a Types, mut words: &'a [u32]) -> impl Iterator<Item = (Type, &'a [u32])> {
        self.shown.iter().map_while(move |&ty| Some((ty, words.split_off(..types.words(ty).min(MOST_SHOWN) as usize)?)))
    }
}

/// A value as GLSL spells it, with `...` where the words run out.
fn spell(types: &Types, ty: Type, words: &mut impl ExactSizeIterator<Item = u32>) -> String {
    let (count, part): (u32, &dyn Fn(u32) -> Type) = match ty {
        Type::Array(id) => (types[id].len, &move |_| types[id].element),
        Type::Struct(id) => (types[id].fields.len() as u32, &move |field| types[id].fields[field as usize].ty),
        Type::Vector(scalar, size) => (size.into(), &move |_| Type::Scalar(scalar)),
        Type::Matrix { .. } => (ty.components().into(), &|_| Type::FLOAT),
        _ => {
            let bits = words.next().unwrap_or_default();
            return match ty.scalar() {
                Some(Scalar::Float) => format!("{:?}", f32::from_bits(bits)),
                Some(Scalar::Int) => bits.cast_signed().to_string(),
                Some(Scalar::Uint) => format!("{bits}u"),
                Some(Scalar::Bool) => (bits != 0).to_string(),
                None => types.name(ty),
            };
        }
    };
    let mut parts = Vec::new();
    for position in 0..count {
        if words.len() == 0 {
            parts.push("...".into());
            break;
        }
        parts.push(lanepipe_ir::with_stack(|| spell(types, part(position), words)));
    }
    format!("{}({})", types.name(ty), parts.join(", "))
}
