//! The compressed elastic response against the dense product and the sparse solve that it replaces.

use crate::bakes::{self, Model, Nodes};
use crate::factor::{Faer, Shell, Task};
use crate::timing::race;
use crate::{Comparison, Result, SIMD};
use crumple::Blob;
use crumple_core::internal::compliance::{ComplianceManifest, Response, ResponseManifest, Strip};
use crumple_core::internal::{Sections, SolverManifest};
use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatRef, Par};

const NODES: usize = 1000;

/// The material never yields, so that the bake has no dents to learn.
fn bake(precision: &str) -> Result<&'static Blob> {
    let nodes = NODES.to_string();
    let keys = [("solver", "compliance"), ("material", "glass"), ("nodes", &nodes), ("precision", precision)];
    bakes::bake(Model::Drum(4000), &keys)
}

fn open(blob: &Blob) -> Result<(Sections<'_>, ResponseManifest)> {
    let (sections, manifest) = Sections::open(blob)?;
    let SolverManifest::Compliance(nested) = manifest.solver else { return Err("not a compliance asset".into()) };
    Ok((sections, sections.nested::<ComplianceManifest>(nested)?.response))
}

struct Ours<'b> {
    response: Response<'b>,
    work: Vec<Strip>,
}

impl<'b> Ours<'b> {
    fn new(blob: &'b Blob) -> Result<Self> {
        let (sections, manifest) = open(blob)?;
        let response = Response::load(&manifest, sections)?;
        Ok(Self { work: vec![Strip::default(); response.work_strips()], response })
    }

    fn solve(&mut self, force: &[[f32; 3]]) -> &[[f32; 3]] {
        self.response.solve(*SIMD, force, [0.0; 3], &mut self.work).0
    }
}

pub fn response_vs_dense() -> Result<Comparison> {
    let (compressed, exact) = (bake("0.02")?, bake("exact")?);
    let (mut ours, (sections, manifest)) = (Ours::new(compressed)?, open(exact)?);
    let (plain, size) = (sections.get(manifest.plain)?.as_flattened(), 3 * ours.response.nodes());
    let dense = MatRef::from_column_major_slice(plain, plain.len() / size, size).subrows(0, size).to_owned();
    let force: Vec<[f32; 3]> = (0..size / 3).map(|node| [1.0, 2.0, 3.0].map(|k| (k * node as f32).sin())).collect();
    let (column, mut wanted) = (MatRef::from_column_major_slice(force.as_flattened(), size, 1), Mat::zeros(size, 1));

    let times = race(
        || ours.solve(&force)[0],
        || matmul(wanted.as_mut(), Accum::Replace, dense.as_ref(), column, manifest.gain, Par::Seq),
    );
    let got = MatRef::from_column_major_slice(ours.solve(&force).as_flattened(), size, 1);
    let error = (got - &wanted).norm_l2() / wanted.norm_l2();
    if !(0.0..=0.02).contains(&error) {
        return Err(format!("the two sides differ by {error}").into());
    }
    let [small, large] = [compressed.len(), exact.len()].map(|bytes| bytes / 1024);
    let note = format!("a drum of {} nodes; {:.2}% apart; blobs of {small} and {large} KiB", size / 3, 100.0 * error);
    Ok(Comparison::new(times).note(note))
}

pub fn contact_vs_sparse() -> Result<Comparison> {
    let blob = bake("0.02")?;
    let mut ours = Ours::new(blob)?;
    // The cheapest shell on this mesh: hinges, and so three unknowns a node and not six.
    let mut theirs = Faer::tuned(&Shell::of(&Nodes::of(blob)?), Task::Solve)?;
    let nodes = ours.response.nodes();
    let contact = |node: usize| {
        let mut force = vec![[0.0; 3]; nodes];
        force[node] = [60.0, 0.0, -80.0];
        force
    };
    let contacts: Vec<_> = (0..16).map(|site| contact(site * nodes / 16)).collect();
    let (mut our_turn, mut their_turn) = (contacts.iter().cycle(), contacts.iter().cycle());
    let times = race(
        || our_turn.next().map(|force| ours.solve(force)[0]),
        || their_turn.next().map(|force| theirs.solve(force)[0]),
    );
    Ok(Comparison::new(times).note(format!("{nodes} nodes, sixteen sites in turn; faer with {}", theirs.settings)))
}
