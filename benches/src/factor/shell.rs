//! The matrix of one implicit step of a steel shell, scaled by the mass of a node.

use crate::bakes::Nodes;
use nalgebra::{Matrix3, Vector3};
use rapier3d::math::Vector;
use rapier3d::parry::transformation::convex_hull;
use std::collections::BTreeMap;

const RADIUS: f64 = 0.4;
const THICKNESS: f64 = 1e-3;
/// Young's modulus over density, in m²/s².
const STEEL: f64 = 200e9 / 7850.0;
const STEP: f64 = 1e-3;

/// Its nodes are in the order that the bake would give them.
pub struct Shell {
    pub nodes: usize,
    /// The lower triangle, by column and then row.
    pub blocks: BTreeMap<[u32; 2], Matrix3<f64>>,
}

impl Shell {
    /// A sphere has no short cut through it, which makes it the hardest closed shell to dissect.
    pub fn sphere(nodes: usize) -> Self {
        let spiral = (0..nodes).map(|node| {
            let (height, turn) = ((2 * node + 1) as f32 / nodes as f32 - 1.0, node as f32 * 2.399_963);
            (Vector::new(turn.cos(), 0.0, turn.sin()) * (1.0 - height * height).sqrt()).with_y(height)
        });
        let (points, triangles) = convex_hull(&spiral.collect::<Vec<_>>());
        let points: Vec<_> = points.iter().map(|p| Vector3::from(p.to_array()).cast() * RADIUS).collect();
        Self::new(&points, &triangles)
    }

    /// On a blob's own simulation mesh.
    pub fn of(Nodes { positions, triangles, .. }: &Nodes) -> Self {
        Self::new(&positions.iter().map(|&point| Vector3::from(point).cast()).collect::<Vec<_>>(), triangles)
    }

    /// A spring along each edge, and a hinge across it.
    fn new(points: &[Vector3<f64>], triangles: &[[u32; 3]]) -> Self {
        let sides = triangles.iter().flat_map(|&[a, b, c]| [([a, b], c), ([b, c], a), ([c, a], b)]);
        let facing: BTreeMap<_, _> = sides.collect();
        let hinges: Vec<[u32; 4]> = (facing.iter().filter(|([a, b], _)| a < b))
            .filter_map(|(&[a, b], &c)| Some([a, b, c, *facing.get(&[b, a])?]))
            .collect();
        let pairs: Vec<_> = hinges.iter().flat_map(|&[a, b, c, d]| [[a, b], [c, d]]).collect();
        let mut renumbered = vec![0; points.len()];
        for (new, old) in (0..).zip(crumple::internal::order(points, &pairs)) {
            renumbered[old as usize] = new;
        }
        let masses = (0..points.len() as u32).map(|node| ([node; 2], Matrix3::identity()));
        let mut shell = Self { nodes: points.len(), blocks: masses.collect() };
        for hinge in hinges {
            let [a, b, c, d] = hinge.map(|node| points[node as usize]);
            let nodes = hinge.map(|node| renumbered[node as usize]);
            let (along, length) = ((b - a).normalize(), (b - a).norm());
            let across = along.cross(&(c - d)).normalize();
            let stretching = STEEL * (STEP / length).powi(2);
            shell.add_spring(&nodes, &[along, -along], stretching);
            shell.add_spring(
                &nodes,
                &[across, across, -across, -across],
                stretching * (THICKNESS / length).powi(2) / 8.0,
            );
        }
        shell
    }

    fn add_spring(&mut self, nodes: &[u32], gradient: &[Vector3<f64>], stiffness: f64) {
        for (&row, down) in nodes.iter().zip(gradient) {
            for (&column, across) in nodes.iter().zip(gradient).filter(|&(&column, _)| column <= row) {
                *self.blocks.entry([column, row]).or_default() += stiffness * down * across.transpose();
            }
        }
    }

    /// |A x - b| / |b|.
    pub fn residual(&self, x: &[[f32; 3]], b: &[[f32; 3]]) -> f64 {
        let widen = |v: &[[f32; 3]]| v.iter().map(|&entry| Vector3::from(entry).cast()).collect::<Vec<Vector3<f64>>>();
        let norm = |v: &[Vector3<f64>]| v.iter().map(Vector3::norm_squared).sum::<f64>().sqrt();
        let (x, mut rest) = (widen(x), widen(b));
        for (&[column, row], block) in &self.blocks {
            rest[row as usize] -= block * x[column as usize];
            if row != column {
                rest[column as usize] -= block.transpose() * x[row as usize];
            }
        }
        norm(&rest) / norm(&widen(b))
    }
}
