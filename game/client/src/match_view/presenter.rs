//! Presenting a match: its picture, its sound, and the logs and faults (its scripts' run-time
//! errors) that it prints on the terminal.

use std::collections::VecDeque;
use std::rc::Rc;

use passframe_audio::{Announcement, SoundBank};
use passframe_platform::console::print_line;
use passframe_render::{Art, Banner, Canvas, MatchRenderer, RenderOptions, current_music};
use passframe_runtime::{EntityView, Event, WorldView};
use passframe_session::logs::format_log;
use passframe_session::{FaultReporter, MAX_PREDICTED_TICKS, RollbackEvent};

use crate::context::GameContext;
use crate::error::Result;

/// How many of the last ticks of a fast-forward the renderer is given. That is long enough for the
/// camera to settle and for most effects to end.
const FAST_FORWARD_RENDERED_TICKS: usize = 120;

/// Passes the ticks of a match to the renderer, the mixer and the terminal.
///
/// A screen calls [`Self::begin_tick`] on each of its ticks. For a local match it then calls
/// [`Self::present_tick`] for each tick that is simulated. Under rollback it calls
/// [`Self::handle_rollback_event`] for each event instead, and then [`Self::end_rollback_tick`].
pub(crate) struct MatchPresenter {
    pub(crate) renderer: MatchRenderer,
    pub(crate) art: Rc<Art>,
    sound_bank: Rc<SoundBank>,
    fault_reporter: FaultReporter,
    /// The renderer's state after each tick that can still be rolled back to, oldest first.
    snapshots: VecDeque<RendererSnapshot>,
    /// The renderer that was on the screen before a rollback, until its camera has been carried
    /// over.
    renderer_before_rollback: Option<MatchRenderer>,
}

struct RendererSnapshot {
    tick: u32,
    renderer: MatchRenderer,
}

impl MatchPresenter {
    pub(crate) fn new(view: WorldView) -> Result<MatchPresenter> {
        let art = Art::load(view.simulation.program())?;
        let sound_bank = SoundBank::load(view.simulation.program())?;
        Ok(MatchPresenter {
            renderer: MatchRenderer::new(view, art.clone(), RenderOptions::default()),
            art,
            sound_bank: Rc::new(sound_bank),
            fault_reporter: FaultReporter::default(),
            snapshots: VecDeque::new(),
            renderer_before_rollback: None,
        })
    }

    /// Applies the current settings and the pause state. Call it whether or not the match advances.
    pub(crate) fn begin_tick(&mut self, context: &mut GameContext, is_paused: bool) {
        self.renderer.set_options(context.render_options());
        if let Some(mixer) = &mut context.mixer {
            mixer.set_sound_bank(&self.sound_bank);
            mixer.set_paused(is_paused);
        }
    }

    /// Presents a tick that has just been simulated, and that will not be rolled back.
    pub(crate) fn present_tick(
        &mut self,
        context: &mut GameContext,
        view: WorldView,
        events: &[Event],
    ) {
        self.renderer.update(view, events);
        if let Some(mixer) = &mut context.mixer {
            mixer.announce(announcement(Banner::of(view)), current_music(view));
            mixer.update(view, events, |position| self.renderer.screen_x(position));
        }
        self.print_logs_and_faults(view, events);
    }

    /// Takes in, silently, a tick of a match that is being resimulated up to the present.
    pub(crate) fn fast_forward(&mut self, view: WorldView, events: &[Event], ticks_left: usize) {
        if ticks_left == FAST_FORWARD_RENDERED_TICKS {
            self.renderer.restart(view);
        } else if ticks_left < FAST_FORWARD_RENDERED_TICKS {
            self.renderer.update(view, events);
        }
    }

    /// Presents one step of a match under rollback. The renderer rolls back with the match, so the
    /// picture is always what it would have been had every prediction been right.
    pub(crate) fn handle_rollback_event(
        &mut self,
        context: &mut GameContext,
        event: RollbackEvent,
    ) {
        match event {
            RollbackEvent::RolledBack(tick) => self.roll_back_to(context, tick),
            RollbackEvent::Resimulated(view, events) => {
                self.present_predicted_tick(context, view, events)
            }
            RollbackEvent::Advanced(view, events) => {
                self.restore_camera();
                self.present_predicted_tick(context, view, events);
            }
            RollbackEvent::Confirmed(view, events) => self.print_logs_and_faults(view, events),
        }
    }

    /// Finishes a screen's tick under rollback. `confirmed` is the last tick that cannot be rolled
    /// back.
    pub(crate) fn end_rollback_tick(
        &mut self,
        context: &mut GameContext,
        predicted: WorldView,
        confirmed: WorldView,
    ) {
        self.restore_camera();
        let Some(mixer) = &mut context.mixer else { return };
        // The end of the match is announced only once it is certain.
        let banner = match Banner::of(predicted) {
            Banner::Game | Banner::SuddenDeath => Banner::of(confirmed),
            banner => banner,
        };
        mixer.announce(announcement(banner), current_music(predicted));
        mixer.reconcile(predicted, |position| self.renderer.screen_x(position));
    }

    fn roll_back_to(&mut self, context: &mut GameContext, tick: u32) {
        // This takes the tick's snapshot, and drops all the later ones.
        if let Some(index) = self.snapshots.iter().position(|snapshot| snapshot.tick == tick)
            && let Some(snapshot) = self.snapshots.drain(index..).next()
        {
            let shown = std::mem::replace(&mut self.renderer, snapshot.renderer);
            self.renderer_before_rollback = Some(shown);
            self.renderer.set_options(context.render_options());
        }
        if let Some(mixer) = &mut context.mixer {
            mixer.roll_back_to(tick);
        }
    }

    fn present_predicted_tick(
        &mut self,
        context: &mut GameContext,
        view: WorldView,
        events: &[Event],
    ) {
        let previous_tick = view.world.tick() - 1;
        let oldest_tick = previous_tick.saturating_sub(MAX_PREDICTED_TICKS as u32);
        // A snapshot is dropped if no rollback can reach it, or if it is about to be taken again.
        self.snapshots.retain(|snapshot| (oldest_tick..previous_tick).contains(&snapshot.tick));
        self.snapshots
            .push_back(RendererSnapshot { tick: previous_tick, renderer: self.renderer.clone() });
        self.renderer.update(view, events);
        if let Some(mixer) = &mut context.mixer {
            mixer.play_events(view, events, |position| self.renderer.screen_x(position));
        }
    }

    /// Puts the camera back where it was before a rollback, so that the view does not jump.
    fn restore_camera(&mut self) {
        if let Some(shown) = self.renderer_before_rollback.take() {
            self.renderer.copy_camera_from(&shown);
        }
    }

    fn print_logs_and_faults(&mut self, view: WorldView, events: &[Event]) {
        for line in events.iter().filter_map(|event| format_log(view, event)) {
            print_line(format_args!("{line}"));
        }
        self.fault_reporter.report(events);
    }

    /// Draws the match, and leaves the canvas in UI space.
    pub(crate) fn draw(&self, canvas: &mut Canvas, view: WorldView) {
        self.renderer.draw(canvas, view);
        canvas.begin_ui();
    }

    /// Draws a frame round an entity's body, and leaves the canvas in UI space.
    pub(crate) fn draw_selection(&self, canvas: &mut Canvas, entity: Option<EntityView>) {
        if let Some(entity) = entity {
            self.renderer.draw_selection(canvas, entity);
        }
        canvas.begin_ui();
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
    use passframe_platform::{DISK, Folders};
    use passframe_render::UI_SIZE;
    use passframe_runtime::{Button, Input, Rules};
    use passframe_session::training::LagSimulator;
    use passframe_session::{Fighter, MatchSession, MatchSetup, PlayerSetup, StageEntry};

    use super::*;
    use crate::context::RecordingHost;

    /// Sets up two fighters who start within reach of each other.
    fn close_range_duel() -> MatchSetup {
        let fighters = [Fighter::bundled("mallet").unwrap(), Fighter::bundled("thistle").unwrap()];
        let mut entry = StageEntry::bundled("islet").unwrap();
        let spawn_points = &mut entry.stage.spawn_points;
        spawn_points[1].position = spawn_points[0].position + vec2(30.0, 0.0);
        let no_cpu_level = |_port| None;
        let players = PlayerSetup::free_for_all(&fighters, no_cpu_level);
        let seed = 1;
        MatchSetup::new(&players, &entry, Rules::default(), seed).unwrap()
    }

    /// Mashes attack buttons for 10 ticks of every 20, so that nearly every prediction is wrong in
    /// those.
    fn mashed_input(rng: &mut fastrand::Rng, tick: u32) -> Input {
        let button = rng.choice([Button::Attack, Button::Special, Button::Strong]).unwrap();
        if tick % 20 < 10 { Input::holding([button]) } else { Input::default() }
    }

    fn draw_entities(canvas: &mut Canvas, presenter: &MatchPresenter, view: WorldView) {
        canvas.begin(UI_SIZE);
        presenter.renderer.draw_entities(canvas, view);
    }

    #[test]
    fn once_its_predictions_are_corrected_a_match_looks_as_if_it_had_made_none() {
        let home = tempfile::tempdir().unwrap();
        let mut context = GameContext::new(
            DISK,
            Folders::within(home.path()),
            Box::new(RecordingHost::default()),
            RenderOptions::default(),
        );
        let setup = close_range_duel();
        let mut session = MatchSession::new(setup.clone());
        let ping_ms = 200;
        let input_delay = 0;
        let mut lag =
            LagSimulator::new(setup.simulation(), session.view().world, ping_ms, input_delay);
        let mut local = MatchPresenter::new(session.view()).unwrap();
        let mut lagged = MatchPresenter::new(session.view()).unwrap();
        let mut local_canvas = Canvas::default();
        let mut lagged_canvas = Canvas::default();
        let mut rng = fastrand::Rng::with_seed(1);
        let mut mispredicted_frames = 0;

        for tick in 0..240 {
            session.step_with_inputs(&[mashed_input(&mut rng, tick), mashed_input(&mut rng, tick)]);
            local.present_tick(&mut context, session.view(), &session.events);
            lag.update(session.view(), &session.events, |event| {
                lagged.handle_rollback_event(&mut context, event)
            });
            lagged.end_rollback_tick(&mut context, lag.view(), session.view());

            draw_entities(&mut local_canvas, &local, session.view());
            draw_entities(&mut lagged_canvas, &lagged, lag.view());
            if !local_canvas.has_same_vertices(&lagged_canvas) {
                // By the end of each idle stretch, every mashed input has arrived.
                assert!(tick % 20 < 18, "tick {tick}");
                mispredicted_frames += 1;
            }
        }
        assert!(mispredicted_frames > 10, "{mispredicted_frames}");
        let view = session.view();
        let score = view.simulation.score(view.world, 0);
        assert!(score.damage_dealt + score.damage_taken > 0.0, "{score:?}");
    }
}
