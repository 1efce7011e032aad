//! The socket through which GGRS uses the transport's channel for inputs.
//!
//! Each datagram is the match's number followed by a GGRS message, both in postcard. The number
//! keeps a late datagram from one match out of the next.

use std::cell::RefCell;
use std::rc::Rc;

use ggrs::Frame;

use super::screening;
use crate::transport::{Channel, Seat, Transport};

/// A handle to one match's socket. GGRS owns one, and the match keeps a clone, with which it fills
/// the inbox.
#[derive(Clone)]
pub(super) struct InputSocket {
    transport: Rc<dyn Transport>,
    match_number: u32,
    /// The validated messages that GGRS has yet to take, each with its sender.
    inbox: Rc<RefCell<Vec<(Seat, ggrs::Message)>>>,
}

impl InputSocket {
    pub(super) fn new(transport: Rc<dyn Transport>, match_number: u32) -> InputSocket {
        InputSocket { transport, match_number, inbox: Rc::default() }
    }

    /// Queues a peer's datagram for GGRS, unless it is from another match or fails screening.
    /// `player_count` is how many players the peer has.
    pub(super) fn deliver(
        &self,
        from: Seat,
        player_count: usize,
        datagram: &[u8],
        current_frame: Frame,
    ) {
        if let Ok((match_number, bytes)) = postcard::take_from_bytes::<u32>(datagram)
            && match_number == self.match_number
            && let Some(message) = screening::decode_if_safe(bytes, player_count, current_frame)
        {
            self.inbox.borrow_mut().push((from, message));
        }
    }
}

impl ggrs::NonBlockingSocket<Seat> for InputSocket {
    fn send_to(&mut self, message: &ggrs::Message, to: &Seat) {
        let datagram = postcard::to_allocvec(&(self.match_number, message))
            .expect("plain data always encodes");
        self.transport.send(*to, Channel::Inputs, datagram);
    }

    fn receive_all_messages(&mut self) -> Vec<(Seat, ggrs::Message)> {
        self.inbox.take()
    }
}
