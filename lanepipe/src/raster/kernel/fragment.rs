//! The fragment kernel: everything from coverage to blending, for some triangles in one tile.

use std::array::from_fn;

use lanepipe_builtins::fragment::{alpha_test, depth_stencil, write_color};
use lanepipe_builtins::state::State;
use lanepipe_ir::{Axis, Bool, Builder, F32, I32, Place, Pointer, Val, layout};

use super::Stage;
use crate::engine::heartbeat;
use crate::raster::interface::{Import, Interface, Interpolation, POSITION};
use crate::raster::setup::Setup;
use crate::raster::tile::{PITCH, PLANE};

layout! {
    /// One call of the fragment kernel.
    pub(in crate::raster) struct FragmentJob {
        /// The triangles, in order.
        live triangles: Pointer<Setup>,
        /// The words that their vertices are found in.
        live vertices: Pointer<u32>,
        /// The tile's planes: those of depth and stencil, then those of each colour target.
        live pixels: Pointer<u32>,
        /// The number of triangles, at least one.
        live count: i32,
        /// The tile's bottom left pixel.
        live origin: [i32; 2],
        /// The height of the targets.
        live height: i32,
    }
}

/// What the kernel is specialised for, besides the fixed fields of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::raster) struct FragmentOptions {
    /// How many clip distances each vertex record has.
    pub clip_distances: usize,
    pub flat_colors: bool,
    pub two_sided_colors: bool,
}

/// Builds the entry point around a lowered shader. Of `state`, only fixed fields may be read.
pub(in crate::raster) fn build(shader: &Stage, interface: &Interface, state: &State, options: FragmentOptions) {
    let b = shader.builder;
    b.entry("shade_triangles", || {
        let job = b.job::<FragmentJob>();
        let count = job.at(FragmentJob::count()).load();
        b.count(0, count, 1, |index| {
            // Loads may run ahead of the loop's test.
            let setup = job.at(FragmentJob::triangles()).follow().offset(index.min(count - 1));
            Triangle::load(Kernel { b, job, shader, interface, state, options }, setup).rasterize();
        });
    });
}

#[derive(Clone, Copy)]
struct Kernel<'a, 'b> {
    b: &'b Builder,
    job: Place<'b, FragmentJob>,
    shader: &'a Stage<'b>,
    interface: &'a Interface,
    state: &'a State,
    options: FragmentOptions,
}

/// One word of a vertex record, across a triangle.
#[derive(Clone, Copy)]
struct Gradient<'b> {
    at_first: F32<'b>,
    to_others: [F32<'b>; 2],
}

impl<'b> Gradient<'b> {
    fn at(self, weights: [F32<'b>; 2]) -> F32<'b> {
        weights[0].mul_add(self.to_others[0], weights[1].mul_add(self.to_others[1], self.at_first))
    }
}

/// What is uniform over a triangle. It is all loaded before the loops over pixels.
struct Triangle<'a, 'b> {
    kernel: Kernel<'a, 'b>,
    setup: Place<'b, Setup>,
    planes: [[F32<'b>; 4]; 3],
    front_facing: Bool<'b>,
    /// w at the second and the third vertex.
    w: [F32<'b>; 2],
    /// For each import, each of its words.
    imports: Vec<Vec<Gradient<'b>>>,
    clip_distances: Vec<Gradient<'b>>,
}

/// One group of pixels.
struct Group<'b> {
    /// Its corner's word in the first plane.
    pixels: Place<'b, u32>,
    /// Each lane's pixel within the tile.
    position: [I32<'b>; 2],
    depth: F32<'b>,
    reciprocal_w: F32<'b>,
    weights_over_w: [F32<'b>; 2],
}

impl<'b> Group<'b> {
    /// The perspective-correct weights of the second and the third vertex.
    fn weights(&self) -> [F32<'b>; 2] {
        let w = 1.0 / self.reciprocal_w;
        self.weights_over_w.map(|weight| weight * w)
    }

    fn read(&self, first_plane: usize, count: usize) -> [I32<'b>; 4] {
        let b = self.pixels.builder();
        let read = |plane: usize| self.pixels.offset((plane * PLANE) as i32).read_block(b.i32(PITCH as i32));
        from_fn(|word| if word < count { read(first_plane + word) } else { b.i32(0) })
    }

    fn write(&self, first_plane: usize, words: &[I32<'b>]) {
        for (plane, &word) in (first_plane..).zip(words) {
            self.pixels.offset((plane * PLANE) as i32).write_block(word.builder().i32(PITCH as i32), word);
        }
    }
}

impl<'a, 'b> Triangle<'a, 'b> {
    fn load(kernel: Kernel<'a, 'b>, setup: Place<'b, Setup>) -> Self {
        let Kernel { b, job, interface, options, .. } = kernel;
        let front_facing = setup.at(Setup::front_facing()).load().ne(0);
        let records = [0, 1, 2].map(|vertex| setup.at(Setup::vertices()).index(vertex).load());
        let words = job.at(FragmentJob::vertices()).follow();
        let load = |word: I32<'b>| records.map(|record| words.offset(record).offset(word).load().bits_to_f32());
        let gradient = |word: I32<'b>| {
            let [first, second, third] = load(word);
            Gradient { at_first: first, to_others: [second - first, third - first] }
        };
        let import = |import: &Import| {
            let start = match import.back_start {
                Some(back) if options.two_sided_colors => front_facing.select(b.u32(import.start), b.u32(back)),
                _ => b.u32(import.start),
            };
            (0..import.words).map(|word| gradient(start + b.u32(word))).collect()
        };
        let [_, w @ ..] = load(b.i32(POSITION as i32 + 3));
        let distances = interface.record_words..interface.record_words + options.clip_distances;
        Self {
            kernel,
            setup,
            planes: from_fn(|i| from_fn(|j| setup.at(Setup::planes()).index(i as i32).index(j as i32).load())),
            front_facing,
            w,
            imports: interface.imports.iter().map(import).collect(),
            clip_distances: distances.map(|word| gradient(b.i32(word as i32))).collect(),
        }
    }

    /// Visits the triangle's bounds in groups that start on a quad, in a column that is a multiple of their width. A
    /// row that one triangle stores is then the very row that the next one loads, which the CPU can forward.
    fn rasterize(&self) {
        let b = self.kernel.b;
        let [left, bottom, right, top] = from_fn(|side| self.setup.at(Setup::bounds()).index(side as i32).load());
        let edges: [[I32; 3]; 3] =
            from_fn(|i| from_fn(|j| self.setup.at(Setup::edges()).index(i as i32).index(j as i32).load()));
        let first_column = left & -b.group_width();
        let at_first_group =
            edges.map(|[at_origin, per_x, per_y]| at_origin + per_x * (first_column + b.lane_x()) + per_y * b.lane_y());

        b.count(bottom & !1, top + 1, b.group_height(), |row| {
            let y = row + b.lane_y();
            let in_rows = (y - bottom) | (top - y);
            let distances: [_; 3] = from_fn(|edge| b.local(at_first_group[edge] + edges[edge][2] * row));
            b.count(first_column, right + 1, b.group_width(), |column| {
                let x = column + b.lane_x();
                // A pixel is covered if none of these is negative.
                let mut signs = in_rows | (x - left) | (right - x);
                for (distance, [_, per_x, _]) in distances.into_iter().zip(edges) {
                    signs |= distance.get();
                    distance.set(distance.get() + per_x * b.group_width());
                }
                self.shade(&self.group(row * PITCH as i32 + column, [x, y]), signs.gt(-1));
            });
        });
    }

    fn group(&self, corner: I32<'b>, position: [I32<'b>; 2]) -> Group<'b> {
        let ([x, y], [at_origin, per_x, per_y]) = (position.map(I32::to_f32), self.planes);
        let [depth, reciprocal_w, weights_over_w @ ..]: [F32; 4] =
            from_fn(|i| x.mul_add(per_x[i], y.mul_add(per_y[i], at_origin[i])));
        let pixels = self.kernel.job.at(FragmentJob::pixels()).follow().offset(corner);
        Group { pixels, position, depth, reciprocal_w, weights_over_w }
    }

    fn shade(&self, group: &Group<'b>, covered: Bool<'b>) {
        let Kernel { b, shader, interface, state, .. } = self.kernel;
        heartbeat(b);
        let unclipped = |covered, distance: &Gradient<'b>| distance.at(group.weights()).ge(0.0) & covered;
        let covered = self.clip_distances.iter().fold(covered, unclipped);

        let sets_depth = shader.uses_output("gl_FragDepth");
        let early = !sets_depth && !shader.may_discard() && state.alpha_test.enabled == 0;
        // A shader that only discards can still be spared where the depth test is sure to fail to no effect.
        let tests_first = early || (!sets_depth && state.stencil.enabled == 0);
        let alive = if tests_first { self.test(group, group.depth, covered, early) } else { covered };

        b.when(if shader.takes_derivatives() { any_in_quad(alive) } else { alive }, || {
            self.set_inputs(group);
            let mut kept = alive & !shader.run();
            let color = |target: usize| {
                let export = interface.colors[target].as_ref()?;
                let channel = |channel| shader.output(&export.name, export.start + channel).bits_to_f32();
                Some(from_fn(|i| if i < export.words as usize { channel(i as u32) } else { b.f32(f32::from(i == 3)) }))
            };
            if !early {
                kept &= color(0).map_or(b.bool(true), |[.., alpha]: [F32; 4]| alpha_test(alpha));
                let depth = if sets_depth { shader.output("gl_FragDepth", 0).bits_to_f32() } else { group.depth };
                kept = self.test(group, depth, kept, true);
            }
            let mut plane = state.targets.depth_stencil.words();
            for (target, words) in state.targets.colors.iter().map(|format| format.words()).enumerate() {
                if let Some(color) = color(target).filter(|_| words > 0) {
                    let stored = group.read(plane, words);
                    let new = write_color(target, color, stored);
                    group.write(plane, &from_fn::<_, 4, _>(|word| kept.select(new[word], stored[word]))[..words]);
                }
                plane += words;
            }
        });
    }

    /// The lanes that are `covered` and pass the stencil and depth tests.
    fn test(&self, group: &Group<'b>, depth: F32<'b>, covered: Bool<'b>, update: bool) -> Bool<'b> {
        let state = self.kernel.state;
        let words = state.targets.depth_stencil.words();
        let (passed, new) = depth_stencil(group.read(0, words), depth, self.front_facing, covered);
        if update && (state.stencil.enabled != 0 || (state.depth.enabled != 0 && state.masks.depth != 0)) {
            group.write(0, &new[..words]);
        }
        passed
    }

    fn set_inputs(&self, group: &Group<'b>) {
        let Kernel { job, shader, interface, options, .. } = self.kernel;
        let smooth = group.weights();
        let in_window = from_fn(|i| group.weights_over_w[i] * self.w[i]);
        for (import, gradients) in interface.imports.iter().zip(&self.imports) {
            let value = |gradient: &Gradient<'b>| match import.interpolation {
                Interpolation::Flat => gradient.at_first,
                Interpolation::ShadeModel if options.flat_colors => gradient.at_first,
                Interpolation::Smooth | Interpolation::ShadeModel => gradient.at(smooth),
                Interpolation::NoPerspective => gradient.at(in_window),
            };
            shader.set_input(&import.name, gradients.iter().map(|gradient| value(gradient).into()));
        }
        let origin = job.at(FragmentJob::origin());
        let [x, y] = from_fn(|axis| origin.index(axis as i32).load() + group.position[axis]);
        let y = if interface.origin_upper_left { job.at(FragmentJob::height()).load() - 1 - y } else { y };
        let [x, y] = [x, y].map(|pixel| pixel.to_f32() + if interface.pixel_center_integer { 0.0 } else { 0.5 });
        shader.set_input("gl_FragCoord", [x, y, group.depth, group.reciprocal_w].map(Val::from));
        shader.set_input("gl_PointCoord", smooth.map(Val::from));
        shader.set_input("gl_FrontFacing", [self.front_facing.into()]);
        shader.set_input("gl_PrimitiveID", [self.setup.at(Setup::primitive_id()).load().into()]);
    }
}

/// Whether `condition` holds in any lane of the quad.
fn any_in_quad<'b>(condition: Bool<'b>) -> Bool<'b> {
    // Where a lane's own value is zero, a derivative is not zero just if its neighbour's is not.
    let spread = |value: F32<'b>, axis| (value + value.derivative(axis).abs()).ne(0.0);
    spread(spread(condition.to_f32(), Axis::X).to_f32(), Axis::Y)
}
