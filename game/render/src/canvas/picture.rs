//! Keeping a finished frame, to show it again without the world that it was drawn from.

use std::sync::Arc;

use glam::Vec2;
use passframe_media::{Image, Lut};

use super::{Batch, Canvas, PALETTE_TEXTURE_SIZE, Vertex};

/// A copy of all that a canvas held. Its text refers to that canvas's font, so it suits no other.
pub struct Picture {
    size: Vec2,
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    batches: Vec<Batch>,
    palettes: Vec<[[u8; 4]; PALETTE_TEXTURE_SIZE]>,
    sprite_pages: Vec<Arc<Image>>,
    lut: Option<Arc<Lut>>,
}

impl Picture {
    /// Returns the size of the window that the picture was drawn for, in pixels.
    pub fn size(&self) -> Vec2 {
        self.size
    }
}

impl Canvas {
    pub fn save_picture(&self) -> Picture {
        Picture {
            size: self.size,
            vertices: self.vertices.clone(),
            indices: self.indices.clone(),
            batches: self.batches.clone(),
            palettes: self.palettes.clone(),
            sprite_pages: self.sprite_pages.clone(),
            lut: self.lut.clone(),
        }
    }

    /// Replaces all that has been drawn.
    pub fn restore_picture(&mut self, picture: &Picture) {
        self.vertices.clone_from(&picture.vertices);
        self.indices.clone_from(&picture.indices);
        self.batches.clone_from(&picture.batches);
        self.palettes.clone_from(&picture.palettes);
        self.sprite_pages.clone_from(&picture.sprite_pages);
        self.lut.clone_from(&picture.lut);
    }
}
