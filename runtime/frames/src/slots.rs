//! The slots: the standard moves that a fighter can have, and the input for each.

use passframe_runtime::Button::{
    self, Attack, Down, Grab, Left, Right, Shield, Special, Strong, Up,
};

/// The state that a fighter must be in to start a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stance {
    Standing,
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

/// A standard move, and how a player asks for it.
pub(crate) struct Slot {
    pub(crate) name: &'static str,
    /// The input in words, as a move list shows it.
    pub(crate) input: &'static str,
    pub(crate) stance: Stance,
    /// The buttons to press together, for a fighter who faces right.
    pub(crate) buttons: &'static [Button],
}

impl Slot {
    /// Returns the slot's last button, which is the one to press again for a follow-up.
    pub(crate) fn main_button(&self) -> Button {
        self.buttons[self.buttons.len() - 1]
    }
}

const fn slot(
    name: &'static str,
    input: &'static str,
    stance: Stance,
    buttons: &'static [Button],
) -> Slot {
    Slot { name, input, stance, buttons }
}

/// Every slot, in the order that frame data lists them.
pub(crate) const SLOTS: [Slot; 29] = {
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
    SLOTS.iter().map(|slot| slot.name)
}
