//! A match, from its countdown to its last knockout; or a level, from its start to its goal.

use std::path::PathBuf;

use passframe_audio::Mixer;
use passframe_platform::console::print_line;
use passframe_render::{Canvas, InLevel};
use passframe_runtime::{Button, TICKS_PER_SECOND};
use passframe_session::replay::save_to_folder;
use passframe_session::{MatchSession, MatchSetup, RESULTS_DELAY_TICKS, winner};

use super::live::Live;
use super::menu::{Act, Row};
use super::pause::{Choice, Pause};
use super::results::Results;
use super::seats::Seats;
use super::show::Show;
use super::{Flow, GameContext, Screen, widgets};
use crate::error::Result;
use crate::input::{Device, InputFrame};

/// The longest that the controls stay up for a player who has yet to try them.
const LESSON: u32 = 15 * TICKS_PER_SECOND;

pub struct MatchScreen {
    /// It is handed on to the results.
    bout: Option<MatchSession>,
    seats: Seats,
    show: Show,
    live: Live,
    pause: Option<Pause>,
    /// Whether each port has jumped, and attacked.
    tried: Vec<[bool; 2]>,
    ticks_since_outcome: u32,
}

impl MatchScreen {
    /// `seats` has the devices that work each port.
    pub fn new(lineup: MatchSetup, seats: Vec<Vec<Device>>) -> Result<MatchScreen> {
        let (bout, tried) = (MatchSession::new(lineup), vec![[false; 2]; seats.len()]);
        Ok(MatchScreen {
            show: Show::new(bout.view())?,
            bout: Some(bout),
            seats: Seats::new(seats),
            live: Live::default(),
            pause: None,
            tried,
            ticks_since_outcome: 0,
        })
    }

    pub(super) fn again(bout: &MatchSession, seats: &Seats) -> Result<Flow> {
        let lineup = bout.replay.setup.clone().with_seed(fastrand::u64(..));
        Ok(Flow::Replace(Box::new(MatchScreen::new(lineup, seats.devices.clone())?)))
    }

    fn rows() -> [Row; 1] {
        [Row::button("Start again")]
    }
}

/// The same inputs up to the same tick, with another version of the fighters or the stage.
fn replayed(old: &MatchSession, lineup: MatchSetup) -> Result<(MatchSession, Show)> {
    let mut bout = MatchSession::new(lineup);
    let mut show = Show::new(bout.view())?;
    for tick in 0..old.replay.ticks() {
        bout.step_with_inputs(old.replay.inputs_after(tick));
        show.catch_up(bout.view(), &bout.events, (old.replay.ticks() - tick - 1) as usize);
    }
    Ok((bout, show))
}

/// A match that never got past its countdown is not worth keeping, unless it is evidence.
pub(super) fn keep(
    game: &mut GameContext,
    bout: &MatchSession,
    is_evidence: bool,
) -> Option<PathBuf> {
    let has_begun = bout.replay.ticks() > bout.replay.setup.config().rules.countdown;
    let saved = (has_begun || is_evidence)
        .then(|| save_to_folder(game.storage, &bout.replay, &game.folders.replays))?;
    saved.map_err(|failure| game.notify(format_args!("the replay is not saved: {failure}"))).ok()
}

/// Saves the replay, and notes in the profile a level whose goal was reached. Gives the title of any
/// fighter that this unlocks.
fn save_outcome(game: &mut GameContext, bout: &MatchSession) -> Option<String> {
    keep(game, bout, false);
    winner(bout.view().world)?;
    let level = bout.replay.setup.profile_key.as_ref()?;
    super::levels::note_finish(game, level, bout)
}

impl Screen for MatchScreen {
    fn tick(&mut self, game: &mut GameContext, hands: &InputFrame) -> Result<Flow> {
        let Some(bout) = &mut self.bout else { return Ok(Flow::Back) };
        if let Some(new) = self.live.tick(game, &bout.replay.setup, |new| replayed(bout, new)) {
            (*bout, self.show) = new;
            self.ticks_since_outcome = 0;
        }
        self.show.keep_up(game, self.pause.is_some());
        let (interruption, lineup) = (self.seats.watch(hands), &bout.replay.setup);
        if let Some(pause) = &mut self.pause {
            match pause.tick(game, hands, MatchScreen::rows().into()) {
                Choice::Own(_, Act::Choose) => return MatchScreen::again(bout, &self.seats),
                Choice::Own(..) => {}
                Choice::Resume => {
                    self.pause = None;
                    self.seats.let_go();
                }
                Choice::Go(flow) => return Ok(flow),
            }
            return Ok(Flow::Stay);
        }
        if let Some(port) = interruption.filter(|_| self.ticks_since_outcome == 0) {
            self.pause = Some(Pause::new(lineup, port));
            return Ok(Flow::Stay);
        }
        if bout.replay.ticks() == 0 {
            print_line(format_args!("{}", lineup.description()));
        }

        bout.step(|port| self.seats.input(port));
        self.show.follow(game, bout.view(), &bout.events);
        for (port, tried) in
            self.tried.iter_mut().enumerate().filter(|(_, tried)| **tried != [true; 2])
        {
            let input = bout.view().simulation.input(bout.view().world, port);
            *tried =
                [tried[0] || input.holds(Button::Jump), tried[1] || input.holds(Button::Attack)];
            if *tried == [true; 2] || bout.replay.ticks() == LESSON {
                game.practised.extend(&self.seats.devices[port]);
            }
        }
        self.ticks_since_outcome += u32::from(bout.view().world.outcome().is_some());
        let Some(bout) = self.bout.take_if(|_| self.ticks_since_outcome == RESULTS_DELAY_TICKS)
        else {
            return Ok(Flow::Stay);
        };
        let prize = save_outcome(game, &bout);
        match winner(bout.view().world) {
            Some(_) if bout.view().level().is_some() => {
                print_line(format_args!("the level is finished"))
            }
            Some(port) => print_line(format_args!("player {} wins", port + 1)),
            None => print_line(format_args!("the match is a draw")),
        }
        Ok(Flow::Replace(Box::new(Results::new(
            bout,
            self.seats.clone(),
            self.show.art.clone(),
            prize,
        ))))
    }

    fn draw(&self, canvas: &mut Canvas, game: &GameContext) {
        let Some(bout) = &self.bout else { return };
        let lineup = &bout.replay.setup;
        self.show.draw(canvas, bout.view());
        self.live.draw(canvas);
        if let Some(pause) = &self.pause {
            return pause.draw(
                canvas,
                game,
                &self.seats,
                &self.show.art,
                MatchScreen::rows().into(),
            );
        }
        let is_counting = bout.replay.ticks() < lineup.config().rules.countdown;
        let humans = lineup
            .config()
            .players
            .iter()
            .enumerate()
            .filter(|(port, _)| lineup.cpu_levels[*port].is_none());
        let learners = humans.filter_map(|(port, player)| {
            Some((
                player,
                self.seats
                    .device(port)
                    .filter(|device| is_counting || !game.practised.contains(device))?,
            ))
        });
        for (line, (player, device)) in (0_u8..).zip(learners) {
            widgets::controls(
                canvas,
                game,
                84.0 + 36.0 * f32::from(line),
                device,
                player.number,
                player.color(),
            );
        }
    }

    fn close(&mut self, game: &mut GameContext) {
        game.sound(Mixer::stop_match_sounds);
        if let Some(bout) = &self.bout {
            save_outcome(game, bout);
        }
    }
}
