//! The settings of an iroh endpoint, which is one player's socket and key.
//!
//! An endpoint contacts only its relay and its peers. It publishes nothing in DNS, and asks no router
//! to map a port.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use iroh::endpoint::{BindError, Builder, QuicTransportConfig, presets};
use iroh::{Endpoint, NetReportConfig};
use n0_future::time::timeout;

use super::congestion::MinWindowCubicFactory;
use super::system;
use crate::transport::{OUTAGE_TIMEOUT, RelayChoice};

/// The protocol's name in the TLS handshake. It must never change, so that any two versions can
/// connect for long enough to tell their players why they are incompatible.
pub(super) const ALPN: &[u8] = b"passframe";
/// How long a closing endpoint keeps sending, so that its peers learn that this player has quit.
pub(super) const CLOSE_TIMEOUT: Duration = Duration::from_millis(150);
/// A direct path on which no packet arrives for this long is given up for another, if there is one.
const PATH_IDLE_TIMEOUT: Duration = Duration::from_secs(2);
const KEEP_ALIVE_INTERVAL: Duration = Duration::from_millis(400);
/// The round-trip time that is assumed until one has been measured.
const INITIAL_RTT: Duration = Duration::from_millis(100);
/// How much a peer may send ahead of what has been read from its streams.
const RECEIVE_WINDOW_BYTES: u32 = 4 << 20;
/// How much of the streams may be unacknowledged. It bounds what is left to send when a match starts.
const SEND_WINDOW_BYTES: u64 = 512 << 10;
/// Inputs are sent again until they arrive, so old ones are better dropped than queued.
const DATAGRAM_SEND_BUFFER_BYTES: usize = 16 << 10;

/// Starts an endpoint's settings, with a new key.
pub(super) fn endpoint_builder(bind: SocketAddr, relay: &RelayChoice) -> Builder {
    let relay_mode = relay.to_mode();
    let mut net_report = NetReportConfig::default();
    // That check is an unencrypted request, whose result only iroh's logs show.
    net_report.captive_portal_check = false;
    let builder = Endpoint::builder(presets::Minimal)
        .net_report_config(net_report)
        .transport_config(transport_config());
    system::configure(builder, bind, &relay_mode).relay_mode(relay_mode)
}

fn transport_config() -> QuicTransportConfig {
    let idle_timeout = OUTAGE_TIMEOUT.try_into().expect("the timeout is only seconds long");
    QuicTransportConfig::builder()
        .max_idle_timeout(Some(idle_timeout))
        .keep_alive_interval(KEEP_ALIVE_INTERVAL)
        .default_path_max_idle_timeout(PATH_IDLE_TIMEOUT)
        .default_path_keep_alive_interval(KEEP_ALIVE_INTERVAL)
        .initial_rtt(INITIAL_RTT)
        // The handshake uses one two-way stream, and each reliable channel a one-way stream.
        .max_concurrent_bidi_streams(1_u8.into())
        .max_concurrent_uni_streams(2_u8.into())
        .receive_window(RECEIVE_WINDOW_BYTES.into())
        .send_window(SEND_WINDOW_BYTES)
        .datagram_send_buffer_size(DATAGRAM_SEND_BUFFER_BYTES)
        .congestion_controller_factory(Arc::new(MinWindowCubicFactory))
        .build()
}

/// Gives the system's own reason for a socket that cannot be opened, such as a port that is taken.
pub(super) fn explain_bind_error(error: &BindError) -> String {
    match error {
        BindError::Sockets { source, .. } => source.to_string(),
        _ => format!("{error:#}"),
    }
}

/// Closes every connection with an empty reason, which tells the peers that this player has quit.
pub(super) async fn close(endpoint: Endpoint) {
    _ = timeout(CLOSE_TIMEOUT, endpoint.close()).await;
}
