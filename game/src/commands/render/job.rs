//! Plays and draws the clips of `passframe render`.
//!
//! Each clip is played twice. A dry run with no GPU finds the viewport and any error, and then a second
//! run draws the frames.
//!
//! A subaction is a move's timeline, and an action is the state that plays one. Unless it is a
//! subaction's, a frame here is one image of the output.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Vec2, vec2};
use passframe_platform::console::eprint_line;
use passframe_render::capture::{self, GifFrame};
use passframe_render::{Art, Canvas, Gpu, MatchRenderer, MoveRenderer};
use passframe_runtime::{Event, MatchConfig, Program, Rect, Trace, TracedTick, WorldView};
use passframe_session::logs::print_logs;
use passframe_session::text::pluralize;

use super::RenderArgs;
use crate::failure::{Failure, Result};
use crate::output::{OutputFile, OutputKind};

/// How long a clip runs if `--ticks` is left out, unless its subaction ends or loops sooner.
const DEFAULT_TICKS: u32 = 120;
/// The most pixels in all frames together. They stay in memory until the file is made, and take 1 GB.
const MAX_TOTAL_PIXELS: f32 = 256e6;
/// The longest side of a frame that any GPU can draw.
const MAX_SIDE_PIXELS: f32 = 4096.0;
/// The size of a frame on a stage, in pixels at a scale of 1.
const STAGE_FRAME_SIZE: Vec2 = vec2(320.0, 180.0);
/// The area that a frame always shows, in art pixels from the entity's feet.
const MIN_BOUNDS: Rect = Rect { min: vec2(-16.0, 0.0), max: vec2(16.0, 24.0) };
/// The area that a frame always shows if there is an opponent.
const MIN_BOUNDS_WITH_OPPONENT: Rect = Rect { min: MIN_BOUNDS.min, max: vec2(70.0, 24.0) };
/// The area that a frame shows round `--against-at`.
const OPPONENT_BOUNDS: Rect = Rect { min: vec2(-38.0, 0.0), max: vec2(38.0, 54.0) };
/// The clear space beside and below the move, in art pixels.
const MARGIN: f32 = 6.0;
/// The clear space above the move, in art pixels. The caption goes there.
const TOP_MARGIN: f32 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ImageFormat {
    Gif,
    /// A PNG with the frames in a grid.
    ContactSheet,
}

impl ImageFormat {
    pub(super) fn output_kind(self) -> OutputKind {
        match self {
            ImageFormat::Gif => OutputKind::Gif,
            ImageFormat::ContactSheet => OutputKind::Png,
        }
    }

    /// Returns the default of `--every`. A GIF cannot show all 60 ticks of a second.
    fn default_ticks_per_frame(self) -> u32 {
        match self {
            ImageFormat::Gif => 2,
            ImageFormat::ContactSheet => 1,
        }
    }
}

/// One stretch of play, from a fresh match. A render has a clip for each `--subaction`.
pub(super) struct Clip {
    pub(super) config: MatchConfig,
    pub(super) subaction: Option<String>,
}

/// A render whose inputs are loaded, and whose output path is reserved.
pub(super) struct RenderJob {
    pub(super) args: RenderArgs,
    pub(super) format: ImageFormat,
    pub(super) output: OutputFile,
    pub(super) program: Arc<Program>,
    pub(super) art: Rc<Art>,
    pub(super) clips: Vec<Clip>,
}

/// One tick of a clip, just after it has been played.
struct ClipTick<'a> {
    view: WorldView<'a>,
    events: &'a [Event],
    /// Whether `--start` and `--every` make this tick a frame of the output.
    is_drawn: bool,
    /// The number of the subaction's frame, followed by the subaction's name if that has changed.
    caption: &'a str,
}

impl RenderJob {
    /// Plays every clip without drawing, prints the logs, and refuses a render that is empty or too
    /// large. Returns the viewport that all frames share, in whole art pixels from the entity's feet.
    /// On a stage only its size matters, since the game's camera chooses what to show.
    pub(super) fn dry_run(&self) -> Result<Rect> {
        let mut bounds =
            if self.args.against.is_some() { MIN_BOUNDS_WITH_OPPONENT } else { MIN_BOUNDS };
        if let Some(offset) = self.args.against_at {
            bounds = bounds.union(OPPONENT_BOUNDS.translated(offset));
        }
        let mut frame_count = 0;
        let mut canvas = Canvas::default();
        for clip in &self.clips {
            let mut renderer = None;
            self.play(clip, |ClipTick { view, events, is_drawn, .. }| {
                let renderer = renderer.get_or_insert_with(|| self.move_renderer(view));
                renderer.update(view, events);
                print_logs(view, events);
                // The canvas is only measured on, so its size does not matter.
                canvas.begin(Vec2::ONE);
                if let Some(fighter_bounds) = renderer.measure_fighter(&mut canvas, view) {
                    bounds = bounds.union(fighter_bounds);
                }
                if is_drawn {
                    frame_count += 1;
                }
            })?;
        }

        let viewport = if self.args.stage.is_some() {
            Rect { min: Vec2::ZERO, max: STAGE_FRAME_SIZE }
        } else {
            let min = bounds.min - MARGIN;
            let max = bounds.max + vec2(MARGIN, TOP_MARGIN);
            Rect { min: min.floor(), max: max.ceil() }
        };
        check_size(self.frame_size(viewport), frame_count)?;
        Ok(viewport)
    }

    pub(super) fn draw_and_save(&self, gpu: &mut Gpu, viewport: Rect) -> Result {
        let mut canvas = Canvas::default();
        let mut clip_frames = Vec::new();
        for clip in &self.clips {
            clip_frames.push(self.draw_clip(gpu, &mut canvas, clip, viewport)?);
        }
        match self.format {
            ImageFormat::Gif => self.save_gif(clip_frames),
            ImageFormat::ContactSheet => self.save_contact_sheet(clip_frames),
        }
    }

    fn draw_clip(
        &self,
        gpu: &mut Gpu,
        canvas: &mut Canvas,
        clip: &Clip,
        viewport: Rect,
    ) -> Result<Vec<GifFrame>> {
        let mut match_renderer = None;
        let mut move_renderer = None;
        let mut frames = Vec::new();
        self.play(clip, |ClipTick { view, events, is_drawn, caption }| {
            canvas.begin(self.frame_size(viewport));
            // A renderer follows every tick, drawn or not, since its effects advance with each.
            if self.args.stage.is_some() {
                let renderer = match_renderer.get_or_insert_with(|| self.match_renderer(view));
                renderer.update(view, events);
                if is_drawn {
                    renderer.draw(canvas, view);
                }
            } else {
                let renderer = move_renderer.get_or_insert_with(|| self.move_renderer(view));
                renderer.update(view, events);
                if is_drawn {
                    let caption = if self.format == ImageFormat::Gif { "" } else { caption };
                    renderer.draw(canvas, view, viewport, caption);
                }
            }

            if is_drawn {
                frames.push(GifFrame { image: gpu.capture(canvas), ticks: 1 });
            } else if let Some(latest_frame) = frames.last_mut() {
                latest_frame.ticks += 1;
            }
        })?;
        Ok(frames)
    }

    /// Plays a clip, and calls `on_tick` after each tick. A fault (a script's runtime error) ends
    /// it with an error.
    fn play(&self, clip: &Clip, mut on_tick: impl FnMut(ClipTick)) -> Result {
        let entrance = self.args.entrance(clip.subaction.as_deref());
        let mut trace = Trace::in_match(self.program.clone(), clip.config.clone(), entrance)
            .map_err(|error| Failure::Request(format!("cannot render that: {error}")))?;
        let script = self.args.input.clone().unwrap_or_default();
        let opponent_script = self.args.against_input.clone().unwrap_or_default();
        let mut previous: Option<TracedTick> = None;
        for tick in 1..=self.args.ticks.unwrap_or(DEFAULT_TICKS) {
            let traced =
                trace.step_with_opponent(script.input_at(tick), opponent_script.input_at(tick));
            let (simulation, world) = trace.sandbox().simulation_and_world();
            let view = WorldView { simulation, world };
            let events = &trace.sandbox().state.events;
            if let Some(fault) = traced.faults.first() {
                // This tick's logs may show the cause. A fault ends the dry run, so they print once.
                print_logs(view, events);
                return Err(Failure::Content(format!("{fault} (tick {tick})")));
            }
            if self.args.ticks.is_none()
                && let Some(previous) = &previous
                && is_move_over(&traced, previous)
            {
                break;
            }

            let is_same_subaction =
                previous.is_some_and(|previous| previous.subaction == traced.subaction);
            let name = match &traced.subaction {
                Some(name) if !is_same_subaction || tick == self.args.start => name,
                _ => "",
            };
            let caption = &format!("{} {name}", traced.frame);
            on_tick(ClipTick { view, events, is_drawn: self.is_drawn(tick), caption });
            previous = Some(traced);
        }
        Ok(())
    }

    fn is_drawn(&self, tick: u32) -> bool {
        let ticks_per_frame = self.args.every.unwrap_or(self.format.default_ticks_per_frame());
        tick >= self.args.start && (tick - self.args.start).is_multiple_of(ticks_per_frame)
    }

    /// Returns a frame's size in pixels.
    fn frame_size(&self, viewport: Rect) -> Vec2 {
        viewport.size() * f32::from(self.args.scale)
    }

    fn match_renderer(&self, view: WorldView) -> MatchRenderer {
        MatchRenderer::new(view, self.art.clone(), self.args.graphics.into())
    }

    fn move_renderer(&self, view: WorldView) -> MoveRenderer {
        MoveRenderer::new(view, self.art.clone(), self.args.graphics.into(), self.args.background)
    }

    fn save_gif(&self, clip_frames: Vec<Vec<GifFrame>>) -> Result {
        let frames: Vec<_> = clip_frames.into_iter().flatten().collect();
        let gif = capture::encode_gif(&frames)
            .map_err(|error| Failure::Request(format!("cannot make the GIF: {error}")))?;
        self.save(&gif.bytes, gif.frames)?;
        if gif.frames < frames.len() {
            eprint_line(format_args!(
                "note: to keep time, it leaves out {}, since a GIF shows at most 50 a second; \
                 a .png has them all",
                pluralize(frames.len() - gif.frames, "frame")
            ));
        }
        Ok(())
    }

    fn save_contact_sheet(&self, clip_frames: Vec<Vec<GifFrame>>) -> Result {
        let mut clip_images: Vec<Vec<_>> = Vec::new();
        for frames in clip_frames {
            clip_images.push(frames.into_iter().map(|frame| frame.image).collect());
        }
        let sheet = capture::contact_sheet(&clip_images, self.args.columns.into());
        let frame_count = clip_images.iter().map(Vec::len).sum();
        self.save(&capture::encode_png(&sheet), frame_count)
    }

    fn save(&self, bytes: &[u8], frame_count: usize) -> Result {
        self.output.save(bytes)?;
        let frames = pluralize(frame_count, "frame");
        eprint_line(format_args!("wrote {}, {frames}", self.output.path().display()));
        Ok(())
    }
}

/// Whether a subaction that plays with no action has ended or looped since the previous tick.
fn is_move_over(current: &TracedTick, previous: &TracedTick) -> bool {
    let has_looped = current.subaction == previous.subaction && current.frame < previous.frame;
    current.action.is_none() && (current.done || has_looped)
}

/// Refuses a render that has no frames, or more pixels than a GPU or memory can hold.
fn check_size(frame_size: Vec2, frame_count: usize) -> Result {
    if frame_count == 0 {
        return Err(Failure::Request("it is over before --start; give more --ticks".into()));
    }
    let total_pixels = frame_size.element_product() * frame_count as f32;
    if frame_size.max_element() > MAX_SIDE_PIXELS || total_pixels > MAX_TOTAL_PIXELS {
        return Err(Failure::Request(format!(
            "{} of {} by {} is too much; lower --scale or --ticks, or raise --every",
            pluralize(frame_count, "frame"),
            frame_size.x,
            frame_size.y
        )));
    }
    Ok(())
}
