//! A session's downloads and uploads of fighters and stages.

use super::OnlineSession;
use crate::error::{Error, Result};
use crate::exchange::AssetRef;
use crate::lobby::message::Message;
use crate::transport::{DisconnectReason, Seat};

/// How much is uploaded in one poll during a match, to everyone together. That is about 1 Mbit/s, which
/// leaves a home connection room for the players' inputs.
const UPLOAD_BYTES_IN_MATCH: usize = 2 << 10;
const UPLOAD_BYTES_IN_LOBBY: usize = 512 << 10;

impl OnlineSession {
    pub(super) fn transfer_assets(&mut self) -> Result {
        self.upload();
        self.poll_downloads()?;
        self.download_missing_assets();
        Ok(())
    }

    fn upload(&mut self) {
        let is_playing = self.lobby.is_playing();
        let budget = if is_playing { UPLOAD_BYTES_IN_MATCH } else { UPLOAD_BYTES_IN_LOBBY };
        let transport = &*self.transport;
        self.exchange.upload(
            budget,
            |seat| transport.is_ready_for_files(seat),
            |seat, asset, chunk| Message::AssetChunk(asset, chunk.into()).send(transport, seat),
        );
    }

    /// Advances the downloads: the host's from each member, or a guest's from the host.
    fn poll_downloads(&mut self) -> Result {
        if !self.is_host() {
            return self.exchange.poll_download(Seat::HOST, "the host").map_err(Error::Content);
        }
        for seat in [Seat::HOST].into_iter().chain(Seat::guests()) {
            if let Some(host) = &mut self.lobby_host
                && host.state.member(seat).is_some()
                && let Err(message) = host.collect_picks(&*self.transport, &mut self.exchange, seat)
            {
                self.remove_peer(seat, DisconnectReason::Error(message))?;
            }
        }
        Ok(())
    }

    /// Asks the host for the next asset that this member lacks, and notes the progress in its
    /// selection.
    fn download_missing_assets(&mut self) {
        let required = self.lobby.required_assets();
        let Some(&missing) = required.iter().find(|&&asset| !self.exchange.has(asset)) else {
            // During a match, only the assets of that match are required.
            if !self.lobby.is_playing() {
                self.selection.assets_version = self.lobby.assets_version;
            }
            self.selection.download_percent = None;
            self.download_baseline = None;
            return;
        };
        self.update_download_percent(&required);
        let send_request = || Message::AssetRequest(missing).send(&*self.transport, Seat::HOST);
        self.exchange.download(Seat::HOST, missing, send_request);
    }

    fn update_download_percent(&mut self, required: &[AssetRef]) {
        let received: usize =
            required.iter().map(|&asset| self.exchange.received_bytes(asset)).sum();
        // The sizes are the host's claims, so their sum could overflow.
        let total = required.iter().map(|asset| asset.size).fold(0, usize::saturating_add);
        // The received bytes can fall below the baseline, when an asset stops being required.
        let baseline = received.min(*self.download_baseline.get_or_insert(received));
        let fraction = (received - baseline) as f32 / (total - baseline) as f32;
        self.selection.download_percent = Some((fraction * 100.0) as u8);
    }
}
