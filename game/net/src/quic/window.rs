//! Congestion control with a floor.
//!
//! QUIC holds datagrams back with the rest when it sees loss. On a bad wireless link, Cubic's window
//! falls to two packets, which is less than the inputs of a match need.

use std::any::Any;
use std::sync::Arc;
use std::time::Instant;

use quinn::congestion::{Controller, ControllerFactory, CubicConfig};
use quinn_proto::RttEstimator;

/// Bytes in flight: twice what the host sends one of three guests in a round trip of 400 ms.
const FLOOR: u64 = 32 << 10;

pub(super) struct Floored;

struct Window(Box<dyn Controller>);

impl ControllerFactory for Floored {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(Window(Arc::new(CubicConfig::default()).build(now, mtu)))
    }
}

impl Controller for Window {
    fn window(&self) -> u64 {
        self.0.window().max(FLOOR)
    }

    fn initial_window(&self) -> u64 {
        FLOOR
    }

    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, idle: bool, rtt: &RttEstimator) {
        self.0.on_ack(now, sent, bytes, idle, rtt);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, persists: bool, lost: u64) {
        self.0.on_congestion_event(now, sent, persists, lost);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.0.on_mtu_update(mtu);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Window(self.0.clone_box()))
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
