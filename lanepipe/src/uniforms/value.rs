//! What a uniform can be set to.

use lanepipe_frontend::reflect::Number;

/// A number, a `bool`, or an array, slice or vector of them, nested at will. Matrices go column by column.
///
/// Each component is converted to the uniform's own type, so `1` sets a `float`, but `1.5` cannot set an `int`.
pub trait Value: sealed::Components {}

impl<T: sealed::Components + ?Sized> Value for T {}

mod sealed {
    pub trait Components {
        /// An `f64` holds every type of component exactly.
        fn append_to(&self, components: &mut Vec<f64>);
    }

    macro_rules! scalars {
        ($($ty:ty),*) => {$(
            impl Components for $ty {
                fn append_to(&self, components: &mut Vec<f64>) {
                    components.push(f64::from(*self));
                }
            }
        )*};
    }

    scalars!(f32, f64, i32, u32, bool);

    impl<T: Components> Components for [T] {
        fn append_to(&self, components: &mut Vec<f64>) {
            self.iter().for_each(|element| element.append_to(components));
        }
    }

    impl<T: Components, const N: usize> Components for [T; N] {
        fn append_to(&self, components: &mut Vec<f64>) {
            self.as_slice().append_to(components);
        }
    }

    impl<T: Components> Components for Vec<T> {
        fn append_to(&self, components: &mut Vec<f64>) {
            self.as_slice().append_to(components);
        }
    }

    impl<T: Components + ?Sized> Components for &T {
        fn append_to(&self, components: &mut Vec<f64>) {
            T::append_to(self, components);
        }
    }
}

/// The components of `value`, in order.
pub(crate) fn components(value: impl Value) -> Vec<f64> {
    let mut components = Vec::with_capacity(16);
    value.append_to(&mut components);
    components
}

/// The word that holds `component` as a `number`, unless it is not one.
pub fn word(number: Number, component: f64) -> Option<u32> {
    match number {
        Number::Float => Some((component as f32).to_bits()),
        Number::Int => (f64::from(component as i32) == component).then_some((component as i32).cast_unsigned()),
        Number::Uint => (f64::from(component as u32) == component).then_some(component as u32),
        Number::Bool => Some((component != 0.0).into()),
    }
}
