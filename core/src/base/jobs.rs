//! The game's job system, through which work may use several threads.

use core::panic::AssertUnwindSafe;
use heapless::Vec;

/// A game's job system. The core starts no thread of its own, and its results are the same bits with any or with none.
pub trait Jobs: Sync {
    /// Runs each task once, in any order and on any threads, and returns when all are done.
    ///
    /// No task waits for another, but one may call this again. Some last only tens of microseconds, so the calling
    /// thread should take tasks too.
    fn run(&self, tasks: &mut [&mut (dyn FnMut() + Send)]);
}

/// The most tasks that are handed over at once.
const MOST_TASKS: usize = 16;

/// A job system, or the calling thread alone.
#[derive(Default)]
pub(crate) struct Threads<'j>(AssertUnwindSafe<Option<&'j dyn Jobs>>);

impl<'j> Threads<'j> {
    pub(crate) fn new(jobs: Option<&'j dyn Jobs>) -> Self {
        Self(AssertUnwindSafe(jobs))
    }

    /// The same, unless the work is too small to be worth handing over.
    pub(crate) fn only_if(&self, is_worth_it: bool) -> Self {
        Self::new(self.0.filter(|_| is_worth_it))
    }

    /// Does some `work` on each of the `items`, side by side.
    pub(crate) fn each<T: Send>(&self, items: impl IntoIterator<Item = T>, work: impl Fn(&mut T) + Sync) {
        let (mut items, work) = (items.into_iter(), &work);
        let Some(jobs) = *self.0 else { return items.for_each(|mut item| work(&mut item)) };
        loop {
            let mut closures = Vec::<_, MOST_TASKS>::new();
            items.by_ref().take(MOST_TASKS).for_each(|mut item| _ = closures.push(move || work(&mut item)));
            let mut tasks = Vec::<&mut (dyn FnMut() + Send), MOST_TASKS>::new();
            closures.iter_mut().for_each(|closure| _ = tasks.push(closure));
            match tasks.as_mut_slice() {
                [] => return,
                [only] => return only(),
                several => jobs.run(several),
            }
        }
    }
}

impl Clone for Threads<'_> {
    fn clone(&self) -> Self {
        Self::new(*self.0)
    }
}

impl core::fmt::Debug for Threads<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(if self.0.is_some() { "Jobs" } else { "None" })
    }
}
