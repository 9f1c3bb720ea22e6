//! Shapes of memory, laid out as C does for either pointer width.

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use crate::Scalar;

/// A shape in a module's [`Layouts`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape(u32);
entity_impl!(Shape, "shape");

/// The size of an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointerWidth {
    /// Four bytes.
    Bits32,
    /// Eight bytes.
    Bits64,
}

impl PointerWidth {
    /// This process's.
    pub const HOST: Self = if usize::BITS == 32 { Self::Bits32 } else { Self::Bits64 };
}

/// The unit of a load or a store. Narrow integers load with zeros above them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "named after Rust's types")]
pub enum Cell {
    U8,
    U16,
    U32,
    I32,
    F32,
    Ptr,
}

impl Cell {
    /// The type that it loads as.
    pub fn scalar(self) -> Scalar {
        match self {
            Cell::U8 | Cell::U16 | Cell::U32 | Cell::I32 => Scalar::I32,
            Cell::F32 => Scalar::F32,
            Cell::Ptr => Scalar::Ptr,
        }
    }

    /// Its size in bytes, which is also its alignment.
    pub fn size(self, width: PointerWidth) -> u32 {
        match (self, width) {
            (Cell::U8, _) => 1,
            (Cell::U16, _) => 2,
            (Cell::Ptr, PointerWidth::Bits64) => 8,
            _ => 4,
        }
    }
}

/// What a shape is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ShapeData {
    /// A number.
    Number(Cell),
    /// The address of one or more of a shape.
    Pointer(Shape),
    /// A fixed number of a shape.
    Array(Shape, u32),
    /// Named fields.
    Struct(StructData),
}

/// A named struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructData {
    /// Its name in LLVM IR and in C.
    pub name: String,
    /// In order of address.
    pub fields: Vec<FieldData>,
    /// Whether it has no padding. Its author orders the fields so that they need none.
    pub packed: bool,
}

/// A struct's field.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FieldData {
    /// Its name in C.
    pub name: String,
    /// What it holds.
    pub shape: Shape,
    /// Its comment in C.
    pub doc: &'static str,
}

#[derive(Clone, Debug)]
struct Measure {
    size: u32,
    alignment: u32,
    offsets: Vec<u32>,
}

#[derive(Clone, Debug)]
struct Entry {
    data: ShapeData,
    measures: [Measure; 2],
    only_words: bool,
}

/// A module's shapes. Equal ones are one, and each comes after those that it is made of.
#[derive(Clone, Debug, Default)]
pub struct Layouts {
    entries: PrimaryMap<Shape, Entry>,
    interned: FxHashMap<ShapeData, Shape>,
}

impl std::ops::Index<Shape> for Layouts {
    type Output = ShapeData;

    fn index(&self, shape: Shape) -> &ShapeData {
        &self.entries[shape].data
    }
}

impl Layouts {
    /// The shape that `data` describes. It must be smaller than 2 GiB.
    pub fn intern(&mut self, data: ShapeData) -> Shape {
        if let Some(&shape) = self.interned.get(&data) {
            return shape;
        }
        let measures = [PointerWidth::Bits32, PointerWidth::Bits64].map(|width| self.measure(&data, width));
        let only_words = match &data {
            ShapeData::Number(cell) => matches!(cell, Cell::U32 | Cell::I32 | Cell::F32),
            ShapeData::Pointer(_) => false,
            ShapeData::Array(element, _) => self.only_words(*element),
            ShapeData::Struct(data) => data.fields.iter().all(|field| self.only_words(field.shape)),
        };
        let shape = self.entries.push(Entry { data: data.clone(), measures, only_words });
        self.interned.insert(data, shape);
        shape
    }

    fn measure(&self, data: &ShapeData, width: PointerWidth) -> Measure {
        let flat = |size, alignment| Measure { size, alignment, offsets: Vec::new() };
        match *data {
            ShapeData::Number(cell) => flat(cell.size(width), cell.size(width)),
            ShapeData::Pointer(_) => flat(Cell::Ptr.size(width), Cell::Ptr.size(width)),
            ShapeData::Array(element, len) => flat(self.size(element, width) * len, self.alignment(element, width)),
            ShapeData::Struct(ref data) => {
                let mut measure = flat(0, 1);
                for field in &data.fields {
                    let alignment = if data.packed { 1 } else { self.alignment(field.shape, width) };
                    let offset = measure.size.next_multiple_of(alignment);
                    measure.offsets.push(offset);
                    measure.size = offset + self.size(field.shape, width);
                    measure.alignment = measure.alignment.max(alignment);
                }
                measure.size = measure.size.next_multiple_of(measure.alignment);
                measure
            }
        }
    }

    /// Every shape, parts first.
    pub fn iter(&self) -> impl Iterator<Item = (Shape, &ShapeData)> {
        self.entries.iter().map(|(shape, entry)| (shape, &entry.data))
    }

    /// The size in bytes.
    pub fn size(&self, shape: Shape, width: PointerWidth) -> u32 {
        self.entries[shape].measures[width as usize].size
    }

    /// The alignment in bytes.
    pub fn alignment(&self, shape: Shape, width: PointerWidth) -> u32 {
        self.entries[shape].measures[width as usize].alignment
    }

    /// The byte offset of a struct's field.
    pub fn offset(&self, shape: Shape, field: u32, width: PointerWidth) -> u32 {
        self.entries[shape].measures[width as usize].offsets[field as usize]
    }

    /// A struct's fields. Other shapes have none.
    pub fn fields(&self, shape: Shape) -> &[FieldData] {
        if let ShapeData::Struct(data) = &self[shape] { &data.fields } else { &[] }
    }

    /// Whether the shape is all 32-bit numbers, and so the same for every pointer width.
    pub fn only_words(&self, shape: Shape) -> bool {
        self.entries[shape].only_words
    }
}
