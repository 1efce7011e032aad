//! The open connections, and the framing of what is sent over them.
//!
//! Each reliable channel is one QUIC stream in each direction, on which each message follows its
//! length as a little-endian `u32`. Inputs travel as datagrams whose first byte is a seat label:
//! the recipient on the way to the host, and the original sender on the way from the host. A
//! *seat* is a member's slot in the lobby.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use iroh::endpoint::{Connection, ConnectionError};
use tokio::sync::mpsc;

use crate::text::sanitize;
use crate::transport::{
    Channel, DisconnectReason, MAX_MESSAGE_BYTES, MAX_SEATS, Seat, TransportEvent,
};

/// How many messages may wait to be sent to one peer on one channel.
const SEND_QUEUE_CAPACITY: usize = 4096;
/// Few chunks of files wait at a time, so that few are left to send when a match starts.
const MAX_WAITING_FILE_MESSAGES: usize = 8;
/// QUIC sends from the stream with the higher priority first.
const LOBBY_PRIORITY: i32 = 1;
const FILES_PRIORITY: i32 = 0;

/// The table of connections, which the game and the network task share.
pub(super) struct Peers {
    /// The connection to each seat. A guest has one only at the host's seat, and the host only at
    /// guests' seats.
    by_seat: Mutex<[Option<Peer>; MAX_SEATS]>,
    events: mpsc::Sender<TransportEvent>,
}

/// One connection, with the send queue of each reliable channel.
struct Peer {
    connection: Connection,
    lobby_queue: mpsc::Sender<Vec<u8>>,
    files_queue: mpsc::Sender<Vec<u8>>,
}

impl Peers {
    pub(super) fn new(events: mpsc::Sender<TransportEvent>) -> Peers {
        Peers { by_seat: Mutex::default(), events }
    }

    fn lock(&self) -> MutexGuard<'_, [Option<Peer>; MAX_SEATS]> {
        self.by_seat.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn connection(&self, seat: Seat) -> Option<Connection> {
        self.lock()[seat.index()].as_ref().map(|peer| peer.connection.clone())
    }

    /// Queues an event for the game, and waits if the queue is full.
    pub(super) async fn emit(&self, event: TransportEvent) {
        _ = self.events.send(event).await;
    }

    /// Tells the game that the lobby cannot be opened or joined, and why.
    pub(super) async fn fail(&self, reason: String) {
        self.emit(TransportEvent::Disconnected(Seat::HOST, DisconnectReason::Error(reason))).await;
    }

    /// Sends a message without waiting. A peer whose send queue is full is disconnected.
    pub(super) fn send(&self, to: Seat, channel: Channel, bytes: Vec<u8>) {
        if channel == Channel::Inputs {
            self.send_inputs(to, &bytes);
        } else if let Some(peer) = &self.lock()[to.index()] {
            let queue =
                if channel == Channel::Files { &peer.files_queue } else { &peer.lobby_queue };
            if queue.try_send(bytes).is_err() {
                close(&peer.connection, "the connection is too slow");
            }
        }
    }

    pub(super) fn is_ready_for_files(&self, seat: Seat) -> bool {
        self.lock()[seat.index()].as_ref().is_some_and(|peer| {
            SEND_QUEUE_CAPACITY - peer.files_queue.capacity() < MAX_WAITING_FILE_MESSAGES
        })
    }

    fn send_inputs(&self, to: Seat, bytes: &[u8]) {
        let is_guest = self.connection(Seat::HOST).is_some();
        if is_guest {
            self.send_datagram(Seat::HOST, to, bytes);
        } else {
            self.send_datagram(to, Seat::HOST, bytes);
        }
    }

    fn send_datagram(&self, next_hop: Seat, label: Seat, bytes: &[u8]) {
        let datagram = [&[label.number()], bytes].concat();
        if let Some(connection) = self.connection(next_hop) {
            _ = connection.send_datagram(datagram.into());
        }
    }

    /// Puts a connection in its seat at once. The future that it returns emits `first_event`,
    /// serves the connection until that ends, and then frees the seat.
    pub(super) fn add(
        self: &Arc<Self>,
        seat: Seat,
        connection: Connection,
        first_event: TransportEvent,
    ) -> impl Future<Output = ()> + use<> {
        let (lobby_queue, lobby_messages) = mpsc::channel(SEND_QUEUE_CAPACITY);
        let (files_queue, files_messages) = mpsc::channel(SEND_QUEUE_CAPACITY);
        let peer = Peer { connection: connection.clone(), lobby_queue, files_queue };
        self.lock()[seat.index()] = Some(peer);

        let peers = self.clone();
        async move {
            peers.emit(first_event).await;
            let write_streams = async {
                tokio::join!(
                    write_stream(&connection, lobby_messages, LOBBY_PRIORITY),
                    write_stream(&connection, files_messages, FILES_PRIORITY),
                )
            };
            // The peer opens a stream for each reliable channel, and both are read in the same way.
            let violation = tokio::select! {
                _ = write_streams => None,
                violation = peers.read_stream(seat, &connection) => violation,
                violation = peers.read_stream(seat, &connection) => violation,
                () = peers.read_datagrams(seat, &connection) => None,
            };
            peers.remove(seat, &connection, violation).await;
        }
    }

    /// Closes a connection, reports that to the game, and frees the seat. `violation` says how the
    /// peer broke the protocol, if it did.
    async fn remove(&self, seat: Seat, connection: &Connection, violation: Option<&str>) {
        let reason = match violation {
            Some(violation) => DisconnectReason::Error(violation.into()),
            None => disconnect_reason(connection),
        };
        close(connection, violation.unwrap_or_default());
        // The event is queued before the seat is freed, so that the game never sees a guest join in
        // a seat that is still taken.
        self.emit(TransportEvent::Disconnected(seat, reason)).await;
        self.lock()[seat.index()] = None;
    }

    /// Accepts one stream and emits its messages until it ends. Returns a reason if the peer broke
    /// the protocol.
    async fn read_stream(&self, seat: Seat, connection: &Connection) -> Option<&'static str> {
        let mut stream = connection.accept_uni().await.ok()?;
        loop {
            let mut length_prefix = [0; size_of::<u32>()];
            stream.read_exact(&mut length_prefix).await.ok()?;
            let length = u32::from_le_bytes(length_prefix) as usize;
            if length > MAX_MESSAGE_BYTES {
                return Some("a message was too large");
            }
            let mut message = vec![0; length];
            stream.read_exact(&mut message).await.ok()?;
            self.emit(TransportEvent::Message(seat, message)).await;
        }
    }

    /// Emits or forwards each datagram from a peer, until the connection ends.
    async fn read_datagrams(&self, seat: Seat, connection: &Connection) {
        while let Ok(datagram) = connection.read_datagram().await {
            let Some((&label, bytes)) = datagram.split_first() else { continue };
            let Ok(label) = Seat::try_from(label) else { continue };
            if seat == Seat::HOST {
                // This player is a guest, and the label is the sender.
                self.emit_inputs(label, bytes);
            } else if label == Seat::HOST {
                self.emit_inputs(seat, bytes);
            } else {
                // The inputs are for another guest, so the host forwards them.
                self.send_datagram(label, seat, bytes);
            }
        }
    }

    /// Queues inputs for the game, or drops them if the queue is full.
    fn emit_inputs(&self, from: Seat, bytes: &[u8]) {
        _ = self.events.try_send(TransportEvent::Inputs(from, bytes.into()));
    }
}

/// Opens a stream and writes each queued message to it. It returns only if the stream fails or the
/// queue is dropped.
async fn write_stream(
    connection: &Connection,
    mut messages: mpsc::Receiver<Vec<u8>>,
    priority: i32,
) -> Option<()> {
    let mut stream = connection.open_uni().await.ok()?;
    stream.set_priority(priority).ok()?;
    loop {
        let message = messages.recv().await?;
        let length_prefix = (message.len() as u32).to_le_bytes();
        let framed = [&length_prefix[..], &message].concat();
        stream.write_all(&framed).await.ok()?;
    }
}

/// Closes a connection. An empty reason tells the peer that this player has simply quit.
pub(super) fn close(connection: &Connection, reason: &str) {
    // Peers read only the reason, so the error code is always the same.
    const ERROR_CODE: u8 = 0;
    connection.close(ERROR_CODE.into(), reason.as_bytes());
}

/// Works out why a connection has failed. One that neither end has closed counts as lost.
pub(super) fn disconnect_reason(connection: &Connection) -> DisconnectReason {
    match connection.close_reason() {
        Some(ConnectionError::ApplicationClosed(frame)) if !frame.reason.is_empty() => {
            DisconnectReason::Error(sanitize(&String::from_utf8_lossy(&frame.reason)))
        }
        Some(ConnectionError::ApplicationClosed(_) | ConnectionError::LocallyClosed) => {
            DisconnectReason::Quit
        }
        _ => DisconnectReason::Lost,
    }
}
