//! What it does with no thought, when it has no moves to choose from.

use fastrand::Rng;
use passframe_runtime::{Button, EntityView, Input, Simulation, World};

use crate::plan::toward;
use crate::senses::{drop_from, home};
use crate::skill::Skill;

pub(crate) fn reflex(
    simulation: &Simulation,
    world: &World,
    me: EntityView,
    skill: &Skill,
    random: &mut Rng,
) -> Option<Input> {
    match me.action()? {
        // A person can press about ten times a second.
        "Grabbed" | "Dizzy" => {
            Some(Input::holding((random.f32() < skill.reflexes / 6.0).then_some(Button::Left)))
        }
        "Hitstun" => {
            let (launch, fall) = (me.launch(), -(me.velocity() + me.launch()).y);
            let lands_soon = fall > 0.0
                && drop_from(simulation, world, me.position())
                    .is_some_and(|drop| drop < fall * 6.0);
            let techs = lands_soon && random.f32() < skill.reflexes / 4.0;
            // Across the launch: higher if it is flat, and flatter if it is steep.
            let across = launch.normalize_or_zero().perp();
            let steer = match me.hitlag() <= 1 && me.frame() <= 2 && random.f32() < skill.reflexes {
                true if launch.y.abs() < launch.x.abs() * 1.5 => across * across.y.signum(),
                true => across * -across.y.signum(),
                false => {
                    Input::holding([toward(home(simulation, world, me.position()).1)]).stick() * 0.3
                }
            };
            Some(Input::holding(techs.then_some(Button::Shield)).with_stick(steer))
        }
        _ => None,
    }
}
