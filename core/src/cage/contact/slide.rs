//! How far a collider has slid over the surface in a burst.

use super::solve::Frame;
use crate::base::index::CheckedIndex;
use crate::base::math::{Vec3, length};
use crate::cage::field::Field;
use crate::cage::pass::vector;

use crate::cage::surface::Surface;
use crate::cage::workspace::Contact;
use crate::collider::Collider;

impl Contact {
    /// The metres, for a burst of so many `seconds` that takes the nodes from the surface `before` to the displacements
    /// `x`. Zero unless the contact has pushed.
    pub(crate) fn slide(&self, before: Surface, x: &Field, frame: &Frame, colliders: &[Collider], seconds: f32) -> f32 {
        let Some(Collider { local, .. }) = colliders.get(usize::from(self.other)).filter(|_| self.has_pushed()) else {
            return 0.0;
        };
        let blend = |value: &dyn Fn(u16) -> Vec3| {
            self.corners
                .into_iter()
                .zip(self.weights)
                .fold(Vec3::ZERO, |sum, (node, weight)| sum + value(node) * weight)
        };
        let (moved, normal) = (blend(&|node| vector(x.at(node))), Vec3::from(self.normal));
        let point = blend(&|node| before.shape.point(node)) + moved - frame.centre;
        let apart = moved + (frame.response.shift - local.response.shift - local.drift * seconds).at(point);

        let travel = apart - blend(&|node| before.displacement.at(node).into());
        length(travel - normal * travel.dot(&normal))
    }
}
