//! Keeping sound playing on whichever device is the default, as devices come and go.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::{SampleFormat, Source};

/// The time between two calls of [`Supervisor::check`].
pub(super) const CHECK_INTERVAL: Duration = Duration::from_millis(500);
/// A stream that asks for no samples over this many checks is dead. A wireless headset can take two
/// seconds to start.
const MAX_IDLE_CHECKS: u32 = 6;
/// The format of the samples that are thrown away while there is no device.
const DISCARDED_FORMAT: SampleFormat = SampleFormat { sample_rate: 48_000, channels: 1 };

/// The system's sound devices.
pub(super) trait Devices {
    /// A stream plays until it is dropped.
    type Stream;

    /// Identifies the default device, if there is one.
    fn default_id(&self) -> Option<String>;

    /// Starts playing on the default device.
    fn open_default(&self, feed: Arc<Feed>) -> Option<Self::Stream>;
}

/// What one stream gets its samples from, and how it shows that it is alive.
pub(super) struct Feed {
    source: Arc<Mutex<Source>>,
    /// Whether the stream has asked for samples since the last check.
    was_used: AtomicBool,
    has_failed: AtomicBool,
}

impl Feed {
    pub(super) fn fill(&self, samples: &mut [f32], format: SampleFormat) {
        self.was_used.store(true, Ordering::Relaxed);
        // Only one stream exists at a time, so nothing else wants this lock.
        self.source.lock().unwrap_or_else(PoisonError::into_inner)(samples, format);
    }

    pub(super) fn report_failure(&self) {
        self.has_failed.store(true, Ordering::Relaxed);
    }
}

struct Playback<S> {
    _stream: S,
    device_id: Option<String>,
    feed: Arc<Feed>,
    idle_checks: u32,
}

impl<S> Playback<S> {
    fn check_alive(&mut self) -> bool {
        let was_used = self.feed.was_used.swap(false, Ordering::Relaxed);
        self.idle_checks = if was_used { 0 } else { self.idle_checks + 1 };
        self.idle_checks < MAX_IDLE_CHECKS && !self.feed.has_failed.load(Ordering::Relaxed)
    }
}

pub(super) struct Supervisor<D: Devices> {
    devices: D,
    source: Arc<Mutex<Source>>,
    playback: Option<Playback<D::Stream>>,
}

impl<D: Devices> Supervisor<D> {
    pub(super) fn new(devices: D, source: Source) -> Supervisor<D> {
        Supervisor { devices, source: Arc::new(Mutex::new(source)), playback: None }
    }

    /// Starts a new stream, unless one is alive on the default device. Returns whether there is one.
    pub(super) fn check(&mut self) -> bool {
        let device_id = self.devices.default_id();
        if let Some(playback) = &mut self.playback
            && playback.check_alive()
            && playback.device_id == device_id
        {
            return true;
        }
        // A device may allow only one stream, so the old one goes first.
        self.playback = None;
        let feed = Arc::new(Feed {
            source: self.source.clone(),
            was_used: AtomicBool::new(false),
            has_failed: AtomicBool::new(false),
        });
        let Some(stream) = self.devices.open_default(feed.clone()) else {
            // Sounds must run on unheard, or they would all start together when a device comes.
            let count = CHECK_INTERVAL.as_secs_f32() * DISCARDED_FORMAT.sample_rate as f32;
            feed.fill(&mut vec![0.0; count as usize], DISCARDED_FORMAT);
            return false;
        };
        self.playback = Some(Playback { _stream: stream, device_id, feed, idle_checks: 0 });
        true
    }
}

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};
    use std::sync::mpsc::{self, Receiver};

    use super::*;

    #[derive(Default)]
    struct FakeDevices {
        default_id: Cell<Option<&'static str>>,
        /// The device and the feed of each stream that has been opened.
        opened: RefCell<Vec<(&'static str, Arc<Feed>)>>,
    }

    impl FakeDevices {
        fn opened_ids(&self) -> Vec<&'static str> {
            self.opened.borrow().iter().map(|&(id, _)| id).collect()
        }

        fn last_feed(&self) -> Arc<Feed> {
            self.opened.borrow().last().unwrap().1.clone()
        }
    }

    impl Devices for &FakeDevices {
        type Stream = ();

        fn default_id(&self) -> Option<String> {
            self.default_id.get().map(String::from)
        }

        fn open_default(&self, feed: Arc<Feed>) -> Option<()> {
            self.opened.borrow_mut().push((self.default_id.get()?, feed));
            Some(())
        }
    }

    /// Also returns a receiver of the length of each buffer that the source fills.
    fn supervise(devices: &FakeDevices) -> (Supervisor<&FakeDevices>, Receiver<usize>) {
        let (sender, lengths) = mpsc::channel();
        let source = move |samples: &mut [f32], _| sender.send(samples.len()).unwrap();
        (Supervisor::new(devices, Box::new(source)), lengths)
    }

    #[test]
    fn sound_follows_the_default_device_and_runs_on_while_there_is_none() {
        let devices = FakeDevices::default();
        let (mut supervisor, lengths) = supervise(&devices);

        for id in [None, Some("headset"), Some("headset"), None, Some("headset"), Some("speakers")]
        {
            devices.default_id.set(id);
            assert_eq!(supervisor.check(), id.is_some());
        }

        assert_eq!(devices.opened_ids(), ["headset", "headset", "speakers"]);
        assert_eq!(lengths.try_iter().collect::<Vec<_>>(), [24_000, 24_000]);
    }

    #[test]
    fn a_stream_is_replaced_if_it_fails_or_stalls() {
        let devices = FakeDevices { default_id: Some("only").into(), ..FakeDevices::default() };
        let (mut supervisor, _lengths) = supervise(&devices);
        for _ in 0..2 * MAX_IDLE_CHECKS {
            supervisor.check();
            devices.last_feed().fill(&mut [0.0], DISCARDED_FORMAT);
        }
        assert_eq!(devices.opened_ids().len(), 1);

        devices.last_feed().report_failure();
        supervisor.check();
        assert_eq!(devices.opened_ids().len(), 2);

        for _ in 0..MAX_IDLE_CHECKS {
            supervisor.check();
        }
        assert_eq!(devices.opened_ids().len(), 3);
    }
}
