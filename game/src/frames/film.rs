//! Each move's frames as one picture, which the page steps through.

use std::rc::Rc;
use std::sync::Arc;

use glam::{UVec2, Vec2, uvec2, vec2};
use passframe_frames::{FrameData, Move};
use passframe_media::Image;
use passframe_render::{Art, Canvas, Gpu, MoveRenderer, RenderOptions};
use passframe_runtime::{Kind, Program, Rect, WorldView};

/// Frames in a row of the picture.
pub(super) const COLUMNS: u32 = 10;
/// The most frames that the page shows of one move.
const LONGEST: u32 = 150;
/// Art pixels from the fighter's feet. Whatever reaches farther is cut off.
const WIDEST: Rect = Rect { min: vec2(-200.0, -100.0), max: vec2(200.0, 200.0) };
/// A frame's width in pixels.
const WIDTH: f32 = 360.0;
const BACKGROUND: [u8; 3] = [0xa7, 0x9a, 0xc9];

pub(crate) struct Film {
    program: Arc<Program>,
    fighter: Kind,
    art: Rc<Art>,
    /// What every frame shows, so that sizes can be compared between moves.
    frame: Rect,
}

/// How many frames of a move the page shows.
pub(super) fn length(it: &Move) -> u32 {
    let last_active = it.active.iter().map(|active| active.frames.last).max();
    it.total.map_or(LONGEST, |total| total.max(last_active.unwrap_or(0))).min(LONGEST)
}

impl Film {
    pub(crate) fn plan(
        program: Arc<Program>,
        fighter: Kind,
        art: Rc<Art>,
        data: &FrameData,
    ) -> Film {
        let (mut seen, mut canvas) =
            (Rect { min: vec2(-30.0, 0.0), max: vec2(30.0, 40.0) }, Canvas::default());
        let film = Film { program, fighter, art, frame: seen };
        for each in &data.moves {
            film.play(each, |studio, now| {
                canvas.begin(Vec2::ONE);
                seen = studio
                    .measure_fighter(&mut canvas, now)
                    .map_or(seen, |extent| seen.union(extent));
            });
        }
        let seen =
            Rect { min: seen.min.max(WIDEST.min), max: seen.max.min(WIDEST.max) }.expanded(4.0);
        let half =
            seen.size().max(vec2(seen.size().y * 4.0 / 3.0, seen.size().x * 3.0 / 4.0)) / 2.0;
        Film { frame: Rect { min: seen.centre() - half, max: seen.centre() + half }, ..film }
    }

    /// A number, so that no name of an author's becomes a path.
    pub(crate) fn file(number: usize) -> String {
        format!("move-{number}.png")
    }

    /// A frame's size in pixels.
    pub(crate) fn cell(&self) -> UVec2 {
        (self.frame.size() * WIDTH / self.frame.size().x).round().as_uvec2()
    }

    fn play(&self, it: &Move, mut each: impl FnMut(&MoveRenderer, WorldView)) {
        let (mut studio, mut options) = (None, RenderOptions::default());
        (options.hitboxes, options.no_hurtboxes) = (true, true);
        it.replay(&self.program, self.fighter, length(it), |simulation, world, events| {
            let now = WorldView { simulation, world };
            let studio = studio.get_or_insert_with(|| {
                MoveRenderer::new(now, self.art.clone(), options, BACKGROUND)
            });
            studio.update(now, events);
            each(studio, now);
        });
    }

    pub(crate) fn shoot(&self, gpu: &mut Gpu, it: &Move) -> Image {
        let mut sheet =
            Image::new(self.cell() * uvec2(COLUMNS, length(it).div_ceil(COLUMNS)), |_| [0; 4]);
        let (mut canvas, mut number) = (Canvas::default(), 0);
        self.play(it, |studio, now| {
            canvas.begin(self.cell().as_vec2());
            studio.draw(&mut canvas, now, self.frame, "");
            sheet.paste(
                &gpu.capture(&canvas),
                self.cell() * uvec2(number % COLUMNS, number / COLUMNS),
            );
            number += 1;
        });
        sheet
    }
}
