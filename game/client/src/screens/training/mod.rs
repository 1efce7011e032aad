//! The training screen, with freezing, frame advance, rewinding, slow motion and simulated lag.
//!
//! `hud` draws the frame meter and the other displays, and `menu` has training's rows of the pause
//! menu. `trials` is the screen of combo trials. A port is a player's index in the match.

mod hud;
mod menu;
mod trials;

use glam::{Vec2, vec2};
use menu::Page;
use passframe_audio::MenuSound;
use passframe_render::Canvas;
use passframe_runtime::Rules;
use passframe_runtime::modes::Mode;
use passframe_session::content::FighterEntry;
use passframe_session::mode::ModeInfo;
use passframe_session::training::{LagSimulator, TrainingSession};
use passframe_session::{MatchSetup, PlayerSetup, StageEntry};

use super::fighter_grid::{FighterGrid, GridOutcome};
use super::pause::{PauseAction, PauseMenu};
use crate::context::GameContext;
use crate::error::Result;
use crate::input::{Device, InputFrame, UiCommand};
use crate::match_view::{Inspector, LiveReload, MatchPresenter, PortInputs, draw_input_history};
use crate::ui::hints::{Hint, draw_hints_at, draw_player_controls};
use crate::ui::{Screen, Transition};

// The bars of controls and of hints are at these heights in UI space, which has y down.
const CONTROLS_Y: f32 = 28.0;
const HINTS_Y: f32 = 64.0;
const INSPECTOR_TOP: f32 = 96.0;
const INPUT_HISTORY_TOP: Vec2 = vec2(24.0, 122.0);

const PLAYER_PORT: usize = 0;
const DUMMY_PORT: usize = 1;

/// The screen on which a player trains against a dummy.
pub struct TrainingScreen {
    setup: MatchSetup,
    session: TrainingSession,
    ports: PortInputs,
    /// The devices of the player who trains.
    devices: Vec<Device>,
    presenter: MatchPresenter,
    live_reload: LiveReload,
    pause_menu: Option<PauseMenu>,
    /// The group of settings that the pause menu shows.
    page: Page,
    /// The grid in which the dummy's fighter is being chosen, over the pause menu.
    dummy_grid: Option<FighterGrid>,
    /// Whether time is stopped, so that the match moves only by frame advance and rewinding.
    is_frozen: bool,
    /// The match advances on one tick in this many.
    slowdown: u32,
    /// The ping to simulate, or 0 for no lag.
    simulated_ping_ms: u32,
    /// The simulator of that lag. It is dropped whenever time jumps or a setting changes, and made
    /// afresh on the next step.
    lag: Option<LagSimulator>,
    shows_frame_meter: bool,
    shows_input_history: bool,
    inspector: Inspector,
}

/// The parts of the screen that live reload replaces.
struct Reloaded {
    setup: MatchSetup,
    session: TrainingSession,
    presenter: MatchPresenter,
}

impl TrainingScreen {
    /// Starts training. The first of the two players trains, and the second is the dummy.
    pub fn new(
        mut players: Vec<PlayerSetup>,
        stage: &StageEntry,
        mut rules: Rules,
        mut port_devices: Vec<Vec<Device>>,
    ) -> Result<TrainingScreen> {
        (ModeInfo::of(Mode::Training).adjust_rules)(&mut rules);
        // If the first player left during the character select, the one who remains trains.
        if port_devices[PLAYER_PORT].is_empty() {
            players.reverse();
            port_devices.reverse();
        }
        let seed = 0;
        let setup = MatchSetup::new(&players, stage, rules, seed)?;
        let session = TrainingSession::new(&setup);
        Ok(TrainingScreen {
            presenter: MatchPresenter::new(session.view())?,
            setup,
            session,
            devices: port_devices[PLAYER_PORT].clone(),
            ports: PortInputs::new(port_devices),
            live_reload: LiveReload::default(),
            pause_menu: None,
            page: Page::Dummy,
            dummy_grid: None,
            is_frozen: false,
            slowdown: 1,
            simulated_ping_ms: 0,
            lag: None,
            shows_frame_meter: true,
            shows_input_history: true,
            inspector: Inspector::default(),
        })
    }

    fn reset(&mut self) {
        self.session.reset();
        // A gamepad's reset button also taunts.
        self.ports.ignore_held_buttons();
        self.lag = None;
        self.presenter.renderer.restart(self.session.view());
    }

    fn save_position(&mut self, context: &mut GameContext) {
        self.session.save_position();
        context.play_menu_sound(MenuSound::Confirm);
    }

    fn open_dummy_grid(&mut self, context: &mut GameContext) {
        // A game that started straight in training has not listed its fighters yet.
        if context.content.fighters.is_empty() {
            context.load_content();
        }
        let fighters = &context.content.fighters;
        let title = self.setup.fighter_title(DUMMY_PORT);
        let current = fighters.iter().find(|fighter| fighter.title == title);
        let heading = "Choose the dummy's fighter".into();
        let any_device = None;
        let current = current.map(|fighter| &**fighter);
        self.dummy_grid = Some(FighterGrid::new(context, heading, any_device, fighters, current));
    }

    fn tick_dummy_grid(&mut self, context: &mut GameContext, input: &InputFrame) -> Result {
        let Some(grid) = &mut self.dummy_grid else { return Ok(()) };
        context.update_content();
        let fighters = context.content.fighters.clone();
        let Some(outcome) = grid.tick(context, input, &fighters) else { return Ok(()) };
        self.dummy_grid = None;
        match outcome {
            GridOutcome::Picked(fighter) => self.change_dummy(context, &fighter),
            GridOutcome::Cancelled => Ok(()),
        }
    }

    /// Starts again against another fighter. The dummy's settings stay, and the saved positions go.
    fn change_dummy(&mut self, context: &GameContext, entry: &FighterEntry) -> Result {
        let fighter = entry.load(&context.cache)?;
        let Some(setup) = self.setup.with_fighter(DUMMY_PORT, fighter)? else { return Ok(()) };
        let mut session = TrainingSession::new(&setup);
        self.presenter = MatchPresenter::new(session.view())?;
        session.copy_dummy_from(&self.session);
        self.session = session;
        self.setup = setup;
        self.live_reload = LiveReload::default();
        self.inspector = Inspector::default();
        self.reset();
        self.resume();
        Ok(())
    }

    /// Freezes time, and goes back one tick.
    fn rewind(&mut self) {
        self.is_frozen = true;
        self.lag = None;
        self.session.rewind();
        self.presenter.renderer.rewind(self.session.view(), self.session.events());
    }

    fn resume(&mut self) {
        self.pause_menu = None;
        self.ports.ignore_held_buttons();
    }

    fn reload_if_saved(&mut self, context: &mut GameContext) {
        let reloaded =
            self.live_reload.tick(context, &self.setup, |setup| resimulate(&self.session, setup));
        if let Some(Reloaded { setup, session, presenter }) = reloaded {
            self.setup = setup;
            self.session = session;
            self.presenter = presenter;
            self.lag = None;
        }
    }

    /// Handles the buttons that control time, and returns whether the match should advance on this
    /// tick.
    fn handle_time_controls(&mut self, context: &mut GameContext, input: &InputFrame) -> bool {
        let mut should_advance = !self.is_frozen && context.ticks.is_multiple_of(self.slowdown);
        for press in &input.presses {
            match press.command {
                UiCommand::Freeze => self.is_frozen = !self.is_frozen,
                UiCommand::FrameAdvance => {
                    self.is_frozen = true;
                    should_advance = true;
                }
                UiCommand::Reset => self.reset(),
                UiCommand::SavePosition => self.save_position(context),
                // A gamepad is short of buttons, so its rewind button resets unless time is frozen.
                UiCommand::Rewind if press.device.is_gamepad() && !self.is_frozen => self.reset(),
                UiCommand::Rewind => {
                    self.rewind();
                    should_advance = false;
                }
                command => self.inspector.handle_command(self.session.view(), command),
            }
        }
        should_advance
    }

    /// Simulates and presents one tick of the match.
    fn step(&mut self, context: &mut GameContext) {
        let player_input = self.ports.input(PLAYER_PORT);
        let dummy_input = self.ports.input(DUMMY_PORT);
        if self.simulated_ping_ms == 0 {
            self.session.step(player_input, dummy_input);
            self.presenter.present_tick(context, self.session.view(), self.session.events());
            self.ports.rumble(context, self.session.view(), self.session.events());
            return;
        }
        let lag = self.lag.get_or_insert_with(|| {
            let world = self.session.view().world;
            let input_delay = context.settings.online.delay;
            LagSimulator::new(self.setup.simulation(), world, self.simulated_ping_ms, input_delay)
        });
        self.session.step(lag.delay_input(player_input), dummy_input);
        self.ports.rumble(context, self.session.view(), self.session.events());
        lag.update(self.session.view(), self.session.events(), |event| {
            self.presenter.handle_rollback_event(context, event)
        });
        self.presenter.end_rollback_tick(context, lag.view(), self.session.view());
    }

    fn draw_hud(&self, canvas: &mut Canvas, context: &GameContext) {
        let (hits, damage) = self.session.hud.combo;
        let view = self.session.view();
        self.presenter.draw_selection(canvas, self.inspector.entity(view));
        let shift = self.inspector.covered_width();
        canvas
            .with_offset(vec2(-shift, 0.0), |canvas| hud::draw_combo_counter(canvas, hits, damage));
        if self.shows_frame_meter {
            let rise = self.presenter.renderer.script_rows_height();
            // The meter is centred in the width that the inspector leaves.
            canvas.with_offset(vec2(-shift / 2.0, -rise), |canvas| {
                hud::draw_frame_meter(canvas, &self.session.hud.meter)
            });
        }
        self.inspector.draw(canvas, view, &self.session.hud.logs, INSPECTOR_TOP);
        if self.shows_input_history {
            let history = self.session.hud.input_history.iter().copied();
            draw_input_history(canvas, INPUT_HISTORY_TOP, history);
        }
        let device = self.ports.active_device(PLAYER_PORT).unwrap_or(context.last_device);
        draw_hints_at(canvas, device, HINTS_Y, &self.hints(device));
        draw_player_controls(
            canvas,
            context,
            CONTROLS_Y,
            device,
            &self.setup.config().players[PLAYER_PORT],
        );
    }

    fn hints(&self, device: Device) -> Vec<Hint<'static>> {
        if self.session.is_recording() {
            return vec![(UiCommand::Start, "Stop recording (you control the dummy)")];
        }
        let mut hints = vec![
            (UiCommand::Start, "Training menu"),
            (UiCommand::Freeze, if self.is_frozen { "Resume" } else { "Freeze" }),
        ];
        // On a gamepad, one button rewinds while time is frozen and resets while it is not.
        if device.is_keyboard() || self.is_frozen {
            hints.push((UiCommand::Rewind, "Rewind"));
        }
        hints.push((UiCommand::FrameAdvance, "Frame advance"));
        if device.is_keyboard() || !self.is_frozen {
            let is_saved =
                self.session.position_slot.is_some_and(|it| self.session.has_position(it));
            hints.push((UiCommand::Reset, if is_saved { "Load position" } else { "Reset" }));
        }
        // A gamepad works the inspector from the menu.
        if device.is_keyboard() {
            hints.push((UiCommand::SavePosition, "Save"));
            hints.extend(self.inspector.hints());
        }
        hints
    }
}

impl Screen for TrainingScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        self.reload_if_saved(context);
        self.presenter.begin_tick(context, self.pause_menu.is_some() || self.is_frozen);
        self.presenter.renderer.covered_width = self.inspector.covered_width();
        let pausing_port = self.ports.update(input);

        if self.dummy_grid.is_some() {
            self.tick_dummy_grid(context, input)?;
            return Ok(Transition::Stay);
        }
        let pause_rows = self.pause_rows(context);
        if let Some(pause_menu) = &mut self.pause_menu {
            match pause_menu.tick(context, input, pause_rows) {
                PauseAction::None => {}
                PauseAction::Resume => self.resume(),
                PauseAction::ScreenRow(index, action) => {
                    return Ok(self.apply_pause_row(context, index, action));
                }
                PauseAction::Transition(transition) => return Ok(transition),
            }
            return Ok(Transition::Stay);
        }
        if let Some(port) = pausing_port {
            // The pause button ends a recording of the dummy, but any other cause always pauses.
            if self.session.is_recording() && input.is_pause_pressed() {
                self.session.stop_recording();
            } else {
                self.pause_menu = Some(PauseMenu::new(&self.setup, port));
            }
        }

        let should_advance = self.handle_time_controls(context, input);
        // In slow motion, a press between two steps must last until the next.
        self.ports.is_latching = !should_advance && !self.is_frozen;
        if should_advance && self.pause_menu.is_none() {
            self.step(context);
        }
        Ok(Transition::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        if let Some(grid) = &self.dummy_grid {
            return grid.draw(canvas, context);
        }
        let view = match &self.lag {
            Some(lag) => lag.view(),
            None => self.session.view(),
        };
        self.presenter.draw(canvas, view);
        self.live_reload.draw(canvas);
        match &self.pause_menu {
            Some(pause_menu) => {
                pause_menu.draw(
                    canvas,
                    context,
                    &self.ports,
                    &self.presenter.art,
                    self.pause_rows(context),
                );
            }
            None => self.draw_hud(canvas, context),
        }
    }

    fn has_text_field(&self) -> bool {
        self.dummy_grid.as_ref().is_some_and(FighterGrid::is_typing)
    }

    fn close(&mut self, context: &mut GameContext) {
        context.stop_match_sounds();
    }
}

/// Repeats all that has led to the present, with a new version of the fighters or the
/// stage.
fn resimulate(old: &TrainingSession, setup: MatchSetup) -> Result<Reloaded> {
    let mut session = TrainingSession::new(&setup);
    let mut presenter = MatchPresenter::new(session.view())?;
    session.replay_from(old, |view, events, steps_left| {
        presenter.fast_forward(view, events, steps_left)
    });
    Ok(Reloaded { setup, session, presenter })
}
