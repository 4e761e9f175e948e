//! Every core of the machine, as the core's job system.

use crumple_core::Jobs;

/// Rayon's threads.
pub struct Cores;

impl Jobs for Cores {
    fn run(&self, tasks: &mut [&mut (dyn FnMut() + Send)]) {
        match tasks {
            [] => {}
            [only] => only(),
            _ => {
                let (first, second) = tasks.split_at_mut(tasks.len() / 2);
                rayon::join(|| self.run(first), || self.run(second));
            }
        }
    }
}

impl Cores {
    /// Moves some work on to one of the threads, from where a task is handed over without a system call.
    pub fn enter<T: Send>(work: impl FnOnce() -> T + Send) -> T {
        rayon::scope(|_| work())
    }
}
