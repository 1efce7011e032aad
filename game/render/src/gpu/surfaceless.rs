//! Creates an OpenGL context with no display, through Mesa's surfaceless EGL platform.

#![allow(unsafe_code, reason = "loading a system library and its functions cannot be checked")]

use khronos_egl as egl;
use miniquad::GlContext;

/// The value of `EGL_PLATFORM_SURFACELESS_MESA`.
const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;

/// Creates a context and makes it current. Returns `None` if the system cannot provide one.
pub(super) fn create_context() -> Option<GlContext> {
    // SAFETY: this is the system's EGL, which has the functions that the standard gives it.
    let library = unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }.ok()?;
    // The library must never be unloaded, since miniquad keeps pointers into it.
    let egl = Box::leak(Box::new(library));
    // SAFETY: this platform takes no native display, and the list of attributes is terminated.
    let display = unsafe {
        egl.get_platform_display(PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])
    };
    let display = display.ok()?;
    egl.initialize(display).ok()?;
    egl.bind_api(egl::OPENGL_API).ok()?;
    let config_attributes =
        [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
    let config = egl.choose_first_config(display, &config_attributes).ok()??;
    let context = egl.create_context(display, config, None, &[egl::NONE]).ok()?;
    egl.make_current(display, None, None, Some(context)).ok()?;
    miniquad::gl::load_gl_funcs(|name| {
        // SAFETY: miniquad casts each pointer to the function's true type before it calls it.
        egl.get_proc_address(name).map(|function| unsafe {
            std::mem::transmute::<extern "system" fn(), unsafe extern "C" fn()>(function)
        })
    });
    Some(GlContext::new())
}
