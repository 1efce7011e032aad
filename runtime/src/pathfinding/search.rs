//! An A* search that can pause at the end of one tick and resume in the next.

use glam::Vec2;

use super::graph::{AgentParams, Edge, FLIGHT_CELL_SIZE, Node};
use super::heightfield::NavQuery;
use crate::Handle;

/// The most nodes that one search may reach. After that it settles for the one nearest to the goal.
pub(crate) const MAX_SEARCH_NODES: usize = 1024;
/// The heuristic is made a little too high, which finds a good path in far fewer nodes than the best.
const HEURISTIC_WEIGHT: f32 = 1.3;
/// The heuristic assumes that an agent that cannot fly climbs or falls this many pixels a tick.
const VERTICAL_SPEED: f32 = 3.0;
/// Each step scans all the nodes so far, and spends one unit of the budget for this many of them.
const NODES_SCANNED_PER_WORK: u32 = 16;

/// What a search is looking for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PathRequest {
    /// The entity that wants the path. If this is not a live entity, no search is running.
    pub(super) requester: Handle,
    pub(super) agent: AgentParams,
    pub(super) goal: Node,
}

/// A node that the search has reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SearchNode {
    /// The last edge of the best known path to the node. The edge's `to` is the node itself.
    pub(super) edge: Edge,
    /// The index of the search node that `edge` starts from.
    pub(super) parent: u16,
    /// The ticks from the start to the node.
    cost: f32,
    /// The cost plus the estimated ticks from the node to the goal.
    estimated_total: f32,
    /// Whether the node has yet to be expanded.
    is_open: bool,
}

impl SearchNode {
    /// Makes the first node of a search.
    pub(super) fn start(node: Node) -> SearchNode {
        let edge = Edge { to: node, ..Edge::default() };
        SearchNode { edge, parent: 0, cost: 0.0, estimated_total: 0.0, is_open: true }
    }
}

/// How a search ended.
pub(super) struct SearchResult {
    /// The index of the search node at the end of the path.
    pub(super) last_index: usize,
    pub(super) reaches_goal: bool,
}

/// A search in progress, borrowed from the world.
pub(super) struct Search<'a> {
    pub(super) query: NavQuery<'a>,
    pub(super) goal: Node,
    /// The nodes that have been reached so far, beginning with the start.
    pub(super) nodes: &'a mut Vec<SearchNode>,
}

impl Search<'_> {
    /// Expands nodes until the search ends. Returns `None` if `budget` runs out first.
    pub(super) fn run(&mut self, budget: &mut u32) -> Option<SearchResult> {
        while *budget > 0 {
            let Some(index) = self.next_to_expand() else {
                return Some(SearchResult {
                    last_index: self.nearest_to_goal()?,
                    reaches_goal: false,
                });
            };
            let SearchNode { edge: Edge { to: node, .. }, cost, .. } = self.nodes[index];
            // Any agent, flying or not, has arrived once it is within one flight cell along each
            // axis.
            if self.distances_to_goal(node).max_element() <= FLIGHT_CELL_SIZE {
                return Some(SearchResult { last_index: index, reaches_goal: true });
            }
            self.nodes[index].is_open = false;
            let query = self.query;
            let work = query.visit_edges(node, |edge| self.relax(edge, index, cost + edge.cost));
            *budget =
                budget.saturating_sub(work + self.nodes.len() as u32 / NODES_SCANNED_PER_WORK);
        }
        None
    }

    /// Returns the position of the search node at `index`.
    pub(super) fn position(&self, index: usize) -> Vec2 {
        self.query.node_position(self.nodes[index].edge.to)
    }

    /// Returns the index of the most promising open node, unless there is none or the search is full.
    fn next_to_expand(&self) -> Option<usize> {
        if self.nodes.len() >= MAX_SEARCH_NODES {
            return None;
        }
        let open = self.nodes.iter().enumerate().filter(|(_, node)| node.is_open);
        let (index, _) =
            open.min_by(|(_, a), (_, b)| a.estimated_total.total_cmp(&b.estimated_total))?;
        Some(index)
    }

    fn nearest_to_goal(&self) -> Option<usize> {
        let distance =
            |index: usize| self.distances_to_goal(self.nodes[index].edge.to).length_squared();
        (0..self.nodes.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    /// Returns how far a node is from the goal along each axis, in pixels.
    fn distances_to_goal(&self, node: Node) -> Vec2 {
        (self.query.node_position(self.goal) - self.query.node_position(node)).abs()
    }

    /// Estimates the ticks from a node to the goal.
    fn heuristic(&self, node: Node) -> f32 {
        let distances = self.distances_to_goal(node);
        let agent = &self.query.agent;
        if agent.flies {
            distances.length() / agent.speed
        } else {
            (distances.x / agent.speed).max(distances.y / VERTICAL_SPEED)
        }
    }

    /// Records a path to `edge.to`, if that node is new, or is still open and this path is cheaper.
    fn relax(&mut self, edge: Edge, parent: usize, cost: f32) {
        let reached = SearchNode {
            edge,
            parent: parent as u16,
            cost,
            estimated_total: cost + HEURISTIC_WEIGHT * self.heuristic(edge.to),
            is_open: true,
        };
        if let Some(known) = self.nodes.iter_mut().rfind(|known| known.edge.to == edge.to) {
            if known.is_open && cost < known.cost {
                *known = reached;
            }
        } else if self.nodes.len() < MAX_SEARCH_NODES {
            self.nodes.push(reached);
        }
    }
}
