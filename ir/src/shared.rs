//! Structs that Rust and generated code share, each defined once by [`layout!`](crate::layout).

use std::marker::PhantomData;
use std::sync::Arc;

use crate::{Cell, Layouts, Shape, ShapeData};

/// A Rust type that generated code can reach into.
pub trait Layout {
    /// Its shape.
    fn shape(layouts: &mut Layouts) -> Shape;

    /// Appends the byte offset and the bits of each number that is `fixed` or in a fixed field.
    fn collect_fixed(&self, fixed: bool, offset: usize, found: &mut Vec<(u32, u32)>);
}

macro_rules! numbers {
    ($($ty:ty: $cell:ident, $bits:expr;)*) => {$(
        impl Layout for $ty {
            fn shape(layouts: &mut Layouts) -> Shape {
                layouts.intern(ShapeData::Number(Cell::$cell))
            }

            #[inline]
            fn collect_fixed(&self, fixed: bool, offset: usize, found: &mut Vec<(u32, u32)>) {
                if fixed {
                    found.push((offset as u32, $bits(*self)));
                }
            }
        }
    )*};
}

numbers! {
    u8: U8, u32::from;
    u16: U16, u32::from;
    u32: U32, u32::from;
    i32: I32, i32::cast_unsigned;
    f32: F32, f32::to_bits;
}

impl<T: Layout, const N: usize> Layout for [T; N] {
    fn shape(layouts: &mut Layouts) -> Shape {
        let element = T::shape(layouts);
        layouts.intern(ShapeData::Array(element, N as u32))
    }

    #[inline]
    fn collect_fixed(&self, fixed: bool, offset: usize, found: &mut Vec<(u32, u32)>) {
        for (index, element) in self.iter().enumerate() {
            element.collect_fixed(fixed, offset + index * size_of::<T>(), found);
        }
    }
}

/// An address for generated code to follow. Whoever runs that code vouches for it.
#[derive(Debug)]
#[repr(transparent)]
pub struct Pointer<T>(usize, PhantomData<fn() -> T>);

impl<T> Pointer<T> {
    /// Points at `target`.
    pub fn new(target: *const T) -> Self {
        Pointer(target.expose_provenance(), PhantomData)
    }

    /// The address.
    pub fn address(self) -> usize {
        self.0
    }
}

impl<T> Clone for Pointer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Pointer<T> {}

impl<T> Default for Pointer<T> {
    fn default() -> Self {
        Pointer(0, PhantomData)
    }
}

impl<T: Layout> Layout for Pointer<T> {
    fn shape(layouts: &mut Layouts) -> Shape {
        let target = T::shape(layouts);
        layouts.intern(ShapeData::Pointer(target))
    }

    #[inline]
    fn collect_fixed(&self, _: bool, _: usize, _: &mut Vec<(u32, u32)>) {}
}

/// The name of a field of type `T` in the struct `S`, for [`Place::at`](crate::Place::at).
pub struct Field<S, T>(pub(crate) u32, PhantomData<fn(S) -> T>);

impl<S, T> Field<S, T> {
    #[doc(hidden)]
    pub const fn new(position: u32) -> Self {
        Field(position, PhantomData)
    }

    /// Its place among the struct's fields.
    pub fn position(&self) -> u32 {
        self.0
    }
}

/// The values of a state's `fixed` fields. Loads of them fold to constants, so it is also the key of compiled code.
/// The default knows nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Specialisation(pub(crate) Arc<[(u32, u32)]>);

impl Specialisation {
    /// Takes the fixed fields of `state`.
    pub fn of(state: &impl Layout) -> Self {
        let mut found = Vec::with_capacity(512);
        state.collect_fixed(false, 0, &mut found);
        Specialisation(found.into())
    }

    /// The bits of the number at this byte offset of the host's state struct, if it is fixed.
    pub fn get(&self, offset: u32) -> Option<u32> {
        self.0.binary_search_by_key(&offset, |&(offset, _)| offset).ok().map(|found| self.0[found].1)
    }
}

/// Defines `#[repr(C)]` structs with public fields, their [`Layout`], and for each field a function of the same name
/// that gives its [`Field`].
///
/// Each field is `fixed` or `live`. A [`Specialisation`] knows all of a fixed field, and of a live one only the fixed
/// fields inside it. `packed` after the name marks a struct that needs no padding at either pointer width.
///
/// ```
/// use lanepipe_ir::{Builder, Module, Specialisation, layout};
///
/// layout! {
///     /// A test of alpha.
///     pub struct AlphaTest {
///         /// What alpha is compared with.
///         live reference: f32,
///         /// How.
///         fixed function: u16,
///     }
/// }
///
/// let specialisation = Specialisation::of(&AlphaTest { reference: 0.5, function: 0x204 });
/// let b = Builder::new(Module { specialisation, ..Module::default() });
/// let state = b.state::<AlphaTest>();
/// assert_eq!((state.at(AlphaTest::function()).load() & 7).constant(), Some(4));
/// assert_eq!(state.at(AlphaTest::reference()).load().constant(), None);
/// ```
#[macro_export]
macro_rules! layout {
    (@fixed fixed) => { true };
    (@fixed live) => { false };
    (@packed packed) => { true };
    (@packed) => { false };
    ($($(#[$meta:meta])* $vis:vis struct $name:ident $($packed:ident)? {
        $($(#[doc = $doc:literal])* $kind:ident $field:ident: $ty:ty),* $(,)?
    })*) => {$(
        #[derive(Clone, Copy, Debug)]
        $(#[$meta])*
        #[repr(C)]
        $vis struct $name {
            $($(#[doc = $doc])* pub $field: $ty,)*
        }

        const _: () = {
            #[allow(non_camel_case_types)]
            enum Position { $($field),* }

            #[allow(dead_code)]
            impl $name {
                $($(#[doc = $doc])*
                pub const fn $field() -> $crate::Field<$name, $ty> {
                    $crate::Field::new(Position::$field as u32)
                })*
            }

            impl $crate::Layout for $name {
                fn shape(layouts: &mut $crate::Layouts) -> $crate::Shape {
                    let fields = vec![$($crate::FieldData {
                        name: stringify!($field).into(),
                        shape: <$ty as $crate::Layout>::shape(layouts),
                        doc: concat!($($doc),*),
                    }),*];
                    let (name, packed) = (stringify!($name).into(), $crate::layout!(@packed $($packed)?));
                    let shape = layouts.intern($crate::ShapeData::Struct($crate::StructData { name, fields, packed }));
                    $(assert_eq!(
                        layouts.offset(shape, Position::$field as u32, $crate::PointerWidth::HOST) as usize,
                        ::std::mem::offset_of!($name, $field),
                        concat!("Rust and the IR disagree on ", stringify!($name), ".", stringify!($field)),
                    );)*
                    shape
                }

                #[inline]
                fn collect_fixed(&self, fixed: bool, offset: usize, found: &mut Vec<(u32, u32)>) {
                    $($crate::Layout::collect_fixed(
                        &self.$field,
                        fixed || $crate::layout!(@fixed $kind),
                        offset + ::std::mem::offset_of!($name, $field),
                        found,
                    );)*
                }
            }
        };
    )*};
}
