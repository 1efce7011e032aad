//! The speaker of a web page, whose script calls [`fill`] and schedules the samples.

use std::cell::RefCell;

use super::{SampleFormat, Source};

thread_local! {
    static SOURCE: RefCell<Option<Source>> = const { RefCell::new(None) };
}

/// The page's one sound output.
pub struct Speaker(());

impl Speaker {
    pub fn open(source: Source) -> Option<Speaker> {
        SOURCE.set(Some(source));
        Some(Speaker(()))
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        SOURCE.set(None);
    }
}

/// Fills a buffer with the next samples. With no speaker open, it leaves the buffer as it is.
pub fn fill(samples: &mut [f32], format: SampleFormat) {
    SOURCE.with_borrow_mut(|source| {
        if let Some(source) = source {
            source(samples, format);
        }
    });
}
