//! The handshake that admits a guest to a lobby.
//!
//! The guest opens a two-way stream and sends its hello: the invite's secret, followed by its
//! engine ID. The host replies with one byte, the guest's seat, or closes the connection with a
//! reason. This exchange must never change, so that any two versions can tell their players why
//! they are incompatible.
//!
//! An *engine ID* describes a build of the game, and a *seat* is a member's slot in the lobby.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use iroh::endpoint::{Connection, Incoming, SendStream};
use n0_future::task::spawn;
use n0_future::time::timeout;
use tokio::sync::OwnedSemaphorePermit;

use super::peers::{Peers, close, disconnect_reason};
use crate::digest::Digest;
use crate::text::sanitize;
use crate::transport::invite::Secret;
use crate::transport::{DisconnectReason, Seat, TransportEvent};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_HELLO_BYTES: usize = 256;

/// The host's side of the handshake, with what it requires of a guest.
pub(super) struct Admission {
    /// Digests are compared, so that the time that it takes reveals nothing about the secret.
    secret_digest: Mutex<Digest>,
    engine_id: String,
}

impl Admission {
    pub(super) fn new(secret: Secret, engine_id: String) -> Admission {
        Admission { secret_digest: Mutex::new(Digest::of(&secret)), engine_id }
    }

    /// Replaces the secret. The guests who have joined stay.
    pub(super) fn set_secret(&self, secret: Secret) {
        *self.secret_digest.lock().unwrap_or_else(PoisonError::into_inner) = Digest::of(&secret);
    }

    /// Checks one guest, gives it a free seat, and serves its connection until that ends.
    pub(super) async fn admit_guest(
        self: Arc<Self>,
        incoming: Incoming,
        permit: OwnedSemaphorePermit,
        peers: Arc<Peers>,
    ) {
        let outcome = timeout(HANDSHAKE_TIMEOUT, self.receive_hello(incoming)).await;
        drop(permit);
        let Ok(Some((connection, mut reply_stream))) = outcome else { return };

        // Nothing awaits between finding the seat and taking it, so no other guest can get it too.
        let Some(seat) = Seat::guests().find(|&seat| peers.connection(seat).is_none()) else {
            close(&connection, "the lobby is full");
            return;
        };
        let serving = peers.add(seat, connection, TransportEvent::GuestJoined(seat));
        spawn(async move { reply_stream.write_all(&[seat.number()]).await });
        serving.await;
    }

    /// Reads a guest's hello. If it is acceptable, returns the connection and the stream on which
    /// to reply.
    async fn receive_hello(&self, incoming: Incoming) -> Option<(Connection, SendStream)> {
        let connection = incoming.await.ok()?;
        let (reply_stream, mut hello_stream) = connection.accept_bi().await.ok()?;
        let hello = hello_stream.read_to_end(MAX_HELLO_BYTES).await.ok()?;
        let (secret, engine_id) = hello.split_at_checked(size_of::<Secret>())?;
        if let Err(reason) = self.check_hello(secret, engine_id) {
            close(&connection, &reason);
            return None;
        }
        Some((connection, reply_stream))
    }

    /// Checks the two parts of a hello. The error tells the guest why it is refused.
    fn check_hello(&self, secret: &[u8], engine_id: &[u8]) -> Result<(), String> {
        let expected = *self.secret_digest.lock().unwrap_or_else(PoisonError::into_inner);
        if Digest::of(secret) != expected {
            return Err("the invite's secret is wrong; ask the host to send it again".into());
        }
        if engine_id != self.engine_id.as_bytes() {
            let host_id = &self.engine_id;
            let guest_id = sanitize(&String::from_utf8_lossy(engine_id));
            return Err(format!(
                "the host has {host_id}, and you have {guest_id}; both need the same version"
            ));
        }
        Ok(())
    }
}

/// Runs a guest's side of the handshake.
pub(super) async fn request_seat(
    connection: &Connection,
    secret: &Secret,
    engine_id: &str,
) -> Result<Seat, DisconnectReason> {
    let reply = timeout(HANDSHAKE_TIMEOUT, send_hello(connection, secret, engine_id)).await;
    reply.ok().flatten().ok_or_else(|| disconnect_reason(connection))
}

/// Sends the hello, and returns the seat in the host's reply if a guest may have that seat.
async fn send_hello(connection: &Connection, secret: &Secret, engine_id: &str) -> Option<Seat> {
    let (mut hello_stream, mut reply_stream) = connection.open_bi().await.ok()?;
    let hello = [secret, engine_id.as_bytes()].concat();
    hello_stream.write_all(&hello).await.ok()?;
    hello_stream.finish().ok()?;
    let mut reply = [0];
    reply_stream.read_exact(&mut reply).await.ok()?;
    Seat::try_from(reply[0]).ok().filter(|&seat| seat != Seat::HOST)
}
