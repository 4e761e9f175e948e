//! A two-door saloon, 4.2 m long. It faces +z, so its left is +x.

mod bay;
mod cabin;
mod fittings;
mod shell;

use super::Detail;
use crate::mesh_builder::{Finish, MeshBuilder};
use crumple_bake::internal::{Point, Source};

const HALF_LENGTH: f64 = 2.0;
const HALF_WIDTH: f64 = 0.85;
/// The z of the front axle and of the rear one.
const AXLES: [f64; 2] = [1.33, -1.17];
/// The z of a door's rear edge and of its front edge.
const DOOR: [f64; 2] = [-0.36, 0.8];
/// The sign of x on each side, and its name.
const SIDES: [(f64, &str); 2] = [(1.0, "left"), (-1.0, "right")];

/// A car with nodes named `body`, `bonnet`, `boot`, `wing-*`, `door-*`, `windscreen`, `window-*`, `lamp-*`, `bumper-*`,
/// `wheel-*` and `engine`.
pub fn car(triangles: usize) -> Source {
    let mut builder = Builder::new(Detail::new(triangles, 36_000));
    builder.shell();
    builder.underside();
    builder.cabin();
    builder.seats();
    builder.engine_bay();
    builder.ends();
    builder.door_fittings();
    builder.wheels();
    builder.shop.finish()
}

struct Builder {
    shop: MeshBuilder,
    detail: Detail,
    root: u32,
    body: u32,
    /// In the order of [`SIDES`].
    doors: [u32; 2],
    wings: [u32; 2],
    bonnet: u32,
    boot: u32,
    paint: u32,
    white: u32,
    black: u32,
    chrome: u32,
    leather: u32,
}

impl Builder {
    fn new(detail: Detail) -> Self {
        let mut shop = MeshBuilder::default();
        let root = shop.node("car", None, Point::zeros());
        let hinge = |side: f64| Point::new(side * HALF_WIDTH, 0.55, DOOR[1]);
        Self {
            detail,
            root,
            body: shop.node("body", Some(root), Point::zeros()),
            doors: SIDES.map(|(side, name)| shop.node(&format!("door-{name}"), Some(root), hinge(side))),
            wings: SIDES.map(|(_, name)| shop.node(&format!("wing-{name}"), Some(root), Point::zeros())),
            bonnet: shop.node("bonnet", Some(root), Point::zeros()),
            boot: shop.node("boot", Some(root), Point::zeros()),
            leather: shop.look("leather", [0.45, 0.25, 0.11, 1.0], 0.0, 0.55),
            paint: shop.look("red paint", [0.62, 0.022, 0.014, 1.0], 0.5, 0.18),
            white: shop.look("white paint", [0.8, 0.79, 0.75, 1.0], 0.3, 0.2),
            black: shop.look("rubber", [0.018, 0.018, 0.02, 1.0], 0.0, 0.6),
            chrome: shop.look("chrome", [0.78, 0.8, 0.83, 1.0], 1.0, 0.15),
            shop,
        }
    }

    fn part(&mut self, name: &str, origin: Point) -> u32 {
        self.shop.node(name, Some(self.root), origin)
    }

    fn on_body(&self, look: u32) -> Finish {
        Finish { node: self.body, look }
    }
}

/// How far the nose and the tail are bowed out along z, at some x.
fn bow(x: f64) -> f64 {
    0.07 * (1.0 - (x / HALF_WIDTH).powi(2))
}

/// Continues half of a line across the car with its mirror image. The half ends at x = 0.
fn mirrored(half: Vec<Point>) -> Vec<Point> {
    let other = half.iter().rev().skip(1).map(|point| Point::new(-point.x, point.y, point.z));
    half.iter().copied().chain(other).collect()
}

/// For a column of a [`mirrored`] grid whose half has so many cells: which half it is in, and its place there.
fn unmirror(column: usize, cells: usize) -> (usize, usize) {
    if column < cells { (0, column) } else { (1, 2 * cells - 1 - column) }
}
