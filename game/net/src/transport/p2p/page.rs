//! The network in a web page, which runs between the page's other events. A page has no UDP sockets,
//! so it reaches every peer through a relay, by WebSocket.

use std::io;
use std::net::SocketAddr;

use iroh::endpoint::Builder;
use iroh::{Endpoint, RelayMode};

use crate::transport::{Address, HostOptions};

/// What a guest is told when an invite has no relay, and no address that can be used.
pub(super) const NO_ROUTE: &str =
    "this lobby has no relay, and a browser needs one; join from the desktop game";

/// The task that serves the connections. It ends by itself once the transport is dropped.
pub(super) struct NetworkTask;

impl NetworkTask {
    #[expect(clippy::unnecessary_wraps, reason = "a desktop's can fail")]
    pub(super) fn spawn<F: Future<Output = ()> + 'static>(
        run: impl FnOnce() -> F,
    ) -> io::Result<NetworkTask> {
        n0_future::task::spawn(run());
        Ok(NetworkTask)
    }
}

/// The browser looks up names and checks certificates, so there is nothing to set.
pub(super) fn configure(builder: Builder, _bind: SocketAddr, _relay: &RelayMode) -> Builder {
    builder
}

pub(super) fn invite_address(_options: &HostOptions, _endpoint: &Endpoint) -> Option<Address> {
    None
}

pub(super) async fn resolve(_address: &Address) -> io::Result<Option<SocketAddr>> {
    Ok(None)
}
