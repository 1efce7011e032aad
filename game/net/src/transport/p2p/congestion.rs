//! Cubic congestion control with a minimum window.
//!
//! When QUIC sees packet loss, it holds back datagrams as well as streams. On a bad wireless link,
//! Cubic's window falls to two packets, which is less than the inputs of a match need.

use std::any::Any;
use std::sync::Arc;

use iroh::endpoint::{Controller, ControllerFactory, RttEstimator};
use noq_proto::congestion::CubicConfig;
use passframe_platform::clock::Instant;

/// How much may always be in flight: twice what the host sends to one of three guests in a round
/// trip of 400 ms.
const MIN_WINDOW_BYTES: u64 = 32 << 10;

pub(super) struct MinWindowCubicFactory;

impl ControllerFactory for MinWindowCubicFactory {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        let cubic = Arc::new(CubicConfig::default()).build(now, mtu);
        Box::new(MinWindowCubic { cubic })
    }
}

#[derive(Debug)]
struct MinWindowCubic {
    cubic: Box<dyn Controller>,
}

impl Controller for MinWindowCubic {
    fn window(&self) -> u64 {
        self.cubic.window().max(MIN_WINDOW_BYTES)
    }

    fn initial_window(&self) -> u64 {
        MIN_WINDOW_BYTES
    }

    fn on_ack(
        &mut self,
        now: Instant,
        sent: Instant,
        bytes: u64,
        packet_number: u64,
        is_app_limited: bool,
        rtt: &RttEstimator,
    ) {
        self.cubic.on_ack(now, sent, bytes, packet_number, is_app_limited, rtt);
    }

    fn on_congestion_event(
        &mut self,
        now: Instant,
        sent: Instant,
        is_persistent: bool,
        is_ecn: bool,
        lost_bytes: u64,
        last_lost_packet: u64,
    ) {
        self.cubic.on_congestion_event(
            now,
            sent,
            is_persistent,
            is_ecn,
            lost_bytes,
            last_lost_packet,
        );
    }

    fn on_spurious_congestion_event(&mut self) {
        self.cubic.on_spurious_congestion_event();
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.cubic.on_mtu_update(mtu);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(MinWindowCubic { cubic: self.cubic.clone_box() })
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
