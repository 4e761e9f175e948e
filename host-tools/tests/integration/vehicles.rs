//! The generated car, against the figures of crash tests that the manual names.

use crumple::internal::{bake_source, car, plain_drum, steel_crate};
use crumple::{Prop, Quiet, Scene, Settings, StepOutcome};
use crumple_bake::internal::{Point, Source};
use std::ops::RangeInclusive;
use std::sync::LazyLock;

const WEIGHT: f32 = 1400.0 * 9.81;
const WALL: &str = "wall = { normal = [0, 0, -1], speed = '56 km/h' }";
const POLE: &str = "pole = { at = [0.85, 0.55, 0], direction = [-1, 0, 0], speed = '32 km/h', radius = 0.127 }";
const NOSE: [f32; 3] = [0.0, 0.55, 2.1];

pub static CAR: LazyLock<Prop> = LazyLock::new(|| bake(car(4000), &[]).unwrap());

fn bake(source: Source, keys: &[(&str, &str)]) -> crumple::Result<Prop> {
    let mut settings = Settings::for_mesh("car");
    let hub = "[{ name = 'hub', at = [0.8, 0.3, 1.33] }]";
    for (key, value) in [("mass", "1400"), ("socket", hub)].iter().chain(keys) {
        settings.set(key, value)?;
    }
    Prop::new(bake_source(source, &settings, &Quiet)?)
}

fn play(prop: &Prop, probes: &[[f32; 3]], steps: &[&str]) -> Vec<StepOutcome> {
    let text = format!("probes = {probes:?}\n[[step]]\n{}", steps.join("\n[[step]]\n"));
    Scene::parse("scene", &text).unwrap().play(prop, &Quiet).unwrap().steps
}

#[track_caller]
fn within(what: &str, value: f32, range: RangeInclusive<f32>) {
    assert!(range.contains(&value), "{what} is {value}, not in {range:?}");
}

#[test]
fn a_wall_crushes_the_nose_tents_the_bonnet_and_spares_the_cabin() {
    let bonnet = [1.2, 1.35, 1.5, 1.65].map(|z| [0.0, 0.9, z]);
    let step = play(&CAR, &[&[NOSE, [0.0, 1.4, 0.0]], &bonnet[..]].concat(), &[WALL]).remove(0);
    within("the crush", -step.probes[0][2], 0.45..=0.75);
    within("the roof's move", step.probes[1].iter().map(|x| x.abs()).sum(), 0.0..=0.03);
    within("the bonnet's rise", step.probes[2..].iter().fold(0.0, |most, probe| probe[1].max(most)), 0.15..=0.6);
    let pulse = step.pulse.unwrap();
    let deepest = (0..pulse.time.len()).max_by(|&a, &b| pulse.travel[a].total_cmp(&pulse.travel[b])).unwrap();
    within("the time to stop", pulse.time[deepest], 0.055..=0.09);
}

#[test]
fn each_further_crash_adds_damage() {
    let steps = play(&CAR, &[NOSE], &[WALL; 4]);
    for pair in steps.windows(2) {
        let energy = 700.0 * (56.0f32 / 3.6).powi(2);
        within("the share absorbed", (pair[1].absorbed - pair[0].absorbed) / energy, 0.6..=1.0);
        within("the further crush", pair[0].probes[0][2] - pair[1].probes[0][2], 0.1..=0.6);
    }
}

#[test]
fn each_strength_acts_on_its_own_face() {
    let rear = "wall = { normal = [0, 0, 1], speed = '40 km/h' }";
    let roof = "box = { at = [0, 1.4, -0.2], direction = [0, -1, 0], size = [3, 3, 0.2], speed = 5 }";
    let depths = |prop: &Prop| {
        let faces =
            [(WALL, NOSE, 2), (rear, [0.0, 0.55, -2.1], 2), (POLE, [0.85, 0.55, 0.0], 0), (roof, [0.0, 1.4, -0.2], 1)];
        faces.map(|(step, probe, axis)| play(prop, &[probe], &[step])[0].probes[0][axis].abs())
    };
    let usual = depths(&CAR);
    within("the pole's dent", usual[2], 0.25..=0.55);
    for (own, key) in ["front", "rear", "side", "roof"].into_iter().enumerate() {
        let strong = depths(&bake(car(4000), &[("vehicle", &format!("{{ {key} = 3 }}"))]).unwrap());
        within(key, strong[own] / usual[own], 0.1..=0.8);
        let other = if own == 0 { 1 } else { 0 };
        within("another face", strong[other] / usual[other], 0.85..=1.15);
    }
}

#[test]
fn the_roof_bears_three_times_the_weight_within_127_mm() {
    let clamped =
        bake(car(4000), &[("vehicle", "true"), ("fixed", "[{ box = [[-2, -1, -3], [2, 0.35, 3]] }]")]).unwrap();
    let plate = "press = { at = [0.62, 1.36, 0], direction = [-0.42, -0.9, -0.08], axis = [0, 0, 1], \
                 size = [0.76, 1.83, 0.1], travel = 0.127 }";
    let forces = play(&clamped, &[], &[plate]).remove(0).pulse.unwrap().force;
    within("the strength over the weight", forces.into_iter().fold(0.0, f32::max) / WEIGHT, 3.0..=8.0);
}

#[test]
fn a_wheel_is_pushed_back_and_turned_and_stays_behind_the_wall() {
    let step = play(&CAR, &[NOSE], &["wall = { normal = [0, 0, -1], speed = '110 km/h' }"]).remove(0);
    let (hub, nose) = (step.sockets[0].1.position[2], NOSE[2] + step.probes[0][2]);
    within("the hub's travel", 1.33 - hub, 0.3..=1.2);
    within("the hub's distance from the nose", nose - hub, 0.25..=0.7);
    let step = play(&CAR, &[], &["wall = { normal = [-0.5, 0, -0.866], speed = '64 km/h' }"]).remove(0);
    within("the hub's turn, in degrees", 2.0 * step.sockets[0].1.rotation[1].abs().asin().to_degrees(), 3.0..=60.0);
}

#[test]
fn a_door_parts_from_the_body() {
    let (door, body) = ([0.85, 0.6, -0.33], [0.85, 0.6, -0.39]);
    let [door, body] = play(&CAR, &[door, body], &[POLE])[0].probes[..] else { panic!("there are two probes") };
    within("the gap", (0..3).map(|axis| (door[axis] - body[axis]).powi(2)).sum::<f32>().sqrt(), 0.03..=0.4);
}

#[test]
fn the_guess_follows_the_mesh() {
    let facts = CAR.inspect().vehicle.unwrap();
    assert!(facts.guessed && facts.forward == "+z" && facts.up == "+y" && facts.hard_parts.len() == 5, "{facts:?}");
    assert!(["door-left", "bonnet"].iter().all(|&name| facts.panels.iter().any(|panel| panel == name)), "{facts:?}");

    let mut turned = car(4000);
    turned.mesh.positions.iter_mut().for_each(|p| *p = Point::new(-p.z, -p.x, p.y));
    let turned = bake(turned, &[]).unwrap();
    let facts = turned.inspect().vehicle.unwrap();
    assert_eq!([facts.forward, facts.up], ["-x", "+z"]);
    let step = play(&turned, &[[-2.1, 0.0, 0.55]], &["wall = { normal = [1, 0, 0], speed = '56 km/h' }"]).remove(0);
    within("the turned car's crush", step.probes[0][0], 0.45..=0.75);

    let mut nameless = car(4000);
    nameless.scene.nodes.iter_mut().for_each(|node| node.name.clear());
    let nameless = bake(nameless, &[]).unwrap();
    assert!(nameless.inspect().vehicle.is_some());
    within("the nameless car's crush", -play(&nameless, &[NOSE], &[WALL])[0].probes[0][2], 0.45..=0.75);
}

#[test]
fn a_nameless_car_lies_the_way_that_it_is_told() {
    let mut turned = car(4000);
    turned.scene.nodes.iter_mut().for_each(|node| node.name.clear());
    turned.mesh.positions.iter_mut().for_each(|p| *p = Point::new(p.y, p.x, -p.z));
    let turned = bake(turned, &[("vehicle", "{ forward = '-z', up = '+x' }"), ("socket", "[]")]).unwrap();
    let facts = turned.inspect().vehicle.unwrap();
    assert_eq!([facts.forward, facts.up], ["-z", "+x"]);
    let step = play(&turned, &[[0.55, 0.0, -2.1]], &["wall = { normal = [0, 0, 1], speed = '56 km/h' }"]).remove(0);
    within("the crush", step.probes[0][2], 0.45..=0.75);
}

#[test]
fn a_large_car_with_listed_parts_stops_the_pole_and_has_a_light_door() {
    let parts = "[{ name = 'door-left', hinge = true, opens_at = 900 }]";
    let large = bake(car(4000), &[("size", "5.8"), ("mass", "2900"), ("part", parts)]).unwrap();
    assert_eq!(large.inspect().vehicle.unwrap().hard_parts.len(), 5);
    let pole = POLE.replace("0.85, 0.55", "1.17, 0.76");
    within("the pole's dent", play(&large, &[], &[&pole])[0].dent, 0.25..=0.55);
    within("the door's mass", large.asset().find_part("door-left").unwrap().mass(), 10.0..=25.0);
}

#[test]
fn props_are_no_vehicles() {
    let mut container = steel_crate(600);
    let [low, high] = container.bounds();
    let scale = Point::new(2.4, 2.6, 6.0).component_div(&(high - low));
    container.mesh.positions.iter_mut().for_each(|p| *p = p.component_mul(&scale));
    let coarse = [("nodes", "150"), ("socket", "[]"), ("mass", "2300")];
    for (source, key) in [(container, None), (plain_drum(400), None), (car(4000), Some(("vehicle", "false")))] {
        let keys: Vec<_> = coarse.into_iter().chain(key).collect();
        assert!(bake(source, &keys).unwrap().inspect().vehicle.is_none());
    }
}

#[test]
fn what_rules_a_vehicle_out_is_named() {
    for (keys, named) in [
        ([("vehicle", "true"), ("solver", "compliance")], "`solver`"),
        ([("vehicle", "{ bonnet = 2 }"), ("nodes", "100")], "bonnet"),
        ([("vehicle", "{ roof = 0 }"), ("nodes", "100")], "roof"),
        ([("vehicle", "{ forward = 'north' }"), ("nodes", "100")], "-z"),
        ([("vehicle", "{ forward = '+z', up = '-z' }"), ("nodes", "100")], "same axis"),
    ] {
        let error = bake(car(4000), &keys).unwrap_err().to_string();
        assert!(error.contains(named), "{error}");
    }
}
