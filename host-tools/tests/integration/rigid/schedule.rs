//! More crashes than the budget can play.

use super::*;
use crumple_core::Jobs;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

const BUDGET: Budget = Budget::new(2_000_000);

/// Drums that all land in the first frame, each a little faster than the one before.
fn shower<'a>(asset: &'a Asset, count: u8) -> (Yard<'a>, Vec<ColliderHandle>) {
    let mut yard = Yard::earth();
    let land = |i: u8| flying([2.0 * f32::from(i), 0.2, 0.0], [0.0, -14.0 - f32::from(i) / 10.0, 0.0]);
    let drums = (0..count).map(|i| yard.add(asset, land(i).rotation(Vector::Z * 0.4))).collect();
    (yard, drums)
}

fn is_settled(yard: &mut Yard, prop: ColliderHandle) -> bool {
    yard.props.read(prop, |body| body.is_settled()).unwrap()
}

#[test]
fn every_crash_shows_at_once_and_is_over_in_half_a_second() {
    for (asset, has_cage) in [(&*ASSET, true), (&*BAKED_ASSET, false)] {
        let (mut yard, drums) = shower(asset, 12);
        let (mut played, mut pressed, mut shown) = (0.0, 0.0, Vec::new());
        for frame in 0..33 {
            yard.props.step(&mut yard.world, &mut BUDGET.clone()).unwrap();
            (played, pressed) = (played + yard.props.played_energy(), pressed + yard.props.pressed_energy());
            shown.extend(yard.props.moved());
            assert!(frame < 2 || drums.iter().all(|drum| shown.contains(drum)));
        }
        let absorbed: f32 = drums.iter().map(|&drum| yard.absorbed(drum)).sum();
        within("the tally", (played + pressed) / absorbed, 0.999..=1.001);
        assert!(drums.iter().all(|&drum| yard.absorbed(drum) > 300.0));
        assert!(pressed > 1000.0 && (played > 300.0) == has_cage, "{played} J played, {pressed} J pressed");
    }
}

#[test]
fn the_cage_goes_to_the_strongest_crash_unless_the_game_prefers_another() {
    for favoured in [false, true] {
        let (mut yard, drums) = shower(&ASSET, 12);
        assert!(yard.props.set_priority(drums[0], f32::NAN).is_err());
        yard.props.set_priority(drums[0], if favoured { 10.0 } else { 1.0 }).unwrap();
        yard.props.step(&mut yard.world, &mut Budget::new(1_000_000)).unwrap();
        let is_on_cage = [0, 1, 11].map(|index| !is_settled(&mut yard, drums[index]));
        assert_eq!(is_on_cage, [favoured, false, true]);
    }
}

#[test]
fn a_hit_that_loses_its_budget_ends_as_a_cheap_dent() {
    let (mut yard, drums) = shower(&ASSET, 1);
    yard.world.gravity = Vector::ZERO;
    yard.props.step(&mut yard.world, &mut Budget::new(500_000)).unwrap();
    let begun = yard.absorbed(drums[0]);
    assert_eq!(yard.props.backlog(), 1);
    (0..32).for_each(|_| yard.props.step(&mut yard.world, &mut Budget::new(0)).unwrap());
    assert!(is_settled(&mut yard, drums[0]) && yard.absorbed(drums[0]) > begun + 50.0, "{begun} J at first");
}

/// Runs the tasks last first, each on a thread of its own, and keeps the most that it was given at once.
struct Backward(AtomicUsize);

impl Jobs for Backward {
    fn run(&self, tasks: &mut [&mut (dyn FnMut() + Send)]) {
        self.0.fetch_max(tasks.len(), Ordering::Relaxed);
        std::thread::scope(|scope| tasks.iter_mut().rev().for_each(|task| _ = scope.spawn(task)));
    }
}

#[test]
fn threads_change_no_bit() {
    for budget in [BUDGET, Budget::new(6_000_000), Budget::unlimited()] {
        let threads = Backward(AtomicUsize::new(0));
        let [alone, shared] = [None, Some(&threads as &dyn Jobs)].map(|jobs| {
            let ((mut yard, drums), mut told) = (shower(&ASSET, 6), Vec::new());
            yard.props.jobs = jobs;
            for _ in 0..25 {
                yard.props.step(&mut yard.world, &mut budget.clone()).unwrap();
                told.push((yard.props.moved().to_vec(), yard.props.events().to_vec()));
            }
            (drums.iter().map(|&drum| (yard.hash(drum), *yard.body(drum).position())).collect::<Vec<_>>(), told)
        });
        assert!(alone == shared && threads.0.into_inner() > 1, "{budget:?}");
    }
}

#[test]
fn a_budget_in_time_dents_and_learns_the_machine() {
    let (mut yard, drums) = shower(&ASSET, 3);
    let before = yard.props.calibration;
    let timing = yard.props.step_within(&mut yard.world, Duration::from_millis(2), &(), &()).unwrap();
    assert!(timing.props > Duration::ZERO && timing.rapier > Duration::ZERO && yard.props.calibration != before);
    assert!(drums.iter().any(|&drum| yard.absorbed(drum) > 0.0));
}
