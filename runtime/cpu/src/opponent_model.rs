//! Opponent modelling: what a player has lately tended to do, and so what it may do next.

use fastrand::Rng;
use passframe_runtime::{Button, Input, Simulation, World};

use crate::perception::is_actionable;
use crate::sampling::choose;

/// The weight of each new tick in the moving averages, so that about the last five seconds count.
const SMOOTHING: f32 = 1.0 / 300.0;
/// A prediction must be more probable than this to be simulated.
const MIN_PROBABILITY: f32 = 0.1;

/// The bounds on the probabilities that a player attacks or shields, whatever its habits.
const MIN_ATTACK_PROBABILITY: f32 = 0.15;
const MAX_ATTACK_PROBABILITY: f32 = 0.9;
const MAX_SHIELD_PROBABILITY: f32 = 0.35;
/// How much the fraction of time that a player spends on each adds to its probability.
const ATTACK_RATE_WEIGHT: f32 = 0.8;
const SHIELD_RATE_WEIGHT: f32 = 3.0;

/// How many of a player's latest attacks are remembered, on the ground and again in the air.
const REMEMBERED_ATTACKS: usize = 4;

const ATTACK_BUTTONS: [Button; 4] = [Button::Attack, Button::Strong, Button::Special, Button::Grab];

/// What the opponent does while the CPU tries a plan in a copy of the world.
#[derive(Clone, Copy)]
pub(crate) enum Prediction {
    /// The opponent starts nothing new.
    Continues,
    /// The opponent closes in and presses `attack`, from `start_tick` on. The present is tick 0, so a
    /// negative tick means that the attack has begun and the CPU has not seen it yet.
    Attacks {
        attack: Input,
        start_tick: i32,
    },
    Shields,
}

/// One player's recent habits.
#[derive(Clone, Copy)]
pub(crate) struct OpponentModel {
    /// The inputs that started the player's latest attacks on the ground, oldest first.
    ground_attacks: [Input; REMEMBERED_ATTACKS],
    /// The same for its attacks in the air.
    air_attacks: [Input; REMEMBERED_ATTACKS],
    is_on_ground: bool,
    /// The fraction of its time that the player spends attacking.
    attack_rate: f32,
    /// The fraction of its time that the player spends shielding.
    shield_rate: f32,
}

impl Default for OpponentModel {
    /// Returns the habits that are assumed of a player who has not been watched yet.
    fn default() -> OpponentModel {
        let neutral_attacks = [Input::holding([Button::Attack]); REMEMBERED_ATTACKS];
        OpponentModel {
            ground_attacks: neutral_attacks,
            air_attacks: neutral_attacks,
            is_on_ground: true,
            attack_rate: 0.3,
            shield_rate: 0.05,
        }
    }
}

impl OpponentModel {
    /// Updates the model with one tick of the player on `port`.
    pub(crate) fn observe(&mut self, simulation: &Simulation, world: &World, port: usize) {
        let Some(fighter) = simulation.fighter(world, port) else { return };
        self.is_on_ground = fighter.on_ground();
        let action = fighter.action().unwrap_or_default();
        let is_involuntary = matches!(
            action,
            "Hitstun"
                | "Tumble"
                | "Respawn"
                | "Grabbed"
                | "Knockdown"
                | "Helpless"
                | "Parried"
                | "Trumped"
                | "Footstooled"
        );
        if is_involuntary {
            return;
        }
        let is_attacking = !is_actionable(fighter)
            && !matches!(
                action,
                "Land" | "JumpSquat" | "LowerShield" | "Dodge" | "AirDodge" | "GetUp"
            );

        // A press counts only once a move has come of it, as it would for someone watching.
        let input = simulation.input(world, port);
        let holds_attack_button = ATTACK_BUTTONS.iter().any(|&button| input.holds(button));
        if is_attacking && fighter.frame() == 1 && holds_attack_button {
            let attacks =
                if self.is_on_ground { &mut self.ground_attacks } else { &mut self.air_attacks };
            attacks.rotate_left(1);
            attacks[REMEMBERED_ATTACKS - 1] = input;
        }
        self.attack_rate = updated_rate(self.attack_rate, is_attacking);
        self.shield_rate = updated_rate(self.shield_rate, action == "Shield");
    }

    /// Lists what the player might do other than carry on, each with its probability.
    pub(crate) fn predictions(
        &self,
        reaction_ticks: usize,
        random: &mut Rng,
    ) -> impl Iterator<Item = (Prediction, f32)> + use<> {
        // The attack starts at some time after the last tick that the CPU has seen, and the sooner
        // the more often the player attacks.
        let max_wait = ((1.0 - self.attack_rate) * 2.0 * reaction_ticks as f32) as i32;
        let start_tick = random.i32(0..=max_wait) - reaction_ticks as i32;
        let attacks = if self.is_on_ground { self.ground_attacks } else { self.air_attacks };
        let attack = choose(random, attacks);
        let attack_probability = (MIN_ATTACK_PROBABILITY + self.attack_rate * ATTACK_RATE_WEIGHT)
            .min(MAX_ATTACK_PROBABILITY);
        let shield_probability =
            (self.shield_rate * SHIELD_RATE_WEIGHT).min(MAX_SHIELD_PROBABILITY);
        let predictions = [
            (Prediction::Attacks { attack, start_tick }, attack_probability),
            (Prediction::Shields, shield_probability),
        ];
        predictions.into_iter().filter(|&(_, probability)| probability > MIN_PROBABILITY)
    }
}

/// Adds one tick to an exponential moving average of how often something happens.
fn updated_rate(rate: f32, is_happening: bool) -> f32 {
    let sample = if is_happening { 1.0 } else { 0.0 };
    rate + (sample - rate) * SMOOTHING
}
