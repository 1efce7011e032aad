//! Screening: validating a peer's GGRS message before GGRS sees it.
//!
//! GGRS 0.13 trusts its peers. It panics on inputs that are far ahead, expands run-length encoded
//! data of any size, and believes one peer's claim that another has disconnected. The fields of its
//! messages are private, so they are read here through types with the same wire format. The tests
//! that play whole matches fail if the two formats drift apart.

use std::ops::RangeInclusive;

use ggrs::Frame;
use passframe_platform::clock::SystemTime;
use serde::Deserialize;

/// How far a peer's inputs may be ahead of this player. An honest peer stays within the prediction
/// window plus two input delays, and GGRS's input queue holds 128 frames.
const MAX_LEAD_FRAMES: Frame = 64;
const MAX_INPUTS_PER_MESSAGE: Frame = 2 * MAX_LEAD_FRAMES;
/// A frame's decompressed inputs are their length, and then the input of each of the sender's players.
const LENGTH_BYTES: u64 = 2;
const BYTES_PER_PLAYER: u64 = 4;
/// A reply to a ping is dropped if it claims that the ping was sent this long ago, or longer.
const MAX_PING_AGE_MS: u128 = 60_000;

/// The wire format of [`ggrs::Message`].
#[derive(Deserialize)]
#[expect(dead_code, reason = "every field is part of the wire format")]
struct WireMessage {
    magic: u16,
    body: Body,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "every field is part of the wire format")]
enum Body {
    SyncRequest { nonce: u32 },
    SyncReply { nonce: u32 },
    Input(InputBody),
    InputAck { ack_frame: Frame },
    QualityReport { frame_advantage: i16, sent_at_ms: u128 },
    QualityReply { ping_sent_at_ms: u128 },
    ChecksumReport { checksum: u128, frame: Frame },
    KeepAlive,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "every field is part of the wire format")]
struct InputBody {
    /// The sender's view of each player's connection.
    connections: Vec<ConnectionStatus>,
    requests_disconnect: bool,
    start_frame: Frame,
    ack_frame: Frame,
    /// The inputs from `start_frame` on, run-length encoded.
    compressed_inputs: Vec<u8>,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "every field is part of the wire format")]
struct ConnectionStatus {
    is_disconnected: bool,
    last_frame: Frame,
}

/// Decodes a peer's message, if it is safe to give to GGRS while this player is on `current_frame`.
/// `player_count` is how many players the peer has.
pub(super) fn decode_if_safe(
    bytes: &[u8],
    player_count: usize,
    current_frame: Frame,
) -> Option<ggrs::Message> {
    let message: WireMessage = postcard::from_bytes(bytes).ok()?;
    let valid_frames = 0..=current_frame + MAX_LEAD_FRAMES;
    let is_safe = match message.body {
        Body::Input(input) => input.is_safe(player_count, &valid_frames),
        Body::QualityReply { ping_sent_at_ms } => is_recent(ping_sent_at_ms),
        Body::ChecksumReport { frame, .. } => valid_frames.contains(&frame),
        _ => true,
    };
    if !is_safe {
        return None;
    }
    postcard::from_bytes(bytes).ok()
}

impl InputBody {
    fn is_safe(&self, player_count: usize, valid_frames: &RangeInclusive<Frame>) -> bool {
        let Some(end_frame) = self.end_frame(player_count) else { return false };
        let claims_disconnect = self.requests_disconnect
            || self.connections.iter().any(|connection| connection.is_disconnected);
        !claims_disconnect
            && valid_frames.contains(&self.start_frame)
            && valid_frames.contains(&end_frame)
    }

    /// The frame after the message's last input. There is none if the inputs are malformed or too
    /// many.
    fn end_frame(&self, player_count: usize) -> Option<Frame> {
        let bytes_per_frame = LENGTH_BYTES + BYTES_PER_PLAYER * player_count as u64;
        let input_count = decompressed_size(&self.compressed_inputs)?.div_ceil(bytes_per_frame);
        let input_count = Frame::try_from(input_count).ok()?;
        if input_count > MAX_INPUTS_PER_MESSAGE {
            return None;
        }
        self.start_frame.checked_add(input_count)
    }
}

/// Whether a time, in milliseconds since the Unix epoch, is less than [`MAX_PING_AGE_MS`] ago.
fn is_recent(time_ms: u128) -> bool {
    let Ok(since_epoch) = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH) else {
        return false;
    };
    since_epoch.as_millis().saturating_sub(time_ms) < MAX_PING_AGE_MS
}

/// Measures run-length encoded data without expanding it. Returns `None` if it is malformed.
///
/// Each run starts with a varint header. An odd header stands for `header >> 2` copies of one byte,
/// and an even header is followed by `header >> 1` literal bytes.
fn decompressed_size(mut runs: &[u8]) -> Option<u64> {
    let mut size = 0;
    while !runs.is_empty() {
        let (header, after_header) = postcard::take_from_bytes::<u32>(runs).ok()?;
        let is_repeat = header & 1 == 1;
        if is_repeat {
            size += u64::from(header >> 2);
            runs = after_header;
        } else {
            let literal_count = header >> 1;
            size += u64::from(literal_count);
            runs = after_header.get(literal_count as usize..)?;
        }
    }
    Some(size)
}
