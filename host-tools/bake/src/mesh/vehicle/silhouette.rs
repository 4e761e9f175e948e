//! Tells a vehicle from a prop of its size by shape alone: it stands on wheels, or has a car's profile.
//!
//! The numbers are chosen to pass saloons, hatchbacks and vans, and to stop tanks, ramps, bins, sheds and boats.

use super::guess::Axes;
use crate::mesh::surface::{area_vector, sample};
use crate::model::Point;
use crate::source::Source;
use std::ops::RangeInclusive;

/// The slices from tail to nose.
const SLICES: usize = 256;
/// Two heights over the road, in metres, at which a tyre is cut.
const CUTS: [f64; 2] = [0.02, 0.08];
/// The length of the upper cut, in metres: that of a wheel of 0.35 to 1.8 m.
const CHORD: RangeInclusive<f64> = 0.3..=0.75;
/// The upper cut over the lower: 1.9 for a circle, 1.4 for an octagon on its side, and 1 for a foot or a saddle.
const LEAST_FLARE: f64 = 1.25;
/// The share of the length that counts as the nose, and its height over the body's.
const NOSE: (f64, RangeInclusive<f64>) = (0.05, 0.2..=0.8);
/// The share of the height above which a body is its roof, and of the length that lies before that.
const ROOF: f64 = 0.85;
const LEAST_SETBACK: f64 = 0.15;
/// The share of the plan that a level roof covers, and the upward component of its normal.
const LEVEL_ROOF: [f64; 2] = [0.1, 0.95];
/// The share of the front view that a screen covers, and the upward component of its normal: 15° to 80° from level.
const SCREEN: (f64, RangeInclusive<f64>) = (0.1, 0.17..=0.966);
/// The width of the lowest tenth over that of the lower half. A lying cylinder has 0.6.
const LEAST_FLOOR: f64 = 0.7;

/// But for the `sides`, all is in shares of the bounds.
pub struct Silhouette {
    sides: Point,
    /// For each slice: its top, and the bottom of its left and its right quarter.
    tops: Vec<f64>,
    bottoms: [Vec<f64>; 2],
    /// Half the width of the lowest tenth, and of the lower half.
    reaches: [f64; 2],
    roof: f64,
    /// What slopes in the upper half, as the tail sees it and as the nose does.
    screens: [f64; 2],
    /// How far the middle of the surface is off centre.
    lean: f64,
}

impl Silhouette {
    pub fn new(source: &Source, axes: Axes) -> Self {
        let ([low, high], mesh) = (axes.enter_box(source.bounds()), &source.mesh);
        let (sides, mut tops, mut bottoms) = (high - low, vec![0f64; SLICES], [0; 2].map(|_| vec![1f64; SLICES]));
        let (mut reaches, mut roof, mut screens, mut moment, mut area) = ([0f64; 2], 0.0, [0.0; 2], 0.0, 0.0);
        for triangle in &mesh.triangles {
            let corners = triangle.map(|vertex| axes.enter(mesh.positions[vertex as usize]) - low);
            let vector = area_vector(corners);
            let (size, mut points, mut above) = (vector.norm(), 0.0, [0.0; 2]);
            sample(corners, 0.5 * sides.z / SLICES as f64, |point| {
                let point = point.component_div(&sides);
                let (slice, aside) = (((point.z * SLICES as f64) as usize).min(SLICES - 1), point.x - 0.5);
                tops[slice] = tops[slice].max(point.y);
                if aside.abs() > 0.25 {
                    let bottom = &mut bottoms[usize::from(aside > 0.0)][slice];
                    *bottom = bottom.min(point.y);
                }
                let lower = reaches.iter_mut().zip([0.1, 0.5]).filter(|&(_, height)| point.y < height);
                lower.for_each(|(reach, _)| *reach = reach.max(aside.abs()));
                (points, above) =
                    (points + 1.0, [above[0] + f64::from(point.y > 0.5), above[1] + f64::from(point.y > ROOF)]);
            });
            // Winding is not to be trusted, so each face is taken to look up.
            let normal = vector * vector.y.signum() / size.max(f64::MIN_POSITIVE);
            if normal.y > LEVEL_ROOF[1] {
                roof += size * above[1] / points / (sides.x * sides.z);
            }
            if SCREEN.1.contains(&normal.y) && normal.z.abs() > normal.x.abs() {
                screens[usize::from(normal.z > 0.0)] += vector.z.abs() * above[0] / points / (sides.x * sides.y);
            }
            (moment, area) = (moment + size * corners.iter().map(|corner| corner.x).sum::<f64>() / 3.0, area + size);
        }
        Self { sides, tops, bottoms, reaches, roof, screens, lean: (moment / area / sides.x - 0.5).abs() }
    }

    pub fn is_a_vehicles(&self) -> bool {
        let on_wheels = self.bottoms.iter().all(|bottoms| self.tyres(bottoms) >= 2);
        self.lean < 0.05 && (on_wheels || self.has_a_cars_profile())
    }

    /// How many times one side comes down to the road in a curve.
    fn tyres(&self, bottoms: &[f64]) -> usize {
        let [lower, upper] = CUTS.map(|cut| move |bottom: &f64| *bottom < cut / self.sides.y);
        let is_tyre = |run: &&[f64]| {
            let (chord, patch) = (run.len() as f64, run.iter().filter(|bottom| lower(bottom)).count() as f64);
            patch > 0.0 && chord > LEAST_FLARE * patch && CHORD.contains(&(chord * self.sides.z / SLICES as f64))
        };
        bottoms.split(|bottom| !upper(bottom)).filter(is_tyre).count()
    }

    /// A wide floor; and from one end a blunt nose, then a sloping screen, and then a level roof.
    fn has_a_cars_profile(&self) -> bool {
        let rises_from = |end: usize| {
            let top = |depth: usize| self.tops[if end == 0 { depth } else { SLICES - 1 - depth }];
            let highest = |share: f64| (0..(share * SLICES as f64) as usize).map(top).fold(0.0, f64::max);
            NOSE.1.contains(&highest(NOSE.0)) && highest(LEAST_SETBACK) < ROOF && self.screens[end] > SCREEN.0
        };
        self.reaches[0] > LEAST_FLOOR * self.reaches[1] && self.roof > LEVEL_ROOF[0] && (0..2).any(rises_from)
    }
}
