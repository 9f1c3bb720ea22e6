//! Each kind of sampler, from GLSL to the texel.

use lanepipe::{Compare, Filter, Sampler};

use super::*;

/// A texture whose texels are numbered from `first` in steps of `step`, in the order of memory.
fn numbered(shape: Shape, format: Format, first: f32, step: f32) -> Texture {
    let mut texture = Texture::new(shape, format).unwrap();
    let colors: Vec<_> = (0..shape.size(0).iter().product()).map(|n: u32| [first + n as f32 * step; 4]).collect();
    texture.write_colors(0, &colors).unwrap();
    texture
}

/// The value of a `float` expression of the sampler `s`, which both stages must agree on.
fn sample(ty: &str, texture: &Texture, sampler: Sampler, expression: &str) -> f32 {
    let shared = format!("uniform {ty} s; float value() {{ return float({expression}); }}");
    let vertex = "in vec4 position; flat out float v; void main() { gl_Position = position; v = value(); }";
    let fragment = "flat in float v; out vec2 color; void main() { color = vec2(v, value()); }";
    let mut program = link(&DEVICE, &format!("{shared}{vertex}"), &format!("{shared}{fragment}"));
    program.uniforms_mut().set_texture("s", texture, sampler).unwrap();
    let [in_vertex, in_fragment, ..] = picture([1, 1], &[(&program, &State::default(), &screen())])[0];
    assert_eq!(in_vertex, in_fragment, "{expression} of a {ty}");
    in_fragment
}

#[test]
fn every_shape_is_addressed_in_its_own_way() {
    let cases = [
        ("sampler1D", Shape::D1(4), "textureProjOffset(s, vec2(0.6, 2), 1)", 2.0),
        ("sampler2D", Shape::D2(4, 2), "textureGrad(s, vec2(0.3, 0.7), vec2(0), vec2(0))", 5.0),
        ("sampler2DMS", Shape::D2(4, 2), "texelFetch(s, textureSize(s) - 1, 0)", 7.0),
        ("sampler3D", Shape::D3(2, 2, 3), "textureProj(s, vec4(1.4, 0.2, 1.8, 2))", 9.0),
        ("samplerCube", Shape::Cube(2), "texture(s, vec3(0.5, 0.5, -1))", 20.0),
        ("sampler1DArray", Shape::D1Array(4, 3), "textureLod(s, vec2(0.3, 1.6), 0.0)", 9.0),
        ("sampler2DArray", Shape::D2Array(2, 2, 3), "texelFetchOffset(s, ivec3(0, 1, 2), 0, ivec2(1, -1))", 9.0),
        ("sampler2DRect", Shape::Rectangle(4, 2), "texture(s, vec2(2.5, 1.5))", 6.0),
        ("samplerBuffer", Shape::Buffer(9), "texelFetch(s, textureSize(s) - 2)", 7.0),
    ];
    for (ty, shape, expression, expected) in cases {
        let texture = numbered(shape, Format::R32F, 0.0, 1.0);
        assert_eq!(sample(ty, &texture, Sampler::NEAREST, expression), expected, "{expression} of a {ty}");
    }
}

#[test]
fn shadow_samplers_compare_before_they_filter() {
    let mut sampler = Sampler::NEAREST;
    (sampler.compare, sampler.mag_filter) = (Compare::Less, Filter::Linear);
    // Each point is a quarter of the way from a texel that fails to one that passes.
    let cases = [
        ("sampler1DShadow", Shape::D1(2), "texture(s, vec3(0.375, 0, 0.025))"),
        ("sampler2DShadow", Shape::D2(2, 2), "textureProj(s, vec4(0.75, 1.5, 0.09, 2))"),
        ("sampler2DRectShadow", Shape::Rectangle(2, 2), "texture(s, vec3(0.75, 1.5, 0.045))"),
        ("sampler1DArrayShadow", Shape::D1Array(2, 2), "texture(s, vec3(0.375, 1, 0.045))"),
        ("sampler2DArrayShadow", Shape::D2Array(2, 1, 2), "texture(s, vec4(0.375, 0.5, 1, 0.045))"),
        ("samplerCubeShadow", Shape::Cube(2), "texture(s, vec4(1, 0.5, 0.25, 0.025))"),
    ];
    for (ty, shape, expression) in cases {
        assert_eq!(sample(ty, &numbered(shape, Format::Depth32F, 0.02, 0.01), sampler, expression), 0.25, "{ty}");
    }
}

#[test]
fn integer_samplers_keep_sign_and_range() {
    let texel = |format| Texture::from_bytes(Shape::D2(1, 1), format, &[0xfe]).unwrap();
    assert_eq!(sample("isampler2D", &texel(Format::R8I), Sampler::NEAREST, "texture(s, vec2(0))"), -2.0);
    assert_eq!(sample("usampler2D", &texel(Format::R8Ui), Sampler::NEAREST, "texture(s, vec2(0))"), 254.0);
}

#[test]
fn wild_coordinates_read_some_texel_of_the_texture() {
    let shapes = [
        ("sampler3D", Shape::D3(3, 2, 5), "textureLod(s, p.xyz, p.w) + texelFetch(s, ivec3(p), int(p.w))"),
        ("samplerCube", Shape::Cube(3), "texture(s, p.xyz) + textureGrad(s, p.xyz, p.yzw, p.wzy)"),
        ("sampler2DArray", Shape::D2Array(3, 5, 2), "texture(s, p.xyz, p.w) + texelFetch(s, ivec3(p), int(p.w))"),
    ];
    let wild = [0.3, -7.0, 3e9, -1e30, f32::INFINITY, f32::NAN];
    for (ty, shape, expression) in shapes {
        let fragment = format!(
            "uniform {ty} s; uniform float wild[6]; out vec4 color;
            void main() {{
                ivec2 at = ivec2(gl_FragCoord.xy);
                vec4 p = vec4(wild[at.x % 6], wild[at.x / 6], wild[at.y % 6], wild[at.y / 6]);
                color = {expression};
            }}"
        );
        let (mut program, mut image) =
            (link(&DEVICE, PASS_THROUGH, &fragment), numbered(shape, Format::R32F, 1.0, 0.0));
        image.generate_mipmaps().unwrap();
        program.uniforms_mut().set("wild", wild).unwrap();
        program.uniforms_mut().set_texture("s", &image, Sampler::MIPMAP).unwrap();
        let seen = reds([36, 36], &[(&program, &State::default(), &screen())]);
        assert_eq!(seen.iter().position(|&red| red != 2.0), None, "{ty}");
    }
}
