//! The game's job system.

use crate::body::CrumpleBody;
use crate::opaque::Opaque;
use crate::status::{CrumpleStatus, status};
use core::ffi::c_void;

/// Does the task with some `index`. Pass it `tasks` as they came.
pub type CrumpleTask = Option<unsafe extern "C" fn(tasks: *mut c_void, index: usize)>;

/// A game's job system. The library starts no thread of its own, and gives the same bits with any or with none.
#[repr(C)]
pub struct CrumpleJobs {
    /// Calls `task` once for each index below `count`, which is 2 to 16, in any order and on any threads, and returns
    /// when all are done. No task waits for another, but one may call this again. Some last only tens of microseconds,
    /// so the calling thread should take tasks too.
    pub run: Option<unsafe extern "C" fn(context: *mut c_void, count: usize, task: CrumpleTask, tasks: *mut c_void)>,
    /// Is passed to `run`.
    pub context: *mut c_void,
}

// SAFETY: `run` may be called from any of its own tasks, as its documentation says.
unsafe impl Sync for CrumpleJobs {}

#[cfg(feature = "cage")]
impl crumple_core::Jobs for CrumpleJobs {
    fn run(&self, tasks: &mut [&mut (dyn FnMut() + Send)]) {
        unsafe extern "C" fn task(tasks: *mut c_void, index: usize) {
            // SAFETY: each index is within the slice, and comes once.
            unsafe { (*tasks.cast::<&mut (dyn FnMut() + Send)>().add(index))() }
        }
        match self.run {
            // SAFETY: the caller has promised that the function and its context are valid.
            Some(run) => unsafe { run(self.context, tasks.len(), Some(task), tasks.as_mut_ptr().cast()) },
            None => tasks.iter_mut().for_each(|task| task()),
        }
    }
}

/// Lets a large cage split its work among `jobs`, which must outlive the body. With null it uses the calling thread alone,
/// as a new or resumed body does. In a world's step, the world's jobs take their place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crumple_body_set_jobs(
    body: Option<&mut CrumpleBody>,
    jobs: *const CrumpleJobs,
) -> CrumpleStatus {
    status(|| {
        let _given = (CrumpleBody::get_mut(body)?, unsafe { jobs.as_ref() });
        #[cfg(feature = "cage")]
        _given.0.set_jobs(_given.1.map(|jobs| jobs as _));
        Ok(())
    })
}
