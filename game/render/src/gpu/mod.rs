//! Renders a canvas with OpenGL, to the window or to an image.
//!
//! `pipelines` compiles the shaders, `resources` holds the buffers and textures, and `surfaceless`
//! makes a context with no window. A *grade* recolours the whole scene through a lookup table.

mod pipelines;
mod resources;
#[cfg(target_os = "linux")]
mod surfaceless;

use glam::{UVec2, Vec2};
use miniquad::{FilterMode, PassAction, RenderPass, RenderingBackend, UniformsSource};
use passframe_media::Image;
use passframe_runtime::Rect;
use pipelines::Pipelines;
use resources::{Buffers, Textures, texture_params};

use crate::canvas::{Batch, Canvas, Material};

/// An OpenGL context, with the resources that it needs to render canvases.
pub struct Gpu {
    context: Box<dyn RenderingBackend>,
    pipelines: Pipelines,
    buffers: Buffers,
    textures: Textures,
    /// The off-screen target that the scene is drawn to before it is graded.
    scene_target: Option<RenderTarget>,
}

#[derive(Clone, Copy)]
struct RenderTarget {
    pass: RenderPass,
    size: UVec2,
}

impl Gpu {
    /// Uses the context of the window, which must be open.
    pub fn for_window() -> Gpu {
        Gpu::new(miniquad::window::new_rendering_backend())
    }

    /// Creates a context that needs no display, if the system can. It can only [`Gpu::capture`].
    pub fn headless() -> Option<Gpu> {
        #[cfg(target_os = "linux")]
        return surfaceless::create_context().map(|context| Gpu::new(Box::new(context)));
        #[cfg(not(target_os = "linux"))]
        None
    }

    fn new(mut context: Box<dyn RenderingBackend>) -> Gpu {
        Gpu {
            textures: Textures::new(&mut *context),
            pipelines: Pipelines::new(&mut *context),
            buffers: Buffers::new(&mut *context),
            scene_target: None,
            context,
        }
    }

    /// Renders a canvas to the window, and ends the frame.
    pub fn present(&mut self, canvas: &Canvas) {
        self.present_with(canvas, |_| {});
    }

    /// Renders a canvas to the window, lets `draw_on_top` add to it, and ends the frame.
    pub fn present_with(
        &mut self,
        canvas: &Canvas,
        draw_on_top: impl FnOnce(&mut dyn RenderingBackend),
    ) {
        self.render(canvas, None);
        draw_on_top(&mut *self.context);
        self.context.commit_frame();
    }

    pub fn backend(&mut self) -> &mut dyn RenderingBackend {
        &mut *self.context
    }

    /// Renders a canvas to an image.
    pub fn capture(&mut self, canvas: &Canvas) -> Image {
        let size = canvas.size().as_uvec2();
        let pass = self.create_offscreen_pass(size);
        self.render(canvas, Some(pass));

        // OpenGL returns the rows from the bottom up.
        let mut flipped = Image::new(size, |_| [0; 4]);
        let texture = self.context.render_pass_texture(pass);
        self.context.texture_read_pixels(texture, flipped.pixels.as_flattened_mut());
        self.context.delete_render_pass(pass);
        Image::new(size, |pixel| flipped.get(pixel.with_y(size.y - 1 - pixel.y)))
    }

    fn create_offscreen_pass(&mut self, size: UVec2) -> RenderPass {
        let texture = self.context.new_render_texture(texture_params(size, FilterMode::Nearest));
        let depth_texture = None;
        self.context.new_render_pass(texture, depth_texture)
    }

    /// Renders a canvas to `target`, or to the window if that is `None`. If the canvas is graded, the
    /// batches before the grade go to the scene's target first, so that the grade can sample them.
    fn render(&mut self, canvas: &Canvas, target: Option<RenderPass>) {
        self.buffers.upload(&mut *self.context, canvas);
        self.textures.upload(&mut *self.context, canvas);
        let batches = &canvas.batches;
        match batches.iter().position(|batch| batch.material == Material::Grade) {
            Some(grade_index) => {
                let scene_pass = self.scene_pass(canvas.size().as_uvec2());
                self.draw_batches(canvas, &batches[..grade_index], Some(scene_pass));
                self.draw_batches(canvas, &batches[grade_index..], target);
            }
            None => self.draw_batches(canvas, batches, target),
        }
    }

    /// Returns the pass of the scene's target, which is created anew whenever its size changes.
    fn scene_pass(&mut self, size: UVec2) -> RenderPass {
        if let Some(target) = self.scene_target {
            if target.size == size {
                return target.pass;
            }
            self.context.delete_render_pass(target.pass);
        }
        let pass = self.create_offscreen_pass(size);
        self.scene_target = Some(RenderTarget { pass, size });
        pass
    }

    fn draw_batches(&mut self, canvas: &Canvas, batches: &[Batch], target: Option<RenderPass>) {
        self.context.begin_pass(target, PassAction::clear_color(0.0, 0.0, 0.0, 1.0));
        for batch in batches {
            self.apply_material(batch.material);
            self.apply_clip(batch.clip, canvas.size());
            let page_size = match batch.material {
                Material::Sprite { page } => canvas.sprite_pages[page].size.as_vec2(),
                _ => Vec2::ZERO,
            };
            self.context.apply_uniforms(UniformsSource::table(&[canvas.size(), page_size]));
            let instance_count = 1;
            self.context.draw(
                batch.indices.start as i32,
                batch.indices.len() as i32,
                instance_count,
            );
        }
        self.context.end_render_pass();
    }

    /// Binds a material's pipeline, the buffers, and the shader's `image` and `lookup_table`.
    fn apply_material(&mut self, material: Material) {
        let Gpu { context, pipelines, buffers, textures, scene_target } = self;
        let (pipeline, images) = match material {
            Material::Shape => (&pipelines.shape, [textures.palettes; 2]),
            Material::Sprite { page } => {
                (&pipelines.sprite, [textures.sprite_pages[page], textures.palettes])
            }
            Material::Text => (&pipelines.text, [textures.font_atlas, textures.palettes]),
            Material::Grade => {
                let scene = scene_target.expect("the scene is rendered before it is graded");
                (&pipelines.grade, [context.render_pass_texture(scene.pass), textures.lut])
            }
        };
        context.apply_pipeline(pipeline);
        context.apply_bindings_from_slice(&[buffers.vertices], buffers.indices, &images);
    }

    fn apply_clip(&mut self, clip: Option<Rect>, window_size: Vec2) {
        let clip = clip.unwrap_or(Rect { min: Vec2::ZERO, max: window_size });
        let min = clip.min.clamp(Vec2::ZERO, window_size).round();
        let max = clip.max.clamp(Vec2::ZERO, window_size).round();
        // OpenGL measures the scissor rectangle from the bottom left of the window.
        let corner = min.with_y(window_size.y - max.y).as_ivec2();
        let size = (max - min).as_ivec2();
        self.context.apply_scissor_rect(corner.x, corner.y, size.x, size.y);
    }
}
