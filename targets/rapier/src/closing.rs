//! Rules out most of the pairs that cannot crash, for far less than a sweep takes.
//!
//! Two convex pieces that a plane parts can only close across that plane, and the engine remembers the last that did.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

/// A compound with more pieces than this is left to the sweep, which has a tree for them.
const MOST_PIECES: usize = 64;

/// How the first of two colliders moves against the second where their bounds overlap, in its own frame.
pub struct Closing {
    /// The middle of that overlap, and how far it reaches from there.
    pub middle: Vector,
    pub arm: f32,
    pub velocity: Vector,
    pub spin: Vector,
    /// In m/s: the most that a point's velocity changes by within the step, and a bound for all of the two.
    pub drift: f32,
    pub fastest: f32,
    pub dt: f32,
    /// The gap at which they touch.
    pub margin: f32,
}

/// A convex piece of a collider, placed in the first one's frame.
struct Piece<'s> {
    index: u32,
    pose: Pose,
    shape: &'s dyn Shape,
    bounds: Aabb,
}

impl Piece<'_> {
    fn front(&self, way: Vector) -> Option<f32> {
        Some(self.shape.as_support_map()?.support_point(&self.pose, way).dot(way))
    }
}

/// Those that reach into a `region`. `None` for a shape that is not a few convex pieces.
fn pieces<'s>(shape: &'s dyn Shape, pose: Pose, region: &Aabb) -> Option<Vec<Piece<'s>>> {
    let piece =
        |index, pose: Pose, shape: &'s dyn Shape| Piece { index, pose, shape, bounds: shape.compute_aabb(&pose) };
    let Some(compound) = shape.as_compound() else { return shape.is_convex().then(|| vec![piece(0, pose, shape)]) };
    let (all, region) = ((0..).zip(compound.shapes()).zip(compound.aabbs()), region.transform_by(&pose.inverse()));
    let near = all.filter(|(_, bounds)| bounds.intersects(&region));
    (compound.shapes().len() <= MOST_PIECES)
        .then(|| near.map(|((index, (place, shape)), _)| piece(index, pose * place, &**shape)).collect())
}

impl Closing {
    /// A bound on the speed at which they close. It may be `None` where that is no more than `enough`.
    pub fn most(&self, world: &PhysicsWorld, pair: [ColliderHandle; 2], enough: f32) -> Option<f32> {
        let most = self.fastest.min(self.velocity.length() + self.spin.length() * self.arm + self.drift);
        (most > enough).then_some(())?;
        let ([a, b], reach) = (pair.map(|it| &world.colliders[it]), self.margin + self.fastest * self.dt);
        let pose = a.position().inv_mul(b.position());
        let Some(firsts) =
            pieces(a.shape(), Pose::IDENTITY, &b.shape().compute_local_aabb().transform_by(&pose).loosened(reach))
        else {
            return Some(most);
        };
        let region = firsts.iter().map(|first| first.bounds).reduce(|all, one| all.merged(&one))?.loosened(reach);
        let Some(seconds) = pieces(b.shape(), pose, &region) else { return Some(most) };
        let known = world.contact_pair(pair[0], pair[1]);
        let remembered = |first: &Piece, second: &Piece| {
            let (found, indices) = (known?, [first.index, second.index]);
            let is_flipped = found.collider1 != pair[0];
            let is_theirs = |it: &&ContactManifold| {
                indices == if is_flipped { [it.subshape2, it.subshape1] } else { [it.subshape1, it.subshape2] }
            };
            let way = found.manifolds().iter().find(is_theirs)?.local_n1.try_normalize()?;
            Some(if is_flipped { second.pose.rotation * -way } else { first.pose.rotation * way })
        };
        let all = firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second)));
        let speeds = all.filter_map(|(first, second)| {
            let both = first.bounds.loosened(reach).intersection(&second.bounds)?.loosened(reach);
            self.between([first, second], &both, remembered(first, second), enough)
        });
        speeds.reduce(f32::max).map(|speed| speed.min(most))
    }

    /// The same for two pieces, which can only meet in a box.
    fn between(&self, [a, b]: [&Piece; 2], both: &Aabb, remembered: Option<Vector>, enough: f32) -> Option<f32> {
        let (there, half) = (self.velocity + self.spin.cross(both.center() - self.middle), both.half_extents());
        let most = there.length() + self.spin.length() * half.length() + self.drift;
        let closing = |way: Vector| there.dot(way) + self.spin.cross(way).abs().dot(half) + self.drift;
        let stays_apart = |way: Vector, gap: f32| closing(way) <= enough || gap > self.margin + closing(way) * self.dt;
        let gap = |way: Vector| Some(-b.front(-way)? - a.front(way)?);
        let (ahead, behind) = (b.bounds.mins - a.bounds.maxs, a.bounds.mins - b.bounds.maxs);
        let by_bounds = (0..3).flat_map(|it| [(Vector::AXES[it], ahead[it]), (-Vector::AXES[it], behind[it])]);
        let across = || {
            let way = (b.bounds.center() - a.bounds.center()).try_normalize()?;
            Some((way, gap(way)?))
        };
        // Where the two overlap, the engine's way is the normal that a sweep would find too.
        let is_safe = most <= enough
            || remembered
                .is_some_and(|way| closing(way) <= enough || gap(way).is_some_and(|gap| stays_apart(way, gap)))
            || by_bounds
                .chain(std::iter::once_with(across).flatten())
                .any(|(way, gap)| gap > 0.0 && stays_apart(way, gap));
        (!is_safe).then_some(most)
    }
}
