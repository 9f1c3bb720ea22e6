//! A GLSL shader compiler and software rasterizer for CPUs.
