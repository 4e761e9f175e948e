//! Picks the patches whose hulls stand for the body in the shape that it has now.
//!
//! It starts from the whole body, and splits whichever patch's hull reaches furthest into the air. So a convex prop
//! is one hull until it is dented, and the hulls then gather around the dent.

use super::hulls::{Hulls, Offsets, ROOT};
use super::settings::SETTINGS;
use crate::base::math::{Vec3, max, min, sqrt};
use crate::format::coupling::MOST_HULLS;
use core::f32::consts::FRAC_1_SQRT_2;

pub(super) struct Cut {
    /// The patch of each hull. Those near the root keep their places while finer ones come and go.
    /// There is at least one.
    pub patches: heapless::Vec<u16, MOST_HULLS>,
    pub is_open: bool,
    /// In a budget's units.
    pub work: usize,
}

impl Hulls<'_> {
    pub(super) fn cut(&self, offsets: impl Offsets) -> Cut {
        let lost = self.nodes(ROOT).filter(|node| offsets(node).is_none()).count();
        // So much of a closed shell has left that things can get inside it.
        let is_open = lost >= self.decomposition.opens_at as usize;
        let is_left = |&patch: &u16| patch == ROOT || self.is_left(patch, offsets, is_open);
        let mut work = self.shape.nodes() * SETTINGS.visit_cost;
        let is_baked = !is_open && self.nodes(ROOT).all(|node| offsets(&node).is_none_or(|it| it == Vec3::ZERO));
        let mut judge = |patch: u16| match self.patch(patch) {
            record if record.children <= patch => (patch, 0.0),
            record if is_baked => (patch, record.gap),
            _ => (patch, self.error(patch, offsets, is_open, &mut work)),
        };
        let mut whole = heapless::Vec::<_, MOST_HULLS>::new();
        let mut split = heapless::Vec::<_, { MOST_HULLS - 1 }>::new();
        _ = whole.push(judge(ROOT));
        while whole.len() < self.count() {
            let worst = whole.iter().copied().reduce(|worst, next| if next.1 > worst.1 { next } else { worst });
            let Some((worst, _)) = worst.filter(|(_, error)| *error > self.decomposition.tolerance) else { break };
            if split.push(worst).is_err() {
                break;
            }
            whole.retain(|&(patch, _)| patch != worst);
            let first = self.patch(worst).children;
            for child in [first, first.saturating_add(1)].into_iter().filter(is_left) {
                _ = whole.push(judge(child));
            }
        }

        // Parents in their baked order, so that the places do not depend on which was the worst.
        let mut patches = heapless::Vec::new();
        _ = patches.push(ROOT);
        let after = |last: &u16| split.iter().copied().filter(|next| next > last).min();
        for parent in core::iter::successors(split.first().copied(), after) {
            let first = self.patch(parent).children;
            patches.iter_mut().filter(|patch| **patch == parent).for_each(|patch| *patch = first);
            _ = patches.push(first.saturating_add(1));
        }
        patches.retain(is_left);
        if patches.is_empty() {
            _ = patches.push(ROOT);
        }
        Cut { patches, is_open, work }
    }

    /// Whether enough of a patch is left for a hull. The mere rim of a leaf would bridge an opening.
    fn is_left(&self, patch: u16, offsets: impl Offsets, is_open: bool) -> bool {
        let mut left = self.points(patch).filter(|point| offsets(point).is_some());
        if is_open && self.patch(patch).children == 0 {
            2 * left.count() > self.points(patch).count()
        } else {
            left.next().is_some()
        }
    }

    /// About how far a patch's hull reaches into the air, in metres.
    ///
    /// An affine map keeps a convex shape convex, so to the baked gap it adds how far the nodes are from the affine
    /// map that fits them best. A dent elsewhere counts too, as far as it enters the space that this hull fills.
    fn error(&self, patch: u16, offsets: impl Offsets, is_open: bool, work: &mut usize) -> f32 {
        let (record, count) = (self.patch(patch), self.nodes(patch).count());
        let moves = |patch| self.nodes(patch).filter_map(move |node| Some((node.rest, offsets(&node)?)));
        let mut gap = record.gap;
        if is_open {
            // Its hull also bridges what it has lost, which is about as wide as the root of its share of the nodes.
            let lost = count - moves(patch).count();
            gap = max(record.thickness, self.shape.size * sqrt(lost as f32 / self.shape.nodes() as f32));
        }
        *work += count * SETTINGS.visit_cost;
        let Some(map) = Affine::fit(moves(patch), self.shape.size) else { return gap };
        *work += count * SETTINGS.fit_cost;
        let (mut own, mut slabs) = (0.0, Slabs::EMPTY);
        moves(patch).for_each(|(rest, offset)| {
            own = max(own, map.squared_miss(rest, offset));
            slabs.add(rest + offset);
        });
        let mut worst = sqrt(own);
        if worst < record.thickness && patch != ROOT {
            *work += self.shape.nodes() * SETTINGS.visit_cost / 2;
            for index in 0..self.shape.nodes() {
                let node = self.node(index);
                let Some(offset) = offsets(&node).filter(|it| slabs.may_hold(node.rest + *it, worst)) else { continue };
                let depth = min(slabs.depth(node.rest + offset), record.thickness);
                if depth > worst && self.is_outer(index) {
                    worst = max(worst, min(depth, sqrt(map.squared_miss(node.rest, offset))));
                }
            }
        }
        gap + worst
    }
}

/// The bounds of some points along the axes and the diagonals between them: an 18-DOP. A box alone is so loose around
/// a strip of a drum's wall that a dent in the lid would seem to enter it.
struct Slabs([[Vec3; 2]; 3]);

impl Slabs {
    const EMPTY: Self = Self([[Vec3::repeat(1e18), Vec3::repeat(-1e18)]; 3]);

    #[inline(always)]
    fn heights(point: Vec3) -> [Vec3; 3] {
        let next = Vec3::new(point.y, point.z, point.x);
        [point, (point + next) * FRAC_1_SQRT_2, (point - next) * FRAC_1_SQRT_2]
    }

    #[inline(always)]
    fn add(&mut self, point: Vec3) {
        for ([low, high], heights) in self.0.iter_mut().zip(Self::heights(point)) {
            (*low, *high) = (low.zip_map(&heights, min), high.zip_map(&heights, max));
        }
    }

    /// Whether a point lies deeper than that in the box alone.
    #[inline(always)]
    fn may_hold(&self, point: Vec3, depth: f32) -> bool {
        let [[low, high], ..] = self.0;
        let least = (point - low).zip_map(&(high - point), min);
        min(least.x, min(least.y, least.z)) > depth
    }

    /// Negative outside.
    #[inline(always)]
    fn depth(&self, point: Vec3) -> f32 {
        let least =
            self.0.iter().zip(Self::heights(point)).fold(Vec3::repeat(1e18), |least, (&[low, high], heights)| {
                least.zip_map(&(heights - low), min).zip_map(&(high - heights), min)
            });
        min(least.x, min(least.y, least.z))
    }
}

/// The offset as a linear function of the baked position.
struct Affine {
    centre: Vec3,
    shift: Vec3,
    gradient: [Vec3; 3],
}

impl Affine {
    /// By least squares. `None` for fewer than two points.
    fn fit(moves: impl Iterator<Item = (Vec3, Vec3)> + Clone, size: f32) -> Option<Self> {
        let add = |(count, places, offsets), (rest, offset)| (count + 1.0, places + rest, offsets + offset);
        let (count, places, offsets) = moves.clone().fold((0.0_f32, Vec3::ZERO, Vec3::ZERO), add);
        let (centre, shift) = (places / max(count, 1.0), offsets / max(count, 1.0));
        let (mut spread, mut coupled) = ([Vec3::ZERO; 3], [Vec3::ZERO; 3]);
        moves.for_each(|(rest, offset)| {
            let (arm, moved) = ((rest - centre) * (1.0 / size), (offset - shift) * (1.0 / size));
            for ((spread, coupled), along) in spread.iter_mut().zip(&mut coupled).zip([arm.x, arm.y, arm.z]) {
                *spread += arm * along;
                *coupled += moved * along;
            }
        });
        let ([a, b, c], [x, y, z]) = (spread, coupled);
        let scale = 1.0 / max(a.x + b.y + c.z, 1e-18);
        let [a, b, c] =
            [(a, Vec3::X), (b, Vec3::Y), (c, Vec3::Z)].map(|(row, axis)| row * scale + axis * SETTINGS.ridge);
        // The inverse of a symmetric matrix, by cofactors.
        let (cofactors, determinant) = ([b.cross(&c), c.cross(&a), a.cross(&b)], a.dot(&b.cross(&c)));
        let gradient = cofactors.map(|row| (x * row.x + y * row.y + z * row.z) * scale / max(determinant, 1e-12));
        (count > 1.0 && determinant > 1e-12).then_some(Self { centre, shift, gradient })
    }

    fn squared_miss(&self, rest: Vec3, offset: Vec3) -> f32 {
        let (arm, [x, y, z]) = (rest - self.centre, self.gradient);
        (offset - self.shift - x * arm.x - y * arm.y - z * arm.z).squared()
    }
}
