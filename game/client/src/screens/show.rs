//! Showing a match: its picture, its sound, and what it tells the terminal.

use std::collections::VecDeque;
use std::rc::Rc;

use passframe_audio::{Announcement, SoundBank};
use passframe_platform::console::print_line;
use passframe_render::{Art, Banner, Canvas, MatchRenderer, RenderOptions};
use passframe_runtime::{Event, WorldView};
use passframe_session::logs::format_log;
use passframe_session::{FaultReporter, MAX_PREDICTED_TICKS, RollbackEvent};

use super::GameContext;
use crate::error::Result;

pub(super) struct Show {
    pub(super) picture: MatchRenderer,
    pub(super) art: Rc<Art>,
    bank: Rc<SoundBank>,
    faults: FaultReporter,
    /// Under rollback, the picture as it was after each of the last few ticks.
    past: VecDeque<(u32, MatchRenderer)>,
    /// The one that was on the screen when the match went back.
    seen: Option<MatchRenderer>,
}

impl Show {
    pub(super) fn new(now: WorldView) -> Result<Show> {
        let (art, bank) =
            (Art::load(now.simulation.program())?, SoundBank::load(now.simulation.program())?);
        Ok(Show {
            picture: MatchRenderer::new(now, art.clone(), RenderOptions::default()),
            art,
            bank: Rc::new(bank),
            faults: FaultReporter::default(),
            past: VecDeque::new(),
            seen: None,
        })
    }

    /// Takes in a tick of a match that is being played again up to the present, `left` ticks from now.
    pub(super) fn catch_up(&mut self, now: WorldView, events: &[Event], left: usize) {
        /// Ticks in which the camera settles, and most effects pass.
        const MEMORY: usize = 120;
        match left {
            MEMORY => self.picture.restart(now),
            ..MEMORY => self.picture.update(now, events),
            _ => {}
        }
    }

    /// Call it on every tick of the screen, whether or not the match moves.
    pub(super) fn keep_up(&mut self, game: &mut GameContext, is_paused: bool) {
        self.picture.set_options(game.options());
        game.sound(|speaker| {
            speaker.set_sound_bank(&self.bank);
            speaker.set_paused(is_paused);
        });
    }

    /// Takes in a tick that has just been played.
    pub(super) fn follow(&mut self, game: &mut GameContext, now: WorldView, events: &[Event]) {
        self.picture.update(now, events);
        game.sound(|speaker| {
            speaker.announce(announcement(Banner::of(now)), passframe_render::current_music(now));
            speaker.update(now, events, |position| self.picture.screen_x(position));
        });
        self.tell(now, events);
    }

    /// In place of `follow`, for a match that may be taken back. The picture goes back with it, so it
    /// is always what it would have been had every guess been right. `settle` ends each screen tick.
    pub(super) fn take(&mut self, game: &mut GameContext, beat: RollbackEvent) {
        match beat {
            RollbackEvent::RolledBack(tick) => {
                if let Some(place) = self.past.iter().position(|past| past.0 == tick) {
                    let then = self.past.drain(place..).next().map(|past| past.1);
                    self.seen = then.map(|then| std::mem::replace(&mut self.picture, then));
                    self.picture.set_options(game.options());
                }
                game.sound(|speaker| speaker.roll_back_to(tick));
            }
            RollbackEvent::Resimulated(now, events) | RollbackEvent::Advanced(now, events) => {
                if matches!(beat, RollbackEvent::Advanced(..)) {
                    self.keep_view();
                }
                let before = now.world.tick() - 1;
                self.past.retain(|past| {
                    (before.saturating_sub(MAX_PREDICTED_TICKS as u32)..before).contains(&past.0)
                });
                self.past.push_back((before, self.picture.clone()));
                self.picture.update(now, events);
                game.sound(|speaker| {
                    speaker.play_events(now, events, |position| self.picture.screen_x(position))
                });
            }
            RollbackEvent::Confirmed(now, events) => self.tell(now, events),
        }
    }

    /// `sure` is the last tick that cannot be taken back. The end is called only from there.
    pub(super) fn settle(&mut self, game: &mut GameContext, now: WorldView, sure: WorldView) {
        self.keep_view();
        let is_end = matches!(Banner::of(now), Banner::Game | Banner::SuddenDeath);
        game.sound(|speaker| {
            speaker.announce(
                announcement(Banner::of(if is_end { sure } else { now })),
                passframe_render::current_music(now),
            );
            speaker.reconcile(now, |position| self.picture.screen_x(position));
        });
    }

    fn keep_view(&mut self) {
        self.seen.take().inspect(|seen| self.picture.copy_camera_from(seen));
    }

    fn tell(&mut self, now: WorldView, events: &[Event]) {
        for line in events.iter().filter_map(|event| format_log(now, event)) {
            print_line(format_args!("{line}"));
        }
        self.faults.report(events);
    }

    /// It leaves the canvas on the page.
    pub(super) fn draw(&self, canvas: &mut Canvas, now: WorldView) {
        self.picture.draw(canvas, now);
        canvas.begin_ui(0.0);
    }
}

fn announcement(banner: Banner) -> Announcement {
    match banner {
        Banner::None => Announcement::None,
        Banner::Countdown(seconds) => Announcement::Countdown(seconds),
        Banner::Go => Announcement::Go,
        Banner::SuddenDeath => Announcement::SuddenDeath,
        Banner::Game | Banner::Clear => Announcement::End,
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use passframe_platform::Folders;
    use passframe_runtime::{Button, Input};
    use passframe_session::training::LagSimulator;
    use passframe_session::{Fighter, MatchSetup, PlayerSetup, StageEntry};

    use super::*;

    /// Under lag, nearly every guess at what the second player presses is wrong.
    #[test]
    fn once_its_guesses_are_put_right_a_match_looks_as_if_it_had_made_none() {
        let fighters = ["mallet", "thistle"].map(|name| Fighter::bundled(name).unwrap());
        let mut arena = StageEntry::bundled("islet").unwrap();
        arena.stage.spawn_points[1].position =
            arena.stage.spawn_points[0].position + vec2(30.0, 0.0);
        let lineup = MatchSetup::new(
            &PlayerSetup::free_for_all(&fighters, |_| None),
            &arena,
            <_>::default(),
            1,
        )
        .unwrap();
        let (home, mut bout) =
            (tempfile::tempdir().unwrap(), passframe_session::MatchSession::new(lineup.clone()));
        let mut game = GameContext::new(
            passframe_platform::DISK,
            Folders::within(home.path()),
            RenderOptions::default(),
        );
        let mut lag = LagSimulator::new(lineup.simulation(), bout.view().world, 200, 0);
        let [mut plain, mut lagged] = [(); 2].map(|()| Show::new(bout.view()).unwrap());
        let (mut random, mut differed) = (fastrand::Rng::with_seed(1), 0);
        let [mut expected, mut shown] = <[Canvas; 2]>::default();
        for tick in 0..240 {
            let buttons = [Button::Attack, Button::Special, Button::Strong];
            let inputs =
                [(); 2].map(|()| Input::holding(random.choice(buttons).filter(|_| tick % 20 < 10)));
            bout.step_with_inputs(&inputs);
            plain.follow(&mut game, bout.view(), &bout.events);
            lag.update(bout.view(), &bout.events, |beat| lagged.take(&mut game, beat));
            lagged.settle(&mut game, lag.view(), bout.view());

            let sights = [(&plain, bout.view()), (&lagged, lag.view())];
            for (canvas, (show, now)) in [&mut expected, &mut shown].into_iter().zip(sights) {
                canvas.begin(vec2(1280.0, 720.0));
                show.picture.draw_entities(canvas, now);
            }
            assert!(tick % 20 < 18 || expected.has_same_vertices(&shown), "tick {tick}");
            differed += u32::from(!expected.has_same_vertices(&shown));
        }
        let score = bout.view().simulation.score(bout.view().world, 0);
        assert!(
            differed > 10 && score.damage_dealt + score.damage_taken > 0.0,
            "{differed} {score:?}"
        );
    }
}
