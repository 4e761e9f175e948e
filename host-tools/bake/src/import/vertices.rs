//! Copies, splits and drops the vertices of a render mesh.

use crate::source::RenderMesh;
use std::collections::HashMap;
use std::hash::Hash;

/// Gives a vertex one copy for each distinct `Key` that its corners carry.
///
/// The first key keeps the vertex's own index, so the file's order survives.
pub struct Splitter<Key> {
    /// For each vertex, the one that it is a copy of.
    pub origins: Vec<u32>,
    /// For each vertex, its key, if some corner uses it.
    pub keys: Vec<Option<Key>>,
    copies: HashMap<(u32, Key), u32>,
}

impl<Key: Copy + Eq + Hash> Splitter<Key> {
    pub fn new(vertices: usize) -> Self {
        Self { origins: (0..vertices as u32).collect(), keys: vec![None; vertices], copies: HashMap::new() }
    }

    pub fn vertex(&mut self, origin: u32, key: Key) -> u32 {
        if *self.keys[origin as usize].get_or_insert(key) == key {
            return origin;
        }
        *self.copies.entry((origin, key)).or_insert_with(|| {
            self.origins.push(origin);
            self.keys.push(Some(key));
            self.origins.len() as u32 - 1
        })
    }
}

/// Makes new vertex `i` a copy of old vertex `origins[i]`. The triangles are left to the caller.
pub fn gather(mesh: &mut RenderMesh, origins: &[u32]) {
    fn pick<T: Copy>(values: &mut Vec<T>, origins: &[u32]) {
        if !values.is_empty() {
            *values = origins.iter().map(|&origin| values[origin as usize]).collect();
        }
    }
    pick(&mut mesh.positions, origins);
    pick(&mut mesh.normals, origins);
    pick(&mut mesh.tangents, origins);
    pick(&mut mesh.uvs, origins);
    pick(&mut mesh.second_uvs, origins);
    pick(&mut mesh.colours, origins);
}

/// Drops the vertices that no triangle uses, and counts them. The others keep their order.
pub fn drop_unused(mesh: &mut RenderMesh) -> usize {
    let mut new = vec![None; mesh.positions.len()];
    mesh.triangles.iter().flatten().for_each(|&vertex| new[vertex as usize] = Some(0));
    let used: Vec<u32> = (0..new.len() as u32).filter(|&vertex| new[vertex as usize].is_some()).collect();
    if used.len() < new.len() {
        used.iter().zip(0..).for_each(|(&old, index)| new[old as usize] = Some(index));
        mesh.triangles.iter_mut().flatten().for_each(|vertex| *vertex = new[*vertex as usize].unwrap_or(0));
        gather(mesh, &used);
    }
    new.len() - used.len()
}

/// The same for points that coincide, and only for those.
pub fn place(point: &crate::model::Point) -> [u64; 3] {
    // Adding zero turns -0 into 0.
    [point.x, point.y, point.z].map(|x| (x + 0.0).to_bits())
}

/// Linear RGBA from sRGB channels and an alpha between 0 and 1.
pub fn linear_colour([red, green, blue, alpha]: [f64; 4]) -> [f32; 4] {
    let decode = |c: f64| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
    [decode(red), decode(green), decode(blue), alpha].map(|c| if c.is_nan() { 1.0 } else { c.clamp(0.0, 1.0) as f32 })
}

/// From a UV whose origin is at the bottom left.
pub fn flipped_uv(u: f64, v: f64) -> [f32; 2] {
    [u, 1.0 - v].map(|x| finite_or_zero(x as f32))
}

pub fn finite_or_zero(x: f32) -> f32 {
    if x.is_finite() { x } else { 0.0 }
}
