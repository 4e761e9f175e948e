//! Seeds whose Voronoi cells make the spider's web in which a struck pane cracks: spokes from one place, and rings.

use super::samples::cell;
use crate::mesh::surface::centroid;
use crate::model::Point;
use nalgebra::{Matrix3, Vector2};
use std::f64::consts::TAU;

/// A pane's depth over its height, as standard deviations, past which it is too bent for one web.
const MOST_DEPTH: f64 = 0.5;
/// How far the web's centre is from the pane's, in standard deviations of its length. Chosen by eye, as is all below.
const OFF_CENTRE: f64 = 0.5;
const LEAST_SPOKES: usize = 8;
/// How far a seed is out of step: in its angle, as a share of that between spokes, and in its radius.
const JITTER: [f64; 2] = [0.5, 0.5];

/// `count` seeds, for a pane that is sampled by `points`. `None` if it is bent or in pieces, so that a cell would be empty.
pub fn web(points: &[Point], count: usize) -> Option<Vec<Point>> {
    let middle = centroid(points);
    let moments: Matrix3<f64> = points.iter().map(|point| (point - middle) * (point - middle).transpose()).sum();
    let eigen = (moments / points.len() as f64).try_symmetric_eigen(1e-12, 64)?;
    let mut axes =
        [0, 1, 2].map(|axis| (eigen.eigenvalues[axis].abs().sqrt(), eigen.eigenvectors.column(axis).into_owned()));
    axes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let [(length, along), (height, up), (depth, _)] = axes;
    if depth >= MOST_DEPTH * height {
        return None;
    }
    let centre = middle + along * (OFF_CENTRE * length);
    let flat: Vec<_> = points.iter().map(|p| Vector2::new((p - centre).dot(&along), (p - centre).dot(&up))).collect();

    let rings = (count / LEAST_SPOKES).clamp(1, 3);
    let spokes = count.div_ceil(rings);
    let noise = |index: usize| (index as f64 * 0.618_033_989).fract() - 0.5;
    let seed = |index: usize| {
        let (ring, spoke) = (index / spokes, index % spokes);
        let (sine, cosine) = (TAU * (spoke as f64 + JITTER[0] * noise(spoke)) / spokes as f64).sin_cos();
        let reaches = flat.iter().map(|point| (point.dot(&Vector2::new(cosine, sine)), point.norm()));
        let reach =
            reaches.filter(|(reach, distance)| *reach > 0.98 * distance).fold(0.0, |most, (reach, _)| reach.max(most));
        // The first ring is round, so that its cells meet in the centre.
        let share = ring as f64 / rings as f64 * (1.0 + JITTER[1] * noise(index));
        centre + (along * cosine + up * sine) * (0.3 * height + share * (reach - 0.3 * height).max(height))
    };
    let (seeds, mut is_used) = ((0..count).map(seed).collect::<Vec<_>>(), vec![false; count]);
    points.iter().for_each(|&point| is_used[cell(&seeds, point)] = true);
    is_used.iter().all(|&is_used| is_used).then_some(seeds)
}
