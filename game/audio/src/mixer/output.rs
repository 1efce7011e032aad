//! Connects Kira's mix to the platform's speaker.
//!
//! Kira's own backend gives up for good once its device is unplugged, and cannot wait for the key
//! press that a browser wants before it plays sound.

use kira::backend::{Backend, Renderer};
use passframe_platform::speaker::{SampleFormat, Speaker};

/// The rate that the mix has until a device asks for another.
const INITIAL_SAMPLE_RATE: u32 = 48_000;

/// The Kira backend that players hear.
pub struct SpeakerBackend {
    speaker: Option<Speaker>,
}

impl Backend for SpeakerBackend {
    type Settings = ();
    type Error = ();

    fn setup((): (), _internal_buffer_size: usize) -> Result<(SpeakerBackend, u32), ()> {
        Ok((SpeakerBackend { speaker: None }, INITIAL_SAMPLE_RATE))
    }

    fn start(&mut self, mut renderer: Renderer) -> Result<(), ()> {
        let mut sample_rate = INITIAL_SAMPLE_RATE;
        let source = move |samples: &mut [f32], format: SampleFormat| {
            renderer.on_start_processing();
            if sample_rate != format.sample_rate {
                sample_rate = format.sample_rate;
                renderer.on_change_sample_rate(sample_rate);
            }
            renderer.process(samples, format.channels);
        };
        self.speaker = Some(Speaker::open(Box::new(source)).ok_or(())?);
        Ok(())
    }
}
