//! The evaluation function that scores a plan in a match. Every score is in percent of damage.
//!
//! The *lookahead* plays a plan in a copy of the world, and the *horizon* is the tick at which it
//! stops scoring. A *stock* is a life, and a *launch* is the velocity that knockback gives. `y` is
//! up.

use glam::{Vec2, vec2};
use passframe_runtime::{EntityView, Score, Simulation, World};

use crate::perception::{has_floor_below, is_actionable, recovery_target};

/// The value of a stock.
const STOCK_VALUE: f32 = 55.0;
/// The cost of a stock that the CPU loses during the lookahead itself.
const LOST_STOCK_COST: f32 = STOCK_VALUE * 2.0;
/// The cost of each percent of damage taken. It is above 1 because a hit tends to lead to more.
const DAMAGE_TAKEN_COST: f32 = 1.5;
/// The value of landing a grab.
const GRAB_VALUE: f32 = 9.0;
/// The value of each point of knockback that an opponent resists with no move. Fair play allows little
/// of that, so a hit that is shrugged off clears the way for the next.
const RESISTANCE_VALUE: f32 = 0.2;
/// Each tick counts this much of the one before, since the farther ahead is the less certain.
const DISCOUNT: f32 = 0.96;
/// The discount on a tick on which the opponent is stunned or held, and so can change little.
const COMBO_DISCOUNT: f32 = 0.993;
/// The most that a plan gains or loses by hints, so that no hint is worth a stock.
const MAX_HINTED_WORTH: f32 = 50.0;
/// The value of being free to act within [`COMBO_RANGE`] pixels of an opponent who is stunned.
const COMBO_CHANCE_VALUE: f32 = 4.0;
const COMBO_RANGE: f32 = 90.0;
/// The final position counts at least this much, however far ahead it is.
const MIN_POSITION_WEIGHT: f32 = 0.5;

/// The cost of each tick on which the fighter cannot act.
const LAG_COST: f32 = 0.08;
/// The cost of such a tick within [`PUNISH_RANGE`] pixels of an opponent who can act.
const PUNISHABLE_LAG_COST: f32 = 0.25;
const PUNISH_RANGE: f32 = 60.0;
/// The further cost of each tick with a broken shield or in an opponent's grab.
const DISABLED_COST: f32 = 0.5;

/// The distance in pixels that the CPU wants to be from its opponent.
const SPACING: f32 = 28.0;
/// The distance that the CPU wants to be from an opponent who is respawning and cannot be hit.
const RESPAWN_SPACING: f32 = 120.0;
/// How many pixels inside the ledge the CPU waits for an offstage opponent.
const EDGEGUARD_INSET: f32 = 20.0;
/// How much a difference in height counts toward the distance from an airborne opponent.
const AIRBORNE_HEIGHT_WEIGHT: f32 = 0.4;

/// A rough fall speed in pixels a tick, for estimating where a launch ends.
const FALL_SPEED: f32 = 5.0;
/// Roughly the ticks before a launched fighter falls at that speed.
const FALL_DELAY_TICKS: f32 = 10.0;
/// The risk of each pixel that a launch leaves a fighter from the ledge.
const OFFSTAGE_RISK: f32 = 0.06;
/// How much a pixel below the ledge counts, beside a pixel outside it.
const DEPTH_WEIGHT: f32 = 0.5;
/// The risk of each pixel a tick of launch speed.
const LAUNCH_SPEED_RISK: f32 = 0.2;

/// The running score of one plan, as the lookahead plays it.
pub(crate) struct Evaluation {
    /// The sum of the rewards and costs of the ticks so far.
    reward: f32,
    /// The discount on the current tick.
    weight: f32,
    /// The factor by which the current tick lowers `weight`.
    discount: f32,
    /// The sum of the moveset's hints so far, which is not discounted.
    hinted_worth: f32,
    /// The weighted score of the position at the horizon, once that is reached.
    final_position: Option<f32>,
    /// Whether the fighter has held an opponent. Only one grab is rewarded.
    has_grabbed: bool,
    starting_falls: u32,
    previous_match_score: Score,
}

impl Evaluation {
    /// Starts an evaluation from the player's score in the match so far.
    pub(crate) fn new(match_score: Score) -> Evaluation {
        Evaluation {
            reward: 0.0,
            weight: 1.0,
            discount: DISCOUNT,
            hinted_worth: 0.0,
            final_position: None,
            has_grabbed: false,
            starting_falls: match_score.falls,
            previous_match_score: match_score,
        }
    }

    /// Adds the rewards and costs of the fighter's state on one tick.
    pub(crate) fn add_state(&mut self, fighter: EntityView, opponent: EntityView, tick: u32) {
        let is_in_combo = matches!(opponent.action(), Some("Hitstun" | "Grabbed" | "Parried"));
        self.discount = if is_in_combo { COMBO_DISCOUNT } else { DISCOUNT };
        let action = fighter.action();
        if !is_actionable(fighter) && action != Some("Hitstun") {
            let is_punishable = fighter.position().distance(opponent.position()) < PUNISH_RANGE
                && !fighter.intangible()
                && is_actionable(opponent);
            // Every way up takes time, and a cost for that would always favour the jump from a ledge.
            let is_getting_up = matches!(action, Some("Hang" | "Climb" | "GetUp"));
            if is_punishable {
                self.reward -= PUNISHABLE_LAG_COST;
            } else if !is_getting_up {
                self.reward -= LAG_COST;
            }
        }
        if action == Some("Holding") && !self.has_grabbed {
            self.has_grabbed = true;
            // A hold that began before the plan is not the plan's doing.
            if tick > 0 {
                self.reward += GRAB_VALUE * self.weight;
            }
        }
        if matches!(action, Some("ShieldBreak" | "Grabbed")) {
            self.reward -= DISABLED_COST;
        }
    }

    /// Adds the damage and the KOs of the tick that was just played, and discounts the next tick.
    /// Ticks past the horizon add nothing.
    pub(crate) fn add_damage(&mut self, match_score: Score) {
        if self.is_finished() {
            return;
        }
        let previous = self.previous_match_score;
        let dealt = match_score.damage_dealt - previous.damage_dealt;
        let taken = match_score.damage_taken - previous.damage_taken;
        let kos = (match_score.kos - previous.kos) as f32;
        self.reward += self.weight * (dealt - DAMAGE_TAKEN_COST * taken + STOCK_VALUE * kos);
        self.previous_match_score = match_score;
        self.weight *= self.discount;
    }

    /// Adds the change in the opponent's used resistance on the tick that was just played.
    pub(crate) fn add_resistance_used(&mut self, knockback: f32) {
        if !self.is_finished() {
            self.reward += self.weight * RESISTANCE_VALUE * knockback.max(0.0);
        }
    }

    /// Adds what the moveset has hinted on the tick that was just played.
    pub(crate) fn add_hint(&mut self, worth: f32) {
        if !self.is_finished() {
            self.hinted_worth += worth;
        }
    }

    /// Ends the evaluation at the horizon, with the [`position_score`] there.
    pub(crate) fn finish(&mut self, position_score: f32) {
        self.final_position = Some(position_score * self.weight.max(MIN_POSITION_WEIGHT));
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.final_position.is_some()
    }

    pub(crate) fn has_lost_stock(&self, match_score: Score) -> bool {
        match_score.falls > self.starting_falls
    }

    pub(crate) fn total(&self) -> f32 {
        let hinted_worth = self.hinted_worth.clamp(-MAX_HINTED_WORTH, MAX_HINTED_WORTH);
        self.reward + hinted_worth + self.final_position.unwrap_or(0.0)
    }

    pub(crate) fn total_after_lost_stock(&self) -> f32 {
        self.reward - LOST_STOCK_COST
    }
}

/// Returns the cost of each pixel from the wanted spacing. It grows from 0.02 to 0.12 over 15
/// seconds without damage, so that no match stalls.
pub(crate) fn spacing_cost(ticks_without_damage: u32) -> f32 {
    0.02 + ticks_without_damage.min(900) as f32 / 9000.0
}

/// Scores the position in which a plan ends, by each fighter's risk of a KO, by the chance of a combo and
/// by their spacing.
pub(crate) fn position_score(
    simulation: &Simulation,
    world: &World,
    fighter: EntityView,
    opponent: EntityView,
    spacing_cost: f32,
) -> f32 {
    let height_weight = if opponent.on_ground() { 1.0 } else { AIRBORNE_HEIGHT_WEIGHT };
    let offset = approach_point(simulation, world, opponent) - fighter.position();
    let distance = (offset * vec2(1.0, height_weight)).length();
    let is_respawning = opponent.intangible() && opponent.action() == Some("Respawn");
    let spacing = if is_respawning { RESPAWN_SPACING } else { SPACING };

    let advantage = ko_risk(simulation, world, opponent) - ko_risk(simulation, world, fighter);
    let can_combo = opponent.action() == Some("Hitstun")
        && is_actionable(fighter)
        && fighter.position().distance(opponent.position()) < COMBO_RANGE;
    let combo_chance = if can_combo { COMBO_CHANCE_VALUE } else { 0.0 };
    advantage + combo_chance - spacing_cost * (distance - spacing).abs()
}

/// Returns the point to approach: the opponent, or the edge that an offstage opponent must come
/// back to.
fn approach_point(simulation: &Simulation, world: &World, opponent: EntityView) -> Vec2 {
    if opponent.on_ground() || has_floor_below(simulation, world, opponent.position()) {
        return opponent.position();
    }
    let ledge = recovery_target(simulation, world, opponent.position());
    ledge.position + vec2(ledge.inward * EDGEGUARD_INSET, 0.0)
}

/// Estimates how much of a stock's value a fighter stands to lose, from where its launch will end.
fn ko_risk(simulation: &Simulation, world: &World, fighter: EntityView) -> f32 {
    let config = simulation.config();
    let position = fighter.position();
    let launch = fighter.launch();
    // The lower bound keeps the estimate finite under rules in which launches never slow down.
    let decay = config.rules.launch_decay.max(0.01);

    // A launch slows evenly to nothing, so on average it moves at half of its present speed.
    let launch_ticks = launch.length() / decay;
    let mut end = position + launch * launch_ticks / 2.0;
    if launch.y > 0.0 {
        end.y -= (launch_ticks - FALL_DELAY_TICKS).max(0.0) * FALL_SPEED;
    }
    // The peak is where the rise, less the speed of falling, has slowed to nothing.
    let rise_speed = (launch.y - FALL_SPEED).max(0.0);
    let peak_y = position.y + rise_speed * rise_speed / (2.0 * decay);
    let blast_zone = config.stage.blast_zone;
    if !(blast_zone.min.x..blast_zone.max.x).contains(&end.x) || peak_y > blast_zone.max.y {
        return STOCK_VALUE;
    }

    let ledge = recovery_target(simulation, world, end);
    let distance_outside = ((ledge.position.x - end.x) * ledge.inward).max(0.0);
    let depth = (ledge.position.y - end.y).max(0.0);
    let ends_offstage =
        distance_outside > 0.0 && !has_floor_below(simulation, world, end.with_y(position.y));
    let distance = if ends_offstage { distance_outside + depth * DEPTH_WEIGHT } else { 0.0 };
    // A fighter who is offstage may still get back, so distance risks at most half a stock.
    (distance * OFFSTAGE_RISK).min(STOCK_VALUE / 2.0) + launch.length() * LAUNCH_SPEED_RISK
}
