//! Linking, reflection, and the ways of feeding a program.

use lanepipe::Error;
use lanepipe::raster::Component;

use super::*;

#[test]
fn a_stage_links_from_several_sources() {
    let main = source(
        "in Data { float value; } data; out vec4 color; float twice(float); void main() { color = vec4(twice(data.value)); }",
    );
    let library = source("float twice(float x) { return 2.0 * x; }");
    let vertex =
        [source("in vec4 position; out Data { float value; }; void main() { gl_Position = position; value = 3.0; }")];
    let program = Program::new(&DEVICE, &vertex, &[main.clone(), library]).unwrap();
    assert_eq!(digits([1, 1], &[(&program, &State::default(), &screen())]), "6");
    assert!(Program::new(&DEVICE, &vertex, &[main]).unwrap_err().to_string().contains("twice"));
}

#[test]
fn a_geometry_stage_takes_only_its_own_topologies() {
    let geometry = source(
        "layout(lines_adjacency) in; layout(triangle_strip, max_vertices = 4) out; flat out float count;
        void main() { for (int i = 0; i < 4; i++) { gl_Position = gl_in[i].gl_Position; count = i; EmitVertex(); } }",
    );
    let fragment = source("flat in float count; out vec4 color; void main() { color = vec4(count); }");
    let program = Program::with_geometry(&DEVICE, &[source(PASS_THROUGH)], &[geometry], &[fragment]).unwrap();
    let counts = reds([4, 4], &[(&program, &State::default(), &shapes(Topology::LinesAdjacency, &SCREEN))]);
    assert_eq!([counts[0], counts[15]], [2.0, 3.0]);

    let mut color = texture([1, 1], Format::Rgba8);
    let mut pass = Pass::new(&DEVICE, [Target::new(&mut color)], None).unwrap();
    let error = pass.draw(&program, &State::default(), &screen()).unwrap_err();
    assert!(error.to_string().contains("takes `lines_adjacency`"));
}

#[test]
fn stages_that_disagree_do_not_link() {
    let error = |vertex: &str, fragment: &str| match Program::new(&DEVICE, &[source(vertex)], &[source(fragment)]) {
        Err(error @ Error::Compile(_)) => error.to_string(),
        other => panic!("{other:?}"),
    };
    let fragment = "in vec2 uv; out vec2 color; void main() { color = uv; }";
    assert!(error("out vec3 uv; void main() { uv = vec3(0); }", fragment).contains("`uv`"));
    assert!(error("in mat4 many[5]; out vec2 uv; void main() { uv = many[4][0].xy; }", fragment).contains("`many`"));
}

#[test]
fn a_program_describes_itself() {
    let vertex = "in mat2 turn; layout(location = 1) in ivec3 cell; in float unused;
        layout(std140) uniform Scene { float time; layout(row_major) mat2x3 views[2]; };
        void main() { gl_Position = vec4(views[1] * turn[0] + vec3(cell), time); }";
    let program = link(
        &DEVICE,
        vertex,
        "uniform usamplerCube ids; out uvec4 id[2]; void main() { id[1] = texture(ids, vec3(1)); }",
    );
    let ports = program.attributes().chain(program.outputs());
    let ports: Vec<_> =
        ports.map(|port| format!("{} {} {:?} at {}", port.ty, port.name, port.len, port.location)).collect();
    assert_eq!(ports, ["ivec3 cell None at 1", "mat2 turn None at 2", "uvec4 id Some(2) at 0"]);

    let uniforms: Vec<_> = program.declared_uniforms().collect();
    let types: Vec<_> = uniforms.iter().map(|uniform| (&*uniform.name, &*uniform.ty)).collect();
    assert_eq!(types, [("time", "float"), ("views", "mat2x3"), ("ids", "usamplerCube")]);
    let views = uniforms[1].member.as_ref().unwrap();
    assert_eq!((&*views.block, views.block_size, views.row_major), ("Scene", 112, true));
    assert_eq!((views.offset, views.array_stride, views.matrix_stride), (16, 48, 16));
}

#[test]
fn instances_blocks_and_typed_buffers_feed_the_vertex_shader() {
    let vertex = "layout(location = 0) in int value; layout(location = 1) in float weight; flat out float sum;
        layout(std140) uniform Terms { float terms[2]; };
        void main() {
            gl_Position = vec4(float(gl_InstanceID) * 0.5 - 0.75, float(gl_VertexID) - 0.5, 0, 1);
            sum = float(value) * weight + terms[gl_VertexID];
        }";
    let mut program = link(&DEVICE, vertex, "flat in float sum; out vec4 color; void main() { color = vec4(sum); }");
    program
        .uniforms_mut()
        .set_block("Terms", &[4f32, 0.0, 0.0, 0.0, 6.0, 0.0, 0.0, 0.0].map(f32::to_ne_bytes).concat())
        .unwrap();
    let values = Attribute::new(&[0xff, 99, 3], Component::I8, 1).stride(2).per_instance(2);
    let weights = Attribute::new(&[255, 255], Component::U8, 1).normalized();
    let draw = Draw::new(Topology::Points, 0..2).instances(4).attribute(0, values).attribute(1, weights);
    assert_eq!(digits([4, 2], &[(&program, &State::default(), &draw)]), "5599 3377");
}

#[test]
fn a_point_has_its_own_size_and_coordinates() {
    let vertex = "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 2.0; }";
    let fragment = "out vec4 color; void main() { color = vec4(round(dot(gl_PointCoord, vec2(2, 6)))); }";
    let draw = Draw::new(Topology::Points, 0..1);
    assert_eq!(digits([4, 2], &[(&link(&DEVICE, vertex, fragment), &State::default(), &draw)]), "0230 0560");
}

#[test]
fn a_base_vertex_is_added_to_each_index_but_a_restart() {
    let vertex = "in vec4 position; flat out int id; void main() { gl_Position = position; id = gl_VertexID; }";
    let program = link(&DEVICE, vertex, "flat in int id; out vec4 color; void main() { color = vec4(id); }");
    let positions = [-0.8, -0.4, 0.0, 0.4, 0.8].map(|x| [x, 0.0]);
    let points = Draw::new(Topology::Points, 0..3).attribute(0, Attribute::floats(&positions));
    for (indices, base, expected) in [([0, 255, 3], 1, "01004"), ([12, 13, 255], -10, "00230")] {
        let draw =
            points.clone().indices(lanepipe::raster::Indices::U8(&indices)).primitive_restart().base_vertex(base);
        assert_eq!(digits([5, 1], &[(&program, &adding(), &draw)]), expected);
    }
}
