//! Stores the elastic response of a model, exactly or compressed.
//!
//! Throughout, a load or a displacement is a *row* of a matrix, with three columns for each node
//! that responds, padded to whole strips.

mod basis;
mod compress;
mod coupling;
mod patches;
mod probes;
mod tree;

pub use tree::order;

use super::ResponseStats;
use super::loads::{loadable, visible};
use super::statics::Statics;
use crate::blob::Writer;
use crate::model::Model;
use crate::{Error, Report, Result};
use crumple_core::internal::compliance::{ResponseManifest, STRIP, Strip};
use nalgebra::DMatrix;
use rayon::prelude::*;

/// Loads that one thread solves for at a time.
const BATCH: usize = 48;
/// The most bytes that an exact response may take.
const LARGEST_PLAIN: usize = 1 << 30;

/// From so many nodes, a response takes over a minute on two cores.
const SLOW_NODES: usize = 7000;

/// The exact compliance, with the masks applied.
struct Exact<'a> {
    model: &'a Model,
    statics: Statics,
    /// The nodes that respond: the model's first.
    nodes: usize,
    /// The nodes that take loads: the first of those.
    loaded: usize,
}

impl Exact<'_> {
    fn width(&self) -> usize {
        (3 * self.nodes).next_multiple_of(STRIP)
    }

    fn respond(&self, loads: &DMatrix<f64>) -> DMatrix<f64> {
        self.statics.respond(&loads.columns(0, 3 * self.nodes).into_owned()).resize_horizontally(self.width(), 0.0)
    }

    /// [`Exact::respond`], on all cores.
    fn respond_to_many(&self, loads: &DMatrix<f64>) -> DMatrix<f64> {
        let solve = |first: usize| self.respond(&loads.rows(first, BATCH.min(loads.nrows() - first)).into_owned());
        let batches: Vec<_> = (0..loads.nrows()).into_par_iter().step_by(BATCH).map(solve).collect();
        DMatrix::from_fn(loads.nrows(), self.width(), |row, column| batches[row / BATCH][(row % BATCH, column)])
    }
}

/// `f32`, without the values that the core could not multiply without meeting a subnormal.
fn single(value: f64) -> f32 {
    if value.abs() > 2e-18 { value as f32 } else { 0.0 }
}

/// The rows of a matrix, one after another.
fn strips(rows: &DMatrix<f64>) -> Vec<Strip> {
    let values: Vec<f32> = rows.transpose().iter().map(|value| single(*value)).collect();
    values.as_chunks().0.to_vec()
}

/// A `precision` of zero stores plain `f32`.
pub fn write(
    model: &Model,
    precision: f64,
    writer: &mut Writer,
    report: &dyn Report,
) -> Result<(ResponseManifest, ResponseStats)> {
    let count = |mask: Vec<bool>| mask.iter().zip(&model.fixed).filter(|&(open, fixed)| *open && !fixed).count();
    let (nodes, loaded) = (count(visible(model)), count(loadable(model)));
    if nodes == 0 {
        report.warn("every node of the surface is fixed, so no load can move it");
        return Ok(Default::default());
    }
    let plain_bytes = 3 * loaded * (3 * nodes).next_multiple_of(STRIP) * size_of::<f32>();
    let too_large = || {
        let cause = format!("at this `precision` the response of {nodes} nodes takes {} MiB", plain_bytes >> 20);
        Err(Error::new(cause, "raise `precision` to 0.02, or lower `nodes`"))
    };
    if precision == 0.0 && plain_bytes > LARGEST_PLAIN {
        return too_large();
    }
    if nodes > SLOW_NODES {
        report.note(&format!("the response of {nodes} nodes will take minutes: `loads = false` leaves it out"));
    }
    report.progress("factoring", 0, 1);
    let exact = Exact { model, statics: Statics::new(model)?, nodes, loaded };
    report.progress("factoring", 1, 1);

    let start = writer.bytes().len();

    let compressed = (precision > 0.0 && loaded > 0).then(|| compress::compress(&exact, precision, report)).flatten();
    let (mut manifest, error) = match compressed {
        Some((compressed, error)) if compressed.bytes() < plain_bytes => (compressed.write(writer), error),
        _ if plain_bytes > LARGEST_PLAIN => return too_large(),
        _ => {
            if precision > 0.0 {
                report.note("the response is stored exactly: at this size and `precision`, compression gains nothing");
            }
            (write_plain(&exact, writer, report), 0.0)
        }
    };
    if model.fixed.contains(&true) {
        let sag = exact.statics.sag().resize_horizontally(3 * nodes, 0.0);
        manifest.sag = writer.push(&strips(&sag.resize_horizontally(exact.width(), 0.0)));
    }
    let response_bytes = writer.bytes().len() - start;
    Ok((manifest, ResponseStats { rows: 3 * nodes, response_bytes, error, dent_error: None }))
}

fn write_plain(exact: &Exact, writer: &mut Writer, report: &dyn Report) -> ResponseManifest {
    let columns = 3 * exact.loaded;
    let batch = |first: usize| {
        let unit = |row, column| f64::from(first + row == column);
        exact.respond(&DMatrix::from_fn(BATCH.min(columns - first), exact.width(), unit))
    };
    // Any typical entry will do as the unit.
    let gain = if columns > 0 { single(batch(0).amax()).max(1e-15) } else { 0.0 };
    let progress = Progress::new("solving", columns.div_ceil(BATCH), report);
    let solve = |first| progress.count(strips(&(batch(first) / f64::from(gain))));
    let plain: Vec<Strip> = (0..columns).into_par_iter().step_by(BATCH).flat_map_iter(solve).collect();
    ResponseManifest { nodes: exact.nodes as u16, gain, plain: writer.push(&plain), ..Default::default() }
}

/// Counts the items that threads finish.
struct Progress<'a> {
    stage: &'a str,
    total: usize,
    done: std::sync::Mutex<usize>,
    report: &'a dyn Report,
}

impl<'a> Progress<'a> {
    fn new(stage: &'a str, total: usize, report: &'a dyn Report) -> Self {
        Self { stage, total, done: 0.into(), report }
    }

    fn count<T>(&self, item: T) -> T {
        if let Ok(mut done) = self.done.lock() {
            *done += 1;
            self.report.progress(self.stage, *done, self.total);
        }
        item
    }
}
