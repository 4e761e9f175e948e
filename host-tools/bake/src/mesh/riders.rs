//! Finds the parts, such as wheels, that ride on the model instead of being part of it.

use super::frame::{Cuboid, UnitFrame};
use super::surface::{Groups, area_vector, gap};
use crate::model::{Point, bounds, union};
use crate::settings::PartKind;
use crate::source::RenderMesh;
use std::collections::HashSet;

/// The least share of the area that must be left for the rest to be a body of its own.
const LEAST_REST: f64 = 0.3;
/// Parts whose boxes are closer than this hold each other, in the unit frame.
const TOUCHING: f64 = 0.02;

pub fn keeps_its_shape(kind: PartKind) -> bool {
    matches!(kind, PartKind::Elastic | PartKind::Rigid)
}

/// For each of the scene's nodes, whether it keeps its shape, is neither sewn to the rest nor `fixed`, and leaves a
/// rest that stands without it.
pub fn find(mesh: &RenderMesh, kinds: &[PartKind], frame: UnitFrame, clamps: &[Cuboid]) -> Vec<bool> {
    let mut rides: Vec<_> = kinds.iter().map(|&kind| keeps_its_shape(kind)).collect();
    if !rides.contains(&true) {
        return rides;
    }
    let triangles = || frame.triangles(mesh).zip(mesh.triangle_nodes.iter().map(|&node| node as usize));
    let key = |point: Point| <[i32; 3]>::from(point.map(|x| (x * 1e6).round() as i32));
    let rest: HashSet<_> =
        triangles().filter(|&(_, node)| !rides[node]).flat_map(|(corners, _)| corners.map(key)).collect();
    let mut parts = vec![Extent { area: 0.0, bounds: bounds([]) }; kinds.len()];
    for (corners, node) in triangles() {
        rides[node] = rides[node]
            && corners.iter().filter(|&&corner| rest.contains(&key(corner))).count() < 2
            && !clamps.iter().any(|clamp| corners.iter().any(|&corner| clamp.holds(corner)));
        let part = &mut parts[node];
        part.bounds = union(part.bounds, bounds(corners));
        part.area += area_vector(corners).norm();
    }
    let whole: f64 = parts.iter().map(|part| part.area).sum();
    let rest: Vec<_> = parts.into_iter().zip(&rides).filter(|(_, rides)| !**rides).map(|(part, _)| part).collect();
    let left: f64 = rest.iter().map(|part| part.area).sum();
    if left < LEAST_REST * whole || largest_cluster(rest) < 0.9 * left {
        rides.fill(false);
    }
    rides
}

#[derive(Clone)]
struct Extent {
    area: f64,
    bounds: [Point; 2],
}

/// The area of the largest set of parts that touch one another.
fn largest_cluster(mut parts: Vec<Extent>) -> f64 {
    parts.retain(|part| part.area > 0.0);
    parts.sort_by(|a, b| a.bounds[0].x.total_cmp(&b.bounds[0].x));
    let mut clusters = Groups::new(parts.len());
    for (first, part) in parts.iter().enumerate() {
        let later = (first + 1..parts.len()).take_while(|&i| parts[i].bounds[0].x < part.bounds[1].x + TOUCHING);
        for second in later.filter(|&i| gap(part.bounds, parts[i].bounds) < TOUCHING) {
            clusters.join(first as u32, second as u32);
        }
    }
    let area = |cluster: &Vec<u32>| cluster.iter().map(|&part| parts[part as usize].area).sum();
    clusters.members().iter().map(area).fold(0.0, f64::max)
}
