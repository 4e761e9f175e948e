//! The plastic work of a dent of some depth, and the depth that spends an energy.

use super::outline::Gaps;
use super::profile::{Profile, STROKE};
use crate::base::index::CheckedIndex;
use crate::base::math::{clamp, exp, length, ln, max, min, sqrt};
use crate::base::simd::eight::{Wide, gather, least, load, positive, splat, total};
use crate::base::simd::{Lanes, Select, Simd, SimdBase, SimdFloat, SimdMask, dispatch, f32x8};
use crate::cage::model::Cage;
use crate::cage::settings::SETTINGS;
use crate::cage::state::Gains;
use crate::format::cage::ELASTIC;

/// The force that dents a tube is this times `σ t √(t δ)`, whatever its diameter: `16 M₀ √(2π δ / 3 t)` (Wierzbicki
/// and Suh, 1988).
const DENTING: f32 = 5.79;
/// A wall that folds carries this times `√(t / D)` of its yield force: `6.08 σ t √(t D)` around a tube (Alexander, 1960).
const FOLDING: f32 = 6.08 / core::f32::consts::PI;
/// The pressure that indents a metal, over its yield stress (Tabor).
const HARDNESS: f32 = 3.0;
/// The search for the depth ends within this share of the energy, or after so many tries.
const TOLERANCE: f32 = 0.02;
const MOST_TRIES: usize = 10;

pub(super) struct Crush<'c> {
    pub cage: &'c Cage<'c>,
    pub simd: Simd,
    pub gains: &'c [Gains],
    pub gaps: &'c Gaps<'c>,
    /// The striker's, at first.
    pub speed: f32,
}

impl Crush<'_> {
    /// The depth at which so many joules are spent, and those joules. They are fewer if the body is crushed flat.
    pub(super) fn spend(&self, energy: f32) -> (f32, f32) {
        let (mut low, mut high, mut power) = (0.0, self.gaps.deepest, 1.5);
        // A sheet that yields in tension takes about 3 · strength · depth² of work.
        let mut depth = min(sqrt(energy / (3.0 * self.cage.scales.strength)), high);
        let mut work = self.work(depth);
        for _ in 0..MOST_TRIES {
            if (work - energy).abs() < TOLERANCE * energy {
                return (depth, energy);
            }
            *(if work < energy { &mut low } else { &mut high }) = depth;
            if low == high {
                break;
            }
            // The secant method on the logarithms, within the bracket.
            let next = min(depth * exp(ln(clamp(energy / work, 1e-9, 1e9)) / power), self.gaps.deepest);
            let is_open = high == self.gaps.deepest && work < energy;
            let next = if next > low && (next < high || is_open) { next } else { 0.5 * (low + high) };
            let after = self.work(next);
            power = clamp(ln(clamp(after / work, 1e-9, 1e9)) / ln(clamp(next / depth, 1e-9, 1e9)), 0.7, 4.0);
            (depth, work) = (next, after);
        }
        (depth, min(work, energy))
    }

    #[inline(never)]
    fn work(&self, depth: f32) -> f32 {
        let profile = Profile::new(depth, self.gaps.room);
        dispatch!(self.simd, s => self.sheets(s, &profile) + self.solids(s, &profile)) + self.beams(&profile)
    }

    /// What multiplies a batch's yield stress: its paint, and the strain rate at the striker's mean speed.
    #[inline(always)]
    fn factors<S: Lanes>(&self, s: S, batch: usize, profile: &Profile) -> f32x8<S> {
        let mut factors = splat(s, 1.0);
        if let (Some(paints), Some(gains)) = (self.cage.paints.get(batch), self.gains.get(batch)) {
            factors = (load(s, &gains.strength) + 1.0) * (positive(-load(s, &paints.softening) + 0.98) + 0.02);
        }
        let Some(rates) = self.cage.strain_rates.get(batch).filter(|rates| rates.inverse_rate[0] > 0.0) else {
            return factors;
        };
        let rate = 0.5 * self.speed / max(profile.reach, self.cage.scales.edge);
        factors * (1.0 + exp(ln(max(rate * rates.inverse_rate[0], 1e-12)) * rates.exponent[0]))
    }

    /// A ridge rolls outward through the sheet under the striker, and the sheet that lies along its path folds.
    #[inline(always)]
    fn sheets<S: Lanes>(&self, s: S, profile: &Profile) -> f32 {
        let (gaps, direction) = (&*self.gaps.values, Wide::splat(s, self.gaps.direction.into()));
        let [mut folding, mut rolling, mut moved] = [splat(s, 0.0); 3];
        for (index, batch) in self.cage.sheets.iter().enumerate() {
            let [n0, n1, n2] = &batch.nodes;
            let (g0, g1, g2) = (gather(s, gaps, n0), gather(s, gaps, n1), gather(s, gaps, n2));
            if !least(least(g0, g1), g2).simd_lt(profile.reach).any_true() {
                continue;
            }
            let (u0, u1, u2) = (profile.at_each(g0), profile.at_each(g1), profile.at_each(g2));
            let ([ia, bc, ic], [ex, ey]) = (&batch.inverse, &batch.axes);
            let (ia, ic, volume) = (load(s, ia), load(s, ic), load(s, &batch.volume));
            let along = (u1 - u0) * ia;
            let across = (u2 - u0) * ic - along * load(s, bc);
            let squeeze = along * Wide::load(s, ex).dot(direction) + across * Wide::load(s, ey).dot(direction);
            let thickness = (volume * ia * ic * 2.0).abs() + 1e-12;
            let stress = load(s, &batch.yield_stress);
            let capacity =
                stress.simd_lt(ELASTIC).select(stress, splat(s, 0.0)) * self.factors(s, index, profile) * volume;
            let (root, mean) = (thickness.sqrt(), u0 + u1 + u2);
            folding += capacity * squeeze.abs() * least(root * (FOLDING / sqrt(self.gaps.girth)), splat(s, 1.0));
            (rolling, moved) = (rolling + capacity * root * mean, moved + volume / thickness * mean);
        }
        let before = max(self.gaps.before.at(self.gaps.touched), 0.0);
        let swept = (before + profile.depth) * sqrt(before + profile.depth) - before * sqrt(before);
        total(folding) + (2.0 / 3.0) * DENTING * swept * total(rolling) / max(total(moved), 1e-30)
    }

    /// By each one's own law, with the strain that a move along one direction gives.
    #[inline(always)]
    fn solids<S: Lanes>(&self, s: S, profile: &Profile) -> f32 {
        let (cage, zero, d) = (self.cage, splat(s, 0.0), Wide::splat(s, self.gaps.direction.into()));
        let mut sum = zero;
        for (index, batch) in cage.solids.iter().enumerate() {
            let (corners, [mut now, mut before]) = (cage.corners_of(batch), [Wide::splat(s, [0.0; 3]); 2]);
            for corner in corners {
                let moves = profile.at_each(gather(s, self.gaps.values, &corner.nodes));
                now = now + Wide::load(s, &corner.gradient) * moves;
            }
            if !now.dot(now).simd_gt(0.0).any_true() {
                continue;
            }
            for corner in corners {
                before = before + Wide::load(s, &corner.gradient) * gather(s, self.gaps.before, &corner.nodes);
            }
            let (stress, slope) = (load(s, &batch.yield_stress), load(s, &batch.hardening));
            let (yields, modulus) = (stress.simd_lt(ELASTIC), load(s, &batch.shear) * 2.0);
            let stress = stress * self.factors(s, cage.sheets.len() + index, profile);
            let mut work = zero;
            if let Some(cells) = cage.honeycomb.get(index) {
                for ((share, now), before) in cells.shares.iter().zip(strains(d, now)).zip(strains(d, before)) {
                    let mean = (before + now * 0.5).abs();
                    let packing = positive(mean - STROKE) * modulus * SETTINGS.packing;
                    work += ((stress + slope * mean) * load(s, share) + packing) * now.abs();
                }
                // A wheel keeps its shape.
                work = yields.select(work, zero);
            } else {
                let (foam, mean) = (load(s, &batch.foam), before + now * splat(s, 0.5));
                let packing = positive(foam * mean.dot(d) + 0.9) + 0.1;
                let pressure =
                    (stress + slope * mean.dot(mean).sqrt()) / packing * (foam * (1.0 - HARDNESS) + HARDNESS);
                work = pressure * now.dot(now).sqrt();
            }
            sum += work * load(s, &batch.volume);
        }
        total(sum)
    }

    /// Each side of the skirt has a hinge at either end, and a beam that lies along the path kinks.
    fn beams(&self, profile: &Profile) -> f32 {
        let skirt = sqrt(2.0 * self.gaps.bluntness * profile.reach);
        self.cage.framework.beams.iter().fold(0.0, |sum, beam| {
            let [from, to] = beam.rings.map(|ring| profile.at(self.gaps.values.at(ring.nodes[0])));
            let [_, _, first, second] = beam.inverse_capacities;
            sum + 2.0 * (to - from).abs() / max(max(first, second) * max(skirt, length(beam.chord.into())), 1e-20)
        })
    }
}

/// Of a move along `d` with some gradient, in a honeycomb's order. Each shear counts for its two places in the tensor.
#[inline(always)]
fn strains<S: Lanes>(d: Wide<S>, g: Wide<S>) -> [f32x8<S>; 6] {
    [d.x * g.x, d.y * g.y, d.z * g.z, d.y * g.z + d.z * g.y, d.z * g.x + d.x * g.z, d.x * g.y + d.y * g.x]
}
