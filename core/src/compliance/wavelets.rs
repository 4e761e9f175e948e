//! The compressed compliance, `C ≈ U M Uᵀ`.
//!
//! `U` is a tree of small orthogonal bases. Each cluster of nodes splits its vector into a smooth
//! part, which its parent takes, and details. In those details `M` is sparse, and a force on one
//! node reaches only the clusters on its way to the root.

use super::columns::{add_plain, add_sums, flushed, is_zero, load, multiply_square, project, quantise};
use crate::Error;
use crate::base::error::ensure;
use crate::base::index::CheckedIndex;
use crate::base::math::flush;
use crate::base::section::Sections;
use crate::base::simd::dot::{Block, dot};
use crate::base::simd::{HAS_SIMD, Lanes, SimdBase};
use crate::format::response::{BASIS_UNIT, Cluster, STRIP, Strip, Tile, WaveletManifest};

/// The most strips that a cluster can have.
const CLUSTER_STRIPS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Wavelets<'b> {
    clusters: &'b [Cluster],
    bases: &'b [[Block; 2]],
    steps: &'b [Strip],
    tiles: &'b [Tile],
    blocks: &'b [Block],
    slots: usize,
}

fn range(first: u16, count: u8) -> core::ops::Range<usize> {
    usize::from(first)..usize::from(first) + usize::from(count)
}

impl<'b> Wavelets<'b> {
    pub(super) fn load(manifest: &WaveletManifest, sections: Sections<'b>, strips: usize) -> Result<Self, Error> {
        let mut wavelets = Self {
            clusters: sections.get(manifest.clusters)?,
            bases: sections.get(manifest.bases)?,
            steps: sections.get(manifest.steps)?,
            tiles: sections.get(manifest.tiles)?,
            blocks: sections.get(manifest.blocks)?,
            slots: strips,
        };
        let sound = |x: f32| x == 0.0 || (1e-18..=1e6).contains(&x);
        ensure(wavelets.steps.len() == strips && wavelets.steps.as_flattened().iter().all(|step| sound(*step)))?;
        ensure(wavelets.tiles.iter().all(|tile| sound(tile.scale) && usize::from(tile.strip) < strips))?;
        let mut next_tile = 0;
        for cluster in wavelets.clusters {
            let [first, end] = cluster.tiles;
            ensure(cluster.kept <= cluster.size && usize::from(cluster.size) <= CLUSTER_STRIPS)?;
            ensure(first == next_tile && first <= end && end as usize <= wavelets.tiles.len())?;
            next_tile = end;
            wavelets.slots = wavelets.slots.max(range(cluster.slot, cluster.size).end);
        }
        Ok(wavelets)
    }

    /// Strips of working space, of which the first hold the nodes' vector.
    pub(super) fn work_strips(&self) -> usize {
        self.slots + self.steps.len()
    }

    /// Replaces the forces at the start of `work` by the displacements. Returns the blocks read.
    #[inline(always)]
    pub(super) fn apply<S: Lanes>(&self, lanes: S, work: &mut [Strip]) -> usize {
        work.span_mut(self.steps.len()..self.work_strips()).fill([0.0; STRIP]);
        let Some((slots, details)) = work.split_at_mut_checked(self.slots) else { return 0 };
        let mut scratch = Scratch { vector: [[0.0; STRIP]; CLUSTER_STRIPS], weights: [[0; 8]; CLUSTER_STRIPS] };
        let mut blocks = self.bases.len();
        for cluster in self.clusters {
            if self.analyse(lanes, cluster, slots, &mut scratch) {
                blocks += self.couple(lanes, cluster, details, &mut scratch);
            }
        }
        self.synthesise(lanes, slots, details);
        blocks
    }

    fn basis(&self, cluster: &Cluster) -> &'b [[Block; 2]] {
        self.bases.get(cluster.basis as usize..).unwrap_or_default()
    }

    /// Hands the smooth part of a cluster's force to its parent, and leaves the weighted details in
    /// the scratch. `false` if no force acts on the cluster.
    #[inline(always)]
    fn analyse<S: Lanes>(&self, lanes: S, cluster: &Cluster, slots: &mut [Strip], scratch: &mut Scratch) -> bool {
        let force = slots.span(range(cluster.slot, cluster.size));
        if are_zero(lanes, force) {
            return false;
        }
        let (basis, pairs) = (self.basis(cluster), force.len() * STRIP / 2);
        for (index, strip) in scratch.vector.iter_mut().take(force.len()).enumerate() {
            *strip = project(lanes, basis.get(index * STRIP / 2..).unwrap_or_default(), pairs, force).to_array();
        }
        for (target, strip) in slots.span_mut(range(cluster.target, cluster.kept)).iter_mut().zip(&scratch.vector) {
            *target = flushed(lanes, load(lanes, strip) * (1.0 / BASIS_UNIT)).to_array();
        }
        let steps = self.steps.span(range(cluster.details, cluster.size - cluster.kept));
        for (strip, step) in scratch.vector.iter_mut().skip(cluster.kept.into()).zip(steps) {
            let detail = flushed(lanes, load(lanes, strip) * (1.0 / BASIS_UNIT));
            *strip = flushed(lanes, detail * load(lanes, step)).to_array();
        }
        true
    }

    /// Adds the response to a cluster's details. Returns the blocks read.
    #[inline(always)]
    fn couple<S: Lanes>(&self, lanes: S, cluster: &Cluster, details: &mut [Strip], scratch: &mut Scratch) -> usize {
        let own = scratch.vector.span(cluster.kept.into()..cluster.size.into());
        let unit = flush(quantise(lanes, own, &mut scratch.weights));
        let all = self.blocks.get(cluster.blocks as usize..).unwrap_or_default();
        let mut rest = all;
        for tile in self.tiles.span(cluster.tiles[0] as usize..cluster.tiles[1] as usize) {
            let Some(wide) = rest.split_off(..2 * usize::from(tile.wide)) else { break };
            let Some(strip) = details.get_mut(usize::from(tile.strip)) else { break };
            if tile.narrow == Tile::PLAIN {
                let columns = bytemuck::try_cast_slice(wide).unwrap_or_default();
                add_plain(lanes, columns, own.as_flattened(), core::slice::from_mut(strip));
                continue;
            }
            let Some(narrow) = rest.split_off(..usize::from(tile.narrow)) else { break };
            let sums = dot(lanes, wide.as_chunks().0, narrow, scratch.weights.as_flattened());
            add_sums(lanes, sums, flush(tile.scale * unit), strip);
        }
        all.len() - rest.len()
    }

    /// Rebuilds the displacements, from the root down.
    ///
    /// Rounding a cluster is one long chain with a root and a division. So it is begun before the product of the cluster
    /// ahead of it, unless that is its parent.
    #[inline(always)]
    fn synthesise<S: Lanes>(&self, lanes: S, slots: &mut [Strip], details: &[Strip]) {
        let [mut weights, mut next_weights] = [&mut [[0; 8]; CLUSTER_STRIPS], &mut [[0; 8]; CLUSTER_STRIPS]];
        let (mut clusters, mut waiting) = (self.clusters, None::<Rounded>);
        while !clusters.is_empty() || waiting.is_some() {
            let mut next = None;
            if let [rest @ .., cluster] = clusters
                && !waiting.is_some_and(|waiting| waiting.feeds(cluster))
            {
                (clusters, next) = (rest, Some(Rounded::new(lanes, cluster, slots, details, next_weights)));
            }
            if let Some(Rounded { cluster, used, unit }) = waiting {
                self.multiply(lanes, cluster, weights.span(0..used), unit, slots);
            }
            (waiting, weights, next_weights) = (next, next_weights, weights);
        }
    }

    /// A cluster's displacement is its basis times its weights.
    #[inline(always)]
    fn multiply<S: Lanes>(&self, lanes: S, cluster: &Cluster, weights: &[Block], unit: f32, slots: &mut [Strip]) {
        let (mut basis, out) = (self.basis(cluster), slots.span_mut(range(cluster.slot, cluster.size)));
        match out.len() {
            2 if HAS_SIMD => multiply_square::<S, 2>(lanes, basis, weights, unit, out),
            3 if HAS_SIMD => multiply_square::<S, 3>(lanes, basis, weights, unit, out),
            size => {
                for strip in out {
                    let blocks = basis.split_off(..size * STRIP / 2).unwrap_or_default();
                    *strip = (lanes.cvt_f32_i32x16(dot(lanes, blocks, &[], weights.as_flattened())) * unit).to_array();
                }
            }
        }
    }
}

/// One cluster's coefficients, as floats and rounded.
struct Scratch {
    vector: [Strip; CLUSTER_STRIPS],
    weights: [Block; CLUSTER_STRIPS],
}

/// A cluster's smooth part and details, rounded.
#[derive(Clone, Copy)]
struct Rounded<'c> {
    cluster: &'c Cluster,
    /// The strips of weights that are not all zero.
    used: usize,
    /// What one unit of a product with the basis is worth.
    unit: f32,
}

impl<'c> Rounded<'c> {
    /// From the smooth part that its parent left, and its details.
    #[inline(always)]
    fn new<S: Lanes>(
        lanes: S,
        cluster: &'c Cluster,
        slots: &[Strip],
        details: &[Strip],
        weights: &mut [Block; CLUSTER_STRIPS],
    ) -> Self {
        let smooth = slots.span(range(cluster.target, cluster.kept));
        let own = details.span(range(cluster.details, cluster.size - cluster.kept));
        // Padded with zeros, which change no sum, the vector stays in registers.
        let (mut vector, mut used) = ([[0.0; STRIP]; CLUSTER_STRIPS], 0);
        for (index, strip) in vector.iter_mut().enumerate() {
            let part = smooth.get(index).or(own.get(index.wrapping_sub(smooth.len())));
            let part = flushed(lanes, load(lanes, part.unwrap_or(&[0.0; STRIP])));
            (*strip, used) = (part.to_array(), if is_zero(part) { used } else { index + 1 });
        }
        Self { cluster, used, unit: flush(quantise(lanes, &vector, weights) * (1.0 / BASIS_UNIT)) }
    }

    /// Whether its displacement holds any of that cluster's smooth part.
    #[inline(always)]
    fn feeds(&self, other: &Cluster) -> bool {
        let (written, read) = (range(self.cluster.slot, self.cluster.size), range(other.target, other.kept));
        written.start < read.end && read.start < written.end
    }
}

#[inline(always)]
fn are_zero<S: Lanes>(lanes: S, strips: &[Strip]) -> bool {
    for strip in strips {
        if !is_zero(load(lanes, strip)) {
            return false;
        }
    }
    true
}
