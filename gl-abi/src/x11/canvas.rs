//! A window or pixmap as the target of a surface.

use std::mem::zeroed;
use std::ptr::{null, null_mut};
use std::sync::{Arc, LazyLock};

use lanepipe_driver::Format;
use lanepipe_gl::{DrawableConfig, Result};
use x11_dl::xlib::{self, XID, XImage};
use x11_dl::xshm::{XShmSegmentInfo, Xext};

use super::connection::{Connection, Screen};
use super::pixels::Layout;
use crate::window::surface::{RowSink, Rows, Surface, Target};

static XEXT: LazyLock<Option<Xext>> = LazyLock::new(|| Xext::open().ok());

/// Memory that the server reads too.
struct Segment {
    connection: Arc<Connection>,
    info: Box<XShmSegmentInfo>,
    len: usize,
}

impl Segment {
    /// None if the server lacks the extension, or is on another machine.
    fn new(connection: &Arc<Connection>, len: usize) -> Option<Segment> {
        let xext = XEXT.as_ref()?;
        // SAFETY: the display is open, and the segment is mapped for as long as it is attached.
        unsafe {
            // The number of a segment means nothing to a server that is reached over the network.
            let is_local = |xlib: &xlib::Xlib, display| *(xlib.XDisplayString)(display) as u8 == b':';
            connection
                .with(|xlib, display| is_local(xlib, display) && (xext.XShmQueryExtension)(display) != 0)?
                .then_some(())?;
            let shmid = libc::shmget(libc::IPC_PRIVATE, len, 0o600);
            let address = libc::shmat(shmid, null(), 0);
            libc::shmctl(shmid, libc::IPC_RMID, null_mut());
            if address.addr() == usize::MAX {
                return None;
            }
            let info = Box::new(XShmSegmentInfo { shmseg: 0, shmid, shmaddr: address.cast(), readOnly: xlib::True });
            let mut segment = Segment { connection: connection.clone(), info, len };
            connection.checked(|_, display| (xext.XShmAttach)(display, &mut *segment.info)).map(|_| segment)
        }
    }

    fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: it is mapped, and the server only reads it.
        unsafe { std::slice::from_raw_parts_mut(self.info.shmaddr.cast(), self.len) }
    }
}

impl Drop for Segment {
    fn drop(&mut self) {
        // SAFETY: the display is open, and nothing else refers to the memory.
        unsafe {
            XEXT.as_ref()
                .and_then(|xext| self.connection.checked(|_, display| (xext.XShmDetach)(display, &mut *self.info)));
            libc::shmdt(self.info.shmaddr.cast());
        }
    }
}

/// Where a picture waits for the server.
enum Staging {
    Shared(Segment),
    Sent(Vec<u8>),
}

impl Staging {
    fn bytes(&mut self) -> &mut [u8] {
        match self {
            Staging::Shared(segment) => segment.bytes(),
            Staging::Sent(bytes) => bytes,
        }
    }
}

pub struct Canvas {
    connection: Arc<Connection>,
    id: XID,
    depth: i32,
    layout: Layout,
    is_pixmap: bool,
    staging: Staging,
}

// SAFETY: its pointers are to memory of its own.
unsafe impl Send for Canvas {}

/// The size and depth of a window or pixmap, if it exists.
fn geometry(connection: &Connection, id: XID) -> Option<([u32; 2], i32)> {
    let [mut width, mut height, mut depth] = [0; 3];
    // SAFETY: the display is open.
    connection.checked(|xlib, display| unsafe {
        (xlib.XGetGeometry)(display, id, &mut 0, &mut 0, &mut 0, &mut width, &mut height, &mut 0, &mut depth)
    })?;
    Some(([width, height], depth as i32))
}

impl Canvas {
    fn new(screen: &Screen, id: XID, is_pixmap: bool) -> Option<Canvas> {
        let (_, depth) = geometry(&screen.connection, id)?;
        let layout = Layout::of(screen.visuals().iter().find(|visual| visual.depth == depth)?);
        let is_window = Canvas::window_visual(&screen.connection, id).is_some();
        let (connection, staging) = (screen.connection.clone(), Staging::Sent(Vec::new()));
        (is_window != is_pixmap).then_some(Canvas { connection, id, depth, layout, is_pixmap, staging })
    }

    /// None unless it is a window whose depth can show a picture.
    pub fn window(screen: &Screen, id: XID) -> Option<Canvas> {
        Canvas::new(screen, id, false)
    }

    /// The same for a pixmap.
    pub fn pixmap(screen: &Screen, id: XID) -> Option<Canvas> {
        Canvas::new(screen, id, true)
    }

    /// The number of a window's screen and that of its visual, if it exists.
    pub fn window_visual(connection: &Connection, id: XID) -> Option<(i32, xlib::VisualID)> {
        // SAFETY: the display is open, and an unknown window leaves its visual null.
        connection.checked(|xlib, display| unsafe {
            let mut attributes = zeroed();
            (xlib.XGetWindowAttributes)(display, id, &mut attributes);
            let visual = attributes.visual.as_ref()?;
            Some(((xlib.XScreenNumberOfScreen)(attributes.screen), visual.visualid))
        })?
    }

    pub fn into_surface(self, buffers: DrawableConfig) -> Option<Arc<Surface>> {
        Surface::new(buffers, self.size()?, Some(Box::new(self))).inspect(|surface| surface.fetch())
    }
}

impl Target for Canvas {
    fn size(&self) -> Option<[u32; 2]> {
        geometry(&self.connection, self.id).map(|(size, _)| size)
    }

    fn show(&mut self, format: Format, [width, height]: [u32; 2], read: Rows) -> Result<()> {
        let stride = (width as usize * self.layout.bytes).next_multiple_of(4);
        let len = stride * height as usize;
        if self.staging.bytes().len() != len {
            self.staging =
                Segment::new(&self.connection, len).map_or_else(|| Staging::Sent(vec![0; len]), Staging::Shared);
        }
        // The server may still be reading the last picture.
        self.connection.checked(|_, _| ());
        let bytes = self.staging.bytes();
        read(&mut |y, row| self.layout.pack(format, row, &mut bytes[(height - 1 - y) as usize * stride..][..stride]))?;

        // SAFETY: the display is open, and the image describes the staging memory, which is neither changed nor
        // freed before the server has answered a later request.
        self.connection.post(|xlib, display| unsafe {
            let mut image = XImage {
                width: width as i32,
                height: height as i32,
                format: xlib::ZPixmap,
                data: self.staging.bytes().as_mut_ptr().cast(),
                byte_order: xlib::LSBFirst,
                bitmap_unit: 32,
                bitmap_pad: 32,
                depth: self.depth,
                bytes_per_line: stride as i32,
                bits_per_pixel: self.layout.bytes as i32 * 8,
                ..zeroed()
            };
            (xlib.XInitImage)(&mut image);
            let pen = (xlib.XCreateGC)(display, self.id, 0, null_mut());
            if let (Staging::Shared(segment), Some(xext)) = (&mut self.staging, XEXT.as_ref()) {
                image.obdata = (&raw mut *segment.info).cast();
                (xext.XShmPutImage)(display, self.id, pen, &mut image, 0, 0, 0, 0, width, height, xlib::False);
            } else {
                (xlib.XPutImage)(display, self.id, pen, &mut image, 0, 0, 0, 0, width, height);
            }
            (xlib.XFreeGC)(display, pen);
        });
        Ok(())
    }

    fn fetch(&mut self, format: Format, [width, height]: [u32; 2], sink: RowSink) {
        if !self.is_pixmap {
            return;
        }
        // SAFETY: the display is open, and an image has the size that was asked for.
        self.connection.checked(|xlib, display| unsafe {
            let image = (xlib.XGetImage)(display, self.id, 0, 0, width, height, !0, xlib::ZPixmap);
            if image.is_null() {
                return;
            }
            let mut row = vec![0; width as usize * format.stride()];
            for y in 0..height {
                for (x, texel) in (0..).zip(row.chunks_exact_mut(format.stride())) {
                    self.layout.unpack((xlib.XGetPixel)(image, x, (height - 1 - y) as i32) as u32, format, texel);
                }
                sink(y, &row);
            }
            (xlib.XDestroyImage)(image);
        });
    }
}
