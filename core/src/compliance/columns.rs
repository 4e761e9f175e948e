//! The column kernel: a weighted sum of quantised columns, sixteen rows at a time.

use crate::base::math::{flush, sqrt};
use crate::base::simd::dot::{Block, Pair, dot};
use crate::base::simd::wide::{dispatch_wide, f32x16};
use crate::base::simd::{Lanes, Select, Simd, SimdBase};
use crate::format::response::Strip;
use fearless_simd::{Bytes, SimdMask, i32x8, i32x16};

/// Lays out a narrow block from `entry(row, column)`.
pub fn pack_narrow(entry: impl Fn(usize, usize) -> i8) -> Block {
    core::array::from_fn(|row| {
        i32::from_le_bytes([entry(row, 0), entry(row + 8, 0), entry(row, 1), entry(row + 8, 1)].map(i8::cast_unsigned))
    })
}

/// Lays out a wide block from `entry(row, column)`.
pub fn pack_wide(entry: impl Fn(usize, usize) -> i16) -> [Block; 2] {
    [0, 8].map(|first| core::array::from_fn(|row| pair(entry(first + row, 0), entry(first + row, 1))))
}

/// The weights of a block's two columns.
pub fn pair(first: i16, second: i16) -> Pair {
    i32::from(first.cast_unsigned()) | i32::from(second) << 16
}

/// `out += scale × matrix × weights`. The matrix has a narrow block for each pair of weights for the
/// first strip of `out`, then as many for the second, and so on. It is exact up to 256 pairs.
pub fn add_columns(simd: Simd, matrix: &[Block], weights: &[Pair], scale: f32, out: &mut [Strip]) {
    let mut rest = matrix;
    dispatch_wide!(simd, lanes => for strip in out.iter_mut() {
        let blocks = rest.split_off(..weights.len()).unwrap_or_default();
        add_sums(lanes, dot(lanes, &[], blocks, weights), flush(scale), strip);
    });
}

#[inline(always)]
pub(super) fn load<S: Lanes>(lanes: S, strip: &Strip) -> f32x16<S> {
    f32x16::load_array_ref(lanes, strip)
}

#[inline(always)]
pub(super) fn add_sums<S: Lanes>(lanes: S, sums: i32x16<S>, scale: f32, strip: &mut Strip) {
    if cfg!(arm_dsp) {
        // Four rows at a time, since sixteen would spill its registers.
        let sums = sums.to_array();
        for ([a, b, c, d], &[e, f, g, h]) in strip.as_chunks_mut().0.iter_mut().zip(sums.as_chunks().0) {
            (*a, *b, *c, *d) =
                (*a + e as f32 * scale, *b + f as f32 * scale, *c + g as f32 * scale, *d + h as f32 * scale);
        }
        return;
    }
    *strip = (load(lanes, strip) + lanes.cvt_f32_i32x16(sums) * scale).to_array();
}

/// [`flush`], lane by lane.
#[inline(always)]
pub(super) fn flushed<S: Lanes>(lanes: S, x: f32x16<S>) -> f32x16<S> {
    x.abs().simd_gt(1e-18).select(x, f32x16::splat(lanes, 0.0))
}

/// The lanes must hold no subnormal number, which equals zero only under flush-to-zero.
#[inline(always)]
pub(super) fn is_zero<S: Lanes>(x: f32x16<S>) -> bool {
    x.simd_eq(0.0).all_true()
}

/// `out = scale × matrix × weights`, for a square of wide blocks, `N` strips on a side. Missing weights are zero.
///
/// It gives what [`dot`] does strip by strip, but the strips share the loads of the weights, and no loop is left.
#[inline(always)]
pub(super) fn multiply_square<S: Lanes, const N: usize>(
    lanes: S,
    matrix: &[[Block; 2]],
    weights: &[Block],
    scale: f32,
    out: &mut [Strip],
) {
    let Some(matrix) = matrix.as_chunks::<8>().0.as_chunks::<N>().0.first_chunk::<N>() else { return };
    let mut sums = [i32x16::splat(lanes, 0); N];
    for (part, pairs) in weights.iter().enumerate().take(N) {
        for (sum, strip) in sums.iter_mut().zip(matrix) {
            let Some(blocks) = strip.get(part) else { break };
            for (block, &pair) in blocks.iter().zip(pairs) {
                let block = i32x16::load_array(lanes, bytemuck::cast(*block));
                *sum += lanes.pairwise_dot_product_i16x32(block.bitcast(), i32x16::splat(lanes, pair).bitcast());
            }
        }
    }
    for (strip, sums) in out.iter_mut().zip(sums) {
        *strip = (lanes.cvt_f32_i32x16(sums) * scale).to_array();
    }
}

#[inline(always)]
fn total<S: Lanes>(lanes: S, x: f32x16<S>) -> f32 {
    let (low, high) = lanes.split_f32x16(x);
    let (low, high) = lanes.split_f32x8(low + high);
    let [a, b, c, d] = (low + high).to_array();
    (a + c) + (b + d)
}

#[inline(always)]
pub(super) fn inner_product<S: Lanes>(lanes: S, a: &[Strip], b: &[Strip]) -> f32 {
    let mut sum = f32x16::splat(lanes, 0.0);
    for (a, b) in a.iter().zip(b) {
        sum += load(lanes, a) * load(lanes, b);
    }
    total(lanes, sum)
}

/// Rounds a vector to weights whose length is 32,000, so that its dot product with any row shorter
/// than 2¹⁶ fits in 32 bits. Returns what one unit of a weight is worth.
#[inline(always)]
pub(super) fn quantise<S: Lanes>(lanes: S, vector: &[Strip], weights: &mut [Block]) -> f32 {
    /// Adding this leaves a small number's nearest integer in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let length = sqrt(inner_product(lanes, vector, vector));
    let gain = if length > 0.0 { 32_000.0 / length } else { 0.0 };
    for (strip, pairs) in vector.iter().zip(weights) {
        let (low, high) = lanes.split_i32x16((load(lanes, strip) * gain + ROUNDER).bitcast());
        *pairs = lanes.narrow_i32x8(low, high).bitcast::<i32x8<S>>().to_array();
    }
    length * (1.0 / 32_000.0)
}

/// The dot products of `vector` with sixteen columns, whose eight wide blocks recur at every `stride`.
/// They are taken in floats, because a stiff structure's response hangs on small differences between forces.
#[inline(always)]
pub(super) fn project<S: Lanes>(lanes: S, blocks: &[[Block; 2]], stride: usize, vector: &[Strip]) -> f32x16<S> {
    let zero = f32x16::splat(lanes, 0.0);
    let mut sums = [[zero; 2]; 4];
    for (index, sums) in sums.iter_mut().enumerate() {
        let ([mut a, mut b, mut c, mut d], mut rest) = ([zero; 4], blocks.get(index..).unwrap_or_default());
        for strip in vector {
            let Some([left, _, _, _, right]) = rest.first_chunk() else { break };
            let (left, right, strip) = (unpack(lanes, left), unpack(lanes, right), load(lanes, strip));
            (a, b, c, d) = (a + left.0 * strip, b + left.1 * strip, c + right.0 * strip, d + right.1 * strip);
            rest = rest.get(stride..).unwrap_or_default();
        }
        *sums = [fold(a, c), fold(b, d)];
    }
    let [[a, b], [c, d], [e, f], [g, h]] = sums;
    fold(fold(fold(a, e), fold(c, g)), fold(fold(b, f), fold(d, h)))
}

/// A wide block's two columns.
#[inline(always)]
fn unpack<S: Lanes>(lanes: S, block: &[Block; 2]) -> (f32x16<S>, f32x16<S>) {
    let block = i32x16::load_array(lanes, bytemuck::cast(*block));
    (lanes.cvt_f32_i32x16(block << 16 >> 16), lanes.cvt_f32_i32x16(block >> 16))
}

/// Adds each vector's upper half to its lower one, and interleaves the two results.
#[inline(always)]
fn fold<S: Lanes>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    let (low, high) = a.interleave(b);
    low + high
}

/// `out += matrix × weights`, for plain columns as long as `out`. A zero weight costs nothing.
#[inline(always)]
pub(super) fn add_plain<S: Lanes>(lanes: S, mut matrix: &[Strip], weights: &[f32], out: &mut [Strip]) {
    for &weight in weights {
        let Some(column) = matrix.split_off(..out.len()) else { break };
        if weight != 0.0 {
            for (sum, strip) in out.iter_mut().zip(column) {
                *sum = (load(lanes, sum) + load(lanes, strip) * weight).to_array();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::response::STRIP;
    use std::vec::Vec;

    fn entry(row: usize, column: usize) -> i16 {
        ((row * 7919 + column * 104_729) as u32).wrapping_mul(0x9e37_79b9).rotate_left(13) as i16
    }

    fn levels() -> [Simd; 4] {
        [Simd::scalar(), Simd::baseline(), Simd::best().narrowed(), Simd::best()]
    }

    #[test]
    fn columns_match_the_scalar_form() {
        for (strips, pairs) in [0, 1, 2, 5].into_iter().flat_map(|strips| [0, 1, 7, 8, 9].map(|pairs| (strips, pairs)))
        {
            let block = |i: usize| pack_narrow(|row, column| entry(i / pairs * 16 + row, i % pairs * 2 + column) as i8);
            let matrix: Vec<_> = (0..strips * pairs).map(block).collect();
            let weights: Vec<_> = (0..pairs).map(|i| pair(entry(999, 2 * i), entry(999, 2 * i + 1))).collect();
            let sum =
                |row| (0..2 * pairs).map(|j| i32::from(entry(row, j) as i8) * i32::from(entry(999, j))).sum::<i32>();
            let wanted: Vec<_> = (0..16 * strips).map(|row| 1.5 + sum(row) as f32 * 0.3).collect();
            for simd in levels() {
                let mut out = std::vec![[1.5; STRIP]; strips];
                add_columns(simd, &matrix, &weights, 0.3, &mut out);
                assert_eq!(out.as_flattened(), wanted);
            }
        }
    }

    #[test]
    fn a_square_matches_its_strips() {
        let matrix: Vec<_> = (0..72).map(|i| pack_wide(|row, column| entry(row, 2 * i + column))).collect();
        let weights: [Block; 3] = core::array::from_fn(|i| core::array::from_fn(|j| pair(entry(i, j), entry(j, i))));
        for (simd, used) in levels().into_iter().flat_map(|simd| [0, 1, 2, 3].map(|used| (simd, used))) {
            let (weights, mut got) = (&weights[..used], [[1.0; STRIP]; 3]);
            dispatch_wide!(simd, lanes => multiply_square::<_, 3>(lanes, &matrix, weights, 0.5, &mut got));
            for (got, strip) in got.iter().zip(matrix.chunks(24)) {
                let sums = dispatch_wide!(simd, lanes => dot(lanes, strip, &[], weights.as_flattened()).to_array());
                assert_eq!(*got, sums.map(|sum| sum as f32 * 0.5));
            }
        }
    }

    #[test]
    fn wide_blocks_come_first_and_sums_wrap() {
        let wide: Vec<_> = (0..9).map(|i| pack_wide(|row, column| entry(row, 2 * i + column))).collect();
        let narrow = [pack_narrow(|_, _| i8::MIN)];
        let weights = [pair(i16::MIN, i16::MIN); 10];
        let terms = |row| (0..18).map(move |column| entry(row, column)).chain([-128; 2]);
        let wanted: Vec<_> = (0..16).map(|row| terms(row).map(|x| i64::from(x) * -32768).sum::<i64>() as i32).collect();
        for simd in levels() {
            let got = dispatch_wide!(simd, lanes => dot(lanes, &wide, &narrow, &weights).to_array());
            assert_eq!(got.as_slice(), wanted);
        }
    }
}
