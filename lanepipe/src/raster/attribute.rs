//! Typed vertex buffers, and reading them into the vertex kernel's inputs.

use half::f16;

/// How one component of an [`Attribute`] is stored, in the machine's byte order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs)]
pub enum Component {
    F32,
    F16,
    /// Signed 16.16 fixed point.
    Fixed,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    /// Four signed components in one word: 10 bits each for x, y and z, from the lowest bit up, and 2 for w.
    I10_10_10_2,
    /// The same, unsigned.
    U10_10_10_2,
}

/// The values of one vertex shader input.
///
/// Components that the buffer lacks are those of (0, 0, 0, 1), and so is all of an input with no attribute, or of an
/// index past the buffer's end. Integers keep their value for an integer input and are converted for a float one.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    bytes: &'a [u8],
    component: Component,
    components: usize,
    stride: usize,
    normalized: bool,
    pub(super) divisor: u32,
}

impl<'a> Attribute<'a> {
    /// Tightly packed elements of one to four components each. The first starts at the first byte.
    pub fn new(bytes: &'a [u8], component: Component, components: usize) -> Self {
        let packed = Self { bytes, component, components, stride: 0, normalized: false, divisor: 0 };
        packed.stride(packed.element_size())
    }

    /// One float vector for each vertex.
    pub fn floats<const N: usize>(elements: &'a [[f32; N]]) -> Self {
        Self::new(bytemuck::cast_slice(elements.as_flattened()), Component::F32, N)
    }

    /// Sets the distance in bytes from one element to the next. With zero, every vertex reads the first.
    #[must_use]
    pub fn stride(self, stride: usize) -> Self {
        Self { stride, ..self }
    }

    /// Maps the range of an integer component to 0..=1, or to -1..=1 if it is signed.
    #[must_use]
    pub fn normalized(self) -> Self {
        Self { normalized: true, ..self }
    }

    /// Advances once in `divisor` instances instead of once a vertex. Zero undoes that.
    #[must_use]
    pub fn per_instance(self, divisor: u32) -> Self {
        Self { divisor, ..self }
    }

    fn element_size(&self) -> usize {
        match self.component {
            Component::I8 | Component::U8 => self.components,
            Component::F16 | Component::I16 | Component::U16 => self.components.saturating_mul(2),
            Component::F32 | Component::Fixed | Component::I32 | Component::U32 => self.components.saturating_mul(4),
            Component::I10_10_10_2 | Component::U10_10_10_2 => 4,
        }
    }

    /// Why it cannot feed an input of integers, or of floats.
    pub(super) fn fault(&self, integer: bool) -> Option<&'static str> {
        let has_fractions =
            self.normalized || matches!(self.component, Component::F32 | Component::F16 | Component::Fixed);
        if !(1..=4).contains(&self.components) {
            Some("must have from one to four components")
        } else {
            (integer && has_fractions).then_some("must hold integers that are not normalized")
        }
    }

    /// Writes one component of the elements `indices` to `row`, as integers or as the bits of floats.
    pub(super) fn fetch(&self, component: usize, integer: bool, indices: &[u32], row: &mut [u32]) {
        let missing = default_component(component, integer);
        if component >= self.components {
            return row.fill(missing);
        }
        let column = Column { attribute: self, indices, row, missing };
        let convert = |value: i64, max: u32| match (integer, self.normalized) {
            (true, _) => value as u32,
            (false, true) => (value as f32 / max as f32).max(-1.0).to_bits(),
            (false, false) => (value as f32).to_bits(),
        };
        let (shift, bits) = (10 * component as u32, if component == 3 { 2 } else { 10 });
        let at_top = |word| u32::from_ne_bytes(word) << (32 - shift - bits);
        match self.component {
            Component::F32 => column.read(component, u32::from_ne_bytes),
            Component::F16 => column.read(component, |b| f16::from_ne_bytes(b).to_f32().to_bits()),
            Component::Fixed => column.read(component, |b| (i32::from_ne_bytes(b) as f32 / 65536.0).to_bits()),
            Component::I8 => column.read(component, |b| convert(i8::from_ne_bytes(b).into(), 0x7f)),
            Component::U8 => column.read(component, |b| convert(u8::from_ne_bytes(b).into(), 0xff)),
            Component::I16 => column.read(component, |b| convert(i16::from_ne_bytes(b).into(), 0x7fff)),
            Component::U16 => column.read(component, |b| convert(u16::from_ne_bytes(b).into(), 0xffff)),
            Component::I32 => column.read(component, |b| convert(i32::from_ne_bytes(b).into(), 0x7fff_ffff)),
            Component::U32 => column.read(component, |b| convert(u32::from_ne_bytes(b).into(), 0xffff_ffff)),
            Component::I10_10_10_2 => {
                column.read(0, |b| convert((at_top(b) as i32 >> (32 - bits)).into(), (1 << (bits - 1)) - 1));
            }
            Component::U10_10_10_2 => column.read(0, |b| convert((at_top(b) >> (32 - bits)).into(), (1 << bits) - 1)),
        }
    }
}

/// One component of (0, 0, 0, 1).
pub(super) fn default_component(component: usize, integer: bool) -> u32 {
    match (component, integer) {
        (3, true) => 1,
        (3, false) => 1f32.to_bits(),
        _ => 0,
    }
}

/// The loop of [`Attribute::fetch`], which is compiled once for each component type.
struct Column<'a> {
    attribute: &'a Attribute<'a>,
    indices: &'a [u32],
    row: &'a mut [u32],
    missing: u32,
}

impl Column<'_> {
    fn read<const SIZE: usize>(self, position: usize, decode: impl Fn([u8; SIZE]) -> u32) {
        let Attribute { bytes, stride, .. } = *self.attribute;
        // Cut to where this component of a whole element can be, the buffer needs one test for each index.
        let after = self.attribute.element_size() - (position + 1) * SIZE;
        let bytes = bytes.get(position * SIZE..bytes.len().saturating_sub(after)).unwrap_or_default();
        let Some(last) = bytes.len().checked_sub(SIZE) else { return self.row.fill(self.missing) };
        for (word, &index) in self.row.iter_mut().zip(self.indices) {
            let start = stride.checked_mul(index as usize).filter(|&start| start <= last);
            *word = start.and_then(|start| bytes[start..].first_chunk()).map_or(self.missing, |&bytes| decode(bytes));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn floats(attribute: Attribute, index: u32) -> [f32; 4] {
        std::array::from_fn(|component| {
            let mut row = [0];
            attribute.fetch(component, false, &[index], &mut row);
            f32::from_bits(row[0])
        })
    }

    #[test]
    fn components_convert_as_in_gl() {
        let bytes = Attribute::new(&[0x80, 0x7f, 0], Component::I8, 3);
        assert_eq!(floats(bytes, 0), [-128.0, 127.0, 0.0, 1.0]);
        assert_eq!(floats(bytes.normalized(), 0), [-1.0, 1.0, 0.0, 1.0]);
        assert_eq!(floats(Attribute::new(&0xc100u16.to_ne_bytes(), Component::F16, 1), 0)[0], -2.5);
        assert_eq!(floats(Attribute::new(&(-0x18000i32).to_ne_bytes(), Component::Fixed, 1), 0)[0], -1.5);
        let word = (0x3ffu32 | 511 << 10 | 512 << 20 | 2 << 30).to_ne_bytes();
        assert_eq!(floats(Attribute::new(&word, Component::I10_10_10_2, 4), 0), [-1.0, 511.0, -512.0, -2.0]);
        assert_eq!(floats(Attribute::new(&word, Component::U10_10_10_2, 4), 0), [1023.0, 511.0, 512.0, 2.0]);
    }

    #[test]
    fn an_element_past_the_end_is_the_default() {
        let attribute = Attribute::new(&[1, 2, 0, 3, 4, 0, 5], Component::U8, 2).stride(3);
        assert_eq!(floats(attribute, 1), [3.0, 4.0, 0.0, 1.0]);
        assert_eq!(floats(attribute, 2), [0.0, 0.0, 0.0, 1.0]);
        assert_eq!(floats(attribute.stride(usize::MAX), u32::MAX), [0.0, 0.0, 0.0, 1.0]);
    }
}
