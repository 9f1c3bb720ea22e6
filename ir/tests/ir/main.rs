//! The IR's tests, which start from its text form.

mod passes;
mod verify;
