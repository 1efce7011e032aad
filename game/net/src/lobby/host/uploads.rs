//! The host's collection of the fighters and stages that members have picked.

use std::time::Duration;

use super::LobbyHost;
use crate::exchange::{AssetExchange, AssetRef, FighterRef};
use crate::lobby::message::Message;
use crate::lobby::state::StageChoice;
use crate::transport::{Seat, Transport};

/// A member's own fighter is shared only once it has stayed selected for this long, so that
/// scrolling past it in the menu does not share it.
const SELECTION_DEBOUNCE: Duration = Duration::from_millis(600);

impl LobbyHost {
    /// Downloads what a member has picked, and shares each thing with the lobby once it is here. Call
    /// it on every tick. The error is a reason to disconnect the member.
    pub(in crate::lobby) fn collect_picks(
        &mut self,
        transport: &dyn Transport,
        exchange: &mut AssetExchange,
        seat: Seat,
    ) -> Result<(), String> {
        exchange.poll_download(seat, &self.state.name_of(seat))?;
        // During a match, the bandwidth is kept for inputs.
        let mut missing = None;
        if !self.state.is_playing() {
            missing = self.share_stage(exchange, seat)?.or(self.share_fighters(exchange, seat)?);
        }

        let mut upload_percent = None;
        if let Some(asset) = missing {
            exchange.download(seat, asset, || Message::AssetRequest(asset).send(transport, seat));
            // The size is the member's claim, and may be 0.
            upload_percent = Some((exchange.received_bytes(asset) * 100 / asset.size.max(1)) as u8);
        }
        if let Some(member) = self.state.member_mut(seat) {
            member.upload_percent = upload_percent;
        }
        Ok(())
    }

    /// Makes a guest's stage the lobby's if it is here, and otherwise returns it as an asset.
    fn share_stage(
        &mut self,
        exchange: &AssetExchange,
        seat: Seat,
    ) -> Result<Option<AssetRef>, &'static str> {
        let pick = self.guest_stage.as_ref().filter(|&&(sender, _)| sender == seat);
        let Some((_, choice)) = pick else { return Ok(None) };
        if !exchange.has(choice.asset) {
            return Ok(Some(choice.asset));
        }
        let stage = exchange.stage(choice.asset).ok_or("what was picked is not a stage")?;
        let capacity = stage.spawn_points.len();
        self.set_stage_pool(vec![StageChoice { capacity, ..choice.clone() }]);
        Ok(None)
    }

    /// Adds a member's fighters that are here to the roster, and returns a package that is not.
    fn share_fighters(
        &mut self,
        exchange: &AssetExchange,
        seat: Seat,
    ) -> Result<Option<AssetRef>, &'static str> {
        let mut missing = None;
        for fighter in self.settled_fighters(seat) {
            if !exchange.has(fighter.package) {
                missing.get_or_insert(fighter.package);
            } else if exchange.fighter(&fighter).is_some() {
                self.state.add_to_roster(&fighter);
            } else {
                return Err("the package has no such fighter");
            }
        }
        Ok(missing)
    }

    /// Lists the fighters that a member has selected, once it is time to share them.
    fn settled_fighters(&self, seat: Seat) -> Vec<FighterRef> {
        let (Some(member), Some(connection)) =
            (self.state.member(seat), self.connections.get(&seat))
        else {
            return Vec::new();
        };
        // A member who is ready has stopped scrolling, so there is no need to wait.
        let has_settled = connection.fighter_change_time.elapsed() > SELECTION_DEBOUNCE
            || self.state.is_ready(&member.selection);
        member.selection.fighters().filter(|_| has_settled).cloned().collect()
    }
}
