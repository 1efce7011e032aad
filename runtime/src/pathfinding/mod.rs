//! Pathfinding. Entities that have asked for a way take turns at one search, on a budget for each tick.

mod chart;
mod moves;
mod search;
mod trip;

use crate::builtins::fields::{ON_GROUND, POSITION};
use crate::simulation::Tick;
use crate::{Handle, World};
pub(crate) use chart::Chart;
use chart::Survey;
pub(crate) use moves::AgentParams;
pub use moves::Traversal;
use search::Search;
pub(crate) use search::{PathRequest, Visit};
pub(crate) use trip::PathFollower;
pub use trip::PathSegment;
use trip::STRETCHES;

pub(crate) const VISITS: usize = search::NODES;
/// Places that all searches together may look at in one tick.
const BUDGET: u32 = 6000;
/// A way is searched again after this many ticks, or after the second if its goal or a block has changed.
const STALE: u32 = 90;
const FRESH: u32 = 12;
/// Pixels that a goal can move and be the same one.
const DRIFT: f32 = 32.0;

/// After the scripts have stepped.
pub(crate) fn search(tick: &mut Tick) {
    let (setup, mut budget) = (tick.setup, BUDGET);
    if tick.world.optional.path_followers.is_empty() {
        return;
    }
    let blocks = tick.world.blocks.iter().filter(|block| block.health() > 0).count();
    while budget > 0 {
        let going_on = tick.world.optional.quest.seeker.resolve(&tick.world.slots);
        let Some(slot) = going_on.or_else(|| next_seeker(tick, blocks)) else { return };
        let (feet, on_ground) = (POSITION.get(tick.fields(slot)), ON_GROUND.get(tick.fields(slot)));
        let seeker = tick.world.handle(slot);
        let World { optional: annex, tick: now, blocks: states, .. } = tick.world;
        let Some(trip) =
            setup.slot_layouts[slot].path_follower.map(|index| &mut annex.path_followers[index])
        else {
            return;
        };
        let legs = if going_on.is_some() { annex.quest.legs } else { trip.legs };
        let survey = Survey {
            chart: &setup.chart,
            ground: setup.terrain.at_tick(*now, states),
            size: legs.size,
        };
        if going_on.is_none() {
            (trip.searched, budget) = ((trip.goal, *now, blocks), budget.saturating_sub(64));
            if legs.flies && survey.is_clear(feet, trip.goal) {
                (trip.left, trip.goal_is_unreachable) = (0, false);
                continue;
            }
            annex.quest = PathRequest { seeker, legs, goal: survey.node(trip.goal, legs) };
        }
        let mut search = Search { survey, quest: annex.quest, visits: &mut annex.visits };
        if going_on.is_none() {
            search.begin(survey.node(feet, legs));
        }
        let Some((end, is_whole)) = search.run(&mut budget) else { return };
        annex.quest.seeker = Handle::NONE;
        // A walker that has jumped since it began keeps to its old way.
        if legs.flies
            || on_ground && (survey.point(search.visits[0].edge.to).y - feet.y).abs() < DRIFT
        {
            trip.goal_is_unreachable = !is_whole;
            lay_out(trip, &search, end);
        } else {
            trip.searched.1 = 0;
        }
    }
}

/// Of those who need a search, the one whose last is oldest.
fn next_seeker(tick: &Tick, blocks: usize) -> Option<usize> {
    let now = tick.world.tick;
    let needy = tick.present().filter_map(|slot| {
        let trip =
            &tick.world.optional.path_followers[tick.setup.slot_layouts[slot].path_follower?];
        let (goal, when, stood) = trip.searched;
        let wait = if goal.distance(trip.goal) > DRIFT || stood != blocks { FRESH } else { STALE };
        let can_start = trip.legs.flies || ON_GROUND.get(tick.fields(slot)) && !trip.has_left_floor;
        (trip.asked == now && can_start && (when == 0 || now.wrapping_sub(when) >= wait))
            .then_some((when, slot))
    });
    needy.min().map(|found| found.1)
}

/// Turns the visits that lead to `end` into stretches. A walk one way, or a clear flight, is one.
fn lay_out(trip: &mut PathFollower, Search { survey, visits, .. }: &Search, mut end: usize) {
    (trip.left, trip.has_left_floor) = (0, false);
    while end != 0 {
        let (edge, before) = (visits[end].edge, usize::from(visits[end].before));
        let [from, to] = [visits[before].edge.to, edge.to].map(|node| survey.point(node));
        let later = trip.stretches[..trip.left.into()]
            .last_mut()
            .filter(|later| later.traversal == edge.gait);
        match later {
            Some(later)
                if edge.gait == Traversal::Walk
                    || edge.gait == Traversal::Fly && survey.is_clear(from, later.to) =>
            {
                later.from = from
            }
            _ => {
                if usize::from(trip.left) == STRETCHES {
                    trip.stretches.rotate_left(1);
                    trip.left -= 1;
                }
                trip.stretches[usize::from(trip.left)] =
                    PathSegment { from, to, traversal: edge.gait, speed: edge.speed };
                trip.left += 1;
            }
        }
        end = before;
    }
}
