//! How far a node moves, for its gap to the striker.

use crate::base::math::{clamp, max};
use crate::base::simd::eight::{least, splat};
use crate::base::simd::{Lanes, f32x8};
use crate::cage::settings::SETTINGS;

/// The share of its length that a closed fold has lost.
pub(super) const STROKE: f32 = 1.0 - SETTINGS.closed_fold;

/// A parabola. It squeezes by a whole [`STROKE`] at the striker, and less further in.
#[derive(Clone, Copy)]
pub(super) struct Profile {
    pub depth: f32,
    /// The gap from which nothing moves.
    pub reach: f32,
    inverse_reach: f32,
    /// 1 where the squeeze fades to nothing at the reach, and 0 where it is even.
    fade: f32,
}

impl Profile {
    /// For a striker that goes `depth` metres into a body that has so much `room` to crush.
    pub(super) fn new(depth: f32, room: f32) -> Self {
        let packed = max(depth / STROKE, 1e-12);
        let reach = clamp(room, packed, 2.0 * packed);
        Self { depth, reach, inverse_reach: 1.0 / reach, fade: reach / packed - 1.0 }
    }

    #[inline(always)]
    pub(super) fn at(&self, gap: f32) -> f32 {
        let share = clamp(gap * self.inverse_reach, 0.0, 1.0);
        self.depth * (1.0 - share) * (1.0 - self.fade * share)
    }

    #[inline(always)]
    pub(super) fn at_each<S: Lanes>(&self, gaps: f32x8<S>) -> f32x8<S> {
        let one = splat(gaps.simd, 1.0);
        let share = least(gaps * self.inverse_reach, one);
        (one - share) * (one - share * self.fade) * self.depth
    }
}
