//! The speaker of a desktop, which plays through `cpal`.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, Host, Stream};

use super::supervisor::{CHECK_INTERVAL, Devices, Feed, Supervisor};
use super::{SampleFormat, Source};
use crate::console::eprint_line;

/// The system's default sound device, whichever that is at the time. There need not be one yet.
pub struct Speaker {
    /// Dropping this ends the supervisor's thread.
    _stop: Sender<()>,
}

impl Speaker {
    pub fn open(source: Source) -> Option<Speaker> {
        let (sender, stop) = mpsc::channel();
        thread::Builder::new()
            .name("speaker".into())
            .spawn(move || supervise(source, &stop))
            .ok()?;
        Some(Speaker { _stop: sender })
    }
}

fn supervise(source: Source, stop: &Receiver<()>) {
    let mut supervisor = Supervisor::new(cpal::default_host(), source);
    let mut had_device = true;
    loop {
        let has_device = supervisor.check();
        if had_device && !has_device {
            eprint_line("note: there is no sound device, so the game is silent");
        }
        had_device = has_device;
        if stop.recv_timeout(CHECK_INTERVAL) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}

impl Devices for Host {
    type Stream = Stream;

    fn default_id(&self) -> Option<String> {
        Some(self.default_output_device()?.id().ok()?.to_string())
    }

    fn open_default(&self, feed: Arc<Feed>) -> Option<Stream> {
        // ALSA would print eight lines of its own about a missing device, so capture its output.
        #[cfg(target_os = "linux")]
        let _alsa_output = alsa::Output::local_error_handler();

        let device = self.default_output_device()?;
        let config = device.default_output_config().ok()?.config();
        let format = SampleFormat { sample_rate: config.sample_rate, channels: config.channels };
        let failed_feed = feed.clone();
        let on_error = move |error: cpal::Error| {
            // A stream goes on by itself after these. After any other it may stay open, and play nothing.
            use ErrorKind::{DeviceChanged, RealtimeDenied, Xrun};
            if !matches!(error.kind(), Xrun | DeviceChanged | RealtimeDenied) {
                failed_feed.report_failure();
            }
        };
        let on_data = move |samples: &mut [f32], _: &_| feed.fill(samples, format);
        let timeout = None;
        let stream = device.build_output_stream(config, on_data, on_error, timeout).ok()?;
        stream.play().ok()?;
        Some(stream)
    }
}
