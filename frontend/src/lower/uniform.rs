//! Paths into the uniforms.

use lanepipe_ir::{Builder, Handle, I32, RawPlace, Shape, Val};

use super::operator::{ir_scalar, reinterpret};
use crate::reflect::{Directory, Form, Layout};
use crate::tree::{Membership, Unit, Variable};

/// A uniform, or a part of one.
#[derive(Clone, Copy)]
pub(super) struct UniformPlace<'b> {
    layout: &'b Layout,
    /// None if there are only samplers here.
    words: Option<RawPlace<'b>>,
    /// The texture unit of the first sampler here.
    unit: I32<'b>,
}

impl<'b> UniformPlace<'b> {
    /// The place of `variable`, in uniforms of this `shape`.
    pub fn new(
        b: &'b Builder,
        directory: &'b Directory,
        shape: Option<Shape>,
        unit: &Unit,
        variable: &Variable,
    ) -> Self {
        let (position, first_unit) = directory.find(unit, variable);
        let root =
            UniformPlace { layout: &directory.root, words: shape.map(|shape| b.uniforms(shape)), unit: b.i32(0) };
        let place = UniformPlace { unit: b.u32(first_unit), ..root.member(position) };
        if let Some(Membership::Member(_, position)) = variable.block { place.member(position) } else { place }
    }

    pub fn member(self, position: u32) -> Self {
        let member = &self.layout.members()[position as usize];
        UniformPlace {
            layout: &member.layout,
            words: self.words.filter(|_| member.layout.words > 0).map(|words| words.field(member.field)),
            unit: if member.layout.samplers > 0 { self.unit + member.first_sampler as i32 } else { self.unit },
        }
    }

    /// An element of an array. The index is clamped.
    pub fn element(self, index: I32<'b>) -> Self {
        let Form::Array { ref element, len, stride } = self.layout.form else { unreachable!("the type is an array") };
        let words = self.words.map(|words| words.index(index));
        let unit = match element.samplers {
            0 => self.unit,
            samplers => self.unit + index.clamp(0, len as i32 - 1) * samplers as i32,
        };
        let words = if stride > element.words { words.map(|padded| padded.field(0)) } else { words };
        UniformPlace { layout: element, words, unit }
    }

    /// A component of a scalar, vector or matrix, or a sampler's unit.
    pub fn load(self, component: u32) -> Val<'b> {
        match (&self.layout.form, self.words) {
            (Form::Vector(ty), Some(words)) => {
                let place = if ty.rows == 1 { words } else { words.index(component as i32) };
                reinterpret(place.load(), ir_scalar(ty.number))
            }
            (Form::Matrix { ty, row_major, vectors }, _) => {
                let (column, row) = (component / ty.rows, component % ty.rows);
                let (vector, within) = if *row_major { (row, column) } else { (column, row) };
                UniformPlace { layout: vectors, ..self }.element(self.unit.builder().u32(vector)).load(within)
            }
            _ => self.unit.val(),
        }
    }
}
