//! The column kernel against its scalar form, and against the speed of memory.

use crate::timing::race;
use crate::{Comparison, Result, SIMD};
use crumple_core::Simd;
use crumple_core::internal::compliance::{Block, Pair, STRIP, Strip, add_columns, pack_narrow, pair};
use fearless_simd::{SimdBase, dispatch, i32x16};
use std::arch::asm;
use std::hint::black_box;

const COLUMNS: usize = 64;
const SCALE: f32 = 1e-6;

fn entry(row: usize, column: usize) -> i8 {
    (row * 31 + column * 101) as i8
}

fn weight(column: usize) -> i16 {
    (column * 997) as i16
}

fn matrix(rows: usize) -> Vec<Block> {
    let block = |top: usize, left: usize| pack_narrow(|row, column| entry(top + row, left + column));
    (0..rows).step_by(STRIP).flat_map(|top| (0..COLUMNS).step_by(2).map(move |left| block(top, left))).collect()
}

fn pairs() -> Vec<Pair> {
    (0..COLUMNS).step_by(2).map(|column| pair(weight(column), weight(column + 1))).collect()
}

/// A load, a multiply and an add for each entry. Four rows at a time share the load of a weight.
fn scalar(rows: &[[i8; COLUMNS]], weights: &[i16; COLUMNS], out: &mut [f32]) {
    for (rows, out) in rows.as_chunks::<4>().0.iter().zip(out.as_chunks_mut::<4>().0) {
        let mut sums = [0isize; 4];
        for (column, &weight) in weights.iter().enumerate() {
            for (sum, row) in sums.iter_mut().zip(rows) {
                *sum += isize::from(row[column]) * isize::from(weight);
                // SAFETY: this is no instruction. It holds the sum in a register, so the loop is not vectorised.
                unsafe { asm!("/* {0} */", inout(reg) * sum, options(pure, nomem, nostack, preserves_flags)) };
            }
        }
        out.iter_mut().zip(sums).for_each(|(out, sum)| *out += sum as f32 * SCALE);
    }
}

pub fn simd_vs_scalar() -> Result<Comparison> {
    const ROWS: usize = 3008;
    let (matrix, pairs, weights) = (matrix(ROWS), pairs(), std::array::from_fn(weight));
    let rows: Vec<[i8; COLUMNS]> = (0..ROWS).map(|row| std::array::from_fn(|column| entry(row, column))).collect();
    let (mut ours, mut theirs) = (vec![Strip::default(); ROWS / STRIP], vec![0.0; ROWS]);
    add_columns(*SIMD, &matrix, &pairs, SCALE, &mut ours);
    scalar(&rows, &weights, &mut theirs);
    if ours.as_flattened() != theirs {
        return Err("the two forms give different bits".into());
    }
    let mut with = |simd| {
        Comparison::new(race(
            || add_columns(simd, black_box(&matrix), &pairs, SCALE, &mut ours),
            || scalar(black_box(&rows), &weights, &mut theirs),
        ))
    };
    let baseline = with(Simd::baseline()).ratio();
    Ok(with(*SIMD).note(format!("{ROWS} rows, {COLUMNS} columns; {baseline:.1} with the baseline instruction set")))
}

#[inline(always)]
fn sum<S: fearless_simd::Simd>(lanes: S, blocks: &[Block]) -> [i32; 16] {
    let mut sum = i32x16::splat(lanes, 0);
    for words in blocks.as_flattened().as_chunks().0 {
        sum += i32x16::load_array_ref(lanes, words);
    }
    sum.to_array()
}

pub fn kernel_vs_memory() -> Result<Comparison> {
    // A wide matrix is many panels side by side, all adding to one vector.
    const ROWS: usize = 3008;
    let (panel, pairs) = (matrix(ROWS), pairs());
    let matrix = panel.repeat((256 << 20) / size_of_val(panel.as_slice()));
    let (mut out, level) = (vec![Strip::default(); ROWS / STRIP], SIMD.level());
    let times = race(
        || black_box(&matrix).chunks(panel.len()).for_each(|panel| add_columns(*SIMD, panel, &pairs, SCALE, &mut out)),
        || dispatch!(level, lanes => sum(lanes, black_box(&matrix))),
    );
    let speed = size_of_val(matrix.as_slice()) as f64 / times[0].as_secs_f64() / 1e9;
    Ok(Comparison::new(times).note(format!("256 MiB, at {speed:.1} GB/s")))
}
