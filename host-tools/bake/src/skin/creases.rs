//! Bakes the folds that the skin raises where a sheet is compressed, and what else its marks need.
//!
//! A fold's offset depends on a vertex's place and binding, and never on its normal: so seams stay closed, and paint,
//! trim and the back of a panel fold together.

use super::bind::Bound;
use super::cage::Cage;
use super::pack::lanes;
use super::part::Part;
use super::pattern::Facet;
use super::proxy::Proxies;
use super::shell::{Shell, place};
use crate::Settings;
use crate::blob::Writer;
use crate::math::smoothstep;
use crate::mesh::nearest::Nearest;
use crate::mesh::surface::{area_vector, direction, sides};
use crate::model::Point;
use crate::settings::PartKind;
use crate::source::RenderMesh;
use crumple_core::internal::skin::{FOLD_STEPS, Folds, Influence, MOST_TILT, MarkScales, Proxy, share};
use crumple_core::internal::tags;
use rayon::prelude::*;
use std::array::from_fn;
use std::collections::HashMap;

/// The pattern's unit, in cage edges. Chosen as the finest that the refined mesh can show, since a longer fold must
/// stand higher to take up the same sheet.
const FOLD_LENGTH: f64 = 1.0;
/// The root mean square slope of fully raised folds. That takes up a sheet which is crushed to nothing.
const FOLD_SLOPE: f64 = 1.0;
/// The most height, in fold lengths. It holds where a mesh is too coarse to reach that slope.
const MOST_HEIGHT: f64 = 0.6;
/// The share of its height over the road that a vehicle's fold may take. Chosen to leave as much for the crush.
const ROAD_SHARE: f64 = 0.5;
/// The folds fade out over this distance from glass, in cage edges, so that a pane stays in its frame.
const GLASS_MARGIN: f64 = 0.5;

/// One vertex's fold, for a pattern of unit height.
#[derive(Clone, Copy, Default)]
struct Fold {
    /// How far the vertex is sheet metal.
    sheet: f64,
    /// The way that it moves, shortened where it may not fold in full.
    way: Point,
    /// For each family.
    heights: [f64; 3],
    tilts: [Point; 3],
}

struct Folder<'f> {
    cage: &'f Cage<'f>,
    proxies: &'f [Proxy],
    parts: &'f [Part],
    glass: Nearest,
    length: f64,
    /// For a vehicle: its upward axis, and how far along that its lowest point is.
    road: Option<(Point, f64)>,
}

/// `meshes` are those that the skin packs, in its order.
pub fn write(
    meshes: &[(&RenderMesh, &Bound)],
    (shell, parts): (&Shell, &[Part]),
    cage: &Cage,
    proxies: &Proxies,
    settings: &Settings,
    writer: &mut Writer,
) {
    let panes = (0..shell.parts.len()).filter(|&t| parts[shell.parts[t] as usize].kind == PartKind::Glass);
    let glass = Nearest::new(panes.map(|triangle| shell.corners(triangle)));
    let length = FOLD_LENGTH * cage.edge;
    let lowest = |up: Point| shell.mesh.positions.iter().map(|point| point.dot(&up)).fold(f64::MAX, f64::min);
    let road = cage.model.structure.as_ref().map(|structure| (structure.up, lowest(structure.up)));
    let folder = Folder { cage, proxies: &proxies.records, parts, glass, length, road };
    let folds: Vec<Vec<Fold>> = meshes.iter().map(|(mesh, bound)| folder.folds(mesh, bound)).collect();
    let slope = meshes.iter().zip(&folds).find_map(|((mesh, _), folds)| sampled_slope(mesh, folds));
    let height = slope.map_or(f64::MAX, |slope| FOLD_SLOPE / slope).min(MOST_HEIGHT * length);
    let fold_slope = slope.map_or(FOLD_SLOPE, |slope| slope * height).max(0.5 * FOLD_SLOPE);

    let [edge, fold_length, fold_height, fold_slope] = [cage.edge, length, height, fold_slope].map(|x| x as f32);
    writer.tag(tags::MARK_SCALES, &[MarkScales { edge, fold_length, fold_height, fold_slope }]);
    if proxies.backing.iter().zip(&proxies.records).any(|(behind, proxy)| *behind != proxy.node) {
        writer.tag(tags::BACKING, &proxies.backing);
    }
    let blocks = || folds.iter().flat_map(|folds| lanes(folds.len()).map(|lanes| lanes.map(|vertex| folds[vertex])));
    let sheets: Vec<_> = blocks().map(|block| block.map(|fold| (fold.sheet * 255.0).round() as u8)).collect();
    writer.tag(tags::SHEETS, &sheets);
    if settings.creases && sheets.as_flattened().iter().any(|&sheet| sheet > 0) {
        // Toward zero, so that no vector grows past its range.
        let pack =
            |vectors: [Point; 8]| from_fn(|axis| vectors.map(|vector| (vector[axis] * f64::from(FOLD_STEPS)) as i8));
        let tilt = |tilt: Point| (tilt * height / f64::from(MOST_TILT)).cap_magnitude(1.0);
        let pack = |block: [Fold; 8]| Folds {
            way: pack(block.map(|fold| fold.way)),
            heights: pack(block.map(|fold| fold.heights.into())),
            tilts: from_fn(|family| pack(block.map(|fold| tilt(fold.tilts[family])))),
        };
        writer.tag(tags::FOLDS, &blocks().map(pack).collect::<Vec<_>>());
    }
}

impl Folder<'_> {
    /// How far a point's folds may rise along `way`, as a share of their most, and stay clear of a vehicle's road.
    fn room(&self, point: Point, way: Point) -> f64 {
        self.road.filter(|(up, _)| way.dot(up) < 0.0).map_or(1.0, |(up, level)| {
            ROAD_SHARE * (point.dot(&up) - level).max(0.0) / (-way.dot(&up) * MOST_HEIGHT * self.length)
        })
    }

    fn folds(&self, mesh: &RenderMesh, bound: &Bound) -> Vec<Fold> {
        let mut longest: HashMap<[u32; 3], f64> = HashMap::new();
        for ends in mesh.triangles.iter().flat_map(|&triangle| sides(triangle)) {
            let [a, b] = ends.map(|vertex| mesh.positions[vertex as usize]);
            for end in [a, b] {
                let longest = longest.entry(place(end)).or_default();
                *longest = longest.max((b - a).norm());
            }
        }
        let fold = |vertex: usize| {
            if self.parts[bound.holders[vertex] as usize].kind != PartKind::Panel {
                return Fold::default();
            }
            let (point, normal) = (mesh.positions[vertex], Point::from(mesh.normals[vertex].map(f64::from)));
            self.fold(point, normal, &bound.influences[vertex], longest.get(&place(point)).copied().unwrap_or(0.0))
        };
        (0..mesh.positions.len()).into_par_iter().map(fold).collect()
    }

    /// `spacing` is the longest edge that ends at the point.
    fn fold(&self, point: Point, normal: Point, influence: &Influence, spacing: f64) -> Fold {
        let (mut way, mut on_sheet, mut on_surface) = (Point::zeros(), 0.0, 1e-9);
        for (proxy, weight) in influence.proxies.into_iter().zip(influence.weights) {
            let (Proxy { kind, node, .. }, weight) = (self.proxies[usize::from(proxy)], f64::from(share(weight)));
            if kind == Proxy::SURFACE {
                on_surface += weight;
                if let Some(outward) = self.cage.sheet_normals[usize::from(node)] {
                    (way, on_sheet) = (way + outward * weight, on_sheet + weight);
                }
            }
        }
        let margin = GLASS_MARGIN * self.cage.edge;
        let clear = self.glass.within(point, margin).map_or(1.0, |found| smoothstep(0.0, margin, found.distance));
        let sheet = clear * on_sheet / on_surface;
        // A triangle that spans several folds cannot show them, and would only be thrown about.
        let way = (way * (2.0 / on_surface)).cap_magnitude(1.0) * sheet * smoothstep(3.0, 1.5, spacing / self.length);

        let room = self.room(point, way);
        let height = |at: Point, family| {
            let height = f64::from(Facet::at((at / self.length).cast(), family).height);
            // What has no room folds back, and keeps its slope.
            height.min(2.0 * room - height)
        };

        // The normal takes the mean slope around the vertex, as the triangles there do.
        let step = (0.25 * spacing).max(0.02 * self.length);
        let tilt = |family| {
            let rise = |step: Point| height(point + step, family) - height(point - step, family);
            let gradient = Point::from_fn(|axis, _| rise(Point::ith(axis, step)) / (2.0 * step));
            (normal * normal.dot(&gradient) - gradient) * way.dot(&normal)
        };
        Fold { sheet, way, heights: from_fn(|family| height(point, family)), tilts: from_fn(tilt) }
    }
}

/// The root mean square slope across the folds that a mesh's triangles have, for a pattern of unit height. It is less
/// than the pattern's own, since they cut its crests off. `None` if nothing folds.
fn sampled_slope(mesh: &RenderMesh, folds: &[Fold]) -> Option<f64> {
    let (mut sum, mut area) = (0.0, 0.0);
    for corners in mesh.triangles.iter().map(|triangle| triangle.map(|vertex| vertex as usize)) {
        let points @ [a, b, c] = corners.map(|vertex| mesh.positions[vertex]);
        let (size, normal) = (area_vector(points).norm(), direction(area_vector(points)));
        if size > 0.0 && corners.iter().all(|&vertex| folds[vertex].way.dot(&normal).abs() > 0.9) {
            for family in (0..3).filter(|&axis| normal[axis].abs() < 0.5) {
                let [u, v, w] = corners.map(|vertex| folds[vertex].heights[family]);
                let gradient =
                    normal.cross(&((c - b) * u + (a - c) * v + (b - a) * w)) / (b - a).cross(&(c - a)).norm();
                // A sliver's slope is mostly rounding.
                (sum, area) = (sum + size * gradient[family].abs().min(10.0 / (b - a).norm()).powi(2), area + size);
            }
        }
    }
    (sum > 0.0).then(|| (sum / area).sqrt())
}
