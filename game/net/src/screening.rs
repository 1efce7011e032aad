//! Looking over a peer's GGRS message before GGRS does.
//!
//! GGRS 0.13 trusts its peers. It asserts that inputs are not far ahead, unpacks runs of any length,
//! and takes one peer's word that another has gone. Its fields are private, so they are read here
//! through types of the same shape; the tests of a whole match fail if the shapes drift apart.

use ggrs::Frame;
use passframe_platform::clock::SystemTime;
use serde::Deserialize;

/// Frames by which a peer's inputs can be ahead. An honest one stays within the window of prediction
/// and two delays, and GGRS has room for 128.
const LEAD: Frame = 64;
/// An input's 4 bytes, after 2 for its length.
const INPUT_BYTES: u64 = 6;
/// The oldest ping that may be answered, in milliseconds.
const PING: u128 = 60_000;

#[derive(Deserialize)]
#[expect(dead_code, reason = "the fields keep the shape")]
enum Body {
    SyncRequest(u32),
    SyncReply(u32),
    Inputs { gone: Vec<(bool, Frame)>, is_leaving: bool, first: Frame, heard: Frame, runs: Vec<u8> },
    Heard(Frame),
    Ping(i16, u128),
    Pong(u128),
    Checksum(u128, Frame),
    KeepAlive,
}

/// `frame` is the one that this player is on.
pub(super) fn screen(bytes: &[u8], frame: Frame) -> Option<ggrs::Message> {
    let (_, body): (u16, Body) = postcard::from_bytes(bytes).ok()?;
    let near = 0..=frame + LEAD;
    let is_sound = match body {
        Body::Inputs { gone, is_leaving, first, runs, .. } => {
            let count = unpacked_bytes(&runs)?.div_ceil(INPUT_BYTES);
            let end =
                Frame::try_from(count).ok().filter(|&it| it <= 2 * LEAD)?.checked_add(first)?;
            !is_leaving
                && gone.iter().all(|it| !it.0)
                && near.contains(&first)
                && near.contains(&end)
        }
        Body::Pong(sent) => {
            let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).ok()?.as_millis();
            now.saturating_sub(sent) < PING
        }
        Body::Checksum(_, frame) => near.contains(&frame),
        _ => true,
    };
    postcard::from_bytes(bytes).ok().filter(|_| is_sound)
}

/// Each run starts with a varint. An odd one is a repeated byte, and an even one is followed by its bytes.
fn unpacked_bytes(mut runs: &[u8]) -> Option<u64> {
    let mut total = 0;
    while !runs.is_empty() {
        let (head, rest): (u32, _) = postcard::take_from_bytes(runs).ok()?;
        let (length, written) = if head & 1 == 1 { (head >> 2, 0) } else { (head >> 1, head >> 1) };
        (total, runs) = (total + u64::from(length), rest.get(written as usize..)?);
    }
    Some(total)
}
