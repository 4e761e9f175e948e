//! Raises the baked folds on the shape at rest, before a vertex is skinned.
//!
//! The folds are three morph targets: a family across each axis. The area that was lost tells how far they rise, and
//! the axes that were shortened tell which do. As in [`blend`](super::blend), the arithmetic is written once for one
//! vertex or for many.

use super::blend::{Blend, Real, add, combine, dot, scale};
use super::buffer::VertexBuffer;
use super::mesh::{Mesh, lane};
use super::settings::SETTINGS;
use crate::format::marks::{FOLD_STEPS, Folds, MOST_TILT};
use crate::format::skin::LANES;

/// The length of a packed unit vector.
const UNIT: f32 = i16::MAX as f32;

/// As it is stored in [`Folds`].
#[derive(Default)]
pub(super) struct Fold<T> {
    pub way: [T; 3],
    pub heights: [T; 3],
    pub tilts: [[T; 3]; 3],
    /// The range of the heights, in metres.
    pub height: f32,
}

/// What to add to a position, and to a packed normal.
pub(super) struct Raised<T> {
    offset: [T; 3],
    tilt: [T; 3],
}

/// The share of its squared length that an axis has lost, and at least a little.
#[inline(always)]
fn loss<T: Real>(axis: [T; 3]) -> T {
    let loss = axis[0].constant(1.0) - dot(axis, axis);
    loss.above(SETTINGS.least_loss, loss, loss.constant(SETTINGS.least_loss))
}

impl<T: Real> Blend<T> {
    /// The weight of each family of folds, as a unit vector.
    #[inline(always)]
    pub(super) fn families(&self) -> [T; 3] {
        let [x, y, z] = self.deformation();
        let losses = [loss(x), loss(y), loss(z)];
        scale(losses, x[0].constant(1.0) / dot(losses, losses).root())
    }
}

impl<T: Real> Fold<T> {
    #[inline(always)]
    pub(super) fn raised(self, blend: &Blend<T>, out: &VertexBuffer) -> Raised<T> {
        let (rise, tilt) = (blend.0[15], if out.folds.get().is_some() { 0.0 } else { UNIT * MOST_TILT / FOLD_STEPS });
        let weights = scale(blend.families(), rise);
        let height = dot(self.heights, weights) * rise.constant(self.height / (FOLD_STEPS * FOLD_STEPS));
        Raised { offset: scale(self.way, height), tilt: scale(combine(self.tilts, weights), rise.constant(tilt)) }
    }
}

impl Fold<f32> {
    /// With heights in metres, and the tilts of a unit normal.
    pub(super) fn unpacked(self) -> Self {
        Self {
            way: scale(self.way, 1.0 / FOLD_STEPS),
            heights: scale(self.heights, self.height / FOLD_STEPS),
            tilts: self.tilts.map(|tilt| scale(tilt, MOST_TILT / FOLD_STEPS)),
            ..self
        }
    }
}

impl<T: Real> Raised<T> {
    #[inline(always)]
    pub(super) fn position(&self, rest: [T; 3]) -> [T; 3] {
        add(rest, self.offset)
    }

    #[inline(always)]
    pub(super) fn normal(&self, rest: [T; 3]) -> [T; 3] {
        add(rest, self.tilt)
    }

    /// Turned toward the `normal` at rest until it is square to the tilted one.
    #[inline(always)]
    pub(super) fn tangent(&self, [x, y, z, handedness]: [T; 4], normal: [T; 3]) -> [T; 4] {
        let along = dot(self.tilt, [x, y, z]);
        let [x, y, z] = add([x, y, z], scale(normal, along * x.constant(-1.0 / (UNIT * UNIT))));
        [x, y, z, handedness]
    }
}

impl Mesh<'_> {
    #[inline(always)]
    pub(super) fn fold_height(&self) -> f32 {
        self.marking.get().scales.map_or(0.0, |scales| scales.fold_height)
    }

    #[inline(always)]
    pub(super) fn fold(&self, vertex: usize) -> Option<Fold<f32>> {
        let folds = self.marking.get().folds.get(vertex / LANES).filter(|_| vertex < self.vertices);
        let (Folds { way, heights, tilts: [x, y, z] }, own) = (folds?, |[x, y, z]: &[_; 3]| lane([x, y, z], vertex));
        Some(Fold { way: own(way), heights: own(heights), tilts: [own(x), own(y), own(z)], height: self.fold_height() })
    }
}
