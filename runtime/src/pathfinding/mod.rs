//! Pathfinding for the `way_to` builtin.
//!
//! The entities that want a path take turns at one A* search, which has a budget of work for each
//! tick. The search's state is in the world, so it is saved and restored with everything else.
//!
//! `heightfield` slices the terrain into columns, `graph` finds the moves between them, `search` is
//! the A*, and `follower` steers an entity along its path.

mod follower;
mod graph;
mod heightfield;
mod search;

use crate::Handle;
use crate::builtins::fields::{ON_GROUND, POSITION};
use crate::simulation::Tick;
use follower::LastSearch;
use heightfield::NavQuery;
use search::Search;

pub(crate) use follower::PathFollower;
pub use follower::PathSegment;
pub(crate) use graph::AgentParams;
pub use graph::Traversal;
pub(crate) use heightfield::Heightfield;
pub(crate) use search::{MAX_SEARCH_NODES, PathRequest, SearchNode};

/// The work that all searches together may do in one tick. A unit is about one test of a position.
const WORK_PER_TICK: u32 = 6000;
/// The work that it takes to start a search.
const WORK_TO_START: u32 = 64;
/// A finished path is only used if its agent's feet are within this many pixels of its starting height.
const MAX_HEIGHT_CHANGE: f32 = 32.0;

/// An entity that can use pathfinding.
#[derive(Clone, Copy)]
struct Agent {
    slot: usize,
    follower_index: usize,
}

impl Agent {
    fn in_slot(tick: &Tick, slot: usize) -> Option<Agent> {
        Some(Agent { slot, follower_index: tick.setup.slot_layouts[slot].path_follower? })
    }
}

/// Runs searches until none is needed, or the tick's budget is spent. This comes after the scripts
/// have made their requests.
pub(crate) fn run_searches(tick: &mut Tick) {
    if tick.world.optional.path_followers.is_empty() {
        return;
    }
    let intact_blocks = tick.world.blocks.iter().filter(|block| block.health() > 0).count();
    let mut budget = WORK_PER_TICK;
    while budget > 0 {
        if let Some(agent) = current_requester(tick) {
            continue_search(tick, agent, &mut budget);
        } else if let Some(agent) = next_requester(tick, intact_blocks) {
            budget = budget.saturating_sub(WORK_TO_START);
            start_search(tick, agent, intact_blocks);
        } else {
            break;
        }
    }
}

/// Returns the agent whose search is running.
fn current_requester(tick: &Tick) -> Option<Agent> {
    let slot = tick.world.optional.path_request.requester.resolve(&tick.world.slots)?;
    Agent::in_slot(tick, slot)
}

/// Returns the agent whose last search is oldest, among those that need one. A tie goes by slot.
fn next_requester(tick: &Tick, intact_blocks: usize) -> Option<Agent> {
    let followers = &tick.world.optional.path_followers;
    let agents = tick.world.active_slots().filter_map(|slot| Agent::in_slot(tick, slot));
    let waiting = agents.filter(|agent| {
        let on_ground = ON_GROUND.get(tick.memory(agent.slot));
        followers[agent.follower_index].needs_search(tick.world.tick, intact_blocks, on_ground)
    });
    waiting.min_by_key(|agent| followers[agent.follower_index].last_search.tick)
}

/// Starts a search for an agent, unless the agent can fly straight to its goal.
fn start_search(tick: &mut Tick, agent: Agent, intact_blocks: usize) {
    let feet = POSITION.get(tick.memory(agent.slot));
    let requester = tick.world.handle(agent.slot);
    let state = &mut tick.world.optional;
    let follower = &mut state.path_followers[agent.follower_index];
    follower.last_search = LastSearch { goal: follower.goal, tick: tick.world.tick, intact_blocks };

    let query = NavQuery {
        heightfield: &tick.setup.heightfield,
        terrain: tick.setup.terrain.at_tick(tick.world.tick, &tick.world.blocks),
        agent: follower.agent,
    };
    if follower.agent.flies && query.can_fly_straight(feet, follower.goal) {
        follower.head_straight_for_goal();
        return;
    }
    let goal = query.nearest_node(follower.goal);
    state.path_request = PathRequest { requester, agent: follower.agent, goal };
    state.search_nodes.clear();
    state.search_nodes.push(SearchNode::start(query.nearest_node(feet)));
}

/// Runs the current search until it ends or `budget` is spent, and gives any path to its agent.
fn continue_search(tick: &mut Tick, agent: Agent, budget: &mut u32) {
    let feet = POSITION.get(tick.memory(agent.slot));
    let on_ground = ON_GROUND.get(tick.memory(agent.slot));
    let state = &mut tick.world.optional;
    let request = state.path_request;
    let query = NavQuery {
        heightfield: &tick.setup.heightfield,
        terrain: tick.setup.terrain.at_tick(tick.world.tick, &tick.world.blocks),
        agent: request.agent,
    };
    let mut search = Search { query, goal: request.goal, nodes: &mut state.search_nodes };
    let Some(result) = search.run(budget) else { return };
    state.path_request.requester = Handle::NONE;

    // An agent that has jumped or fallen since the search began keeps its old path, and asks again.
    let follower = &mut state.path_followers[agent.follower_index];
    let start = search.position(0);
    let is_still_at_start = on_ground && (start.y - feet.y).abs() < MAX_HEIGHT_CHANGE;
    if request.agent.flies || is_still_at_start {
        follower.set_path(&search, result);
    } else {
        follower.request_new_search();
    }
}
