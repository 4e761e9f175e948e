//! Every core of the machine, as the core's job system.
//!
//! A cage hands over tasks every hundred microseconds. Rayon's threads go to sleep sooner, and take as long to wake. So,
//! as in a game's job system, they spin for a while.

use crumple_core::Jobs;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// How long a thread looks for another task. Chosen as more than a large cage spends between two steps.
const PATIENCE: Duration = Duration::from_micros(300);
/// The most threads that do so: a cage has four shares.
const MOST_SPINNING: usize = 3;

static SPINNING: AtomicUsize = AtomicUsize::new(0);

/// Rayon's threads.
pub struct Cores;

/// Takes tasks until `is_done`, or until none has come for a while.
fn spin(is_done: impl Fn() -> bool) {
    let mut last = Instant::now();
    while !is_done() && last.elapsed() < PATIENCE {
        match rayon::yield_now() {
            Some(rayon::Yield::Executed) => last = Instant::now(),
            _ => std::hint::spin_loop(),
        }
    }
}

impl Jobs for Cores {
    fn run(&self, tasks: &mut [&mut (dyn FnMut() + Send)]) {
        let Some((first, others)) = tasks.split_first_mut() else { return };
        let wanted = others.len().min(MOST_SPINNING).min(rayon::current_num_threads() - 1);
        if SPINNING.try_update(Ordering::Relaxed, Ordering::Relaxed, |now| (now < wanted).then_some(now + 1)).is_ok() {
            let caller = rayon::current_thread_index();
            rayon::spawn(move || {
                spin(|| rayon::current_thread_index() == caller);
                SPINNING.fetch_sub(1, Ordering::Relaxed);
            });
        }
        let left = &AtomicUsize::new(others.len());
        rayon::in_place_scope(|scope| {
            for task in others {
                scope.spawn(move |_| {
                    task();
                    left.fetch_sub(1, Ordering::Relaxed);
                });
            }
            first();
            spin(|| left.load(Ordering::Relaxed) == 0);
        });
    }
}

impl Cores {
    /// Moves some work on to one of the threads, from where a task is handed over without a system call.
    pub fn enter<T: Send>(work: impl FnOnce() -> T + Send) -> T {
        rayon::scope(|_| work())
    }
}
