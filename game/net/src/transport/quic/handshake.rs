//! The handshake that admits a guest to a lobby.
//!
//! The guest opens a two-way stream and sends its hello: the invite's secret, followed by its
//! engine ID. The host replies with one byte, the guest's seat, or closes the connection with a
//! reason. This exchange must never change, so that any two versions can tell their players why
//! they are incompatible.
//!
//! An *engine ID* describes a build of the game, and a *seat* is a player's slot in the lobby.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use quinn::{
    ClientConfig, Connection, ConnectionError, Endpoint, EndpointConfig, Incoming, SendStream,
    ServerConfig, TokioRuntime,
};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::BoxedError;
use super::config::SERVER_NAME;
use super::peers::{Peers, close, disconnect_reason};
use crate::digest::Digest;
use crate::text::sanitize;
use crate::transport::invite::Secret;
use crate::transport::{Address, DisconnectReason, Invite, Seat, TransportEvent};

const MAX_CONCURRENT_HANDSHAKES: usize = 32;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_HELLO_BYTES: usize = 256;

/// The host's side of the handshake, with what it requires of a guest.
pub(super) struct Handshake {
    pub(super) secret: Secret,
    pub(super) engine_id: String,
    /// How many seats the lobby has, including the host's.
    pub(super) seat_count: usize,
}

impl Handshake {
    /// Accepts connections for as long as the lobby is open, and serves each in a task of its own.
    pub(super) async fn accept_guests(
        self,
        socket: UdpSocket,
        config: ServerConfig,
        peers: Arc<Peers>,
    ) {
        let runtime = Arc::new(TokioRuntime);
        let endpoint = match Endpoint::new(EndpointConfig::default(), Some(config), socket, runtime)
        {
            Ok(endpoint) => endpoint,
            Err(error) => {
                let reason = DisconnectReason::Error(format!("cannot host: {error}"));
                peers.emit(TransportEvent::Disconnected(Seat::HOST, reason)).await;
                return;
            }
        };
        let handshake = Arc::new(self);
        let permits = Arc::new(Semaphore::new(MAX_CONCURRENT_HANDSHAKES));
        while let Some(incoming) = endpoint.accept().await {
            if !incoming.remote_address_validated() {
                // A sender with a spoofed address cannot answer a retry, and so takes no permit.
                _ = incoming.retry();
            } else if let Ok(permit) = permits.clone().try_acquire_owned() {
                tokio::spawn(handshake.clone().admit_guest(incoming, permit, peers.clone()));
            }
        }
    }

    /// Checks one guest, gives it a free seat, and serves its connection until that ends.
    async fn admit_guest(
        self: Arc<Self>,
        incoming: Incoming,
        permit: OwnedSemaphorePermit,
        peers: Arc<Peers>,
    ) {
        let outcome = timeout(HANDSHAKE_TIMEOUT, self.receive_hello(incoming)).await;
        drop(permit);
        let Ok(Some((connection, mut reply_stream))) = outcome else { return };

        // Nothing awaits between finding the seat and taking it, so no other guest can get it too.
        // The first seat is the host's.
        let guest_seats = &Seat::ALL[1..self.seat_count];
        let Some(&seat) = guest_seats.iter().find(|&&seat| peers.connection(seat).is_none()) else {
            close(&connection, "the lobby is full");
            return;
        };
        let serving = peers.add(seat, connection, TransportEvent::GuestJoined(seat));
        tokio::spawn(async move { reply_stream.write_all(&[seat.number()]).await });
        serving.await;
    }

    /// Reads a guest's hello. If it is acceptable, returns the connection and the stream on which
    /// to reply.
    async fn receive_hello(&self, incoming: Incoming) -> Option<(Connection, SendStream)> {
        let connection = incoming.await.ok()?;
        let (reply_stream, mut hello_stream) = connection.accept_bi().await.ok()?;
        let hello = hello_stream.read_to_end(MAX_HELLO_BYTES).await.ok()?;
        let (secret, engine_id) = hello.split_at_checked(self.secret.len())?;
        if let Err(reason) = self.check_hello(secret, engine_id) {
            close(&connection, &reason);
            return None;
        }
        Some((connection, reply_stream))
    }

    /// Checks the two parts of a hello. The error tells the guest why it is refused.
    fn check_hello(&self, secret: &[u8], engine_id: &[u8]) -> Result<(), String> {
        // Digests are compared, so that the time that it takes reveals nothing about the secret.
        if Digest::of(secret) != Digest::of(&self.secret) {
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

/// Runs a guest's side of the handshake, and then serves the connection until that ends.
pub(super) async fn join_host(
    invite: Invite,
    engine_id: String,
    config: ClientConfig,
    peers: Arc<Peers>,
) {
    match request_seat(&invite, &engine_id, config).await {
        Ok((connection, seat)) => {
            peers.add(Seat::HOST, connection, TransportEvent::Admitted(seat)).await;
        }
        Err(reason) => peers.emit(TransportEvent::Disconnected(Seat::HOST, reason)).await,
    }
}

async fn request_seat(
    invite: &Invite,
    engine_id: &str,
    config: ClientConfig,
) -> Result<(Connection, Seat), DisconnectReason> {
    let connection = connect(&invite.address, config)
        .await
        .map_err(|error| DisconnectReason::Error(explain_failure(&invite.address, &error)))?;
    let reply = timeout(HANDSHAKE_TIMEOUT, send_hello(&connection, &invite.secret, engine_id));
    match reply.await {
        Ok(Some(seat)) => Ok((connection, seat)),
        Ok(None) | Err(_) => Err(disconnect_reason(&connection)),
    }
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

/// Opens a QUIC connection. If a host name has addresses of both families, it uses IPv4.
async fn connect(address: &Address, config: ClientConfig) -> Result<Connection, BoxedError> {
    let candidates = tokio::net::lookup_host(address.to_string()).await?;
    let remote =
        candidates.min_by_key(|candidate| candidate.is_ipv6()).ok_or("the name has no address")?;
    let local_ip: IpAddr = match remote.ip() {
        ip if ip.is_loopback() => ip,
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    // Port 0 lets the system choose a free one.
    let endpoint = Endpoint::client((local_ip, 0).into())?;
    Ok(endpoint.connect_with(config, remote, SERVER_NAME)?.await?)
}

/// Turns a failure to connect into advice for the player.
fn explain_failure(address: &Address, error: &BoxedError) -> String {
    match error.downcast_ref() {
        Some(ConnectionError::TimedOut) => format!(
            "nobody answers at {address}; the host's lobby must be open, and across the internet \
             their router must forward that UDP port"
        ),
        // QUIC reports a certificate with the wrong fingerprint as a transport error.
        Some(ConnectionError::TransportError(_)) => format!(
            "the lobby at {address} is not the one that this invite is for; ask the host for a \
             new one"
        ),
        _ => format!("cannot reach {address}: {}", sanitize(&error.to_string())),
    }
}
