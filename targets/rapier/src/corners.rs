//! A hull's corners, laid out for a search of four at a time.

use rapier3d::glamx::Vec4;
use rapier3d::prelude::{Aabb, Pose, Vector};
use std::array::from_fn;

/// In rows of four x, y and z. The last corner fills its row.
#[derive(Clone)]
pub struct Corners(Vec<[Vec4; 3]>);

impl Corners {
    pub fn new(points: &[Vector]) -> Self {
        let row = |row: &[Vector]| from_fn(|axis| Vec4::from_array(from_fn(|lane| row[lane.min(row.len() - 1)][axis])));
        Self(points.chunks(4).map(row).collect())
    }

    /// The first of those that lie furthest along a way.
    pub fn furthest(&self, way: Vector) -> Vector {
        let (mut furthest, mut found, mut indices) = (Vec4::MIN, Vec4::ZERO, Vec4::new(0.0, 1.0, 2.0, 3.0));
        for [x, y, z] in &self.0 {
            let reaches = *x * way.x + *y * way.y + *z * way.z;
            found = Vec4::select(reaches.cmpgt(furthest), indices, found);
            (furthest, indices) = (reaches.max(furthest), indices + 4.0);
        }
        let is_best = furthest.cmpeq(Vec4::splat(furthest.max_element()));
        let first = Vec4::select(is_best, found, Vec4::splat(indices.x - 1.0)).min_element() as usize;
        let [x, y, z] = &self.0[first / 4];
        Vector::new(x[first % 4], y[first % 4], z[first % 4])
    }

    pub fn bounds(&self, pose: &Pose) -> Aabb {
        let back = pose.rotation.inverse();
        let mut bounds = Aabb::new(pose.translation, pose.translation);
        for (axis, way) in Vector::AXES.into_iter().enumerate() {
            let (way, mut lows, mut highs) = (back * way, Vec4::MAX, Vec4::MIN);
            for [x, y, z] in &self.0 {
                let reaches = *x * way.x + *y * way.y + *z * way.z;
                (lows, highs) = (lows.min(reaches), highs.max(reaches));
            }
            bounds.mins[axis] += lows.min_element();
            bounds.maxs[axis] += highs.max_element();
        }
        bounds
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rapier3d::parry::utils::point_cloud_support_point;

    #[test]
    fn it_finds_what_parry_does_around_the_lane_count() {
        let scattered = |index: usize| (Vector::new(0.7, 1.9, 1.3) * index as f32).map(f32::sin);
        for count in [1, 3, 4, 5, 30] {
            let points: Vec<_> = (1..=count).map(scattered).collect();
            let (corners, pose) = (Corners::new(&points), Pose::new(scattered(40), scattered(41)));
            for way in (50..70).map(scattered) {
                assert_eq!(corners.furthest(way), point_cloud_support_point(way, &points));
            }
            let (ours, theirs) = (corners.bounds(&pose), Aabb::from_points(points.iter().map(|&point| pose * point)));
            assert!(ours.mins.distance(theirs.mins) < 1e-5 && ours.maxs.distance(theirs.maxs) < 1e-5);
        }
    }
}
