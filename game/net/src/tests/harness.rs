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
use crate::lobby::{EndedMatch, LobbySettings, MAX_PLAYERS, OnlineSession};
use crate::rollback::EndReason;
use crate::transport::{
    Channel, HostOptions, Invite, Link, P2pTransport, RelayChoice, Seat, Transport, TransportEvent,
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
    let seed = u64::from(tick / TICKS_PER_INPUT) * MAX_PLAYERS as u64 + port as u64;
    let mut random = fastrand::Rng::with_seed(seed);
    Input::holding(Button::ALL.iter().copied().filter(|_| random.u8(..5) == 0))
}

pub(super) fn seat(number: u8) -> Seat {
    Seat::try_from(number).unwrap()
}

/// Makes the settings of a lobby for exactly `players`, which stops each match at `tick_limit`.
pub(super) fn settings(players: u8, tick_limit: u32) -> LobbySettings {
    LobbySettings { exact_players: Some(players), ..open_settings(tick_limit) }
}

/// Makes the settings of a lobby for any number of players.
pub(super) fn open_settings(tick_limit: u32) -> LobbySettings {
    LobbySettings {
        rules: MatchOptions::default(),
        fair_play: None,
        exact_players: None,
        is_stage_locked: false,
        tick_limit,
    }
}

/// Takes an outgoing message, and returns the messages to send in its place.
type Interceptor = Box<dyn FnMut(Channel, Vec<u8>) -> Vec<Vec<u8>>>;

/// A real transport whose outgoing messages can be intercepted.
pub(super) struct TestTransport {
    inner: P2pTransport,
    interceptor: RefCell<Option<Interceptor>>,
    /// How many bytes have been sent on the channel for files.
    pub(super) file_bytes_sent: Cell<usize>,
}

impl TestTransport {
    fn new(inner: P2pTransport) -> Rc<TestTransport> {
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

    fn is_ready_for_files(&self, seat: Seat) -> bool {
        self.inner.is_ready_for_files(seat)
    }

    fn link(&self, seat: Seat) -> Option<Link> {
        self.inner.link(seat)
    }

    fn renew_invite(&self) {
        self.inner.renew_invite();
    }
}

/// A match that has been played or watched.
pub(super) struct PlayedMatch {
    pub(super) ended: EndedMatch,
}

impl PlayedMatch {
    pub(super) fn setup(&self) -> &MatchSetup {
        &self.ended.confirmed.replay.setup
    }

    pub(super) fn has_pressed_anything(&self, port: usize) -> bool {
        let replay = &self.ended.confirmed.replay;
        (0..replay.ticks()).any(|tick| replay.inputs_after(tick)[port] != Input::default())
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
        transport: P2pTransport,
        cache_folder: Rc<TempDir>,
        new_session: fn(Rc<dyn Transport>, AssetCache) -> OnlineSession,
    ) -> Player {
        let transport = TestTransport::new(transport);
        let cache = AssetCache::new(DISK, cache_folder.path().into());
        Player {
            session: new_session(transport.clone(), cache),
            transport,
            cache_folder,
            error: None,
            played: Vec::new(),
            is_frozen: false,
        }
    }

    /// Makes a guest who has started to connect.
    pub(super) fn guest(invite: Invite, engine_id: &str, cache_folder: Rc<TempDir>) -> Player {
        let transport = P2pTransport::join(invite, engine_id.into()).unwrap();
        Player::new(transport, cache_folder, OnlineSession::new_guest)
    }

    pub(super) fn select(&mut self, fighter: &Fighter) -> FighterRef {
        let fighter_ref = self.session.register_fighter(fighter).unwrap();
        self.session.selection.players[0].fighter = Some(fighter_ref.clone());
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
        self.played.extend(self.session.take_ended_match().map(|ended| PlayedMatch { ended }));
        if let Some(current_match) = &mut self.session.current_match {
            current_match.tick(|port, view| random_input(view.world.tick(), port), |_| {});
        }
        if let Some(spectated) = &mut self.session.spectated_match {
            spectated.tick(|_| {});
        }
    }

    /// Whether the host has sent back this player's latest choices.
    fn is_settled(&self) -> bool {
        let member = self.session.seat.and_then(|seat| self.session.lobby.member(seat));
        member.is_some_and(|member| member.selection.players == self.session.selection.players)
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
    /// The host, and then the guests in the order in which they joined.
    pub(super) players: Vec<Player>,
}

impl TestLobby {
    pub(super) fn with_host_only(settings: &LobbySettings) -> TestLobby {
        TestLobby::with_relay(settings, RelayChoice::None)
    }

    pub(super) fn with_relay(settings: &LobbySettings, relay: RelayChoice) -> TestLobby {
        // Port 0 lets the system choose a free one.
        let options =
            HostOptions { bind: (Ipv4Addr::LOCALHOST, 0).into(), public_address: None, relay };
        let transport = P2pTransport::host(options, ENGINE_ID.into()).unwrap();
        let mut host = Player::new(transport, empty_cache_folder(), OnlineSession::new_host);
        host.session.apply_settings(settings);
        host.session.pick_stages(&[StageEntry::bundled("islet").unwrap()]).unwrap();
        let mut lobby = TestLobby { players: vec![host] };
        lobby.run_until(|players| players[0].session.invite.is_some());
        lobby
    }

    /// Seats as many players as the settings need, each with a fighter of their own.
    pub(super) fn with_players(settings: &LobbySettings) -> TestLobby {
        let mut lobby = TestLobby::with_host_only(settings);
        lobby.seat_guests(settings.exact_players.unwrap() - 1);
        lobby
    }

    pub(super) fn invite(&self) -> Invite {
        self.players[0].session.invite.clone().unwrap()
    }

    pub(super) fn seat_guests(&mut self, count: u8) {
        for _ in 0..count {
            self.join(empty_cache_folder());
        }
        self.select_own_fighters();
    }

    /// Has everyone who plays select a different fighter, named `Own0`, `Own1` and so on.
    pub(super) fn select_own_fighters(&mut self) {
        for (index, player) in self.players.iter_mut().enumerate() {
            if !player.session.selection.players.is_empty() {
                player.select(&compile_fighter(
                    &format!("Own{index}"),
                    &format!("weight = 9{index}"),
                ));
            }
        }
    }

    /// Adds a guest, and waits until they are a member or have been refused.
    pub(super) fn join(&mut self, cache_folder: Rc<TempDir>) -> &mut Player {
        self.add(Player::guest(self.invite(), ENGINE_ID, cache_folder))
    }

    pub(super) fn join_as_spectator(&mut self) -> &mut Player {
        let mut spectator = Player::guest(self.invite(), ENGINE_ID, empty_cache_folder());
        spectator.session.selection.players.clear();
        self.add(spectator)
    }

    pub(super) fn add(&mut self, guest: Player) -> &mut Player {
        let index = self.players.len();
        self.players.push(guest);
        self.run_until(|players| players[index].is_settled() || players[index].error.is_some());
        &mut self.players[index]
    }

    /// Tries to join, and returns the reason that the guest is given for failing.
    pub(super) fn refusal(&mut self, invite: Invite) -> String {
        self.add(Player::guest(invite, ENGINE_ID, empty_cache_folder()));
        self.players.pop().unwrap().error.unwrap()
    }

    /// Waits until everyone has the same state of the lobby, with their own choices in it.
    pub(super) fn settle(&mut self) {
        self.run_until(|players| {
            players.iter().all(|player| {
                let session = &player.session;
                let member = session.seat.and_then(|seat| session.lobby.member(seat));
                let mut sent = session.selection.clone();
                sent.sanitize();
                member.is_some_and(|member| member.selection == sent)
                    && session.lobby == players[0].session.lobby
            })
        });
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
        self.players.iter().map(|player| player.played[match_index].ended.reason).collect()
    }

    /// Whether every player has the same replay of the last match.
    pub(super) fn replays_agree(&self) -> bool {
        let mut replays = BTreeSet::new();
        for player in &self.players {
            let last_match = &player.played.last().unwrap().ended;
            replays.insert(last_match.confirmed.replay.to_bytes());
        }
        replays.len() == 1
    }
}
