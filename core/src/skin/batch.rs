//! The vertices of one block or of two, side by side in the lanes of a vector.

use super::blend::{Blend, Real};
use crate::base::simd::wide::{self, f32x16};
use crate::base::simd::{Lanes, Lookup, SimdBase, f32x8, transpose};
use crate::format::skin::{Block, LANES, share};
use fearless_simd::{SimdInt, u16x16};

/// A number for each vertex of `N` blocks.
pub(super) trait Batch<S: Lanes, const N: usize>: Real {
    /// Joins what `row` reads from each item.
    fn read<T>(lanes: S, items: &[T; N], row: impl Fn(&T) -> [f32; LANES]) -> Self;
    /// Each vertex's blend is summed along the matrix, then turned to lie along the batch.
    fn mix(lanes: S, blocks: &[Block; N], table: &[[f32; 16]]) -> Option<Blend<Self>>;
    /// The eight numbers of each vertex of each block.
    fn rows(lanes: S, columns: [Self; 8]) -> [[f32x8<S>; LANES]; N];
}

impl<S: Lanes> Batch<S, 1> for f32x8<S> {
    #[inline(always)]
    fn read<T>(lanes: S, [item]: &[T; 1], row: impl Fn(&T) -> [f32; LANES]) -> Self {
        Self::load_array(lanes, row(item))
    }

    #[inline(always)]
    fn mix(lanes: S, [block]: &[Block; 1], table: &[[f32; 16]]) -> Option<Blend<Self>> {
        let (low, high) = halves(lanes, sums(lanes, block, &matrices(block, table)?)?);
        let [i, j, k, l, m, n, o, p] = transpose(lanes, high);
        let [a, b, c, d, e, f, g, h] = transpose(lanes, low);
        Some(Blend([a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p]))
    }

    #[inline(always)]
    fn rows(lanes: S, columns: [Self; 8]) -> [[Self; LANES]; 1] {
        [transpose(lanes, columns)]
    }
}

impl<S: Lanes> Batch<S, 2> for f32x16<S> {
    #[inline(always)]
    fn read<T>(lanes: S, [first, second]: &[T; 2], row: impl Fn(&T) -> [f32; LANES]) -> Self {
        lanes.combine_f32x8(f32x8::load_array(lanes, row(first)), f32x8::load_array(lanes, row(second)))
    }

    #[inline(always)]
    fn mix(lanes: S, [first, second]: &[Block; 2], table: &[[f32; 16]]) -> Option<Blend<Self>> {
        // A branch between the two sums would part the first one's weights from their broadcasts.
        let (early, late) = (matrices(first, table)?, matrices(second, table)?);
        let ([a, b, c, d, e, f, g, h], [i, j, k, l, m, n, o, p]) =
            (sums(lanes, first, &early)?, sums(lanes, second, &late)?);
        Some(Blend(wide::transpose([a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p])))
    }

    #[inline(always)]
    fn rows(lanes: S, columns: [Self; 8]) -> [[f32x8<S>; LANES]; 2] {
        let ([a, c, e, g, i, k, m, o], [b, d, f, h, j, l, n, p]) = halves(lanes, wide::transpose(columns));
        [[a, b, c, d, e, f, g, h], [i, j, k, l, m, n, o, p]]
    }
}

#[inline(always)]
fn halves<S: Lanes>(lanes: S, vectors: [f32x16<S>; 8]) -> ([f32x8<S>; 8], [f32x8<S>; 8]) {
    let [mut lows, mut highs] = [[f32x8::splat(lanes, 0.0); 8]; 2];
    for ((low, high), vector) in lows.iter_mut().zip(&mut highs).zip(vectors) {
        (*low, *high) = lanes.split_f32x16(vector);
    }
    (lows, highs)
}

/// [`share`] of each weight of a block.
#[inline(always)]
fn shares<S: Lanes>(lanes: S, block: &Block) -> [[f32; 4]; LANES] {
    let mut shares = [[[0.0; 8]; 2]; 2];
    for ([first, second], weights) in shares.iter_mut().zip(block.weights.as_flattened().as_chunks().0) {
        let (low, high) = lanes.widen_u16x16(u16x16::load_array_ref(lanes, weights));
        (lanes.cvt_f32_i32x8(low.cast_signed()) * share(1)).store_array(first);
        (lanes.cvt_f32_i32x8(high.cast_signed()) * share(1)).store_array(second);
    }
    bytemuck::cast(shares)
}

/// One vertex's blend.
#[inline(always)]
fn sum<S: Lanes>(lanes: S, matrices: &Lookup<[f32; 16]>, shares: &[[f32; 4]], vertex: usize) -> Option<f32x16<S>> {
    let shares = shares.get(vertex)?;
    let a = f32x16::load_array_ref(lanes, matrices.get(4 * vertex)?) * shares[0];
    let b = f32x16::load_array_ref(lanes, matrices.get(4 * vertex + 1)?) * shares[1];
    let c = f32x16::load_array_ref(lanes, matrices.get(4 * vertex + 2)?) * shares[2];
    let d = f32x16::load_array_ref(lanes, matrices.get(4 * vertex + 3)?) * shares[3];
    Some(a + b + c + d)
}

#[inline(always)]
fn matrices<'a>(block: &'a Block, table: &'a [[f32; 16]]) -> Option<Lookup<'a, [f32; 16]>> {
    Lookup::new(table, block.proxies.as_flattened())
}

#[inline(always)]
fn sums<S: Lanes>(lanes: S, block: &Block, matrices: &Lookup<[f32; 16]>) -> Option<[f32x16<S>; LANES]> {
    let shares = shares(lanes, block);
    // Kept in memory, a weight is broadcast by the load unit, which has time to spare.
    let shares = core::hint::black_box(&shares);
    let (a, b) = (sum(lanes, matrices, shares, 0)?, sum(lanes, matrices, shares, 1)?);
    let (c, d) = (sum(lanes, matrices, shares, 2)?, sum(lanes, matrices, shares, 3)?);
    let (e, f) = (sum(lanes, matrices, shares, 4)?, sum(lanes, matrices, shares, 5)?);
    let (g, h) = (sum(lanes, matrices, shares, 6)?, sum(lanes, matrices, shares, 7)?);
    Some([a, b, c, d, e, f, g, h])
}
