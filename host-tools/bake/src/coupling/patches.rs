//! Builds the tree of patches that the core makes a collider's convex hulls from.
//!
//! Triangles are first merged into small flat leaves. Those are merged so that each hull stays close to the surface
//! for as long as it can, since the core undoes the merges from the last one back.

use super::air::{Air, Hollows, Inside, Reach};
use super::merge::Forest;
use super::owners::PartShape;
use crate::mesh::surface::{Surface, area_vector, centroid, direction, gap};
use crate::model::{Point, bounds, union};
use crumple_core::internal::coupling::Patch;
use crumple_core::internal::skin::Span;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// Leaves for each hull, so that the hulls can gather around a dent.
const LEAVES: usize = 6;
/// The fewest triangles in the mean leaf.
const LEAF_TRIANGLES: usize = 4;
/// Leaves are about equally wide, since a flat face takes dents too. One that is bent by more than so many radians is
/// held far smaller, so that they end at creases.
const CREASE: f64 = 1.0;
/// What a hull's thickness and its width weigh against its gap. Chosen so that hollows come first, then thin patches
/// that a dent beside them does not enter, and then round ones.
const THICKNESS_WEIGHT: f64 = 0.3;
const WIDTH_WEIGHT: f64 = 0.04;
/// The points between which chords are tried: while merging, and at most for the record.
const CHORD_ENDS: [usize; 2] = [8, 40];
/// The depth behind a thin patch: as a share of its width, and at most as a share of the way to the far side.
const BACKING: [f64; 2] = [0.25, 0.35];

pub struct Tree {
    pub patches: Vec<Patch>,
    pub nodes: Vec<u16>,
    /// For each part that rides, its leaf.
    pub part_leaves: Vec<u16>,
    pub tolerance: f64,
    pub inside: Inside,
}

/// Triangles of the cage, or parts that ride on it.
#[derive(Clone, Default)]
struct Leaf {
    nodes: BTreeSet<u32>,
    riders: Vec<usize>,
    /// The nodes' places, and the riders' corners.
    points: Vec<Point>,
    facing: Facing,
}

#[derive(Clone, Copy, Default)]
struct Facing {
    area: f64,
    vector: Point,
}

impl Facing {
    fn join(self, other: Self) -> Self {
        Self { area: self.area + other.area, vector: self.vector + other.vector }
    }

    /// 1 if all of it faces one way.
    fn agreement(self) -> f64 {
        if self.area > 0.0 { (self.vector.norm() / self.area).min(1.0) } else { 1.0 }
    }
}

/// Triangles on their way to becoming a leaf: the boxes around their corners and around their normals.
struct Flat {
    places: [Point; 2],
    normals: [Point; 2],
    facing: Facing,
}

impl Flat {
    fn join(&self, other: &Self) -> Self {
        let facing = self.facing.join(other.facing);
        Self { places: union(self.places, other.places), normals: union(self.normals, other.normals), facing }
    }

    fn cost(&self) -> f64 {
        width(&self.places) * (1.0 + (width(&self.normals) / CREASE).powi(4))
    }
}

/// `surface` has a beam as a triangle with a repeated corner.
pub fn tree(surface: &Surface, hollows: Hollows, parts: &[PartShape], hulls: usize) -> Tree {
    let mut leaves = flat_leaves(surface, (LEAVES * hulls).min(surface.faces.len().div_ceil(LEAF_TRIANGLES)));
    let riders = add_riders(&mut leaves, surface, parts, hulls);
    let points: Vec<Point> = leaves.iter().flat_map(|leaf| leaf.points.iter().copied()).collect();
    let air = Air::around(surface, hollows, &points, riders);

    let boxes: Vec<_> = leaves.iter().map(|leaf| bounds(leaf.points.iter().copied())).collect();
    let pairs = (0..boxes.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
    let touching = pairs.filter(|&[a, b]| gap(boxes[a], boxes[b]) < air.tolerance);
    let links = touching.chain(chain(boxes.iter().map(|[low, high]| (low + high) / 2.0).collect()));
    let ends = leaves.iter().map(|leaf| spread(&leaf.points, CHORD_ENDS[0])).collect();
    let join = |a: &Vec<Point>, b: &Vec<Point>| spread(&[a.as_slice(), b].concat(), CHORD_ENDS[0]);
    let forest = Forest::grow(ends, links, 1, join, |ends| {
        let Reach { gap, thickness } = air.reach(ends);
        gap + THICKNESS_WEIGHT * thickness + WIDTH_WEIGHT * width(ends)
    });
    lay_out(&forest, &leaves, surface, &air, parts.len())
}

fn flat_leaves(surface: &Surface, wanted: usize) -> Vec<Leaf> {
    let mut fans = vec![Vec::new(); surface.points.len()];
    for (index, face) in surface.faces.iter().enumerate() {
        face.iter().for_each(|&node| fans[node as usize].push(index));
    }
    // A fan of a thousand triangles needs no link between every two.
    let around = fans
        .iter()
        .flat_map(|fan| (0..fan.len()).flat_map(move |a| (a.saturating_sub(8)..a).map(move |b| [fan[a], fan[b]])));
    let single = |triangle| {
        let vector = area_vector(triangle);
        Flat {
            places: bounds(triangle),
            normals: [direction(vector); 2],
            facing: Facing { area: vector.norm(), vector },
        }
    };
    let pieces = surface.patches().len();
    let loose = chain(surface.triangles().filter(|_| pieces > wanted).map(|triangle| centroid(&triangle)).collect());
    let forest =
        Forest::grow(surface.triangles().map(single).collect(), around.chain(loose), wanted, Flat::join, Flat::cost);
    let leaf = |&root: &usize| {
        let nodes: BTreeSet<u32> = forest.leaves(root).into_iter().flat_map(|face| surface.faces[face]).collect();
        let points = nodes.iter().map(|&node| surface.points[node as usize]).collect();
        Leaf { nodes, points, facing: forest.clusters[root].facing, riders: Vec::new() }
    };
    forest.roots.iter().map(leaf).collect()
}

/// Links places in their order along the longest side, so that loose pieces end up in one tree.
fn chain(places: Vec<Point>) -> impl Iterator<Item = [usize; 2]> {
    let [low, high] = bounds(places.iter().copied());
    let (axis, mut order) = ((high - low).imax(), Vec::from_iter(0..places.len()));
    order.sort_by(|&a, &b| places[a][axis].total_cmp(&places[b][axis]));
    (1..order.len()).map(move |next| [order[next - 1], order[next]])
}

/// Gives the `most` largest riders a leaf each, and the rest to the nearest. Returns the boxes of those with a leaf.
fn add_riders(leaves: &mut Vec<Leaf>, surface: &Surface, parts: &[PartShape], most: usize) -> Vec<[Point; 2]> {
    let riders = parts.iter().enumerate().filter(|(_, part)| part.rides && part.collides && !part.triangles.is_empty());
    let mut riders: Vec<_> = riders.map(|(index, part)| (index, spread(part.triangles.as_flattened(), 26))).collect();
    riders.sort_by(|a, b| width(&b.1).total_cmp(&width(&a.1)));
    let mut boxes = Vec::new();
    for (part, points) in riders {
        let middle = centroid(&points);
        let distance =
            |leaf: &&mut Leaf| leaf.points.iter().map(|point| (point - middle).norm()).fold(f64::MAX, f64::min);
        let is_large = boxes.len() < most && width(&points) > 0.05 * surface.span();
        match leaves.iter_mut().min_by(|a, b| distance(a).total_cmp(&distance(b))).filter(|_| !is_large) {
            Some(leaf) => leaf.riders.push(part),
            None => {
                boxes.push(bounds(points.iter().copied()));
                leaves.push(Leaf { riders: vec![part], points, ..Leaf::default() });
            }
        }
    }
    boxes
}

/// Up to `count` of the points, each the furthest from those before it.
fn spread(points: &[Point], count: usize) -> Vec<Point> {
    let (middle, mut picked) = (centroid(points), Vec::new());
    let mut gaps: Vec<f64> = points.iter().map(|point| (point - middle).norm_squared() + f64::MIN_POSITIVE).collect();
    while picked.len() < count
        && let Some(next) = (0..points.len()).filter(|&i| gaps[i] > 0.0).max_by(|&a, &b| gaps[a].total_cmp(&gaps[b]))
    {
        for (gap, point) in gaps.iter_mut().zip(points) {
            *gap = (point - points[next]).norm_squared().min(if picked.is_empty() { f64::MAX } else { *gap });
        }
        picked.push(points[next]);
    }
    picked
}

fn width(points: &[Point]) -> f64 {
    let [low, high] = bounds(points.iter().copied());
    (high - low).norm()
}

/// Numbers the patches breadth first, and the leaves depth first.
fn lay_out(forest: &Forest<Vec<Point>>, leaves: &[Leaf], surface: &Surface, air: &Air, parts: usize) -> Tree {
    let (mut nodes, mut part_leaves) = (Vec::new(), vec![0; parts]);
    let mut places = vec![(0, Span::default()); leaves.len()];
    for (rank, leaf) in (0_u16..).zip(forest.leaves(forest.roots[0])) {
        let start = nodes.len() as u32;
        nodes.extend(leaves[leaf].nodes.iter().map(|&node| node as u16));
        places[leaf] = (rank, Span { start, end: nodes.len() as u32 });
        leaves[leaf].riders.iter().for_each(|&part| part_leaves[part] = rank);
    }
    let (mut order, mut children) = (vec![forest.roots[0]], Vec::new());
    while let Some(&cluster) = order.get(children.len()) {
        children.push(forest.children[cluster].map_or(0, |_| order.len() as u16));
        order.extend(forest.children[cluster].into_iter().flatten());
    }

    let on_surface: BTreeSet<u16> = nodes.iter().copied().collect();
    let describe = |(&cluster, &children): (&usize, &u16)| {
        let own = forest.leaves(cluster);
        let [first, last] = [own[0], own[own.len() - 1]].map(|leaf| places[leaf]);
        let points: Vec<Point> = own.iter().flat_map(|&leaf| leaves[leaf].points.iter().copied()).collect();
        let reach = air.reach(&spread(&points, (CHORD_ENDS[0] + 2 * own.len()).min(CHORD_ENDS[1])));
        let facing = own.iter().fold(Facing::default(), |sum, &leaf| sum.join(leaves[leaf].facing));
        let (opposite, backing) = backing(&points, facing, reach, &on_surface, surface, air).unwrap_or_default();
        Patch {
            nodes: Span { start: first.1.start, end: last.1.end },
            leaves: [first.0, last.0 + 1],
            children,
            opposite,
            backing: backing as f32,
            gap: reach.gap as f32,
            thickness: reach.thickness as f32,
        }
    };
    let mut patches: Vec<Patch> = order.par_iter().zip(&children).map(describe).collect();
    if air.inside != Inside::Convex {
        patches[0].gap = patches[0].gap.max(air.mouth as f32);
    }
    // A hull holds its children's, whatever its few chords have missed.
    for parent in (0..patches.len()).rev().filter(|&parent| children[parent] > 0) {
        for child in [0, 1].map(|second| patches[usize::from(children[parent]) + second]) {
            patches[parent].gap = patches[parent].gap.max(child.gap);
            patches[parent].thickness = patches[parent].thickness.max(child.thickness);
        }
    }
    Tree { patches, nodes, part_leaves, tolerance: air.tolerance, inside: air.inside }
}

/// For a thin patch of a closed body: the node behind it, and the share of the way there that its hull should reach.
fn backing(
    points: &[Point],
    facing: Facing,
    reach: Reach,
    candidates: &BTreeSet<u16>,
    surface: &Surface,
    air: &Air,
) -> Option<(u16, f64)> {
    let (middle, inward, depth) = (centroid(points), -direction(facing.vector), BACKING[0] * width(points));
    if facing.area == 0.0 || facing.agreement() < 0.7 || reach.thickness > depth {
        return None;
    }
    let beyond = points.iter().map(|point| (point - middle).dot(&inward)).fold(0.0, f64::max) + air.tolerance;
    let arms = candidates.iter().map(|&node| (node, surface.points[usize::from(node)] - middle));
    let behind = arms.filter(|(_, arm)| arm.dot(&inward) > beyond.max(0.9 * arm.norm()));
    let (node, arm) = behind.min_by(|a, b| a.1.norm().total_cmp(&b.1.norm()))?;
    let share = (depth / arm.norm()).min(BACKING[1]);
    air.is_inside(middle + arm * share).then_some((node, share))
}
