//! The OpenGL driver, as C programs meet it.

mod command;
mod example;
mod guest;
mod install;
mod library;
mod support;
mod window_systems;
