//! The host's checks of the shared fighters against the rules of fair play, which limit how strong
//! a fighter may be. Each check runs in the background, because it plays the fighter's moves.

use passframe_platform::Task;
use passframe_session::Fighter;
use passframe_session::fair::{FairPlayRules, check_fighter};

use super::state::FairPlayVerdict;
use crate::exchange::{AssetExchange, FighterRef};
use crate::text::sanitize;

/// The checks that have been started, and whose verdicts have yet to be collected.
#[derive(Default)]
pub(super) struct FairPlayChecks {
    pending: Vec<PendingCheck>,
}

struct PendingCheck {
    fighter: FighterRef,
    task: Task<FairPlayVerdict>,
}

impl FairPlayChecks {
    /// Returns a fighter's verdict if its check has finished, and starts the check if there is
    /// none.
    pub(super) fn poll(
        &mut self,
        fighter: &FighterRef,
        rules: FairPlayRules,
        exchange: &AssetExchange,
    ) -> Option<FairPlayVerdict> {
        let Some(index) = self.pending.iter().position(|check| check.fighter == *fighter) else {
            self.start(fighter, rules, exchange);
            return None;
        };
        if !self.pending[index].task.is_finished() {
            return None;
        }
        let verdict = self.pending.remove(index).task.join();
        Some(verdict.unwrap_or_else(|| rejection("it cannot be judged")))
    }

    fn start(&mut self, fighter_ref: &FighterRef, rules: FairPlayRules, exchange: &AssetExchange) {
        let Some(fighter) = exchange.fighter(fighter_ref).cloned() else { return };
        let task = Task::spawn(move || verdict_on(&fighter, &rules));
        self.pending.push(PendingCheck { fighter: fighter_ref.clone(), task });
    }

    /// Abandons every pending check.
    pub(super) fn clear(&mut self) {
        self.pending.clear();
    }
}

fn verdict_on(fighter: &Fighter, rules: &FairPlayRules) -> FairPlayVerdict {
    let report = match check_fighter(fighter, rules) {
        Ok(report) => report,
        Err(error) => return rejection(&error.to_string()),
    };
    // A violation says "this ..." of a place in the source, which the lobby does not show.
    let objection = report
        .disqualifications()
        .next()
        .map(|violation| sanitize(&violation.message.replacen("this ", "a ", 1)));
    FairPlayVerdict { cost: report.total_cost(), objection }
}

/// The verdict on a fighter that could not be checked.
fn rejection(reason: &str) -> FairPlayVerdict {
    FairPlayVerdict { cost: 0.0, objection: Some(sanitize(reason)) }
}
