//! What is taken for a vehicle, by its shape.

use super::fixture::*;
use crumple::Prop;
use std::f32::consts::TAU;

/// A closed tube through rings of equal length, as OBJ.
fn loft(rings: &[Vec<[f32; 3]>]) -> String {
    let (count, all) = (rings[0].len() as isize, rings.concat());
    let vertex = |ring: isize, at: isize| (ring * count + at % count - all.len() as isize).to_string();
    let last = rings.len() as isize - 1;
    let quads = (0..last).flat_map(|ring| {
        (0..count)
            .map(move |at| vec![vertex(ring, at), vertex(ring, at + 1), vertex(ring + 1, at + 1), vertex(ring + 1, at)])
    });
    let caps = [(0..count).rev().map(|at| vertex(0, at)).collect(), (0..count).map(|at| vertex(last, at)).collect()];
    let faces = quads.chain(caps).map(|face: Vec<String>| format!("f {}\n", face.join(" ")));
    all.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n")).chain(faces).collect()
}

/// An outline of z and y, between two x.
fn prism(outline: &[[f32; 2]], sides: [f32; 2]) -> String {
    loft(&sides.map(|x| outline.iter().map(|&[z, y]| [x, y, z]).collect()))
}

/// A body that is 1.8 m wide and stands on `floor`, under some points of z and y.
fn body(floor: f32, top: &[[f32; 2]]) -> String {
    prism(&[top, &[[top[top.len() - 1][0], floor], [top[0][0], floor]]].concat(), [-0.9, 0.9])
}

fn circle(radius: f32) -> impl Iterator<Item = [f32; 2]> {
    (0..12u8).map(|step| (TAU * f32::from(step) / 12.0).sin_cos()).map(move |(a, b)| [radius * a, radius * b])
}

/// Four of them, with a name or with none.
fn wheels(radius: f32, name: Option<&str>) -> String {
    let places = [[-0.95, -0.75], [0.75, 0.95]].into_iter().flat_map(|sides| [-1.2, 1.2].map(|axle| (sides, axle)));
    let wheel = |(number, (sides, axle)): (usize, ([f32; 2], f32))| {
        let outline: Vec<_> = circle(radius).map(|[z, y]| [axle + z, radius + y]).collect();
        name.map_or(String::new(), |name| format!("o {name}{number}\n")) + &prism(&outline, sides)
    };
    places.enumerate().map(wheel).collect()
}

fn is_vehicle(obj: &str) -> bool {
    let blob = bake(obj, "mass = 1200\nnodes = 80\nrefine = false\nhulls = 1");
    Prop::new(blob).unwrap().inspect().vehicle.is_some()
}

#[test]
fn a_car_in_one_piece_is_found_by_its_profile_or_its_tyres() {
    let saloon = [[2.2, 0.72], [1.0, 0.92], [0.3, 1.42], [-0.9, 1.42], [-1.5, 0.95], [-2.2, 0.9]];
    let van = [[2.9, 0.95], [2.1, 1.3], [1.4, 2.5], [-2.9, 2.5]];
    let bus = body(0.3, &[[2.2, 2.0], [-2.2, 2.0]]) + &wheels(0.35, None);
    for (name, obj) in [("saloon", body(0.2, &saloon)), ("van", body(0.25, &van)), ("bus", bus)] {
        assert!(is_vehicle(&obj), "{name}");
    }
}

#[test]
fn a_prop_of_a_cars_size_and_mass_stays_a_prop() {
    let half = [[2.25, 0.05], [2.15, 0.375], [1.9, 0.63], [1.5, 0.75]];
    let rings = half.map(|[z, radius]| [-z, radius]).into_iter().chain(half.into_iter().rev());
    let tank =
        loft(&rings.map(|[z, radius]| circle(radius).map(|[y, x]| [x, y + 0.75, z]).collect()).collect::<Vec<_>>());
    let bin = body(0.22, &[[1.6, 1.1], [-1.6, 1.6]]);
    let feet = [-0.9, 0.6].map(|x| [-1.4, 1.0].map(|z| cuboid("", [x, 0.0, z], [x + 0.3, 0.22, z + 0.4])).concat());
    for (name, obj) in [
        ("tank", tank),
        ("ramp", body(0.0, &[[2.0, 0.01], [-2.0, 1.0]])),
        ("ramp with a deck", body(0.0, &[[2.0, 0.01], [-0.5, 1.0], [-2.0, 1.0]])),
        ("steps", body(0.0, &[[2.0, 0.6], [0.5, 0.6], [0.5, 1.2], [-2.0, 1.2]])),
        ("shed", body(0.0, &[[2.0, 1.2], [0.0, 2.2], [-2.0, 1.2]])),
        ("bin on feet", bin.clone() + &feet.concat()),
        ("bin on castors", bin + &wheels(0.1, Some("wheel"))),
    ] {
        assert!(!is_vehicle(&obj), "{name}");
    }
}
