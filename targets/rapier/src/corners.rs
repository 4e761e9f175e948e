//! A hull's corners, laid out so that a search over them compiles to vector instructions.

use rapier3d::prelude::{Aabb, Pose, Vector};
use std::array::from_fn;

const LANES: usize = 8;

/// In rows of x, y and z. The last corner fills its row.
#[derive(Clone)]
pub struct Corners(Vec<[[f32; LANES]; 3]>);

fn reaches([x, y, z]: &[[f32; LANES]; 3], way: Vector) -> [f32; LANES] {
    from_fn(|lane| x[lane] * way.x + y[lane] * way.y + z[lane] * way.z)
}

fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

impl Corners {
    pub fn new(points: &[Vector]) -> Self {
        let row = |row: &[Vector]| from_fn(|axis| from_fn(|lane| row[lane.min(row.len() - 1)][axis]));
        Self(points.chunks(LANES).map(row).collect())
    }

    /// The first of those that lie furthest along a way.
    pub fn furthest(&self, way: Vector) -> Vector {
        let (mut furthest, mut rows) = ([f32::MIN; LANES], [0; LANES]);
        for (number, row) in (0u32..).zip(&self.0) {
            let reaches = reaches(row, way);
            for lane in 0..LANES {
                let mask = u32::from(reaches[lane] > furthest[lane]).wrapping_neg();
                rows[lane] = number & mask | rows[lane] & !mask;
                furthest[lane] = greater(reaches[lane], furthest[lane]);
            }
        }
        let most = furthest.into_iter().fold(f32::MIN, greater);
        let index = |lane: usize| if furthest[lane] == most { rows[lane] as usize * LANES + lane } else { usize::MAX };
        let first = (0..LANES).map(index).min().unwrap_or(0);
        Vector::from_array(self.0[first / LANES].each_ref().map(|row| row[first % LANES]))
    }

    pub fn bounds(&self, pose: &Pose) -> Aabb {
        let back = pose.rotation.inverse();
        let [x, y, z] = Vector::AXES.map(|axis| {
            let (way, mut lows, mut highs) = (back * axis, [f32::MIN; LANES], [f32::MIN; LANES]);
            for reaches in self.0.iter().map(|row| reaches(row, way)) {
                lows = from_fn(|lane| greater(-reaches[lane], lows[lane]));
                highs = from_fn(|lane| greater(reaches[lane], highs[lane]));
            }
            [lows, highs].map(|lanes| lanes.into_iter().fold(f32::MIN, greater))
        });
        Aabb::new(pose.translation - Vector::new(x[0], y[0], z[0]), pose.translation + Vector::new(x[1], y[1], z[1]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rapier3d::parry::utils::point_cloud_support_point;

    #[test]
    fn it_finds_what_parry_does_around_the_lane_count() {
        let scattered = |index: usize| (Vector::new(0.7, 1.9, 1.3) * index as f32).map(f32::sin);
        for count in [1, 7, 8, 9, 30] {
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
