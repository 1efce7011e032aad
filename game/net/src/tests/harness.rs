//! A lobby of scripted players, any of whom can be made to tamper with what they send.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::net::Ipv4Addr;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use passframe_compiler::{Moveset, compile};
use passframe_platform::DISK;
use passframe_runtime::{Button, Input};
use passframe_session::load::{LIBRARY, LoadedMoveset};
use passframe_session::{Fighter, MatchOptions, MatchSetup, StageEntry};
use tempfile::TempDir;

use crate::exchange::{AssetCache, FighterRef};
use crate::lobby::message::Message;
use crate::lobby::{LobbySettings, OnlineSession};
use crate::rollback::{EndReason, OnlineMatch};
use crate::transport::{
    Channel, Invite, MAX_SEATS, QuicTransport, Seat, Transport, TransportEvent,
};

pub(super) const ENGINE_ID: &str = "ours";
/// A wait fails after this long, which is far longer than anything takes even on a busy machine.
const TIMEOUT: Duration = Duration::from_secs(120);
/// The tick limit of a match whose play does not matter to its test.
pub(super) const SHORT_MATCH_TICKS: u32 = 30;

/// Compiles a fighter whose declaration has `members` as the source between its braces.
pub(super) fn compile_fighter(title: &str, members: &str) -> Fighter {
    let mut moveset = Moveset::new();
    moveset.add("a.moves", format!("entity {title}: Fighter {{\n{members}\n}}"));
    let package = Arc::new(compile(&moveset, &LIBRARY).into_package().unwrap());
    let loaded = LoadedMoveset { name: title.into(), package, warnings: 0, path: None };
    Fighter::list_main(loaded).unwrap().remove(0)
}

/// Holds each button with a chance of one in five, for the player with the index `port`. The buttons
/// change every few ticks, so that predictions are often wrong.
pub(super) fn random_input(tick: u32, port: usize) -> Input {
    const TICKS_PER_INPUT: u32 = 7;
    let seed = u64::from(tick / TICKS_PER_INPUT) * MAX_SEATS as u64 + port as u64;
    let mut random = fastrand::Rng::with_seed(seed);
    Input::holding(Button::ALL.iter().copied().filter(|_| random.u8(..5) == 0))
}

/// Makes the settings of a lobby that waits for `players`, and stops each match at `tick_limit`.
pub(super) fn settings(players: u8, tick_limit: u32) -> LobbySettings {
    let stages = vec![StageEntry::bundled("islet").unwrap()];
    LobbySettings { stages, rules: MatchOptions::default(), fair_play: None, players, tick_limit }
}

/// Takes an outgoing message, and returns the messages to send in its place.
type Interceptor = Box<dyn FnMut(Channel, Vec<u8>) -> Vec<Vec<u8>>>;

/// A real transport whose outgoing messages can be intercepted.
pub(super) struct TestTransport {
    inner: QuicTransport,
    interceptor: RefCell<Option<Interceptor>>,
    /// How many bytes have been sent on the channel for files.
    pub(super) file_bytes_sent: Cell<usize>,
}

impl TestTransport {
    fn new(inner: QuicTransport) -> Rc<TestTransport> {
        Rc::new(TestTransport { inner, interceptor: RefCell::default(), file_bytes_sent: 0.into() })
    }

    fn intercept(&self, interceptor: Interceptor) {
        *self.interceptor.borrow_mut() = Some(interceptor);
    }
}

impl Transport for TestTransport {
    fn send(&self, to: Seat, channel: Channel, bytes: Vec<u8>) {
        if channel == Channel::Files {
            self.file_bytes_sent.update(|sent| sent + bytes.len());
        }
        let messages = match &mut *self.interceptor.borrow_mut() {
            Some(interceptor) => interceptor(channel, bytes),
            None => vec![bytes],
        };
        for message in messages {
            self.inner.send(to, channel, message);
        }
    }

    fn poll_event(&self) -> Option<TransportEvent> {
        self.inner.poll_event()
    }

    fn disconnect(&self, seat: Seat, reason: &str) {
        self.inner.disconnect(seat, reason);
    }

    fn round_trip_time(&self, seat: Seat) -> Option<Duration> {
        self.inner.round_trip_time(seat)
    }
}

pub(super) struct PlayedMatch {
    pub(super) online_match: OnlineMatch,
    pub(super) end_reason: EndReason,
}

impl PlayedMatch {
    pub(super) fn setup(&self) -> &MatchSetup {
        &self.online_match.confirmed.replay.setup
    }
}

pub(super) struct Player {
    pub(super) session: OnlineSession,
    pub(super) transport: Rc<TestTransport>,
    pub(super) cache_folder: Rc<TempDir>,
    /// The error that ended the lobby for this player.
    pub(super) error: Option<String>,
    pub(super) played: Vec<PlayedMatch>,
    /// A frozen player's game no longer ticks, though its connection stays open.
    pub(super) is_frozen: bool,
}

impl Player {
    /// `new_session` is the constructor of a host's session or of a guest's.
    fn new(
        transport: QuicTransport,
        cache_folder: Rc<TempDir>,
        new_session: fn(Rc<dyn Transport>, AssetCache) -> OnlineSession,
    ) -> Player {
        let transport = TestTransport::new(transport);
        let cache = AssetCache::new(DISK, cache_folder.path().into());
        let mut session = new_session(transport.clone(), cache);
        session.selection.is_cpu = true;
        Player {
            session,
            transport,
            cache_folder,
            error: None,
            played: Vec::new(),
            is_frozen: false,
        }
    }

    /// Makes a guest who has started to connect.
    pub(super) fn guest(invite: Invite, engine_id: &str, cache_folder: Rc<TempDir>) -> Player {
        let transport = QuicTransport::join(invite, engine_id.into()).unwrap();
        Player::new(transport, cache_folder, OnlineSession::new_guest)
    }

    pub(super) fn select(&mut self, fighter: &Fighter) -> FighterRef {
        let fighter_ref = self.session.register_fighter(fighter).unwrap();
        self.session.selection.fighter = Some(fighter_ref.clone());
        fighter_ref
    }

    /// Lets `alter` change each message that this player sends on the reliable channels.
    pub(super) fn tamper_with_messages(&self, mut alter: impl FnMut(&mut Message) + 'static) {
        self.transport.intercept(Box::new(move |channel, bytes| {
            if channel == Channel::Inputs {
                return vec![bytes];
            }
            let mut message = postcard::from_bytes(&bytes).unwrap();
            alter(&mut message);
            vec![postcard::to_allocvec(&message).unwrap()]
        }));
    }

    /// Sends the datagrams that `replace` returns, in place of each that this player would send.
    pub(super) fn tamper_with_inputs(
        &self,
        mut replace: impl FnMut(Vec<u8>) -> Vec<Vec<u8>> + 'static,
    ) {
        self.transport.intercept(Box::new(move |channel, bytes| match channel {
            Channel::Inputs => replace(bytes),
            Channel::Lobby | Channel::Files => vec![bytes],
        }));
    }

    /// How many ticks of the current match are confirmed.
    pub(super) fn confirmed_ticks(&self) -> u32 {
        self.session.current_match.as_ref().map_or(0, |current| current.confirmed.replay.ticks())
    }

    fn tick(&mut self) {
        self.error = self.session.poll().err().map(|error| error.to_string());
        if let Some((online_match, end_reason)) = self.session.take_ended_match() {
            self.played.push(PlayedMatch { online_match, end_reason });
        }
        if let Some(current_match) = &mut self.session.current_match {
            let port = current_match.local_port;
            current_match.tick(|view| random_input(view.world.tick(), port), |_| {});
        }
    }

    /// Describes the player's state, for when a wait fails.
    fn status(&self) -> String {
        let error = &self.error;
        let blocker = self.session.lobby.start_blocker();
        format!("error {error:?}, blocker {blocker:?}, tick {}", self.confirmed_ticks())
    }
}

pub(super) fn empty_cache_folder() -> Rc<TempDir> {
    Rc::new(TempDir::new().unwrap())
}

pub(super) struct TestLobby {
    pub(super) invite: Invite,
    /// The host, and then the guests in the order in which they joined.
    pub(super) players: Vec<Player>,
}

impl TestLobby {
    pub(super) fn with_host_only(settings: &LobbySettings) -> TestLobby {
        // Port 0 lets the system choose a free one.
        let bind = (Ipv4Addr::LOCALHOST, 0).into();
        let public_address = None;
        let (transport, invite) =
            QuicTransport::host(bind, public_address, MAX_SEATS, ENGINE_ID.into()).unwrap();
        let mut host = Player::new(transport, empty_cache_folder(), OnlineSession::new_host);
        host.session.apply_settings(settings).unwrap();
        TestLobby { invite, players: vec![host] }
    }

    /// Seats as many players as the settings need. Each selects a different fighter of their own,
    /// named `Own0`, `Own1` and so on.
    pub(super) fn with_players(settings: &LobbySettings) -> TestLobby {
        let mut lobby = TestLobby::with_host_only(settings);
        for _ in 1..settings.players {
            lobby.join(empty_cache_folder());
        }
        for (index, player) in lobby.players.iter_mut().enumerate() {
            player.select(&compile_fighter(&format!("Own{index}"), &format!("weight = 9{index}")));
        }
        lobby
    }

    /// Adds a guest, and waits until they are admitted or refused.
    pub(super) fn join(&mut self, cache_folder: Rc<TempDir>) -> &mut Player {
        let index = self.players.len();
        self.players.push(Player::guest(self.invite.clone(), ENGINE_ID, cache_folder));
        self.run_until(|players| {
            players[index].session.seat.is_some() || players[index].error.is_some()
        });
        &mut self.players[index]
    }

    /// Ticks every player who is still running, until a condition holds.
    #[track_caller]
    pub(super) fn run_until(&mut self, condition: impl Fn(&[Player]) -> bool) {
        let start = Instant::now();
        while !condition(&self.players) {
            assert!(
                start.elapsed() < TIMEOUT,
                "{:?}",
                Vec::from_iter(self.players.iter().map(Player::status))
            );
            for player in &mut self.players {
                if player.error.is_none() && !player.is_frozen {
                    player.tick();
                }
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    pub(super) fn set_all_ready(&mut self) {
        for player in &mut self.players {
            player.session.set_ready(true);
        }
    }

    /// Plays one more match, and returns how it ended for each player.
    pub(super) fn play_match(&mut self) -> Vec<EndReason> {
        let match_index = self.players[0].played.len();
        self.set_all_ready();
        self.run_until(|players| players.iter().all(|player| player.played.len() > match_index));
        self.players.iter().map(|player| player.played[match_index].end_reason).collect()
    }

    /// Whether every player has the same replay of the last match.
    pub(super) fn replays_agree(&self) -> bool {
        let mut replays = BTreeSet::new();
        for player in &self.players {
            let last_match = &player.played.last().unwrap().online_match;
            replays.insert(last_match.confirmed.replay.to_bytes());
        }
        replays.len() == 1
    }
}
