//! A bad network between one guest and a host. Each way, it holds a packet for 150 ms and up to 40
//! more, which reorders them, and loses one in ten.

use std::collections::BTreeMap;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) struct Proxy {
    pub(crate) address: SocketAddr,
    /// Its thread runs for as long as this is kept.
    _alive: Arc<()>,
}

impl Proxy {
    pub(crate) fn to(host: SocketAddr, seed: u64) -> Proxy {
        let (socket, alive) = (UdpSocket::bind("127.0.0.1:0").unwrap(), Arc::new(()));
        let (address, owner) = (socket.local_addr().unwrap(), Arc::downgrade(&alive));
        socket.set_read_timeout(Some(Duration::from_millis(2))).unwrap();
        std::thread::spawn(move || {
            let (mut random, mut guest, mut buffer) =
                (fastrand::Rng::with_seed(seed), host, [0; 2048]);
            let mut held = BTreeMap::new();
            while owner.strong_count() > 0 {
                if let Ok((length, from)) = socket.recv_from(&mut buffer) {
                    guest = if from == host { guest } else { from };
                    let due = Instant::now() + Duration::from_micros(random.u64(150_000..190_000));
                    if random.u8(..10) > 0 {
                        held.insert(
                            due,
                            (buffer[..length].to_vec(), if from == host { guest } else { host }),
                        );
                    }
                }
                for (_, (bytes, to)) in held.extract_if(..Instant::now(), |_, _| true) {
                    _ = socket.send_to(&bytes, to);
                }
            }
        });
        Proxy { address, _alive: alive }
    }
}
