//! Playing a plan in a copy of the world, and saying what it came to. Worth is in percent of damage.

use std::collections::VecDeque;

use glam::{Vec2, vec2};
use passframe_runtime::{Button, EntityView, EventKind, Input, Simulation, World};

use crate::plan::{Plan, toward};
use crate::senses::{Footing, drop_from, footing, home, is_free};

const STOCK: f32 = 70.0;
const GRAB: f32 = 9.0;
/// What each tick is worth of the one before. The farther ahead, the less sure.
const DISCOUNT: f32 = 0.975;
/// The cost of each tick that is spent unable to act, and of one within a free rival's reach.
const BUSY: f32 = 0.035;
const EXPOSED: f32 = 0.12;
/// Ticks that a plan is followed for: at least, at most, and at most while it is off the stage.
const SHORTEST: u32 = 14;
const LONGEST: u32 = 64;
const LONGEST_ADRIFT: u32 = 260;
/// Ticks that a rival takes to see an attack coming.
const RIVAL_REACTION: i32 = 12;

/// What the rival does in a copy of the world.
#[derive(Clone, Copy)]
pub(crate) enum Guess {
    CarriesOn,
    /// Its last attack, again and again, from this many ticks after the present.
    Attacks {
        from: i32,
    },
    Shields,
}

pub(crate) struct Foresight {
    simulation: Simulation,
    world: World,
    inputs: Vec<Input>,
    port: usize,
    rival: usize,
    rival_attack: Input,
    /// The cost of each pixel from the rival. It grows in a lull, so that no match stands still.
    eagerness: f32,
}

impl Foresight {
    pub(crate) fn new(real: &Simulation, port: usize) -> Foresight {
        let mut config = real.config().clone();
        // A copy never ends, so that every fighter stays in it.
        (config.rules.stocks, config.rules.time_limit) = (0, 0);
        let simulation = Simulation::new(real.program().clone(), config)
            .expect("the real match could be played");
        let inputs = vec![Input::default(); real.config().players.len()];
        Foresight {
            world: simulation.new_world(),
            simulation,
            inputs,
            port,
            rival: port,
            rival_attack: Input::default(),
            eagerness: 0.0,
        }
    }

    pub(crate) fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    pub(crate) fn aim(&mut self, rival: usize, its_attack: Input, quiet_ticks: u32) {
        (self.rival, self.rival_attack) = (rival, its_attack);
        self.eagerness = 0.02 + quiet_ticks.min(900) as f32 / 9000.0;
    }

    /// `tick` counts from the present.
    fn guess_inputs(&mut self, guess: Guess, tick: i32) {
        let (simulation, world) = (&self.simulation, &self.world);
        for port in (0..self.inputs.len()).filter(|&port| port != self.port) {
            let (held, Some(other)) =
                (simulation.input(world, port), simulation.fighter(world, port))
            else {
                continue;
            };
            let me = simulation.fighter(world, self.port).filter(|_| port == self.rival);
            self.inputs[port] = match (guess, me) {
                (Guess::Attacks { from }, Some(me)) if tick >= from => match tick % 2 == 0 {
                    true => aimed(self.rival_attack, me.position().x - other.position().x),
                    false => Input::default(),
                },
                (Guess::Shields, Some(_)) if tick >= RIVAL_REACTION / 2 && other.on_ground() => {
                    Input::holding([Button::Shield])
                }
                // Nobody goes on running for ever, or stays off the stage.
                _ if tick >= RIVAL_REACTION && !other.on_ground() => {
                    Input::holding([toward(home(simulation, world, other.position()).1)])
                }
                _ if tick >= 0 => {
                    Input::holding(held.holds(Button::Shield).then_some(Button::Shield))
                        .with_stick(held.stick() * f32::from(!other.on_ground()))
                }
                _ => held,
            };
        }
    }

    /// The present, worked out from the last world that it has seen and its own presses since.
    pub(crate) fn imagine(&mut self, memory: &VecDeque<(World, Input)>, guess: Guess) -> World {
        self.world.clone_from(&memory[0].0);
        for (tick, (_, pressed)) in (1 - memory.len() as i32..0).zip(memory) {
            self.guess_inputs(guess, tick);
            self.inputs[self.port] = *pressed;
            self.simulation.step(&mut self.world, &self.inputs);
        }
        self.world.clone()
    }

    /// Whether a plan ends on a floor or a ledge, with nobody in the way.
    pub(crate) fn gets_home(&mut self, world: &World, mut plan: Plan) -> bool {
        self.world.clone_from(world);
        self.inputs.fill(Input::default());
        for _ in 0..LONGEST_ADRIFT {
            let Some(me) = self.simulation.fighter(&self.world, self.port) else { return false };
            if footing(&self.simulation, &self.world, me) == Footing::Safe {
                return true;
            }
            self.inputs[self.port] = plan.next(&self.simulation, &self.world, me);
            let events = self.simulation.step(&mut self.world, &self.inputs);
            if events.iter().any(
                |event| matches!(event.kind, EventKind::Knockout { port, .. } if port == self.port),
            ) {
                return false;
            }
        }
        true
    }

    pub(crate) fn rate(&mut self, world: &World, mut plan: Plan, guess: Guess) -> f32 {
        self.world.clone_from(world);
        let (start, mut worth, mut weight) = (self.simulation.score(world, self.port), 0.0, 1.0);
        let (mut before, mut holds, mut ending, mut shots_until) = (start, false, None, 0);
        for tick in 0..LONGEST_ADRIFT {
            let (simulation, world) = (&self.simulation, &self.world);
            let Some((me, rival)) =
                simulation.fighter(world, self.port).zip(simulation.fighter(world, self.rival))
            else {
                break;
            };
            let is_free = is_free(me);
            if ending.is_none() {
                let is_hit = me.action() == Some("Hitstun");
                if !is_free && !is_hit {
                    let is_exposed = me.position().distance(rival.position()) < 60.0
                        && !me.intangible()
                        && crate::senses::is_free(rival);
                    worth -= if is_exposed { EXPOSED } else { BUSY };
                }
                if !holds && tick > 0 && me.action() == Some("Holding") {
                    (worth, holds) = (worth + GRAB * weight, true);
                }
                holds |= tick == 0 && me.action() == Some("Holding");
                worth -=
                    f32::from(me.action() == Some("ShieldBreak") || me.action() == Some("Grabbed"))
                        * 0.5;
                if plan.button.is_some()
                    && tick < 30
                    && simulation.entities(world).filter(|each| each.port() == self.port).count()
                        > 1
                {
                    shots_until = 44;
                }
                if tick >= LONGEST
                    || tick >= SHORTEST.max(shots_until)
                        && plan.ticks_left() == 0
                        && (is_free || is_hit)
                {
                    ending = Some(self.standing(me, rival) * weight.max(0.5));
                }
            }
            // Past its end, all that matters is whether the fighter can get back.
            let is_clear = || {
                me.launch().length() > 2.0
                    || footing(simulation, world, me) == Footing::Safe
                    || self.is_well_inside(me)
            };
            if ending.is_some() && is_clear() {
                break;
            }
            self.inputs[self.port] = plan.next(simulation, world, me);
            self.guess_inputs(guess, tick as i32);
            self.simulation.step(&mut self.world, &self.inputs);

            let now = self.simulation.score(&self.world, self.port);
            if now.falls > start.falls {
                return worth - STOCK * 1.5;
            }
            if ending.is_none() {
                let damage = (now.damage_dealt - before.damage_dealt)
                    - (now.damage_taken - before.damage_taken);
                worth += weight * (damage + STOCK * (now.kos - before.kos) as f32);
            }
            (before, weight) = (now, weight * DISCOUNT);
        }
        worth + ending.unwrap_or(0.0)
    }

    /// There is a floor below it, and below where its speed is taking it.
    fn is_well_inside(&self, me: EntityView) -> bool {
        [0.0, 16.0].into_iter().all(|ticks| {
            drop_from(
                &self.simulation,
                &self.world,
                me.position() + Vec2::X * me.velocity().x * ticks,
            )
            .is_some()
        })
    }

    /// How things stand as a plan ends.
    fn standing(&self, me: EntityView, rival: EntityView) -> f32 {
        // It waits for a rival who is off the stage at the edge that they must come back to.
        let is_out = drop_from(&self.simulation, &self.world, rival.position()).is_none()
            && !rival.on_ground();
        let (ledge, inward) = home(&self.simulation, &self.world, rival.position());
        let goal = if is_out { ledge + vec2(inward * 20.0, 0.0) } else { rival.position() };
        let apart = (goal - me.position()) * vec2(1.0, if rival.on_ground() { 1.0 } else { 0.4 });
        let spacing =
            if rival.intangible() && rival.action() == Some("Respawn") { 120.0 } else { 28.0 };
        self.peril(rival) - self.peril(me) - self.eagerness * (apart.length() - spacing).abs()
    }

    /// How much of a stock a fighter stands to lose, by where its launch will leave it.
    fn peril(&self, fighter: EntityView) -> f32 {
        let (config, launch) = (self.simulation.config(), fighter.launch());
        let ticks = launch.length() / config.rules.launch_decay.max(0.01);
        let end = fighter.position() + launch * ticks / 2.0
            - Vec2::Y * (ticks - 10.0).max(0.0) * 5.0 * f32::from(launch.y > 0.0);
        let zone = config.stage.blast_zone;
        let rise = (launch.y - 5.0).max(0.0);
        let peak = fighter.position().y + rise * rise / (2.0 * config.rules.launch_decay.max(0.01));
        if !(zone.min.x..zone.max.x).contains(&end.x) || peak > zone.max.y {
            return STOCK;
        }
        let (ledge, inward) = home(&self.simulation, &self.world, end);
        let out = ((ledge.x - end.x) * inward).max(0.0);
        let is_adrift = out > 0.0
            && drop_from(&self.simulation, &self.world, end.with_y(fighter.position().y)).is_none();
        let distance = if is_adrift { out + (ledge.y - end.y).max(0.0) * 0.5 } else { 0.0 };
        (distance * 0.06).min(STOCK / 2.0) + launch.length() * 0.2
    }
}

/// The same buttons, with any left or right turned this way.
fn aimed(input: Input, way: f32) -> Input {
    Input::holding(input.buttons().map(|button| {
        if matches!(button, Button::Left | Button::Right) { toward(way) } else { button }
    }))
}
