//! The playground's picture of one move. The script chooses which frame it shows.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use glam::{Vec2, vec2};
use passframe_client::input::InputFrame;
use passframe_client::{GameContext, Screen, Transition};
use passframe_render::{Art, Canvas, MoveRenderer, Picture, RenderOptions};
use passframe_runtime::{Package, Rect, WorldView};
use passframe_session::Fighter;
use passframe_session::load::LoadedMoveset;
use serde_json::json;
use wasm_bindgen::JsError;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::moves::{MoveId, Subject};
use crate::page;

/// The area that is always shown, in art pixels from the fighter's feet. Most edits stay within it, and
/// so leave the camera still.
const MIN_AREA: Rect = Rect { min: vec2(-50.0, -10.0), max: vec2(80.0, 78.0) };
/// The area beyond which a move is cut off.
const MAX_AREA: Rect = Rect { min: vec2(-120.0, -80.0), max: vec2(180.0, 140.0) };
const BACKGROUND: [u8; 3] = [0xa7, 0x9a, 0xc9];

/// What is drawn over the fighter.
#[wasm_bindgen]
#[derive(Clone, Copy, PartialEq)]
pub enum Boxes {
    None = "none",
    Hitboxes = "hitboxes",
    All = "all",
}

/// The script's handle on what the [`PreviewScreen`] shows.
#[wasm_bindgen]
#[derive(Default)]
pub struct Preview {
    state: Rc<RefCell<State>>,
}

#[derive(Default)]
struct State {
    shown: Option<ShownMove>,
    /// The index of the picture to show.
    frame_index: usize,
    is_fighting: bool,
}

struct ShownMove {
    package: Arc<Package>,
    entity: String,
    subject: Subject,
    art: Rc<Art>,
    id: MoveId,
    options: RenderOptions,
    /// What the move covers, in art pixels from the fighter's feet.
    area: Rect,
    /// A picture of each frame, so that scrubbing runs no script. They are drawn when first needed.
    pictures: Vec<Picture>,
}

#[wasm_bindgen]
impl Preview {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Preview {
        Preview::default()
    }

    /// Shows a move, given the JSON of its id. Returns the JSON of a `PlayedMove`.
    pub fn show(
        &self,
        package: &[u8],
        entity: &str,
        move_id: &str,
        boxes: Boxes,
    ) -> Result<String, JsError> {
        let package = Arc::new(Package::from_bytes(package)?);
        let subject = Subject::new(package.clone(), entity)?;
        let mut shown = ShownMove {
            package,
            entity: entity.into(),
            art: Art::load(&subject.program)?,
            subject,
            id: serde_json::from_str(move_id)?,
            options: RenderOptions {
                hitboxes: boxes != Boxes::None,
                no_hurtboxes: boxes != Boxes::All,
                ..RenderOptions::default()
            },
            area: MIN_AREA,
            pictures: Vec::new(),
        };

        let mut canvas = Canvas::default();
        let mut area = MIN_AREA;
        let mut is_active = Vec::new();
        let fault = shown.play(|renderer, view| {
            // The canvas is only measured on, so its size does not matter.
            canvas.begin(Vec2::ONE);
            if let Some(bounds) = renderer.measure_fighter(&mut canvas, view) {
                area = area.union(bounds);
            }
            // The camera follows the fighter, and should show its projectiles too.
            let feet = view.fighters().next().map_or(Vec2::ZERO, |fighter| fighter.position());
            for hitbox in view.simulation.swept_hitboxes() {
                area = area.union(hitbox.shape.bounds().translated(-feet));
            }
            is_active.push(view.simulation.tested_hitboxes().next().is_some());
        })?;
        shown.area = Rect { min: area.min.max(MAX_AREA.min), max: area.max.min(MAX_AREA.max) };
        self.state.borrow_mut().shown = Some(shown);
        Ok(json!({ "isActive": is_active, "fault": fault }).to_string())
    }

    pub fn clear(&self) {
        self.state.borrow_mut().shown = None;
    }

    /// Shows a frame of the move. Frames count from 1.
    pub fn seek(&self, frame: usize) {
        self.state.borrow_mut().frame_index = frame.saturating_sub(1);
    }
}

impl Preview {
    pub(crate) fn fighter(&self) -> Result<Fighter, JsError> {
        let state = self.state.borrow();
        let shown = state.shown.as_ref().ok_or_else(|| JsError::new("there is no fighter yet"))?;
        let moveset = LoadedMoveset::from_package(&shown.entity, shown.package.clone());
        Ok(Fighter::choose(&moveset, Some(&shown.entity))?)
    }

    pub(crate) fn begin_fight(&self) {
        self.state.borrow_mut().is_fighting = true;
    }
}

impl ShownMove {
    /// Plays the move, and calls `on_frame` with a renderer that is at each frame.
    fn play(
        &self,
        mut on_frame: impl FnMut(&MoveRenderer, WorldView),
    ) -> Result<Option<String>, JsError> {
        let mut renderer = None;
        self.subject.play(&self.id, |view, events| {
            let renderer = renderer.get_or_insert_with(|| {
                MoveRenderer::new(view, self.art.clone(), self.options, BACKGROUND)
            });
            renderer.update(view, events);
            on_frame(renderer, view);
        })
    }

    fn draw_pictures(&mut self, canvas: &mut Canvas) {
        let size = canvas.size();
        let pixels_per_unit = (size / self.area.size()).min_element();
        let half_size = size / pixels_per_unit / 2.0;
        let area =
            Rect { min: self.area.centre() - half_size, max: self.area.centre() + half_size };
        let mut pictures = Vec::new();
        // The move has been played once already, so it cannot fail now.
        _ = self.play(|renderer, view| {
            canvas.begin(size);
            let caption = "";
            renderer.draw(canvas, view, area, caption);
            pictures.push(canvas.save_picture());
        });
        self.pictures = pictures;
    }
}

/// The playground's first screen. A match opens on top of it.
pub(crate) struct PreviewScreen {
    state: Rc<RefCell<State>>,
}

impl PreviewScreen {
    pub(crate) fn new(preview: &Preview) -> PreviewScreen {
        PreviewScreen { state: preview.state.clone() }
    }
}

impl Screen for PreviewScreen {
    fn tick(
        &mut self,
        context: &mut GameContext,
        _: &InputFrame,
    ) -> passframe_client::Result<Transition> {
        if std::mem::take(&mut self.state.borrow_mut().is_fighting) {
            context.play_music("none");
            page::fight_ended();
        }
        Ok(Transition::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, _: &GameContext) {
        let State { shown, frame_index, .. } = &mut *self.state.borrow_mut();
        let Some(shown) = shown else { return };
        if shown.pictures.first().is_none_or(|picture| picture.size() != canvas.size()) {
            shown.draw_pictures(canvas);
        }
        if let Some(picture) = shown.pictures.get(*frame_index).or(shown.pictures.last()) {
            canvas.restore_picture(picture);
        }
    }
}
