//! The render mesh while the bake works on it.

use super::part::Part;
use crate::mesh::surface::{Triangle, area_vector, centroid};
use crate::model::{Point, bounds};
use crate::source::RenderMesh;
use nalgebra::{SVector, Vector3};
use rayon::prelude::*;

#[derive(Clone, Debug, Default)]
pub struct Shell {
    pub mesh: RenderMesh,
    /// For each triangle, its part.
    pub parts: Vec<u32>,
    /// For each vertex, the node that it was drawn around; or empty.
    pub pins: Vec<u32>,
}

/// Equal for points that the blob cannot tell apart.
pub fn place(point: Point) -> [u32; 3] {
    [point.x, point.y, point.z].map(|x| (x as f32 + 0.0).to_bits())
}

impl Shell {
    pub fn new(mesh: &RenderMesh, origin: Point) -> Self {
        let mut mesh = mesh.clone();
        mesh.positions.iter_mut().for_each(|position| *position -= origin);
        Self { parts: vec![0; mesh.triangles.len()], mesh, pins: Vec::new() }
    }

    pub fn corners(&self, triangle: usize) -> Triangle {
        self.mesh.triangles[triangle].map(|vertex| self.mesh.positions[vertex as usize])
    }

    pub fn area(&self, triangle: usize) -> f64 {
        area_vector(self.corners(triangle)).norm()
    }

    /// For each of so many parts, its triangles.
    pub fn members(&self, parts: usize) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); parts];
        self.parts.iter().enumerate().for_each(|(triangle, &part)| members[part as usize].push(triangle));
        members
    }

    /// For each vertex, the part that it leaves with.
    pub fn holders(&self, parts: &[Part]) -> Vec<u32> {
        let mut holders = vec![0; self.mesh.positions.len()];
        for (triangle, &part) in self.mesh.triangles.iter().zip(&self.parts) {
            triangle.iter().for_each(|&vertex| holders[vertex as usize] = Part::holder(parts, part));
        }
        holders
    }

    /// Adds a vertex whose attributes are a weighted mean of others'.
    pub fn add_vertex(&mut self, position: Point, from: &[(u32, f64)]) -> u32 {
        fn mean<const N: usize>(values: &[[f32; N]], from: &[(u32, f64)]) -> Option<[f32; N]> {
            let term =
                |&(vertex, weight): &(u32, f64)| Some(SVector::from(*values.get(vertex as usize)?).cast() * weight);
            Some(from.iter().map(term).sum::<Option<SVector<f64, N>>>()?.cast().into())
        }
        let unit = |v: [f32; 3], or: [f32; 3]| Vector3::from(v).try_normalize(1e-6).map_or(or, Into::into);
        let (mesh, first) = (&mut self.mesh, from[0].0 as usize);
        mesh.normals.extend(mean(&mesh.normals, from).map(|normal| unit(normal, mesh.normals[first])));
        mesh.tangents.extend(mean(&mesh.tangents, from).map(|[x, y, z, handedness]| {
            let [a, b, c, _] = mesh.tangents[first];
            let [x, y, z] = unit([x, y, z], [a, b, c]);
            [x, y, z, 1f32.copysign(handedness)]
        }));
        mesh.uvs.extend(mean(&mesh.uvs, from));
        mesh.second_uvs.extend(mean(&mesh.second_uvs, from));
        mesh.colours.extend(mean(&mesh.colours, from));
        mesh.positions.push(position);
        mesh.positions.len() as u32 - 1
    }

    /// Replaces a triangle by pieces, each with its part. The first takes its place.
    pub fn replace(&mut self, triangle: usize, pieces: impl IntoIterator<Item = ([u32; 3], u32)>) {
        let (mesh, mut pieces) = (&mut self.mesh, pieces.into_iter());
        if let Some(first) = pieces.next() {
            (mesh.triangles[triangle], self.parts[triangle]) = first;
        }
        for (corners, part) in pieces {
            mesh.triangles.push(corners);
            mesh.triangle_nodes.push(mesh.triangle_nodes[triangle]);
            mesh.triangle_looks.push(mesh.triangle_looks[triangle]);
            self.parts.push(part);
        }
    }

    /// What one draw call shares: the scene node, the part and the look.
    pub fn draw_of(&self, triangle: usize) -> [u32; 3] {
        [self.mesh.triangle_nodes[triangle], self.parts[triangle], self.mesh.triangle_looks[triangle]]
    }

    /// Gathers the triangles into draws. With `vertices_too`, it also brings neighbours in space
    /// together in memory, so that a dent touches few clusters, and drops unused vertices.
    pub fn sort(&mut self, vertices_too: bool) {
        let [low, high] = bounds(self.mesh.triangles.iter().flatten().map(|&v| self.mesh.positions[v as usize]));
        let curve = |triangle| morton((centroid(&self.corners(triangle)) - low) / (high - low).max());
        let key = |triangle| (self.draw_of(triangle), if vertices_too { curve(triangle) } else { 0 }, triangle as u32);
        let mut keys: Vec<_> = (0..self.parts.len()).into_par_iter().map(key).collect();
        keys.par_sort_unstable();
        let order: Vec<u32> = keys.into_iter().map(|(_, _, triangle)| triangle).collect();
        let mesh = &mut self.mesh;
        gather(&mut mesh.triangles, &order);
        for values in [&mut mesh.triangle_nodes, &mut mesh.triangle_looks, &mut self.parts] {
            gather(values, &order);
        }
        if vertices_too {
            self.number_by_first_use();
        }
    }

    fn number_by_first_use(&mut self) {
        let mesh = &mut self.mesh;
        let (mut new, mut order) = (vec![None; mesh.positions.len()], Vec::new());
        for vertex in mesh.triangles.as_flattened_mut() {
            *vertex = *new[*vertex as usize].get_or_insert_with(|| {
                order.push(*vertex);
                order.len() as u32 - 1
            });
        }
        gather(&mut mesh.positions, &order);
        gather(&mut mesh.normals, &order);
        gather(&mut mesh.tangents, &order);
        gather(&mut mesh.uvs, &order);
        gather(&mut mesh.second_uvs, &order);
        gather(&mut mesh.colours, &order);
    }
}

/// An attribute that the mesh lacks stays empty.
fn gather<T: Copy>(values: &mut Vec<T>, order: &[u32]) {
    *values = order.iter().filter_map(|&index| values.get(index as usize).copied()).collect();
}

/// The place of a point of the unit cube along the Z-order curve.
fn morton(point: Point) -> u32 {
    let cell = point.map(|x| ((x * 1024.0) as u32).min(1023));
    (0..30).fold(0, |code, bit| code | (cell[bit % 3] >> (bit / 3) & 1) << bit)
}
