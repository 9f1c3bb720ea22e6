//! A default framebuffer, and where its pictures go.

use std::sync::{Arc, Mutex};

use lanepipe_driver::Format;
use lanepipe_gl::{Context, Drawable, DrawableConfig, Result};

use super::config::LONGEST_SIDE;
use super::context::stand_in;
use super::lock;
use crate::current;

/// Takes the rows of a picture, each with its number from the bottom.
pub type RowSink<'a> = &'a mut dyn FnMut(u32, &[u8]);

/// Gives them.
pub type Rows<'a> = &'a mut dyn FnMut(RowSink) -> Result<()>;

/// A window, a pixmap or the program's memory.
pub trait Target: Send {
    /// Its size now, if that can change.
    fn size(&self) -> Option<[u32; 2]>;
    /// Shows a picture, whose rows `read` gives.
    fn show(&mut self, format: Format, size: [u32; 2], read: Rows) -> Result<()>;
    /// Gives the rows that others have drawn in it, if it keeps them.
    fn fetch(&mut self, format: Format, size: [u32; 2], sink: RowSink);
}

pub struct Surface {
    pub drawable: Drawable,
    /// A pbuffer has none.
    target: Option<Mutex<Box<dyn Target>>>,
}

/// Runs `work` on the thread's context or, if it has none, on one made for the purpose.
fn with_any_context(mut work: impl FnMut(&mut Context) -> Result<()>) {
    let mut reported = |context: &mut Context| Some(context.call(&current::function("the window system"), &mut work));
    current::enter(&mut reported).or_else(|| reported(&mut stand_in(Arc::default())?));
}

impl Surface {
    /// None if it is too large, or there is not enough memory.
    pub fn new(buffers: DrawableConfig, size: [u32; 2], target: Option<Box<dyn Target>>) -> Option<Arc<Surface>> {
        let drawable =
            size.iter().all(|&side| side <= LONGEST_SIDE as u32).then(|| Drawable::new(buffers, size))?.ok()?;
        Some(Arc::new(Surface { drawable, target: target.map(Mutex::new) }))
    }

    pub fn has_back_buffer(&self) -> bool {
        self.drawable.config().double_buffered
    }

    /// Makes the buffers as large as the window now is.
    pub fn follow_size(&self) {
        // The lock also keeps the size from changing while another thread shows the picture.
        let Some(target) = self.target.as_ref().map(lock) else { return };
        self.resize(target.size());
    }

    fn resize(&self, size: Option<[u32; 2]>) {
        let size = size.map(|size| size.map(|side| side.min(LONGEST_SIDE as u32)));
        if let Some(size) = size.filter(|&size| size != self.drawable.size()) {
            with_any_context(|context| context.resize_drawable(&self.drawable, size));
        }
    }

    /// Makes the back buffer the front one, and shows it.
    pub fn swap(&self) {
        let read = |context: &mut Context, sink: RowSink| context.swap(&self.drawable, sink);
        let Some(mut target) = self.target.as_ref().map(lock) else { return self.show(read) };
        // Asking for the size waits for the server to show the last picture, so this one is drawn meanwhile.
        with_any_context(Context::flush);
        let size = target.size();
        self.show_on(&mut **target, read);
        self.resize(size);
    }

    /// Shows the front buffer, if anything has been drawn there.
    pub fn flush(&self) {
        if self.target.is_some() && self.drawable.take_front_change() {
            self.show(|context, sink| context.read_front(&self.drawable, sink));
        }
    }

    fn show(&self, read: impl Fn(&mut Context, RowSink) -> Result<()>) {
        match &self.target {
            Some(target) => self.show_on(&mut **lock(target), read),
            None => with_any_context(|context| read(context, &mut |_, _| ())),
        }
    }

    fn show_on(&self, target: &mut dyn Target, read: impl Fn(&mut Context, RowSink) -> Result<()>) {
        let (format, size) = (self.drawable.config().color, self.drawable.size());
        with_any_context(|context| target.show(format, size, &mut |sink| read(context, sink)));
    }

    /// Shows the buffer that is drawn in on another target.
    pub fn copy_to(&self, target: &mut dyn Target) {
        self.show_on(target, |context, sink| context.read_back(&self.drawable, sink));
    }

    pub fn read_depth(&self, sink: RowSink) {
        with_any_context(|context| context.read_depth(&self.drawable, &mut *sink));
    }

    /// Brings what others have drawn in the target into the front buffer.
    pub fn fetch(&self) {
        let Some(target) = &self.target else { return };
        lock(target).fetch(self.drawable.config().color, self.drawable.size(), &mut |y, row| {
            with_any_context(|context| context.write_front(&self.drawable, y, row));
        });
    }
}
