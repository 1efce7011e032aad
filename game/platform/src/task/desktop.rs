//! A desktop's tasks, each of which has a thread.

use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::thread::{self, JoinHandle};

/// Work that is running in the background. Dropping the task lets the work finish unobserved.
#[derive(Debug)]
pub struct Task<T> {
    /// The thread that does the work, or `None` if the system refused to start one.
    thread: Option<JoinHandle<T>>,
}

impl<T: Send + 'static> Task<T> {
    /// Starts work that may await [`pause`], jobs and other tasks, and nothing else.
    pub fn spawn_async(work: impl AsyncFnOnce() -> T + Send + 'static) -> Task<T> {
        let run = move || match pin!(work()).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => result,
            Poll::Pending => unreachable!("on a desktop, all that a task awaits blocks instead"),
        };
        Task { thread: thread::Builder::new().spawn(run).ok() }
    }

    /// Whether [`Task::join`] would return without waiting.
    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for the work's result. There is none if the work panicked or could not be started.
    pub fn join(self) -> Option<T> {
        self.thread?.join().ok()
    }

    /// Waits for the work's result, from within another task.
    pub async fn result(self) -> Option<T> {
        self.join()
    }
}

/// Does nothing, since a thread holds up no frame.
pub async fn pause() {}
