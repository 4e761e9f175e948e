//! faer's side: its sparse Cholesky in f32, with the symbolic work done and no allocation left.

use super::Shell;
use crate::Result;
use crate::timing::time;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::linalg::cholesky::{
    CholeskySymbolicParams, LltRef, SymbolicCholesky, SymmetricOrdering, factorize_symbolic_cholesky,
};
use faer::sparse::linalg::{SupernodalThreshold, SymbolicSupernodalParams};
use faer::sparse::{SparseColMat, Triplet};
use faer::{Conj, MatMut, Par, Side};
use std::time::Duration;

/// Supernodes merge while they have at most so many columns, and at most this share of zeros.
type Merging = &'static [(usize, f64)];

/// The forms of the factor. The simplicial one has no supernodes.
const FORMS: [(&str, Option<Merging>); 6] = [
    ("a simplicial factor", None),
    ("no merging", Some(&[])),
    ("slight merging", Some(&[(16, 0.3), (usize::MAX, 0.02)])),
    ("default merging", Some(&[(4, 1.0), (16, 0.8), (48, 0.1), (usize::MAX, 0.05)])),
    ("strong merging", Some(&[(32, 0.8), (64, 0.3), (usize::MAX, 0.1)])),
    ("very strong merging", Some(&[(48, 0.9), (96, 0.5), (usize::MAX, 0.2)])),
];

/// The work that faer's settings are chosen for.
#[derive(Clone, Copy)]
pub enum Task {
    Factor,
    Solve,
}

pub struct Faer {
    pub settings: String,
    matrix: SparseColMat<u32, f32>,
    symbolic: SymbolicCholesky<u32>,
    factor: Vec<f32>,
    scratch: MemBuffer,
    solution: Vec<[f32; 3]>,
}

impl Faer {
    /// Already factored, with the settings that do `task` fastest. It may use crumple's order, which
    /// also saves it permuting the matrix.
    pub fn tuned(shell: &Shell, task: Task) -> Result<Self> {
        let mut candidates = Vec::new();
        for (order, ordering) in [("AMD", SymmetricOrdering::Amd), ("crumple's", SymmetricOrdering::Identity)] {
            for (form, merging) in FORMS {
                let mut candidate = Self::new(shell, ordering, merging, format!("{order} order and {form}"))?;
                candidate.factor()?;
                candidates.push((Duration::MAX, candidate));
            }
        }
        let load = vec![[1.0; 3]; shell.nodes];
        for _ in 0..5 {
            for (best, candidate) in &mut candidates {
                let mut turn = || match task {
                    Task::Factor => time(|| candidate.factor()),
                    Task::Solve => time(|| candidate.solve(&load)[0]),
                };
                // The first turn fills the cache.
                *best = turn().min(turn()).min(*best);
            }
        }
        Ok(candidates.into_iter().min_by_key(|(best, _)| *best).ok_or("no settings")?.1)
    }

    fn new(
        shell: &Shell,
        ordering: SymmetricOrdering<u32>,
        merging: Option<Merging>,
        settings: String,
    ) -> Result<Self> {
        let entries = shell.blocks.iter().flat_map(|(&[column, row], block)| {
            (0..9).map(move |at| Triplet::new(3 * row + at % 3, 3 * column + at / 3, block[at as usize] as f32))
        });
        let lower: Vec<_> = entries.filter(|entry| entry.row >= entry.col).collect();
        let matrix = SparseColMat::try_new_from_triplets(3 * shell.nodes, 3 * shell.nodes, &lower)?;
        let parameters = CholeskySymbolicParams {
            supernodal_flop_ratio_threshold: match merging {
                Some(_) => SupernodalThreshold::FORCE_SUPERNODAL,
                None => SupernodalThreshold::FORCE_SIMPLICIAL,
            },
            supernodal_params: SymbolicSupernodalParams { relax: merging.filter(|steps| !steps.is_empty()) },
            ..Default::default()
        };
        // Given no ordering, faer analyses the upper triangle and factors the lower.
        let upper = matrix.transpose().to_col_major()?;
        let symbolic = factorize_symbolic_cholesky(upper.symbolic(), Side::Upper, ordering, parameters)?;
        let to_factor = symbolic.factorize_numeric_llt_scratch::<f32>(Par::Seq, Default::default());
        let scratch = MemBuffer::new(to_factor.or(symbolic.solve_in_place_scratch::<f32>(1, Par::Seq)));
        Ok(Self { settings, matrix, factor: vec![0.0; symbolic.len_val()], symbolic, scratch, solution: Vec::new() })
    }

    pub fn factor(&mut self) -> Result<()> {
        let (matrix, stack) = (self.matrix.as_ref(), MemStack::new(&mut self.scratch));
        let (regularisation, tuning) = Default::default();
        self.symbolic.factorize_numeric_llt(
            &mut self.factor,
            matrix,
            Side::Lower,
            regularisation,
            Par::Seq,
            stack,
            tuning,
        )?;
        Ok(())
    }

    pub fn solve(&mut self, load: &[[f32; 3]]) -> &[[f32; 3]] {
        load.clone_into(&mut self.solution);
        let column = MatMut::from_column_major_slice_mut(self.solution.as_flattened_mut(), 3 * load.len(), 1);
        let stack = MemStack::new(&mut self.scratch);
        LltRef::new(&self.symbolic, &self.factor).solve_in_place_with_conj(Conj::No, column, Par::Seq, stack);
        &self.solution
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.factor[..]) + self.scratch.len()
    }
}
