//! Plays one match for `passframe balance`, and counts the moves that each side uses.
//!
//! A side is one of the match's two players, and a port is that player's index. A slot is one of
//! the standard moves that every fighter has, such as the first jab.

use std::collections::BTreeMap;

use passframe_frames::slot_names;
use passframe_runtime::{EntityView, Score, WorldView};
use passframe_session::{MatchSession, MatchSetup, winner};

use crate::commands::sim::cpu_match_rules;

/// How often each move was started, by the name of its slot.
pub(super) type MoveCounts = BTreeMap<&'static str, u32>;

/// What happened in one match between two CPUs.
pub(super) struct MatchStats {
    /// The two sides, in order of port.
    pub(super) sides: [SideStats; 2],
    pub(super) fault_count: usize,
    /// Whether the match reached the time limit.
    pub(super) is_stalemate: bool,
}

/// How one fighter fared in one match.
pub(super) struct SideStats {
    pub(super) fighter_index: usize,
    pub(super) opponent_index: usize,
    /// The side's share of the win: 1 for a win, 0 for a loss and a half for a draw.
    pub(super) win_share: f64,
    pub(super) score: Score,
    pub(super) move_counts: MoveCounts,
}

impl MatchStats {
    /// Plays a match to its end. `fighter_indices` has each port's index in the list of fighters.
    pub(super) fn play(setup: MatchSetup, fighter_indices: [usize; 2]) -> MatchStats {
        let mut session = MatchSession::new(setup);
        let mut counters = [MoveCounter::default(), MoveCounter::default()];
        // The rules have a time limit, so the match needs no other.
        let tick_limit = u32::MAX;
        session.run_to_end(tick_limit, |session| {
            for (port, counter) in counters.iter_mut().enumerate() {
                counter.update(session.view(), port);
            }
        });

        let view = session.view();
        let sides = std::array::from_fn(|port| SideStats {
            fighter_index: fighter_indices[port],
            opponent_index: fighter_indices[1 - port],
            win_share: match winner(view.world) {
                Some(winning_port) if winning_port == port => 1.0,
                Some(_) => 0.0,
                None => 0.5,
            },
            score: view.simulation.score(view.world, port),
            move_counts: std::mem::take(&mut counters[port].counts),
        });
        MatchStats {
            sides,
            fault_count: session.fault_count,
            is_stalemate: view.world.tick() >= cpu_match_rules().time_limit,
        }
    }
}

/// Counts each time that a fighter starts a move.
#[derive(Default)]
struct MoveCounter {
    counts: MoveCounts,
    /// The slot of the move that the fighter was in on the previous tick.
    previous_slot: Option<&'static str>,
}

impl MoveCounter {
    fn update(&mut self, view: WorldView, port: usize) {
        let slot = view.simulation.fighter(view.world, port).and_then(current_slot);
        if slot != self.previous_slot
            && let Some(name) = slot
        {
            *self.counts.entry(name).or_default() += 1;
        }
        self.previous_slot = slot;
    }
}

/// Names the slot of the move that a fighter is in. A special's slot is named after its action (its
/// state), which may play many subactions (timelines). Any other slot is named after its subaction.
fn current_slot(fighter: EntityView) -> Option<&'static str> {
    let special = fighter.action().filter(|action| action.ends_with("Special"));
    let move_name = special.or(fighter.subaction())?;
    slot_names().find(|&slot| slot == move_name)
}
