//! A local match in any mode that has an ending, from its first tick until the results. A port is a
//! player's index in the match.

use passframe_platform::console::print_line;
use passframe_render::Canvas;
use passframe_runtime::{Button, TICKS_PER_SECOND};
use passframe_session::{MatchSession, MatchSetup, RESULTS_DELAY_TICKS};

use super::modes::ModeUi;
use super::pause::{PauseAction, PauseMenu};
use super::results::{ResultsScreen, ResultsView};
use crate::context::GameContext;
use crate::error::Result;
use crate::input::{Device, InputFrame};
use crate::match_view::{LiveReload, MatchPresenter, PortInputs};
use crate::ui::hints::draw_player_controls;
use crate::ui::{MenuAction, Row, Screen, Transition};

/// The y of the first player's bar of controls in UI space, and the step down to each next one.
const FIRST_CONTROLS_Y: f32 = 84.0;
const CONTROLS_PITCH: f32 = 36.0;
/// The longest that the controls are shown to a player who has not tried them.
const MAX_CONTROLS_HINT_TICKS: u32 = 15 * TICKS_PER_SECOND;

/// The screen on which a local match or a level is played.
pub struct MatchScreen {
    /// The match. It is `None` once it has been handed to the results screen.
    session: Option<MatchSession>,
    ports: PortInputs,
    presenter: MatchPresenter,
    live_reload: LiveReload,
    pause_menu: Option<PauseMenu>,
    /// What each port has tried. The controls are shown until a player has both jumped and
    /// attacked.
    tried_controls: Vec<TriedControls>,
    /// The ticks since the match was decided, or 0 while it is undecided.
    ticks_since_outcome: u32,
}

#[derive(Clone, Copy, Default)]
struct TriedControls {
    jump: bool,
    attack: bool,
}

impl TriedControls {
    fn is_complete(self) -> bool {
        self.jump && self.attack
    }
}

impl MatchScreen {
    /// Starts a match. `port_devices` lists the devices that control each port.
    pub fn new(setup: MatchSetup, port_devices: Vec<Vec<Device>>) -> Result<MatchScreen> {
        let session = MatchSession::new(setup);
        Ok(MatchScreen {
            presenter: MatchPresenter::new(session.view())?,
            session: Some(session),
            tried_controls: vec![TriedControls::default(); port_devices.len()],
            ports: PortInputs::new(port_devices),
            live_reload: LiveReload::default(),
            pause_menu: None,
            ticks_since_outcome: 0,
        })
    }

    /// Starts the same match again, with a new random seed.
    pub(super) fn rematch(
        setup: &MatchSetup,
        port_devices: Vec<Vec<Device>>,
    ) -> Result<MatchScreen> {
        MatchScreen::new(setup.clone().with_seed(fastrand::u64(..)), port_devices)
    }

    /// Simulates and presents one tick of the match.
    fn step(&mut self, context: &mut GameContext) {
        let Some(session) = &mut self.session else { return };
        if session.replay.ticks() == 0 {
            print_line(format_args!("{}", session.replay.setup.description()));
        }
        session.step(|port| self.ports.input(port));
        let view = session.view();
        self.presenter.present_tick(context, view, &session.events);
        self.ports.rumble(context, view, &session.events);
        if view.world.outcome().is_some() {
            self.ticks_since_outcome += 1;
        }

        for (port, tried) in self.tried_controls.iter_mut().enumerate() {
            if tried.is_complete() {
                continue;
            }
            let input = view.simulation.input(view.world, port);
            tried.jump |= input.holds(Button::Jump);
            tried.attack |= input.holds(Button::Attack);
            if tried.is_complete() || session.replay.ticks() == MAX_CONTROLS_HINT_TICKS {
                context.experienced_devices.extend(self.ports.devices(port));
            }
        }
    }

    /// Saves a finished match, prints its outcome, and makes its results screen.
    fn finish(&self, context: &mut GameContext, session: MatchSession) -> ResultsScreen {
        let unlocked_fighter = save_match(context, &session);
        let line = (ModeUi::of(session.view().mode()).terminal_line)(&session);
        print_line(format_args!("{line}"));
        let results = ResultsView::new(session, self.presenter.art.clone(), unlocked_fighter);
        ResultsScreen::new(results, self.ports.port_devices())
    }

    /// Draws the controls of every person during the countdown, and after it of those who still
    /// need them.
    fn draw_controls(&self, canvas: &mut Canvas, context: &GameContext, session: &MatchSession) {
        let setup = &session.replay.setup;
        let is_countdown = session.replay.ticks() < setup.config().rules.countdown;
        let mut y = FIRST_CONTROLS_Y;
        for (port, player) in setup.config().players.iter().enumerate() {
            if setup.cpu_levels[port].is_none()
                && let Some(device) = self.ports.active_device(port)
                && (is_countdown || !context.experienced_devices.contains(&device))
            {
                draw_player_controls(canvas, context, y, device, player);
                y += CONTROLS_PITCH;
            }
        }
    }
}

impl Screen for MatchScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        let Some(session) = &mut self.session else { return Ok(Transition::Pop) };
        let reloaded = self
            .live_reload
            .tick(context, &session.replay.setup, |setup| resimulate(session, setup));
        if let Some((new_session, new_presenter)) = reloaded {
            *session = new_session;
            self.presenter = new_presenter;
            self.ticks_since_outcome = 0;
        }
        self.presenter.begin_tick(context, self.pause_menu.is_some());
        let pausing_port = self.ports.update(input);

        let setup = &session.replay.setup;
        if let Some(pause_menu) = &mut self.pause_menu {
            match pause_menu.tick(context, input, pause_rows()) {
                PauseAction::Resume => {
                    self.pause_menu = None;
                    self.ports.ignore_held_buttons();
                }
                // This screen's only row is Restart.
                PauseAction::ScreenRow(_, MenuAction::Confirm) => {
                    return Ok(Transition::replace(MatchScreen::rematch(
                        setup,
                        self.ports.port_devices(),
                    )?));
                }
                PauseAction::Transition(transition) => return Ok(transition),
                PauseAction::None | PauseAction::ScreenRow(..) => {}
            }
            return Ok(Transition::Stay);
        }
        // A match that has been decided cannot be paused.
        if self.ticks_since_outcome == 0
            && let Some(port) = pausing_port
        {
            self.pause_menu = Some(PauseMenu::new(setup, port));
            return Ok(Transition::Stay);
        }

        self.step(context);
        if self.ticks_since_outcome == RESULTS_DELAY_TICKS
            && let Some(session) = self.session.take()
        {
            return Ok(Transition::replace(self.finish(context, session)));
        }
        Ok(Transition::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        let Some(session) = &self.session else { return };
        self.presenter.draw(canvas, session.view());
        self.live_reload.draw(canvas);
        match &self.pause_menu {
            Some(pause_menu) => {
                pause_menu.draw(canvas, context, &self.ports, &self.presenter.art, pause_rows())
            }
            None => self.draw_controls(canvas, context, session),
        }
    }

    fn close(&mut self, context: &mut GameContext) {
        context.stop_match_sounds();
        if let Some(session) = &self.session {
            save_match(context, session);
        }
    }
}

/// Lists the rows that this screen adds to the pause menu.
fn pause_rows() -> Vec<Row> {
    vec![Row::button("Restart")]
}

/// Plays a match's inputs again up to its current tick, with a new version of its fighters or its
/// stage.
fn resimulate(old: &MatchSession, setup: MatchSetup) -> Result<(MatchSession, MatchPresenter)> {
    let mut session = MatchSession::new(setup);
    let mut presenter = MatchPresenter::new(session.view())?;
    let tick_count = old.replay.ticks();
    for tick in 0..tick_count {
        session.step_with_inputs(old.replay.inputs_after(tick));
        let ticks_left = (tick_count - tick - 1) as usize;
        presenter.fast_forward(session.view(), &session.events, ticks_left);
    }
    Ok((session, presenter))
}

/// Saves a match's replay and its mode's progress. Returns the title of a fighter that this
/// unlocks.
fn save_match(context: &mut GameContext, session: &MatchSession) -> Option<String> {
    context.save_replay_if_started(&session.replay);
    (ModeUi::of(session.view().mode()).save_progress)(context, session)
}
