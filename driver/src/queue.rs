//! A stream of commands that run later, as if each ran at once.

use std::ops::{Range, RangeInclusive};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use lanepipe_runtime::process::lock;
use lanepipe_runtime::profile::span;
use lanepipe_runtime::{Error, Result};

use crate::blit::Blit;
use crate::buffer::{Buffer, Keep};
use crate::capture::{Capture, capture};
use crate::clear::Clear;
use crate::device::Device;
use crate::draw::Draw;
use crate::executor::Ticket;
use crate::framebuffer::Framebuffer;
use crate::image::{Image, InUse, Region, generate_mipmaps_on};
use crate::memory::zeroed;
use crate::pass::Pass;
use crate::pipeline::Pipeline;

/// An upload to a busy image is copied aside up to this size. A larger one waits for the image.
const LARGEST_STAGED: usize = 8 << 20;

/// The commands of one context. Any call may report the failure of an earlier command.
pub struct Queue {
    device: Device,
    open: Option<OpenPass>,
    /// The first failure that has not been reported.
    failure: Arc<Mutex<Option<Error>>>,
}

/// The pass that is being recorded.
struct OpenPass {
    pass: Pass<'static>,
    images: Vec<InUse>,
    /// That of the last draw.
    pipeline: Option<Arc<Pipeline>>,
}

/// A point in the stream.
#[derive(Clone, Debug)]
pub struct Fence {
    device: Device,
    ticket: Ticket,
}

impl Fence {
    /// Whether all that came before it has run.
    pub fn is_done(&self) -> bool {
        self.wait(Duration::ZERO)
    }

    /// The same, after waiting for up to `limit`.
    pub fn wait(&self, limit: Duration) -> bool {
        self.device.executor().wait(self.ticket, limit, self.device.runtime().pool())
    }
}

impl Queue {
    /// An empty one.
    pub fn new(device: &Device) -> Self {
        Queue { device: device.clone(), open: None, failure: Arc::default() }
    }

    /// Draws into the pipeline's framebuffer.
    pub fn draw(&mut self, pipeline: &Arc<Pipeline>, draw: Draw<'static>) -> Result<()> {
        let last = self.open.as_ref().and_then(|open| open.pipeline.as_ref());
        if !last.is_some_and(|last| Arc::ptr_eq(last, pipeline)) {
            // Tiles run in any order, so only another pass is sure to see what this one draws.
            if pipeline.feeds_back() || last.is_some_and(|last| last.feeds_back()) {
                self.flush()?;
            }
            let open = self.open(&pipeline.framebuffer)?;
            open.images.extend(pipeline.images().map(InUse::new));
            open.pipeline = Some(pipeline.clone());
        }
        self.record(|pass| pass.draw(pipeline, draw))
    }

    /// Clears some of a framebuffer.
    pub fn clear(&mut self, framebuffer: &Framebuffer, clear: &Clear) -> Result<()> {
        if self.open.as_ref().and_then(|open| open.pipeline.as_ref()).is_some_and(|last| last.feeds_back()) {
            self.flush()?;
        }
        self.open(framebuffer)?;
        self.record(|pass| pass.clear(clear))
    }

    fn open(&mut self, framebuffer: &Framebuffer) -> Result<&mut OpenPass> {
        if self.open.as_ref().is_some_and(|open| open.pass.framebuffer() != framebuffer) {
            self.flush()?;
        }
        Ok(self.open.get_or_insert_with(|| {
            let images = framebuffer.targets().map(|(_, surface)| InUse::new(&surface.image)).collect();
            OpenPass { pass: Pass::new(framebuffer), images, pipeline: None }
        }))
    }

    fn record(&mut self, record: impl FnOnce(&mut Pass<'static>)) -> Result<()> {
        let pass = &mut self.open.as_mut().expect("a pass was opened").pass;
        span("recording", || record(pass));
        if pass.is_full(&self.device) { self.flush() } else { Ok(()) }
    }

    /// The captured outputs of each vertex of up to `most` primitives, now. Nothing is drawn.
    pub fn capture(&mut self, pipeline: &Arc<Pipeline>, draw: Draw<'static>, most: u64) -> Result<Vec<u32>> {
        Ok(self.run_geometry(pipeline, draw, Some(most))?.words)
    }

    /// How many primitives would be rasterized, now. Nothing is drawn.
    pub fn count_primitives(&mut self, pipeline: &Arc<Pipeline>, draw: Draw<'static>) -> Result<u64> {
        Ok(self.run_geometry(pipeline, draw, None)?.primitives)
    }

    fn run_geometry(&mut self, pipeline: &Arc<Pipeline>, draw: Draw<'static>, most: Option<u64>) -> Result<Capture> {
        if pipeline.program.vertices_sample && pipeline.images().any(Image::is_in_use) {
            self.finish()?;
        }
        capture(self.device.renderer(), pipeline, draw, most)
    }

    /// Copies between two surfaces.
    pub fn blit(&mut self, blit: Blit) -> Result<()> {
        let images = [blit.from.image.clone(), blit.to.image.clone()];
        self.transfer(&images.each_ref(), 0, move |device| blit.run(device.runtime().pool()))
    }

    /// Copies between regions of one size, in formats of one stride.
    pub fn copy_image(&mut self, from: &Image, source: Region, to: &Image, destination: Region) -> Result<()> {
        let (reader, writer) = (from.clone(), to.clone());
        self.transfer(&[from, to], 0, move |_| writer.copy(destination, &reader, source))
    }

    /// Makes each of `levels` but the first from the one before.
    pub fn generate_mipmaps(&mut self, image: &Image, levels: RangeInclusive<u32>) -> Result<()> {
        assert!(*levels.end() < image.levels());
        let own = image.clone();
        self.transfer(&[image], 0, move |device| generate_mipmaps_on(device.runtime().pool(), &own, levels))
    }

    /// Has each of [`Region::rows`] filled whole, now. The image changes once earlier commands are done with it.
    pub fn write_image(
        &mut self,
        image: &Image,
        region: Region,
        mut fill: impl FnMut(u32, u32, &mut [u8]),
    ) -> Result<()> {
        assert!(image.contains(region), "{region:?} is outside {image:?}");
        let (stride, [width, height, _]) = (image.format().stride(), region.size.map(|side| side as usize));
        let bytes = region.texels() * stride;
        if !image.is_in_use() || bytes > LARGEST_STAGED {
            self.wait_for(image)?;
            return span("uploads", || image.write(region, fill));
        }
        let row = move |y: u32, z: u32| {
            let start = (z as usize * height + y as usize) * width * stride;
            start..start + width * stride
        };
        let (mut staged, own) = (zeroed::<u32>(bytes.div_ceil(4))?, image.clone());
        for (y, z) in region.rows() {
            fill(y, z, &mut bytemuck::cast_slice_mut(&mut staged)[row(y, z)]);
        }
        self.transfer(&[image], bytes, move |_| {
            own.write(region, |y, z, to| to.copy_from_slice(&bytemuck::cast_slice(&staged)[row(y, z)]))
        })
    }

    /// Waits for the image, and shows each of [`Region::rows`]. Samples are resolved.
    pub fn read_image(&mut self, image: &Image, region: Region, show: impl FnMut(u32, u32, &[u8])) -> Result<()> {
        self.wait_for(image)?;
        span("reading pixels", || image.read(region, show));
        Ok(())
    }

    fn wait_for(&mut self, image: &Image) -> Result<()> {
        if image.is_in_use() { self.finish() } else { self.report() }
    }

    /// Some of a buffer, to change without changing what earlier draws see. The address holds until its next write.
    pub fn write_buffer<'b>(
        &mut self,
        buffer: &'b mut Buffer,
        range: Range<usize>,
        keep: Keep,
    ) -> Result<&'b mut [u8]> {
        if keep != Keep::Unsynchronized && buffer.is_read(&range) {
            let replaced = if keep == Keep::Nothing { range.clone() } else { 0..0 };
            if buffer.is_cheap_to_renew(&replaced) { buffer.renew(&replaced)? } else { self.finish()? }
        }
        Ok(buffer.open(range))
    }

    /// Starts all that is recorded. What other queues record later runs after it.
    pub fn flush(&mut self) -> Result<()> {
        self.close_pass();
        self.device.executor().start(self.device.runtime().pool());
        self.report()
    }

    /// Waits for all that is recorded here, or flushed anywhere.
    pub fn finish(&mut self) -> Result<()> {
        self.close_pass();
        self.drain();
        self.report()
    }

    /// Flushes, and marks this point.
    pub fn fence(&mut self) -> Result<Fence> {
        self.flush()?;
        Ok(Fence { device: self.device.clone(), ticket: self.device.executor().last_ticket() })
    }

    fn report(&self) -> Result<()> {
        lock(&self.failure).take().map_or(Ok(()), Err)
    }

    fn drain(&self) {
        let executor = self.device.executor();
        executor.finish(executor.last_ticket(), self.device.runtime().pool());
    }

    fn close_pass(&mut self) {
        if let Some(OpenPass { mut pass, images, .. }) = self.open.take() {
            self.submit(images, pass.bytes(), move |device| {
                span("preparing rounds", || pass.run_or_postpone(device, true))
            });
        }
    }

    /// Does `work` on some images: now if nothing else is waiting for them, and otherwise in its turn.
    fn transfer(
        &mut self,
        images: &[&Image],
        bytes: usize,
        work: impl FnOnce(&Device) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let work = |device: &Device| span("copies and mipmaps", || work(device));
        if !images.iter().any(|image| image.is_in_use()) {
            return work(&self.device);
        }
        self.close_pass();
        let held = images.iter().map(|image| image.allocation().1.min(LARGEST_STAGED)).sum::<usize>();
        self.submit(images.iter().copied().map(InUse::new).collect(), bytes + held, work);
        self.flush()
    }

    fn submit(&self, images: Vec<InUse>, bytes: usize, work: impl FnOnce(&Device) -> Result<()> + Send + 'static) {
        let (device, failure) = (self.device.clone(), self.failure.clone());
        let command = move || {
            // After a hang, the rest would most likely hang too, each for the length of the timeout.
            if matches!(*lock(&failure), Some(Error::TimedOut { .. })) {
                return;
            }
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&device)));
            if let Err(error) = outcome.unwrap_or_else(|_| Err(Error::Backend("a command panicked".into()))) {
                lock(&failure).get_or_insert(error);
            }
            drop(images);
        };
        if self.device.executor().submit(Box::new(command), bytes) {
            self.drain();
        }
    }
}

impl Drop for Queue {
    /// Other queues may share its images.
    fn drop(&mut self) {
        let _ = self.flush();
    }
}
