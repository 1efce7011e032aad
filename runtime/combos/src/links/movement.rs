//! The ways in which an attacker can move between one hit and the next.

use passframe_runtime::{Button, EntityView, Input, InputQueries};

use crate::report::walking;

/// The attacker steers for where the victim's launch will have taken it in this many ticks.
const LEAD_TICKS: f32 = 5.0;
/// The attacker does not steer toward a point that is nearer than this many pixels.
const DEAD_ZONE: f32 = 5.0;
/// A reverse aerial rush starts with a run of this many ticks, which outlasts the initial dash.
const REVERSE_RUN_TICKS: u32 = 15;

/// How the attacker pushes the stick.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Steering {
    #[default]
    None,
    /// The attacker dashes or drifts toward the victim.
    Toward,
    /// The attacker drifts away from the victim, and stands still on the ground.
    Away,
}

/// How the attacker leaves the ground.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Takeoff {
    ShortHop,
    FullHop,
    /// A jump that is at once turned into a slide, by an air dodge into the floor.
    Wavedash,
}

/// One way of moving. The default presses nothing.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Movement {
    /// Buttons that stay down throughout, to prolong a move or to charge a command.
    pub(super) held: Input,
    /// A direction that is held on the ground before the steering begins: 1 for the way that the attacker
    /// faces, and -1 for the other. It lasts for the number of ticks, once the attacker can act.
    pub(super) first_steps: Option<(f32, u32)>,
    pub(super) steering: Steering,
    pub(super) takeoff: Option<Takeoff>,
    /// The ticks on the ground before the takeoff, counted from when a jump is first possible.
    pub(super) run_ticks: u32,
    /// Whether the attacker turns its back on the victim before the takeoff.
    pub(super) turns_away: bool,
    /// The ticks in the air before an air jump, counted from when one is first possible.
    pub(super) air_jump_ticks: Option<u32>,
    pub(super) fast_falls: bool,
}

/// What a movement has to work with.
pub(super) struct Opportunity {
    pub(super) is_airborne: bool,
    /// The ticks from when the attacker can act to the end of the victim's stun.
    pub(super) free_ticks: usize,
    /// Whether the victim is too near for most moves, once the attacker can act.
    pub(super) is_too_near: bool,
    /// How high the victim gets above the floor, in pixels.
    pub(super) victim_height: f32,
}

impl Movement {
    /// Whether the movement jumps, and does not come straight back down.
    pub(super) fn stays_in_air(&self) -> bool {
        match self.takeoff {
            Some(Takeoff::Wavedash) => false,
            Some(Takeoff::ShortHop) => !self.fast_falls || self.run_ticks > 0,
            Some(Takeoff::FullHop) => true,
            None => self.air_jump_ticks.is_some(),
        }
    }

    /// Lists the movements that could lead somewhere, apart from standing still.
    pub(super) fn list(opportunity: &Opportunity) -> Vec<Movement> {
        let Opportunity { is_airborne, free_ticks, is_too_near, victim_height } = *opportunity;
        let still = Movement::default();
        let toward = Movement { steering: Steering::Toward, fast_falls: is_airborne, ..still };
        let hop = |takeoff| Movement { takeoff: Some(takeoff), ..toward };
        let mut movements = vec![toward];
        if is_airborne {
            let drift = Movement { fast_falls: false, ..toward };
            movements.extend([
                drift,
                Movement { steering: Steering::None, ..toward },
                Movement { steering: Steering::Away, ..toward },
                Movement { air_jump_ticks: Some(0), ..drift },
            ]);
            if free_ticks >= 12 {
                movements.push(Movement { air_jump_ticks: Some(6), ..drift });
            }
        }
        if is_too_near {
            movements.push(Movement {
                first_steps: Some((-1.0, 1)),
                steering: Steering::None,
                ..toward
            });
            for ticks in [2, 4] {
                movements.push(Movement { first_steps: Some((1.0, ticks)), ..toward });
            }
            if free_ticks >= 10 {
                movements.push(Movement { first_steps: Some((-1.0, 7)), ..toward });
            }
        }
        if free_ticks >= 6 {
            let short_hop = hop(Takeoff::ShortHop);
            movements.push(short_hop);
            movements.push(Movement { steering: Steering::None, ..short_hop });
            movements.push(Movement { run_ticks: 1, ..short_hop });
            movements.push(Movement { turns_away: true, run_ticks: 1, ..short_hop });
        }
        if free_ticks >= 6 && victim_height > 15.0 {
            movements.push(hop(Takeoff::FullHop));
            movements.push(Movement { run_ticks: 1, ..hop(Takeoff::FullHop) });
        }
        for run_ticks in [6, 12, 20] {
            if free_ticks >= run_ticks as usize + 8 {
                let takeoff =
                    if victim_height > 60.0 { Takeoff::FullHop } else { Takeoff::ShortHop };
                movements.push(Movement { run_ticks, ..hop(takeoff) });
            }
        }
        if free_ticks >= REVERSE_RUN_TICKS as usize + 12 {
            let run_ticks = REVERSE_RUN_TICKS;
            movements.push(Movement { turns_away: true, run_ticks, ..hop(Takeoff::ShortHop) });
        }
        if free_ticks >= 16 {
            movements.push(hop(Takeoff::Wavedash));
            movements.push(Movement { fast_falls: true, ..hop(Takeoff::ShortHop) });
        }
        if free_ticks >= 16 && victim_height > 70.0 {
            movements.push(Movement { turns_away: true, run_ticks: 1, ..hop(Takeoff::FullHop) });
            for ticks in [4, 12] {
                let double_jump = Movement { air_jump_ticks: Some(ticks), ..hop(Takeoff::FullHop) };
                movements.push(Movement { run_ticks: 1, ..double_jump });
            }
        }
        movements.dedup();
        movements
    }
}

/// The attacker's controller, with its progress through a movement.
#[derive(Clone, Copy)]
pub(super) struct Mover {
    movement: Movement,
    /// The ticks on which the attacker could have jumped, since it last landed or left the ground.
    ticks_able_to_jump: u32,
    was_grounded: bool,
    /// Whether jump has been pressed for the takeoff, and the attacker is still on the ground.
    is_taking_off: bool,
    has_taken_off: bool,
    has_air_jumped: bool,
    was_falling: bool,
    /// The way that the attacker faced at the start.
    first_facing: f32,
}

impl Mover {
    pub(super) fn new(movement: Movement, attacker: EntityView) -> Mover {
        Mover {
            movement,
            ticks_able_to_jump: 0,
            was_grounded: attacker.on_ground(),
            is_taking_off: false,
            has_taken_off: false,
            has_air_jumped: false,
            was_falling: false,
            first_facing: attacker.facing(),
        }
    }

    /// Chooses the input for the next tick, unless that turns out to be the tick for a jump.
    pub(super) fn next_input(&mut self, attacker: EntityView, victim: EntityView) -> Input {
        let is_grounded = attacker.on_ground();
        if std::mem::replace(&mut self.was_grounded, is_grounded) != is_grounded {
            self.ticks_able_to_jump = 0;
        }
        let has_just_taken_off = self.is_taking_off && !is_grounded;
        self.is_taking_off &= is_grounded;

        let mut buttons: Vec<_> = self.movement.held.buttons().collect();
        let steering = self.steer(attacker, victim);
        buttons.extend(steering);
        match self.movement.takeoff {
            Some(Takeoff::FullHop) if self.is_taking_off => buttons.push(Button::Jump),
            Some(Takeoff::Wavedash) if has_just_taken_off => {
                buttons.extend([Button::Down, Button::Shield]);
            }
            _ => {}
        }
        // A press in hitlag would be gone by the time that a script asks for it.
        let is_falling = !is_grounded && attacker.velocity().y < 0.0 && attacker.hitlag() == 0;
        let was_falling = std::mem::replace(&mut self.was_falling, is_falling);
        if self.movement.fast_falls && is_falling && !was_falling {
            buttons.push(Button::Down);
        }
        let input = Input::holding(buttons);
        if steering.is_some() && self.is_turning_in_place(attacker) {
            walking(input)
        } else {
            input
        }
    }

    /// Whether this tick's steering is meant only to turn round, where a full push would dash.
    fn is_turning_in_place(&self, attacker: EntityView) -> bool {
        let is_single_step = self.movement.first_steps.is_some_and(|(_, ticks)| ticks == 1);
        attacker.on_ground()
            && ((is_single_step && self.ticks_able_to_jump == 0) || self.is_turning_away(attacker))
    }

    /// Whether it is time to turn away for the takeoff. After a run, that makes a reverse aerial rush.
    fn is_turning_away(&self, attacker: EntityView) -> bool {
        self.movement.turns_away
            && attacker.on_ground()
            && !self.has_taken_off
            && self.ticks_able_to_jump + 1 >= self.movement.run_ticks
    }

    fn steer(&self, attacker: EntityView, victim: EntityView) -> Option<Button> {
        let offset = victim.position().x + victim.launch().x * LEAD_TICKS - attacker.position().x;
        let first_steps =
            self.movement.first_steps.filter(|&(_, ticks)| self.ticks_able_to_jump < ticks);
        let direction = match self.movement.steering {
            _ if let Some((way, _)) = first_steps.filter(|_| attacker.on_ground()) => {
                way * self.first_facing
            }
            _ if self.is_turning_away(attacker) => {
                Some(-offset).filter(|&away| away * attacker.facing() < 0.0)?
            }
            Steering::Toward if offset.abs() >= DEAD_ZONE => offset,
            Steering::Away if !attacker.on_ground() => -offset,
            _ => return None,
        };
        Some(if direction < 0.0 { Button::Left } else { Button::Right })
    }

    /// Whether jump should have been pressed on a tick, given what the scripts have asked on it.
    pub(super) fn wants_jump(&mut self, queries: InputQueries) -> bool {
        if !queries.presses.contains(Button::Jump) || self.is_taking_off {
            return false;
        }
        let ticks = self.ticks_able_to_jump;
        self.ticks_able_to_jump += 1;
        if self.was_grounded {
            let is_due = self.movement.takeoff.is_some() && ticks >= self.movement.run_ticks;
            self.is_taking_off = is_due && !self.has_taken_off;
            self.has_taken_off |= is_due;
            return self.is_taking_off;
        }
        let is_due = self.movement.air_jump_ticks.is_some_and(|due| ticks >= due)
            && (self.has_taken_off || self.movement.takeoff.is_none());
        is_due && !std::mem::replace(&mut self.has_air_jumped, true)
    }
}
