//! The values of a program's uniforms, and its textures, by name.

mod value;

use std::fmt;
use std::sync::Arc;

use lanepipe_driver::Binding;
use lanepipe_frontend::reflect::{self, Numeric, Reflection};
pub use value::Value;
pub(crate) use value::components;

use crate::{Error, Result, Sampler, Texture};

/// The values of a program's uniforms and the textures of its samplers.
///
/// Uniforms start as their initialisers say, or as zero. A sampler without a texture gives opaque black.
#[derive(Clone)]
pub struct Uniforms {
    reflection: Arc<Reflection>,
    words: Vec<u32>,
    /// By unit. Clones share the list until one of them changes it.
    textures: Arc<Vec<Option<Binding>>>,
}

impl Uniforms {
    pub(crate) fn new(reflection: Arc<Reflection>) -> Self {
        let units = reflection.samplers.iter().filter_map(|sampler| sampler.unit).max().map_or(0, |last| last + 1);
        Uniforms { words: reflection.initial.clone(), textures: Arc::new(vec![None; units as usize]), reflection }
    }

    /// Sets a uniform, or a part of one such as `lights[1].color` or `origin.x`. An array may be set in part, from the
    /// element that is named. After an error nothing has changed.
    pub fn set(&mut self, name: &str, value: impl Value) -> Result<()> {
        let place = Place::find(&self.reflection, name).ok_or_else(|| self.unknown(name))?;
        let (components, ty) = (components(value), place.ty);
        let (count, each) = (components.len(), ty.words() as usize);
        if count == 0 || !count.is_multiple_of(each) || count / each > place.elements as usize {
            let takes = match (place.elements, each) {
                (1, 1) => "one number".to_owned(),
                (1, _) => format!("{each} numbers"),
                (elements, _) => format!("{each} for each of up to {elements} elements"),
            };
            return Err(Error::Invalid(format!("`{name}` has type {ty} and takes {takes}, but was given {count}")));
        }
        if let Some(misfit) = components.iter().find(|&&component| value::word(ty.number, component).is_none()) {
            return Err(Error::Invalid(format!("`{name}` has type {ty}, which cannot hold {misfit}")));
        }
        let words = components.into_iter().filter_map(|component| value::word(ty.number, component));
        place.words().zip(words).for_each(|(index, word)| self.words[index] = word);
        Ok(())
    }

    /// Gives a sampler its texture, as that is now: later changes to `texture` do not show here.
    pub fn set_texture(&mut self, name: &str, texture: &Texture, sampler: Sampler) -> Result<()> {
        let declared = self.reflection.sampler(name).ok_or_else(|| self.unknown(name))?;
        if texture.shape().target() != declared.target {
            let (shape, target) = (texture.shape(), declared.target);
            return Err(Error::Invalid(format!("`{name}` samples {target:?} textures, but was given {shape:?}")));
        }
        if texture.samples() > 1 && !declared.multisample {
            return Err(Error::Invalid(format!(
                "`{name}` cannot sample a multisampled texture; blit it to a plain one"
            )));
        }
        if let Some(unit) = declared.unit {
            Arc::make_mut(&mut self.textures)[unit as usize] = Some(texture.binding(sampler));
        }
        Ok(())
    }

    /// Takes a sampler's texture away, so that drawing into that texture need not copy it.
    pub fn clear_texture(&mut self, name: &str) -> Result<()> {
        if let Some(unit) = self.reflection.sampler(name).ok_or_else(|| self.unknown(name))?.unit {
            Arc::make_mut(&mut self.textures)[unit as usize] = None;
        }
        Ok(())
    }

    /// Fills a uniform block from the start of `bytes`, which are in the std140 layout.
    pub fn set_block(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let block = self.reflection.block(name).ok_or_else(|| self.unknown(name))?;
        let words = &mut self.words[block.words.start as usize..block.words.end as usize];
        let (to, given): (&mut [u8], _) = (bytemuck::cast_slice_mut(words), bytes.len());
        let needed = to.len();
        let too_short = || Error::Invalid(format!("the block `{name}` takes {needed} bytes, but was given {given}"));
        to.copy_from_slice(bytes.get(..needed).ok_or_else(too_short)?);
        Ok(())
    }

    /// Sets as much of a uniform as is declared, if any is, to whichever components its type can hold.
    pub(crate) fn fill(&mut self, name: &str, components: &[f64]) {
        let Some(place) = Place::whole(&self.reflection, name) else { return };
        for (index, &component) in place.words().zip(components) {
            self.words[index] = value::word(place.ty.number, component).unwrap_or(self.words[index]);
        }
    }

    /// Whether [`set`](Self::set) knows `name`.
    pub(crate) fn has_value(&self, name: &str) -> bool {
        Place::find(&self.reflection, name).is_some()
    }

    /// Whether `name` stands for floats.
    pub(crate) fn is_float(&self, name: &str) -> bool {
        Place::find(&self.reflection, name).is_some_and(|place| place.ty.number == reflect::Number::Float)
    }

    pub(crate) fn reflection(&self) -> &Arc<Reflection> {
        &self.reflection
    }

    /// The uniforms as generated code reads them.
    pub(crate) fn words(&self) -> &[u32] {
        &self.words
    }

    /// Whether one is a clone of the other, and neither has had a texture set since.
    pub(crate) fn shares_textures(&self, other: &Uniforms) -> bool {
        Arc::ptr_eq(&self.textures, &other.textures)
    }

    /// By unit.
    pub(crate) fn bindings(&self) -> &[Option<Binding>] {
        &self.textures
    }

    fn unknown(&self, name: &str) -> Error {
        unknown_name(name, [&*self.reflection])
    }
}

impl fmt::Debug for Uniforms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(names(&self.reflection).map(|(name, _)| name)).finish()
    }
}

/// Each name that a program declares, and what it is set to.
fn names(reflection: &Reflection) -> impl Iterator<Item = (&str, &'static str)> {
    let values = reflection.uniforms.iter().map(|uniform| (&*uniform.name, "numbers"));
    let samplers = reflection.samplers.iter().map(|sampler| (&*sampler.name, "a texture"));
    values.chain(samplers).chain(reflection.blocks.iter().map(|block| (&*block.name, "a block of bytes")))
}

/// The error for a name that none of `programs` has, or that takes another kind of thing.
pub(crate) fn unknown_name<'a>(name: &str, programs: impl IntoIterator<Item = &'a Reflection>) -> Error {
    let declared: Vec<_> = programs.into_iter().flat_map(names).collect();
    if let Some((_, takes)) = declared.iter().find(|(declared, _)| *declared == name) {
        return Error::Invalid(format!("`{name}` takes {takes}"));
    }
    let likeness = |declared: &str| strsim::jaro_winkler(&name.to_lowercase(), &declared.to_lowercase());
    let nearest =
        declared.iter().rev().map(|(declared, _)| *declared).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    Error::UnknownUniform { name: name.to_owned(), nearest: nearest.map(str::to_owned) }
}

/// What a name stands for: elements of a uniform, or a column or a component of one.
struct Place<'a> {
    uniform: &'a reflect::Uniform,
    first_element: u32,
    first_component: u32,
    ty: Numeric,
    elements: u32,
}

impl<'a> Place<'a> {
    fn find(reflection: &'a Reflection, name: &str) -> Option<Self> {
        Self::whole(reflection, name).or_else(|| {
            let (outer, index) = last_index(name)?;
            let within = || last_index(outer).and_then(|(matrix, i)| Self::whole(reflection, matrix)?.part(matrix, i));
            Self::whole(reflection, outer).or_else(within)?.part(outer, index)
        })
    }

    fn whole(reflection: &'a Reflection, name: &str) -> Option<Self> {
        let (uniform, first_element) = reflection.uniform(name)?;
        let elements = uniform.len.unwrap_or(1) - first_element;
        Some(Place { uniform, first_element, first_component: 0, ty: uniform.ty, elements })
    }

    /// A column of the matrix, or a component of the vector, that `name` stands for.
    fn part(self, name: &str, index: u32) -> Option<Self> {
        let (count, ty) = match self.ty {
            _ if self.uniform.len.is_some() && self.uniform.name == name => return None,
            Numeric { columns: 1, rows: 1, .. } => return None,
            Numeric { columns: 1, rows, .. } => (rows, Numeric { rows: 1, ..self.ty }),
            Numeric { columns, .. } => (columns, Numeric { columns: 1, ..self.ty }),
        };
        (index < count).then(|| Place {
            first_component: self.first_component + index * ty.words(),
            ty,
            elements: 1,
            ..self
        })
    }

    fn words(&self) -> impl Iterator<Item = usize> + use<> {
        self.uniform.words_from(self.first_element).skip(self.first_component as usize)
    }
}

/// Splits `a[2]` or `a.z` into `a` and 2.
fn last_index(name: &str) -> Option<(&str, u32)> {
    if let Some(open) = name.strip_suffix(']') {
        let (outer, index) = open.rsplit_once('[')?;
        return Some((outer, index.parse().ok()?));
    }
    let (outer, letter) = name.rsplit_once('.')?;
    Some((outer, "xyzwrgbastpq".find(letter.parse::<char>().ok()?)? as u32 % 4))
}
