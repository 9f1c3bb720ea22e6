//! Which line of the source each value comes from, for listings and profiles. Most modules have none.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{SecondaryMap, entity_impl};

use crate::Value;

/// A line of the source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Line(u32);
entity_impl!(Line, "line");

/// Where a [`Line`] is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LineData {
    /// The name of its file.
    pub file: String,
    /// Its number there, counted from 1. Zero stands for code that no line asks for.
    pub number: u32,
}

/// The line of some of a function's values. Any other statement belongs to the line of the one before it.
#[derive(Clone, Debug, Default)]
pub struct Lines(SecondaryMap<Value, PackedOption<Line>>);

impl Lines {
    /// The line of `value`, if it has one.
    pub fn get(&self, value: Value) -> Option<Line> {
        self.0[value].expand()
    }

    /// Gives `value` a line, if there is one.
    pub fn set(&mut self, value: Value, line: Option<Line>) {
        if line.is_some() {
            self.0[value] = line.into();
        }
    }
}
