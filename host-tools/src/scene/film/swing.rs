//! Swings the open parts ajar. It is for the eye only: no reported number depends on it.

use crate::prop::widen;
use crumple_core::{Body, Hinge, PartId};
use nalgebra::{Isometry3, UnitQuaternion};
use std::collections::BTreeMap;

/// The share of its range at which a part comes to rest. A lid falls most of the way back.
const AJAR: f64 = 0.5;
const LID_AJAR: f64 = 0.1;
/// The time that it takes.
const SECONDS: f64 = 0.5;

/// For each piece that swings, the open part that carries it, that one's hinge, and the angle at which it rests.
pub type Hinges = Vec<(u32, PartId, Hinge, f64)>;

pub fn hinges(body: &Body) -> Hinges {
    let attached = body.asset().parts().map(|part| part.id()).filter(|&part| !body.is_detached(part));
    let hung = |part: PartId| {
        let carrier = body.swings_with(part)?;
        let (hinge, opening) = (body.hinge(carrier)?, widen(body.piece(carrier)?.velocity));
        let ajar = if opening.y > 0.5 * opening.norm() { LID_AJAR } else { AJAR };
        Some((part.index() as u32, carrier, hinge, f64::from(hinge.range[0] + hinge.range[1]) * ajar))
    };
    attached.filter_map(hung).collect()
}

/// For each piece that swings, where it comes to rest on a body that has not moved.
pub fn ajar(body: &Body) -> BTreeMap<u32, Isometry3<f64>> {
    let mut swings = Swings::default();
    swings.follow(&hinges(body));
    swings.advance(SECONDS as f32);
    swings.placements(Isometry3::identity()).collect()
}

#[derive(Default)]
pub struct Swings {
    hinges: Hinges,
    /// How far each open part has got, from 0 to 1.
    progress: BTreeMap<PartId, f64>,
}

impl Swings {
    pub fn follow(&mut self, hinges: &Hinges) {
        let so_far = |part: PartId| (part, self.progress.get(&part).copied().unwrap_or(0.0));
        self.progress = hinges.iter().map(|&(_, carrier, ..)| so_far(carrier)).collect();
        self.hinges.clone_from(hinges);
    }

    pub fn advance(&mut self, seconds: f32) {
        self.progress.values_mut().for_each(|share| *share = (*share + f64::from(seconds) / SECONDS).min(1.0));
    }

    pub fn is_moving(&self) -> bool {
        self.progress.values().any(|&share| share < 1.0)
    }

    /// For each piece that swings, the way from the figure's frame to the world, on a body with some `placement`.
    pub fn placements(&self, placement: Isometry3<f64>) -> impl Iterator<Item = (u32, Isometry3<f64>)> {
        self.hinges.iter().map(move |(piece, carrier, Hinge { axis, .. }, rest)| {
            let ([first, second], share) = (axis.map(widen), self.progress[carrier]);
            let angle = rest * share * (2.0 - share);
            let turn = UnitQuaternion::from_scaled_axis((second - first).normalize() * angle);
            (*piece, placement * Isometry3::rotation_wrt_point(turn, first.into()))
        })
    }
}
