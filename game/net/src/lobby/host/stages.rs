//! The choice of a lobby's stage. Any member may pick one, and the latest pick counts.

use super::LobbyHost;
use crate::lobby::state::StageChoice;
use crate::text::sanitize;
use crate::transport::Seat;

impl LobbyHost {
    /// Sets the stages that are drawn from. They must all be here.
    pub(in crate::lobby) fn set_stage_pool(&mut self, pool: Vec<StageChoice>) {
        self.stage_pool = pool;
        // A stage that has left the pool is dropped, so that another is chosen.
        self.state.stage.take_if(|stage| !self.stage_pool.contains(stage));
        self.set_guest_stage(None);
        self.choose_stage();
    }

    /// Takes a guest's pick, which counts once it has been uploaded. The error is a clause for the guest.
    pub(in crate::lobby) fn receive_stage(
        &mut self,
        from: Seat,
        stage: &StageChoice,
    ) -> Result<(), &'static str> {
        if self.state.is_stage_locked {
            return Err("only the host chooses the stage in this lobby");
        }
        let stage = StageChoice { title: sanitize(&stage.title), ..stage.clone() };
        self.set_guest_stage(Some((from, stage)));
        Ok(())
    }

    pub(super) fn drop_stage_from(&mut self, seat: Seat) {
        if self.guest_stage.as_ref().is_some_and(|&(sender, _)| sender == seat) {
            self.set_guest_stage(None);
        }
    }

    fn set_guest_stage(&mut self, pick: Option<(Seat, StageChoice)>) {
        self.state.is_stage_uploading = pick.is_some();
        self.guest_stage = pick;
    }

    /// Picks at random among the stages that have spawn points for the most players, unless the
    /// current stage is one of those.
    pub(super) fn choose_stage(&mut self) {
        let player_count = self.state.lineup().len();
        let fit = |stage: &StageChoice| stage.capacity.min(player_count);
        let best_fit = self.stage_pool.iter().map(fit).max();
        if self.state.stage.as_ref().map(fit) == best_fit {
            return;
        }
        let candidates: Vec<_> =
            self.stage_pool.iter().filter(|stage| Some(fit(stage)) == best_fit).collect();
        self.state.stage = fastrand::choice(candidates).cloned();
        self.state.assets_version += 1;
    }
}
