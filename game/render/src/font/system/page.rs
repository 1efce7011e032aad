//! The browser's fonts, drawn on a canvas that is never shown.

use glam::UVec2;
use web_sys::wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

fn create_context(size: UVec2, em_size: f32) -> Option<CanvasRenderingContext2d> {
    let element = web_sys::window()?.document()?.create_element("canvas").ok()?;
    let canvas: HtmlCanvasElement = element.dyn_into().ok()?;
    canvas.set_width(size.x);
    canvas.set_height(size.y);
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.dyn_into().ok()?;
    context.set_font(&format!("bold {em_size}px sans-serif"));
    Some(context)
}

pub(crate) fn measure(text: &str, em_size: f32) -> Option<f32> {
    Some(create_context(UVec2::ONE, em_size)?.measure_text(text).ok()?.width() as f32)
}

pub(crate) fn draw(text: &str, em_size: f32, size: UVec2, origin: UVec2) -> Vec<u8> {
    let rgba = draw_rgba(text, em_size, size, origin).unwrap_or_default();
    rgba.chunks_exact(4).map(|pixel| pixel[3]).collect()
}

fn draw_rgba(text: &str, em_size: f32, size: UVec2, origin: UVec2) -> Option<Vec<u8>> {
    let context = create_context(size, em_size)?;
    // This mark takes the direction from the text, so that punctuation goes at the proper end.
    let isolated = format!("\u{2068}{text}");
    context.fill_text(&isolated, origin.x.into(), origin.y.into()).ok()?;
    let image = context.get_image_data(0.0, 0.0, size.x.into(), size.y.into()).ok()?;
    Some(image.data().0)
}
