//! A UDP proxy that simulates a bad network between one guest and a host, with latency, jitter and
//! packet loss in both directions.

use std::collections::BTreeMap;
use std::net::{SocketAddr, UdpSocket};
use std::ops::Range;
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;

/// The one-way delay of a packet. The jitter is enough to reorder packets.
const DELAY_MICROSECONDS: Range<u64> = 150_000..190_000;
/// One packet in this many is lost.
const LOSS_ONE_IN: u8 = 10;
/// The longest wait for a packet before the delayed ones are looked at again.
const POLL_INTERVAL: Duration = Duration::from_millis(2);
const MAX_PACKET_BYTES: usize = 2048;

pub(crate) struct LossyProxy {
    /// The address that the guest connects to.
    pub(crate) address: SocketAddr,
    /// The proxy's thread stops when this is dropped.
    _keep_alive: Arc<()>,
}

struct DelayedPacket {
    bytes: Vec<u8>,
    destination: SocketAddr,
}

impl LossyProxy {
    pub(crate) fn start(host: SocketAddr, seed: u64) -> LossyProxy {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_read_timeout(Some(POLL_INTERVAL)).unwrap();
        let address = socket.local_addr().unwrap();
        let keep_alive = Arc::new(());
        let owner = Arc::downgrade(&keep_alive);
        thread::spawn(move || relay(&socket, host, Rng::with_seed(seed), &owner));
        LossyProxy { address, _keep_alive: keep_alive }
    }
}

/// Forwards packets until `owner` is dropped. Any sender other than the host is taken for the guest.
fn relay(socket: &UdpSocket, host: SocketAddr, mut rng: Rng, owner: &Weak<()>) {
    // The guest sends first, so this placeholder is replaced before it is used.
    let mut guest = host;
    let mut buffer = [0; MAX_PACKET_BYTES];
    let mut packets_by_due_time = BTreeMap::new();
    while owner.strong_count() > 0 {
        if let Ok((length, sender)) = socket.recv_from(&mut buffer) {
            if sender != host {
                guest = sender;
            }
            let destination = if sender == host { guest } else { host };
            let due_time = Instant::now() + Duration::from_micros(rng.u64(DELAY_MICROSECONDS));
            let is_lost = rng.u8(..LOSS_ONE_IN) == 0;
            if !is_lost {
                let packet = DelayedPacket { bytes: buffer[..length].to_vec(), destination };
                packets_by_due_time.insert(due_time, packet);
            }
        }
        for (_, packet) in packets_by_due_time.extract_if(..Instant::now(), |_, _| true) {
            _ = socket.send_to(&packet.bytes, packet.destination);
        }
    }
}
