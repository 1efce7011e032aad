//! Planning the next hit of a combo, with the search that `passframe combos` uses.

use passframe_combos::FollowUpFinder;
use passframe_frames::FormSummaries;
use passframe_runtime::{EntityView, Simulation, World};

use crate::plan::Plan;

/// The fewest ticks between two searches that follow the same hit. A later search sees the victim's DI.
const SEARCH_INTERVAL: u32 = 12;
/// Beyond this many pixels, a victim is out of reach before its stun ends.
const MAX_CHASE_DISTANCE: f32 = 170.0;

/// Finds one player's combos in the middle of a match.
pub(crate) struct ComboPlanner {
    finder: FollowUpFinder,
    /// The tick of the latest search, and the victim's percent then.
    latest_search: Option<(u32, f32)>,
}

impl ComboPlanner {
    /// `simulation` is a copy of the match that never ends.
    pub(crate) fn new(
        simulation: Simulation,
        port: usize,
        summaries: &FormSummaries,
    ) -> ComboPlanner {
        ComboPlanner {
            finder: FollowUpFinder::new(simulation, port, summaries),
            latest_search: None,
        }
    }

    /// Returns the work of every search so far, in script instructions.
    pub(crate) fn work_done(&self) -> u64 {
        self.finder.work_done()
    }

    /// Lists plans that hit an opponent who is stunned or held, if it is time to look for those.
    pub(crate) fn plans(
        &mut self,
        world: &World,
        fighter: EntityView,
        opponent: EntityView,
        max_work: u64,
    ) -> Vec<Plan> {
        let is_helpless =
            opponent.action() == Some("Hitstun") || opponent.held_by() == Some(fighter.handle());
        let is_near = fighter.position().distance(opponent.position()) < MAX_CHASE_DISTANCE;
        let is_repeat = self.latest_search.is_some_and(|(tick, percent)| {
            percent == opponent.percent() && world.tick().abs_diff(tick) < SEARCH_INTERVAL
        });
        // The search knows nothing of a status that swaps left and right.
        if !is_helpless || !is_near || is_repeat || fighter.has_reversed_input() {
            return Vec::new();
        }
        self.latest_search = Some((world.tick(), opponent.percent()));
        let routes = self.finder.find(world, opponent.port(), max_work);
        routes.iter().filter_map(|inputs| Plan::from_recording(inputs)).collect()
    }
}
