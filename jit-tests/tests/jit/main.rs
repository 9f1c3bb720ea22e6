//! Shaders on every engine, through the public API.

mod drawing;
mod files;
mod random;
mod stopping;
