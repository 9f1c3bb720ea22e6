//! A texture unit in generated code: its state, where its texels are, and loading them.

use std::array::from_fn;

use lanepipe_ir::{Builder, F32, Field, I32, Place, Pointer, Run};

use super::{Target, probe};
use crate::control::{is, pick};
use crate::extended::{ExtendedState, ExtendedUnit, common_state, extended_state};
use crate::format::{Color, Format};
use crate::gl;
use crate::state::{SamplerState, State};

/// The axis of slices, layers and cube faces.
pub const LAYER: usize = 2;

/// A unit, as a sampler of one type sees it.
#[derive(Clone, Copy)]
pub struct Unit<'b> {
    pub number: I32<'b>,
    pub target: Target,
    pub format: Format<'b>,
    state: Place<'b, SamplerState>,
    /// Absent in ahead-of-time code, whose textures are not tight.
    pub extended: Option<Place<'b, ExtendedUnit>>,
}

/// A mipmap level, which each lane may choose for itself.
#[derive(Clone, Copy)]
pub struct Level<'b> {
    unit: Unit<'b>,
    first_row: I32<'b>,
    first_texel: I32<'b>,
    pub size: [I32<'b>; 3],
}

impl<'b> Unit<'b> {
    pub fn new(number: I32<'b>, target: Target) -> Self {
        let whole = extended_state(number.builder());
        let state = match whole {
            Some(whole) => whole.at(ExtendedState::samplers()).index(number),
            None => common_state(number.builder()).at(State::samplers()).index(number),
        };
        let extended = whole.map(|whole| whole.at(ExtendedState::units()).index(number));
        Unit { number, target, format: Format::load(state.at(SamplerState::format())), state, extended }
    }

    pub fn builder(self) -> &'b Builder {
        self.number.builder()
    }

    pub fn at<T>(self, field: Field<SamplerState, T>) -> Place<'b, T> {
        self.state.at(field)
    }

    /// Whether a fixed flag of the extended state is set.
    pub fn has(self, flag: Field<ExtendedUnit, u16>) -> bool {
        self.extended.is_some_and(|unit| unit.at(flag).load().constant() != Some(0))
    }

    /// See [`ExtendedState::is_affine`].
    pub fn is_affine(self) -> bool {
        let is_set = |state: Place<ExtendedState>| state.at(ExtendedState::is_affine()).load().constant() == Some(1);
        matches!(self.target, Target::D2 | Target::Rect | Target::D2Array)
            && extended_state(self.builder()).is_some_and(is_set)
    }

    fn load_one(self, word: Place<'b, u32>) -> I32<'b> {
        if self.is_affine() { word.load_near() } else { word.load() }
    }

    /// The axes that `texelFetch` and `textureSize` speak of.
    pub fn addressed_axes(self) -> impl Iterator<Item = usize> {
        (0..self.target.axes()).chain(self.target.is_array().then_some(LAYER))
    }

    /// The last level, counted from the base level.
    pub fn last_level(self) -> I32<'b> {
        self.at(SamplerState::max_level()).load() - self.at(SamplerState::base_level()).load()
    }

    /// The level that is `above_base` levels past the base level.
    pub fn level(self, above_base: I32<'b>) -> Level<'b> {
        let number = self.at(SamplerState::base_level()).load() + above_base;
        let full: [_; 3] = from_fn(|axis| self.at(SamplerState::size()).index(axis as i32).load());
        let size = from_fn(|axis| if axis < self.target.axes() { (full[axis] >> number).max(1) } else { full[axis] });
        let zero = self.builder().i32(0);
        let Some(extended) = self.extended else {
            let first_row = 2 * full[1] - ((2 * full[1]) >> number) + number;
            return Level { unit: self, first_row, first_texel: zero, size };
        };
        let [strip, step, span] =
            [ExtendedUnit::strip(), ExtendedUnit::step(), ExtendedUnit::span()].map(|field| extended.at(field).load());
        let in_strip = strip + step * (span - ((2 * span) >> number));
        Level { unit: self, first_row: zero, first_texel: number.eq(0).select(zero, in_strip), size }
    }

    fn in_bounds(self, index: I32<'b>) -> I32<'b> {
        index.umin(self.at(SamplerState::texel_count()).load() - 1)
    }

    /// A word of record `index`, where `words` make a record. Past its last word, it is that one.
    fn load(self, records: Place<'b, Pointer<u32>>, words: I32<'b>, index: I32<'b>, word: i32) -> I32<'b> {
        let first = records.follow().offset(self.in_bounds(index) * words);
        match words.constant() {
            Some(len @ (2 | 4)) => first.load_word(Run { len: len as u8, part: word.min(len - 1) as u8 }),
            Some(1) => self.load_one(first),
            _ => first.offset((words - 1).min(word)).load(),
        }
    }

    /// A word of the texel at `index`.
    pub fn word(self, index: I32<'b>, word: i32) -> I32<'b> {
        let stride = self.extended.and(self.format.known()).map(|format| format.stride() as i32);
        let Some(stride @ (1 | 2)) = stride else {
            return self.load(self.at(SamplerState::texels()), self.format.words().max(1), index, word);
        };
        // What this leaves above the texel belongs to no channel.
        let (index, sharing) = (self.in_bounds(index), 4 / stride);
        let shared = self.load_one(self.at(SamplerState::texels()).follow().offset(index.ushr(sharing / 2)));
        shared.ushr((index & (sharing - 1)) << (2 + stride))
    }

    /// One channel's footprint at `index`, if the unit is known to have footprints.
    pub fn footprint(self, index: I32<'b>, channel: i32) -> Option<I32<'b>> {
        let words = self.at(SamplerState::footprint_words()).load();
        words.constant().filter(|&words| words != 0)?;
        Some(self.load(self.at(SamplerState::footprints()), words, index, channel))
    }

    /// The colour of the texel at `index`.
    pub fn texel(self, index: I32<'b>) -> Color<'b> {
        self.format.unpack(from_fn(|word| self.word(index, word as i32)))
    }

    pub fn border(self) -> Color<'b> {
        self.format.complete(from_fn(|channel| self.at(SamplerState::border()).index(channel as i32).load()))
    }

    pub fn swizzle(self, color: Color<'b>) -> Color<'b> {
        from_fn(|channel| -> F32<'b> {
            let source = self.at(SamplerState::swizzle()).index(channel as i32).load();
            let constant = is(source, gl::ONE).select(self.format.one(), 0.0);
            source.ge(i32::from(gl::RED)).select(pick(source - i32::from(gl::RED), &color), constant)
        })
    }
}

impl<'b> Level<'b> {
    /// The index of a texel.
    pub fn index(self, [x, y, layer]: [I32<'b>; 3]) -> I32<'b> {
        if let Some(unit) = self.unit.extended.filter(|_| self.unit.has(ExtendedUnit::is_probed())) {
            probe::note(unit, [x, y], [0, 1].map(|axis| self.unit.at(SamplerState::size()).index(axis).load()));
        }
        let [row_pitch, layer_pitch] =
            [SamplerState::row_pitch(), SamplerState::layer_pitch()].map(|pitch| self.unit.at(pitch).load());
        (self.first_row + y) * row_pitch + layer * layer_pitch + x + self.first_texel
    }
}
