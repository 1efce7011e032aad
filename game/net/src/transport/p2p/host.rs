//! The host's network task: it opens an endpoint, makes the invite, and accepts guests.

use std::sync::Arc;
use std::time::Duration;

use iroh::endpoint::{Incoming, IncomingAddr};
use iroh::{Endpoint, RelayUrl, SecretKey, Watcher};
use n0_future::task::spawn;
use n0_future::time::timeout;
use tokio::sync::{Notify, Semaphore};

use super::config::{self, ALPN};
use super::handshake::Admission;
use super::peers::Peers;
use super::{TaskContext, system};
use crate::transport::invite::Secret;
use crate::transport::{HostOptions, Invite, Relay, RelayChoice, TransportEvent};

/// How long the invite waits for a relay to answer.
const RELAY_TIMEOUT: Duration = Duration::from_secs(8);
const MAX_CONCURRENT_HANDSHAKES: usize = 32;

pub(super) async fn run(options: HostOptions, engine_id: String, context: TaskContext) {
    let TaskContext { peers, renewal, stopped } = context;
    let builder = config::endpoint_builder(options.bind, &options.relay).alpns(vec![ALPN.into()]);
    let endpoint = match builder.bind().await {
        Ok(endpoint) => endpoint,
        Err(error) => {
            let reason = config::explain_bind_error(&error);
            return peers.fail(format!("cannot host on {}: {reason}", options.bind)).await;
        }
    };
    tokio::select! {
        () = serve(&endpoint, &options, engine_id, &peers, &renewal) => {}
        _ = stopped => {}
    }
    config::close(endpoint).await;
}

async fn serve(
    endpoint: &Endpoint,
    options: &HostOptions,
    engine_id: String,
    peers: &Arc<Peers>,
    renewal: &Notify,
) {
    let connected_relay = connect_to_relay(endpoint, &options.relay).await;
    let is_relay_down = connected_relay.is_none() && options.relay != RelayChoice::None;
    let address = system::invite_address(options, endpoint);
    if address.is_none() && connected_relay.is_none() {
        let reason = "a browser can host only through a relay, and none answers";
        return peers.fail(reason.into()).await;
    }
    let relay = match &options.relay {
        // iroh keeps trying a relay that is down, so it stays in the invite.
        RelayChoice::Own(relay) => Some(relay.clone()),
        RelayChoice::Public | RelayChoice::None => connected_relay,
    };
    let mut invite = Invite { address, relay, host_key: endpoint.id(), secret: new_secret() };
    let admission = Arc::new(Admission::new(invite.secret, engine_id));
    if is_relay_down {
        peers.emit(TransportEvent::RelayDown).await;
    }
    peers.emit(TransportEvent::Invite(invite.clone())).await;

    let permits = Arc::new(Semaphore::new(MAX_CONCURRENT_HANDSHAKES));
    loop {
        tokio::select! {
            Some(incoming) = endpoint.accept() => accept(incoming, &admission, &permits, peers),
            () = renewal.notified() => {
                invite.secret = new_secret();
                admission.set_secret(invite.secret);
                peers.emit(TransportEvent::Invite(invite.clone())).await;
            }
        }
    }
}

/// Waits for the nearest of the chosen relays, and then keeps the endpoint to that one, since the
/// invite can name no other.
async fn connect_to_relay(endpoint: &Endpoint, choice: &RelayChoice) -> Option<Relay> {
    if *choice == RelayChoice::None {
        return None;
    }
    timeout(RELAY_TIMEOUT, endpoint.online()).await.ok()?;
    let statuses = endpoint.home_relay_status().get();
    let home = statuses.iter().find(|status| status.is_connected())?.url();
    let candidates: Vec<RelayUrl> = choice.to_mode().relay_map().urls();
    for other in candidates.iter().filter(|&url| url != home) {
        endpoint.remove_relay(other).await;
    }
    Some(Relay::from_url(home.clone()))
}

/// Takes its random bytes from a key that is made for the purpose.
fn new_secret() -> Secret {
    *SecretKey::generate().to_bytes().first_chunk().expect("a key is longer than a secret")
}

/// Starts a guest's handshake, unless too many are under way.
fn accept(
    incoming: Incoming,
    admission: &Arc<Admission>,
    permits: &Arc<Semaphore>,
    peers: &Arc<Peers>,
) {
    let is_direct = matches!(incoming.remote_addr(), IncomingAddr::Ip(_));
    if is_direct && !incoming.remote_addr_validated() {
        // A sender with a spoofed address cannot answer a retry, and so takes no permit.
        _ = incoming.retry();
    } else if let Ok(permit) = permits.clone().try_acquire_owned() {
        spawn(admission.clone().admit_guest(incoming, permit, peers.clone()));
    }
}
