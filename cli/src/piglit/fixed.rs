//! The fixed functions and the built-in uniforms of the compatibility profile.

use lanepipe::raster::Program;

use super::Outcome;

/// Stands in for a missing vertex shader.
pub(super) const VERTEX_SHADER: &str = "\
void main() {
    gl_Position = ftransform();
    gl_FrontColor = gl_Color;
    gl_TexCoord[0] = gl_MultiTexCoord0;
}
";

/// Stands in for a missing fragment shader.
pub(super) const FRAGMENT_SHADER: &str = "void main() { gl_FragColor = gl_Color; }";

/// Column by column.
pub(super) type Matrix = [[f32; 4]; 4];

const IDENTITY: Matrix = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];
const BLACK: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// `glOrtho`, from -1 to 1 in depth.
pub(super) fn ortho([left, right, bottom, top]: [f32; 4]) -> Matrix {
    let (width, height) = (right - left, top - bottom);
    [
        [2.0 / width, 0.0, 0.0, 0.0],
        [0.0, 2.0 / height, 0.0, 0.0],
        [0.0, 0.0, -1.0, 0.0],
        [-(right + left) / width, -(top + bottom) / height, 0.0, 1.0],
    ]
}

/// `glFrustum`.
pub(super) fn frustum([left, right, bottom, top, near, far]: [f32; 6]) -> Matrix {
    let (width, height, depth) = (right - left, top - bottom, far - near);
    [
        [2.0 * near / width, 0.0, 0.0, 0.0],
        [0.0, 2.0 * near / height, 0.0, 0.0],
        [(right + left) / width, (top + bottom) / height, -(far + near) / depth, -1.0],
        [0.0, 0.0, -2.0 * far * near / depth, 0.0],
    ]
}

/// Sets a built-in uniform, which the program has only if it uses it.
pub(super) fn set(program: &mut Program, name: &str, value: impl lanepipe::Value) -> Result<(), Outcome> {
    match program.uniforms_mut().set(name, value) {
        Err(lanepipe::Error::UnknownUniform { .. }) => Ok(()),
        result => Ok(result?),
    }
}

/// Sets the matrices that follow from the projection. The model-view matrix is always the identity.
pub(super) fn project(program: &mut Program, projection: Matrix) -> Result<(), Outcome> {
    let transposed: Matrix = std::array::from_fn(|column| projection.map(|row| row[column]));
    for name in ["gl_ProjectionMatrix", "gl_ModelViewProjectionMatrix"] {
        set(program, name, projection)?;
        set(program, &format!("{name}Transpose"), transposed)?;
    }
    Ok(())
}

/// Gives the built-in matrices and lights OpenGL's initial values, where those are not zero.
pub(super) fn initialise(program: &mut Program) -> Result<(), Outcome> {
    let built_in: Vec<_> = program.declared_uniforms().filter(|uniform| uniform.name.starts_with("gl_")).collect();
    for uniform in built_in {
        let value = match (&*uniform.ty, uniform.name.strip_prefix("gl_LightSource[").and_then(|n| n.split_once("].")))
        {
            ("mat4", _) => IDENTITY.as_flattened().repeat(uniform.len.unwrap_or(1) as usize),
            ("mat3", _) => vec![1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
            (_, Some(("0", "diffuse" | "specular"))) => vec![1.0; 4],
            (_, Some((_, "ambient" | "diffuse" | "specular"))) => BLACK.into(),
            (_, Some((_, "position"))) => vec![0.0, 0.0, 1.0, 0.0],
            (_, Some((_, "spotDirection"))) => vec![0.0, 0.0, -1.0],
            (_, Some((_, "spotCutoff"))) => vec![180.0],
            (_, Some((_, "spotCosCutoff"))) => vec![-1.0],
            (_, Some((_, "constantAttenuation"))) => vec![1.0],
            _ if uniform.name == "gl_NormalScale" => vec![1.0],
            _ => continue,
        };
        set(program, &uniform.name, value)?;
    }
    Ok(())
}
