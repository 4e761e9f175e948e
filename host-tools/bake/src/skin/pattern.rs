//! The pattern of folds: a height at each point of space, made of flat facets that meet in straight lines.
//!
//! A family of folds is the median of three triangle waves that run roughly along one axis, each kinked by a wave that
//! runs across it. They are long beside their pitch, or the sheet would look like foil. Each fold is where two waves
//! cross, so folds end and fork as they do in crushed sheet, and every facet is about as steep. The periods share no
//! short multiple, so the eye finds no repeat. `marks.glsl` in the core has the same pattern. Its numbers
//! were chosen by eye.

use crate::math::{Vec3, smoothstep};

/// The direction of each wave of the first family, over its period.
const WAVES: [Vec3; 3] = [Vec3::new(0.62, 0.085, -0.07), Vec3::new(0.49, -0.09, -0.05), Vec3::new(0.39, 0.02, 0.1)];
/// The same for the waves that kink them.
const KINKS: [Vec3; 3] = [Vec3::new(0.11, 0.14, 0.165), Vec3::new(-0.17, 0.185, -0.13), Vec3::new(0.13, -0.16, 0.105)];
/// How far a kink shifts a wave, in its periods.
const SHIFT: f32 = 0.12;
/// The gap between two waves over which the gradient turns from one to the other: a sheet bends on a radius.
const BEND: f32 = 0.08;

/// One family's pattern at a point.
#[derive(Clone, Copy, Debug)]
pub struct Facet {
    /// From -1 to 1.
    pub height: f32,
    /// Of the height.
    pub gradient: Vec3,
    /// Zero on a crest, and growing away from it.
    pub below_crest: f32,
}

/// A triangle wave of unit period from -1 to 1, and its slope.
fn wave(phase: f32) -> (f32, f32) {
    let along = phase - phase.floor() - 0.5;
    (4.0 * along.abs() - 1.0, 4f32.copysign(along))
}

impl Facet {
    /// For the folds across an `axis`. `point` is in fold lengths.
    pub fn at(point: Vec3, axis: usize) -> Self {
        let point = Vec3::from_fn(|index, _| point[(index + axis) % 3]);
        let mut waves = [0, 1, 2].map(|index| {
            let (kink, turn) = wave(KINKS[index].dot(&point) + 0.1 + 0.3 * index as f32);
            let (height, slope) = wave(WAVES[index].dot(&point) + SHIFT * kink + 0.3 * index as f32);
            (height, (WAVES[index] + KINKS[index] * (SHIFT * turn)) * slope)
        });
        waves.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [low, (height, own), high] = waves;
        let turn =
            |(other, gradient): (f32, Vec3)| (gradient - own) * (0.5 * smoothstep(BEND, 0.0, (other - height).abs()));
        let gradient = own + turn(low) + turn(high);
        Self {
            height,
            gradient: Vec3::from_fn(|index, _| gradient[(index + 3 - axis) % 3]),
            below_crest: high.0 - height,
        }
    }
}
