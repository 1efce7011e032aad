//! One A* search, which can stop at the end of a tick and go on in the next.

use glam::Vec2;

use super::chart::Survey;
use super::moves::{AgentParams, CELL, Edge, Node};
use crate::Handle;

/// Nodes that one search may visit. With more to go, it settles for the nearest that it has reached.
pub(super) const NODES: usize = 1024;
/// The estimate is made a little too high, which finds a good way after far fewer nodes than the best.
const HASTE: f32 = 1.3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PathRequest {
    pub(super) seeker: Handle,
    pub(super) legs: AgentParams,
    pub(super) goal: Node,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Visit {
    /// The best way in that is known, and the visit that it comes from.
    pub(super) edge: Edge,
    pub(super) before: u16,
    /// Ticks from the start, and an estimate of them to the goal by way of here.
    cost: f32,
    estimate: f32,
    is_open: bool,
}

pub(super) struct Search<'a> {
    pub(super) survey: Survey<'a>,
    pub(super) quest: PathRequest,
    /// The first is the start.
    pub(super) visits: &'a mut Vec<Visit>,
}

impl Search<'_> {
    fn left(&self, node: Node) -> Vec2 {
        (self.survey.point(self.quest.goal) - self.survey.point(node)).abs()
    }

    pub(super) fn begin(&mut self, start: Node) {
        self.visits.clear();
        self.visits.push(Visit {
            edge: Edge { to: start, ..Edge::default() },
            before: 0,
            cost: 0.0,
            estimate: 0.0,
            is_open: true,
        });
    }

    /// Spends from `budget`. Once it is over, it gives the last visit, and whether that is the goal.
    pub(super) fn run(&mut self, budget: &mut u32) -> Option<(usize, bool)> {
        while *budget > 0 {
            let open = self.visits.iter().enumerate().filter(|(_, visit)| visit.is_open);
            let best = open
                .min_by(|a, b| a.1.estimate.total_cmp(&b.1.estimate))
                .filter(|_| self.visits.len() < NODES);
            let Some((index, &visit)) = best else {
                let distance =
                    |index: &usize| self.left(self.visits[*index].edge.to).length_squared();
                return (0..self.visits.len())
                    .min_by(|a, b| distance(a).total_cmp(&distance(b)))
                    .map(|nearest| (nearest, false));
            };
            if self.left(visit.edge.to).max_element() <= CELL {
                return Some((index, true));
            }
            self.visits[index].is_open = false;
            let (survey, legs) = (self.survey, self.quest.legs);
            let work = survey.edges(visit.edge.to, legs, |edge| {
                self.reach(edge, index, visit.cost + edge.ticks)
            });
            *budget = budget.saturating_sub(work + self.visits.len() as u32 / 16);
        }
        None
    }

    fn reach(&mut self, edge: Edge, before: usize, cost: f32) {
        let (left, legs) = (self.left(edge.to), self.quest.legs);
        let ticks = if legs.flies {
            left.length() / legs.speed
        } else {
            (left.x / legs.speed).max(left.y / 3.0)
        };
        let new = Visit {
            edge,
            before: before as u16,
            cost,
            estimate: cost + HASTE * ticks,
            is_open: true,
        };
        let has_room = self.visits.len() < NODES;
        match self.visits.iter_mut().rfind(|visit| visit.edge.to == edge.to) {
            Some(known) if known.is_open && cost < known.cost => *known = new,
            Some(_) => {}
            None => self.visits.extend(has_room.then_some(new)),
        }
    }
}
