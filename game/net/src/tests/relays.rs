//! Tests of connecting through a relay, which each test runs for itself on the loopback address.

use std::net::{Ipv4Addr, TcpListener, UdpSocket};

use iroh_relay::server::{RelayConfig, Server, ServerConfig};
use tokio::runtime::Runtime;

use super::harness::{
    ENGINE_ID, Player, SHORT_MATCH_TICKS, TestLobby, empty_cache_folder, settings,
};
use crate::rollback::EndReason;
use crate::transport::{Invite, RelayChoice};

/// A relay that runs until it is dropped.
struct TestRelay {
    server: Server,
    _runtime: Runtime,
}

impl TestRelay {
    fn start() -> TestRelay {
        let mut config = ServerConfig::default();
        config.relay = Some(RelayConfig::new((Ipv4Addr::LOCALHOST, 0)));
        let runtime = Runtime::new().unwrap();
        TestRelay { server: runtime.block_on(Server::spawn(config)).unwrap(), _runtime: runtime }
    }

    fn choice(&self) -> RelayChoice {
        format!("http://{}", self.server.http_addr().unwrap()).parse().unwrap()
    }
}

#[test]
fn a_guest_who_cannot_reach_the_hosts_address_joins_by_the_relay_and_then_finds_a_direct_path() {
    let relay = TestRelay::start();
    let mut lobby = TestLobby::with_relay(&settings(2, 120), relay.choice());
    let silent_socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let address = silent_socket.local_addr().unwrap().to_string().parse().ok();
    let invite = Invite { address, ..lobby.invite() };
    lobby.players.push(Player::guest(invite, ENGINE_ID, empty_cache_folder()));
    lobby.select_own_fighters();

    lobby.run_until(|players| {
        let guest = players[1].session.lobby.members.get(1);
        guest.and_then(|guest| guest.link).is_some_and(|link| !link.is_relayed)
    });
    assert!(lobby.players[0].session.notices.is_empty());

    // The relay is needed no longer.
    drop(relay);
    assert_eq!(lobby.play_match(), [EndReason::Finished; 2]);
    assert!(lobby.replays_agree());
}

#[test]
fn with_the_relay_down_the_host_is_told_and_its_address_still_works() {
    // This socket accepts connections, and never answers.
    let silent_socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let relay = format!("http://{}", silent_socket.local_addr().unwrap()).parse().unwrap();
    let mut lobby = TestLobby::with_relay(&settings(2, SHORT_MATCH_TICKS), relay);
    assert!(lobby.players[0].session.notices[0].starts_with("no relay answers"));

    lobby.join(empty_cache_folder());
    lobby.select_own_fighters();
    assert_eq!(lobby.play_match(), [EndReason::Finished; 2]);
}
