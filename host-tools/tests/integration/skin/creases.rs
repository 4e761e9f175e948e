//! The folds that the skin adds.

use super::fixture::*;
use crumple::Blob;
use crumple_core::{Body, VertexBuffer};
use std::sync::LazyLock;

fn sheet(keys: &str) -> Blob {
    bake(&quad([0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]), &format!("nodes = 300\n{keys}"))
}

static SHEET: LazyLock<Blob> = LazyLock::new(|| sheet(""));

fn squeeze(body: &mut Body, [x, y]: [f32; 2]) {
    deform(body, |p| V::new(-x * p.x, -y * p.y, 0.0));
}

fn skinned_area(body: &Body) -> f32 {
    let (mesh, points) = (body.asset().mesh(), positions(body));
    let corners = (0..mesh.triangle_count()).map(|triangle| mesh.triangle(triangle).map(|v| points[v as usize]));
    corners.map(|[a, b, c]| (b - a).cross(&(c - a)).norm() / 2.0).sum()
}

/// How far each vertex is from where the cage alone puts it.
fn folds(body: &Body) -> Vec<V> {
    let mesh = body.asset().mesh();
    let unfolded = |vertex| V::from(mesh.position(vertex)) + V::from(body.vertex_displacement(&mesh, vertex));
    positions(body).iter().enumerate().map(|(vertex, point)| point - unfolded(vertex)).collect()
}

fn highest(body: &Body) -> f32 {
    folds(body).iter().map(V::norm).fold(0.0, f32::max)
}

#[test]
fn a_squeezed_sheet_gets_its_area_back() {
    with_body(&SHEET, |body| {
        for shares in [[0.2, 0.0], [0.0, 0.3], [0.5, 0.0], [0.15, 0.15]] {
            squeeze(body, shares);
            let (lost, area) = (1.0 - (1.0 - shares[0]) * (1.0 - shares[1]), skinned_area(body));
            assert!((area - 1.0).abs() < 0.3 * lost, "{shares:?} left {area}");
        }
    });
}

#[test]
fn slight_folds_stay_low_beside_their_dent() {
    with_body(&SHEET, |body| {
        squeeze(body, [0.04, 0.0]);
        assert!((0.001..0.004).contains(&highest(body)), "{}", highest(body));
    });
}

#[test]
fn folds_run_across_the_compression() {
    with_body(&SHEET, |body| {
        for (axis, shares) in [[0.2, 0.0], [0.0, 0.2]].into_iter().enumerate() {
            squeeze(body, shares);
            let rows = skin(body, &body.asset().mesh());
            let tilt = |axis: usize| rows.iter().map(|row| row[3 + axis].powi(2)).sum::<f32>();
            assert!(tilt(axis) > 3.0 * tilt(1 - axis));
        }
    });
}

#[test]
fn only_what_is_compressed_past_its_elastic_limit_folds() {
    with_body(&SHEET, |body| {
        for shares in [[0.002, 0.0], [-0.2, 0.0], [-0.1, -0.1]] {
            squeeze(body, shares);
            assert!(highest(body) < 1e-6);
        }
        let turn = nalgebra::Rotation3::new(V::new(0.9, 0.1, -0.4));
        deform(body, |p| turn * p - p);
        assert!(highest(body) < 1e-6);

        deform(body, |p| V::x() * (-0.2 * (p.x - 0.5).max(0.0)));
        let (mesh, folds) = (body.asset().mesh(), folds(body));
        assert!(highest(body) > 0.005);
        assert!(folds.iter().enumerate().all(|(v, fold)| mesh.position(v)[0] > 0.3 || fold.norm() < 1e-6));
    });
}

#[test]
fn the_key_or_a_material_that_cannot_yield_leaves_a_sheet_smooth() {
    let elastic = "material = { youngs_modulus = 200e9, poisson_ratio = 0.3, density = 7850 }";
    for (keys, is_marked) in [("creases = false", true), (elastic, false)] {
        with_body(&sheet(keys), |body| {
            squeeze(body, [0.2, 0.0]);
            assert!(highest(body) < 1e-6 && !body.asset().has_creases());
            assert_eq!(body.vertex_marks(&body.asset().mesh(), 9).crease > 0.2, is_marked);
        });
    }
}

#[test]
fn folds_rise_where_they_stand() {
    with_body(&SHEET, |body| {
        let [low, high] = [0.25, 0.3].map(|share| {
            squeeze(body, [share, 0.0]);
            folds(body)
        });
        let gain = high.iter().map(|fold| fold.z.abs()).sum::<f32>() / low.iter().map(|fold| fold.z.abs()).sum::<f32>();
        assert!((1.05..1.2).contains(&gain), "{gain}");
        assert!(low.iter().zip(high).all(|(low, high)| (low * gain - high).norm() < 1e-3));
    });
}

#[test]
fn normals_follow_the_folds_unless_a_shader_will() {
    with_body(&SHEET, |body| {
        squeeze(body, [0.2, 0.1]);
        let (mesh, rows, points) = (body.asset().mesh(), skin(body, &body.asset().mesh()), positions(body));
        let mut agreement = 0.0;
        for corners in (0..mesh.triangle_count()).map(|triangle| mesh.triangle(triangle).map(|v| v as usize)) {
            let [a, b, c] = corners.map(|vertex| points[vertex]);
            let (face, shaded) = ((b - a).cross(&(c - a)), corners.map(|v| V::from_row_slice(&rows[v][3..])));
            agreement += face.xy().normalize().dot(&shaded.iter().sum::<V>().xy()).signum();
        }
        assert!(agreement > 0.6 * mesh.triangle_count() as f32, "{agreement} of {}", mesh.triangle_count());

        let mut flat = vec![[0.0; 9]; rows.len()];
        let mut buffer = VertexBuffer::from_rows(&mut flat).positions(0).normals(12).folds(24);
        body.skin(&mesh, &mut buffer, &mut scratch(body)).unwrap();
        assert!(flat.iter().zip(rows).all(|(flat, row)| flat[..3] == row[..3] && flat[5] > 0.9999));
        assert!(flat.iter().all(|&[.., x, y, z]| x > 1.5 * y && y > 5.0 * z));
    });
}

#[test]
fn folds_stay_within_an_edge_of_the_cage_and_a_vehicles_floor_folds_upward() {
    let squeezed = |keys: &str| {
        with_body(&bake(&cuboid("box", [0.0; 3], [1.8, 1.2, 4.0]), &format!("nodes = 600\n{keys}")), |body| {
            deform(body, |p| V::z() * -0.5 * p.z);
            let lowest = positions(body).iter().map(|p| p.y).fold(0.0, f32::min);
            (highest(body), -lowest)
        })
    };
    // The 28 m² of the box have edges of 0.23 m.
    let ((highest, sunk), (_, as_vehicle)) = (squeezed(""), squeezed("vehicle = true"));
    assert!(highest < 0.18 && sunk > 0.08 && as_vehicle < 0.2 * sunk, "{highest}, {sunk}, {as_vehicle}");
}

#[test]
fn only_panels_fold_and_the_bounds_hold_them() {
    with_body(&VAN, |body| {
        deform(body, |p| p * -0.2);
        let (asset, folds) = (body.asset(), folds(body));
        for (name, folded) in
            [("body", true), ("door", true), ("windscreen", false), ("wheel", false), ("engine", false)]
        {
            let vertices = vertices_of(asset, name);
            assert_eq!(vertices.iter().any(|&v| folds[v].norm() > 1e-5), folded, "{name}");
            assert_eq!(vertices.iter().any(|&v| body.vertex_marks(&asset.mesh(), v).crease > 0.0), folded, "{name}");
        }
        let [low, high] = body.bounds(&mut scratch(body)).unwrap().map(V::from);
        assert!(positions(body).iter().all(|p| (low - p).max() < 1e-5 && (p - high).max() < 1e-5));
    });
}
