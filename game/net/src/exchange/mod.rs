//! The exchange of assets: downloading the fighters and stages that this player lacks, and
//! uploading the ones that peers request.
//!
//! An asset travels as a series of chunks, ended by an empty chunk. The lobby owns the messages
//! that carry requests and chunks, so it passes in the functions that send them.
//!
//! `asset` identifies and validates an asset, `uploads` paces what is sent, and `cache` keeps downloads
//! from one lobby to the next. A peer is addressed by its *seat*, which is its slot in the lobby.

mod asset;
mod cache;
mod uploads;

use std::collections::BTreeMap;
use std::time::Duration;

use asset::AssetContent;
pub use asset::FighterRef;
pub(crate) use asset::{AssetKind, AssetRef, MAX_ASSET_BYTES};
pub use cache::AssetCache;
use passframe_platform::Task;
use passframe_platform::clock::Instant;
use passframe_runtime::Stage;
use passframe_session::Fighter;
use passframe_session::load::{LoadedMoveset, link};
use uploads::Uploads;

use crate::error::{Error, Result};
use crate::transport::{MAX_SEATS, Seat};

const MEGABYTE: usize = 1 << 20;
/// The most that is downloaded from one peer in one lobby, since every asset stays in memory.
const MAX_BYTES_PER_PEER: usize = 256 * MEGABYTE;
/// A download fails if no chunk arrives for this long.
const CHUNK_TIMEOUT: Duration = Duration::from_secs(20);

/// The assets that this player has in one lobby, and the downloads that are in progress.
pub(crate) struct AssetExchange {
    cache: AssetCache,
    assets: BTreeMap<AssetRef, LoadedAsset>,
    /// The download from each seat. A peer is asked for one asset at a time.
    downloads: [Option<Download>; MAX_SEATS],
    /// The total announced size of the downloads that have been started from each seat.
    download_totals: [usize; MAX_SEATS],
    uploads: Uploads,
}

struct LoadedAsset {
    /// The encoded asset, which is kept for uploading.
    bytes: Vec<u8>,
    content: AssetContent,
}

struct Download {
    asset: AssetRef,
    state: DownloadState,
}

enum DownloadState {
    Receiving {
        bytes: Vec<u8>,
        /// When the request was sent or the latest chunk arrived.
        last_progress: Instant,
    },
    /// The bytes are being decoded in the background, since that takes longer than a frame.
    Decoding(Task<Result<LoadedAsset, String>>),
    /// The asset is refused, for the reason in this clause.
    Refused(String),
}

/// One of this player's own fighters, encoded and hashed. For a large one that takes longer than a
/// frame, so a screen can do it in the background.
pub struct PreparedFighter {
    fighter_ref: FighterRef,
    package: LoadedAsset,
}

impl PreparedFighter {
    pub fn new(fighter: &Fighter) -> Result<PreparedFighter> {
        let bytes = fighter.package.to_bytes();
        let asset = own_asset_ref(&fighter.title, AssetKind::Package, &bytes)?;
        let moveset = LoadedMoveset::from_package(&fighter.name, fighter.package.clone());
        let content = AssetContent::Fighters(Fighter::list_all(&moveset, &link(&[&moveset])?));
        Ok(PreparedFighter {
            fighter_ref: FighterRef { package: asset, title: fighter.title.clone() },
            package: LoadedAsset { bytes, content },
        })
    }
}

/// Identifies an asset of this player's, unless it is too large to send.
fn own_asset_ref(title: &str, kind: AssetKind, bytes: &[u8]) -> Result<AssetRef> {
    if bytes.len() > MAX_ASSET_BYTES {
        let limit = MAX_ASSET_BYTES / MEGABYTE;
        return Err(Error::Content(format!(
            "{title} is too large to send: the most is {limit} MB"
        )));
    }
    Ok(AssetRef::of(kind, bytes))
}

impl AssetExchange {
    pub(crate) fn new(cache: AssetCache) -> AssetExchange {
        AssetExchange {
            cache,
            assets: BTreeMap::new(),
            downloads: Default::default(),
            download_totals: [0; MAX_SEATS],
            uploads: Uploads::default(),
        }
    }

    /// Makes one of this player's own fighters available to peers.
    pub(crate) fn register_fighter(&mut self, fighter: PreparedFighter) -> FighterRef {
        self.assets.insert(fighter.fighter_ref.package, fighter.package);
        fighter.fighter_ref
    }

    /// Makes one of this player's own stages available to peers.
    pub(crate) fn register_stage(&mut self, title: &str, stage: &Stage) -> Result<AssetRef> {
        let bytes = serde_json::to_vec(stage).expect("plain data always encodes");
        let asset = own_asset_ref(title, AssetKind::Stage, &bytes)?;
        let content = AssetContent::Stage(Box::new(stage.clone()));
        self.assets.insert(asset, LoadedAsset { bytes, content });
        Ok(asset)
    }

    /// Whether an asset is here and ready to use.
    pub(crate) fn has(&self, asset: AssetRef) -> bool {
        self.assets.contains_key(&asset)
    }

    /// An asset as it is sent.
    pub(crate) fn bytes(&self, asset: AssetRef) -> Option<&[u8]> {
        Some(&self.assets.get(&asset)?.bytes)
    }

    pub(crate) fn fighter(&self, fighter_ref: &FighterRef) -> Option<&Fighter> {
        match &self.assets.get(&fighter_ref.package)?.content {
            AssetContent::Fighters(fighters) => {
                fighters.iter().find(|fighter| fighter.title == fighter_ref.title)
            }
            AssetContent::Stage(_) => None,
        }
    }

    pub(crate) fn stage(&self, asset: AssetRef) -> Option<&Stage> {
        match &self.assets.get(&asset)?.content {
            AssetContent::Stage(stage) => Some(stage),
            AssetContent::Fighters(_) => None,
        }
    }

    /// How many of an asset's bytes are here, for showing progress.
    pub(crate) fn received_bytes(&self, asset: AssetRef) -> usize {
        match self.find_download(asset).map(|download| &download.state) {
            Some(DownloadState::Receiving { bytes, .. }) => bytes.len(),
            Some(DownloadState::Decoding(_)) => asset.size,
            _ if self.has(asset) => asset.size,
            _ => 0,
        }
    }

    fn find_download(&self, asset: AssetRef) -> Option<&Download> {
        self.downloads.iter().flatten().find(|download| download.asset == asset)
    }

    /// Starts getting an asset that a peer has, from the cache or else by calling `send_request`.
    ///
    /// Nothing happens while another download from that peer is in progress, so call this on each
    /// tick until the asset is here.
    pub(crate) fn download(&mut self, from: Seat, asset: AssetRef, send_request: impl FnOnce()) {
        let is_peer_busy = self.downloads[from.index()].is_some();
        if self.has(asset) || self.find_download(asset).is_some() || is_peer_busy {
            return;
        }
        let total = self.download_totals[from.index()].saturating_add(asset.size);
        self.download_totals[from.index()] = total;

        let state = if asset.size > MAX_ASSET_BYTES {
            DownloadState::Refused(format!("it is larger than {} MB", MAX_ASSET_BYTES / MEGABYTE))
        } else if total > MAX_BYTES_PER_PEER {
            let limit = MAX_BYTES_PER_PEER / MEGABYTE;
            DownloadState::Refused(format!("it would make more than {limit} MB from one player"))
        } else if let Some(bytes) = self.cache.read(asset) {
            let cache_to_save_in = None;
            start_decoding(asset, bytes, cache_to_save_in)
        } else {
            send_request();
            DownloadState::Receiving { bytes: Vec::new(), last_progress: Instant::now() }
        };
        self.downloads[from.index()] = Some(Download { asset, state });
    }

    /// Takes a peer's request. One that is repeated, or is for an asset that is not here, is ignored.
    pub(crate) fn start_upload(&mut self, to: Seat, asset: AssetRef) {
        if self.has(asset) {
            self.uploads.start(to, asset);
        }
    }

    /// Sends up to `budget` bytes of the requested assets, to the seats that are ready for more.
    pub(crate) fn upload(
        &mut self,
        budget: usize,
        is_ready: impl Fn(Seat) -> bool,
        send_chunk: impl FnMut(Seat, AssetRef, &[u8]),
    ) {
        self.uploads.send(budget, |asset| &self.assets[&asset].bytes, is_ready, send_chunk);
    }

    /// Adds a chunk to the download from a peer. A chunk that was not requested is dropped.
    pub(crate) fn receive_chunk(&mut self, from: Seat, asset: AssetRef, chunk: &[u8]) {
        let Some(download) = &mut self.downloads[from.index()] else { return };
        if download.asset != asset {
            return;
        }
        let DownloadState::Receiving { bytes, last_progress } = &mut download.state else { return };
        if chunk.is_empty() {
            download.state = start_decoding(asset, std::mem::take(bytes), Some(self.cache.clone()));
        } else if bytes.len() + chunk.len() > asset.size {
            download.state = DownloadState::Refused("it is larger than was announced".into());
        } else {
            bytes.extend_from_slice(chunk);
            *last_progress = Instant::now();
        }
    }

    /// Completes the download from a peer, if it has finished or failed. The error is a clause that
    /// says what was refused, and why.
    pub(crate) fn poll_download(&mut self, from: Seat, sender_name: &str) -> Result<(), String> {
        let ended = self.downloads[from.index()].take_if(|download| download.state.has_ended());
        let Some(Download { asset, state }) = ended else { return Ok(()) };
        let loaded = state.into_result().map_err(|reason| {
            format!("a {} from {sender_name} was refused: {reason}", asset.kind.noun())
        })?;
        self.assets.insert(asset, loaded);
        Ok(())
    }

    /// Resets a seat whose player has left. The assets that they sent stay.
    pub(crate) fn remove_peer(&mut self, seat: Seat) {
        self.downloads[seat.index()] = None;
        self.download_totals[seat.index()] = 0;
        self.uploads.remove_peer(seat);
    }
}

impl DownloadState {
    /// Whether the download has been decoded, has been refused or has timed out.
    fn has_ended(&self) -> bool {
        match self {
            DownloadState::Receiving { last_progress, .. } => {
                last_progress.elapsed() > CHUNK_TIMEOUT
            }
            DownloadState::Decoding(task) => task.is_finished(),
            DownloadState::Refused(_) => true,
        }
    }

    /// The outcome of a download that has ended.
    fn into_result(self) -> Result<LoadedAsset, String> {
        match self {
            DownloadState::Receiving { .. } => Err("it stopped coming".into()),
            DownloadState::Decoding(task) => {
                task.join().unwrap_or(Err("it cannot be opened".into()))
            }
            DownloadState::Refused(reason) => Err(reason),
        }
    }
}

/// Decodes an asset in the background. If it is valid, it is saved to the `cache`, if one is given.
fn start_decoding(asset: AssetRef, bytes: Vec<u8>, cache: Option<AssetCache>) -> DownloadState {
    DownloadState::Decoding(Task::spawn(move || {
        let content = asset.decode(&bytes)?;
        if let Some(cache) = cache {
            cache.insert(asset, &bytes);
        }
        Ok(LoadedAsset { bytes, content })
    }))
}
