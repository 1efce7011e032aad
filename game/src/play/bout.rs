//! The course of a match: countdown, fight, result and rematch.

use std::io::Write;

use passframe_runtime::{
    Event, EventKind, Fault, Input, Outcome, Simulation, TICKS_PER_SECOND, World,
};

use crate::draw::{Banner, Canvas, Picture};
use crate::failure::tell;

const COUNTDOWN: u32 = 3 * TICKS_PER_SECOND;
/// Ticks that "GO!" stays up.
const GO: u32 = 40;
/// Ticks from the last knockout to the result. A key that is still being mashed cannot skip it.
const FINISH: u32 = 100;

pub(super) struct Bout {
    simulation: Simulation,
    world: World,
    picture: Picture,
    events: Vec<Event>,
    paused: bool,
    ticks_since_outcome: u32,
    /// Each is printed once, since a broken move faults whenever it is used.
    faults: Vec<Fault>,
}

impl Bout {
    pub(super) fn new(simulation: Simulation) -> Bout {
        let world = simulation.new_world();
        let picture = Picture::new(&simulation, &world);
        let (events, paused, ticks_since_outcome, faults) = Default::default();
        Bout { simulation, world, picture, events, paused, ticks_since_outcome, faults }
    }

    pub(super) fn rematch(&mut self) {
        let mut config = self.simulation.config().clone();
        config.seed = fastrand::u64(..);
        if let Ok(simulation) = Simulation::new(self.simulation.program().clone(), config) {
            let shows_boxes = self.picture.shows_boxes;
            *self = Bout::new(simulation);
            self.picture.shows_boxes = shows_boxes;
        }
    }

    pub(super) fn toggle_pause(&mut self) {
        self.paused = !self.paused && self.world.outcome().is_none();
    }

    pub(super) fn toggle_boxes(&mut self) {
        self.picture.shows_boxes ^= true;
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
        self.picture.follow(&self.simulation, &self.world, &self.events);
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
        self.picture.draw(canvas, &self.simulation, &self.world, self.banner());
    }
}

/// The match goes on even if nobody is reading.
fn say(line: std::fmt::Arguments) {
    _ = writeln!(std::io::stdout(), "{line}");
}
