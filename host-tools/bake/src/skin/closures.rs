//! Tells a vehicle's doors, lids and bumpers by their names and places, and which edge each hangs by.

use crate::model::{Point, middle};
use crate::settings::Heading;

/// What a name says that a part is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closure {
    Door,
    Bonnet,
    Boot,
    Tailgate,
    Bumper,
}

const WORDS: [(&str, Closure); 9] = [
    ("bumper", Closure::Bumper),
    ("bonnet", Closure::Bonnet),
    ("hood", Closure::Bonnet),
    ("tailgate", Closure::Tailgate),
    ("liftgate", Closure::Boot),
    ("hatch", Closure::Boot),
    ("boot", Closure::Boot),
    ("trunk", Closure::Boot),
    ("door", Closure::Door),
];
/// A name with one of these is of the body around a closure, or of something else altogether.
const NOT_CLOSURE: [&str; 11] =
    ["frame", "sill", "jamb", "pillar", "floor", "step", "hatchback", "outdoor", "indoor", "2door", "4door"];

impl Closure {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let found = WORDS.iter().find(|(word, _)| name.contains(word));
        found.filter(|_| !NOT_CLOSURE.iter().any(|word| name.contains(word))).map(|&(_, closure)| closure)
    }
}

/// The edge that a part hangs by.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// For the bake's report.
    pub name: &'static str,
    /// It is what sticks out furthest this way.
    pub toward: Point,
    /// The direction of the hinge.
    pub along: Point,
    /// The way that a bumper droops. Anything else opens away from the body.
    pub droop: Option<Point>,
}

/// How a vehicle lies.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    bounds: [Point; 2],
    forward: Point,
    up: Point,
}

impl Layout {
    /// It faces +z with +y up, unless it is longest another way, or its bonnets or boots are at the other end. What
    /// is `given` stands.
    pub fn new(bounds: [Point; 2], given: Heading, closures: impl Iterator<Item = (Closure, [Point; 2])>) -> Self {
        let sides = bounds[1] - bounds[0];
        let sides = given.up.map_or(sides, |up| sides - sides.component_mul(&up.abs()));
        let forward = given.forward.unwrap_or(if sides.x > sides.z.max(sides.y) {
            Point::x()
        } else if sides.y > 1.5 * sides.z.max(sides.x) || sides.z == 0.0 {
            -Point::y()
        } else {
            Point::z()
        });
        let up = given.up.unwrap_or(if forward.iamax() == 1 { Point::z() } else { Point::y() });
        let layout = Self { bounds, forward, up };
        let vote = |(closure, part)| match closure {
            Closure::Bonnet => layout.offset(part, forward),
            Closure::Boot | Closure::Tailgate => -layout.offset(part, forward),
            Closure::Door | Closure::Bumper => 0.0,
        };
        let is_turned = given.forward.is_none() && closures.map(vote).sum::<f64>() < 0.0;
        if is_turned { Self { forward: -forward, ..layout } } else { layout }
    }

    /// From the vehicle's middle to a part's, as a share of the vehicle's extent along an axis.
    fn offset(&self, [low, high]: [Point; 2], axis: Point) -> f64 {
        (low + high - self.bounds[0] - self.bounds[1]).dot(&axis) / 2.0 / extent(self.bounds, axis).max(1e-12)
    }

    /// `None` for what is too small, or in no place for such a part: a handle, or both doors in one node.
    pub fn edge(&self, closure: Closure, part: [Point; 2]) -> Option<Edge> {
        let Self { forward, up, bounds } = *self;
        let side = up.cross(&forward);
        let [ahead, aside, above] = [forward, side, up].map(|axis| self.offset(part, axis));
        let [length, width, height] = [forward, side, up].map(|axis| extent(part, axis));
        let (inward, outward) = (-forward * ahead.signum(), side * aside.signum());
        let edge = |name, toward, along| Some(Edge { name, toward, along, droop: None });
        let top = 0.5 + above + 0.5 * height / extent(bounds, up);
        match closure {
            _ if length.max(width).max(height) < 0.1 * extent(bounds, forward) => None,
            Closure::Door if aside.abs() > 0.15 && length > width => edge("front edge", forward, up),
            _ if ahead.abs() < 0.12 => None,
            Closure::Door if aside.abs() > 0.1 => edge("outer edge", outward, up),
            Closure::Door if ahead > -0.25 => None,
            Closure::Bumper => Some(Edge { name: "left end", toward: side, along: forward, droop: Some(-up) }),
            // A pickup's ends well below the roof.
            Closure::Tailgate if top < 0.75 && height > length => edge("bottom edge", -up, side),
            _ if height > length => edge("top edge", up, side),
            _ => edge(if ahead > 0.0 { "rear edge" } else { "front edge" }, inward, side),
        }
    }

    /// Whether a fitting's middle is on a closure, or over it as a door's window is.
    pub fn carries(&self, [low, high]: [Point; 2], fitting: [Point; 2]) -> bool {
        let (middle, slack) = (middle(fitting), 0.03 * extent(self.bounds, self.forward));
        let high = high + self.up * (0.5 * extent([low, high], self.up));
        (low - middle).max().max((middle - high).max()) < slack
    }
}

fn extent([low, high]: [Point; 2], axis: Point) -> f64 {
    (high - low).dot(&axis).abs()
}
