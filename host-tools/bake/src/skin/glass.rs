//! Cuts panes of glass into fragments, along the cells of a Voronoi diagram.

use super::part::Part;
use super::samples::{cell, scatter};
use super::shell::{Shell, place};
use super::web::web;
use crate::mesh::surface::{centroid, sample};
use crate::model::Point;
use crate::settings::PartKind;
use crate::{Error, Result};
use std::collections::HashMap;

/// A blob numbers its parts with 16 bits.
const MOST_PARTS: usize = u16::MAX as usize - 1;

/// Lists each pane's fragments straight after it, the largest first, and gives them its triangles. Unless `may_cut`,
/// fragments are made of whole triangles, and share the vertices between them.
pub fn shatter(shell: &mut Shell, planned: Vec<Part>, size: f64, may_cut: bool) -> Result<Vec<Part>> {
    let (mut parts, mut renumbered) = (Vec::new(), Vec::new());
    let members = shell.members(planned.len());
    for (part, triangles) in planned.into_iter().zip(members) {
        let pane = parts.len() as u32;
        renumbered.push(pane);
        parts.push(Part { parent: part.parent.map(|parent| renumbered[parent as usize]), ..part.clone() });
        triangles.iter().for_each(|&triangle| shell.parts[triangle] = pane);
        if part.kind == PartKind::Glass {
            let fragments = Cutter::new(shell, &triangles, pane, size).cut(&triangles, may_cut);
            parts.extend((0..fragments).map(|k| Part {
                name: format!("{}#{k}", part.name),
                parent: Some(pane),
                fragment: true,
                ..part.clone()
            }));
        }
    }
    if parts.len() > MOST_PARTS {
        let cause = format!("there are {} parts, and a blob holds at most {MOST_PARTS}", parts.len());
        return Err(Error::new(cause, "join some of the mesh's nodes"));
    }
    Ok(parts)
}

struct Cutter<'s> {
    shell: &'s mut Shell,
    pane: u32,
    seeds: Vec<Point>,
    /// The seeds whose cells hold some glass, in the order in which they were found.
    used: Vec<usize>,
    /// By fragment, the vertices that it lies between, and place.
    vertices: HashMap<(u32, Vec<u32>, [u32; 3]), u32>,
}

impl<'s> Cutter<'s> {
    fn new(shell: &'s mut Shell, triangles: &[usize], pane: u32, size: f64) -> Self {
        let area: f64 = triangles.iter().map(|&triangle| shell.area(triangle)).sum();
        let mut points = Vec::new();
        for &triangle in triangles {
            sample(shell.corners(triangle), (area.sqrt() / 24.0).max(size / 1e3), |point| points.push(point));
        }
        let count = (10.0 + area / (size / 14.0).powi(2)).min(32.0) as usize;
        let seeds = web(&points, count).unwrap_or_else(|| scatter(&points, count));
        Self { shell, pane, seeds, used: Vec::new(), vertices: HashMap::new() }
    }

    /// Tells how many fragments there are.
    fn cut(mut self, triangles: &[usize], may_cut: bool) -> usize {
        let added = self.shell.parts.len();
        for &triangle in triangles {
            if may_cut {
                let pieces = self.pieces(triangle);
                self.shell.replace(triangle, pieces);
            }
            // A triangle that is too thin to cut goes whole.
            if self.shell.parts[triangle] == self.pane {
                self.shell.parts[triangle] = self.fragment(cell(&self.seeds, centroid(&self.shell.corners(triangle))));
            }
        }
        let all: Vec<usize> = triangles.iter().copied().chain(added..self.shell.parts.len()).collect();
        self.rank(&all);
        self.used.len()
    }

    /// Numbers the fragments by area, so that a game which spawns only the first few gets those that show.
    fn rank(&mut self, triangles: &[usize]) {
        let (first, mut areas) = (self.pane + 1, vec![0.0; self.used.len()]);
        for &triangle in triangles {
            areas[(self.shell.parts[triangle] - first) as usize] += self.shell.area(triangle);
        }
        let mut order: Vec<usize> = (0..areas.len()).collect();
        order.sort_by(|&a, &b| areas[b].total_cmp(&areas[a]));
        let mut ranks = vec![0; order.len()];
        order.into_iter().zip(first..).for_each(|(fragment, rank)| ranks[fragment] = rank);
        for &triangle in triangles {
            self.shell.parts[triangle] = ranks[(self.shell.parts[triangle] - first) as usize];
        }
    }

    fn fragment(&mut self, seed: usize) -> u32 {
        let known = self.used.iter().position(|&used| used == seed);
        let index = known.unwrap_or_else(|| {
            self.used.push(seed);
            self.used.len() - 1
        });
        self.pane + 1 + index as u32
    }

    fn pieces(&mut self, triangle: usize) -> Vec<([u32; 3], u32)> {
        let (corners, points) = (self.shell.mesh.triangles[triangle], self.shell.corners(triangle));
        let [a, b, c] = points.map(|point| cell(&self.seeds, point));
        let mut pieces = Vec::new();
        // Cells are convex, so one that holds every corner holds it all.
        for seed in if a == b && b == c { a..a + 1 } else { 0..self.seeds.len() } {
            let mut outline = vec![Point::x(), Point::y(), Point::z()];
            for other in &self.seeds {
                let excess =
                    points.map(|point| (point - self.seeds[seed]).norm_squared() - (point - other).norm_squared());
                outline = clip(&outline, excess.into());
            }
            if outline.len() >= 3 {
                let fragment = self.fragment(seed);
                let ring: Vec<u32> =
                    outline.into_iter().map(|weights| self.vertex(fragment, corners, weights)).collect();
                pieces.extend(ring[1..].windows(2).map(|pair| ([ring[0], pair[0], pair[1]], fragment)));
            }
        }
        pieces
    }

    fn vertex(&mut self, fragment: u32, corners: [u32; 3], weights: Point) -> u32 {
        let mut from: Vec<(u32, f64)> =
            corners.into_iter().zip(weights.iter().copied()).filter(|&(_, w)| w > 0.0).collect();
        from.sort_by_key(|&(vertex, _)| vertex);
        let position = from.iter().map(|&(vertex, weight)| self.shell.mesh.positions[vertex as usize] * weight).sum();
        let key = (fragment, from.iter().map(|&(vertex, _)| vertex).collect(), place(position));
        *self.vertices.entry(key).or_insert_with(|| self.shell.add_vertex(position, &from))
    }
}

/// The part of a polygon where a linear function is not positive. Points are barycentric, and
/// `excess` is the function at the triangle's corners.
fn clip(outline: &[Point], excess: Point) -> Vec<Point> {
    let mut kept = Vec::new();
    for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let (start, end) = (from.dot(&excess), to.dot(&excess));
        if start <= 0.0 {
            kept.push(*from);
        }
        if start * end < 0.0 {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
    kept
}
