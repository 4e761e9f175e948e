//! How much work a call may do.

/// Work that [`Body::advance`](crate::Body::advance) may still do. Several bodies can draw on one.
///
/// Work is counted, never timed, so results do not depend on the machine. One unit takes 0.8 to 1.6
/// nanoseconds on a desktop core. A call stops after the slice of work that empties the budget.
#[derive(Clone, Copy, Eq)]
pub struct Budget {
    left: u64,
    /// The work that has been done on it, which the last slice takes past what there was.
    #[cfg(feature = "cage")]
    done: u64,
    /// Whether a burst of steps is cut to fit. The result then depends on the budget, as a world's does anyway.
    #[cfg(feature = "cage")]
    is_strict: bool,
}

impl PartialEq for Budget {
    fn eq(&self, other: &Self) -> bool {
        self.left == other.left
    }
}

impl core::fmt::Debug for Budget {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_tuple("Budget").field(&self.left).finish()
    }
}

impl Budget {
    /// A budget that never runs out.
    pub const fn unlimited() -> Self {
        Self::new(u64::MAX)
    }

    /// A budget of so many units of work.
    pub const fn new(units: u64) -> Self {
        Self {
            left: units,
            #[cfg(feature = "cage")]
            done: 0,
            #[cfg(feature = "cage")]
            is_strict: false,
        }
    }

    /// The units that are left.
    pub const fn left(&self) -> u64 {
        self.left
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.left == 0
    }

    pub(crate) fn spend(&mut self, units: usize) {
        self.draw(units as u64);
    }

    /// `u64::MAX` gives up what is left, and is no work.
    pub(crate) fn draw(&mut self, units: u64) {
        #[cfg(feature = "cage")]
        if units != u64::MAX {
            self.done = self.done.wrapping_add(units);
        }
        self.left = self.left.saturating_sub(units);
    }
}

/// Units that were set aside, and how the budget stood then.
#[cfg(feature = "cage")]
pub(crate) struct Reserve {
    units: u64,
    left: u64,
    done: u64,
}

#[cfg(feature = "cage")]
impl Budget {
    /// Whether it has more than a century of work left.
    pub(crate) fn is_unlimited(&self) -> bool {
        self.left > u64::MAX / 4
    }

    /// The steps of so many `units` that a burst may take.
    pub(crate) fn most_steps(&self, units: usize) -> u32 {
        let fitting = self.left.checked_div(units as u64).filter(|_| self.is_strict);
        fitting.map_or(u32::MAX, |steps| steps.min(u32::MAX.into()) as u32)
    }

    /// One of so many equal parts, which bursts are cut to fit.
    pub(crate) fn share(&self, parts: u64) -> Self {
        if self.is_unlimited() {
            Self::unlimited()
        } else {
            Self { is_strict: true, ..Self::new(self.left / parts.max(1)) }
        }
    }

    pub(crate) fn done(&self) -> u64 {
        self.done
    }

    /// Keeps so many units from the work that follows.
    pub(crate) fn set_aside(&mut self, units: u64) -> Reserve {
        let units = units.min(self.left);
        self.left -= units;
        Reserve { units, left: self.left, done: self.done }
    }

    /// Takes those back, less what the work has overdrawn.
    pub(crate) fn take_back(&mut self, Reserve { units, left, done }: Reserve) {
        self.left = (left + units).saturating_sub(self.done.wrapping_sub(done));
    }
}
