//! A match in a level: the players are one team with health, against what the level has placed.
//!
//! The level has the seat after the players'. Each placement has a slot of its own there, and what they
//! spawn shares the rest.

mod brawls;
mod party;
mod plan;

use glam::{Vec2, vec2};

use super::ModeRules;
use crate::builtins::fields::{FACING, OWNER, POSITION};
use crate::bytecode::{Type, Word};
use crate::simulation::{Setup, Tick};
use crate::world::Slot;
use crate::{Handle, Kind, MatchConfig, Outcome, World, joints};
pub use plan::{AmbienceZone, Level, Placement};

/// What is farther than this from every player, across or up, stands still and is not drawn.
const AWAKE: Vec2 = vec2(520.0, 360.0);

/// How far the players have got.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LevelProgress {
    pub checkpoint: Option<Vec2>,
    pub brawl: Option<ActiveBrawl>,
    /// A bit for each brawl that has been won, and each secret that has been found.
    pub brawls_won: u64,
    pub secrets_found: u64,
    pub gems: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ActiveBrawl {
    pub index: u8,
    /// 0 before the first.
    pub wave: u8,
    /// Ticks since the last of that wave went.
    lull: u8,
}

/// What a script has asked of the level. It is done as the tick ends, and in a match with no level, never.
#[derive(Clone, Copy, Debug)]
pub(crate) enum LevelCommand {
    SetCheckpoint(Vec2),
    Finish,
    AddGems(u32),
    /// Whose side gets it.
    CreditKnockout(Handle),
    Join {
        follower: Handle,
        leader: Handle,
    },
}

impl ModeRules for Level {
    fn is_cooperative(&self) -> bool {
        true
    }

    fn limits_total_push(&self) -> bool {
        true
    }

    fn placed_kinds(&self, config: &MatchConfig) -> Option<Vec<Kind>> {
        let kinds = self.placements.iter().map(|placement| config.cast[&placement.entity]);
        Some(kinds.collect())
    }

    fn populate(&self, setup: &Setup, world: &mut World, fields: &mut [Word]) {
        for (index, placement) in self.placements.iter().enumerate() {
            // The enemies of a wave are placed when that wave begins.
            if placement.wave.is_none() {
                setup.place(world, self, index, fields);
            }
        }
    }

    fn begin_tick(&self, tick: &mut Tick) {
        wake(tick, self);
    }

    fn after_movement(&self, tick: &mut Tick) {
        keep_in(tick, self);
    }

    fn end_tick(&self, tick: &mut Tick) {
        go_on(tick, self);
    }

    fn hash_state(&self, world: &World, add: &mut dyn FnMut(u32)) {
        let progress = world.progress();
        add(progress.brawls_won.count_ones());
        add(progress.secrets_found.count_ones());
        add(progress.gems);
    }
}

impl Setup {
    /// The seats that have a fighter.
    pub(crate) fn players(&self) -> &[crate::world::Participant] {
        &self.participants[..self.config.players.len()]
    }

    pub(crate) fn level_side(&self) -> u16 {
        self.config.players.len() as u16
    }

    /// Brings a placement to life, afresh. `fields` is room for it, laid out like the world's memory.
    pub(crate) fn place(
        &self,
        world: &mut World,
        level: &Level,
        index: usize,
        fields: &mut [Word],
    ) {
        let (placement, slot) = (&level.placements[index], self.first_placement + index);
        let kind = self.config.cast[&placement.entity];
        world.remove(slot);
        world.slots[slot] =
            Slot { occupied: true, generation: world.slots[slot].generation.wrapping_add(1), kind };
        let (starting, own) = (
            &self.program.class(kind).initial_fields,
            &mut fields[self.slot_layouts[slot].memory.clone()],
        );
        own[..starting.len()].copy_from_slice(starting);
        for (name, value) in placement.tile_values.iter().chain(&placement.values) {
            match self.program.find_variable(Some(kind), name) {
                Some((Type::Float, words)) if words.len() == 1 => {
                    own[words.start] = value.to_bits()
                }
                Some((Type::Int, words)) if words.len() == 1 => {
                    own[words.start] = (*value as i32).cast_unsigned()
                }
                Some((Type::Bool, words)) if words.len() == 1 => {
                    own[words.start] = (*value != 0.0).into()
                }
                _ => {}
            }
        }
        POSITION.set(own, placement.position);
        FACING.set(own, if placement.faces_left { -1.0 } else { 1.0 });
        self.settle(world, slot, self.level_side(), fields, world.tick);
    }
}

/// The start of a tick. A skeleton sleeps and wakes as one, and a stray shot or drop is removed.
fn wake(tick: &mut Tick, level: &Level) {
    if party::standing(tick).next().is_none() {
        return;
    }
    let room =
        tick.world.optional.progress.brawl.map(|brawl| level.brawls[usize::from(brawl.index)]);
    for slot in tick.setup.first_placement..tick.world.slots.len() {
        if !tick.world.slots[slot].occupied {
            continue;
        }
        let root = joints::line(tick.world, slot).last().unwrap_or(slot);
        let place = POSITION.get(tick.fields(root));
        let is_awake = tick.world.entities[root].side != tick.setup.level_side()
            || room.is_some_and(|room| room.expanded(AWAKE.y).contains(place))
            || party::standing(tick).any(|(_, there)| (there - place).abs().cmplt(AWAKE).all());
        tick.world.entities[slot].present = is_awake;
        if !is_awake && root >= tick.setup.first_placement + level.placements.len() {
            tick.world.remove(slot);
        }
    }
}

/// After everything has moved.
fn keep_in(tick: &mut Tick, level: &Level) {
    brawls::hold_in(tick, level);
    for slot in 0..tick.world.slots.len() {
        let player = tick.setup.slot_layouts[slot].participant;
        if tick.is_out(slot) {
            match tick.setup.participants[player].fighter_slot == slot {
                true => party::knock_down(tick, player),
                false => tick.scratch.pending_removals.push(slot),
            }
        }
    }
    tick.phase(|_| {});
}

/// The end of a tick.
fn go_on(tick: &mut Tick, level: &Level) {
    party::tend(tick, level);
    brawls::run(tick, level);
    for (index, secret) in level.secrets.iter().enumerate() {
        let is_found = party::standing(tick).any(|(_, feet)| secret.contains(feet + Vec2::Y * 8.0));
        tick.world.optional.progress.secrets_found |= u64::from(is_found) << index;
    }
    for index in 0..tick.scratch.level_commands.len() {
        carry_out(tick, tick.scratch.level_commands[index]);
    }
    if tick.setup.config.rules.time_left(tick.world) == Some(0) {
        tick.world.outcome.get_or_insert(Outcome::Draw);
    }
}

fn carry_out(tick: &mut Tick, deed: LevelCommand) {
    let World { optional: annex, slots, entities, participants: players, outcome, .. } = tick.world;
    match deed {
        LevelCommand::SetCheckpoint(place) => annex.progress.checkpoint = Some(place),
        LevelCommand::Finish => {
            _ = outcome.get_or_insert(Outcome::Winner(tick.setup.participants[0].port))
        }
        LevelCommand::AddGems(count) => {
            annex.progress.gems = annex.progress.gems.saturating_add(count)
        }
        LevelCommand::CreditKnockout(by) => {
            if let Some(slot) = by.resolve(slots) {
                let score = &mut players[usize::from(entities[slot].side)].score;
                score.kos = score.kos.saturating_add(1);
            }
        }
        LevelCommand::Join { follower: who, leader } => {
            if let Some((slot, theirs)) = who
                .resolve(slots)
                .zip(leader.resolve(slots))
                .filter(|found| found.0 >= tick.setup.first_placement)
            {
                entities[slot].side = entities[theirs].side;
                OWNER.set(tick.memory(slot), leader);
            }
        }
    }
}
