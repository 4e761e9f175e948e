//! Wheels and rigid parts, as stiff prisms that strikers and the skin cannot pass.

use super::guess::Axes;
use crate::material::Material;
use crate::mesh::filling::weights;
use crate::mesh::surface::signed_volume;
use crate::model::{Element, Kind, Model, Paint, Point, Section, Tie, middle, union};
use crate::source::Source;
use std::f64::consts::TAU;

/// The shares of the vehicle's length between which a part's height and length must lie. A smaller one is trim, and a
/// larger one a chassis or a whole set of wheels. Both ride on the skin.
const SIZE: [f64; 2] = [0.05, 0.35];
/// The largest so many carry load.
const MOST: usize = 12;
/// In one block.
pub const MOST_NODES: usize = 13;
/// A wheel's height and length differ by less than this factor.
const ROUND: f64 = 1.25;
/// A hexagon's radius over that of the wheel, at which it stands out by as much as it falls short.
const HEXAGON: f64 = 1.06;

/// A node of the scene, with those under it, that keeps its shape.
pub struct HardPart {
    pub nodes: Vec<u32>,
    pub bounds: [Point; 2],
    /// Whether it is called one, or springs back as one.
    pub is_wheel: bool,
}

/// `boxes` are those of the scene's nodes. What lies within a larger hard part joins it.
pub fn hard_parts(source: &Source, wheels: &[bool], rides: &[bool], boxes: &[[Point; 2]]) -> Vec<HardPart> {
    let ([low, high], mut parts, mut owners) = (source.bounds(), Vec::<HardPart>::new(), Vec::<Option<usize>>::new());
    let length = (high - low).max();
    let whole = source.scene.gather(boxes.to_vec(), union);
    for (index, node) in source.scene.nodes.iter().enumerate() {
        let mut sides: [f64; 3] = (whole[index][1] - whole[index][0]).into();
        sides.sort_by(f64::total_cmp);
        let fits = (SIZE[0] * length..SIZE[1] * length).contains(&sides[1]) && sides[2] < 0.65 * length;
        let above = node.parent.and_then(|parent| owners[parent as usize]);
        let owner = above.or(fits.then_some(parts.len())).filter(|_| rides[index]);
        if owner == Some(parts.len()) {
            parts.push(HardPart { nodes: Vec::new(), bounds: whole[index], is_wheel: wheels[index] });
        }
        owner.into_iter().for_each(|owner| parts[owner].nodes.push(index as u32));
        owners.push(owner);
    }
    let size = |part: &HardPart| (part.bounds[1] - part.bounds[0]).norm();
    parts.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let mut kept: Vec<HardPart> = Vec::new();
    for part in parts {
        let holds =
            |[low, high]: [Point; 2]| (low - part.bounds[0]).max().max((part.bounds[1] - high).max()) < 0.02 * length;
        match kept.iter().position(|other| holds(other.bounds)) {
            Some(other) => kept[other].nodes.extend(part.nodes),
            None if kept.len() < MOST => kept.push(part),
            None => {}
        }
    }
    kept
}

/// A prism that lies across the vehicle, in the vehicle's axes.
pub struct Block {
    pub is_wheel: bool,
    centre: Point,
    half: Point,
    /// The centre, and then the corners in pairs.
    pub nodes: Vec<Point>,
}

impl Block {
    pub fn new(part: &HardPart, axes: Axes, [low, high]: [Point; 2]) -> Self {
        let own = axes.enter_box(part.bounds);
        let (centre, mut half) = (middle(own), (own[1] - own[0]) / 2.0);
        half = half.sup(&Point::repeat(0.25 * half.y.max(half.z)));
        let is_round = half.y.max(half.z) < ROUND * half.y.min(half.z);
        let is_wheel = is_round && own[0].y < low.y + 0.05 * (high.y - low.y);
        let turned = |corner: u8| (TAU * f64::from(corner) / 6.0).sin_cos();
        let ring: Vec<(f64, f64)> = match is_wheel {
            true => (0..6).map(turned).map(|(y, z)| (HEXAGON * y, HEXAGON * z)).collect(),
            false => vec![(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)],
        };
        let corners = ring.into_iter().flat_map(|(y, z)| [-1.0, 1.0].map(|x| Point::new(x, y, z).component_mul(&half)));
        Self { is_wheel, centre, half, nodes: [centre].into_iter().chain(corners.map(|arm| centre + arm)).collect() }
    }

    /// Two for each side, about the centre.
    fn tets(&self) -> impl Iterator<Item = [usize; 4]> {
        let corners = self.nodes.len() - 1;
        (0..corners).map(move |first| {
            let [a, b, c] = [0, 1, 2].map(|step| 1 + (first + step) % corners);
            if signed_volume([0, a, b, c].map(|node| self.nodes[node])) > 0.0 { [0, a, b, c] } else { [0, b, a, c] }
        })
    }

    /// Its edges, if its nodes start at `first`.
    pub fn edges(&self, first: u32) -> impl Iterator<Item = [u32; 2]> {
        let corners = self.nodes.len() as u32 - 1;
        let around = (0..corners).map(move |corner| [corner, (corner + 2) % corners]);
        let across = (0..corners).step_by(2).map(|corner| [corner, corner + 1]);
        around.chain(across).map(move |ends| ends.map(|end| first + 1 + end))
    }

    /// Whether a point of the skin lies in it, or over a wheel's face, where the skin only covers the well.
    pub fn covers(&self, point: Point) -> bool {
        let arm = (point - self.centre).component_div(&self.half).abs();
        if self.is_wheel {
            arm.yz().norm() < HEXAGON && arm.x < 1.0 + 0.6 * self.half.y / self.half.x
        } else {
            arm.max() < 1.0
        }
    }

    /// Ties a node to the nearest of its tetrahedra.
    pub fn tie(&self, first: u32, node: u32, point: Point) -> Tie {
        // Any four of its nodes will do, since it is rigid. Those that lie far apart lever least.
        let count = self.nodes.len() - 1;
        let wide = (0..count).flat_map(|from| {
            [[0, 1, 4, count - 3], [0, 2, 4, count - 3]].map(|steps| steps.map(|step| 1 + (from + step) % count))
        });
        let sound =
            |tet: &[usize; 4]| signed_volume(tet.map(|node| self.nodes[node])).abs() > 0.01 * self.half.product();
        let tie = |tet: [usize; 4]| Tie {
            node,
            corners: tet.map(|corner| first + corner as u32),
            weights: weights(tet.map(|corner| self.nodes[corner]), point),
        };
        Tie::least_levering(self.tets().chain(wide.filter(sound)).map(tie)).expect("a block has tetrahedra")
    }

    /// `stiffness` is about that between two of its nodes, in N/m.
    pub fn add_to(&self, model: &mut Model, axes: Axes, mass: f64, stiffness: f64) {
        let first = model.nodes.len() as u32;
        model.nodes.extend(self.nodes.iter().map(|&node| axes.leave(node)));
        let volume: f64 = self.tets().map(|tet| signed_volume(tet.map(|node| self.nodes[node]))).sum();
        let material = Material::elastic(stiffness / volume.cbrt(), 0.0, mass / volume);
        model.elements.extend(self.tets().map(|tet| Element {
            kind: Kind::Tet4,
            nodes: tet.map(|node| first + node as u32).into(),
            material,
            section: Section::Solid,
            paint: Paint::default(),
        }));
    }
}
