//! An OpenGL driver, through a surfaceless EGL that is loaded at run time.
#![allow(unsafe_code, reason = "EGL is a C interface")]

use std::ops::Deref;
use std::path::{self, Path};

use anyhow::{Context as _, Result, ensure};
use khronos_egl as egl;

use crate::gl::Gl;

type Egl = egl::DynamicInstance<egl::EGL1_5>;

const PLATFORM_SURFACELESS: egl::Enum = 0x31dd;

/// Sets the variables that both drivers read as they start.
///
/// # Safety
/// No other thread uses the environment.
pub unsafe fn configure(threads: usize, backend: &str, cpu: Option<&str>) {
    let threads = threads.to_string();
    let variables = [
        ("LANEPIPE_THREADS", threads.as_str()),
        ("LANEPIPE_BACKEND", backend),
        ("LIBGL_ALWAYS_SOFTWARE", "1"),
        ("GALLIUM_DRIVER", "llvmpipe"),
        ("LP_NUM_THREADS", &threads),
        ("MESA_SHADER_CACHE_DISABLE", "true"),
        ("MESA_DEBUG", "silent"),
        // As lenient as browsers are.
        ("glsl_zero_init", "true"),
        ("allow_glsl_relaxed_es", "true"),
    ];
    for (name, value) in variables.into_iter().chain(cpu.map(|cpu| ("LANEPIPE_CPU", cpu))) {
        // SAFETY: the caller's promise.
        unsafe { std::env::set_var(name, value) };
    }
}

pub struct Driver {
    egl: Egl,
    display: egl::Display,
    description: String,
}

/// A current context of its own for one job, so that no state or cached code carries over.
pub struct Context<'a> {
    driver: &'a Driver,
    handle: egl::Context,
    gl: Gl,
}

impl Driver {
    /// The system's.
    pub fn llvmpipe() -> Result<Self> {
        // SAFETY: the system's libEGL follows the standard.
        let egl = unsafe { Egl::load_required() }.map_err(Into::into);
        egl.and_then(|egl| Driver::start(egl, "llvmpipe"))
            .context("cannot start Mesa; on Debian, install libegl1, libegl-mesa0 and libgl1-mesa-dri")
    }

    /// Its library has EGL's functions too. They are loaded beside the system's, and hide none of those.
    pub fn lanepipe(library: &Path) -> Result<Self> {
        // SAFETY: the user vouches for the library. A bare name would be searched for.
        let egl = unsafe { Egl::load_required_from_filename(path::absolute(library)?) }.map_err(Into::into);
        egl.and_then(|egl| Driver::start(egl, "lanepipe"))
            .with_context(|| format!("cannot start the driver {}; --driver names another", library.display()))
    }

    fn start(egl: Egl, renderer: &str) -> Result<Self> {
        // SAFETY: this platform takes no native display.
        let display =
            unsafe { egl.get_platform_display(PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]) }?;
        egl.initialize(display)?;
        // Desktop OpenGL also takes ES shaders, and some builds of Mesa have no ES.
        egl.bind_api(egl::OPENGL_API)?;

        let driver = Driver { egl, display, description: String::new() };
        let names = driver.context()?.renderer_and_version();
        ensure!(names[0].contains(renderer), "EGL gave {} instead of {renderer}", names[0]);
        Ok(Driver { description: names.join(", "), ..driver })
    }

    /// Its name and version.
    pub fn describe(&self) -> &str {
        &self.description
    }

    /// A core context of OpenGL 3.3. Only one may live at a time.
    pub fn context(&self) -> Result<Context<'_>> {
        let (egl, display) = (&self.egl, self.display);
        let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = egl.choose_first_config(display, &wanted)?.context("the driver offers no OpenGL")?;
        let version = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, 3, egl::NONE];
        let handle = egl.create_context(display, config, None, &version)?;
        egl.make_current(display, None, None, Some(handle))?;
        let address = |name: &str| egl.get_proc_address(name).map_or(std::ptr::null(), |function| function as *const _);
        // SAFETY: the addresses are EGL's, for a context that stays current until it is dropped.
        let gl = unsafe { Gl::new(glow::Context::from_loader_function(address)) }?;
        Ok(Context { driver: self, handle, gl })
    }
}

impl Deref for Context<'_> {
    type Target = Gl;

    fn deref(&self) -> &Gl {
        &self.gl
    }
}

impl Drop for Context<'_> {
    fn drop(&mut self) {
        let Driver { egl, display, .. } = self.driver;
        egl.make_current(*display, None, None, None).expect("the display is initialised");
        egl.destroy_context(*display, self.handle).expect("the context exists");
    }
}
