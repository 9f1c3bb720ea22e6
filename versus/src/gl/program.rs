//! Programs and their uniforms.

use anyhow::{Result, ensure};
use glow::HasContext;
pub use glow::Program;

use super::{Gl, created};

/// A location, unless the program has no use for the uniform.
pub type Uniform = Option<glow::UniformLocation>;

impl Gl {
    /// A new one, which is in use.
    pub fn program(&self, vertex: &str, fragment: &str) -> Result<Program> {
        let gl = &self.0;
        unsafe {
            let program = created(gl.create_program())?;
            for (stage, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
                let shader = created(gl.create_shader(stage))?;
                gl.shader_source(shader, source);
                gl.compile_shader(shader);
                ensure!(gl.get_shader_compile_status(shader), self.blame(&gl.get_shader_info_log(shader)));
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            ensure!(gl.get_program_link_status(program), self.blame(&gl.get_program_info_log(program)));
            gl.use_program(Some(program));
            Ok(program)
        }
    }

    fn blame(&self, log: &str) -> String {
        format!("{}: {log}", self.renderer_and_version()[0])
    }

    pub fn use_program(&self, program: Program) {
        unsafe { self.0.use_program(Some(program)) }
    }

    pub fn uniform(&self, program: Program, name: &str) -> Uniform {
        unsafe { self.0.get_uniform_location(program, name) }
    }

    /// Sets a float, a vector or a `mat4` of the program in use.
    pub fn set(&self, uniform: Uniform, value: &[f32]) {
        let (gl, at) = (&self.0, uniform.as_ref());
        unsafe {
            match value.len() {
                1 => gl.uniform_1_f32_slice(at, value),
                2 => gl.uniform_2_f32_slice(at, value),
                3 => gl.uniform_3_f32_slice(at, value),
                4 => gl.uniform_4_f32_slice(at, value),
                _ => gl.uniform_matrix_4_f32_slice(at, false, value),
            }
        }
    }

    /// Gives these samplers of the program in use the units from 0 up.
    pub fn set_units(&self, program: Program, samplers: &[&str]) {
        for (unit, name) in (0..).zip(samplers) {
            unsafe { self.0.uniform_1_i32(self.uniform(program, name).as_ref(), unit) }
        }
    }
}
