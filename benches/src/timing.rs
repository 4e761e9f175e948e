//! Times several sides in turns, so that a noisy spell on the machine falls on all of them.
//!
//! Each side's result is its fastest turn: noise only ever adds time.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// A race lasts this long, and at least [`ROUNDS`] rounds.
const LENGTH: Duration = Duration::from_millis(1500);
const ROUNDS: usize = 3;
/// Quick work is repeated for this long in each turn: short enough that most turns are not interrupted.
const TURN: Duration = Duration::from_micros(500);

/// The time of one call of each side, for work that can simply be repeated.
pub fn race<A, B>(ours: impl FnMut() -> A, theirs: impl FnMut() -> B) -> [Duration; 2] {
    race_turns([&mut repeated(ours), &mut repeated(theirs)])
}

/// For sides that set up each turn, and return the time of the part that counts.
pub fn race_turns<const N: usize>(mut sides: [&mut dyn FnMut() -> Duration; N]) -> [Duration; N] {
    let (start, mut best, mut round) = (Instant::now(), [Duration::MAX; N], 0);
    while round < ROUNDS || start.elapsed() < LENGTH {
        for (side, best) in sides.iter_mut().zip(&mut best) {
            *best = side().min(*best);
        }
        round += 1;
    }
    best
}

/// A turn that calls `work` again and again, and gives the mean time of a call. A first call warms the caches.
pub fn repeated<T>(mut work: impl FnMut() -> T) -> impl FnMut() -> Duration {
    let mut calls = 1;
    move || loop {
        black_box(work());
        let taken = time(|| (0..calls).for_each(|_| drop(black_box(work()))));
        if taken >= TURN {
            return taken / calls;
        }
        calls *= 2;
    }
}

/// The time of one call.
pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}
