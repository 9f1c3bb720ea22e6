//! Shaders run on every engine, random programs and benchmarks.
