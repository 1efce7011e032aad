//! Work that goes on while the game keeps drawing frames.
//!
//! A desktop gives each task a thread. A web page has no threads that share memory, so there a task
//! runs for a few milliseconds each time that it is asked whether it has finished. Long work should
//! therefore [`pause`] between its steps, and leave a step that is itself long to a
//! [`Job`](crate::job::Job).

#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
mod page;

#[cfg(not(target_family = "wasm"))]
pub use desktop::{Task, pause};
#[cfg(target_family = "wasm")]
pub use page::{Task, pause};

impl<T: Send + 'static> Task<T> {
    /// Starts work that has only one step.
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        Task::spawn_async(async move || work())
    }
}

/// Returns how many tasks can do heavy work at the same time.
pub fn processor_count() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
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
    fn a_task_can_pause_and_await_another() {
        let task = Task::spawn_async(async || {
            pause().await;
            Task::spawn(|| 7).result().await
        });
        assert_eq!(task.join(), Some(Some(7)));
    }

    #[test]
    fn a_task_that_panics_has_no_result() {
        let task = Task::<()>::spawn(|| panic!("this panic is expected"));
        assert_eq!(task.join(), None);
    }
}
