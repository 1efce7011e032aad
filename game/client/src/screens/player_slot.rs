//! The choices made on the character select, and turning them into a match's players.
//!
//! A slot is one player's place on that screen, from P1 on, and may be empty. A port is a player's
//! index in the match, which counts only the filled slots.

use std::sync::Arc;

use passframe_cpu::LEVELS;
use passframe_session::content::FighterEntry;
use passframe_session::{Fighter, PlayerSetup};

use crate::context::GameContext;
use crate::error::Result;
use crate::input::Device;
use crate::ui::Step;

/// The teams, in the order of the players' colours.
const TEAM_NAMES: [&str; 4] = ["Red", "Blue", "Yellow", "Green"];
/// The level of a new CPU, which is one that a newcomer can beat.
pub(super) const DEFAULT_CPU_LEVEL: u8 = 3;

/// The slots of a match, from P1 on. An empty slot is `None`.
pub(super) type PlayerSlots = Vec<Option<PlayerSlot>>;

/// What has been chosen for one player of a match.
#[derive(Clone, PartialEq)]
pub(super) struct PlayerSlot {
    /// The fighter, or `None` for a random one.
    pub(super) fighter: Option<Arc<FighterEntry>>,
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
    /// Who plays: a guest, a named player or a CPU.
    PlayerOrCpu,
    /// Who plays, in a mode where a person's slot cannot go to a CPU.
    Player,
}

impl PlayerSlot {
    /// Makes a slot for a person, or for a CPU if there is no owner. Each slot starts on a
    /// different fighter.
    pub(super) fn new(
        context: &GameContext,
        slot_index: usize,
        owner: Option<Device>,
    ) -> PlayerSlot {
        let fighters = &context.content.fighters;
        PlayerSlot {
            fighter: Some(fighters[slot_index % fighters.len()].clone()),
            costume: 0,
            team: None,
            owner,
            cpu_level: if owner.is_none() { Some(DEFAULT_CPU_LEVEL) } else { None },
            is_placeholder: false,
        }
    }

    pub(super) fn set_fighter(&mut self, fighter: Option<Arc<FighterEntry>>) {
        self.fighter = fighter;
        self.costume = 0;
    }

    /// Counts the costumes of the slot's fighter, as many as a `u8` can number.
    pub(super) fn costume_count(&self) -> usize {
        self.fighter.as_ref().map_or(1, |fighter| fighter.costumes.len().min(u8::MAX.into()))
    }

    /// Steps one field to its previous or next value.
    pub(super) fn adjust(&mut self, context: &mut GameContext, field: SlotField, step: Step) {
        match field {
            SlotField::Fighter => {
                self.set_fighter(step_pick(&context.content.fighters, self.fighter.as_ref(), step));
            }
            SlotField::Costume => {
                self.costume = step.cycle_index(self.costume.into(), self.costume_count()) as u8
            }
            SlotField::Team => {
                self.team = step.cycle_optional(self.team, 0..TEAM_NAMES.len() as u8)
            }
            SlotField::PlayerOrCpu => self.step_player(context, step, LEVELS.collect()),
            SlotField::Player if self.owner.is_some() => {
                self.step_player(context, step, Vec::new())
            }
            SlotField::Player => {}
        }
    }

    /// Steps through the people who could use the owner's device, and then through some CPU levels.
    fn step_player(&mut self, context: &mut GameContext, step: Step, cpu_levels: Vec<u8>) {
        let settings = &context.settings;
        let names = self.owner.map_or(vec![None], |device| settings.player_choices(device));
        let mut choices: Vec<_> = names.into_iter().map(Player::Person).collect();
        choices.extend(cpu_levels.into_iter().map(Player::Cpu));
        let current = match self.cpu_level {
            Some(level) => Player::Cpu(level),
            None => Player::Person(self.owner.and_then(|device| settings.player_on(device))),
        };
        match step.cycle(current, &choices) {
            Player::Cpu(level) => self.cpu_level = Some(level),
            Player::Person(name) => {
                self.cpu_level = None;
                let name = name.map(str::to_owned);
                if let Some(device) = self.owner {
                    context.set_player(device, name);
                }
            }
        }
    }

    /// Says who plays in this slot.
    pub(super) fn player_label(&self, context: &GameContext) -> String {
        match (self.cpu_level, self.owner) {
            (Some(level), _) => format!("CPU level {level}"),
            (None, Some(device)) => context.settings.player_on(device).unwrap_or("Guest").into(),
            (None, None) => "Empty".into(),
        }
    }
}

/// Who plays in a slot. A person with no name is a guest.
#[derive(Clone, Copy, PartialEq)]
enum Player<'a> {
    Person(Option<&'a str>),
    Cpu(u8),
}

/// Returns a pick's index among some fighters. The random pick, which is `None`, comes after the last.
pub(super) fn pick_index(
    fighters: &[Arc<FighterEntry>],
    pick: Option<&Arc<FighterEntry>>,
) -> usize {
    fighters.iter().position(|fighter| Some(fighter) == pick).unwrap_or(fighters.len())
}

/// Returns the pick before or after another.
pub(super) fn step_pick(
    fighters: &[Arc<FighterEntry>],
    pick: Option<&Arc<FighterEntry>>,
    step: Step,
) -> Option<Arc<FighterEntry>> {
    let index = step.cycle_index(pick_index(fighters, pick), fighters.len() + 1);
    fighters.get(index).cloned()
}

pub(super) fn pick_title(pick: Option<&Arc<FighterEntry>>) -> &str {
    pick.map_or("Random", |fighter| &fighter.title)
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
    let mut teams: Vec<_> = slots.iter().map(|slot| slot.as_ref()?.team).collect();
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
pub(super) struct Participants {
    players: Vec<Participant>,
    pub(super) port_devices: Vec<Vec<Device>>,
}

struct Participant {
    slot_index: usize,
    slot: PlayerSlot,
    team: Option<u8>,
    fighter: Fighter,
}

impl Participants {
    /// Gives each filled slot a port and loads its fighter, which may be a random one.
    pub(super) fn from_slots(
        context: &GameContext,
        slots: &[Option<PlayerSlot>],
    ) -> Result<Participants> {
        let fighters = &context.content.fighters;
        let teams = resolve_teams(slots);
        let mut players = Vec::new();
        let mut port_devices = Vec::new();
        for (slot_index, slot) in slots.iter().enumerate() {
            let Some(slot) = slot else { continue };
            let entry = match &slot.fighter {
                Some(entry) => entry,
                None => &fighters[fastrand::usize(..fighters.len())],
            };
            let fighter = entry.load(&context.cache)?;
            let team = teams[slot_index];
            players.push(Participant { slot_index, slot: slot.clone(), team, fighter });
            // A slot with no owner gives its port no devices.
            port_devices.push(slot.owner.as_slice().to_vec());
        }
        Ok(Participants { players, port_devices })
    }

    pub(super) fn count(&self) -> usize {
        self.players.len()
    }

    pub(super) fn players(&self) -> Vec<PlayerSetup<'_>> {
        let mut setups = Vec::new();
        for player in &self.players {
            setups.push(PlayerSetup {
                fighter: &player.fighter,
                number: player.slot_index as u8,
                costume: player.slot.costume,
                team: player.team,
                cpu_level: player.slot.cpu_level,
            });
        }
        setups
    }
}
