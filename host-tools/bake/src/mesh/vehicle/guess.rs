//! Decides whether a source is a vehicle, and which way it faces.

use crate::model::{Point, bounds, middle};
use crate::settings::Heading;
use crate::source::Source;
use nalgebra::Matrix3;
use std::ops::RangeInclusive;

/// In metres, from a bubble car to an articulated bus. The width has the mirrors in it.
const LENGTH: RangeInclusive<f64> = 2.2..=20.0;
const WIDTH: RangeInclusive<f64> = 1.1..=3.6;
const HEIGHT: RangeInclusive<f64> = 0.7..=4.6;
const LEAST_SLENDERNESS: f64 = 1.3;
/// Mass over the volume of the bounds, in kg/m³: from an empty box van to an armoured car.
const DENSITY: RangeInclusive<f64> = 35.0..=450.0;
/// The least height of a road wheel, in metres. A Mini's is 0.5, and a bin's castor 0.2.
const LEAST_WHEEL: f64 = 0.35;

const FRONT: [&str; 7] = ["front", "hood", "bonnet", "headl", "grill", "windshield", "windscreen"];
const REAR: [&str; 5] = ["rear", "back", "tail", "trunk", "exhaust"];

/// A vehicle's axes: x to its left, y up and z forward. Each lies along one of the mesh's.
#[derive(Clone, Copy, Debug)]
pub struct Axes(Matrix3<f64>);

impl Axes {
    fn new(up: Point, forward: Point) -> Self {
        Self(Matrix3::from_columns(&[up.cross(&forward), up, forward]))
    }

    pub fn enter(&self, point: Point) -> Point {
        self.0.tr_mul(&point)
    }

    pub fn leave(&self, point: Point) -> Point {
        self.0 * point
    }

    pub fn enter_box(&self, corners: [Point; 2]) -> [Point; 2] {
        bounds(corners.map(|corner| self.enter(corner)))
    }

    /// The mesh's axis that one of the vehicle's lies along.
    pub fn along(&self, axis: usize) -> usize {
        self.0.column(axis).iamax()
    }

    pub fn name(&self, axis: usize) -> String {
        format!("{}{}", if self.0.column(axis).sum() > 0.0 { '+' } else { '-' }, ['x', 'y', 'z'][self.along(axis)])
    }
}

/// It is longest from nose to tail, stands on its `wheels`, and has its named parts at the right ends. Where the mesh
/// says nothing, it faces along a positive axis with +y up. What is `given` stands.
pub fn axes(source: &Source, boxes: &[[Point; 2]], wheels: &[[Point; 2]], given: Heading) -> Axes {
    let (whole @ [low, high], Heading { forward, up }) = (source.bounds(), given);
    let (sides, centre) = (high - low, middle(whole));
    let level = up.map_or(sides, |up| sides - sides.component_mul(&up.abs()));
    let longest = if level.z * 1.05 >= level.max() { 2 } else { level.imax() };
    let lengthwise = forward.map_or(longest, |forward| forward.iamax());
    let mut up = up.unwrap_or(if lengthwise == 1 { Point::z() } else { Point::y() });
    if given.up.is_none() && wheels.len() >= 2 {
        let mut sunk = wheels.iter().map(|&wheel| centre - middle(wheel)).sum::<Point>().component_div(&sides);
        sunk[lengthwise] = 0.0;
        if sunk.amax() > 0.1 * wheels.len() as f64 {
            up = Point::ith(sunk.iamax(), sunk[sunk.iamax()].signum());
        }
    }
    let vote = |(node, &own): (u32, &[Point; 2])| {
        let name = source.scene.name(node).to_lowercase();
        let says = |words: &[&str]| f64::from(words.iter().any(|word| name.contains(word)));
        let offset = (middle(own) - centre)[lengthwise] / sides[lengthwise];
        if offset.abs() > 0.15 { (says(&FRONT) - says(&REAR)) * offset } else { 0.0 }
    };
    let votes: f64 = (0..).zip(boxes).map(vote).sum();
    Axes::new(up, forward.unwrap_or(Point::ith(lengthwise, if votes < 0.0 { -1.0 } else { 1.0 })))
}

/// Whether it has a road vehicle's size and mass.
pub fn is_sized(source: &Source, axes: Axes, mass: f64) -> bool {
    let [low, high] = axes.enter_box(source.bounds());
    let sides = high - low;
    let fits = WIDTH.contains(&sides.x) && HEIGHT.contains(&sides.y) && LENGTH.contains(&sides.z);
    fits && sides.z >= LEAST_SLENDERNESS * sides.x.max(sides.y) && DENSITY.contains(&(mass / sides.product()))
}

/// Whether two or more of the parts that are called `wheels` are large enough for a road.
pub fn has_road_wheels(wheels: &[[Point; 2]], axes: Axes) -> bool {
    wheels.iter().filter(|[low, high]| (high - low)[axes.along(1)] >= LEAST_WHEEL).count() >= 2
}
