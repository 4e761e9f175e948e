//! Computes the normals that a file lacks, weighted by angle (Thürmer and Wüthrich, 1998).

use super::vertices::{self, Splitter};
use crate::mesh::surface::Groups;
use crate::model::Point;
use crate::source::RenderMesh;
use std::collections::HashMap;

/// Faces that meet at more than 40° show an edge: an octagonal prism does, and a ten-sided one is round.
const COS_CREASE: f64 = 0.766;
/// How many other faces on a non-manifold edge each face is compared with.
const FINS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Creases {
    /// A vertex on a crease gets a copy for each side.
    Split,
    /// No vertex is added.
    Smooth,
}

/// A unit normal, or zero for one that is missing or unusable.
pub fn unit(normal: Point) -> [f32; 3] {
    normal.try_normalize(1e-150).filter(|unit| unit.norm() > 0.5).map_or([0.0; 3], |unit| unit.cast().into())
}

/// Replaces each zero normal and each zero tangent.
pub fn complete(mesh: &mut RenderMesh, creases: Creases) {
    mesh.normals.resize(mesh.positions.len(), [0.0; 3]);
    if mesh.normals.contains(&[0.0; 3]) {
        compute(mesh, creases);
    }
    if mesh.tangents.iter().any(|tangent| tangent[..3] == [0.0; 3]) {
        complete_tangents(mesh);
    }
}

/// A missing tangent runs along u, and its bitangent against v, as glTF's normal maps have them. Where there are no UVs
/// nothing uses it, and any that lies in the surface will do.
fn complete_tangents(mesh: &mut RenderMesh) {
    let mut sums = vec![[Point::zeros(); 2]; mesh.positions.len()];
    for corners in mesh.triangles.iter().filter(|_| !mesh.uvs.is_empty()).map(|corners| corners.map(|it| it as usize)) {
        let ([a, b, c], [p, q, r]) =
            (corners.map(|it| mesh.positions[it]), corners.map(|it| mesh.uvs[it].map(f64::from)));
        let ([u1, v1], [u2, v2]) = ([q[0] - p[0], q[1] - p[1]], [r[0] - p[0], r[1] - p[1]]);
        let weight = (b - a).cross(&(c - a)).norm() * (u1 * v2 - u2 * v1).signum();
        let along = [(b - a) * v2 - (c - a) * v1, (c - a) * u1 - (b - a) * u2];
        let [u, v] = along.map(|way| way.try_normalize(1e-150).unwrap_or_default() * weight);
        corners.into_iter().for_each(|it| sums[it] = [sums[it][0] + u, sums[it][1] + v]);
    }
    let all = mesh.tangents.iter_mut().zip(&mesh.normals).zip(sums);
    for ((tangent, normal), [u, v]) in all.filter(|((tangent, _), _)| tangent[..3] == [0.0; 3]) {
        let normal = Point::from(normal.map(f64::from));
        let along = (u - normal * u.dot(&normal)).try_normalize(1e-6 * u.norm() + 1e-150);
        let along = along.unwrap_or_else(|| normal.cross(&Point::ith(normal.iamin(), 1.0)));
        let [x, y, z] = unit(along);
        *tangent = [x, y, z, if normal.cross(&along).dot(&v) > 0.0 { -1.0 } else { 1.0 }];
    }
}

fn compute(mesh: &mut RenderMesh, creases: Creases) {
    let corners = |triangle: &[u32; 3]| triangle.map(|vertex| mesh.positions[vertex as usize]);
    let facing = |[a, b, c]: [Point; 3]| (b - a).cross(&(c - a)).try_normalize(1e-150).unwrap_or_default();
    let faces: Vec<Point> = mesh.triangles.iter().map(corners).map(facing).collect();
    let fans = smooth_fans(mesh, &faces);
    let mut sums = vec![nalgebra::Vector3::<f32>::zeros(); fans.len()];
    for (corner, &fan) in fans.iter().enumerate() {
        let [a, b, c] = [0, 1, 2].map(|k| corners(&mesh.triangles[corner / 3])[(corner + k) % 3]);
        sums[fan as usize] += (faces[corner / 3] * (b - a).angle(&(c - a))).cast();
    }

    let mut splitter = Splitter::new(mesh.positions.len());
    let mut normals = vec![Point::zeros(); mesh.positions.len()];
    for (vertex, &fan) in mesh.triangles.iter_mut().flatten().zip(&fans) {
        let sum: Point = sums[fan as usize].cast();
        if mesh.normals[*vertex as usize] != [0.0; 3] || sum == Point::zeros() {
            continue;
        }
        if creases == Creases::Split {
            *vertex = splitter.vertex(*vertex, fan);
            normals.resize(splitter.origins.len(), Point::zeros());
        }
        // Faces that lie back to back would cancel, so the first one wins.
        let normal = &mut normals[*vertex as usize];
        if (*normal + sum).norm() > 0.01 * sum.norm() {
            *normal += sum;
        }
    }
    vertices::gather(mesh, &splitter.origins);
    for (normal, sum) in mesh.normals.iter_mut().zip(normals).filter(|(normal, _)| **normal == [0.0; 3]) {
        *normal = unit(if sum == Point::zeros() { Point::y() } else { sum });
    }
}

/// For each corner, the first corner at the same place that it reaches without crossing a crease.
///
/// Edges are matched by position, so shading is smooth across UV seams.
fn smooth_fans(mesh: &RenderMesh, faces: &[Point]) -> Vec<u32> {
    let mut places = HashMap::new();
    let place = |(point, vertex)| *places.entry(vertices::place(point)).or_insert(vertex);
    let welded: Vec<u32> = mesh.positions.iter().zip(0..).map(place).collect();
    let at = |corner: u32| welded[mesh.triangles.as_flattened()[corner as usize] as usize];
    let next = |corner: u32| corner - corner % 3 + (corner + 1) % 3;
    let (corners, mut fans) = (0..3 * faces.len() as u32, Groups::new(3 * faces.len()));
    let edge = |corner: u32| {
        let (from, to) = (at(corner), at(next(corner)));
        ((mesh.triangle_nodes[corner as usize / 3], from.min(to), from.max(to)), corner)
    };
    let mut edges: Vec<_> = corners.clone().map(edge).collect();
    edges.sort_unstable();
    for (index, &(edge, a)) in edges.iter().enumerate() {
        for &(_, b) in edges[index + 1..].iter().take(FINS).take_while(|other| other.0 == edge) {
            if faces[a as usize / 3].dot(&faces[b as usize / 3]) > COS_CREASE {
                let ends = if at(a) == at(b) { [b, next(b)] } else { [next(b), b] };
                fans.join(a, ends[0]);
                fans.join(next(a), ends[1]);
            }
        }
    }
    corners.map(|corner| fans.find(corner)).collect()
}
