//! The entry point of an object file: it shades a rectangle, and puts each pixel through the tests and the blending.

use std::array::from_fn;

use lanepipe_builtins::format::{Format, Words};
use lanepipe_builtins::fragment::{
    alpha_test, color_format, depth_stencil, depth_stencil_format, scissor_test, write_color,
};
use lanepipe_builtins::state::{State, Viewport};
use lanepipe_frontend::lower::Stage;
use lanepipe_frontend::reflect::{Interpolation, Number, Port};
use lanepipe_ir::{
    Bool, Builder, Cell, F32, FieldData, I32, Layout, Layouts, Module, Place, Pointer, Shape, ShapeData,
    Specialisation, Stmt, StructData, Val, layout,
};

use crate::dialect::{Dialect, Fragment, free_inputs};
use crate::rectangle::centre;

/// The status of a call that found the stop flag set.
pub(super) const STOPPED: u32 = 1;

layout! {
    /// Pixels in the caller's memory.
    pub(super) struct Surface {
        /// The pixel at (0, 0), which is the bottom left one. Its format is in the state's targets.
        live pixels: Pointer<u32>,
        /// 32-bit words from a row to the one above it. It is negative if the top row comes first in memory.
        live pitch: i32,
    }

    /// One call of the entry point. The shader's inputs follow, if it has any.
    pub(super) struct Job {
        /// The first colour target.
        live color: Surface,
        /// The depth and stencil target, if the state gives it a format.
        live depth_stencil: Surface,
        /// The left edge of the rectangle. No pixel outside it is read or written.
        live x: i32,
        /// Its bottom edge.
        live y: i32,
        /// In pixels.
        live width: i32,
        /// In pixels.
        live height: i32,
    }
}

/// The fields that follow those of [`Job`]. Each input is a linear function of the position.
const INPUT_FIELDS: [(&str, &str); 3] = [
    ("inputs", "The shader's inputs at the bottom left corner of the viewport."),
    ("inputs_per_x", "Their change from a pixel to the one on its right. Flat and integer inputs ignore it."),
    ("inputs_per_y", "Their change from a pixel to the one above it."),
];

pub(super) fn build(fragment: &Fragment, specialisation: Specialisation, has_lines: bool) -> Module {
    let mut module = Module { specialisation, ..Module::new(fragment.fuse) };
    let inputs: Vec<_> = free_inputs(&fragment.reflection).collect();
    module.state = Some(State::shape(&mut module.layouts));
    let (job, first_input) = job_shape(&mut module.layouts, &inputs);
    module.job = Some(job);

    let b = Builder::new(module);
    let Fragment { unit, reflection, sources, .. } = fragment;
    let stage = if has_lines {
        Stage::with_lines(&b, unit, reflection, sources, |_, _| ()).0
    } else {
        Stage::new(&b, unit, reflection)
    };
    b.entry("shade_rectangle", || Kernel { b: &b, fragment, stage: &stage, inputs: &inputs, first_input }.rectangle());
    drop(stage);
    let mut module = b.finish();
    // A site means nothing without the compiler, and C's statuses stay few.
    for function in module.functions.values_mut() {
        function.body.edit_blocks(&mut |block| {
            let polls = block.stmts.iter_mut().filter(|stmt| matches!(stmt, Stmt::Poll { .. }));
            polls.for_each(|poll| *poll = Stmt::Poll { site: STOPPED });
        });
    }
    module
}

/// [`Job`] with the shader's inputs, and the position of the first field for those.
fn job_shape(layouts: &mut Layouts, inputs: &[&Port]) -> (Shape, u32) {
    let structure = |name: &str, fields| ShapeData::Struct(StructData { name: name.into(), fields, packed: false });
    let common = Job::shape(layouts);
    let mut fields = layouts.fields(common).to_vec();
    let first_input = fields.len() as u32;
    if !inputs.is_empty() {
        let field = |input: &&Port| {
            let word = layouts.intern(ShapeData::Number(cell(input)));
            let shape = if input.words == 1 { word } else { layouts.intern(ShapeData::Array(word, input.words)) };
            FieldData { name: input.name.clone(), shape, doc: "" }
        };
        let members = structure("Inputs", inputs.iter().map(field).collect());
        let shape = layouts.intern(members);
        fields.extend(INPUT_FIELDS.map(|(name, doc)| FieldData { name: name.into(), shape, doc }));
    }
    (layouts.intern(structure("Job", fields)), first_input)
}

fn cell(input: &Port) -> Cell {
    match input.ty.map(|ty| ty.number) {
        Some(Number::Int) => Cell::I32,
        Some(Number::Uint | Number::Bool) => Cell::U32,
        Some(Number::Float) | None => Cell::F32,
    }
}

struct Kernel<'a, 'b> {
    b: &'b Builder,
    fragment: &'a Fragment,
    stage: &'a Stage<'b>,
    inputs: &'a [&'a Port],
    first_input: u32,
}

/// Where a group is, along one axis.
#[derive(Clone, Copy)]
struct Span<'b> {
    /// The group's first pixel.
    corner: I32<'b>,
    /// Whether all the group's pixels are in the rectangle.
    is_whole: Bool<'b>,
    /// The lane's pixel, or the nearest that is in the rectangle.
    pixel: I32<'b>,
    is_inside: Bool<'b>,
    /// The lane's coordinate in the viewport.
    centre: F32<'b>,
}

impl<'b> Kernel<'_, 'b> {
    fn rectangle(&self) {
        let (b, job, viewport) = (self.b, self.b.job::<Job>(), self.b.state::<State>().at(State::viewport()));
        let columns = [job.at(Job::x()), job.at(Job::width()), viewport.at(Viewport::x())].map(|field| field.load());
        let rows = [job.at(Job::y()), job.at(Job::height()), viewport.at(Viewport::y())].map(|field| field.load());
        b.when(columns[1].gt(0) & rows[1].gt(0), || {
            self.walk(rows, b.group_height(), b.lane_y(), |y| {
                b.poll(STOPPED);
                self.walk(columns, b.group_width(), b.lane_x(), |x| self.group([x, y]));
            });
        });
    }

    /// Visits the groups along one axis. Quads start at even coordinates of the viewport, so that derivatives do not
    /// depend on how a picture is cut into rectangles.
    fn walk(&self, [first, length, origin]: [I32<'b>; 3], step: I32<'b>, lane: I32<'b>, visit: impl FnOnce(Span<'b>)) {
        let (lead, last) = ((first - origin) & 1, first + length - 1);
        self.b.count(0, length + lead, step, |offset| {
            let corner = first - lead + offset;
            let pixel = (corner + lane).clamp(first, last);
            visit(Span {
                corner,
                is_whole: corner.ge(first) & (corner + step - 1).le(last),
                pixel,
                is_inside: pixel.eq(corner + lane),
                centre: centre(first - lead - origin, length + lead, offset, lane),
            });
        });
    }

    fn group(&self, spans @ [x, y]: [Span<'b>; 2]) {
        let (b, job, stage) = (self.b, self.b.job::<Job>(), self.stage);
        let viewport = b.state::<State>().at(State::viewport());
        let depth = (viewport.at(Viewport::near()).load() + viewport.at(Viewport::far()).load()) * 0.5;
        self.fragment.feed(stage, [x.centre, y.centre], depth);
        self.interpolate([x.centre, y.centre]);
        let discarded = stage.run();
        let (color, is_dropped) = match self.fragment.dialect {
            Dialect::Shadertoy => (self.fragment.color(stage, discarded), b.bool(false)),
            _ => (self.fragment.color(stage, b.bool(false)), discarded),
        };
        // Lanes outside the rectangle count as covered, since they write nothing.
        let covered = !is_dropped & scissor_test(x.pixel, y.pixel) & alpha_test(color[3]);

        let sets_depth = stage.uses_output("gl_FragDepth");
        let depth = if sets_depth { stage.output("gl_FragDepth", 0).bits_to_f32() } else { depth };
        let pixels = Pixels { surface: job.at(Job::depth_stencil()), format: depth_stencil_format(b), spans };
        let test = || {
            let (passed, words) = depth_stencil(pixels.read(), depth, b.bool(true), covered);
            pixels.write(words);
            passed
        };
        let passed = b.if_else(pixels.exist(), test, || covered);

        let pixels = Pixels { surface: job.at(Job::color()), format: color_format(b, 0), spans };
        b.when(pixels.exist(), || {
            let stored = pixels.read();
            let new = write_color(0, color, stored);
            pixels.write(from_fn(|word| passed.select(new[word], stored[word])));
        });
    }

    fn interpolate(&self, [x, y]: [F32<'b>; 2]) {
        for (field, input) in (0..).zip(self.inputs) {
            let is_flat = cell(input) != Cell::F32 || input.interpolation == Some(Interpolation::Flat);
            let value = |word: u32| -> Val<'b> {
                let [at_corner, per_x, per_y] = [0, 1, 2].map(|part| {
                    let place = self.b.job::<Job>().raw().field(self.first_input + part).field(field);
                    if input.words == 1 { place.load() } else { place.index(word.cast_signed()).load() }
                });
                if is_flat { at_corner } else { x.mul_add(per_x.f32(), y.mul_add(per_y.f32(), at_corner.f32())).into() }
            };
            self.stage.set_input(&input.name, (0..input.words).map(value));
        }
    }
}

/// A group's pixels in one target.
struct Pixels<'b> {
    surface: Place<'b, Surface>,
    format: Format<'b>,
    spans: [Span<'b>; 2],
}

impl<'b> Pixels<'b> {
    fn exist(&self) -> Bool<'b> {
        self.format.words().gt(0)
    }

    fn pitch(&self) -> I32<'b> {
        self.surface.at(Surface::pitch()).load()
    }

    fn word(&self, [x, y]: [I32<'b>; 2], word: I32<'b>) -> Place<'b, u32> {
        self.surface.at(Surface::pixels()).follow().offset(y * self.pitch() + x * self.format.words() + word)
    }

    /// Whether the pixels are rows of adjacent words, all of them this call's own.
    fn are_block(&self) -> Bool<'b> {
        self.spans[0].is_whole & self.spans[1].is_whole & self.format.words().eq(1)
    }

    fn block(&self) -> Place<'b, u32> {
        self.word(self.spans.map(|span| span.corner), self.surface.builder().i32(0))
    }

    fn own(&self, word: I32<'b>) -> Place<'b, u32> {
        self.word(self.spans.map(|span| span.pixel), word)
    }

    fn read(&self) -> Words<'b> {
        let b = self.surface.builder();
        let gather = || {
            let words = [(); 4].map(|()| b.local(b.i32(0)));
            b.count(0, self.format.words(), 1, |index| {
                let read = self.own(index).read();
                (0..).zip(words).for_each(|(position, word)| word.set(index.eq(position).select(read, word.get())));
            });
            words.map(|word| word.get())
        };
        let block = || from_fn(|word| if word == 0 { self.block().read_block(self.pitch()) } else { b.i32(0) });
        b.if_else(self.are_block(), block, gather)
    }

    fn write(&self, words: Words<'b>) {
        let b = self.surface.builder();
        let scatter = || {
            b.count(0, self.format.words(), 1, |index| {
                let word = (1..4).fold(words[0], |word, at| index.eq(at).select(words[at as usize], word));
                b.when(self.spans[0].is_inside & self.spans[1].is_inside, || self.own(index).write(word));
            });
        };
        b.if_else(self.are_block(), || self.block().write_block(self.pitch(), words[0]), scatter);
    }
}
