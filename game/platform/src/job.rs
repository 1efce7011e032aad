//! Computation that takes longer than a frame, and that cannot be cut into short steps.
//!
//! A desktop runs a job on a thread. A web page has no threads that share memory, so it sends the job
//! to a worker. That is why a job has a name, and takes and gives only bytes.

/// A kind of background work.
pub struct Job {
    pub name: &'static str,
    pub run: fn(input: &[u8]) -> Vec<u8>,
}

/// A job's output, or else a clause that says why a page's worker has stopped.
pub type JobResult = Result<Vec<u8>, String>;

/// What is done with a job's result.
pub type OnDone = Box<dyn FnOnce(JobResult) + Send>;

impl Job {
    /// Starts the job, and returns at once. `on_done` may be called from any thread, and is never
    /// called if the job cannot be started.
    pub fn spawn(&'static self, input: Vec<u8>, on_done: OnDone) {
        #[cfg(not(target_family = "wasm"))]
        crate::task::Task::spawn(move || on_done(Ok((self.run)(&input))));
        #[cfg(target_family = "wasm")]
        if let Some(runner) = RUNNER.get() {
            runner(self.name, input, on_done);
        }
    }

    /// Runs the job from within a [`Task`](crate::Task), and waits for it.
    #[cfg(not(target_family = "wasm"))]
    pub async fn result(&'static self, input: Vec<u8>) -> JobResult {
        Ok((self.run)(&input))
    }

    /// Runs the job from within a [`Task`](crate::Task), and waits for it.
    #[cfg(target_family = "wasm")]
    pub async fn result(&'static self, input: Vec<u8>) -> JobResult {
        use std::sync::mpsc::{self, TryRecvError};
        use std::task::Poll;

        let (sender, receiver) = mpsc::channel();
        self.spawn(input, Box::new(move |result| _ = sender.send(result)));
        let check = || match receiver.try_recv() {
            Ok(result) => Poll::Ready(result),
            Err(TryRecvError::Empty) => Poll::Pending,
            Err(TryRecvError::Disconnected) => Poll::Ready(Err("there is no worker".into())),
        };
        std::future::poll_fn(|_| check()).await
    }
}

/// A page's way to have a worker run the job of some name.
#[cfg(target_family = "wasm")]
pub type Runner = fn(name: &str, input: Vec<u8>, on_done: OnDone);

/// The page sets this before the game starts.
#[cfg(target_family = "wasm")]
pub static RUNNER: std::sync::OnceLock<Runner> = std::sync::OnceLock::new();

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::thread;

    use super::*;

    #[test]
    fn a_job_runs_off_the_thread_that_starts_it() {
        static REPEAT: Job = Job { name: "repeat", run: |input| input.repeat(2) };
        let (sender, receiver) = mpsc::channel();
        let on_done = move |output| sender.send((output, thread::current().id())).unwrap();

        REPEAT.spawn(vec![1, 2], Box::new(on_done));

        let (output, thread_id) = receiver.recv().unwrap();
        assert_eq!(output, Ok(vec![1, 2, 1, 2]));
        assert_ne!(thread_id, thread::current().id());
    }
}
