//! The driver, through its public interface.

mod affine;
mod blit;
mod bundles;
mod capture;
mod multisample;
mod queue;
mod shadows;
mod support;
