//! A [`Transport`] over QUIC, in a star topology. Each guest connects only to the host, whose
//! network thread relays inputs between the guests without waiting for the game's next tick.
//!
//! `handshake` admits a guest, `peers` serves the open connections, `config` has the QUIC and TLS
//! settings, and `congestion` keeps packet loss from holding inputs back.

#![expect(
    clippy::disallowed_types,
    reason = "this transport is for desktops, where it owns a thread"
)]

mod config;
mod congestion;
mod handshake;
mod peers;

use std::cell::RefCell;
use std::net::{SocketAddr, UdpSocket};
use std::sync::{Arc, mpsc as blocking_mpsc};
use std::thread;
use std::time::Duration;

use handshake::Handshake;
use peers::Peers;
use ring::rand::{SecureRandom, SystemRandom};
use tokio::sync::{mpsc, oneshot};

use super::invite::Secret;
use super::{Address, Channel, Invite, Seat, Transport, TransportEvent};
use crate::error::{Error, Result};

/// How many events may wait for the game. While the queue is full, peers' streams are not read and
/// their inputs are dropped.
const EVENT_QUEUE_CAPACITY: usize = 1024;
/// How long the network thread keeps running after it is stopped, so that the packets that close
/// its connections can leave this machine.
const LINGER: Duration = Duration::from_millis(60);

type BoxedError = Box<dyn std::error::Error>;

/// The game's end of the transport. The connections are served by a network thread.
pub(crate) struct QuicTransport {
    peers: Arc<Peers>,
    events: RefCell<mpsc::Receiver<TransportEvent>>,
    /// Dropping this sender stops the network thread.
    stop_sender: Option<oneshot::Sender<()>>,
    /// The network thread drops this channel's sender as it exits.
    exit_receiver: blocking_mpsc::Receiver<()>,
}

impl QuicTransport {
    /// Listens on `bind`, and admits the guests who have the invite and the same `engine_id` until
    /// `seat_count` seats are taken. The invite leads to `public_address`, or else to this
    /// machine's address on its own network.
    pub(crate) fn host(
        bind: SocketAddr,
        public_address: Option<Address>,
        seat_count: usize,
        engine_id: String,
    ) -> Result<(QuicTransport, Invite)> {
        QuicTransport::listen(bind, public_address, seat_count, engine_id)
            .map_err(|error| Error::Connection(format!("cannot host on {bind}: {error}")))
    }

    /// Starts connecting to a host. The outcome arrives later, as [`TransportEvent::Admitted`] or
    /// [`TransportEvent::Disconnected`].
    pub(crate) fn join(invite: Invite, engine_id: String) -> Result<QuicTransport> {
        QuicTransport::connect(invite, engine_id)
            .map_err(|error| Error::Connection(format!("cannot join: {error}")))
    }

    fn listen(
        bind: SocketAddr,
        public_address: Option<Address>,
        seat_count: usize,
        engine_id: String,
    ) -> Result<(QuicTransport, Invite), BoxedError> {
        let socket = UdpSocket::bind(bind)?;
        let (config, fingerprint) = config::server_config()?;
        let local_address = socket.local_addr()?;
        let mut secret = Secret::default();
        SystemRandom::new().fill(&mut secret).map_err(|_| "there are no random numbers")?;
        let address = match public_address {
            Some(address) => address.with_default_port(local_address.port()),
            None => Address::of_local_socket(local_address),
        };
        let handshake = Handshake { secret, engine_id, seat_count };
        let transport =
            QuicTransport::spawn(move |peers| handshake.accept_guests(socket, config, peers))?;
        Ok((transport, Invite { address, fingerprint, secret }))
    }

    fn connect(invite: Invite, engine_id: String) -> Result<QuicTransport, BoxedError> {
        let config = config::client_config(invite.fingerprint)?;
        QuicTransport::spawn(move |peers| handshake::join_host(invite, engine_id, config, peers))
    }

    /// Starts the network thread, which runs `task` until that ends or the transport is dropped.
    ///
    /// The thread's runtime has no other threads, so its tasks interleave only where they await.
    fn spawn<F: Future>(
        task: impl FnOnce(Arc<Peers>) -> F + Send + 'static,
    ) -> Result<QuicTransport, BoxedError> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (event_sender, event_receiver) = mpsc::channel(EVENT_QUEUE_CAPACITY);
        let (stop_sender, stop_receiver) = oneshot::channel::<()>();
        let (exit_sender, exit_receiver) = blocking_mpsc::channel::<()>();
        let peers = Arc::new(Peers::new(event_sender));
        let thread_peers = peers.clone();
        thread::Builder::new().name("network".into()).spawn(move || {
            runtime.block_on(async {
                tokio::select! {
                    _ = task(thread_peers) => {}
                    _ = stop_receiver => {}
                }
                tokio::time::sleep(LINGER).await;
            });
            runtime.shutdown_background();
            drop(exit_sender);
        })?;
        Ok(QuicTransport {
            peers,
            events: RefCell::new(event_receiver),
            stop_sender: Some(stop_sender),
            exit_receiver,
        })
    }
}

impl Transport for QuicTransport {
    fn send(&self, to: Seat, channel: Channel, bytes: Vec<u8>) {
        self.peers.send(to, channel, bytes);
    }

    fn poll_event(&self) -> Option<TransportEvent> {
        self.events.borrow_mut().try_recv().ok()
    }

    fn disconnect(&self, seat: Seat, reason: &str) {
        if let Some(connection) = self.peers.connection(seat) {
            peers::close(&connection, reason);
        }
    }

    fn round_trip_time(&self, seat: Seat) -> Option<Duration> {
        self.peers.connection(seat).map(|connection| connection.rtt())
    }
}

impl Drop for QuicTransport {
    fn drop(&mut self) {
        for seat in Seat::ALL {
            // An empty reason tells the peer that this player has simply quit.
            self.disconnect(seat, "");
        }
        self.stop_sender = None;
        // The process may be about to exit, so give the thread a bounded time to finish lingering.
        _ = self.exit_receiver.recv_timeout(3 * LINGER);
    }
}
