//! A guest's network task: it opens an endpoint, and connects to the host by what the invite names.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use iroh::endpoint::{ConnectError, ConnectingError, Connection, ConnectionError};
use iroh::{Endpoint, EndpointAddr, Watcher};
use n0_future::time::timeout;

use super::config::{self, ALPN};
use super::handshake::request_seat;
use super::peers::Peers;
use super::{TaskContext, system};
use crate::text::sanitize;
use crate::transport::{Invite, RelayChoice, Seat, TransportEvent};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

pub(super) async fn run(invite: Invite, engine_id: String, context: TaskContext) {
    let TaskContext { peers, mut stopped, .. } = context;
    let opened = tokio::select! {
        opened = open_endpoint(&invite) => opened,
        _ = &mut stopped => return,
    };
    let (endpoint, host) = match opened {
        Ok(opened) => opened,
        Err(reason) => return peers.fail(reason).await,
    };
    tokio::select! {
        () = join(&endpoint, host, &invite, &engine_id, &peers) => {}
        _ = stopped => {}
    }
    config::close(endpoint).await;
}

/// Returns this player's endpoint, and the ways in which it can reach the host.
async fn open_endpoint(invite: &Invite) -> Result<(Endpoint, EndpointAddr), String> {
    let mut host = EndpointAddr::new(invite.host_key);
    let mut relay = RelayChoice::None;
    if let Some(named) = &invite.relay {
        host = host.with_relay_url(named.url());
        relay = RelayChoice::Own(named.clone());
    }
    let socket = host_socket(invite).await?;
    if let Some(socket) = socket {
        host = host.with_ip_addr(socket);
    }
    if host.is_empty() {
        return Err(system::NO_ROUTE.into());
    }
    let bound = config::endpoint_builder(local_socket_for(socket), &relay).bind().await;
    let endpoint =
        bound.map_err(|error| format!("cannot join: {}", config::explain_bind_error(&error)))?;
    Ok((endpoint, host))
}

/// Looks up the invite's address. A name that is not found matters only if there is no relay.
async fn host_socket(invite: &Invite) -> Result<Option<SocketAddr>, String> {
    let Some(address) = &invite.address else { return Ok(None) };
    match system::resolve(address).await {
        Ok(socket) => Ok(socket),
        Err(_) if invite.relay.is_some() => Ok(None),
        Err(error) => Err(format!("cannot reach {address}: {error}")),
    }
}

/// Chooses where a guest listens. For a host on this machine, it stays on the loopback address.
fn local_socket_for(host: Option<SocketAddr>) -> SocketAddr {
    let ip: IpAddr = match host.map(|socket| socket.ip()) {
        Some(IpAddr::V4(ip)) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
        Some(IpAddr::V6(ip)) if ip.is_loopback() => Ipv6Addr::LOCALHOST.into(),
        _ => Ipv4Addr::UNSPECIFIED.into(),
    };
    // Port 0 lets the system choose a free one.
    SocketAddr::new(ip, 0)
}

/// Connects and asks for a seat, and then serves the connection until that ends.
async fn join(
    endpoint: &Endpoint,
    host: EndpointAddr,
    invite: &Invite,
    engine_id: &str,
    peers: &Arc<Peers>,
) {
    let connection = match connect(endpoint, host, invite).await {
        Ok(connection) => connection,
        Err(reason) => return peers.fail(reason).await,
    };
    match request_seat(&connection, &invite.secret, engine_id).await {
        Ok(seat) => peers.add(Seat::HOST, connection, TransportEvent::Admitted(seat)).await,
        Err(reason) => peers.emit(TransportEvent::Disconnected(Seat::HOST, reason)).await,
    }
}

/// The error is advice for the player.
async fn connect(
    endpoint: &Endpoint,
    host: EndpointAddr,
    invite: &Invite,
) -> Result<Connection, String> {
    let Ok(outcome) = timeout(CONNECT_TIMEOUT, endpoint.connect(host, ALPN)).await else {
        return Err(explain_silence(endpoint, invite));
    };
    outcome.map_err(|error| match connection_error(&error) {
        Some(ConnectionError::TimedOut) => explain_silence(endpoint, invite),
        // TLS reports a host with the wrong key as a transport error.
        Some(ConnectionError::TransportError(_)) => {
            "the lobby that answers is not the one that this invite is for; ask the host for a new one"
                .into()
        }
        _ => format!("cannot reach the host: {}", sanitize(&format!("{error:#}"))),
    })
}

fn connection_error(error: &ConnectError) -> Option<&ConnectionError> {
    match error {
        ConnectError::Connection { source, .. }
        | ConnectError::Connecting {
            source: ConnectingError::ConnectionError { source, .. },
            ..
        } => Some(source),
        _ => None,
    }
}

fn explain_silence(endpoint: &Endpoint, invite: &Invite) -> String {
    let is_relay_up = endpoint.home_relay_status().get().iter().any(|status| status.is_connected());
    match (&invite.relay, &invite.address) {
        (Some(relay), _) if !is_relay_up => format!(
            "neither the host nor the relay at {relay} answers; check your connection, or ask the \
             host to use another relay"
        ),
        (None, Some(address)) => format!(
            "nobody answers at {address}; the host's lobby must be open, and with no relay their \
             router must forward that UDP port"
        ),
        _ => "nobody answers; the host's lobby must be open, and each lobby has its own invite"
            .into(),
    }
}
