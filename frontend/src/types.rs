//! GLSL's types. A [`Type`] is a small value, and two types are the same exactly when they compare equal.

use std::fmt;
use std::ops::Index;

use cranelift_entity::{PrimaryMap, entity_impl};
pub use lanepipe_builtins::texture::Target;
use rustc_hash::FxHashMap;

use crate::Span;
use crate::tree::{Precision, Qualifiers};

/// The type of one component. Each takes one 32-bit word, in which a `bool` is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "named as in GLSL")]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

impl Scalar {
    /// Whether this is `int` or `uint`.
    pub fn is_integer(self) -> bool {
        matches!(self, Scalar::Int | Scalar::Uint)
    }

    /// The keyword.
    pub fn name(self) -> &'static str {
        ["bool", "int", "uint", "float"][self as usize]
    }

    /// What precedes `vec` and `sampler` in the names of types made of this one.
    pub fn prefix(self) -> &'static str {
        ["b", "i", "u", ""][self as usize]
    }
}

/// One of the `sampler` types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// The shape of the texture.
    pub target: Target,
    /// The type of a texel's components.
    pub scalar: Scalar,
    /// Whether a lookup compares depths.
    pub shadow: bool,
    /// Whether it is `sampler2DMS` or its array form, whose targets are `D2` and `D2Array`.
    pub multisample: bool,
}

impl Sampler {
    /// Every sampler type of GLSL 3.30.
    pub fn all() -> impl Iterator<Item = Sampler> {
        use Target::*;
        let sampler = |target, scalar, shadow, multisample| Sampler { target, scalar, shadow, multisample };
        let colors = [Scalar::Float, Scalar::Int, Scalar::Uint].into_iter().flat_map(move |scalar| {
            let plain = [D2, D3, Cube, D1, Rect, D1Array, D2Array, Buffer].map(|t| sampler(t, scalar, false, false));
            plain.into_iter().chain([D2, D2Array].map(|target| sampler(target, scalar, false, true)))
        });
        colors.chain([D1, D2, Cube, Rect, D1Array, D2Array].map(|target| sampler(target, Scalar::Float, true, false)))
    }
}

impl fmt::Display for Sampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape = match self.target {
            Target::D1 | Target::D1Array => "1D",
            Target::D2 | Target::D2Array => "2D",
            Target::D3 => "3D",
            Target::Cube => "Cube",
            Target::Rect => "2DRect",
            Target::Buffer => "Buffer",
        };
        write!(f, "{}sampler{shape}", self.scalar.prefix())?;
        let suffixes = [(self.multisample, "MS"), (self.target.is_array(), "Array"), (self.shadow, "Shadow")];
        suffixes.iter().filter(|(applies, _)| *applies).try_for_each(|(_, suffix)| f.write_str(suffix))
    }
}

/// A type. Arrays and structs are described in [`Types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// No value.
    Void,
    /// One component.
    Scalar(Scalar),
    /// Two to four components.
    Vector(Scalar, u8),
    /// Floats, column after column.
    Matrix {
        /// The `C` of `matCxR`.
        columns: u8,
        /// The `R` of `matCxR`.
        rows: u8,
    },
    /// One word: the sampler's number.
    Sampler(Sampler),
    /// Its elements, in order.
    Array(ArrayId),
    /// Its fields, in order. The instance of an interface block is a struct too.
    Struct(StructId),
    /// The type of what was already reported as wrong. A unit that passed the checker has none.
    Error,
}

#[allow(missing_docs, reason = "named as in GLSL")]
impl Type {
    pub const BOOL: Type = Type::Scalar(Scalar::Bool);
    pub const INT: Type = Type::Scalar(Scalar::Int);
    pub const UINT: Type = Type::Scalar(Scalar::Uint);
    pub const FLOAT: Type = Type::Scalar(Scalar::Float);
    pub const VEC4: Type = Type::Vector(Scalar::Float, 4);
}

impl Type {
    /// A vector of `size` components, or the scalar if `size` is 1.
    pub fn vector(scalar: Scalar, size: u8) -> Type {
        if size == 1 { Type::Scalar(scalar) } else { Type::Vector(scalar, size) }
    }

    /// The component type of a scalar, vector or matrix.
    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => Some(scalar),
            Type::Matrix { .. } => Some(Scalar::Float),
            _ => None,
        }
    }

    /// The number of components of a scalar, vector or matrix; 0 for any other type.
    pub fn components(self) -> u8 {
        match self {
            Type::Scalar(_) => 1,
            Type::Vector(_, size) => size,
            Type::Matrix { columns, rows } => columns * rows,
            _ => 0,
        }
    }

    /// The scalar or vector of this size with other components. Other types stay as they are.
    pub fn with_scalar(self, scalar: Scalar) -> Type {
        match self {
            Type::Scalar(_) | Type::Vector(..) => Type::vector(scalar, self.components()),
            _ => self,
        }
    }

    /// Whether this is a scalar.
    pub fn is_scalar(self) -> bool {
        matches!(self, Type::Scalar(_))
    }

    /// Whether this is a matrix.
    pub fn is_matrix(self) -> bool {
        matches!(self, Type::Matrix { .. })
    }

    /// Whether this is an array.
    pub fn is_array(self) -> bool {
        matches!(self, Type::Array(_))
    }
}

/// Names an [`Array`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ArrayId(u32);
entity_impl!(ArrayId, "array");

/// Names a [`Struct`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StructId(u32);
entity_impl!(StructId, "struct");

/// An array type. Its elements are never arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// The type of each element.
    pub element: Type,
    /// The number of elements. It is 0 for `[]`, but only until the checker has worked out the size.
    pub len: u32,
}

/// A struct type, or the members of an interface block.
#[derive(Clone, Debug)]
pub struct Struct {
    /// Empty if it has none.
    pub name: String,
    /// In the order of declaration.
    pub fields: Vec<Field>,
    positions: FxHashMap<String, u32>,
    words: u32,
    contents: Contents,
}

impl Struct {
    /// The index of the field of this name.
    pub fn position(&self, name: &str) -> Option<u32> {
        self.positions.get(name).copied()
    }
}

/// A member of a struct or of an interface block.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// As declared, or the default.
    pub precision: Precision,
    /// For a member of a block, its own together with the block's.
    pub qualifiers: Qualifiers,
    /// Whether it is a member of a block that was declared with `[]`.
    pub implicitly_sized: bool,
    /// The number of words before it, as [`Types::structure`] counts them.
    pub offset: u32,
    /// Where it is declared.
    pub span: Span,
}

/// What a type is or has inside it, at any depth.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs, reason = "named after the kinds of type")]
pub struct Contents {
    pub sampler: bool,
    pub array: bool,
    pub matrix: bool,
    pub boolean: bool,
    pub integer: bool,
    /// How deeply structs nest.
    pub depth: u32,
}

/// The arrays and structs of a unit. Index it with an [`ArrayId`] or a [`StructId`].
#[derive(Clone, Debug, Default)]
pub struct Types {
    arrays: PrimaryMap<ArrayId, Array>,
    array_ids: FxHashMap<Array, ArrayId>,
    structs: PrimaryMap<StructId, Struct>,
}

impl Types {
    /// The type `element[len]`.
    pub fn array(&mut self, element: Type, len: u32) -> Type {
        let array = Array { element, len };
        Type::Array(*self.array_ids.entry(array).or_insert_with(|| self.arrays.push(array)))
    }

    /// Adds a struct that differs from every other, and fills in its fields' offsets.
    pub fn structure(&mut self, name: String, fields: Vec<Field>) -> StructId {
        self.structs.push(self.lay_out(name, fields))
    }

    /// Changes the types of the members of a block, which no other struct contains.
    pub(crate) fn retype_fields(&mut self, id: StructId, mut retype: impl FnMut(&mut Types, u32, Type) -> Type) {
        let Struct { name, mut fields, .. } = self[id].clone();
        for (index, field) in (0..).zip(&mut fields) {
            field.ty = retype(self, index, field.ty);
        }
        self.structs[id] = self.lay_out(name, fields);
    }

    fn lay_out(&self, name: String, mut fields: Vec<Field>) -> Struct {
        let (mut words, mut contents) = (0u32, Contents::default());
        for field in &mut fields {
            field.offset = words;
            words = words.saturating_add(self.words(field.ty));
            let inner = self.contents(field.ty);
            contents.sampler |= inner.sampler;
            contents.array |= inner.array;
            contents.matrix |= inner.matrix;
            contents.boolean |= inner.boolean;
            contents.integer |= inner.integer;
            contents.depth = contents.depth.max(inner.depth + 1);
        }
        let positions = fields.iter().map(|field| field.name.clone()).zip(0..).collect();
        Struct { name, fields, positions, words, contents }
    }

    /// Every struct. Each comes after those that its fields use.
    pub fn structs(&self) -> impl Iterator<Item = (StructId, &Struct)> {
        self.structs.iter()
    }

    /// Every struct, for renaming.
    pub(crate) fn structs_mut(&mut self) -> impl Iterator<Item = &mut Struct> {
        self.structs.values_mut()
    }

    /// The description of `ty`, if it is an array.
    pub fn as_array(&self, ty: Type) -> Option<Array> {
        if let Type::Array(id) = ty { Some(self[id]) } else { None }
    }

    /// Whether `ty` is an array that has no size yet.
    pub(crate) fn is_unsized(&self, ty: Type) -> bool {
        self.as_array(ty).is_some_and(|array| array.len == 0)
    }

    /// The locations that a vertex input or a fragment output takes: one for each vector or scalar in it.
    pub fn locations(&self, ty: Type) -> u32 {
        match ty {
            Type::Array(id) => self.locations(self[id].element).saturating_mul(self[id].len),
            Type::Matrix { columns, .. } => columns.into(),
            _ => 1,
        }
    }

    /// The element type of an array; any other type itself.
    pub fn without_array(&self, ty: Type) -> Type {
        self.as_array(ty).map_or(ty, |array| array.element)
    }

    /// What indexing a vector, matrix or array gives, and how many there are.
    pub fn indexed(&self, ty: Type) -> Option<(Type, u32)> {
        match ty {
            Type::Vector(scalar, size) => Some((Type::Scalar(scalar), size.into())),
            Type::Matrix { columns, rows } => Some((Type::Vector(Scalar::Float, rows), columns.into())),
            Type::Array(id) => Some((self[id].element, self[id].len)),
            _ => None,
        }
    }

    /// The number of words in a value, with no padding.
    pub fn words(&self, ty: Type) -> u32 {
        match ty {
            Type::Sampler(_) => 1,
            Type::Array(id) => self.words(self[id].element).saturating_mul(self[id].len),
            Type::Struct(id) => self[id].words,
            _ => ty.components().into(),
        }
    }

    /// What `ty` is or has inside it.
    pub fn contents(&self, ty: Type) -> Contents {
        match ty {
            Type::Array(id) => Contents { array: true, ..self.contents(self[id].element) },
            Type::Struct(id) => self[id].contents,
            _ => Contents {
                sampler: matches!(ty, Type::Sampler(_)),
                matrix: ty.is_matrix(),
                boolean: ty.scalar() == Some(Scalar::Bool),
                integer: ty.scalar().is_some_and(Scalar::is_integer),
                ..Contents::default()
            },
        }
    }

    /// The type as GLSL spells it.
    pub fn name(&self, ty: Type) -> String {
        match ty {
            Type::Void => "void".into(),
            Type::Scalar(scalar) => scalar.name().into(),
            Type::Vector(scalar, size) => format!("{}vec{size}", scalar.prefix()),
            Type::Matrix { columns, rows } if columns == rows => format!("mat{columns}"),
            Type::Matrix { columns, rows } => format!("mat{columns}x{rows}"),
            Type::Sampler(sampler) => sampler.to_string(),
            Type::Array(id) if self[id].len == 0 => format!("{}[]", self.name(self[id].element)),
            Type::Array(id) => format!("{}[{}]", self.name(self[id].element), self[id].len),
            Type::Struct(id) if self[id].name.is_empty() => "struct".into(),
            Type::Struct(id) => self[id].name.clone(),
            Type::Error => "?".into(),
        }
    }
}

impl Index<ArrayId> for Types {
    type Output = Array;

    fn index(&self, id: ArrayId) -> &Array {
        &self.arrays[id]
    }
}

impl Index<StructId> for Types {
    type Output = Struct;

    fn index(&self, id: StructId) -> &Struct {
        &self.structs[id]
    }
}
