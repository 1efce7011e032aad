//! How a host is to be reached.

use std::net::SocketAddr;

use super::{Address, RelayChoice};

/// Where a host listens, and what its invite names. A browser has no sockets, so it uses only the
/// relay.
#[derive(Clone, Debug, PartialEq)]
pub struct HostOptions {
    pub bind: SocketAddr,
    /// The address for the invite. Without one, it has this machine's address on its own network.
    pub public_address: Option<Address>,
    pub relay: RelayChoice,
}

impl HostOptions {
    /// Makes the options for a player's settings. A host that is bound to a loopback address is being
    /// tried out on one machine, so it gets no relay.
    pub fn new(
        bind: SocketAddr,
        public_address: Option<Address>,
        relay: RelayChoice,
    ) -> HostOptions {
        let is_loopback = bind.ip().to_canonical().is_loopback();
        let relay = if is_loopback { RelayChoice::None } else { relay };
        HostOptions { bind, public_address, relay }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_loopback_address_turns_the_relay_off() {
        let relay_for =
            |bind: &str| HostOptions::new(bind.parse().unwrap(), None, RelayChoice::Public).relay;
        for bind in ["127.0.0.1:0", "127.3.2.1:7460", "[::1]:0", "[::ffff:127.0.0.1]:0"] {
            assert_eq!(relay_for(bind), RelayChoice::None, "{bind}");
        }
        for bind in ["0.0.0.0:7460", "192.168.1.20:0", "[::]:0"] {
            assert_eq!(relay_for(bind), RelayChoice::Public, "{bind}");
        }
    }
}
