//! Which of our move slots each of Rivals' attacks fills.

use crate::text::pascal_case;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MoveKind {
    Ground,
    Smash,
    Aerial,
    Special,
    Taunt,
    /// An attack that only a script starts.
    Extra,
}

impl MoveKind {
    /// Returns the file that such moves are written in, and the comment that starts it.
    pub(super) fn file(self) -> (&'static str, &'static str) {
        match self {
            MoveKind::Ground | MoveKind::Smash | MoveKind::Taunt => {
                ("ground.moves", "The attacks on the ground, and the taunt.")
            }
            MoveKind::Aerial => ("aerials.moves", "The attacks in the air."),
            MoveKind::Special => ("specials.moves", "The special moves."),
            MoveKind::Extra => (
                "extras.moves",
                "The attacks that scripts started in Rivals. To use one, `play` it from another move.",
            ),
        }
    }
}

pub(super) struct Slot {
    /// The attack's name in Rivals.
    pub(super) attack: &'static str,
    pub(super) subaction: &'static str,
    pub(super) kind: MoveKind,
}

const fn slot(attack: &'static str, subaction: &'static str, kind: MoveKind) -> Slot {
    Slot { attack, subaction, kind }
}

pub(super) const FIRST_JAB: &str = "Jab1";
pub(super) const SECOND_JAB: &str = "Jab2";
pub(super) const NEUTRAL_SPECIAL: &str = "NeutralSpecial";
pub(super) const UP_SPECIAL: &str = "UpSpecial";

pub(super) const SLOTS: [Slot; 18] = [
    slot("AT_JAB", FIRST_JAB, MoveKind::Ground),
    slot("AT_FTILT", "ForwardTilt", MoveKind::Ground),
    slot("AT_UTILT", "UpTilt", MoveKind::Ground),
    slot("AT_DTILT", "DownTilt", MoveKind::Ground),
    slot("AT_DATTACK", "DashAttack", MoveKind::Ground),
    slot("AT_FSTRONG", "ForwardSmash", MoveKind::Smash),
    slot("AT_USTRONG", "UpSmash", MoveKind::Smash),
    slot("AT_DSTRONG", "DownSmash", MoveKind::Smash),
    slot("AT_TAUNT", "Taunt", MoveKind::Taunt),
    slot("AT_NAIR", "NeutralAir", MoveKind::Aerial),
    slot("AT_FAIR", "ForwardAir", MoveKind::Aerial),
    slot("AT_BAIR", "BackAir", MoveKind::Aerial),
    slot("AT_UAIR", "UpAir", MoveKind::Aerial),
    slot("AT_DAIR", "DownAir", MoveKind::Aerial),
    slot("AT_NSPECIAL", NEUTRAL_SPECIAL, MoveKind::Special),
    slot("AT_FSPECIAL", "ForwardSpecial", MoveKind::Special),
    slot("AT_USPECIAL", UP_SPECIAL, MoveKind::Special),
    slot("AT_DSPECIAL", "DownSpecial", MoveKind::Special),
];

impl Slot {
    /// Returns the name that the slot's sprite usually has, such as `ftilt`.
    pub(super) fn usual_sprite(&self) -> String {
        self.attack.trim_start_matches("AT_").to_lowercase()
    }
}

/// Names an attack that fills no slot: `AT_USPECIAL_2` gives `UpSpecial2`, and `AT_GRAB` gives
/// `ExtraGrab`. No such name is one of the library's.
pub(super) fn extra_name(attack: &str) -> String {
    for slot in &SLOTS {
        let ending = attack.strip_prefix(slot.attack).and_then(|rest| rest.strip_prefix('_'));
        if let Some(ending) = ending.map(pascal_case).filter(|ending| !ending.is_empty()) {
            return format!("{}{ending}", slot.subaction.replace(FIRST_JAB, "JabExtra"));
        }
    }
    let ending = attack.trim_start_matches("AT_").trim_start_matches("EXTRA");
    format!("Extra{}", pascal_case(ending))
}
