//! A [`Transport`] over iroh, which is QUIC with hole punching and relays. iroh sends each packet by
//! the best path that it has found, and changes path without breaking the connection.
//!
//! The topology is a star. Each guest connects only to the host, whose network task forwards inputs
//! between the guests without waiting for the game's next tick.
//!
//! `host` and `guest` open an endpoint, `handshake` admits a guest, and `peers` serves the open
//! connections. `config` has iroh's settings, and `congestion` keeps packet loss from holding inputs
//! back. `system` has what differs between a desktop and a web page.

mod config;
mod congestion;
mod guest;
mod handshake;
mod host;
mod peers;
#[cfg_attr(target_family = "wasm", path = "page.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop.rs")]
mod system;

use std::cell::RefCell;
use std::sync::Arc;

use peers::Peers;
use system::NetworkTask;
use tokio::sync::{Notify, mpsc, oneshot};

use super::{Channel, HostOptions, Invite, Link, Seat, Transport, TransportEvent};
use crate::error::{Error, Result};

/// How many events may wait for the game. While the queue is full, peers' streams are not read and
/// their inputs are dropped.
const EVENT_QUEUE_CAPACITY: usize = 1024;

/// The game's end of the transport. The connections are served by a network task.
pub(crate) struct P2pTransport {
    peers: Arc<Peers>,
    events: RefCell<mpsc::Receiver<TransportEvent>>,
    /// Asks a host's network task for a new secret.
    renewal: Arc<Notify>,
    /// Dropping this sender stops the network task. It comes first, so that it is dropped before the
    /// task is waited for.
    _stop_sender: oneshot::Sender<()>,
    _task: NetworkTask,
}

/// The network task's end of the transport.
struct TaskContext {
    peers: Arc<Peers>,
    renewal: Arc<Notify>,
    /// Completes when the game has dropped the transport.
    stopped: oneshot::Receiver<()>,
}

impl P2pTransport {
    /// Starts listening for the guests who have the invite and the same `engine_id`. The outcome
    /// arrives later, as [`TransportEvent::Invite`] or [`TransportEvent::Disconnected`].
    pub(crate) fn host(options: HostOptions, engine_id: String) -> Result<P2pTransport> {
        P2pTransport::spawn(move |context| host::run(options, engine_id, context))
    }

    /// Starts connecting to a host. The outcome arrives later, as [`TransportEvent::Admitted`] or
    /// [`TransportEvent::Disconnected`].
    pub(crate) fn join(invite: Invite, engine_id: String) -> Result<P2pTransport> {
        P2pTransport::spawn(move |context| guest::run(invite, engine_id, context))
    }

    fn spawn<F: Future<Output = ()> + 'static>(
        run: impl FnOnce(TaskContext) -> F + Send + 'static,
    ) -> Result<P2pTransport> {
        let (event_sender, event_receiver) = mpsc::channel(EVENT_QUEUE_CAPACITY);
        let (stop_sender, stopped) = oneshot::channel();
        let peers = Arc::new(Peers::new(event_sender));
        let renewal = Arc::new(Notify::new());
        let context = TaskContext { peers: peers.clone(), renewal: renewal.clone(), stopped };
        let task = NetworkTask::spawn(move || run(context))
            .map_err(|error| Error::Connection(format!("the network cannot start: {error}")))?;
        Ok(P2pTransport {
            peers,
            events: RefCell::new(event_receiver),
            renewal,
            _stop_sender: stop_sender,
            _task: task,
        })
    }
}

impl Transport for P2pTransport {
    fn send(&self, to: Seat, channel: Channel, bytes: Vec<u8>) {
        self.peers.send(to, channel, bytes);
    }

    fn is_ready_for_files(&self, seat: Seat) -> bool {
        self.peers.is_ready_for_files(seat)
    }

    fn poll_event(&self) -> Option<TransportEvent> {
        self.events.borrow_mut().try_recv().ok()
    }

    fn disconnect(&self, seat: Seat, reason: &str) {
        if let Some(connection) = self.peers.connection(seat) {
            peers::close(&connection, reason);
        }
    }

    fn link(&self, seat: Seat) -> Option<Link> {
        let connection = self.peers.connection(seat)?;
        let paths = connection.paths();
        let path = paths.iter().find(|path| path.is_selected())?;
        Some(Link::new(path.rtt(), path.is_relay()))
    }

    fn renew_invite(&self) {
        self.renewal.notify_one();
    }
}
