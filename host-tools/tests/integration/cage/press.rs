//! The cheap dent, against the cage that it stands in for.

use super::*;
use crumple_core::internal::press;
use crumple_core::{Event, EventCursor};

impl Rig<'_> {
    /// Returns the dent.
    fn press(&mut self, hit: Hit) -> f32 {
        press(&mut Body::resume(&self.asset, &mut self.memory).unwrap(), &hit, &mut self.scratch).unwrap();
        self.body().dent()
    }

    fn moves(&mut self) -> Vec<Vec3> {
        self.body().displacements().iter().map(|&u| u.into()).collect()
    }
}

fn ball(speed: f32) -> Hit {
    Hit::ball([0.3, 0.45, 0.0], [-speed, 0.0, 0.0], 10.0, 0.1)
}

#[test]
fn a_car_takes_nearly_the_cages_dent() {
    let blob = Blob::from_bytes(crate::vehicles::CAR.blob());
    let pole = Hit::capsule([0.85, 0.55, 0.0], [-8.9, 0.0, 0.0], f32::INFINITY, 0.127, [0.0, 2.0, 0.0]);
    for hit in [Hit::wall([0.0, 0.0, -1.0], 12.0), pole] {
        let (mut cage, mut cheap) = (Rig::new(&blob), Rig::new(&blob));
        let ratio = cheap.press(hit) / cage.strike(hit);
        let dot = |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| a.dot(b)).sum::<f32>();
        let (a, b) = (cage.moves(), cheap.moves());
        let cosine = dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt();
        assert!((0.65..1.35).contains(&ratio) && cosine > 0.7, "{ratio} times as deep, cosine {cosine}");
    }
}

#[test]
fn it_spends_the_energy_at_once_and_the_cage_goes_on_from_it() {
    let mut rig = Rig::new(&DRUM);
    let (dent, mass) = (rig.press(BALL), rig.asset.mass());
    let energy = 0.5 * 64.0 * 10.0 * mass / (10.0 + mass);
    assert!((0.02..0.06).contains(&dent) && (rig.body().absorbed() / energy - 1.0).abs() < 0.01, "{dent} m");
    let told = rig.body().events(&mut EventCursor::default()).filter(|it| matches!(it, Event::Dented { .. })).count();
    assert!(told == 1 && rig.body().is_settled());
    let far = rig.moves().into_iter().zip(&rig.rest).filter(|(_, rest)| rest.x < 0.0);
    assert!(far.into_iter().all(|(u, _)| u == Vec3::zeros()));

    // Were the rest state not annealed, the dent would spring out as the cage woke.
    rig.strike(Hit::wall([0.0, 1.0, 0.0], 3.0));
    assert!((rig.body().dent() / dent - 1.0).abs() < 0.1, "{} m after {dent}", rig.body().dent());
    assert!(rig.strike(ball(12.0)) > 1.3 * dent);
}

#[test]
fn it_joins_a_hit_that_is_under_way() {
    let (mut both, behind) = (Rig::new(&DRUM), Hit::ball([-0.3, 0.45, 0.0], [12.0, 0.0, 0.0], 10.0, 0.1));
    both.body().hit(&BALL).unwrap();
    both.frame(0.001, u64::MAX);
    both.press(behind);
    assert!(!both.body().is_settled());
    both.settle();
    let inward = |side: f32| both.moves().iter().map(|u| -side * u.x).fold(0.0, f32::max);
    let [front, back] = [1.0, -1.0].map(inward);
    assert!(front > 0.015 && back > 0.03, "{front} m and {back} m");
}

#[test]
fn no_number_of_them_brings_one_wall_through_another() {
    let mut rig = Rig::new(&DRUM);
    let nearest = |rig: &Rig, to: Vec3| (0..rig.rest.len()).min_by_key(|&it| ((rig.rest[it] - to).norm() * 1e6) as u32);
    let [near, far] = [0.3, -0.3].map(|x| nearest(&rig, Vec3::new(x, 0.45, 0.0) - origin(&DRUM)).unwrap());
    for _ in 0..12 {
        rig.press(Hit::wall([-1.0, 0.0, 0.0], 80.0));
        let [near, far] = [near, far].map(|node| rig.moves()[node].x + rig.rest[node].x);
        assert!(near > far, "{near} is behind {far}");
    }
    assert!(rig.body().dent() > 0.35);
}

fn origin(blob: &Blob) -> Vec3 {
    Sections::open(blob).unwrap().1.shape.origin.into()
}

#[test]
fn it_keeps_to_the_paint_and_the_anchors() {
    let everywhere = "box = [[-1, -1, -1], [1, 1, 1]]";
    let foot = "[[fixed]]\nbox = [[-1, -0.01, -1], [1, 0.01, 1]]";
    let blob = drum(&format!("nodes = 100\nmax_dent = 0.03\n{foot}\n[[paint]]\n{everywhere}\nthreshold = 100"));
    let mut rig = Rig::new(&blob);
    assert_eq!((rig.press(ball(4.0)), rig.body().absorbed()), (0.0, 0.0));
    for _ in 0..4 {
        assert!((0.02..=0.03).contains(&rig.press(Hit::wall([-1.0, 0.0, 0.0], 40.0))));
    }
    let (moves, floor) = (rig.moves(), 0.01 - origin(&blob).y);
    assert!(moves.iter().zip(&rig.rest).all(|(u, rest)| rest.y > floor || *u == Vec3::zeros()));
}
