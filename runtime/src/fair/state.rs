//! What fair play remembers: its part of the world, and its part of a tick's scratch space.

use glam::Vec2;

use super::allowance::Meter;
use super::flight::Flight;
use crate::builtins::fields::{PERCENT, POSITION};
use crate::simulation::{Setup, Tick};

/// After a respawn, protection is free for this many ticks, which covers the standard invincibility.
const RESPAWN_GRACE_TICKS: u16 = 300;

/// Fair play's part of the world. The pools are empty unless the match limits outcomes.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct FairPlayState {
    /// The state of each player's fighter.
    pub(super) fighters: Vec<FighterState>,
    /// A row for each attacker, with an entry for each victim.
    rivalries: Vec<Rivalry>,
    /// The point that each slot's [reach](super::reach) is measured from.
    pub(super) anchors: Vec<Vec2>,
}

/// What one fighter has done. A knockout resets this.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct FighterState {
    pub(super) protection: Meter,
    pub(super) resistance: Meter,
    pub(super) passive_resistance: Meter,
    pub(super) healing: Meter,
    pub(super) distance: Meter,
    pub(super) air_time: Meter,
    pub(super) flight: Flight,
    pub(super) respawn_grace_ticks: u16,
    /// The ticks in which resisting more hits costs only what exceeds `resistance_paid`, so that a
    /// multi-hit move counts once.
    pub(super) resistance_ticks: u8,
    pub(super) resistance_paid: f32,
    /// Whether the fighter had more armor than is free, when it was last in no move.
    pub(super) has_passive_armor: bool,
    /// The subaction that the fighter is playing, if that has opened a hitbox.
    pub(super) attack: Option<u16>,
    /// The ticks for which the player's solid entities are not terrain.
    pub(super) solids_off_ticks: u8,
    /// Whether the fighter's protection is ignored on this tick.
    pub(super) is_exposed: bool,
}

/// What one player has done to one rival's fighter. That fighter's knockout resets this.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Rivalry {
    pub(super) damage: Meter,
    pub(super) status_damage: Meter,
    pub(super) knockback: Meter,
    pub(super) hold: Meter,
    pub(super) status: Meter,
    pub(super) damage_this_tick: f32,
    /// The ticks of hitlag and hitstun that the attacker has caused, and that are still to come.
    pub(super) stun_ticks: u16,
    /// The ticks for which statuses still work, after a hit or a grab between the two players.
    pub(super) contact_ticks: u16,
    /// Whether one of the attacker's statuses has changed the victim on this tick.
    pub(super) has_status: bool,
}

impl FairPlayState {
    pub(crate) fn new(setup: &Setup) -> FairPlayState {
        if setup.outcome_limits.is_none() {
            return FairPlayState::default();
        }
        let player_count = setup.players().len();
        let start_of = |slot: usize| setup.spawn_point(setup.player_of_slot(slot)).position;
        FairPlayState {
            fighters: vec![FighterState::default(); player_count],
            rivalries: vec![Rivalry::default(); player_count * player_count],
            anchors: (0..setup.slot_layouts.len()).map(start_of).collect(),
        }
    }

    pub(super) fn rivalry(&mut self, attacker: usize, victim: usize) -> &mut Rivalry {
        &mut self.rivalries[attacker * self.fighters.len() + victim]
    }

    /// Lists what each player has done to one victim.
    pub(super) fn rivalries_against(&self, victim: usize) -> impl Iterator<Item = &Rivalry> {
        self.rivalries.iter().skip(victim).step_by(self.fighters.len())
    }

    pub(super) fn is_under_status(&self, victim: usize) -> bool {
        self.rivalries_against(victim).any(|rivalry| rivalry.has_status)
    }

    pub(crate) fn size_in_bytes(&self) -> usize {
        size_of_val(&self.fighters[..])
            + size_of_val(&self.rivalries[..])
            + size_of_val(&self.anchors[..])
    }
}

// This is written out because the derived `clone_from` would allocate new pools.
impl Clone for FairPlayState {
    fn clone(&self) -> FairPlayState {
        let mut copy = FairPlayState::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &FairPlayState) {
        let FairPlayState { fighters, rivalries, anchors } = source;
        self.fighters.clone_from(fighters);
        self.rivalries.clone_from(rivalries);
        self.anchors.clone_from(anchors);
    }
}

/// Fair play's scratch space, with an entry for each participant.
#[derive(Debug, Default)]
pub(crate) struct FairPlayScratch(pub(super) Vec<Checked>);

/// A fighter as it was when fair play last checked it. Whatever differs from this is the fighter's doing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Checked {
    pub(super) position: Vec2,
    pub(super) percent: f32,
    /// A bit for each [`Limit`](super::Limit) that has been reported for the player on this tick.
    pub(super) reported_limits: u32,
}

impl FairPlayScratch {
    pub(crate) fn new(setup: &Setup) -> FairPlayScratch {
        FairPlayScratch(vec![Checked::default(); setup.participants.len()])
    }
}

/// Refills the meters, and notes where each fighter starts the tick.
pub(crate) fn begin_tick(tick: &mut Tick) {
    if tick.setup.config.rules.fair_play.is_none() {
        return;
    }
    tick.scratch.fair_play.0.fill(Checked::default());
    let Some(limits) = &tick.setup.outcome_limits else { return };
    for player in 0..tick.setup.players().len() {
        note_position_and_percent(tick, player);
    }

    let state = &mut tick.world.optional.fair_play;
    for fighter in &mut state.fighters {
        fighter.protection.refill(limits.protection);
        fighter.resistance.refill(limits.resistance);
        fighter.passive_resistance.refill(limits.passive_resistance);
        fighter.healing.refill(limits.healing);
        fighter.distance.refill(limits.distance);
        fighter.respawn_grace_ticks = fighter.respawn_grace_ticks.saturating_sub(1);
        fighter.resistance_ticks = fighter.resistance_ticks.saturating_sub(1);
        fighter.solids_off_ticks = fighter.solids_off_ticks.saturating_sub(1);
    }
    for rivalry in &mut state.rivalries {
        rivalry.damage.refill(limits.damage);
        rivalry.status_damage.refill(limits.status_damage);
        rivalry.knockback.refill(limits.knockback);
        rivalry.hold.refill(limits.hold);
        rivalry.status.refill(limits.status);
        rivalry.damage_this_tick = 0.0;
        rivalry.stun_ticks = rivalry.stun_ticks.saturating_sub(1);
        rivalry.contact_ticks = rivalry.contact_ticks.saturating_sub(1);
        rivalry.has_status = false;
    }
}

/// Starts afresh with a fighter that the engine has just respawned.
pub(crate) fn note_respawn(tick: &mut Tick, player: usize) {
    if tick.setup.outcome_limits.is_none() {
        return;
    }
    note_position_and_percent(tick, player);
    let state = &mut tick.world.optional.fair_play;
    state.fighters[player] =
        FighterState { respawn_grace_ticks: RESPAWN_GRACE_TICKS, ..FighterState::default() };
    for attacker in 0..state.fighters.len() {
        *state.rivalry(attacker, player) = Rivalry::default();
    }
}

fn note_position_and_percent(tick: &mut Tick, player: usize) {
    let memory = tick.memory(tick.setup.participants[player].fighter_slot);
    let position = POSITION.get(memory);
    let percent = PERCENT.get(memory);
    let checked = &mut tick.scratch.fair_play.0[player];
    checked.position = position;
    checked.percent = percent;
}
