//! The screen that plays a replay, with scrubbing, slow motion, frame advance and the players' inputs.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use glam::{Vec2, vec2};
use passframe_render::{
    Canvas, GOLD, INK, RenderOptions, TextStyle, WHITE, WithAlpha, player_color,
};
use passframe_runtime::TICKS_PER_SECOND;
use passframe_session::replay::{Playback, Replay};

use crate::context::GameContext;
use crate::error::Result;
use crate::input::{InputFrame, UiCommand};
use crate::match_view::{Inspector, MatchPresenter, draw_input_history};
use crate::ui::hints::draw_hints_at;
use crate::ui::widgets::{ALERT, format_time};
use crate::ui::{Screen, Transition};

/// Playback advances in subticks, so that slow motion needs no fractions.
const SUBTICKS_PER_TICK: u32 = 8;

struct Speed {
    label: &'static str,
    /// How far the replay advances on each tick of the screen.
    subticks: u32,
}

const SPEEDS: [Speed; 6] = [
    Speed { label: "1/8", subticks: 1 },
    Speed { label: "1/4", subticks: 2 },
    Speed { label: "1/2", subticks: 4 },
    Speed { label: "1", subticks: 8 },
    Speed { label: "2", subticks: 16 },
    Speed { label: "4", subticks: 32 },
];
const NORMAL_SPEED_INDEX: usize = 3;

/// How far left and right seek during playback.
const SKIP_TICKS: u32 = 5 * TICKS_PER_SECOND;
/// How many ticks before a seek's target the renderer is given, so that its particles and camera
/// are right.
const PREROLL_TICKS: u32 = 90;
const TIMELINE_START: Vec2 = vec2(260.0, 86.0);
const TIMELINE_END: Vec2 = vec2(1020.0, 86.0);
/// How far from the timeline the mouse can be and still scrub.
const SCRUB_REACH: f32 = 60.0;
/// How many of each player's inputs are shown.
const SHOWN_INPUTS: usize = 5;
/// The y of the hints, which are just under the timeline.
const HINTS_Y: f32 = 124.0;
const INSPECTOR_TOP: f32 = 150.0;
/// How long the timeline and the hints stay on the screen after a press, during playback.
const OVERLAY_TICKS: u32 = 4 * TICKS_PER_SECOND;

/// The screen on which a replay is watched.
pub struct ReplayViewer {
    playback: Playback,
    presenter: MatchPresenter,
    is_paused: bool,
    /// An index in [`SPEEDS`].
    speed_index: usize,
    /// The progress towards the replay's next tick.
    subticks: u32,
    ticks_since_press: u32,
    /// Whether the players' inputs are shown during playback. A pause always shows them.
    shows_inputs: bool,
    inspector: Inspector,
}

impl ReplayViewer {
    pub fn new(replay: Replay) -> Result<ReplayViewer> {
        let playback = Playback::new(replay);
        Ok(ReplayViewer {
            presenter: MatchPresenter::new(playback.view())?,
            playback,
            is_paused: false,
            speed_index: NORMAL_SPEED_INDEX,
            subticks: 0,
            ticks_since_press: 0,
            shows_inputs: false,
            inspector: Inspector::default(),
        })
    }

    fn current_tick(&self) -> u32 {
        self.playback.view().world.tick()
    }

    /// Jumps silently to a tick, which is kept between the replay's first tick and its last.
    fn seek(&mut self, tick: u32) {
        let target = tick.clamp(1, self.playback.replay.ticks().max(1));
        self.playback.seek(target.saturating_sub(PREROLL_TICKS));
        self.presenter.renderer.restart(self.playback.view());
        while self.current_tick() < target && self.playback.step() {
            self.presenter.renderer.update(self.playback.view(), &self.playback.events);
        }
    }

    /// Plays the replay's next tick, or pauses at its end.
    fn step(&mut self, context: &mut GameContext) {
        if self.playback.step() {
            self.presenter.present_tick(context, self.playback.view(), &self.playback.events);
        } else {
            self.is_paused = true;
        }
    }

    fn handle_command(&mut self, context: &mut GameContext, command: UiCommand) {
        let tick = self.current_tick();
        match command {
            UiCommand::Confirm | UiCommand::Start => {
                self.is_paused = !self.is_paused;
                // At its end, the replay starts again.
                if tick == self.playback.replay.ticks() {
                    self.seek(0);
                }
            }
            UiCommand::Left if self.is_paused => self.seek(tick.saturating_sub(1)),
            UiCommand::Right if self.is_paused => self.step(context),
            UiCommand::Left => self.seek(tick.saturating_sub(SKIP_TICKS)),
            UiCommand::Right => self.seek(tick + SKIP_TICKS),
            UiCommand::Up => self.speed_index = (self.speed_index + 1).min(SPEEDS.len() - 1),
            UiCommand::Down => self.speed_index = self.speed_index.saturating_sub(1),
            // A gamepad has no button of its own for hitboxes, so here the freeze button shows
            // them.
            UiCommand::Freeze => context.toggle_hitboxes(),
            UiCommand::Reset => self.shows_inputs = !self.shows_inputs,
            // Its other two spare buttons work the inspector.
            UiCommand::FrameAdvance => self.handle_command(context, UiCommand::InspectNext),
            UiCommand::Rewind => self.handle_command(context, UiCommand::NextInspectorPage),
            _ => self.inspector.handle_command(self.playback.view(), command),
        }
    }

    /// Pauses on the tick that is under the mouse, if that is near the timeline.
    fn scrub(&mut self, point: Vec2) {
        if (point.y - TIMELINE_START.y).abs() <= SCRUB_REACH {
            let share = (point.x - TIMELINE_START.x) / (TIMELINE_END.x - TIMELINE_START.x);
            self.is_paused = true;
            self.seek((share * self.playback.replay.ticks() as f32).round() as u32);
        }
    }

    /// Draws a column of each player's latest inputs, in the order of the damage panels.
    fn draw_inputs(&self, canvas: &mut Canvas) {
        const COLUMN_PITCH: f32 = 270.0;
        let replay = &self.playback.replay;
        let players = &replay.setup.config().players;
        for (port, player) in players.iter().enumerate() {
            let columns_from_middle = port as f32 - players.len() as f32 / 2.0;
            let top = vec2(690.0 + COLUMN_PITCH * columns_from_middle, 484.0);
            let style = TextStyle::left(14.0, player_color(player.number.into())).bold_italic();
            canvas.text(
                &format!("P{}", u32::from(player.number) + 1),
                top + vec2(-34.0, 6.0),
                style,
            );
            let history = replay.input_history(port, self.current_tick());
            draw_input_history(canvas, top, history.take(SHOWN_INPUTS));
        }
    }

    /// Formats a tick as the time since the end of the countdown.
    fn format_match_time(&self, tick: u32) -> String {
        format_time(tick.saturating_sub(self.playback.replay.setup.config().rules.countdown))
    }

    fn draw_timeline(&self, canvas: &mut Canvas) {
        let tick = self.current_tick();
        let tick_count = self.playback.replay.ticks();
        let start = TIMELINE_START;
        let end = TIMELINE_END;
        let playhead = start.lerp(end, tick as f32 / tick_count.max(1) as f32);
        canvas.slanted_box(vec2(640.0, 86.0), vec2(590.0, 8.0), 9.0, INK.with_alpha(0.85));
        canvas.line(start, end, 3.0, WHITE.with_alpha(0.25));
        canvas.line(start, playhead, 3.0, GOLD);
        canvas.circle(playhead, 8.0, WHITE);

        let time =
            format!("{} of {}", self.format_match_time(tick), self.format_match_time(tick_count));
        canvas.text(&time, vec2(66.0, 93.0), TextStyle::left(14.0, WHITE));
        let status = if self.is_paused {
            format!("Frame {tick}")
        } else {
            format!("Speed {}", SPEEDS[self.speed_index].label)
        };
        canvas.text(&status, vec2(1214.0, 93.0), TextStyle::right(14.0, GOLD));
    }
}

impl Screen for ReplayViewer {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        self.ticks_since_press = self.ticks_since_press.saturating_add(1);
        self.is_paused |= input.was_hidden;
        for press in &input.presses {
            if press.command == UiCommand::Back {
                return Ok(Transition::Pop);
            }
            self.ticks_since_press = 0;
            self.handle_command(context, press.command);
        }
        if let Some(point) = input.drag {
            self.ticks_since_press = 0;
            self.scrub(point);
        }
        self.presenter.begin_tick(context, self.is_paused);
        // A fighter whose art is missing can still be followed by its hurtboxes.
        if self.playback.replay.missing_media.is_some() {
            let options = RenderOptions { hitboxes: true, ..context.render_options() };
            self.presenter.renderer.set_options(options);
        }
        self.presenter.renderer.covered_width = self.inspector.covered_width();
        if !self.is_paused {
            self.subticks += SPEEDS[self.speed_index].subticks;
        }
        while self.subticks >= SUBTICKS_PER_TICK {
            self.subticks -= SUBTICKS_PER_TICK;
            self.step(context);
        }
        Ok(Transition::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        let view = self.playback.view();
        self.presenter.draw(canvas, view);
        self.presenter.draw_selection(canvas, self.inspector.entity(view));
        self.inspector.draw(canvas, view, &self.playback.logs, INSPECTOR_TOP);
        if let Some(desync_tick) = self.playback.desync_tick {
            let time = self.format_match_time(desync_tick);
            let warning = format!("Desync at {time}: playback differs from the recording");
            canvas.text(&warning, vec2(640.0, 175.0), TextStyle::centred(16.0, ALERT));
        }
        if let Some(missing) = &self.playback.replay.missing_media {
            let style = TextStyle::centred(14.0, ALERT).max_width(1180.0);
            canvas.text(&format!("Note: {missing}"), vec2(640.0, 200.0), style);
        }
        if self.shows_inputs || self.is_paused {
            self.draw_inputs(canvas);
        }
        if !self.is_paused && self.ticks_since_press > OVERLAY_TICKS {
            return;
        }
        self.draw_timeline(canvas);
        let mut hints = vec![
            (UiCommand::Confirm, if self.is_paused { "Play" } else { "Pause" }),
            (UiCommand::Left, if self.is_paused { "Frame advance" } else { "Skip 5 seconds" }),
            (UiCommand::Up, "Speed"),
            (UiCommand::ToggleHitboxes, "Hitboxes"),
        ];
        if context.last_device.is_keyboard() {
            hints.push((UiCommand::Reset, "Inputs"));
        }
        hints.extend(self.inspector.hints());
        hints.push((UiCommand::Back, "Back"));
        draw_hints_at(canvas, context.last_device, HINTS_Y, &hints);
    }

    fn close(&mut self, context: &mut GameContext) {
        context.stop_match_sounds();
    }
}
