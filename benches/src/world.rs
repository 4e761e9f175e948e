//! Props in a Rapier world: what they cost at rest, and how a pile-up keeps to its budget.

use crate::Result;
use crate::bakes::{Model, bake};
use crate::reports::{FRAME_BUDGET, ms};
use crate::rig::FRAME;
use crate::table::{Comparison, Rows, Size};
use crate::timing::{race, time};
use crumple_core::{Asset, Budget, Event};
use crumple_rapier::Props;
use rapier3d::prelude::*;
use serde_json::json;
use std::cell::RefCell;
use std::collections::HashMap;
use std::time::{Duration, Instant};

const RESTING: usize = 1000;
/// The pile-up is played so many times, and each frame counts with its fastest.
const TAKES: usize = 3;
/// The joules from which an impact is a crash: a drum that lands at 3 m/s.
const CRASH_ENERGY: f32 = 80.0;

fn drum(solver: &str) -> Result<Asset<'static>> {
    Ok(Asset::load(bake(Model::Drum(2000), &[("solver", solver), ("nodes", "300"), ("loads", "false")])?)?)
}

/// Drums on the ground, each on a body that `place` makes from its index.
fn yard<'a>(asset: &'a Asset, count: usize, place: impl Fn(usize) -> RigidBodyBuilder) -> (PhysicsWorld, Props<'a>) {
    let (mut world, mut props) = (PhysicsWorld::new(), Props::new());
    world.insert_collider(ColliderBuilder::cuboid(200.0, 1.0, 200.0).translation(-Vector::Y), None);
    for index in 0..count {
        let body = world.insert_body(place(index));
        props.insert(&mut world, asset, body, ColliderBuilder::default());
    }
    (world, props)
}

/// A step of resting drums with [`Props`], and a step of the same colliders without. They are kept
/// awake, since a world that sleeps takes next to no time; that case is in the note.
pub fn idle_vs_rapier() -> Result<Comparison> {
    let asset = drum("cage")?;
    let [awake, asleep] = [false, true].map(|can_sleep| {
        let place = |index: usize| {
            let spot = Vector::new((index % 32) as f32, 0.0, (index / 32) as f32);
            RigidBodyBuilder::dynamic().translation(spot).can_sleep(can_sleep)
        };
        // Both sides step one world, so that neither gains by where its memory happens to lie.
        let (mut world, mut props) = yard(&asset, RESTING, place);
        let mut step = |world: &mut PhysicsWorld| props.step(world, &mut Budget::new(FRAME_BUDGET));
        (0..200).try_for_each(|_| step(&mut world))?;
        let world = RefCell::new(world);
        Ok::<_, crumple_core::Error>(race(|| step(&mut world.borrow_mut()), || world.borrow_mut().step()))
    });
    let [ours, theirs] = asleep?;
    Ok(Comparison::new(awake?).note(format!("{RESTING} drums, kept awake; asleep, {ours:.2?} against {theirs:.2?}")))
}

/// Drums that rain on each other, tilted every way.
fn rain(index: usize) -> RigidBodyBuilder {
    let (column, level) = (index % 25, (index / 25) as f32);
    let spot = Vector::new((column % 5) as f32, 1.0 + level, (column / 5) as f32) * 1.3;
    let rotation = Rotation::from_scaled_axis((Vector::new(0.7, 1.9, 1.3) * index as f32).map(f32::sin) * 2.0);
    let pose = Pose::from_parts(spot - rotation * Vector::Y * 0.45, rotation);
    RigidBodyBuilder::dynamic().pose(pose).linvel(Vector::Y * -4.0)
}

fn absorbed(props: &mut Props, prop: ColliderHandle) -> f32 {
    props.read(prop, |body| body.absorbed()).unwrap_or(0.0)
}

/// The joules that an impact would lose if it were stopped in one frame.
fn energy(event: &Event) -> f32 {
    if let Event::Contact { force, closing_speed, .. } = event { 0.5 * force * FRAME * closing_speed } else { 0.0 }
}

/// The pile-up under a budget for each frame, beside the same one in plain Rapier. A drum's crash has shown if the drum
/// has yielded in that frame or the next two. `skipped` counts the pairs that there was no budget to look at.
pub fn pile_up(size: Size) -> Result<Rows> {
    let (count, frames) = size.pick((200, 240), (25, 60));
    let mut rows = Rows::new();
    for solver in ["cage", "compliance"] {
        let asset = drum(solver)?;
        let (mut ours, mut plain) = (vec![Duration::MAX; frames], vec![Duration::MAX; frames]);
        let (mut dents, mut most_waiting, mut waiting, mut skipped) = (0, 0, 0, 0);
        let mut crashes: Vec<(usize, ColliderHandle, f32, bool)> = Vec::new();
        for _ in 0..TAKES {
            let ((mut world, mut props), (mut twin, _)) = (yard(&asset, count, rain), yard(&asset, count, rain));
            (dents, skipped, crashes) = (0, 0, Vec::new());
            for (frame, (ours, plain)) in ours.iter_mut().zip(&mut plain).enumerate() {
                let before: HashMap<_, _> =
                    world.colliders.iter().map(|(it, _)| (it, absorbed(&mut props, it))).collect();
                let start = Instant::now();
                props.step(&mut world, &mut Budget::new(FRAME_BUDGET))?;
                *ours = start.elapsed().min(*ours);
                *plain = time(|| twin.step()).min(*plain);
                dents += props.events().iter().filter(|told| matches!(told.event, Event::Dented { .. })).count();
                let struck = props.events().iter().filter(|told| energy(&told.event) >= CRASH_ENERGY);
                crashes.extend(struck.map(|told| (frame, told.prop, before[&told.prop], false)));
                for (_, prop, before, is_shown) in crashes.iter_mut().filter(|crash| frame < crash.0 + 3) {
                    *is_shown |= absorbed(&mut props, *prop) > *before;
                }
                (waiting, skipped) = (props.backlog(), skipped + props.skipped());
                most_waiting = most_waiting.max(waiting);
            }
        }
        // The first frame builds Rapier's trees.
        let worst = |times: &[Duration]| ms(times[1..].iter().copied().max().unwrap_or_default());
        let mean = |times: &[Duration]| ms(times.iter().sum()) / frames as f64;
        rows.push(json!({
            "solver": solver,
            "budget_ms": FRAME_BUDGET as f64 / 1e6,
            "mean_ms": mean(&ours),
            "plain_mean_ms": mean(&plain),
            "worst_ms": worst(&ours),
            "plain_worst_ms": worst(&plain),
            "crashes": crashes.len(),
            "shown": crashes.iter().filter(|crash| crash.3).count(),
            "skipped": skipped,
            "dents": dents,
            "most_waiting": most_waiting,
            "left_waiting": waiting,
        }));
    }
    Ok(rows)
}
