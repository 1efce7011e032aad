//! Combo trials: a list of the combos that a search finds for the player's fighter, each of which is shown
//! and then tried.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use std::collections::VecDeque;

use glam::{Vec2, vec2};
use passframe_combos::Combo;
use passframe_frames::{MoveSummary, form_summaries};
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE, WithAlpha};
use passframe_runtime::Input;
use passframe_session::MatchSetup;
use passframe_session::combos::{BackgroundSearch, LoadedMatchup};
use passframe_session::training::{Trial, TrialPhase, add_to_input_history, list_trials};

use super::hud::GREEN;
use super::{CONTROLS_Y, HINTS_Y, INPUT_HISTORY_TOP, PLAYER_PORT};
use crate::context::GameContext;
use crate::error::Result;
use crate::input::{Device, InputFrame, UiCommand};
use crate::match_view::{MatchPresenter, PortInputs, draw_input_history};
use crate::ui::hints::{draw_hints, draw_hints_at, draw_player_controls};
use crate::ui::widgets::{ALERT, MUTED, begin_menu_screen, display_name, draw_caption, draw_panel};
use crate::ui::{Menu, MenuAction, MenuLayout, Row, Screen, Transition};

const LIST_LAYOUT: MenuLayout =
    MenuLayout { top_left: vec2(50.0, 96.0), row_size: vec2(1180.0, 44.0), visible_rows: 11 };
const STEPS_TOP_LEFT: Vec2 = vec2(986.0, 96.0);
const STEPS_WIDTH: f32 = 270.0;
const STEP_HEIGHT: f32 = 46.0;

/// The screen with the list of trials, and the one that is being played.
pub(super) struct TrialsScreen {
    matchup: LoadedMatchup,
    /// The fighter's moves, which say what to press for each step.
    moves: Vec<MoveSummary>,
    ports: PortInputs,
    search: Option<BackgroundSearch>,
    /// Why the search has given no report, if it has failed.
    failure: Option<String>,
    trials: Vec<Combo>,
    cleared: Vec<bool>,
    menu: Menu,
    playing: Option<Playing>,
}

/// The trial at the menu's cursor, in progress.
struct Playing {
    trial: Trial,
    presenter: MatchPresenter,
    input_history: VecDeque<(Input, u32)>,
}

impl TrialsScreen {
    /// Starts to search for the combos of a training match's player on its dummy.
    pub(super) fn new(setup: &MatchSetup, devices: Vec<Device>) -> TrialsScreen {
        let matchup = LoadedMatchup::of_match(setup);
        let summaries = form_summaries(setup.program(), matchup.matchup.fighter);
        TrialsScreen {
            search: Some(matchup.search_in_background()),
            matchup,
            moves: summaries.moves.into_values().flatten().collect(),
            ports: PortInputs::new(vec![devices]),
            failure: None,
            trials: Vec::new(),
            cleared: Vec::new(),
            menu: Menu::default(),
            playing: None,
        }
    }

    fn poll_search(&mut self) {
        let Some(result) = self.search.as_ref().and_then(BackgroundSearch::poll) else { return };
        self.search = None;
        match result {
            Ok(report) => self.trials = list_trials(report),
            Err(reason) => self.failure = Some(reason),
        }
        self.cleared = vec![false; self.trials.len()];
    }

    fn rows(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for (index, combo) in self.trials.iter().enumerate() {
            let names: Vec<_> = combo.moves.iter().map(|name| display_name(name)).collect();
            let mark = if self.cleared[index] { "  (cleared)" } else { "" };
            rows.push(Row::button(format!("{}. {}{mark}", index + 1, names.join(" > "))));
        }
        rows
    }

    fn start_trial(&mut self) -> Result<()> {
        let trial = Trial::new(&self.matchup, &self.trials[self.menu.cursor])?;
        let presenter = match self.playing.take() {
            Some(Playing { mut presenter, .. }) => {
                presenter.renderer.restart(trial.view());
                presenter
            }
            None => MatchPresenter::new(trial.view())?,
        };
        self.playing = Some(Playing { trial, presenter, input_history: VecDeque::new() });
        self.ports.ignore_held_buttons();
        Ok(())
    }

    fn tick_list(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        if self.trials.is_empty() {
            let goes_back = input.presses.iter().any(|press| press.command == UiCommand::Back);
            return Ok(if goes_back { Transition::Pop } else { Transition::Stay });
        }
        let rows = self.rows();
        match self.menu.handle_input(context, &input.presses, &rows) {
            Some(MenuAction::Back) => return Ok(Transition::Pop),
            Some(MenuAction::Confirm) => self.start_trial()?,
            _ => {}
        }
        Ok(Transition::Stay)
    }

    fn tick_trial(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<()> {
        if self.ports.update(input).is_some() {
            context.stop_match_sounds();
            self.playing = None;
        }
        let Some(playing) = &mut self.playing else { return Ok(()) };
        for press in &input.presses {
            match press.command {
                UiCommand::Freeze => playing.restart(TrialPhase::Watching),
                UiCommand::Reset | UiCommand::Rewind => {
                    playing.restart(TrialPhase::Trying);
                    self.ports.ignore_held_buttons();
                }
                UiCommand::FrameAdvance => {
                    self.menu.cursor = (self.menu.cursor + 1) % self.trials.len();
                    return self.start_trial();
                }
                _ => {}
            }
        }
        playing.step(context, self.ports.input(PLAYER_PORT));
        self.cleared[self.menu.cursor] |= playing.trial.is_cleared;
        Ok(())
    }

    fn draw_list(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, "Combo trials");
        let Some(combo) = self.trials.get(self.menu.cursor) else {
            let message = match &self.failure {
                _ if self.search.is_some() => {
                    format!("Looking for combos{}", ".".repeat(context.ticks as usize / 20 % 4))
                }
                Some(reason) => format!("The search had to stop: {reason}."),
                None => "No combo was found on this dummy. Another dummy may be easier.".into(),
            };
            canvas.text(
                &message,
                vec2(50.0, 340.0),
                TextStyle::left(22.0, WHITE).max_width(1180.0),
            );
            draw_hints(canvas, context, &[(UiCommand::Back, "Back")]);
            return;
        };
        self.menu.draw(canvas, &self.rows(), LIST_LAYOUT);
        let result = if combo.ko { "A KO".into() } else { format!("{}% of damage", combo.damage) };
        let escape = match combo.escapes.first() {
            Some(escape) if combo.escapable => format!("A player can escape it by {escape}."),
            _ => "Nothing escapes it.".into(),
        };
        let percent = combo.demonstration.setup.percent();
        draw_caption(canvas, &format!("{result}, from {percent}%. {escape}"), WHITE);
        draw_hints(
            canvas,
            context,
            &[(UiCommand::Confirm, "Watch and try"), (UiCommand::Back, "Back")],
        );
    }

    fn draw_trial(&self, canvas: &mut Canvas, context: &GameContext, playing: &Playing) {
        let trial = &playing.trial;
        playing.presenter.draw(canvas, trial.view());
        draw_input_history(canvas, INPUT_HISTORY_TOP, playing.input_history.iter().copied());
        canvas.with_offset(STEPS_TOP_LEFT, |canvas| self.draw_steps(canvas, trial));

        let device = self.ports.active_device(PLAYER_PORT).unwrap_or(context.last_device);
        // A gamepad has no reset button of its own.
        let retry = if device.is_keyboard() { UiCommand::Reset } else { UiCommand::Rewind };
        let hints = [
            (UiCommand::Start, "All trials"),
            (UiCommand::Freeze, "Watch"),
            (retry, "Try"),
            (UiCommand::FrameAdvance, "Next trial"),
        ];
        draw_hints_at(canvas, device, HINTS_Y, &hints);
        let player = &trial.setup.config().players[PLAYER_PORT];
        draw_player_controls(canvas, context, CONTROLS_Y, device, player);
    }

    /// Draws the trial's state, and under it each step with its input.
    fn draw_steps(&self, canvas: &mut Canvas, trial: &Trial) {
        const HEADING_HEIGHT: f32 = 52.0;
        let steps = &self.trials[self.menu.cursor].moves;
        let height = HEADING_HEIGHT + STEP_HEIGHT * steps.len() as f32 + 8.0;
        draw_panel(canvas, Vec2::ZERO, vec2(STEPS_WIDTH, height), INK.with_alpha(0.85));
        let landed = trial.landed_steps();
        let (heading, color) = match trial.phase() {
            TrialPhase::Watching => ("Watch", WHITE),
            TrialPhase::Trying if landed == steps.len() => ("Cleared!", GREEN),
            TrialPhase::Trying if trial.is_dropped() => ("Dropped", ALERT),
            TrialPhase::Trying => ("Your turn", GOLD),
        };
        canvas.text(heading, vec2(18.0, 34.0), TextStyle::left(22.0, color).bold_italic());
        let number = format!("{} of {}", self.menu.cursor + 1, self.trials.len());
        canvas.text(&number, vec2(STEPS_WIDTH - 16.0, 32.0), TextStyle::right(12.0, MUTED));

        for (index, name) in steps.iter().enumerate() {
            let top = HEADING_HEIGHT + STEP_HEIGHT * index as f32;
            let is_missed = index == landed && trial.is_dropped();
            let mark_color = match index < landed {
                true => GREEN,
                false if is_missed => ALERT,
                false => WHITE.with_alpha(0.2),
            };
            let centre = vec2(28.0, top + 18.0);
            canvas.circle(centre, 11.0, mark_color);
            if index < landed {
                draw_tick_mark(canvas, centre);
            }
            let name_style = TextStyle::left(15.0, WHITE).max_width(STEPS_WIDTH - 62.0);
            canvas.text(&display_name(name), vec2(50.0, top + 16.0), name_style);
            let input_style = TextStyle::left(11.0, GOLD).max_width(STEPS_WIDTH - 62.0);
            canvas.text(self.input_of(name), vec2(50.0, top + 34.0), input_style);
        }
    }

    /// Returns what to press for a subaction, in words.
    fn input_of(&self, subaction: &str) -> &str {
        let is_named = |summary: &&MoveSummary| summary.name == subaction;
        let plays =
            |summary: &&MoveSummary| summary.subactions.iter().any(|name| name == subaction);
        let summary = self.moves.iter().find(is_named).or_else(|| self.moves.iter().find(plays));
        summary.map_or("", |summary| &summary.input)
    }
}

impl Playing {
    fn restart(&mut self, phase: TrialPhase) {
        self.trial.restart(phase);
        self.presenter.renderer.restart(self.trial.view());
    }

    fn step(&mut self, context: &mut GameContext, input: Input) {
        let is_paused = false;
        self.presenter.begin_tick(context, is_paused);
        let has_restarted = self.trial.step(input);
        if has_restarted {
            self.presenter.renderer.restart(self.trial.view());
        } else if self.trial.is_running() {
            self.presenter.present_tick(context, self.trial.view(), self.trial.events());
            add_to_input_history(&mut self.input_history, self.trial.input);
        }
    }
}

fn draw_tick_mark(canvas: &mut Canvas, centre: Vec2) {
    const RADIUS: f32 = 1.6;
    let corner = centre + vec2(-1.5, 4.0);
    canvas.line(centre + vec2(-5.0, 0.0), corner, RADIUS, INK);
    canvas.line(corner, centre + vec2(5.0, -4.0), RADIUS, INK);
}

impl Screen for TrialsScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        self.poll_search();
        if self.playing.is_none() {
            return self.tick_list(context, input);
        }
        self.tick_trial(context, input)?;
        Ok(Transition::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        match &self.playing {
            Some(playing) => self.draw_trial(canvas, context, playing),
            None => self.draw_list(canvas, context),
        }
    }

    fn close(&mut self, context: &mut GameContext) {
        context.stop_match_sounds();
    }
}
