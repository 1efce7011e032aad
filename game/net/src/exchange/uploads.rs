//! The uploads that peers have requested, which take turns to send a chunk.

use std::collections::{BTreeSet, VecDeque};

use super::asset::AssetRef;
use crate::transport::Seat;

const MAX_CHUNK_BYTES: usize = 32 << 10;

#[derive(Default)]
pub(super) struct Uploads {
    /// What each seat has requested. Nothing is sent twice, or a peer could keep the connection busy by
    /// repeating a request.
    requested: BTreeSet<(Seat, AssetRef)>,
    /// The unfinished uploads, with the next in turn first.
    running: VecDeque<Upload>,
}

struct Upload {
    to: Seat,
    asset: AssetRef,
    sent_bytes: usize,
}

impl Uploads {
    pub(super) fn start(&mut self, to: Seat, asset: AssetRef) {
        if self.requested.insert((to, asset)) {
            self.running.push_back(Upload { to, asset, sent_bytes: 0 });
        }
    }

    pub(super) fn remove_peer(&mut self, seat: Seat) {
        self.requested.retain(|&(to, _)| to != seat);
        self.running.retain(|upload| upload.to != seat);
    }

    /// Sends up to `budget` bytes in all, to the seats that are ready for more. An empty chunk follows
    /// the last of an asset.
    pub(super) fn send<'a>(
        &mut self,
        mut budget: usize,
        bytes_of: impl Fn(AssetRef) -> &'a [u8],
        is_ready: impl Fn(Seat) -> bool,
        mut send_chunk: impl FnMut(Seat, AssetRef, &[u8]),
    ) {
        while budget > 0 {
            let next_index = self.running.iter().position(|upload| is_ready(upload.to));
            let Some(mut upload) = next_index.and_then(|index| self.running.remove(index)) else {
                return;
            };
            let unsent = &bytes_of(upload.asset)[upload.sent_bytes..];
            let chunk = &unsent[..unsent.len().min(budget).min(MAX_CHUNK_BYTES)];
            send_chunk(upload.to, upload.asset, chunk);
            if !chunk.is_empty() {
                budget -= chunk.len();
                upload.sent_bytes += chunk.len();
                self.running.push_back(upload);
            }
        }
    }
}
