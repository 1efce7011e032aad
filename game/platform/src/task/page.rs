//! A web page's tasks, which run in short slices between frames.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use crate::clock::Instant;

/// How long a task runs before [`pause`] stops it.
const TIME_SLICE: Duration = Duration::from_millis(4);

thread_local! {
    /// When the task that is running now was last resumed.
    static RESUMED_AT: Cell<Instant> = Cell::new(Instant::now());
}

/// Work that is under way. Dropping the task stops the work.
pub struct Task<T>(RefCell<State<T>>);

enum State<T> {
    Running(Pin<Box<dyn Future<Output = T>>>),
    Finished(T),
}

impl<T: Send + 'static> Task<T> {
    /// Starts work that may await [`pause`], jobs and other tasks, and nothing else.
    pub fn spawn_async(work: impl AsyncFnOnce() -> T + Send + 'static) -> Task<T> {
        Task(RefCell::new(State::Running(Box::pin(async move { work().await }))))
    }

    /// Runs the work for a time slice, and returns whether it has finished.
    pub fn is_finished(&self) -> bool {
        let mut state = self.0.borrow_mut();
        if let State::Running(work) = &mut *state {
            RESUMED_AT.set(Instant::now());
            match work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(result) => *state = State::Finished(result),
                Poll::Pending => return false,
            }
        }
        true
    }

    /// Takes the work's result. A page cannot wait, so an unfinished task has none.
    pub fn join(self) -> Option<T> {
        match self.0.into_inner() {
            State::Running(_) => None,
            State::Finished(result) => Some(result),
        }
    }

    /// Waits for the work's result, from within another task.
    pub async fn result(self) -> Option<T> {
        match self.0.into_inner() {
            State::Running(work) => Some(work.await),
            State::Finished(result) => Some(result),
        }
    }
}

/// Lets the page draw a frame, if the running task has used its time slice.
pub async fn pause() {
    let has_time_left = || RESUMED_AT.get().elapsed() < TIME_SLICE;
    poll_fn(|_| if has_time_left() { Poll::Ready(()) } else { Poll::Pending }).await;
}
