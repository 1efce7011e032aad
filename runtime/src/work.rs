//! The budget of work that bounds how long a tick can take, whatever the scripts do.
//!
//! Work is counted in instructions. Anything else that a moveset makes the engine do is priced here,
//! or in its builtin's entry, as the number of instructions that take about as long.
//! `cargo bench --bench budget` checks the prices.
//!
//! All of a player's entities share one budget. Each entity of a level has its own.

use glam::Vec2;

use crate::Revision;
use crate::limits::{WORK_PER_LEVEL_ENTITY, WORK_PER_PLAYER};
use crate::rig::Rig;
use crate::simulation::Setup;

/// Starting a block, or resuming a list.
pub(crate) const RESUME_COST: u32 = 12;
/// An op that reaches an array or another entity, apart from the words that it copies.
pub(crate) const RARE_OP_COST: u32 = 8;
/// Each word of a write to another entity, which waits in a queue.
pub(crate) const QUEUED_WORD_COST: u32 = 16;
/// A `play`, a `pass` or a `goto`, apart from the words of memory that it resets or saves.
pub(crate) const CHANGE_COST: u32 = 100;
/// Each turn of a list in skipped frames, and each lap of a loop there.
pub(crate) const SKIPPED_TURN_COST: u32 = 20;
/// Each tick on which a hitbox is open.
pub(crate) const OPEN_HITBOX_COST: u32 = 120;

/// Each overlap that the broad phase finds for an attack, and each test of an attack's shape that follows.
/// These have limits of their own, so they count only toward `Simulation::work_done`.
pub(crate) const OVERLAP_COST: u64 = 4;
pub(crate) const HIT_TEST_COST: u64 = 100;

/// What a player has on each tick, besides their budget, for moving their entities through the terrain.
/// Scripts cannot spend it, so ordinary moves go on after a script has used the budget up.
const MOVE_RESERVE: u32 = 15_000;
/// What a fighter's own move may cost even when nothing is left. Any ordinary move costs far less.
pub(crate) const LEAST_FIGHTER_MOVE_WORK: u32 = 20_000;

/// What a player gets, once in a tick, after one of their entities has used the budget up. The
/// player's other entities then finish the tick, so one endless loop does not stop them all.
const GRACE: u32 = 5_000;

/// Returns what each tick of an entity's life costs: moving it, posing it and placing its hurtboxes.
pub(crate) fn upkeep(rig: &Rig) -> u32 {
    const BODY_COST: usize = 150;
    const BONE_COST: usize = 30;
    const HURTBOX_COST: usize = 30;
    let cost = BODY_COST + BONE_COST * rig.bones.len() + HURTBOX_COST * rig.most_hurtboxes();
    cost as u32
}

/// Returns the cost of casting a shape along a vector through the terrain.
pub(crate) fn cast_cost(along: Vec2) -> u32 {
    const BASE_COST: u32 = 200;
    const COST_PER_PIXEL: f32 = 3.0;
    BASE_COST + (COST_PER_PIXEL * along.length()) as u32
}

impl Revision {
    /// Returns what is charged for work of some cost.
    #[inline(always)]
    pub(crate) fn price(self, cost: u32) -> u32 {
        if self.players_share_a_work_budget() {
            return cost;
        }
        // Besides instructions, revision 1 charged only 100 or 200 for its costliest builtins.
        if cost < 100 { 0 } else { cost.min(200) }
    }
}

/// The work that is left on this tick. An *account* is the index of a slot: that of a player's
/// fighter for all the player's entities, or else an entity's own.
#[derive(Debug, Default)]
pub(crate) struct WorkBudgets {
    /// The whole budget of each account.
    full: Vec<u32>,
    left: Vec<u32>,
    /// What is left of each account's [`MOVE_RESERVE`].
    move_reserves: Vec<u32>,
    /// The accounts that have had their [`GRACE`] on this tick.
    graced: Vec<usize>,
}

impl WorkBudgets {
    pub(crate) fn new(setup: &Setup) -> WorkBudgets {
        let mut full = vec![WORK_PER_LEVEL_ENTITY; setup.slot_layouts.len()];
        if setup.config.revision.players_share_a_work_budget() {
            for player in setup.players() {
                full[player.fighter_slot] = WORK_PER_PLAYER;
            }
        }
        WorkBudgets {
            left: full.clone(),
            move_reserves: vec![MOVE_RESERVE; full.len()],
            full,
            graced: Vec::with_capacity(setup.players().len()),
        }
    }

    /// Gives every account its whole budget.
    pub(crate) fn refill_all(&mut self) {
        self.left.copy_from_slice(&self.full);
        self.move_reserves.fill(MOVE_RESERVE);
        self.graced.clear();
    }

    pub(crate) fn refill(&mut self, account: usize) {
        self.left[account] = self.full[account];
    }

    #[inline(always)]
    pub(crate) fn left(&self, account: usize) -> u32 {
        self.left[account]
    }

    #[inline(always)]
    pub(crate) fn set_left(&mut self, account: usize, work: u32) {
        self.left[account] = work;
    }

    /// Spends from an account, and returns whether it had enough. If not, it is left empty.
    #[inline]
    pub(crate) fn spend(&mut self, account: usize, cost: u32) -> bool {
        let left = self.left[account];
        self.left[account] = left.saturating_sub(cost);
        cost <= left
    }

    pub(crate) fn left_for_moves(&self, account: usize) -> u32 {
        self.move_reserves[account] + self.left[account]
    }

    /// Spends from an account's reserve for moves, and then from the account itself.
    pub(crate) fn spend_on_move(&mut self, account: usize, cost: u32) {
        let from_reserve = cost.min(self.move_reserves[account]);
        self.move_reserves[account] -= from_reserve;
        self.spend(account, cost - from_reserve);
    }

    /// Gives a player's empty account its [`GRACE`], unless it has had that on this tick.
    pub(crate) fn grant_grace(&mut self, account: usize) {
        if self.full[account] == WORK_PER_PLAYER && !self.graced.contains(&account) {
            self.graced.push(account);
            self.left[account] = GRACE;
        }
    }

    /// Returns the work that has been charged to an account on this tick.
    pub(crate) fn used(&self, account: usize) -> u32 {
        let grace = if self.graced.contains(&account) { GRACE } else { 0 };
        self.full[account] + grace - self.left[account]
    }
}
