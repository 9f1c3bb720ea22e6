//! Places in memory, reached from a root by field paths.

use std::marker::PhantomData;

use super::{Builder, F32, Handle, I32, Operand, Val};
use crate::{
    Access, Cell, Expr, Field, Layout, Module, Pointer, PointerWidth, Root, Run, Scalar, Shape, ShapeData, Stmt,
};

/// A place whose shape is known only while building, such as a shader's uniforms.
///
/// An index may vary only if the element is [all words](crate::Layouts::only_words). It then moves no pointer, since
/// pointers are uniform: it is added to the final access.
#[derive(Clone, Copy, Debug)]
pub struct RawPlace<'b> {
    base: Val<'b>,
    shape: Shape,
    words: Option<I32<'b>>,
}

/// A place that holds a `T`.
#[derive(Debug)]
pub struct Place<'b, T>(RawPlace<'b>, PhantomData<T>);

impl<T> Clone for Place<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Place<'_, T> {}

impl Builder {
    fn root(&self, root: Root, shape: Shape) -> RawPlace<'_> {
        RawPlace { base: self.emit(Scalar::Ptr, Expr::Root(root)), shape, words: None }
    }

    fn typed_root<T: Layout>(&self, root: Root, slot: fn(&mut Module) -> &mut Option<Shape>) -> Place<'_, T> {
        let known = *slot(&mut self.module());
        let shape = known.unwrap_or_else(|| T::shape(&mut self.module().layouts));
        *slot(&mut self.module()) = Some(shape);
        Place(self.root(root, shape), PhantomData)
    }

    /// The state, which is a `T` throughout the module.
    pub fn state<T: Layout>(&self) -> Place<'_, T> {
        self.typed_root(Root::State, |module| &mut module.state)
    }

    /// The job, which is a `T` throughout the module.
    pub fn job<T: Layout>(&self) -> Place<'_, T> {
        self.typed_root(Root::Job, |module| &mut module.job)
    }

    /// The stop flag.
    pub fn stop_flag(&self) -> Place<'_, u32> {
        let shape = u32::shape(&mut self.module().layouts);
        Place(self.root(Root::Stop, shape), PhantomData)
    }

    /// The uniforms, which have this shape throughout the module.
    pub fn uniforms(&self, shape: Shape) -> RawPlace<'_> {
        self.module().uniforms = Some(shape);
        self.root(Root::Uniforms, shape)
    }
}

impl<'b> RawPlace<'b> {
    fn data(self) -> ShapeData {
        self.base.builder.module().layouts[self.shape].clone()
    }

    /// A struct's field, by position.
    pub fn field(self, field: u32) -> Self {
        let b = self.base.builder;
        let shape = b.module().layouts.fields(self.shape)[field as usize].shape;
        RawPlace {
            base: b.emit(Scalar::Ptr, Expr::Field { base: self.base.value, shape: self.shape, field }),
            shape,
            ..self
        }
    }

    /// An array's element. The index is clamped.
    pub fn index(self, index: impl Operand<'b, I32<'b>>) -> Self {
        let ShapeData::Array(shape, len) = self.data() else { panic!("only arrays are indexed") };
        RawPlace { shape, ..self }.offset(self.base.builder.clamp_index(index, len))
    }

    /// The place of the same shape that is `count` places further on. The caller keeps it in bounds.
    pub fn offset(self, count: impl Operand<'b, I32<'b>>) -> Self {
        let b = self.base.builder;
        let count = count.lift(b);
        if count.constant().is_some() || !b.module().layouts.only_words(self.shape) {
            let element = Expr::Element { base: self.base.value, shape: self.shape, index: count.val().value };
            return RawPlace { base: b.emit(Scalar::Ptr, element), ..self };
        }
        let stride = b.module().layouts.size(self.shape, PointerWidth::HOST) / 4;
        let words = if stride == 1 { count } else { count * stride as i32 };
        RawPlace { words: Some(self.words.map_or(words, |before| before + words)), ..self }
    }

    /// What a pointer points to. The pointer does not change while the entry point runs.
    pub fn follow(self) -> Self {
        let ShapeData::Pointer(shape) = self.data() else { panic!("only pointers are followed") };
        RawPlace { base: self.load(), shape, words: None }
    }

    fn access(self) -> Access {
        let cell = match self.data() {
            ShapeData::Number(cell) => cell,
            ShapeData::Pointer(_) => Cell::Ptr,
            ShapeData::Array(..) | ShapeData::Struct(_) => panic!("only numbers and pointers are loaded or stored"),
        };
        let index = self.words.unwrap_or_else(|| self.base.builder.i32(0));
        Access { base: self.base.value, index: index.val().value, cell }
    }

    fn fetch(self, expr: impl FnOnce(Access) -> Expr) -> Val<'b> {
        let access = self.access();
        self.base.builder.emit(access.cell.scalar(), expr(access))
    }

    /// See [`Expr::Load`]: the place must be valid even where control does not reach this load.
    pub fn load(self) -> Val<'b> {
        self.fetch(Expr::Load)
    }
}

impl<'b, T> Place<'b, T> {
    /// A field.
    pub fn at<F>(self, field: Field<T, F>) -> Place<'b, F> {
        Place(self.0.field(field.0), PhantomData)
    }

    /// See [`RawPlace::offset`].
    pub fn offset(self, count: impl Operand<'b, I32<'b>>) -> Self {
        Place(self.0.offset(count), PhantomData)
    }

    /// The same place, without its Rust type.
    pub fn raw(self) -> RawPlace<'b> {
        self.0
    }

    /// The builder that made it.
    pub fn builder(self) -> &'b Builder {
        self.0.base.builder
    }
}

impl<'b, T, const N: usize> Place<'b, [T; N]> {
    /// An element. The index is clamped.
    pub fn index(self, index: impl Operand<'b, I32<'b>>) -> Place<'b, T> {
        Place(self.0.index(index), PhantomData)
    }
}

impl<'b, T> Place<'b, Pointer<T>> {
    /// See [`RawPlace::follow`].
    pub fn follow(self) -> Place<'b, T> {
        Place(self.0.follow(), PhantomData)
    }
}

impl<'b> Place<'b, u32> {
    /// See [`Expr::LoadNear`].
    pub fn load_near(self) -> I32<'b> {
        self.0.fetch(Expr::LoadNear).i32()
    }

    /// See [`Expr::LoadWord`]. The run starts at this place.
    pub fn load_word(self, run: Run) -> I32<'b> {
        self.0.fetch(|access| Expr::LoadWord(access, run)).i32()
    }
}

macro_rules! numbers {
    ($handle:ident: $($ty:ty),*) => {$(
        impl<'b> Place<'b, $ty> {
            /// See [`RawPlace::load`].
            pub fn load(self) -> $handle<'b> {
                Handle::from_val(self.0.load())
            }

            /// See [`Expr::Read`].
            pub fn read(self) -> $handle<'b> {
                Handle::from_val(self.0.fetch(Expr::Read))
            }

            /// Writes `value` from each active lane.
            pub fn write(self, value: impl Operand<'b, $handle<'b>>) {
                let value = value.lift(self.builder()).val().value;
                self.builder().push(Stmt::Write { access: self.0.access(), value, mask: None });
            }
        }
    )*};
}

numbers!(I32: u8, u16, u32, i32);
numbers!(F32: f32);

macro_rules! blocks {
    ($($ty:ty: $handle:ident),*) => {$(
        impl<'b> Place<'b, $ty> {
            /// See [`Expr::ReadBlock`]. This place is the uniform corner, and `stride` counts words.
            pub fn read_block(self, stride: I32<'b>) -> $handle<'b> {
                Handle::from_val(self.0.fetch(|access| Expr::ReadBlock(access, stride.val().value)))
            }

            /// See [`Stmt::WriteBlock`].
            pub fn write_block(self, stride: I32<'b>, value: $handle<'b>) {
                let [stride, value] = [stride.val().value, value.val().value];
                self.builder().push(Stmt::WriteBlock { access: self.0.access(), stride, value });
            }
        }
    )*};
}

blocks!(u32: I32, i32: I32, f32: F32);
