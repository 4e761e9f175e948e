//! One car's crash on two threads, and on one.

use crate::Result;
use crate::bakes::{Model, bake};
use crate::table::Comparison;
use crate::timing::race_turns;
use crumple::Blob;
use crumple::internal::Cores;
use crumple_core::{Asset, Body, Budget, Error, Hit, Jobs};
use std::time::{Duration, Instant};

/// The time by the clock, and the hash.
fn crash(
    asset: &Asset,
    [state, scratch]: &mut [Blob; 2],
    jobs: Option<&dyn Jobs>,
) -> std::result::Result<(Duration, u64), Error> {
    let (mut body, start) = (Body::new(asset, state)?, Instant::now());
    body.set_jobs(jobs);
    body.hit(&Hit::wall([0.0, 0.0, -1.0], 15.0))?;
    while !body.advance(1.0, &mut Budget::unlimited(), scratch)?.settled() {}
    Ok((start.elapsed(), body.hash()))
}

fn times(nodes: &str) -> Result<[Duration; 2]> {
    let asset = Asset::load(bake(Model::Car(24_000), &[("nodes", nodes), ("mass", "1100"), ("loads", "false")])?)?;
    let [mut ours, mut theirs] = [(); 2].map(|()| [asset.state_bytes(), asset.scratch_bytes()].map(Blob::zeroed));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    let mut two = || pool.install(|| crash(&asset, &mut ours, Some(&Cores)));
    let mut one = || crash(&asset, &mut theirs, None);
    if two()?.1 != one()?.1 {
        return Err("two threads give other bits than one".into());
    }
    Ok(race_turns([&mut || two().expect("it ran before").0, &mut || one().expect("it ran before").0]))
}

pub fn two_threads_vs_one() -> Result<Comparison> {
    let small = Comparison::new(times("3000")?).ratio();
    Ok(Comparison::new(times("8000")?)
        .note(format!("8,000 nodes; {small:.2} at 3,000; a cage of under 2,500 is not split")))
}
