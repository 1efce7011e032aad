//! The network on a desktop, which has a thread of its own and UDP sockets.

#![expect(clippy::disallowed_types, reason = "this file is for desktops, and owns a thread")]

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::mpsc;
use std::{io, thread};

use iroh::dns::DnsResolver;
use iroh::endpoint::Builder;
use iroh::tls::CaTlsConfig;
use iroh::{Endpoint, RelayMode};

use super::config::CLOSE_TIMEOUT;
use crate::transport::{Address, HostOptions};

/// What a guest is told when an invite has no relay, and no address that can be used.
pub(super) const NO_ROUTE: &str = "this lobby can be reached only through its relay";

/// The network thread. Dropping it waits a moment for the thread to end, since the process may be
/// about to exit.
pub(super) struct NetworkTask {
    /// The thread drops this channel's sender as it exits.
    exit_receiver: mpsc::Receiver<()>,
}

impl NetworkTask {
    /// The thread's runtime has no other threads, so its tasks interleave only where they await.
    pub(super) fn spawn<F: Future<Output = ()>>(
        run: impl FnOnce() -> F + Send + 'static,
    ) -> io::Result<NetworkTask> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (exit_sender, exit_receiver) = mpsc::channel();
        thread::Builder::new().name("network".into()).spawn(move || {
            runtime.block_on(run());
            runtime.shutdown_background();
            drop(exit_sender);
        })?;
        Ok(NetworkTask { exit_receiver })
    }
}

impl Drop for NetworkTask {
    fn drop(&mut self) {
        _ = self.exit_receiver.recv_timeout(2 * CLOSE_TIMEOUT);
    }
}

/// Sets an endpoint's socket, and how it finds and trusts a relay.
pub(super) fn configure(mut builder: Builder, bind: SocketAddr, relay: &RelayMode) -> Builder {
    // By default, iroh asks public DNS servers when the system's own do not answer.
    let resolver = DnsResolver::builder().with_system_defaults().disable_fallback().build();
    builder = builder.dns_resolver(resolver);
    // The system's certificates cover a relay with a private one. A machine may have none at all,
    // which must matter only if they are needed.
    let urls: Vec<_> = relay.relay_map().urls();
    if urls.iter().any(|url: &iroh::RelayUrl| url.scheme() == "https") {
        builder = builder.ca_tls_config(CaTlsConfig::system());
    }
    // An endpoint that listens everywhere keeps a socket of the other IP version too, as that may
    // give a direct path.
    if !bind.ip().is_unspecified() {
        builder = builder.clear_ip_transports();
    }
    builder.bind_addr(bind).expect("one socket is always valid")
}

/// Chooses the address for a host's invite.
pub(super) fn invite_address(options: &HostOptions, endpoint: &Endpoint) -> Option<Address> {
    let sockets = endpoint.bound_sockets();
    let socket = sockets.into_iter().find(|socket| socket.is_ipv4() == options.bind.is_ipv4())?;
    let address = options.public_address.clone().unwrap_or(Address::from_ip(local_ip(socket)));
    Some(address.with_default_port(socket.port()))
}

/// The address at which the local network reaches a bound socket. A socket that listens on every
/// interface has several, and this chooses the likeliest.
fn local_ip(socket: SocketAddr) -> IpAddr {
    if !socket.ip().is_unspecified() {
        return socket.ip();
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let candidates = interfaces.iter().map(|interface| interface.ip());
    let best = candidates.filter(|ip| ip.is_ipv4() == socket.is_ipv4()).min_by_key(drawbacks);
    best.unwrap_or(Ipv4Addr::LOCALHOST.into())
}

/// Returns a sort key for an interface's address, in which the least is the likeliest to be
/// reached. Each item is a reason why guests may not reach the address, with the worst first.
fn drawbacks(ip: &IpAddr) -> [bool; 3] {
    match ip {
        IpAddr::V4(ip) => {
            // Home routers give out 192.168, and containers and tunnels mostly do not.
            let is_home_network = ip.octets().starts_with(&[192, 168]);
            [ip.is_loopback(), ip.is_link_local(), !is_home_network]
        }
        IpAddr::V6(ip) => [ip.is_loopback(), ip.is_unicast_link_local(), ip.is_unique_local()],
    }
}

/// Looks up a host's address. If a name has addresses of both IP versions, this gives the IPv4 one.
pub(super) async fn resolve(address: &Address) -> io::Result<Option<SocketAddr>> {
    let candidates = tokio::net::lookup_host(address.to_string()).await?;
    Ok(candidates.min_by_key(SocketAddr::is_ipv6))
}
