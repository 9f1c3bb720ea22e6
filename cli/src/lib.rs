//! The lanepipe command: render GLSL shaders without a GPU.
