//! Occlusion queries.

use lanepipe::raster::{Depth, Query};

use super::*;

#[test]
fn a_query_sums_the_samples_of_its_own_draws_that_pass() {
    let slope = SCREEN.map(|[x, y]| [x, y, x]);
    let slope = shapes(Topology::TriangleStrip, &slope);
    let hidden = state(|state| {
        (state.depth, state.color_mask) = (Some(Depth::LESS), [false; 4]);
        state.depth.as_mut().unwrap().write = false;
    });
    for (threads, samples) in [(3, 1), (8, 4), (32, 8)] {
        let device = device(Backend::Cranelift, threads, None);
        let program = link(&device, PASS_THROUGH, "void main() { if (gl_FragCoord.y > 200.0) discard; }");
        let mut depth = Texture::multisampled(Shape::D2(256, 256), Format::Depth24, samples).unwrap();
        let [once, twice] = [(); 2].map(|()| Query::default());
        let mut pass = Pass::new(&device, [], Some(Target::new(&mut depth))).unwrap();
        pass.clear(Clear::default().depth(0.25)).unwrap();
        for query in [None, Some(&twice), Some(&once), None, Some(&twice)] {
            pass.draw(&program, &hidden, &query.map_or(slope.clone(), |query| slope.clone().query(query))).unwrap();
        }
        pass.finish().unwrap();
        let passed = 64 * 200 * u64::from(samples);
        assert_eq!([once.samples_passed(), twice.samples_passed()], [passed, 2 * passed]);
    }
}
