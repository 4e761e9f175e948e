//! What a crash costs, and that a job system changes no bit of it.

use super::{BALL, Rig, drum_of};
use crumple::internal::{Cores, bake_source, car};
use crumple::{Blob, Quiet, Settings};
use crumple_core::{Body, Budget, Hit, Jobs};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Runs the tasks last to first, and counts them.
#[derive(Default)]
struct Backwards(AtomicUsize);

impl Jobs for Backwards {
    fn run(&self, tasks: &mut [&mut (dyn FnMut() + Send)]) {
        self.0.fetch_add(tasks.len(), Ordering::Relaxed);
        tasks.iter_mut().rev().for_each(|task| task());
    }
}

fn vehicle(nodes: &str) -> Blob {
    let mut settings = Settings::for_mesh("car");
    for (key, value) in [("mass", "1400"), ("nodes", nodes), ("loads", "false"), ("refine", "false"), ("hulls", "1")] {
        settings.set(key, value).unwrap();
    }
    bake_source(car(4000), &settings, &Quiet).unwrap()
}

/// The hash and the dent that a hit leaves.
fn play(blob: &Blob, hit: Hit, jobs: Option<&dyn Jobs>) -> (u64, f32) {
    let mut rig = Rig::new(blob);
    let mut body = Body::new(&rig.asset, &mut rig.memory).unwrap();
    body.set_jobs(jobs);
    body.hit(&hit).unwrap();
    while !body.advance(1.0, &mut Budget::unlimited(), &mut rig.scratch).unwrap().settled() {}
    (body.hash(), body.dent())
}

#[test]
fn a_large_cage_gives_the_same_bits_on_any_threads() {
    let (blob, wall) = (vehicle("2600"), Hit::wall([0.0, 0.0, -1.0], 7.0));
    let (alone, backwards) = (play(&blob, wall, None), Backwards::default());
    assert!((0.1..0.3).contains(&alone.1), "{alone:?}");
    assert_eq!(play(&blob, wall, Some(&backwards)), alone);
    assert!(backwards.0.into_inner() > 1000);
    assert_eq!(Cores::enter(|| play(&blob, wall, Some(&Cores))), alone);
}

#[test]
fn shares_sum_to_the_forces_of_the_whole() {
    let dents = ["2400", "2600"].map(|nodes| {
        let (blob, jobs) = (drum_of(9600, &format!("nodes = {nodes}\nloads = false")), Backwards::default());
        (play(&blob, BALL.with_mass(1.0), Some(&jobs)).1, jobs.0.into_inner())
    });
    let [(whole, 0), (shared, 1..)] = dents else { panic!("only the larger is cut: {dents:?}") };
    assert!((shared / whole - 1.0).abs() < 0.15, "{dents:?}");
}

#[test]
fn a_nudge_wakes_a_few_nodes_for_a_few_steps() {
    let blob = vehicle("1000");
    let [(nudge, moved, dent), (crash, all, _)] = [2.0, 15.0].map(|speed| {
        let mut rig = Rig::new(&blob);
        rig.body().hit(&Hit::wall([0.0, 0.0, -1.0], speed)).unwrap();
        let work = rig.settle();
        (work, rig.body().displacements().iter().filter(|moved| **moved != [0.0; 3]).count(), rig.body().dent())
    });
    assert!((0.01..0.08).contains(&dent), "{dent}");
    assert!(5 * moved < 2 * all && 3 * nudge < crash, "{moved} of {all} nodes, for {nudge} of {crash} units");
}
