//! The OpenGL driver as a shared library. Internal to lanepipe, with no stable interface.
//!
//! It turns C's pointers into slices, and knows nothing of what a call means.

#![allow(unsafe_code, reason = "this is the boundary with C")]

mod arguments;
mod boundary;
mod current;
mod egl;
mod entry_points;
mod exit;
mod glx;
mod lookup;
mod osmesa;
mod settings;
mod window;
mod x11;
