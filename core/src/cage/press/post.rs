//! A post's other mechanism: one plastic hinge at its foot.

use super::outline::Gaps;
use crate::base::index::CheckedIndex;
use crate::base::math::{Vec3, clamp, length, max, min, unit};
use crate::base::rigid::Rotation;
use crate::cage::settle::BodyMut;
use crate::format::cage::FIXED;
use core::f32::consts::FRAC_PI_2;

pub(super) struct Fall {
    foot: Vec3,
    turn: Vec3,
    /// The hinge starts where the clamp ends, so far from the foot, and is so long.
    clamp: f32,
    hinge: f32,
    /// Joules.
    pub work: f32,
}

impl BodyMut<'_, '_> {
    /// How so many joules bend a post that `felling` joules would lay flat, if that takes less than the `force` that
    /// dents it.
    pub(super) fn fall(&self, gaps: &Gaps, felling: f32, energy: f32, force: f32) -> Option<Fall> {
        (self.shape.anchored && felling.is_finite()).then_some(())?;
        let nodes = self.shape.rest.iter().zip(self.cage.roles);
        let clamped = nodes.filter(|(_, role)| **role & FIXED != 0).map(|(rest, _)| Vec3::from(*rest));
        let (sum, count) = clamped.clone().fold((Vec3::ZERO, 0.0), |(sum, count), point| (sum + point, count + 1.0));
        let (foot, moment) = (sum / max(count, 1.0), felling / FRAC_PI_2);
        let arm = self.surface().point(gaps.touched) - foot;
        let lever = arm.cross(&gaps.direction);
        (force * length(lever) > moment).then_some(())?;
        let leaning = gaps.before.at(gaps.touched) / length(arm);
        let angle = Some(min(energy / moment, FRAC_PI_2 * (1.0 - max(leaning, 0.0)))).filter(|it| *it > 0.0)?;
        Some(Fall {
            foot,
            turn: unit(lever)? * angle,
            clamp: clamped.fold(0.0, |most, point| max(most, length(point - foot))),
            hinge: 3.0 * self.cage.scales.edge,
            work: moment * angle,
        })
    }
}

impl Fall {
    /// The move of a point.
    pub(super) fn of(&self, point: Vec3) -> Vec3 {
        let arm = point - self.foot;
        let share = clamp((length(arm) - self.clamp) / self.hinge, 0.0, 1.0);
        if share > 0.0 { Rotation::by(self.turn * share).of(arm) - arm } else { Vec3::ZERO }
    }
}
