//! Getting a fighter ready for each of its moves, and pressing the buttons.

use std::sync::Arc;

use glam::{Vec2, vec2};
use passframe_runtime::Button::{self, *};
use passframe_runtime::sandbox::{BLAST_ZONE, LEDGE_X, Sandbox, SandboxState};
use passframe_runtime::{Fault, Input, Kind, Program, Rect};

pub(crate) type Played<T = ()> = Result<T, Box<Fault>>;

/// Where the dummy waits, out of everyone's way.
const WINGS: Vec2 = vec2(10.0 - LEDGE_X, 0.0);
/// An aerial starts this high, so that it is over before it lands.
const SKY: f32 = 4000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stance {
    Standing,
    Running,
    Airborne,
    Shielding,
    Holding,
    Hanging,
    Lying,
}

pub(crate) struct Slot {
    pub(crate) name: &'static str,
    pub(crate) input: &'static str,
    pub(crate) stance: Stance,
    /// The fighter faces right.
    pub(crate) buttons: &'static [Button],
}

const fn slot(
    name: &'static str,
    input: &'static str,
    stance: Stance,
    buttons: &'static [Button],
) -> Slot {
    Slot { name, input, stance, buttons }
}

pub(crate) const SLOTS: [Slot; 29] = {
    use Stance::*;
    [
        slot("Jab1", "attack", Standing, &[Attack]),
        slot("ForwardTilt", "forward + attack", Standing, &[Right, Attack]),
        slot("UpTilt", "up + attack", Standing, &[Up, Attack]),
        slot("DownTilt", "down + attack", Standing, &[Down, Attack]),
        slot("DashAttack", "attack in a run", Running, &[Right, Attack]),
        slot("ForwardSmash", "strong", Standing, &[Strong]),
        slot("UpSmash", "up + strong", Standing, &[Up, Strong]),
        slot("DownSmash", "down + strong", Standing, &[Down, Strong]),
        slot("NeutralAir", "attack in the air", Airborne, &[Attack]),
        slot("ForwardAir", "forward + attack in the air", Airborne, &[Right, Attack]),
        slot("BackAir", "back + attack in the air", Airborne, &[Left, Attack]),
        slot("UpAir", "up + attack in the air", Airborne, &[Up, Attack]),
        slot("DownAir", "down + attack in the air", Airborne, &[Down, Attack]),
        slot("NeutralSpecial", "special", Standing, &[Special]),
        slot("ForwardSpecial", "forward + special", Standing, &[Right, Special]),
        slot("UpSpecial", "up + special", Standing, &[Up, Special]),
        slot("DownSpecial", "down + special", Standing, &[Down, Special]),
        slot("Grab", "grab", Standing, &[Grab]),
        slot("Pummel", "attack in a hold", Holding, &[Attack]),
        slot("ForwardThrow", "forward in a hold", Holding, &[Right]),
        slot("BackThrow", "back in a hold", Holding, &[Left]),
        slot("UpThrow", "up in a hold", Holding, &[Up]),
        slot("DownThrow", "down in a hold", Holding, &[Down]),
        slot("LedgeAttack", "attack on a ledge", Hanging, &[Attack]),
        slot("GetUpAttack", "attack while down", Lying, &[Attack]),
        slot("SpotDodge", "down in a shield", Shielding, &[Shield, Down]),
        slot("RollForward", "forward in a shield", Shielding, &[Shield, Right]),
        slot("RollBack", "back in a shield", Shielding, &[Shield, Left]),
        slot("AirDodge", "shield in the air", Airborne, &[Shield]),
    ]
};

pub fn slot_names() -> impl Iterator<Item = &'static str> {
    SLOTS.iter().map(|slot| slot.name)
}

impl Slot {
    pub(crate) fn button(&self) -> Button {
        self.buttons[self.buttons.len() - 1]
    }
}

/// The fighter on port 0, and a middleweight on port 1. A take fits either stage.
pub(crate) struct Studio {
    /// With no ceiling.
    pub(crate) open: Sandbox,
    /// With the usual blast lines.
    pub(crate) walled: Sandbox,
    start: SandboxState,
}

/// The tick before a move's frame 1, and the press that starts it.
#[derive(Clone, Debug)]
pub(crate) struct Attempt {
    pub(crate) take: SandboxState,
    pub(crate) stance: Stance,
    pub(crate) press: Input,
    /// What the dummy holds throughout.
    pub(crate) defence: Input,
}

pub(crate) fn step(rehearsal: &mut Sandbox, inputs: [Input; 2]) -> Played {
    rehearsal.step(&inputs);
    rehearsal.fault().map_or(Ok(()), |fault| Err(fault.clone().into()))
}

impl Studio {
    pub(crate) fn new(program: &Arc<Program>, fighter: Kind) -> Played<Studio> {
        let dummy = program.library_kind("Fighter").unwrap_or(fighter);
        let [walled, open] =
            [BLAST_ZONE, Rect { max: BLAST_ZONE.max.with_y(2.0 * SKY), ..BLAST_ZONE }].map(
                |zone| {
                    Sandbox::new(program.clone(), &[(fighter, Vec2::ZERO), (dummy, WINGS)], zone)
                        .expect("the fighter is in the program")
                },
            );
        match open.fault() {
            Some(fault) => Err(fault.clone().into()),
            None => Ok(Studio { start: open.state.clone(), open, walled }),
        }
    }

    fn hold(&mut self, buttons: &[Button], ticks: u32) -> Played {
        (0..ticks).try_for_each(|_| {
            step(&mut self.open, [Input::holding(buttons.iter().copied()), Input::default()])
        })
    }

    /// Gives nothing if the fighter cannot take up the slot's stance.
    pub(crate) fn ready(&mut self, slot: &Slot) -> Played<Option<Attempt>> {
        self.open.state.clone_from(&self.start);
        let action = match slot.stance {
            Stance::Standing => None,
            Stance::Running => {
                self.open.set_position(0, vec2(-120.0, 0.0));
                self.hold(&[Right], 20)?;
                Some("Run")
            }
            Stance::Airborne => {
                self.open.set_position(0, vec2(0.0, SKY));
                self.hold(&[], 2)?;
                None
            }
            Stance::Shielding => {
                self.hold(&[Shield], 5)?;
                Some("Shield")
            }
            Stance::Holding => {
                self.grab()?;
                Some("Holding")
            }
            Stance::Hanging => {
                self.open.set_position(1, -WINGS);
                let size = self.open.fighter(0).bounds().size();
                self.open.set_position(0, vec2(-LEDGE_X - size.x / 2.0 - 4.0, -size.y));
                // Until the ledge's own protection has worn off.
                self.hold(&[], 45)?;
                Some("Hang")
            }
            Stance::Lying => {
                // A fighter with no such action stays standing, and shows no get-up attack.
                _ = self.open.enter(0, passframe_runtime::Entrance::Action("Knockdown"));
                self.hold(&[], 40)?;
                Some("Knockdown")
            }
        };
        let (press, defence) = (Input::holding(slot.buttons.iter().copied()), Input::default());
        let is_ready = action.is_none() || self.open.fighter(0).action() == action;
        Ok(is_ready.then(|| Attempt {
            take: self.open.state.clone(),
            stance: slot.stance,
            press,
            defence,
        }))
    }

    /// Puts the dummy under the grab's hitbox, wherever that is.
    fn grab(&mut self) -> Played {
        self.hold(&[Grab], 1)?;
        for _ in 0..60 {
            let reach = self
                .open
                .state
                .hitboxes
                .iter()
                .find(|hitbox| hitbox.is_grab)
                .map(|hitbox| hitbox.centre.x);
            if self.open.fighter(0).action() == Some("Holding") {
                break;
            }
            let before = self.open.state.clone();
            self.hold(&[], 1)?;
            if reach.is_none()
                && let Some(hitbox) =
                    self.open.state.hitboxes.iter().find(|hitbox| hitbox.is_grab).copied()
            {
                self.open.state = before;
                self.open.set_position(1, hitbox.centre.with_y(0.0));
                self.hold(&[], 1)?;
            }
        }
        self.hold(&[], 2)
    }
}

impl Attempt {
    /// Plays it from its start, calling `before` and `after` round each frame until `after` says
    /// false. Ticks of the attacker's hitlag are not frames.
    pub(crate) fn play(
        &self,
        rehearsal: &mut Sandbox,
        frames: u32,
        mut before: impl FnMut(&mut Sandbox, u32),
        mut after: impl FnMut(&mut Sandbox, u32) -> bool,
    ) -> Played {
        rehearsal.state.clone_from(&self.take);
        for frame in 1..=frames {
            // A shot that hits on every tick could otherwise freeze it for ever.
            for _ in 0..rehearsal.fighter(0).hitlag() {
                step(rehearsal, [Input::default(), self.defence])?;
            }
            before(rehearsal, frame);
            step(
                rehearsal,
                [if frame == 1 { self.press } else { Input::default() }, self.defence],
            )?;
            if !after(rehearsal, frame) {
                break;
            }
        }
        Ok(())
    }
}
