//! Builds meshes from grids of points: the demo's models, and the strikers in pictures.

use crumple_bake::internal::{Look, Point, SceneNode, Source};
use nalgebra::{Isometry3, Matrix4};
use std::collections::HashMap;
use std::f64::consts::{FRAC_PI_2, TAU};

/// The node and the look that some triangles get.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Finish {
    pub node: u32,
    pub look: u32,
}

/// Rows of equal length. The surface faces along (next row) × (next column).
pub type Grid = Vec<Vec<Point>>;

/// A mesh that is being built.
#[derive(Debug, Default)]
pub struct MeshBuilder(Source);

impl MeshBuilder {
    /// Adds a node, whose origin lies at `offset` from its parent's.
    pub fn node(&mut self, name: &str, parent: Option<u32>, offset: Point) -> u32 {
        let nodes = &mut self.0.scene.nodes;
        nodes.push(SceneNode {
            name: name.to_owned(),
            parent,
            transform: Matrix4::new_translation(&offset).into(),
            groups: Vec::new(),
        });
        nodes.len() as u32 - 1
    }

    /// Adds a look. `colour` is linear RGBA, and is seen through where its alpha is below one.
    pub fn look(&mut self, name: &str, colour: [f32; 4], metallic: f32, roughness: f32) -> u32 {
        let looks = &mut self.0.scene.looks;
        let (name, see_through) = (name.to_owned(), colour[3] < 1.0);
        looks.push(Look { name, colour, colour_image: None, metallic, roughness, see_through, json: String::new() });
        looks.len() as u32 - 1
    }

    /// Adds a smooth surface.
    pub fn add(&mut self, grid: &Grid, finish: Finish) {
        self.add_cells(grid, |_, _| Some(finish));
    }

    /// Adds a smooth surface whose cells get their finish by row and column. `None` leaves a hole.
    pub fn add_cells(&mut self, grid: &Grid, finish_of: impl Fn(usize, usize) -> Option<Finish>) {
        let normals = smooth_normals(grid);
        let (last_row, last_column) = (grid.len() - 1, grid[0].len() - 1);
        let mesh = &mut self.0.mesh;
        let mut vertices = HashMap::new();
        for corners @ [(row, column), ..] in triangles(grid) {
            let Some(finish) = finish_of(row, column) else { continue };
            mesh.triangles.push(corners.map(|(row, column)| {
                *vertices.entry((row, column, finish)).or_insert_with(|| {
                    let point = grid[row][column];
                    mesh.positions.push(point);
                    mesh.normals.push(normals[&weld(point)].normalize().cast().into());
                    mesh.uvs.push([column as f32 / last_column as f32, 1.0 - row as f32 / last_row as f32]);
                    mesh.positions.len() as u32 - 1
                })
            }));
            mesh.triangle_nodes.push(finish.node);
            mesh.triangle_looks.push(finish.look);
        }
    }

    /// Adds a box whose edges are rounded by `radius`.
    pub fn add_box(&mut self, place: Isometry3<f64>, half: Point, radius: f64, finish: Finish) {
        self.add(&moved(rounded_box(half, radius), place), finish);
    }

    pub fn finish(self) -> Source {
        self.0
    }
}

/// The triangles of a grid that have an area. Each starts at its cell's own row and column.
fn triangles(grid: &Grid) -> impl Iterator<Item = [(usize, usize); 3]> {
    let cells = (0..grid.len() - 1).flat_map(|row| (0..grid[0].len() - 1).map(move |column| (row, column)));
    let halves = |(r, c)| [[(r, c), (r + 1, c), (r + 1, c + 1)], [(r, c), (r + 1, c + 1), (r, c + 1)]];
    cells.flat_map(halves).filter(|corners| {
        let [a, b, c] = corners.map(|(row, column)| weld(grid[row][column]));
        a != b && b != c && c != a
    })
}

/// The same for points that coincide, as they do at a seam or a pole.
fn weld(point: Point) -> [i64; 3] {
    point.map(|x| x.mul_add(1e8, 0.25).floor() as i64).into()
}

/// Weighted by area, so that a wide face stays flat beside a narrow bevel.
fn smooth_normals(grid: &Grid) -> HashMap<[i64; 3], Point> {
    let mut normals = HashMap::new();
    for corners in triangles(grid) {
        let points @ [a, b, c] = corners.map(|(row, column)| grid[row][column]);
        for point in points {
            *normals.entry(weld(point)).or_insert_with(Point::zeros) += (b - a).cross(&(c - a));
        }
    }
    normals
}

/// Turns a profile of `[radius, y]` about the y axis. It faces outward where the profile rises.
pub fn lathe(profile: &[[f64; 2]], sides: usize) -> Grid {
    let ring = |&[radius, y]: &[f64; 2]| {
        let angles = (0..=sides).map(|side| TAU * (side % sides) as f64 / sides as f64);
        angles.map(|angle| Point::new(radius * angle.cos(), y, radius * angle.sin())).collect()
    };
    profile.iter().map(ring).collect()
}

/// `steps + 1` points of a circle, between two angles in radians.
pub fn arc(centre: [f64; 2], radius: f64, [from, to]: [f64; 2], steps: usize) -> impl Iterator<Item = [f64; 2]> {
    let angles = (0..=steps).map(move |step| from + (to - from) * step as f64 / steps as f64);
    angles.map(move |angle| [centre[0] + radius * angle.cos(), centre[1] + radius * angle.sin()])
}

/// The profile of a capsule whose ends' centres lie at `±half_length`.
pub fn capsule_profile(radius: f64, half_length: f64) -> Vec<[f64; 2]> {
    let end = |y, angles| arc([0.0, y], radius, angles, 12);
    end(-half_length, [-FRAC_PI_2, 0.0]).chain(end(half_length, [0.0, FRAC_PI_2])).collect()
}

/// A sphere's eight octants, moved apart to the corners of a box.
fn rounded_box(half: Point, radius: f64) -> Grid {
    let inner = half.add_scalar(-radius);
    let ring = |[reach, y]: [f64; 2]| -> Vec<Point> {
        let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].into_iter().zip(0..);
        let mut ring: Vec<_> = corners
            .flat_map(|([x, z], quarter)| {
                let from = FRAC_PI_2 * f64::from(quarter);
                arc([x * inner.x, z * inner.z], reach, [from, from + FRAC_PI_2], 3)
            })
            .map(|[x, z]| Point::new(x, y, z))
            .collect();
        ring.push(ring[0]);
        ring
    };
    let profile =
        arc([0.0, -inner.y], radius, [-FRAC_PI_2, 0.0], 3).chain(arc([0.0, inner.y], radius, [0.0, FRAC_PI_2], 3));
    let rings: Grid = profile.map(ring).collect();
    let cap = |y| vec![Point::new(0.0, y, 0.0); rings[0].len()];
    [vec![cap(-half.y)], rings.clone(), vec![cap(half.y)]].concat()
}

pub fn moved(mut grid: Grid, place: Isometry3<f64>) -> Grid {
    grid.iter_mut().flatten().for_each(|point| *point = place.rotation * *point + place.translation.vector);
    grid
}

#[cfg(test)]
mod tests {
    use super::*;

    fn volume(grid: &Grid) -> f64 {
        let corners = triangles(grid).map(|corners| corners.map(|(row, column)| grid[row][column]));
        corners.map(|[a, b, c]| a.dot(&b.cross(&c)) / 6.0).sum()
    }

    #[test]
    fn solids_are_closed_and_face_outward() {
        let away = Isometry3::translation(3.0, -2.0, 5.0);
        let ball = moved(lathe(&capsule_profile(1.0, 0.0), 48), away);
        assert!((volume(&ball) / (2.0 * TAU / 3.0) - 1.0).abs() < 0.01);
        let brick = moved(rounded_box(Point::new(1.0, 2.0, 3.0), 0.01), away);
        assert!((volume(&brick) / 48.0 - 1.0).abs() < 0.001);
    }
}
