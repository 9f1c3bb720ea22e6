//! An object follows the state, the uniforms and the inputs that it is given at run time.

use lanepipe::{Frame, Source};
use lanepipe_llvm_tests::{Object, Platform, X86_64};

use crate::objects::{FLOAT_TARGET, PLATFORMS};

/// An object that draws a picture of four pixels in a row.
fn object(platform: Platform, text: &str) -> Object {
    let mut options = platform.options();
    options.frame = Frame::new(4, 1);
    Object::new(platform, &Source::new("test.frag", text), &options)
}

const WHITE: &str = "void main() { gl_FragColor = vec4(1.0, 1.0, 1.0, (gl_FragCoord.x - 0.5) * 0.25); }";

/// Which pixels are not left black, as bits from the left.
fn lit(object: &Object, setup: &str) -> u32 {
    object.link(setup).run(1, &[]).unwrap().iter().fold(0, |lit, &pixel| lit << 1 | u32::from(pixel != 0))
}

#[test]
fn the_depth_test_takes_each_function_at_run_time() {
    let setup = "state.targets.depth_stencil = (struct lanepipe_TexelFormat){LANEPIPE_FLOAT, 32, 1, 0};
                 state.depth.enabled = 1;
                 memcpy(depths, (float[]){0.25f, 0.5f, 0.75f, 1.0f}, 16); state.depth.function = LANEPIPE_";
    let cases = [
        ("NEVER", 0b0000),
        ("LESS", 0b0011),
        ("EQUAL", 0b0100),
        ("LEQUAL", 0b0111),
        ("GREATER", 0b1000),
        ("NOTEQUAL", 0b1011),
        ("GEQUAL", 0b1100),
        ("ALWAYS", 0b1111),
    ];
    for platform in PLATFORMS {
        let object = object(platform, WHITE);
        for (function, expected) in cases {
            assert_eq!(lit(&object, &format!("{setup}{function};")), expected, "{function} on {}", platform.name);
        }
    }
}

#[test]
fn scissor_alpha_stencil_blending_and_masks_apply() {
    for platform in PLATFORMS {
        let object = object(platform, WHITE);
        assert_eq!(lit(&object, "state.scissor = (struct lanepipe_ScissorTest){1, 0, 2, 1, 1};"), 0b0110);
        assert_eq!(lit(&object, "state.alpha_test = (struct lanepipe_AlphaTest){0.6f, LANEPIPE_GREATER, 1};"), 0b0001);
        let stencil = "state.targets.depth_stencil = (struct lanepipe_TexelFormat){LANEPIPE_UNORM, 24, 1, 8};
                       depths[2] = 7 << 24;
                       state.stencil.enabled = 1; state.stencil.faces[0].function = LANEPIPE_EQUAL;";
        assert_eq!(lit(&object, stencil), 0b1101);
        let blend =
            "state.blend.enabled = 1; state.blend.color.source = LANEPIPE_SRC_ALPHA; state.masks.colors[0] = 2;";
        assert_eq!(object.link(blend).run(1, &[]), Ok(vec![0, 0x4000, 0x8000, 0xbf00]));
    }
}

#[test]
fn a_discarded_pixel_keeps_its_colour_and_depth_is_written() {
    let text = "void main() { if (gl_FragCoord.x < 1.0) discard; gl_FragColor = vec4(0.4); gl_FragDepth = 0.25; }";
    let setup = "state.targets.depth_stencil = (struct lanepipe_TexelFormat){LANEPIPE_FLOAT, 32, 1, 0};
                 state.depth.enabled = 1;
                 memcpy(depths, (float[]){0.3f, 0.3f, 0.3f, 0.2f}, 16);
                 state.blend.enabled = 1; state.blend.color.destination = LANEPIPE_ONE;";
    // The second frame fails the depth that the first one wrote, so nothing is added twice.
    assert_eq!(object(X86_64, text).link(setup).run(2, &[]), Ok(vec![0, 0x6666_6666, 0x6666_6666, 0]));
}

#[test]
fn the_stop_flag_ends_an_endless_loop() {
    let text = "uniform float limit; void main() { while (gl_FragCoord.x > limit) gl_FragColor += 1.0; }";
    for platform in PLATFORMS {
        assert_eq!(object(platform, text).link("stop = 1;").run(1, &[]), Err(Some(1)));
    }
}

#[test]
fn structs_and_inputs_arrive_whole() {
    let text = "#version 130
        struct Inner { int count; float weight; };
        struct Outer { Inner inner; vec2 pair[2]; };
        uniform Outer left, right;
        in vec2 ramp;
        flat in int mode;
        void main() { gl_FragColor = vec4(ramp, mode, left == right); }";
    let setup = "job.inputs.ramp[0] = 1; job.inputs_per_x.ramp[0] = 2; job.inputs_per_y.ramp[1] = 8;
                 job.inputs.mode = -3; job.inputs_per_x.mode = 5; uniforms.left.pair[1][1] = 2;";
    for platform in PLATFORMS {
        let object = object(platform, text);
        for (more, is_equal) in [("", 0.0), ("uniforms.right.pair[1][1] = 2;", 1.0)] {
            let expected = [2.0, 4.0, 6.0, 8.0].map(|x| [x, 4.0, -3.0, is_equal].map(f32::to_bits)).concat();
            assert_eq!(object.link(&format!("{FLOAT_TARGET}{setup}{more}")).run(1, &[]), Ok(expected));
        }
    }
}

#[test]
fn each_branch_on_a_comparison_of_aggregates_is_taken() {
    let text = "#version 130
        struct Mark { int step; float level; };
        in vec4 probe;
        void main() {
            Mark seen[2] = Mark[2](Mark(int(probe.x), probe.y), Mark(7, probe.z));
            Mark wanted[2] = Mark[2](Mark(1, 2.0), Mark(int(probe.w), 0.0));
            gl_FragColor = vec4(0.0);
            if (seen == wanted) gl_FragColor.r = 1.0;
            if (seen != wanted) gl_FragColor.g = 1.0;
            if (probe.xy == vec2(1.5, 2.0)) gl_FragColor.b = 1.0;
            if (probe.zw != vec2(0.0, 7.0)) gl_FragColor.a = 1.0;
        }";
    // Only in the second pixel is `probe.x` 1.5. Negative zero equals zero, and NaN equals nothing.
    let cases = [
        ("-0.0f", [0x0000_ff00, 0x00ff_00ff, 0x0000_ff00, 0x0000_ff00]),
        ("__builtin_nanf(\"\")", [0xff00_ff00, 0xffff_ff00, 0xff00_ff00, 0xff00_ff00]),
    ];
    for platform in PLATFORMS {
        let object = object(platform, text);
        for (z, expected) in cases {
            let setup =
                format!("job.inputs = (struct shader_Inputs){{{{0, 2, {z}, 7}}}}; job.inputs_per_x.probe[0] = 1;");
            assert_eq!(object.link(&setup).run(1, &[]), Ok(expected.to_vec()), "{z} on {}", platform.name);
        }
    }
}
