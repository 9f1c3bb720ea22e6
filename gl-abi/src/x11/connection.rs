//! A program's connection to an X server.

use std::cell::Cell;
use std::ffi::{c_int, c_ulong};
use std::mem::zeroed;
use std::ops::Range;
use std::ptr::null;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use x11_dl::xlib::{self, XErrorEvent, XExtCodes, XVisualInfo, Xlib};

use crate::boundary::contained;
use crate::window::handles::{self, Handle};
use crate::window::lock;

static XLIB: LazyLock<Option<Xlib>> = LazyLock::new(|| Xlib::open().ok());

/// A native display, which on X11 is Xlib's. Only C makes one.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Display(*mut xlib::Display);

impl Display {
    /// It owns whatever must go when the display is closed.
    pub fn handle(self) -> Handle {
        self.0.addr()
    }

    /// For `eglGetDisplay`, which is not told. Wayland's and GBM's displays start with an address in their library.
    pub fn may_be_xlib(self) -> bool {
        // SAFETY: the word is only read if it is aligned and its page is mapped.
        unsafe {
            let page = self.handle() & !(libc::sysconf(libc::_SC_PAGESIZE) as usize - 1);
            let first_word = self.0.cast::<*const libc::c_void>();
            !libc::dlopen(c"libX11.so.6".as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD).is_null()
                && first_word.is_aligned()
                && libc::mincore(self.0.with_addr(page).cast(), 1, &mut 0) == 0
                && libc::dladdr(first_word.read(), &mut zeroed()) == 0
        }
    }
}

pub struct Connection {
    xlib: &'static Xlib,
    display: Display,
    is_open: AtomicBool,
    /// Whether it is ours, so that the program's requests do not queue behind those on it.
    is_private: AtomicBool,
    /// The numbers of our requests that nobody waits for. Their errors are none of the program's business either.
    posted: Mutex<Vec<Range<c_ulong>>>,
    /// What [`filter_error`] has taken the place of.
    earlier_filters: [ErrorFilter; POSTED_ERRORS.len()],
}

// SAFETY: a program that uses a display on several threads has Xlib lock it.
unsafe impl Send for Connection {}
// SAFETY: as above.
unsafe impl Sync for Connection {}

/// Catches the errors of our own requests, which are none of the program's business.
#[derive(Clone, Copy)]
struct Trap {
    first_request: u16,
    has_failed: bool,
}

thread_local! {
    static TRAP: Cell<Option<Trap>> = const { Cell::new(None) };
}

unsafe extern "C" fn on_error(
    _: *mut xlib::Display,
    error: *mut xlib::xError,
    _: *mut XExtCodes,
    status: *mut c_int,
) -> c_int {
    // SAFETY: the protocol has the request's number in bytes 2 and 3 of an error.
    let request = unsafe { error.cast::<u16>().add(1).read() };
    let Some(trap) = TRAP.get().filter(|trap| request.wrapping_sub(trap.first_request).cast_signed() >= 0) else {
        return xlib::False;
    };
    TRAP.set(Some(Trap { has_failed: true, ..trap }));
    // SAFETY: Xlib passes a place for what the failed call returns.
    unsafe { status.write(0) };
    xlib::True
}

/// What a posted request fails with once its window has gone.
const POSTED_ERRORS: [u8; 2] = [xlib::BadDrawable, xlib::BadGC];

type ErrorFilter = Option<unsafe extern "C" fn(*mut xlib::Display, *mut XErrorEvent, *mut xlib::xError) -> c_int>;

/// Tells whether the program is to see one of [`POSTED_ERRORS`]. Xlib asks `on_error` only while it waits for a reply.
unsafe extern "C" fn filter_error(
    display: *mut xlib::Display,
    event: *mut XErrorEvent,
    wire: *mut xlib::xError,
) -> c_int {
    let Some(connection) = Connection::known(display.addr()) else { return xlib::True };
    // SAFETY: Xlib passes the error that it is about to report.
    let XErrorEvent { serial, error_code, .. } = unsafe { event.read() };
    if lock(&connection.posted).iter().any(|numbers| numbers.contains(&serial)) {
        return xlib::False;
    }
    let earlier = POSTED_ERRORS.into_iter().zip(connection.earlier_filters).find(|&(code, _)| code == error_code);
    // SAFETY: that filter was there for these very arguments.
    earlier.and_then(|(_, filter)| filter).map_or(xlib::True, |filter| unsafe { filter(display, event, wire) })
}

unsafe extern "C" fn on_close(display: *mut xlib::Display, _: *mut XExtCodes) -> c_int {
    contained(|| {
        Connection::known(display.addr()).inspect(|connection| connection.is_open.store(false, Ordering::Release));
        handles::remove_all(display.addr());
    });
    0
}

impl Connection {
    /// A new one to the server that `DISPLAY` names.
    pub fn open() -> Option<Arc<Connection>> {
        // SAFETY: null is the default name.
        Connection::of(Display(unsafe { (XLIB.as_ref()?.XOpenDisplay)(null()) }))
            .inspect(|connection| connection.is_private.store(true, Ordering::Release))
    }

    /// That of a display which `of` has seen, until it is closed.
    pub fn known(display: Handle) -> Option<Arc<Connection>> {
        handles::get(display, 0)
    }

    pub fn of(display: Display) -> Option<Arc<Connection>> {
        static ADOPTING: Mutex<()> = Mutex::new(());
        let xlib = XLIB.as_ref().filter(|_| !display.0.is_null())?;
        let _alone = lock(&ADOPTING);
        Connection::known(display.handle()).or_else(|| {
            // SAFETY: the program passes an open display, and this library is never unloaded.
            let earlier_filters = unsafe {
                let extension = (xlib.XAddExtension)(display.0).as_ref()?.extension;
                (xlib.XESetError)(display.0, extension, Some(on_error));
                (xlib.XESetCloseDisplay)(display.0, extension, Some(on_close));
                POSTED_ERRORS.map(|code| (xlib.XESetWireToError)(display.0, code.into(), Some(filter_error)))
            };
            Some(handles::add_as(
                display.handle(),
                0,
                Connection {
                    xlib,
                    display,
                    is_open: true.into(),
                    is_private: false.into(),
                    posted: Mutex::default(),
                    earlier_filters,
                },
            ))
        })
    }

    pub fn handle(&self) -> Handle {
        self.display.handle()
    }

    /// Gives Xlib and the display to `calls`, if it is still open.
    pub fn with<T>(&self, calls: impl FnOnce(&Xlib, *mut xlib::Display) -> T) -> Option<T> {
        self.is_open.load(Ordering::Acquire).then(|| calls(self.xlib, self.display.0))
    }

    /// The same, but it waits for the server, and gives nothing if a request fails.
    pub fn checked<T>(&self, requests: impl FnOnce(&Xlib, *mut xlib::Display) -> T) -> Option<T> {
        // SAFETY: the display is open.
        self.with(|xlib, display| unsafe {
            (xlib.XLockDisplay)(display);
            let outer =
                TRAP.replace(Some(Trap { first_request: (xlib.XNextRequest)(display) as u16, has_failed: false }));
            let result = requests(xlib, display);
            if (xlib.XLastKnownRequestProcessed)(display) + 1 != (xlib.XNextRequest)(display) {
                (xlib.XSync)(display, xlib::False);
            }
            (xlib.XUnlockDisplay)(display);
            TRAP.replace(outer).filter(|trap| !trap.has_failed).map(|_| result)
        })?
    }

    /// Sends some requests, which may fail. It waits for the server only if the program could overtake them.
    pub fn post(&self, requests: impl FnOnce(&Xlib, *mut xlib::Display)) {
        if self.is_private.load(Ordering::Acquire) {
            self.checked(requests);
            return;
        }
        // SAFETY: the display is open.
        self.with(|xlib, display| unsafe {
            (xlib.XLockDisplay)(display);
            let (answered, first) = ((xlib.XLastKnownRequestProcessed)(display), (xlib.XNextRequest)(display));
            lock(&self.posted).retain(|numbers| numbers.end > answered);
            // An error may arrive while the later ones are being made.
            lock(&self.posted).push(first..c_ulong::MAX);
            requests(xlib, display);
            lock(&self.posted).last_mut().expect("it was pushed").end = (xlib.XNextRequest)(display);
            (xlib.XFlush)(display);
            (xlib.XUnlockDisplay)(display);
        });
    }

    /// A screen by its number, or the default one.
    pub fn screen(self: Arc<Self>, number: Option<i32>) -> Option<Screen> {
        // SAFETY: the display is open.
        let (usual, count) =
            self.with(|xlib, display| unsafe { ((xlib.XDefaultScreen)(display), (xlib.XScreenCount)(display)) })?;
        let number = number.unwrap_or(usual);
        (0..count).contains(&number).then_some(Screen { connection: self, number })
    }
}

pub struct Screen {
    pub connection: Arc<Connection>,
    pub number: i32,
}

impl Screen {
    /// The visuals that can show a picture. The default one is first, and then the others of its depth.
    pub fn visuals(&self) -> Vec<XVisualInfo> {
        // SAFETY: the display is open and has this screen, and Xlib returns `count` visuals or null.
        let found = self.connection.with(|xlib, display| unsafe {
            let mut template = XVisualInfo { screen: self.number, class: xlib::TrueColor, ..zeroed() };
            let mut count = 0;
            let list = (xlib.XGetVisualInfo)(
                display,
                xlib::VisualScreenMask | xlib::VisualClassMask,
                &mut template,
                &mut count,
            );
            let mut visuals: Vec<_> = (0..count as usize).map(|index| list.add(index).read()).collect();
            (xlib.XFree)(list.cast());
            let (usual, depth) =
                ((xlib.XDefaultVisual)(display, self.number), (xlib.XDefaultDepth)(display, self.number));
            visuals.retain(|visual| visual.depth > 8);
            visuals.sort_by_key(|visual| (visual.visual != usual, visual.depth != depth));
            visuals
        });
        found.unwrap_or_default()
    }
}
