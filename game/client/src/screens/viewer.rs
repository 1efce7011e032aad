//! Watching a replay.

use glam::vec2;
use passframe_audio::Mixer;
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE};
use passframe_runtime::TICKS_PER_SECOND;
use passframe_session::replay::{Playback, Replay};

use super::show::Show;
use super::widgets::{self, ALARM};
use super::{Flow, GameContext, Screen};
use crate::error::Result;
use crate::input::{Cue, InputFrame};

/// Each with the eighths of a tick that it plays on a tick.
const SPEEDS: [(&str, u32); 6] =
    [("1/8", 1), ("1/4", 2), ("1/2", 4), ("1", 8), ("2", 16), ("4", 32)];
const LEAP: u32 = 5 * TICKS_PER_SECOND;
/// Ticks that are played unseen before the one that is sought, to bring its particles and camera.
const RUN_UP: u32 = 90;
/// Ticks after a press for which the buttons are explained.
const LINGER: u32 = 4 * TICKS_PER_SECOND;

pub struct ReplayViewer {
    playback: Playback,
    show: Show,
    is_paused: bool,
    speed: usize,
    eighths: u32,
    untouched: u32,
}

impl ReplayViewer {
    pub fn new(replay: Replay) -> Result<ReplayViewer> {
        let playback = Playback::new(replay);
        Ok(ReplayViewer {
            show: Show::new(playback.view())?,
            playback,
            is_paused: false,
            speed: 3,
            eighths: 0,
            untouched: 0,
        })
    }

    fn seek(&mut self, tick: u32) {
        let tick = tick.clamp(1, self.playback.replay.ticks().max(1));
        self.playback.seek(tick.saturating_sub(RUN_UP));
        self.show.picture.restart(self.playback.view());
        while self.playback.view().world.tick() < tick && self.playback.step() {
            self.show.picture.update(self.playback.view(), &self.playback.events);
        }
    }

    fn step(&mut self, game: &mut GameContext) {
        match self.playback.step() {
            true => self.show.follow(game, self.playback.view(), &self.playback.events),
            false => self.is_paused = true,
        }
    }
}

impl Screen for ReplayViewer {
    fn tick(&mut self, game: &mut GameContext, hands: &InputFrame) -> Result<Flow> {
        self.untouched =
            if hands.presses.is_empty() { self.untouched.saturating_add(1) } else { 0 };
        for press in &hands.presses {
            let tick = self.playback.view().world.tick();
            match (press.cue, self.is_paused) {
                (Cue::Back, _) => return Ok(Flow::Back),
                (Cue::Confirm | Cue::Start, _) => {
                    self.is_paused ^= true;
                    if tick == self.playback.replay.ticks() {
                        self.seek(0);
                    }
                }
                (Cue::Left, false) => self.seek(tick.saturating_sub(LEAP)),
                (Cue::Right, false) => self.seek(tick + LEAP),
                (Cue::Left, true) => self.seek(tick.saturating_sub(1)),
                (Cue::Right, true) => self.step(game),
                (Cue::Up, _) => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
                (Cue::Down, _) => self.speed = self.speed.saturating_sub(1),
                (Cue::Freeze, _) => game.asked.hitboxes ^= true,
                _ => {}
            }
        }
        self.show.keep_up(game, self.is_paused);
        self.eighths += if self.is_paused { 0 } else { SPEEDS[self.speed].1 };
        (0..self.eighths / 8).for_each(|_| self.step(game));
        self.eighths %= 8;
        Ok(Flow::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, game: &GameContext) {
        let (tick, ticks) = (self.playback.view().world.tick(), self.playback.replay.ticks());
        let clock = |tick: u32| {
            widgets::clock(tick.saturating_sub(self.playback.replay.setup.config().rules.countdown))
        };
        self.show.draw(canvas, self.playback.view());
        if let Some(strayed) = self.playback.desync_tick {
            canvas.text(
                &format!("From {} on, this is not how the match went", clock(strayed)),
                vec2(640.0, 175.0),
                TextStyle::centred(16.0, ALARM),
            );
        }
        if !self.is_paused && self.untouched > LINGER {
            return;
        }
        let (from, to) = (vec2(260.0, 86.0), vec2(1020.0, 86.0));
        let reached = from.lerp(to, tick as f32 / ticks.max(1) as f32);
        canvas.slanted_box(vec2(640.0, 86.0), vec2(590.0, 8.0), 9.0, INK.with_w(0.85));
        canvas.line(from, to, 3.0, WHITE.with_w(0.25));
        canvas.line(from, reached, 3.0, GOLD);
        canvas.circle(reached, 8.0, WHITE);
        canvas.text(
            &format!("{} of {}", clock(tick), clock(ticks)),
            vec2(66.0, 93.0),
            TextStyle::left(14.0, WHITE),
        );
        let state = if self.is_paused {
            format!("Frame {tick}")
        } else {
            format!("Speed {}", SPEEDS[self.speed].0)
        };
        canvas.text(&state, vec2(1214.0, 93.0), TextStyle::right(14.0, GOLD));
        let (confirm, across) =
            if self.is_paused { ("Play", "One frame") } else { ("Pause", "Five seconds") };
        widgets::hints_at(
            canvas,
            game.device,
            124.0,
            &[
                (Cue::Confirm, confirm),
                (Cue::Left, across),
                (Cue::Up, "Speed"),
                (Cue::Hitboxes, "Hitboxes"),
                (Cue::Back, "Leave"),
            ],
        );
    }

    fn close(&mut self, game: &mut GameContext) {
        game.sound(Mixer::stop_match_sounds);
    }
}
