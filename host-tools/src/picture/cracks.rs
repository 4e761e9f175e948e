//! Finds the cracks in a pane: the borders of its fragments.

use crate::recording::Figure;
use std::collections::BTreeMap;

/// Each edge that only one triangle of a `wanted` fragment has: its piece and its two vertices, in the order of the pieces.
pub fn cracks(figure: &Figure, wanted: impl Fn(u32) -> bool) -> impl Iterator<Item = (u32, [usize; 2])> {
    let mut edges = BTreeMap::new();
    for group in figure.groups.iter().filter(|group| group.fragment.is_some() && wanted(group.piece)) {
        for &[a, b, c] in &figure.triangles[group.triangles.clone()] {
            for ends in [[a, b], [b, c], [c, a]].map(|ends| ends.map(|vertex| vertex as usize)) {
                // By place, since a fragment's vertices are split at its seams.
                let mut places = ends.map(|vertex| <[f64; 3]>::from(figure.positions[vertex]).map(f64::to_bits));
                places.sort_unstable();
                edges.entry((group.piece, places)).or_insert((ends, 0)).1 += 1;
            }
        }
    }
    edges.into_iter().filter(|&(_, (_, uses))| uses == 1).map(|((piece, _), (ends, _))| (piece, ends))
}
