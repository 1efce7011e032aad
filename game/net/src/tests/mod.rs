//! Whole lobbies in one process, over QUIC on the loopback address. A player can be made to lie.

mod door;
mod matches;
mod parcels;
mod sync;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use passframe_runtime::{Button, Input};
use passframe_session::load::{LIBRARY, LoadedMoveset};
use passframe_session::{Fighter, MatchOptions, StageEntry};
use tempfile::TempDir;

use super::link::{Lane, Link, News};
use super::message::Message;
use super::quic::Quic;
use super::*;

/// Far longer than anything takes, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(120);

/// It gives what is sent in the place of some bytes.
type Lie = Box<dyn FnMut(Lane, Vec<u8>) -> Vec<Vec<u8>>>;

struct Liar {
    link: Quic,
    lie: RefCell<Option<Lie>>,
    /// Bytes of files that it has sent.
    sent: Cell<usize>,
}

impl Link for Liar {
    fn send(&self, to: Seat, lane: Lane, bytes: Vec<u8>) {
        self.sent.update(|sent| sent + bytes.len() * usize::from(lane == Lane::Files));
        match &mut *self.lie.borrow_mut() {
            Some(lie) => lie(lane, bytes).into_iter().for_each(|it| self.link.send(to, lane, it)),
            None => self.link.send(to, lane, bytes),
        }
    }

    fn news(&self) -> Option<News> {
        self.link.news()
    }

    fn dismiss(&self, seat: Seat, why: &str) {
        self.link.dismiss(seat, why);
    }

    fn ping(&self, seat: Seat) -> Option<Duration> {
        self.link.ping(seat)
    }
}

struct Player {
    session: OnlineSession,
    link: Rc<Liar>,
    cache: Rc<TempDir>,
    /// What ended the lobby for them.
    failure: Option<String>,
    played: Vec<(OnlineMatch, EndReason)>,
    is_frozen: bool,
}

struct Party {
    invite: Invite,
    players: Vec<Player>,
}

fn fighter(title: &str, members: &str) -> Fighter {
    let mut moveset = passframe_compiler::Moveset::new();
    moveset.add("a.moves", format!("entity {title}: Fighter {{\n{members}\n}}"));
    let package = Arc::new(passframe_compiler::compile(&moveset, &LIBRARY).into_package().unwrap());
    Fighter::list_main(LoadedMoveset { name: title.into(), package, warnings: 0, path: None })
        .unwrap()
        .remove(0)
}

/// It changes every few ticks, so that guesses are often wrong.
fn mash(tick: u32, port: usize) -> Input {
    let mut random = fastrand::Rng::with_seed(u64::from(tick / 7) * 4 + port as u64);
    Input::holding(Button::ALL.iter().copied().filter(|_| random.u8(..5) == 0))
}

fn terms(players: u8, ticks: u32) -> LobbySettings {
    let stages = vec![StageEntry::bundled("islet").unwrap()];
    LobbySettings {
        stages,
        rules: MatchOptions::default(),
        fair_play: None,
        players,
        tick_limit: ticks,
    }
}

impl Player {
    fn new(link: Quic, is_host: bool, cache: Rc<TempDir>) -> Player {
        let link = Rc::new(Liar { link, lie: RefCell::default(), sent: Cell::default() });
        let mut session = OnlineSession::over(
            link.clone(),
            is_host,
            AssetCache::new(passframe_platform::DISK, cache.path().into()),
        );
        session.selection.is_cpu = true;
        Player { session, link, cache, failure: None, played: Vec::new(), is_frozen: false }
    }

    fn pick(&mut self, fighter: &Fighter) -> &mut Player {
        self.session.selection.fighter = Some(self.session.register_fighter(fighter).unwrap());
        self
    }

    /// `change` may alter each message on the reliable lanes.
    fn lie(&mut self, mut change: impl FnMut(&mut Message) + 'static) {
        *self.link.lie.borrow_mut() = Some(Box::new(move |lane, bytes| {
            if lane == Lane::Inputs {
                return vec![bytes];
            }
            let mut message = postcard::from_bytes(&bytes).unwrap();
            change(&mut message);
            vec![postcard::to_allocvec(&message).unwrap()]
        }));
    }

    fn tick(&mut self) {
        self.failure = self.session.poll().err().map(|failure| failure.to_string());
        self.played.extend(self.session.take_ended_match());
        if let Some(fight) = &mut self.session.current_match {
            let port = fight.local_port;
            fight.tick(|now| mash(now.world.tick(), port), |_| {});
        }
    }

    fn sure_tick(&self) -> u32 {
        self.session.current_match.as_ref().map_or(0, |fight| fight.confirmed.replay.ticks())
    }
}

impl Party {
    fn host(terms: &LobbySettings) -> Party {
        let (link, invite) =
            Quic::host(([127, 0, 0, 1], 0).into(), None, 4, "ours".into()).unwrap();
        let mut host = Player::new(link, true, TempDir::new().unwrap().into());
        host.session.apply_settings(terms).unwrap();
        Party { invite, players: vec![host] }
    }

    /// Each has a fighter of their own, and all are in their seats.
    fn of(terms: &LobbySettings) -> Party {
        let mut party = Party::host(terms);
        (1..terms.players).for_each(|_| _ = party.join(TempDir::new().unwrap().into()));
        for (number, player) in party.players.iter_mut().enumerate() {
            player.pick(&fighter(&format!("Own{number}"), &format!("weight = 9{number}")));
        }
        party
    }

    fn join(&mut self, cache: Rc<TempDir>) -> &mut Player {
        let link = Quic::join(self.invite.clone(), "ours".into()).unwrap();
        self.players.push(Player::new(link, false, cache));
        let last = self.players.len() - 1;
        self.until(|all| all[last].session.seat.is_some() || all[last].failure.is_some());
        &mut self.players[last]
    }

    #[track_caller]
    fn until(&mut self, is_there: impl Fn(&[Player]) -> bool) {
        let start = Instant::now();
        while !is_there(&self.players) {
            let state = |it: &Player| {
                (it.failure.clone(), it.session.lobby.start_blocker(), it.sure_tick())
            };
            assert!(
                start.elapsed() < PATIENCE,
                "{:?}",
                Vec::from_iter(self.players.iter().map(state))
            );
            self.players
                .iter_mut()
                .filter(|it| it.failure.is_none() && !it.is_frozen)
                .for_each(Player::tick);
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn ready(&mut self) {
        self.players.iter_mut().for_each(|player| player.session.set_ready(true));
    }

    /// Plays one more match, and gives how it ended for each.
    fn play(&mut self) -> Vec<EndReason> {
        let before = self.players[0].played.len();
        self.ready();
        self.until(|all| all.iter().all(|player| player.played.len() > before));
        self.players.iter().map(|player| player.played[before].1).collect()
    }

    /// Of the last match.
    fn replays_agree(&self) -> bool {
        let replays =
            self.players.iter().map(|it| it.played.last().unwrap().0.confirmed.replay.to_bytes());
        replays.collect::<std::collections::BTreeSet<_>>().len() == 1
    }
}
