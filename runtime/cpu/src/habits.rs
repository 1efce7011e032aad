//! What a rival has lately tended to do.

use fastrand::Rng;
use passframe_runtime::Button::{self, *};
use passframe_runtime::{Input, Simulation, World};

use crate::foresight::Guess;
use crate::senses::is_free;

/// The weight of each new tick in a habit. About the last five seconds count.
const FRESHNESS: f32 = 1.0 / 300.0;
const ATTACKS: [Button; 4] = [Attack, Strong, Special, Grab];

#[derive(Clone, Copy)]
pub(crate) struct Habits {
    pub(crate) last_attack: Input,
    /// The share of its time that it spends attacking, and shielding.
    attacks: f32,
    shields: f32,
}

impl Default for Habits {
    fn default() -> Habits {
        Habits { last_attack: Input::holding([Attack]), attacks: 0.3, shields: 0.05 }
    }
}

impl Habits {
    pub(crate) fn watch(&mut self, simulation: &Simulation, world: &World, port: usize) {
        let (input, Some(fighter)) =
            (simulation.input(world, port), simulation.fighter(world, port))
        else {
            return;
        };
        let action = fighter.action().unwrap_or_default();
        if matches!(action, "Hitstun" | "Tumble" | "Respawn" | "Grabbed" | "Knockdown" | "Helpless")
        {
            return;
        }
        let is_attacking = !is_free(fighter)
            && !matches!(action, "Land" | "JumpSquat" | "Dodge" | "AirDodge" | "GetUp");
        // A press counts only once a move has come of it, as it would for someone watching.
        if is_attacking && fighter.frame() == 1 && ATTACKS.iter().any(|&button| input.holds(button))
        {
            self.last_attack = input;
        }
        self.attacks += (f32::from(is_attacking) - self.attacks) * FRESHNESS;
        self.shields += (f32::from(action == "Shield") - self.shields) * FRESHNESS;
    }

    /// What it might do other than carry on, and how likely each is.
    pub(crate) fn guesses(
        &self,
        reaction: usize,
        random: &mut Rng,
    ) -> impl Iterator<Item = (Guess, f32)> + use<> {
        let lull = ((1.0 - self.attacks) * 2.0 * reaction as f32) as i32;
        let attacks = Guess::Attacks { from: random.i32(0..=lull) - reaction as i32 };
        let all = [
            (attacks, (0.15 + self.attacks * 0.8).min(0.9)),
            (Guess::Shields, (self.shields * 3.0).min(0.35)),
        ];
        all.into_iter().filter(|guess| guess.1 > 0.1)
    }
}
