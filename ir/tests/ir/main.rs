//! The IR's tests, which start from its text form.

mod floats;
mod inline;
mod passes;
mod verify;
