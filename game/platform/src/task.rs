//! Work on a thread of its own, which only a desktop has. Code that also runs in a page uses a `Job`.

use std::thread::{self, JoinHandle};

/// Work that is running in the background. Dropping the task lets the work finish unobserved.
#[derive(Debug)]
pub struct Task<T> {
    /// The thread that does the work, or `None` if the system refused to start one.
    thread: Option<JoinHandle<T>>,
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        Task { thread: thread::Builder::new().spawn(work).ok() }
    }

    /// Whether [`Task::join`] would return without waiting.
    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for the work's result. There is none if the work panicked or could not be started.
    pub fn join(self) -> Option<T> {
        self.thread?.join().ok()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_task_is_unfinished_until_its_work_returns() {
        let (sender, receiver) = mpsc::channel();
        let task = Task::spawn(move || receiver.recv().unwrap());
        assert!(!task.is_finished());
        sender.send(7).unwrap();
        assert_eq!(task.join(), Some(7));
    }

    #[test]
    fn a_task_that_panics_has_no_result() {
        let task = Task::<()>::spawn(|| panic!("this panic is expected"));
        assert_eq!(task.join(), None);
    }
}
