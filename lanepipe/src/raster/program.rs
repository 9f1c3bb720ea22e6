//! Linking a vertex and a fragment shader.

use std::fmt;
use std::sync::Arc;

use lanepipe_frontend::reflect::Reflection;
use lanepipe_frontend::tree::{ShaderStage, Unit};
use lanepipe_frontend::{self as frontend, Sources, Strictness, Version};

use super::interface::Interface;
use super::variants::Variants;
use super::{Port, Uniform, reflect};
use crate::source::Compilation;
use crate::{Device, Diagnostic, Error, Result, Source, Uniforms};

const DEPTH_RANGE: [&str; 3] = ["gl_DepthRange.near", "gl_DepthRange.far", "gl_DepthRange.diff"];

/// A linked vertex and fragment shader, with the values of their uniforms.
///
/// Machine code is made when a draw first needs it, for that draw's state, and the latest 32 variants are kept.
/// A clone shares them, and has uniforms of its own.
#[derive(Clone)]
pub struct Program {
    pub(super) linked: Arc<Linked>,
    pub(super) uniforms: Uniforms,
}

/// The part of a program that never changes.
pub(super) struct Linked {
    pub device: Device,
    pub sources: Arc<Sources>,
    pub vertex: Arc<Unit>,
    pub fragment: Arc<Unit>,
    pub reflection: Arc<Reflection>,
    pub interface: Interface,
    pub variants: Variants,
    /// The words of the uniforms that hold [`DEPTH_RANGE`].
    depth_range: [Option<usize>; 3],
    warnings: Vec<Diagnostic>,
}

impl Program {
    /// Compiles each source by its `#version`, links those of each stage, and then the two stages. What common drivers
    /// accept against the specification is accepted, with a [warning](Self::warnings).
    ///
    /// # Errors
    /// [`Error::Compile`] if a source or the linking is at fault, and [`Error::Invalid`] if a stage has no source.
    pub fn new(device: &Device, vertex: &[Source], fragment: &[Source]) -> Result<Self> {
        Self::link(device, vertex, fragment, Strictness::Lenient)
    }

    /// Like [`new`](Self::new), but holds the sources strictly to the specification.
    pub fn new_strict(device: &Device, vertex: &[Source], fragment: &[Source]) -> Result<Self> {
        Self::link(device, vertex, fragment, Strictness::Strict)
    }

    fn link(device: &Device, vertex: &[Source], fragment: &[Source], strictness: Strictness) -> Result<Self> {
        if vertex.is_empty() || fragment.is_empty() {
            return Err(Error::Invalid("a program needs a vertex shader and a fragment shader".into()));
        }
        let mut compilation = Compilation::new(strictness);
        let stages = [(vertex, ShaderStage::Vertex), (fragment, ShaderStage::Fragment)].map(|(sources, stage)| {
            let check = |source| {
                let preprocessed = compilation.preprocess(&[source], Version::default());
                frontend::check(&preprocessed, stage, device.fuses(), &mut compilation.diagnostics)
            };
            sources.iter().map(check).collect::<Vec<_>>()
        });
        compilation.verdict()?;
        let [mut vertex, mut fragment] = stages.map(|units| frontend::link(units, &mut compilation.diagnostics));
        compilation.verdict()?;
        frontend::link_stages(&mut vertex, &mut fragment, &mut compilation.diagnostics);
        let warnings = compilation.verdict()?;

        let reflection = Arc::new(compilation.reflect(&[&vertex, &fragment])?);
        let linked = Linked {
            device: device.clone(),
            sources: Arc::new(compilation.sources),
            vertex: Arc::new(vertex),
            fragment: Arc::new(fragment),
            interface: Interface::new(&reflection)?,
            variants: Variants::default(),
            depth_range: DEPTH_RANGE.map(|name| reflection.uniform(name).map(|(uniform, _)| uniform.offset as usize)),
            reflection: reflection.clone(),
            warnings,
        };
        Ok(Program { linked: Arc::new(linked), uniforms: Uniforms::new(reflection) })
    }

    /// What the compiler and the linker had to say.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.linked.warnings
    }

    /// The uniforms and textures that later draws will use. `gl_DepthRange` comes from each draw's state.
    pub fn uniforms_mut(&mut self) -> &mut Uniforms {
        &mut self.uniforms
    }

    /// Every uniform that the shaders declare, and the built-in ones that they use.
    pub fn declared_uniforms(&self) -> impl Iterator<Item = Uniform> {
        reflect::uniforms(&self.linked.reflection)
    }

    /// The inputs that the vertex shader uses. One without `layout(location = N)` gets the first free location, in
    /// order of declaration. Built-in ones, such as `gl_Vertex`, have locations from 16 up.
    pub fn attributes(&self) -> impl Iterator<Item = Port> {
        self.linked.interface.attributes.iter().map(reflect::port)
    }

    /// The colour outputs of the fragment shader. `gl_FragColor` goes to every target.
    pub fn outputs(&self) -> impl Iterator<Item = Port> {
        self.linked.interface.outputs.iter().map(reflect::port)
    }

    /// Kernels trust the layout of the uniforms, which a caller could have swapped for another program's.
    pub(super) fn check(&self) -> Result<()> {
        let is_own = Arc::ptr_eq(self.uniforms.reflection(), &self.linked.reflection);
        is_own.then_some(()).ok_or_else(|| Error::Invalid("the program holds the uniforms of another".into()))
    }

    /// The words of the uniforms, for one draw.
    pub(super) fn snapshot(&self, [near, far]: [f32; 2]) -> Box<[u32]> {
        let mut words: Box<[u32]> = self.uniforms.words().into();
        for (word, value) in self.linked.depth_range.into_iter().zip([near, far, far - near]) {
            word.inspect(|&word| words[word] = value.to_bits());
        }
        words
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("uniforms", &self.uniforms).finish_non_exhaustive()
    }
}
