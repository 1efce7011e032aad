//! Draws each move's frames into a sprite sheet, which the web page animates.

use std::rc::Rc;

use glam::{UVec2, Vec2, uvec2, vec2};
use passframe_frames::{FoundMoves, FrameData, Move};
use passframe_media::Image;
use passframe_render::{Art, Canvas, Gpu, MoveRenderer, RenderOptions};
use passframe_runtime::{Rect, WorldView};

/// How many cells a row of a sheet has. Each cell is one frame of the move.
pub(super) const SHEET_COLUMNS: u32 = 10;
/// The most frames that the page shows of one move.
const MAX_FRAMES: u32 = 150;
/// The area that a cell always shows, in art pixels from the fighter's feet.
const MIN_VIEWPORT: Rect = Rect { min: vec2(-30.0, 0.0), max: vec2(30.0, 40.0) };
/// The area beyond which a move is cut off, in art pixels from the fighter's feet.
const MAX_VIEWPORT: Rect = Rect { min: vec2(-200.0, -100.0), max: vec2(200.0, 200.0) };
/// The clear space around the moves, in art pixels.
const VIEWPORT_MARGIN: f32 = 4.0;
const CELL_WIDTH_PIXELS: f32 = 360.0;
/// The colour behind the fighter. `.screen` in `page.css` has the same one.
const BACKGROUND: [u8; 3] = [0xa7, 0x9a, 0xc9];
const TRANSPARENT: [u8; 4] = [0; 4];

/// Draws the sprite sheets of one fighter.
pub(crate) struct SheetRenderer {
    found: FoundMoves,
    art: Rc<Art>,
    /// The area that each cell shows, in art pixels from the fighter's feet. All moves share it, so
    /// that their sizes can be compared.
    viewport: Rect,
}

/// Names a sheet by its move's index, so that no text of an author's becomes a path.
pub(crate) fn sheet_file_name(move_index: usize) -> String {
    format!("move-{move_index}.png")
}

/// Returns how many frames of a move the page shows. A projectile may be active after the move's end.
pub(super) fn shown_frames(move_data: &Move) -> u32 {
    // A move has no total if it was still going when its measuring stopped.
    let Some(total) = move_data.total else { return MAX_FRAMES };
    let last_active = move_data.active.iter().map(|active| active.frames.last).max();
    total.max(last_active.unwrap_or(0)).min(MAX_FRAMES)
}

pub(super) fn sheet_rows(move_data: &Move) -> u32 {
    shown_frames(move_data).div_ceil(SHEET_COLUMNS)
}

impl SheetRenderer {
    /// Plays every move once, with no GPU, to find a viewport that holds them all.
    pub(crate) fn new(found: FoundMoves, art: Rc<Art>, data: &FrameData) -> SheetRenderer {
        let mut sheets = SheetRenderer { found, art, viewport: MIN_VIEWPORT };
        sheets.viewport = viewport_around(sheets.measure_bounds(&data.moves));
        sheets
    }

    /// Returns a cell's size in pixels.
    pub(crate) fn cell_size(&self) -> UVec2 {
        let size = self.viewport.size();
        (size * CELL_WIDTH_PIXELS / size.x).round().as_uvec2()
    }

    pub(crate) fn draw_sheet(&self, gpu: &mut Gpu, index: usize, move_data: &Move) -> Image {
        let cell_size = self.cell_size();
        let sheet_size = cell_size * uvec2(SHEET_COLUMNS, sheet_rows(move_data));
        let mut sheet = Image::new(sheet_size, |_| TRANSPARENT);
        let mut canvas = Canvas::default();
        let mut cell_index = 0;
        self.play(index, move_data, |renderer, view| {
            canvas.begin(cell_size.as_vec2());
            let caption = "";
            renderer.draw(&mut canvas, view, self.viewport, caption);
            let cell = uvec2(cell_index % SHEET_COLUMNS, cell_index / SHEET_COLUMNS);
            sheet.paste(&gpu.capture(&canvas), cell_size * cell);
            cell_index += 1;
        });
        sheet
    }

    /// Returns the area that the fighter and its hitboxes cover over all the moves.
    fn measure_bounds(&self, moves: &[Move]) -> Rect {
        let mut bounds = MIN_VIEWPORT;
        let mut canvas = Canvas::default();
        for (index, move_data) in moves.iter().enumerate() {
            self.play(index, move_data, |renderer, view| {
                // The canvas is only measured on, so its size does not matter.
                canvas.begin(Vec2::ONE);
                if let Some(fighter_bounds) = renderer.measure_fighter(&mut canvas, view) {
                    bounds = bounds.union(fighter_bounds);
                }
            });
        }
        bounds
    }

    /// Plays a move, and calls `on_frame` after each frame that the page shows.
    fn play(
        &self,
        index: usize,
        move_data: &Move,
        mut on_frame: impl FnMut(&MoveRenderer, WorldView),
    ) {
        let options =
            RenderOptions { hitboxes: true, no_hurtboxes: true, ..RenderOptions::default() };
        let mut renderer = None;
        let frames = shown_frames(move_data);
        self.found.replay(index, frames, |view, events| {
            let renderer = renderer.get_or_insert_with(|| {
                MoveRenderer::new(view, self.art.clone(), options, BACKGROUND)
            });
            renderer.update(view, events);
            on_frame(renderer, view);
        });
    }
}

/// Cuts the moves' bounds to the limit, adds a margin, and widens them to an aspect ratio of 4:3.
fn viewport_around(bounds: Rect) -> Rect {
    let clamped =
        Rect { min: bounds.min.max(MAX_VIEWPORT.min), max: bounds.max.min(MAX_VIEWPORT.max) };
    let padded = clamped.expanded(VIEWPORT_MARGIN);
    let size = padded.size();
    let half_size = size.max(vec2(size.y * 4.0 / 3.0, size.x * 3.0 / 4.0)) / 2.0;
    Rect { min: padded.centre() - half_size, max: padded.centre() + half_size }
}
