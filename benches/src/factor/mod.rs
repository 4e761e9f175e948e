//! The cage's sparse Cholesky against faer's, on the matrix of a closed steel shell.

mod faer;
mod ours;
mod shell;

pub use self::faer::{Faer, Task};
pub use shell::Shell;

use crate::timing::race;
use crate::{Comparison, Result};
use ours::Ours;

const SIZES: [usize; 2] = [500, 2000];

pub fn factor_vs_faer() -> Result<Comparison> {
    worse_size(Task::Factor, |ours, theirs, _| Comparison::new(race(|| ours.factor(), || theirs.factor())))
}

pub fn solve_vs_faer() -> Result<Comparison> {
    worse_size(Task::Solve, |ours, theirs, load| Comparison::new(race(|| ours.solve(load), || theirs.solve(load)[0])))
}

/// Checks that both sides solve the system, and then compares them at each size.
fn worse_size(task: Task, compare: impl Fn(&mut Ours, &mut Faer, &[[f32; 3]]) -> Comparison) -> Result<Comparison> {
    let (mut comparisons, mut notes) = (Vec::new(), Vec::new());
    for nodes in SIZES {
        let shell = Shell::sphere(nodes);
        let (mut ours, mut theirs) = (Ours::new(&shell)?, Faer::tuned(&shell, task)?);
        let load: Vec<[f32; 3]> = (0..nodes).map(|node| [1.0, 2.0, 3.0].map(|k| (k * node as f32).sin())).collect();
        let residuals = [&ours.solve(&load)[..], theirs.solve(&load)].map(|x| shell.residual(x, &load));
        if !residuals.iter().all(|&residual| residual < 0.05) {
            return Err(format!("a side does not solve the system: the residuals are {residuals:?}").into());
        }
        let comparison = compare(&mut ours, &mut theirs, &load);
        notes.push(format!(
            "{nodes} nodes: {comparison}; {} KiB against {}; residuals {:.0e} and {:.0e}; faer with {}",
            ours.bytes() / 1024,
            theirs.bytes() / 1024,
            residuals[0],
            residuals[1],
            theirs.settings,
        ));
        comparisons.push(comparison);
    }
    let worse = comparisons.into_iter().min_by(|a, b| a.ratio().total_cmp(&b.ratio())).ok_or("no sizes")?;
    Ok(worse.note(notes.join("\n")))
}
