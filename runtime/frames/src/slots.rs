//! The slots: the standard moves that a fighter can have, those of its commands, and the input for each.

use std::borrow::Cow;

use passframe_runtime::Button::{
    self, Attack, Down, Grab, Left, Right, Shield, Special, Strong, Taunt, Up,
};
use passframe_runtime::{Command, Input, Kind, Program};
use serde::Serialize;

/// The state that a fighter must be in to start a move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stance {
    Standing,
    Crouching,
    Running,
    Airborne,
    Shielding,
    /// Holding an opponent in a grab.
    Holding,
    /// Hanging from a ledge.
    Hanging,
    /// Lying on the floor after a knockdown.
    Lying,
}

impl Stance {
    pub(crate) const ALL: [Stance; 8] = {
        use Stance::*;
        [Standing, Crouching, Running, Airborne, Shielding, Holding, Hanging, Lying]
    };

    /// Returns the buttons that must stay down to keep the stance.
    fn held_buttons(self) -> &'static [Button] {
        match self {
            Stance::Crouching => &[Down],
            Stance::Running => &[Right],
            Stance::Shielding => &[Shield],
            _ => &[],
        }
    }

    /// Returns the words that follow a move's buttons in a move list.
    pub(crate) fn suffix(self) -> &'static str {
        match self {
            Stance::Standing => "",
            Stance::Crouching => " in a crouch",
            Stance::Running => " in a run",
            Stance::Airborne => " in the air",
            Stance::Shielding => " in a shield",
            Stance::Holding => " in a hold",
            Stance::Hanging => " on a ledge",
            Stance::Lying => " while down",
        }
    }
}

/// A move, and how a player asks for it.
#[derive(Clone)]
pub(crate) struct Slot {
    /// The name of a standard slot. Any other move goes by the name of its subaction.
    pub(crate) name: Option<&'static str>,
    /// The input in words, as a move list shows it.
    pub(crate) input: Cow<'static, str>,
    pub(crate) stance: Stance,
    /// A command's inputs before its last, one for each tick.
    pub(crate) lead_in: Vec<Input>,
    /// The buttons to press together, for a fighter who faces right.
    pub(crate) buttons: Cow<'static, [Button]>,
}

impl Slot {
    pub(crate) fn of_command(command: &Command, stance: Stance) -> Slot {
        let faces_left = false;
        let mut lead_in = command.inputs(faces_left);
        let buttons: Vec<_> = lead_in.pop().unwrap_or_default().buttons().collect();
        let input = format!("{}{}", command.steps_text(), stance.suffix());
        Slot { name: None, input: input.into(), stance, lead_in, buttons: buttons.into() }
    }

    /// Makes a slot that presses nothing but what keeps a stance.
    pub(crate) fn of_stance(stance: Stance) -> Slot {
        Slot { name: None, ..slot("", "", stance, stance.held_buttons()) }
    }

    /// Returns the same buttons as pressed in the air, if the slot is a special's.
    pub(crate) fn special_in_air(&self) -> Option<Slot> {
        let is_special = self.name.is_some() && self.buttons.contains(&Special);
        let input = format!("{}{}", self.input, Stance::Airborne.suffix());
        let stance = Stance::Airborne;
        is_special.then(|| Slot { name: None, input: input.into(), stance, ..self.clone() })
    }

    /// Whether the slot's move is worth listing only if it has a hitbox.
    pub(crate) fn is_taunt(&self) -> bool {
        self.name.is_some() && self.buttons.contains(&Taunt)
    }
}

const fn slot(
    name: &'static str,
    input: &'static str,
    stance: Stance,
    buttons: &'static [Button],
) -> Slot {
    let input = Cow::Borrowed(input);
    Slot { name: Some(name), input, stance, lead_in: Vec::new(), buttons: Cow::Borrowed(buttons) }
}

/// Every slot that any fighter has, in the order that frame data lists them.
pub(crate) static SLOTS: [Slot; 31] = {
    use Stance::{Airborne, Hanging, Holding, Lying, Running, Shielding, Standing};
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
        slot("DashGrab", "grab in a run", Running, &[Right, Grab]),
        slot("PivotGrab", "back + grab in a run", Running, &[Left, Grab]),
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

/// Lists the slots' names, in the order that frame data lists them.
pub fn slot_names() -> impl Iterator<Item = &'static str> {
    SLOTS.iter().filter_map(|slot| slot.name)
}

/// Lists the standard slots, and then each taunt that a fighter has replaced.
pub(crate) fn slots_of(program: &Program, fighter: Kind) -> Vec<Slot> {
    let mut slots = SLOTS.to_vec();
    for taunt in [
        slot("Taunt", "taunt", Stance::Standing, &[Taunt]),
        slot("UpTaunt", "up + taunt", Stance::Standing, &[Up, Taunt]),
        slot("DownTaunt", "down + taunt", Stance::Standing, &[Down, Taunt]),
    ] {
        if taunt.name.is_some_and(|name| !program.is_library_subaction(fighter, name)) {
            slots.push(taunt);
        }
    }
    slots
}
