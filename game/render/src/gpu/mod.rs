//! Sending a canvas to the window, or to an image.

#[cfg(target_os = "linux")]
mod surfaceless;

use std::rc::Rc;

use glam::{UVec2, Vec2, uvec2};
use miniquad::*;
use passframe_media::{Image, Lut};
use passframe_runtime::Rect;

use super::art::Art;
use super::canvas::{Batch, Canvas, Material, PALETTE, Vertex};
use super::font::SHEET;

/// In the order of [`Material`].
const SHADERS: [&str; 4] = [
    include_str!("shape.glsl"),
    include_str!("sprite.glsl"),
    include_str!("letter.glsl"),
    include_str!("grade.glsl"),
];

pub struct Gpu {
    context: Box<dyn RenderingBackend>,
    pipelines: [Pipeline; 4],
    buffers: Buffers,
    palettes: TextureId,
    /// With how many letters the font had made when it was filled.
    letters: (TextureId, usize),
    lut: (TextureId, Option<Rc<Lut>>),
    pages: (Vec<TextureId>, Option<Rc<Art>>),
    /// The scene before it is graded.
    scene: Option<(RenderPass, UVec2)>,
}

struct Buffers {
    vertices: BufferId,
    indices: BufferId,
    /// How many of each they hold.
    room: usize,
}

impl Buffers {
    fn new(context: &mut dyn RenderingBackend, room: usize) -> Buffers {
        let mut buffer = |kind, source| context.new_buffer(kind, BufferUsage::Stream, source);
        let vertices = buffer(BufferType::VertexBuffer, BufferSource::empty::<Vertex>(room));
        Buffers {
            vertices,
            indices: buffer(BufferType::IndexBuffer, BufferSource::empty::<u32>(room)),
            room,
        }
    }
}

fn pipeline(context: &mut dyn RenderingBackend, shader: &str) -> Pipeline {
    let fragment = [include_str!("common.glsl"), shader].concat();
    let source = ShaderSource::Glsl { vertex: include_str!("vertex.glsl"), fragment: &fragment };
    let uniforms =
        UniformBlockLayout { uniforms: vec![UniformDesc::new("size", UniformType::Float2)] };
    let shader = context
        .new_shader(source, ShaderMeta { images: vec!["image".into(), "table".into()], uniforms });
    let shader =
        shader.unwrap_or_else(|error| panic!("the graphics driver refused a shader: {error}"));
    let attributes = [
        VertexAttribute::new("position", VertexFormat::Float2),
        VertexAttribute::new("place", VertexFormat::Float2),
        VertexAttribute::new("color", VertexFormat::Byte4),
        VertexAttribute::new("overlay", VertexFormat::Byte4),
        VertexAttribute::new("extra", VertexFormat::Float3),
    ];
    let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
    let color_blend = Some(BlendState::new(Equation::Add, BlendFactor::One, behind));
    let params = PipelineParams { color_blend, ..PipelineParams::default() };
    context.new_pipeline(&[BufferLayout::default()], &attributes, shader, params)
}

fn params(size: UVec2, filter: FilterMode) -> TextureParams {
    TextureParams {
        width: size.x,
        height: size.y,
        min_filter: filter,
        mag_filter: filter,
        ..<_>::default()
    }
}

impl Gpu {
    /// The window must be open.
    pub fn in_window() -> Gpu {
        Gpu::new(window::new_rendering_backend())
    }

    /// One that needs no display, where the system has that. It can only [`Gpu::capture`].
    pub fn headless() -> Option<Gpu> {
        #[cfg(target_os = "linux")]
        return surfaceless::context().map(|context| Gpu::new(Box::new(context)));
        #[cfg(not(target_os = "linux"))]
        None
    }

    fn new(mut context: Box<dyn RenderingBackend>) -> Gpu {
        let mut texture = |size, filter| {
            context.new_texture(TextureAccess::Static, TextureSource::Empty, params(size, filter))
        };
        Gpu {
            palettes: texture(UVec2::splat(PALETTE as u32), FilterMode::Nearest),
            letters: (texture(SHEET, FilterMode::Linear), 0),
            lut: (texture(uvec2(1024, 32), FilterMode::Linear), None),
            pages: (Vec::new(), None),
            scene: None,
            pipelines: SHADERS.map(|shader| pipeline(&mut *context, shader)),
            buffers: Buffers::new(&mut *context, 1 << 16),
            context,
        }
    }

    pub fn present(&mut self, canvas: &Canvas) {
        self.present_with(canvas, |_| {});
    }

    /// `over` draws on top of the canvas.
    pub fn present_with(&mut self, canvas: &Canvas, over: impl FnOnce(&mut dyn RenderingBackend)) {
        self.draw(canvas, None);
        over(&mut *self.context);
        self.context.commit_frame();
    }

    pub fn backend(&mut self) -> &mut dyn RenderingBackend {
        &mut *self.context
    }

    pub fn capture(&mut self, canvas: &Canvas) -> Image {
        let size = canvas.size().as_uvec2();
        let (pass, mut upturned) = (self.target(size), Image::new(size, |_| [0; 4]));
        self.draw(canvas, Some(pass));
        let texture = self.context.render_pass_texture(pass);
        self.context.texture_read_pixels(texture, upturned.pixels.as_flattened_mut());
        self.context.delete_render_pass(pass);
        Image::new(size, |at| upturned.get(at.with_y(size.y - 1 - at.y)))
    }

    fn target(&mut self, size: UVec2) -> RenderPass {
        let texture = self.context.new_render_texture(params(size, FilterMode::Nearest));
        self.context.new_render_pass(texture, None)
    }

    /// What comes before the grade is the scene, which is drawn apart.
    fn draw(&mut self, canvas: &Canvas, target: Option<RenderPass>) {
        self.upload(canvas);
        let graded = canvas.batches.iter().position(|batch| batch.material == Material::Grade);
        let (scene, rest) = canvas.batches.split_at(graded.unwrap_or(0));
        let size = canvas.size().as_uvec2();
        if graded.is_some() {
            if let Some((old, _)) = self.scene.take_if(|scene| scene.1 != size) {
                self.context.delete_render_pass(old);
            }
            let pass = self.scene.map_or_else(|| self.target(size), |scene| scene.0);
            self.scene = Some((pass, size));
            self.pass(canvas, scene, Some(pass));
        }
        self.pass(canvas, rest, target);
    }

    fn pass(&mut self, canvas: &Canvas, batches: &[Batch], target: Option<RenderPass>) {
        let scene =
            self.scene.map_or(self.palettes, |scene| self.context.render_pass_texture(scene.0));
        self.context.begin_pass(target, PassAction::clear_color(0.0, 0.0, 0.0, 1.0));
        for Batch { material, indices, clip } in batches {
            let (pipeline, images) = match *material {
                Material::Shape => (0, [self.palettes; 2]),
                Material::Sprite { page } => (1, [self.pages.0[page], self.palettes]),
                Material::Letter => (2, [self.letters.0, self.palettes]),
                Material::Grade => (3, [scene, self.lut.0]),
            };
            self.context.apply_pipeline(&self.pipelines[pipeline]);
            self.context.apply_bindings_from_slice(
                &[self.buffers.vertices],
                self.buffers.indices,
                &images,
            );
            let Rect { min, max } = clip.unwrap_or(Rect { min: Vec2::ZERO, max: canvas.size() });
            let [min, max] = [min, max].map(|at| at.clamp(Vec2::ZERO, canvas.size()).round());
            let [corner, size] =
                [min.with_y(canvas.size().y - max.y), max - min].map(|it| it.as_ivec2());
            self.context.apply_scissor_rect(corner.x, corner.y, size.x, size.y);
            self.context.apply_uniforms(UniformsSource::table(&canvas.size().to_array()));
            self.context.draw(indices.start as i32, indices.len() as i32, 1);
        }
        self.context.end_render_pass();
    }

    fn upload(&mut self, canvas: &Canvas) {
        let context = &mut *self.context;
        // Every vertex has an index, so the indices are the more.
        if canvas.indices.len() > self.buffers.room {
            context.delete_buffer(self.buffers.vertices);
            context.delete_buffer(self.buffers.indices);
            self.buffers = Buffers::new(context, canvas.indices.len().next_power_of_two());
        }
        context.buffer_update(self.buffers.vertices, BufferSource::slice(&canvas.vertices));
        context.buffer_update(self.buffers.indices, BufferSource::slice(&canvas.indices));

        let (rows, colors) =
            (canvas.palettes.len() as i32, canvas.palettes.as_flattened().as_flattened());
        context.texture_update_part(self.palettes, 0, 0, PALETTE as i32, rows, colors);
        if self.letters.1 != canvas.font.made() {
            self.letters.1 = canvas.font.made();
            context.texture_update(self.letters.0, canvas.font.sheet().pixels.as_flattened());
        }
        if let Some(lut) = replace_other(&mut self.lut.1, &canvas.lut) {
            context.texture_update(self.lut.0, lut.image().pixels.as_flattened());
        }
        if let Some(art) = replace_other(&mut self.pages.1, &canvas.art) {
            self.pages.0.drain(..).for_each(|page| context.delete_texture(page));
            self.pages.0.extend(art.atlas.pages().map(|page| {
                let params = params(page.size, FilterMode::Nearest);
                context.new_texture_from_data_and_format(page.pixels.as_flattened(), params)
            }));
        }
    }
}

/// Gives `wanted` if it is not the very one that was `held`.
fn replace_other<'a, T>(held: &mut Option<Rc<T>>, wanted: &'a Option<Rc<T>>) -> Option<&'a T> {
    let new =
        wanted.as_ref().filter(|new| held.as_ref().is_none_or(|old| !Rc::ptr_eq(old, new)))?;
    *held = Some(new.clone());
    Some(new)
}
