//! What the fragment kernel does to a group of fragments, from the first test to blending.

use std::array::from_fn;

use lanepipe_builtins::extended::{ExtendedState, common_state};
use lanepipe_builtins::format::Color;
use lanepipe_builtins::fragment::alpha_test;
use lanepipe_builtins::state::{COLOR_TARGETS, State, Viewport};
use lanepipe_frontend::lower::Stage;
use lanepipe_ir::{Axis, Bool, Builder, F32, I32, Place, Pointer, Val, layout};

use super::options::FragmentOptions;
use super::pixels::{Address, Coverage, Outputs, Pixels, Tally};
use super::style::Styling;
use super::triangle::{Centre, Gradient, LaneTriangle, Setup};
use crate::interface::{ColorOutput, Import, Interface, Interpolation};
use crate::window::SAMPLE_BITS;

layout! {
    /// One call of the fragment kernel.
    pub(crate) struct FragmentJob {
        /// The triangles, in order.
        live triangles: Pointer<Setup>,
        /// The words that their vertices are found in.
        live vertices: Pointer<u32>,
        /// The fragments, if the kernel takes them in bundles.
        live bundles: Pointer<u32>,
        /// Where the results go.
        live outputs: Outputs,
        /// The number of bundles or else of triangles, at least one.
        live count: i32,
        /// The tile's bottom left pixel.
        live origin: [i32; 2],
        /// The height of the targets.
        live height: i32,
    }
}

/// Whose pixels a lane's neighbours have.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Neighbours {
    OfQuad,
    /// Any. The module is right only once it has no derivatives.
    Unrelated,
}

/// What a fragment kernel is built from.
#[derive(Clone, Copy)]
pub(crate) struct FragmentKernel<'a, 'b> {
    pub(super) b: &'b Builder,
    pub(super) job: Place<'b, FragmentJob>,
    pub(super) options: FragmentOptions,
    shader: Option<&'a Stage<'b>>,
    interface: &'a Interface,
    state: &'a ExtendedState,
    /// Whether only some lanes run the shader. Without a loop or a note to take, the others can do no harm.
    masks_shader: bool,
    /// Whether a lane is among those for the sake of the others of its quad.
    helps_quads: bool,
    neighbours: Neighbours,
}

impl<'a, 'b> FragmentKernel<'a, 'b> {
    /// For a lowered shader, if there is one. Of `state`, only fixed fields may be read.
    pub fn new(
        b: &'b Builder,
        shader: Option<&'a Stage<'b>>,
        interface: &'a Interface,
        state: &'a ExtendedState,
        options: FragmentOptions,
        neighbours: Neighbours,
    ) -> Self {
        let masks_shader = b.module().has_loops() || state.is_probe();
        // Sampling without mipmaps takes none, whatever the shader says.
        let helps_quads = masks_shader && neighbours == Neighbours::OfQuad && b.module().has_derivatives();
        FragmentKernel { b, job: b.job(), options, shader, interface, state, masks_shader, helps_quads, neighbours }
    }

    /// The one at this position in the job.
    pub(super) fn triangle(self, position: I32<'b>) -> LaneTriangle<'b> {
        LaneTriangle {
            setup: self.job.at(FragmentJob::triangles()).follow().offset(position),
            vertices: self.job.at(FragmentJob::vertices()).follow(),
            varies: self.options.takes_bundles,
        }
    }

    /// A bit for each sample that may be covered.
    pub(super) fn sample_mask(self) -> I32<'b> {
        let mask = self.b.state::<ExtendedState>().at(ExtendedState::sample_mask());
        if self.options.masks_samples { mask.load() } else { self.b.i32(-1) }
    }

    fn origin(self) -> [I32<'b>; 2] {
        from_fn(|axis| self.job.at(FragmentJob::origin()).index(axis as i32).load())
    }

    /// The fragments of a triangle at a position in the tile.
    pub(super) fn group(
        self,
        triangle: LaneTriangle<'b>,
        address: Address<'b>,
        position: [I32<'b>; 2],
    ) -> Group<'a, 'b> {
        let FragmentKernel { b, job, state, options, .. } = self;
        let beside_first = |word| triangle.record(0).offset(word).load();
        Group {
            kernel: self,
            triangle,
            styling: Styling::load(b, options.style, self.origin(), triangle.is_front_facing(), beside_first),
            pixels: Pixels { outputs: job.at(FragmentJob::outputs()), address, state, options },
            centre: Centre::new(triangle, position),
        }
    }
}

/// One group of fragments.
pub(super) struct Group<'a, 'b> {
    kernel: FragmentKernel<'a, 'b>,
    triangle: LaneTriangle<'b>,
    styling: Styling<'b>,
    pixels: Pixels<'a, 'b>,
    centre: Centre<'b>,
}

impl<'b> Group<'_, 'b> {
    /// Those of the `candidates` that no clip distance or stipple removes.
    pub fn keep(&self, candidates: Bool<'b>) -> Bool<'b> {
        let FragmentKernel { interface, options, .. } = self.kernel;
        let words = (interface.record_words..).take(options.clip_distances.into());
        let distances = words.map(|word| Gradient::new(self.triangle.at_vertices(word)).at(self.centre.weights()));
        self.styling
            .keep(distances.fold(candidates, |so_far, distance| distance.ge(0.0) & so_far), self.centre.position)
    }

    /// Tests, shades and writes the samples that are `covered`.
    pub fn shade(&self, covered: impl Fn(i32) -> Bool<'b>) {
        let FragmentKernel { b, shader, interface, state, options, masks_shader, helps_quads, .. } = self.kernel;
        let Some(shader) = shader else {
            self.test(None, covered, true);
            return;
        };

        let sets_depth = shader.uses_output("gl_FragDepth");
        let may_drop = shader.may_discard() || state.common.alpha_test.enabled != 0 || options.alpha_to_coverage;
        let early = !sets_depth && !may_drop;
        // A shader that only discards can still be spared where the depth test is sure to fail to no effect.
        let tests_first = early || (!sets_depth && state.common.stencil.enabled == 0);
        let alive =
            if tests_first { self.test(None, covered, early) } else { Coverage::new(b, options.samples, covered) };

        let runs = if helps_quads { any_in_quad(alive.any()) } else { alive.any() };
        // Only the shader runs under a mask. What follows it chooses its own lanes.
        b.when(runs.in_group(), || {
            if options.counts_lanes {
                self.pixels.count(Tally::UsefulLanes, alive.any().to_i32());
                self.pixels.count(Tally::AllLanes, b.i32(1));
            }
            let discarded = b.local(b.bool(false));
            b.when(if masks_shader { runs } else { b.bool(true) }, || {
                self.set_inputs(shader);
                discarded.set(shader.run());
            });
            let mut kept = alive.and(!discarded.get());
            let color =
                |target: usize, output: &Option<ColorOutput>| Some(self.color(shader, target, output.as_ref()?));
            let mut colors: [Option<Color>; COLOR_TARGETS] = from_fn(|target| color(target, &interface.colors[target]));
            let is_fraction = |target: usize| !state.common.targets.colors[target].is_integer();
            for (_, color) in colors.iter_mut().enumerate().filter(|&(target, _)| is_fraction(target)) {
                if let Some(([.., alpha], share)) = color.as_mut().zip(self.styling.coverage(self.centre.position)) {
                    *alpha *= share;
                }
            }
            if let Some([.., alpha]) = colors[0].filter(|_| options.alpha_to_coverage && is_fraction(0)) {
                let count: I32 = (alpha.clamp(0.0, 1.0) * f32::from(options.samples) + 0.5).to_i32();
                kept = kept.within((b.i32(1) << count) - 1);
            }
            for (target, color) in colors.iter_mut().enumerate() {
                if let Some([.., alpha]) = color.as_mut().filter(|_| options.alpha_to_one && is_fraction(target)) {
                    *alpha = b.f32(1.0);
                }
            }
            if !early {
                let tested = |alpha: F32<'b>| match options.tests_alpha_byte {
                    true => (alpha * 255.0).round_even() / 255.0,
                    false => alpha,
                };
                kept = colors[0].map_or(kept, |[.., alpha]| kept.and(alpha_test(tested(alpha))));
                kept = self.test(
                    sets_depth.then(|| shader.output("gl_FragDepth", 0).bits_to_f32()),
                    |sample| kept.has(sample),
                    true,
                );
            }
            let second = color(0, &interface.second_color).unwrap_or([b.f32(0.0); 4]);
            for (target, color) in colors.into_iter().enumerate().filter(|&(target, _)| options.writes(target)) {
                if let Some(color) = color {
                    self.pixels.write_color(target, [color, second], kept);
                }
            }
        });
    }

    /// An output of the shader, with the channels of (0, 0, 0, 1) where it has none.
    fn color(&self, shader: &Stage<'b>, target: usize, output: &ColorOutput) -> Color<'b> {
        let FragmentKernel { b, state, options, .. } = self.kernel;
        let clamps = options.clamps_colors && !state.common.targets.colors[target].is_integer();
        from_fn(|channel| {
            if channel as u32 >= output.words {
                return b.f32(f32::from(channel == 3));
            }
            let value = shader.output(&output.name, output.start + channel as u32).bits_to_f32();
            if clamps { value.clamp(0.0, 1.0) } else { value }
        })
    }

    /// What is `covered` and passes the stencil and depth tests, at the shader's `depth` or else the triangle's. Only
    /// the final test leaves a trace.
    fn test(&self, depth: Option<F32<'b>>, covered: impl Fn(i32) -> Bool<'b>, is_final: bool) -> Coverage<'b> {
        let ([_, [per_x, ..], [per_y, ..]], unit) = (self.triangle.planes(), 1.0 / (1 << SAMPLE_BITS) as f32);
        let at_sample = |offset: [i32; 2]| match offset {
            [0, 0] => self.centre.depth,
            [x, y] => self.centre.depth + (per_x * (x as f32 * unit) + per_y * (y as f32 * unit)),
        };
        let depth_at = |offset: [i32; 2]| self.in_depth_range(depth.unwrap_or_else(|| at_sample(offset)));
        self.pixels.test(depth_at, self.triangle.is_front_facing(), covered, is_final)
    }

    fn in_depth_range(&self, depth: F32<'b>) -> F32<'b> {
        if !self.kernel.options.clamps_depth {
            return depth;
        }
        let viewport = common_state(self.kernel.b).at(State::viewport());
        let [near, far] = [Viewport::near(), Viewport::far()].map(|end| viewport.at(end).load());
        depth.clamp(near.min(far), near.max(far))
    }

    fn gradient(&self, import: &Import, word: usize) -> Gradient<'b> {
        let front = self.triangle.at_vertices(import.start as usize + word);
        let Some(start) = import.back_start.filter(|_| self.kernel.options.two_sided_colors) else {
            return Gradient::new(front);
        };
        let back = self.triangle.at_vertices(start as usize + word);
        Gradient::new(from_fn(|vertex| self.triangle.is_front_facing().select(front[vertex], back[vertex])))
    }

    fn set_inputs(&self, shader: &Stage<'b>) {
        let FragmentKernel { job, interface, options, .. } = self.kernel;
        let [x, y] = self.centre.position;
        let centre = if self.kernel.neighbours == Neighbours::Unrelated {
            Centre::new(self.triangle, [x.as_column(), y.as_row()])
        } else {
            self.centre
        };
        let smooth = centre.weights();
        let in_window = from_fn(|i| centre.weights_over_w[i] * self.triangle.w()[i]);
        for import in &interface.imports {
            let value = |gradient: Gradient<'b>| match import.interpolation {
                Interpolation::Flat => gradient.at_first,
                Interpolation::ShadeModel if options.flat_colors => gradient.at_first,
                Interpolation::Smooth | Interpolation::ShadeModel => gradient.at(smooth),
                Interpolation::NoPerspective => gradient.at(in_window),
            };
            let word = |word| {
                self.styling
                    .replacement(&import.name, word, smooth)
                    .unwrap_or_else(|| value(self.gradient(import, word)))
            };
            shader.set_input(&import.name, (0..import.words as usize).map(word).map(Val::from));
        }
        let [x, y] = from_fn(|axis| self.kernel.origin()[axis] + centre.position[axis]);
        let y = if interface.origin_upper_left { job.at(FragmentJob::height()).load() - 1 - y } else { y };
        let [x, y] = [x, y].map(|pixel| pixel.to_f32() + if interface.pixel_center_integer { 0.0 } else { 0.5 });
        shader.set_input("gl_FragCoord", [x, y, centre.depth, centre.reciprocal_w].map(Val::from));
        shader.set_input("gl_PointCoord", smooth.map(Val::from));
        shader.set_input("gl_FrontFacing", [self.triangle.is_front_facing().into()]);
        shader.set_input("gl_PrimitiveID", [self.triangle.primitive_id().into()]);
    }
}

/// Whether `condition` holds in any lane of the quad.
fn any_in_quad<'b>(condition: Bool<'b>) -> Bool<'b> {
    // Where a lane's own value is zero, a derivative is not zero just if its neighbour's is not.
    let spread = |value: F32<'b>, axis| (value + value.derivative(axis).abs()).ne(0.0);
    spread(spread(condition.to_f32(), Axis::X).to_f32(), Axis::Y)
}
