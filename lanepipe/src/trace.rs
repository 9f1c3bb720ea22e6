//! Following one pixel through its shader, on the interpreter.
#![allow(unsafe_code, reason = "the interpreter follows the pointers in the state")]

use std::cell::OnceCell;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};
use std::{fmt, ptr};

use lanepipe_frontend::lower::Stage;
use lanepipe_frontend::lower::trace::{Event, Site};
use lanepipe_ir::{Arguments, Builder, Interpreter, Module, Val};

use crate::dialect::{Fragment, is_wrapper};
use crate::source::locate;
use crate::{Error, Frame, Location, Result, Shader, shader};

/// The site that shows the pixel's colour.
const COLOR: u32 = u32::MAX;

/// The status with which an observer ends the run. No poll has it.
const ENDED: u32 = u32::MAX;

/// An observer that takes longer than this is waiting, perhaps for a pager, which is not the shader's fault.
const PAUSE: Duration = Duration::from_millis(20);

/// What a [`TraceEvent`] tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TraceKind {
    /// A variable or parameter, or a part of one, got a value.
    Assignment,
    /// A function returned a value.
    Return,
    /// The pixel was discarded. The shader runs on for its neighbours' sake, but is not followed further.
    Discard,
    /// An operator or a built-in function gave a NaN or an infinity that its operands did not have.
    NotFinite,
    /// The pixel relied on something that GLSL leaves undefined.
    Undefined,
}

/// Something that happened to a traced pixel. It displays in GLSL's terms, as in `lights[2].pos = vec2(1.0, 0.5)`.
#[derive(Clone, Copy)]
pub struct TraceEvent<'a> {
    kind: TraceKind,
    sites: &'a Sites<'a>,
    site: usize,
    words: &'a [u32],
    /// The sites of the calls that are under way, outermost first.
    calls: &'a [usize],
}

/// What a shader's traces mean, and where they are.
struct Sites<'a> {
    fragment: &'a Fragment,
    all: Vec<(Site, OnceCell<Option<Location>>)>,
}

impl Sites<'_> {
    /// None in what the dialect puts around the user's text.
    fn location(&self, site: usize) -> Option<&Location> {
        let ((Site { span, .. }, location), sources) = (&self.all[site], &self.fragment.sources);
        location.get_or_init(|| locate(sources, *span).filter(|_| !is_wrapper(sources, *span))).as_ref()
    }
}

impl<'a> TraceEvent<'a> {
    fn site(&self) -> &'a Site {
        &self.sites.all[self.site].0
    }

    /// What kind of thing happened.
    pub fn kind(&self) -> TraceKind {
        self.kind
    }

    /// Where.
    pub fn location(&self) -> &'a Location {
        self.sites.location(self.site).expect("only events in the user's text are shown")
    }

    /// What an assignment is to, such as `lights[2].pos`.
    pub fn target(&self) -> Option<String> {
        self.site().target(&self.sites.fragment.unit.types, self.words)
    }

    /// Whether the value that was computed, assigned or returned has a NaN or an infinity in it.
    pub fn is_not_finite(&self) -> bool {
        self.kind != TraceKind::Undefined && self.site().is_not_finite(&self.sites.fragment.unit.types, self.words)
    }

    /// The functions that are running, innermost first, each with the place that it has reached.
    /// In the initialiser of a global variable there is none.
    pub fn stack(&self) -> Vec<(&'a str, &'a Location)> {
        let positions = self.calls.iter().skip(1).chain([&self.site]);
        let frames = self.calls.iter().zip(positions).filter_map(|(&call, &position)| {
            let Event::Call(name) = &self.sites.all[call].0.event else { return None };
            Some((name.as_str(), self.sites.location(position)?))
        });
        let mut frames: Vec<_> = frames.collect();
        frames.reverse();
        frames
    }
}

impl fmt::Display for TraceEvent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.site().describe(&self.sites.fragment.unit.types, self.words))
    }
}

impl fmt::Debug for TraceEvent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {:?}: {self}", self.location(), self.kind)
    }
}

impl Shader {
    /// Runs one pass for one pixel of `frame`, and shows `observer` all that happens to it, in order.
    ///
    /// The pass is named as messages name it, case and punctuation aside: `image`, `buffer-a`, `DOUBLE_BUFFER_0`.
    /// Of `cube-a` it is the face at +x.
    /// The pixel's column and row count from the top left, as in [`render`](Self::render). The result is its colour, with
    /// the bits that `render` gives in `f32`, unless `observer` ends the run. The device's timeout applies, but starts
    /// again whenever `observer` blocks.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use lanepipe::{Device, Frame, Shader, Source};
    ///
    /// let text = "void mainImage(out vec4 color, vec2 p) { float x = p.x * 2.0; color = vec4(x); }";
    /// let mut shader = Shader::compile(&Device::new(Default::default())?, &Source::new("a.glsl", text))?;
    /// let mut lines = Vec::new();
    /// shader.trace(&Frame::new(8, 8), "image", [3, 0], |event| {
    ///     lines.push(event.to_string());
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(lines, ["p = vec2(3.5, 7.5)", "x = 7.0", "color = vec4(7.0, 7.0, 7.0, 7.0)"]);
    /// # Ok::<(), lanepipe::Error>(())
    /// ```
    pub fn trace(
        &mut self,
        frame: &Frame,
        pass: &str,
        [column, row]: [u32; 2],
        mut observer: impl FnMut(TraceEvent<'_>) -> ControlFlow<()>,
    ) -> Result<Option<[f32; 4]>> {
        let (fragment, uniforms, [width, height]) = self.prepare(frame, pass)?;
        if column >= width || row >= height {
            return Err(Error::Invalid(format!("the pixel {column},{row} is outside a picture of {width}x{height}")));
        }
        let (x, y) = (column, height - 1 - row);
        let bound = shader::state(&uniforms, [width, height]);
        let (interpreter, sites) = build(&fragment, bound.state.module(fragment.fuse), [x & !1, y & !1]);
        let lane = (x % 2 + y % 2 * 2) as usize;

        let traced = self.device.runtime().watchdog().session(|session| {
            let mut follower = Follower { sites: &sites, calls: Vec::new(), is_discarded: false, color: None };
            let mut failure = None;
            let arguments = Arguments {
                state: ptr::from_ref(&*bound.state).expose_provenance(),
                uniforms: uniforms.words().as_ptr().expose_provenance(),
                stop: session.stop_address(),
                ..Arguments::default()
            };
            let mut observe = |trace: lanepipe_ir::Trace<'_>| {
                let Some(words) = trace.lane(lane) else { return ControlFlow::Continue(()) };
                let before = Instant::now();
                follower.follow(trace.site, &words, &mut observer).map_break(|()| ENDED)?;
                if before.elapsed() > PAUSE {
                    failure = session.proceed().err();
                }
                if failure.is_some() { ControlFlow::Break(ENDED) } else { ControlFlow::Continue(()) }
            };
            // SAFETY: the module was built for this state and these uniforms, which hold on to the textures.
            match unsafe { interpreter.observe(&mut interpreter.quad(), arguments, &mut observe) } {
                0 | ENDED => failure.map_or(Ok(follower.color), Err),
                status => Err(session.interrupted(|| fragment.locate_stop(status))),
            }
        });
        traced.map_err(Error::of)
    }
}

/// The traced shader, for the quad whose bottom left pixel is `corner`.
fn build(fragment: &Fragment, module: Module, corner: [u32; 2]) -> (Interpreter, Sites<'_>) {
    let b = Builder::new(module);
    let (stage, sites) = Stage::traced(&b, &fragment.unit, &fragment.reflection);
    b.entry("trace", || {
        let centre = [b.lane_x() + b.u32(corner[0]), b.lane_y() + b.u32(corner[1])].map(|at| at.to_f32() + 0.5);
        b.trace(COLOR, &fragment.shade(&stage, centre).0.map(Val::from));
    });
    let all = sites.into_iter().map(|site| (site, OnceCell::new())).collect();
    (Interpreter::new(&b.module()), Sites { fragment, all })
}

/// Turns one lane's traces into events.
struct Follower<'a> {
    sites: &'a Sites<'a>,
    calls: Vec<usize>,
    is_discarded: bool,
    color: Option<[f32; 4]>,
}

impl Follower<'_> {
    fn follow(
        &mut self,
        site: u32,
        words: &[u32],
        observer: &mut impl FnMut(TraceEvent<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if site == COLOR {
            self.color = Some(std::array::from_fn(|channel| f32::from_bits(words[channel])));
        } else if let site = site as usize
            && let Some(kind) = self.note(site)
            && self.sites.location(site).is_some()
        {
            observer(TraceEvent { kind, sites: self.sites, site, words, calls: &self.calls })?;
        }
        ControlFlow::Continue(())
    }

    /// Keeps up with the calls, and tells what there is to show of a site.
    fn note(&mut self, site: usize) -> Option<TraceKind> {
        match self.sites.all[site].0.event {
            _ if self.is_discarded => {}
            Event::Call(_) => self.calls.push(site),
            Event::Leave => _ = self.calls.pop(),
            Event::Assignment => return Some(TraceKind::Assignment),
            Event::Result => return Some(TraceKind::Return),
            Event::NotFinite => return Some(TraceKind::NotFinite),
            Event::Undefined => return Some(TraceKind::Undefined),
            Event::Discard => {
                self.is_discarded = true;
                return Some(TraceKind::Discard);
            }
        }
        None
    }
}
