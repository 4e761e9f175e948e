//! Parts that open or crack before they leave, and are put back.

use super::fixture::*;
use crumple::{Blob, Prop, Quiet, Scene, View};
use crumple_core::{Asset, Body, Error, Event, EventCursor, Hit, PartId, PartKind};
use nalgebra::UnitQuaternion;
use std::sync::LazyLock;

static HINGED: LazyLock<Blob> = LazyLock::new(|| {
    let door = "name = 'door', hinge = [[0.51, 0, -0.1], [0.51, 1, -0.1]], opens_at = 20, breaks_at = 100";
    let others = "{ name = 'windscreen', kind = 'glass' }";
    bake(&van(), &format!("nodes = 200\nmass = 1000\npart = [{{ {door} }}, {others}]"))
});

/// A box on wheels that faces `way` along z, with one node for each of its closures and their fittings.
fn car(way: f32) -> String {
    let part = |name: &str, [x, y, z]: [f32; 3], [a, b, c]: [f32; 3]| {
        cuboid(name, [x, y, (way * z).min(way * c)], [a, b, (way * z).max(way * c)])
    };
    [
        part("body", [-0.9, 0.2, -2.0], [0.9, 1.4, 2.0]),
        part("wheel", [0.7, 0.0, 1.0], [0.95, 0.6, 1.6]),
        part("door_handle", [0.92, 0.8, -0.3], [0.95, 0.85, -0.1]),
        part("door_glass", [0.9, 1.0, -0.3], [0.91, 1.35, 0.5]),
        part("door", [0.9, 0.3, -0.4], [0.92, 1.0, 0.7]),
        part("door_frame", [-0.92, 0.3, -0.4], [-0.9, 1.0, 0.7]),
        part("Hood", [-0.8, 1.4, 0.9], [0.8, 1.42, 1.9]),
        part("trunk", [-0.8, 1.4, -1.9], [0.8, 1.42, -1.2]),
        part("rear_door", [-0.85, 0.3, -2.02], [-0.02, 1.3, -2.0]),
        part("bumper", [-0.9, 0.3, 2.0], [0.9, 0.6, 2.1]),
    ]
    .concat()
}

static CAR: LazyLock<Blob> = LazyLock::new(|| bake(&car(1.0), "nodes = 150\nmass = 1200"));

fn id(body: &Body, name: &str) -> PartId {
    body.asset().find_part(name).unwrap().id()
}

/// A ball that brings so many newton seconds to the van's door.
fn on_door(impulse: f32) -> Hit {
    Hit::ball([0.51, 0.5, -0.4], [-8.0, 0.0, 0.0], 1.0, 0.1).with_impulse(impulse)
}

fn strike(body: &mut Body, hit: &Hit) {
    body.hit_parts(hit).unwrap();
    settle(body);
}

fn changes(body: &Body, cursor: &mut EventCursor) -> Vec<Event> {
    body.events(cursor).filter(|event| !matches!(event, Event::Dented { .. })).collect()
}

#[test]
fn blows_add_up_until_a_door_hangs_and_then_leaves() {
    with_body(&HINGED, |body| {
        let (door, mut cursor) = (id(body, "door"), EventCursor::default());
        let left = 1000.0 - body.asset().part(door).unwrap().mass();
        (0..100).for_each(|_| strike(body, &on_door(1.5)));
        strike(body, &on_door(15.0));
        assert!(!body.is_open(door) && body.piece(door).is_none());

        strike(body, &on_door(15.0));
        let events = changes(body, &mut cursor);
        let [Event::Opened { piece, hinge, .. }] = &events[..] else { panic!("{events:?}") };
        assert!(body.is_open(door) && !body.is_detached(door) && (body.mass() - left).abs() < 1e-2);
        assert!(piece.part == door && piece.velocity[0] > 0.5 && body.mass_properties().centre_of_mass[0] < 0.0);
        assert!(hinge.axis.iter().all(|&[x, _, z]| (x - 0.51).hypot(z + 0.1) < 1e-3), "{hinge:?}");

        strike(body, &on_door(60.0));
        assert!(body.is_open(door) && changes(body, &mut cursor).is_empty());
        body.load_part(door, 15.0).unwrap();
        assert!(matches!(changes(body, &mut cursor)[..], [Event::Detached(_)]));
        assert!(!body.is_open(door) && body.is_detached(door) && (body.mass() - left).abs() < 1e-2);
    });
}

#[test]
fn a_plain_limit_is_for_one_blow_and_a_repair_undoes_the_sum() {
    with_body(&VAN, |body| {
        (0..5).for_each(|_| strike(body, &on_door(35.0)));
        assert!(!body.is_detached(id(body, "door")));
        strike(body, &on_door(45.0));
        assert!(body.is_detached(id(body, "door")) && body.dent() == 0.0);
    });
    with_body(&HINGED, |body| {
        strike(body, &on_door(15.0));
        body.repair(1.0).unwrap();
        strike(body, &on_door(15.0));
        assert!(!body.is_open(id(body, "door")));
        let before = body.hash();
        assert_eq!((body.load_part(id(body, "door"), f32::NAN), body.hash()), (Err(Error::InvalidArgument), before));
    });
}

#[test]
fn a_hinge_follows_the_deformed_shape() {
    with_body(&HINGED, |body| {
        deform(body, |p| V::new(-0.2 * p.x, 0.0, 0.1));
        let hinge = body.hinge(id(body, "door")).unwrap();
        assert!(hinge.axis.iter().all(|&[x, _, z]| (x - 0.41).hypot(z) < 0.02), "{hinge:?}");
        assert_eq!(body.hinge(id(body, "windscreen")), None);
    });
}

#[test]
fn a_part_that_is_put_back_is_as_if_it_had_stayed() {
    // The engine draws on the spare state, and the others have their own.
    for name in ["door", "windscreen", "engine"] {
        with_body(&HINGED, |body| {
            let (part, mesh, mut cursor) = (id(body, name), body.asset().mesh(), EventCursor::default());
            deform(body, wrinkles);
            let stayed = skin(body, &mesh);
            for _ in 0..8 {
                deform(body, |p| -wrinkles(p));
                body.detach(part).unwrap();
                deform(body, wrinkles);
                assert_ne!(skin(body, &mesh), stayed);
                body.attach(part).unwrap();
                let events = changes(body, &mut cursor);
                assert!(
                    events.len() >= 2
                        && matches!(events.last(), Some(Event::Attached { part: back, .. }) if *back == part)
                );
                assert!(skin(body, &mesh) == stayed && body.mass() == body.asset().mass());
            }
        });
    }
}

#[test]
fn putting_one_part_back_leaves_the_others_as_they_left() {
    let tiles = (0..6)
        .map(|k| format!("o tile{k}\n") + &quad([0.15 * k as f32, 0.4, 1.01], [0.05, 0.0, 0.0], [0.0, 0.05, 0.0]));
    with_body(&bake(&(cube() + &tiles.collect::<String>()), "nodes = 200"), |body| {
        let (first, second, mesh) = (id(body, "tile0"), id(body, "tile5"), body.asset().mesh());
        deform(body, wrinkles);
        [first, second].into_iter().for_each(|part| body.detach(part).unwrap());
        deform(body, |p| -wrinkles(p));
        let before = skin(body, &mesh);
        body.attach(first).unwrap();
        for (vertex, (before, after)) in before.iter().zip(skin(body, &mesh)).enumerate() {
            assert_eq!(*before != after, mesh.part_of(vertex) == first);
        }
    });
}

#[test]
fn both_snapshots_keep_the_stages_the_sums_and_the_events() {
    let on_glass = Hit::ball([0.0, 0.7, 1.01], [0.0, 0.0, -8.0], 2.0, 0.05);
    let (exact, compact, told) = with_body(&HINGED, |body| {
        [on_door(60.0), on_glass].iter().for_each(|hit| strike(body, hit));
        let [mut exact, mut compact] = [0; 2].map(|_| vec![0; body.asset().snapshot_bytes()]);
        body.save(&mut exact).unwrap();
        let length = body.save_compact(&mut compact).unwrap();
        (exact, compact[..length].to_vec(), changes(body, &mut EventCursor::default()))
    });
    assert!(matches!(told[..], [Event::Opened { .. }, Event::Cracked { .. }]), "{told:?}");
    for snapshot in [exact, compact] {
        with_body(&HINGED, |body| {
            body.restore(&snapshot).unwrap();
            let (door, pane) = (id(body, "door"), id(body, "windscreen"));
            assert!(body.is_open(door) && body.is_cracked(pane) && changes(body, &mut EventCursor::default()) == told);
            [on_door(60.0), on_glass].iter().for_each(|hit| strike(body, hit));
            assert!(body.is_detached(door) && body.is_detached(pane) && !body.is_cracked(pane));
        });
    }
}

#[test]
fn glass_breaks_only_where_it_is_hit_and_not_in_a_nudge() {
    let outcome = |hit: Hit| {
        with_body(&HINGED, |body| {
            strike(body, &hit);
            (body.is_cracked(id(body, "windscreen")), body.is_detached(id(body, "windscreen")))
        })
    };
    let half_axes = [[0.5, 0.0, 0.0], [0.0, 0.15, 0.0], [0.0, 0.0, 2.0]];
    let ram = |height, speed: f32| Hit::cuboid([0.0, height, 1.01], [0.0, 0.0, -speed], 1000.0, half_axes);
    let (whole, cracked, shattered) = ((false, false), (true, false), (false, true));
    assert_eq!([ram(0.7, 14.0), ram(0.1, 14.0), ram(0.7, 2.8)].map(outcome), [shattered, whole, whole]);
    let ball = |mass, speed: f32| Hit::ball([0.0, 0.7, 1.01], [0.0, 0.0, -speed], mass, 0.04);
    assert_eq!([ball(0.2, 8.0), ball(2.26, 8.86), ball(50.0, 2.0)].map(outcome), [whole, cracked, cracked]);
}

#[test]
fn a_warped_frame_cracks_its_glass_before_it_shatters_it_largest_piece_first() {
    with_body(&HINGED, |body| {
        let (pane, mut cursor) = (id(body, "windscreen"), EventCursor::default());
        let mut squeeze = |share: f32| {
            deform(body, |p| V::x() * -share * p.x);
            body.hit(&Hit::ball([0.0, 0.5, -1.0], [0.0, 0.0, 0.1], 0.1, 0.1)).unwrap();
            settle(body);
            changes(body, &mut cursor)
        };
        assert!(squeeze(0.005).is_empty());
        assert!(matches!(squeeze(0.025)[..], [Event::Cracked { part, .. }] if part == pane));
        let mass = |event: &Event| if let Event::Shattered(piece) = event { piece.mass } else { panic!("{event:?}") };
        let masses: Vec<f32> = squeeze(0.1).iter().map(mass).collect();
        assert!(masses.len() >= 10 && masses.is_sorted_by(|a, b| a >= b), "{masses:?}");
    });
}

#[test]
fn a_cars_hinges_are_guessed_whichever_way_it_faces() {
    for way in [1.0, -1.0] {
        let notes = Notes::default();
        let blob = try_bake(&[("car.obj", &car(way))], "nodes = 150\nmass = 1200", &notes).unwrap();
        let said = notes.0.into_inner().unwrap();
        assert!(said.contains(r#"front edge: "door", "trunk""#) && said.contains(r#"rear edge: "Hood""#), "{said}");
        with_body(&blob, |body| {
            let wanted = [
                ("door", V::new(0.91, 0.65, 0.7), V::x()),
                ("Hood", V::new(0.0, 1.41, 0.9), V::y()),
                ("trunk", V::new(0.0, 1.41, -1.2), V::y()),
                ("rear_door", V::new(-0.85, 0.8, -2.01), -V::z()),
                ("bumper", V::new(0.9 * way, 0.45, 2.05), -V::y()),
            ];
            for (name, pivot, opens) in wanted {
                let (part, [pivot, opens]) = (id(body, name), [pivot, opens].map(|v| V::new(v.x, v.y, way * v.z)));
                body.load_part(part, 1.01 * body.asset().part(part).unwrap().opens_at().unwrap()).unwrap();
                let (hinge, centre) = (body.hinge(part).unwrap(), V::from(body.piece(part).unwrap().centre_of_mass));
                let [first, second] = hinge.axis.map(V::from);
                let turn = UnitQuaternion::new((second - first).normalize() * 0.2 * (hinge.range[0] + hinge.range[1]));
                let moved = turn * (centre - first) - (centre - first);
                assert!(((first + second) / 2.0 - pivot).norm() < 0.05, "{name}: {hinge:?}");
                assert!(moved.normalize().dot(&opens) > 0.9, "{name}: {hinge:?}");
            }
            assert_eq!(body.swings_with(id(body, "door_glass")), Some(id(body, "door")));
            assert!(body.asset().find_part("door_handle").is_none() && body.hinge(id(body, "door_frame")).is_none());
        });
    }
}

#[test]
fn a_guessed_door_outlasts_nudges_and_not_crashes() {
    with_body(&CAR, |body| {
        let door = id(body, "door");
        let ram = |speed: f32| Hit::ball([0.92, 0.6, 0.1], [-speed, 0.0, 0.0], 1200.0, 0.3);
        (0..20).for_each(|_| strike(body, &ram(2.8)));
        assert!(body.piece(door).is_none());
        let mut stages: Vec<_> = (0..10)
            .map(|_| {
                strike(body, &ram(10.0));
                (body.is_open(door), body.is_detached(door))
            })
            .collect();
        stages.dedup();
        assert_eq!(stages, [(false, false), (true, false), (false, true)]);
        body.attach(id(body, "door_glass")).unwrap();
        assert_eq!(body.mass(), body.asset().mass());
    });
}

#[test]
fn a_crush_bursts_a_guessed_latch_and_not_one_with_limits() {
    let opens = |blob: &Blob, depth: f32| {
        with_body(blob, |body| {
            deform(body, |p| V::x() * -depth * (2.0 * p.x).clamp(0.0, 1.0));
            body.hit(&Hit::ball([0.0, 0.5, -1.0], [0.0, 0.0, 0.1], 0.1, 0.1)).unwrap();
            settle(body);
            body.is_open(id(body, "door"))
        })
    };
    assert_eq!([opens(&CAR, 0.2), opens(&CAR, 0.45), opens(&HINGED, 0.45)], [false, true, false]);
}

#[test]
fn a_wall_loads_a_latch_alike_before_its_crush_and_after_it() {
    let least_speed = |crush: f32| {
        let opens = |speed: &u8| {
            with_body(&CAR, |body| {
                deform(body, |p| V::z() * -crush * (p.z - 1.0).max(0.0));
                body.hit_parts(&Hit::wall([0.0, 0.0, -1.0], f32::from(*speed))).unwrap();
                body.is_open(id(body, "bumper"))
            })
        };
        (1..40).find(opens).unwrap()
    };
    assert_eq!(least_speed(0.0), least_speed(0.7));
}

#[test]
fn a_listed_part_overrides_the_guess_for_itself_alone() {
    let pane = "o Hood\nusemtl glass\n".to_owned() + &quad([-0.2, 1.43, 1.2], [0.0, 0.0, 0.3], [0.4, 0.0, 0.0]);
    let parts = "{ name = 'door', breaks_at = 50 }, { name = 'Hood' }, { name = 'wheel', kind = 'rigid' }";
    let blob = bake(&(car(1.0) + &pane), &format!("nodes = 100\npart = [{parts}]"));
    let asset = Asset::load(&blob).unwrap();
    let part = |name| asset.find_part(name).unwrap();
    let hinged = ["door", "Hood", "door_handle", "trunk", "bumper"].map(|name| part(name).opens_at().is_some());
    assert_eq!(hinged, [false, false, false, true, true]);
    assert_eq!([part("wheel").kind(), part("door_glass").kind()], [PartKind::Rigid, PartKind::Glass]);
    assert!(part("door").breaks_at() == Some(50.0) && asset.find_part("Hood.glass1").is_none());
}

#[test]
fn a_picture_shows_an_open_part_ajar_and_a_mesh_file_shut() {
    let knock = "hit = { at = [0.51, 0.5, -0.4], direction = [-1, 0, 0], impulse = 30, speed = 8, radius = 0.1 }";
    let mut view = View::default();
    (view.size, view.azimuth) = (Some([64, 48]), Some(60.0));
    let [open, shut] = [20, 40].map(|limit| {
        let door = format!("name = 'door', hinge = [[0.51, 0, -0.1], [0.51, 1, -0.1]], opens_at = {limit}");
        let prop = Prop::new(bake(&van(), &format!("nodes = 60\npart = [{{ {door} }}]"))).unwrap();
        Scene::parse("scene", &format!("[[step]]\n{knock}")).unwrap().play(&prop, &Quiet).unwrap().still
    });
    assert!(open.picture(&view) != shut.picture(&view) && open.obj() == shut.obj());
}

#[test]
fn what_has_no_wheels_gets_no_hinges() {
    let shed = bake(&car(1.0).replace("wheel", "plinth"), "nodes = 100");
    assert!(Asset::load(&shed).unwrap().parts().all(|part| part.opens_at().is_none()));
}

#[test]
fn a_hinge_that_cannot_work_is_refused() {
    let refusals = [
        ("name = 'door', hinge = [[0, 0, 0]]", "two points"),
        ("name = 'door', hinge = [[0, 1, 0], [0, 1, 0]]", "are the same"),
        ("name = 'door', hinge = [[9, 0, 0], [9, 1, 0]]", "far from"),
        ("name = 'door', hinge = true, opens_at = 2, breaks_at = 1", "above"),
        ("name = 'door', hinge = false, opens_at = 2", "needs a hinge"),
        ("name = 'windscreen', kind = 'glass', hinge = true", "glass"),
        ("name = 'engine', opens_at = 5", "not named and placed"),
    ];
    for (entry, cause) in refusals {
        let error =
            try_bake(&[("van.obj", &van())], &format!("nodes = 60\npart = [{{ {entry} }}]"), &Quiet).unwrap_err();
        assert!(error.cause().contains(cause), "{entry}: {error}");
    }
}
