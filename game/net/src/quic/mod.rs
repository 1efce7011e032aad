//! A [`Link`] over QUIC, in a star. Each guest connects to the host, whose network thread passes
//! their inputs on to one another at once.

#![expect(
    clippy::disallowed_types,
    reason = "this transport is for desktops, where it owns a thread"
)]

mod config;
mod door;
mod line;
mod window;

use std::cell::RefCell;
use std::net::{SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex, mpsc as sync};
use std::thread;
use std::time::Duration;

use line::Lines;
use ring::rand::{SecureRandom, SystemRandom};
use tokio::sync::{mpsc, oneshot};

use super::invite::{Address, Invite, Secret};
use super::link::{Lane, Link, News, Seat};
use crate::error::{Error, Result};

/// News that the game has yet to take. Past it, a peer's streams wait and their inputs are dropped.
const BACKLOG: usize = 1024;
/// For the goodbye to leave this machine.
const PARTING: Duration = Duration::from_millis(60);

pub(super) struct Quic {
    lines: Arc<Lines>,
    news: RefCell<mpsc::Receiver<News>>,
    /// Dropping it stops the thread, which then drops the sender of `stopped`.
    running: Option<oneshot::Sender<()>>,
    stopped: sync::Receiver<()>,
}

impl Quic {
    /// It lets in those who have the invite and the same `engine`, until `seats` are taken.
    pub(super) fn host(
        bind: SocketAddr,
        address: Option<Address>,
        seats: usize,
        engine: String,
    ) -> Result<(Quic, Invite)> {
        let open = || -> Result<_, Box<dyn std::error::Error>> {
            let (socket, (config, fingerprint)) = (UdpSocket::bind(bind)?, config::host()?);
            let (bound, mut secret) = (socket.local_addr()?, Secret::default());
            SystemRandom::new().fill(&mut secret).map_err(|_| "there are no random numbers")?;
            let address = address.map_or_else(|| Address::of(bound), |it| it.or_port(bound.port()));
            let door = door::Door { secret, engine, seats };
            Ok((
                Quic::start(move |lines| door.keep(socket, config, lines))?,
                Invite { address, fingerprint, secret },
            ))
        };
        open().map_err(|error| Error::Connection(format!("cannot host on {bind}: {error}")))
    }

    /// Whether it gets in comes as news.
    pub(super) fn join(invite: Invite, engine: String) -> Result<Quic> {
        let config = config::guest(invite.fingerprint);
        let started = config.and_then(|config| {
            Quic::start(move |lines| door::knock(invite, engine, config, lines))
        });
        started.map_err(|error| Error::Connection(format!("cannot join: {error}")))
    }

    fn start<F: Future>(
        work: impl FnOnce(Arc<Lines>) -> F + Send + 'static,
    ) -> Result<Quic, Box<dyn std::error::Error>> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let ((sender, news), (running, stop)) = (mpsc::channel(BACKLOG), oneshot::channel::<()>());
        let (lines, (alive, stopped)) =
            (Arc::new(Lines { all: Mutex::default(), news: sender }), sync::channel::<()>());
        let shared = lines.clone();
        thread::Builder::new().name("network".into()).spawn(move || {
            runtime.block_on(async {
                tokio::select! { _ = work(shared) => {}, _ = stop => {} }
                tokio::time::sleep(PARTING).await;
            });
            runtime.shutdown_background();
            drop(alive);
        })?;
        Ok(Quic { lines, news: news.into(), running: Some(running), stopped })
    }
}

impl Link for Quic {
    fn send(&self, to: Seat, lane: Lane, bytes: Vec<u8>) {
        self.lines.send(to, lane, bytes);
    }

    fn news(&self) -> Option<News> {
        self.news.borrow_mut().try_recv().ok()
    }

    fn dismiss(&self, seat: Seat, why: &str) {
        self.lines.connection(seat).inspect(|connection| line::hang_up(connection, why));
    }

    fn ping(&self, seat: Seat) -> Option<Duration> {
        self.lines.connection(seat).map(|connection| connection.rtt())
    }
}

impl Drop for Quic {
    fn drop(&mut self) {
        Seat::ALL.into_iter().for_each(|seat| self.dismiss(seat, ""));
        self.running = None;
        _ = self.stopped.recv_timeout(3 * PARTING);
    }
}
