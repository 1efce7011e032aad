//! Sound output. The game gives a [`Source`] to `Speaker::open`, and the speaker asks that for samples
//! until it is dropped.
//!
//! On a desktop, `device` plays on the system's default device, and `supervisor` follows that as it is
//! unplugged and replaced. In a `page`, the script asks for the samples and plays them itself.

#[cfg(all(not(target_family = "wasm"), feature = "sound"))]
mod device;
#[cfg(target_family = "wasm")]
mod page;
#[cfg(all(not(target_family = "wasm"), feature = "sound"))]
mod supervisor;

#[cfg(all(not(target_family = "wasm"), feature = "sound"))]
pub use device::Speaker;
#[cfg(target_family = "wasm")]
pub use page::{Speaker, fill};

/// The layout of the samples that a speaker asks for. It can change from one call to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SampleFormat {
    /// The samples of each channel in a second.
    pub sample_rate: u32,
    pub channels: u16,
}

/// Fills a buffer with the next samples, with the channels interleaved.
pub type Source = Box<dyn FnMut(&mut [f32], SampleFormat) + Send>;

/// A build without the `sound` feature has no speaker.
#[cfg(all(not(target_family = "wasm"), not(feature = "sound")))]
pub enum Speaker {}

#[cfg(all(not(target_family = "wasm"), not(feature = "sound")))]
impl Speaker {
    pub fn open(_: Source) -> Option<Speaker> {
        crate::console::eprint_line("note: this build has no sound, so the game is silent");
        None
    }
}
