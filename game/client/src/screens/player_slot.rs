//! The choices made on the character select, and turning them into a match's players.
//!
//! A slot is one player's place on that screen, from P1 on, and may be empty. A port is a player's
//! index in the match, which counts only the filled slots.

use passframe_cpu::LEVELS;
use passframe_session::PlayerSetup;

use crate::context::GameContext;
use crate::input::Device;
use crate::ui::Step;

/// The teams, in the order of the players' colours.
const TEAM_NAMES: [&str; 4] = ["Red", "Blue", "Yellow", "Green"];
/// The level of a new CPU, which is one that a newcomer can beat.
const DEFAULT_CPU_LEVEL: u8 = 3;

/// The slots of a match, from P1 on. An empty slot is `None`.
pub(super) type PlayerSlots = Vec<Option<PlayerSlot>>;

/// What has been chosen for one player of a match.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PlayerSlot {
    /// An index in the content's fighters. One past the end means a random fighter.
    pub(super) fighter_index: usize,
    pub(super) costume: u8,
    pub(super) team: Option<u8>,
    /// The device of the person who joined in this slot. They can still hand it to a CPU, and
    /// spectate.
    pub(super) owner: Option<Device>,
    /// The level of the CPU that plays. A slot with neither a CPU nor an owner is emptied when
    /// confirmed.
    pub(super) cpu_level: Option<u8>,
    /// Whether this is the opponent that the screen began with, and nobody has edited it.
    pub(super) is_placeholder: bool,
}

/// One of the things in a slot that a player can change.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SlotField {
    Fighter,
    Costume,
    Team,
    CpuLevel,
}

impl PlayerSlot {
    /// Makes a slot for a person, or for a CPU if there is no owner. Each slot starts on a
    /// different fighter.
    pub(super) fn new(
        context: &GameContext,
        slot_index: usize,
        owner: Option<Device>,
    ) -> PlayerSlot {
        PlayerSlot {
            fighter_index: slot_index % context.content.fighters.len(),
            costume: 0,
            team: None,
            owner,
            cpu_level: if owner.is_none() { Some(DEFAULT_CPU_LEVEL) } else { None },
            is_placeholder: false,
        }
    }

    /// Steps one field to its previous or next value. `costume_count` is that of the current
    /// fighter.
    pub(super) fn adjust(
        &mut self,
        context: &GameContext,
        field: SlotField,
        step: Step,
        costume_count: usize,
    ) {
        match field {
            SlotField::Fighter => {
                self.fighter_index =
                    step.cycle_index(self.fighter_index, context.content.fighters.len() + 1);
                self.costume = 0;
            }
            SlotField::Costume => {
                self.costume = step.cycle_index(self.costume.into(), costume_count) as u8
            }
            SlotField::Team => {
                self.team = step.cycle_optional(self.team, 0..TEAM_NAMES.len() as u8)
            }
            SlotField::CpuLevel => self.cpu_level = step.cycle_optional(self.cpu_level, LEVELS),
        }
    }

    /// Says who plays in this slot.
    pub(super) fn controller_label(self) -> String {
        match (self.cpu_level, self.owner) {
            (Some(level), _) => format!("CPU level {level}"),
            (None, Some(_)) => "Human".into(),
            (None, None) => "Empty".into(),
        }
    }
}

pub(super) fn team_label(team: Option<u8>) -> String {
    match team {
        Some(team) => format!("{} team", TEAM_NAMES[usize::from(team)]),
        None => "No team".into(),
    }
}

/// Works out each slot's team. Once anyone has a team, each player without one gets a team of their
/// own, in their slot's colour or else the next that is free.
pub(super) fn resolve_teams(slots: &[Option<PlayerSlot>]) -> Vec<Option<u8>> {
    let mut teams: Vec<_> = slots.iter().map(|slot| slot.and_then(|slot| slot.team)).collect();
    if teams.iter().all(Option::is_none) {
        return teams;
    }
    for (index, slot) in slots.iter().enumerate() {
        if slot.is_some() && teams[index].is_none() {
            let team_count = TEAM_NAMES.len();
            let mut candidates = (index..index + team_count).map(|team| (team % team_count) as u8);
            teams[index] = candidates.find(|&team| !teams.contains(&Some(team)));
        }
    }
    teams
}

/// The players of a match, and the devices that control them. Both lists are indexed by port.
pub(super) struct Participants<'a> {
    pub(super) players: Vec<PlayerSetup<'a>>,
    pub(super) port_devices: Vec<Vec<Device>>,
}

impl<'a> Participants<'a> {
    /// Gives each filled slot a port, and picks a fighter for each slot that asks for a random one.
    pub(super) fn from_slots(
        context: &'a GameContext,
        slots: &[Option<PlayerSlot>],
    ) -> Participants<'a> {
        let fighters = &context.content.fighters;
        let teams = resolve_teams(slots);
        let mut players = Vec::new();
        let mut port_devices = Vec::new();
        for (index, slot) in slots.iter().enumerate() {
            let Some(slot) = slot else { continue };
            let fighter = match fighters.get(slot.fighter_index) {
                Some(fighter) => fighter,
                None => &fighters[fastrand::usize(..fighters.len())],
            };
            players.push(PlayerSetup {
                fighter,
                number: index as u8,
                costume: slot.costume,
                team: teams[index],
                cpu_level: slot.cpu_level,
            });
            // A slot with no owner gives its port no devices.
            port_devices.push(slot.owner.as_slice().to_vec());
        }
        Participants { players, port_devices }
    }
}
