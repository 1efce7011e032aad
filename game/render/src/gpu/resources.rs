//! The buffers and textures that hold a copy of a canvas on the GPU.

use std::ops::Deref;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use glam::{UVec2, uvec2};
use miniquad::{
    BufferId, BufferSource, BufferType, BufferUsage, FilterMode, RenderingBackend, TextureAccess,
    TextureId, TextureParams, TextureSource,
};
use passframe_media::{Image, Lut};

use crate::art::LUT_STEPS;
use crate::canvas::{Canvas, PALETTE_TEXTURE_SIZE, Vertex};
use crate::font::{Cell, FONT_ATLAS_SIZE};

const INITIAL_BUFFER_CAPACITY: usize = 1 << 16;

/// The vertex buffer and the index buffer, which grow to fit the largest frame.
pub(super) struct Buffers {
    pub(super) vertices: BufferId,
    pub(super) indices: BufferId,
    /// The number of elements that each buffer can hold.
    capacity: usize,
}

impl Buffers {
    pub(super) fn new(context: &mut dyn RenderingBackend) -> Buffers {
        Buffers::with_capacity(context, INITIAL_BUFFER_CAPACITY)
    }

    fn with_capacity(context: &mut dyn RenderingBackend, capacity: usize) -> Buffers {
        let mut create = |kind, source| context.new_buffer(kind, BufferUsage::Stream, source);
        Buffers {
            vertices: create(BufferType::VertexBuffer, BufferSource::empty::<Vertex>(capacity)),
            indices: create(BufferType::IndexBuffer, BufferSource::empty::<u32>(capacity)),
            capacity,
        }
    }

    pub(super) fn upload(&mut self, context: &mut dyn RenderingBackend, canvas: &Canvas) {
        // Every vertex is indexed at least once, so there are never more vertices than indices.
        if canvas.indices.len() > self.capacity {
            context.delete_buffer(self.vertices);
            context.delete_buffer(self.indices);
            *self = Buffers::with_capacity(context, canvas.indices.len().next_power_of_two());
        }
        context.buffer_update(self.vertices, BufferSource::slice(&canvas.vertices));
        context.buffer_update(self.indices, BufferSource::slice(&canvas.indices));
    }
}

/// The textures that the materials sample. Only the palettes are uploaded on every frame.
pub(super) struct Textures {
    pub(super) palettes: TextureId,
    pub(super) font_atlas: TextureId,
    pub(super) lut: TextureId,
    /// The texture of each of the current canvas's atlas pages.
    pub(super) sprite_pages: Vec<TextureId>,
    /// What each cell of the font's atlas holds.
    uploaded_cells: Vec<Option<Rc<Image>>>,
    uploaded_lut: Option<Arc<Lut>>,
    /// Each atlas page that has been drawn from, with its texture, for as long as the page exists.
    uploaded_pages: Vec<(Weak<Image>, TextureId)>,
}

impl Textures {
    pub(super) fn new(context: &mut dyn RenderingBackend) -> Textures {
        let mut create = |size, filter| {
            let params = texture_params(size, filter);
            context.new_texture(TextureAccess::Static, TextureSource::Empty, params)
        };
        Textures {
            palettes: create(UVec2::splat(PALETTE_TEXTURE_SIZE as u32), FilterMode::Nearest),
            font_atlas: create(FONT_ATLAS_SIZE, FilterMode::Linear),
            // The colour cube's square slices lie side by side.
            lut: create(uvec2(LUT_STEPS * LUT_STEPS, LUT_STEPS), FilterMode::Linear),
            sprite_pages: Vec::new(),
            uploaded_cells: Vec::new(),
            uploaded_lut: None,
            uploaded_pages: Vec::new(),
        }
    }

    pub(super) fn upload(&mut self, context: &mut dyn RenderingBackend, canvas: &Canvas) {
        let width = PALETTE_TEXTURE_SIZE as i32;
        let height = canvas.palettes.len() as i32;
        let bytes = canvas.palettes.as_flattened().as_flattened();
        context.texture_update_part(self.palettes, 0, 0, width, height, bytes);

        self.upload_font_cells(context, canvas.font.cell_images());
        if let Some(lut) = &canvas.lut
            && !is_uploaded(lut, &self.uploaded_lut)
        {
            self.uploaded_lut = Some(lut.clone());
            context.texture_update(self.lut, lut.image().pixels.as_flattened());
        }
        self.delete_dropped_pages(context);
        self.sprite_pages.clear();
        for page in &canvas.sprite_pages {
            let texture = self.page_texture(context, page);
            self.sprite_pages.push(texture);
        }
    }

    fn upload_font_cells(&mut self, context: &mut dyn RenderingBackend, images: &[Rc<Image>]) {
        self.uploaded_cells.resize(images.len(), None);
        for (index, (image, uploaded)) in images.iter().zip(&mut self.uploaded_cells).enumerate() {
            if !is_uploaded(image, uploaded) {
                *uploaded = Some(image.clone());
                let corner = Cell(index).corner().as_ivec2();
                let size = image.size.as_ivec2();
                let bytes = image.pixels.as_flattened();
                let texture = self.font_atlas;
                context.texture_update_part(texture, corner.x, corner.y, size.x, size.y, bytes);
            }
        }
    }

    fn delete_dropped_pages(&mut self, context: &mut dyn RenderingBackend) {
        let dropped = self.uploaded_pages.extract_if(.., |(page, _)| page.strong_count() == 0);
        for (_, texture) in dropped {
            context.delete_texture(texture);
        }
    }

    /// Returns an atlas page's texture, and first uploads it if it is new.
    fn page_texture(&mut self, context: &mut dyn RenderingBackend, page: &Arc<Image>) -> TextureId {
        let key = Arc::downgrade(page);
        let mut uploaded = self.uploaded_pages.iter();
        if let Some(&(_, texture)) = uploaded.find(|(uploaded, _)| uploaded.ptr_eq(&key)) {
            return texture;
        }
        let params = texture_params(page.size, FilterMode::Nearest);
        let texture = context.new_texture_from_data_and_format(page.pixels.as_flattened(), params);
        self.uploaded_pages.push((key, texture));
        texture
    }
}

/// Compares by identity, since the shared data never changes.
fn is_uploaded<Shared: Deref>(data: &Shared, uploaded: &Option<Shared>) -> bool {
    uploaded.as_ref().is_some_and(|uploaded| std::ptr::addr_eq(&**uploaded, &**data))
}

pub(super) fn texture_params(size: UVec2, filter: FilterMode) -> TextureParams {
    TextureParams {
        width: size.x,
        height: size.y,
        min_filter: filter,
        mag_filter: filter,
        ..TextureParams::default()
    }
}
