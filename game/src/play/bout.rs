//! The course of a match: countdown, fight, result and rematch.

use std::io::Write;
use std::rc::Rc;

use passframe_runtime::{
    Event, EventKind, Fault, Input, Outcome, Simulation, TICKS_PER_SECOND, World,
};

use crate::draw::{Art, Banner, Canvas, Moment, Options, Picture};
use crate::failure::tell;
use crate::sound::Speaker;

const COUNTDOWN: u32 = 3 * TICKS_PER_SECOND;
/// Ticks that "GO!" stays up.
const GO: u32 = 40;
/// Ticks from the last knockout to the result. A key that is still being mashed cannot skip it.
const FINISH: u32 = 100;

pub(super) struct Bout {
    simulation: Simulation,
    world: World,
    picture: Picture,
    speaker: Option<Speaker>,
    events: Vec<Event>,
    paused: bool,
    ticks_since_outcome: u32,
    /// Each is printed once, since a broken move faults whenever it is used.
    faults: Vec<Fault>,
}

impl Bout {
    pub(super) fn new(
        simulation: Simulation,
        art: Rc<Art>,
        options: Options,
        speaker: Option<Speaker>,
    ) -> Bout {
        let world = simulation.new_world();
        let picture = Picture::new(Moment { simulation: &simulation, world: &world }, art, options);
        let (events, paused, ticks_since_outcome, faults) = Default::default();
        Bout { simulation, world, picture, speaker, events, paused, ticks_since_outcome, faults }
    }

    pub(super) fn rematch(&mut self) {
        let mut config = self.simulation.config().clone();
        config.seed = fastrand::u64(..);
        if let Ok(simulation) = Simulation::new(self.simulation.program().clone(), config) {
            (self.world, self.simulation, self.ticks_since_outcome) =
                (simulation.new_world(), simulation, 0);
            self.picture.restart(Moment { simulation: &self.simulation, world: &self.world });
            self.faults.clear();
        }
    }

    pub(super) fn toggle_pause(&mut self) {
        self.paused = !self.paused && self.world.outcome().is_none();
        self.speaker.iter_mut().for_each(|speaker| speaker.set_paused(self.paused));
    }

    pub(super) fn toggle_boxes(&mut self) {
        self.picture.toggle_hitboxes();
    }

    pub(super) fn banner(&self) -> Banner {
        match (self.world.outcome(), self.world.tick()) {
            _ if self.paused => Banner::Paused,
            (Some(_), _) if self.ticks_since_outcome < FINISH => Banner::Game,
            (Some(outcome), _) => Banner::Result(outcome),
            (None, tick @ ..COUNTDOWN) => {
                Banner::Countdown((COUNTDOWN - tick).div_ceil(TICKS_PER_SECOND))
            }
            (None, tick) if tick < COUNTDOWN + GO => Banner::Go,
            (None, _) => Banner::None,
        }
    }

    pub(super) fn tick(&mut self, inputs: &[Input]) {
        let inputs = match self.banner() {
            Banner::Paused => return,
            Banner::Countdown(_) | Banner::Result(_) => &[],
            Banner::None | Banner::Go | Banner::Game => inputs,
        };
        self.events.clear();
        self.events.extend_from_slice(self.simulation.step(&mut self.world, inputs));
        let (now, banner) =
            (Moment { simulation: &self.simulation, world: &self.world }, self.banner());
        self.picture.follow(now, &self.events, banner);
        if let Some(speaker) = &mut self.speaker {
            speaker.announce(banner, &self.simulation.config().stage.scenery.music);
            speaker.follow(now, &self.events, |position| self.picture.across(position));
        }
        self.print_events();
        if let Some(outcome) = self.world.outcome() {
            self.ticks_since_outcome = self.ticks_since_outcome.saturating_add(1);
            match outcome {
                _ if self.ticks_since_outcome > 1 => {}
                Outcome::Winner(port) => say(format_args!("player {} wins", port + 1)),
                _ => say(format_args!("the match is a draw")),
            }
        }
    }

    fn print_events(&mut self) {
        for Event { tick, entity, kind, .. } in &self.events {
            match kind {
                EventKind::Log(value) => {
                    let from =
                        self.simulation.entities(&self.world).find(|live| live.handle() == *entity);
                    let player = from
                        .map(|from| format!(", player {}", from.port() + 1))
                        .unwrap_or_default();
                    say(format_args!("tick {tick}{player}: {value}"));
                }
                EventKind::Fault(fault) if !self.faults.contains(fault) => {
                    tell(fault);
                    self.faults.push(Fault::clone(fault));
                }
                _ => {}
            }
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        self.picture.draw(
            canvas,
            Moment { simulation: &self.simulation, world: &self.world },
            self.banner(),
        );
    }
}

/// The match goes on even if nobody is reading.
fn say(line: std::fmt::Arguments) {
    _ = writeln!(std::io::stdout(), "{line}");
}
