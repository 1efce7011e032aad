//! Fetching the parcels that this player lacks, and serving those that they have.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use passframe_platform::Task;
use passframe_platform::clock::Instant;
use passframe_runtime::Stage;
use passframe_session::Fighter;
use passframe_session::load::{LoadedMoveset, link};

use super::cache::AssetCache;
use super::link::{Link, MAX_SEATS, Seat};
use super::message::Message;
use super::parcel::{Goods, MOST_BYTES, Parcel, Sort};
use super::room::FighterRef;
use crate::error::{Error, Result};

const PIECE_BYTES: usize = 32 << 10;
/// From one peer in one lobby. All of it stays in memory.
const PEER_BYTES: usize = 256 << 20;
/// For which a peer may send nothing of what they owe.
const PATIENCE: Duration = Duration::from_secs(20);

pub(super) struct Exchange {
    cache: AssetCache,
    held: BTreeMap<Parcel, (Vec<u8>, Goods)>,
    /// One at a time from each peer.
    coming: [Option<Transfer>; MAX_SEATS],
    taken: [usize; MAX_SEATS],
    /// Nobody needs a parcel twice, and asking again and again would fill the queue.
    served: BTreeSet<(Seat, Parcel)>,
}

struct Transfer {
    parcel: Parcel,
    phase: Phase,
}

enum Phase {
    Arriving {
        bytes: Vec<u8>,
        heard: Instant,
    },
    /// Unpacking takes longer than a frame.
    Opening(Task<Result<(Vec<u8>, Goods), String>>),
    Refused(String),
}

impl Exchange {
    pub(super) fn new(cache: AssetCache) -> Exchange {
        let (held, coming, taken, served) = Default::default();
        Exchange { cache, held, coming, taken, served }
    }

    /// Makes one of this player's own ready to send.
    pub(super) fn bring(&mut self, fighter: &Fighter) -> Result<FighterRef> {
        let (name, package) = (fighter.name.clone(), fighter.package.clone());
        let (bytes, loaded) =
            (package.to_bytes(), LoadedMoveset { name, package, warnings: 0, path: None });
        let goods = Goods::Fighters(Fighter::list_all(&loaded, &link(&[&loaded])?));
        let parcel = self.hold(&fighter.title, Sort::Package, bytes, goods)?;
        Ok(FighterRef { parcel, title: fighter.title.clone() })
    }

    pub(super) fn bring_stage(&mut self, title: &str, stage: &Stage) -> Result<Parcel> {
        let bytes = serde_json::to_vec(stage).expect("plain data always encodes");
        self.hold(title, Sort::Stage, bytes, Goods::Stage(stage.clone().into()))
    }

    fn hold(&mut self, title: &str, sort: Sort, bytes: Vec<u8>, goods: Goods) -> Result<Parcel> {
        if bytes.len() > MOST_BYTES {
            return Err(Error::Content(format!(
                "{title} is too large to send: the most is {} MB",
                MOST_BYTES >> 20
            )));
        }
        let parcel = Parcel::of(sort, &bytes);
        self.held.insert(parcel, (bytes, goods));
        Ok(parcel)
    }

    pub(super) fn has(&self, parcel: Parcel) -> bool {
        self.held.contains_key(&parcel)
    }

    pub(super) fn fighter(&self, pick: &FighterRef) -> Option<&Fighter> {
        let Goods::Fighters(fighters) = &self.held.get(&pick.parcel)?.1 else { return None };
        fighters.iter().find(|fighter| fighter.title == pick.title)
    }

    pub(super) fn stage(&self, parcel: Parcel) -> Option<&Stage> {
        let Goods::Stage(stage) = &self.held.get(&parcel)?.1 else { return None };
        Some(stage)
    }

    /// The bytes of a parcel that are here.
    pub(super) fn arrived(&self, parcel: Parcel) -> usize {
        match self.coming.iter().flatten().find(|transfer| transfer.parcel == parcel) {
            Some(Transfer { phase: Phase::Arriving { bytes, .. }, .. }) => bytes.len(),
            Some(Transfer { phase: Phase::Opening(_), .. }) => parcel.bytes,
            _ => parcel.bytes * usize::from(self.has(parcel)),
        }
    }

    /// It does nothing while that peer is busy with another, so call it until the parcel is here.
    pub(super) fn fetch(&mut self, link: &dyn Link, from: Seat, parcel: Parcel) {
        let is_coming = self.coming.iter().flatten().any(|transfer| transfer.parcel == parcel);
        if self.has(parcel) || is_coming || self.coming[from.index()].is_some() {
            return;
        }
        let taken = &mut self.taken[from.index()];
        *taken = taken.saturating_add(parcel.bytes);
        let phase = if parcel.bytes > MOST_BYTES {
            Phase::Refused(format!("it is larger than {} MB", MOST_BYTES >> 20))
        } else if *taken > PEER_BYTES {
            Phase::Refused(format!(
                "it would make more than {} MB from one player",
                PEER_BYTES >> 20
            ))
        } else if let Some(bytes) = self.cache.find(parcel) {
            open(parcel, bytes, None)
        } else {
            Message::Want(parcel).send(link, from);
            Phase::Arriving { bytes: Vec::new(), heard: Instant::now() }
        };
        self.coming[from.index()] = Some(Transfer { parcel, phase });
    }

    pub(super) fn serve(&mut self, link: &dyn Link, to: Seat, parcel: Parcel) {
        let Some((bytes, _)) = self.held.get(&parcel) else { return };
        if self.served.insert((to, parcel)) {
            let pieces = bytes.chunks(PIECE_BYTES).chain([&[][..]]);
            pieces.for_each(|piece| Message::Piece(parcel, piece.into()).send(link, to));
        }
    }

    /// An empty piece is the last. One that was not asked for is dropped.
    pub(super) fn receive(&mut self, from: Seat, parcel: Parcel, piece: &[u8]) {
        let wanted =
            self.coming[from.index()].as_mut().filter(|transfer| transfer.parcel == parcel);
        let Some(Transfer { phase, .. }) = wanted else { return };
        let Phase::Arriving { bytes, heard } = phase else { return };
        if piece.is_empty() {
            *phase = open(parcel, std::mem::take(bytes), Some(self.cache.clone()));
        } else if bytes.len() + piece.len() > parcel.bytes {
            *phase = Phase::Refused("it is larger than was announced".into());
        } else {
            bytes.extend_from_slice(piece);
            *heard = Instant::now();
        }
    }

    /// Takes in what has come from a peer. The error says what was refused, and why.
    pub(super) fn settle(&mut self, from: Seat) -> Result<(), String> {
        let is_over = |transfer: &mut Transfer| match &transfer.phase {
            Phase::Arriving { heard, .. } => heard.elapsed() > PATIENCE,
            Phase::Opening(thread) => thread.is_finished(),
            Phase::Refused(_) => true,
        };
        let Some(Transfer { parcel, phase }) = self.coming[from.index()].take_if(is_over) else {
            return Ok(());
        };
        let opened = match phase {
            Phase::Arriving { .. } => Err("it stopped coming".into()),
            Phase::Opening(thread) => thread.join().unwrap_or(Err("it cannot be opened".into())),
            Phase::Refused(why) => Err(why),
        };
        let thing = if parcel.sort == Sort::Stage { "stage" } else { "fighter" };
        let opened = opened.map_err(|why| format!("a {thing} from {from} was refused: {why}"))?;
        self.held.insert(parcel, opened);
        Ok(())
    }

    pub(super) fn forget(&mut self, seat: Seat) {
        (self.coming[seat.index()], self.taken[seat.index()]) = (None, 0);
        self.served.retain(|served| served.0 != seat);
    }
}

/// Only what passes is put in the cache.
fn open(parcel: Parcel, bytes: Vec<u8>, cache: Option<AssetCache>) -> Phase {
    Phase::Opening(Task::spawn(move || {
        let goods = parcel.open(&bytes)?;
        cache.inspect(|cache| cache.keep(parcel, &bytes));
        Ok((bytes, goods))
    }))
}
