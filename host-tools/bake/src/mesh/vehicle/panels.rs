//! Divides a vehicle's skin into panels: the mesh's own where it names them, and otherwise a bonnet and a boot.

use super::layout::Layout;
use crate::mesh::nearest::Nearest;
use crate::model::{Model, Point, bounds, union};
use crate::source::Source;
use crate::structure::Place;

const PANEL: [&str; 11] =
    ["door", "hood", "bonnet", "boot", "trunk", "tailgate", "hatch", "fender", "wing", "bumper", "quarter"];
const NOT_PANEL: [&str; 10] =
    ["window", "glass", "mirror", "swing", "frame", "sill", "jamb", "pillar", "indoor", "outdoor"];
/// A panel that would get fewer triangles than this stays part of the body.
const LEAST_TRIANGLES: usize = 4;
/// The most of the skin that one panel may take.
const LARGEST_SHARE: f64 = 0.3;
/// The least upward component of a lid's normal.
pub const LEVEL: f64 = 0.6;

pub struct Panels {
    /// For each of the skin's nodes.
    pub places: Vec<Place>,
    /// For each of the scene's nodes.
    pub scene_places: Vec<Place>,
    pub names: Vec<String>,
}

/// For each of the scene's nodes, the node that is its panel. Trim within a panel's bounds goes with it.
fn named(source: &Source, boxes: &[[Point; 2]], rides: &[bool], slack: f64) -> Vec<Option<usize>> {
    let (nodes, whole) = (&source.scene.nodes, source.scene.gather(boxes.to_vec(), union));
    let ([low, high], size) = (source.bounds(), |node: usize| (whole[node][1] - whole[node][0]).max());
    let is_panel = |node: usize| {
        let name = nodes[node].name.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| name.contains(word));
        says(&PANEL) && !says(&NOT_PANEL) && (slack..0.6 * (high - low).max()).contains(&size(node))
    };
    let mut largest_first: Vec<_> = (0..nodes.len()).filter(|&node| is_panel(node)).collect();
    largest_first.sort_by(|&a, &b| size(b).total_cmp(&size(a)));
    largest_first.truncate(64);
    let mut owners: Vec<Option<usize>> = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let [low, high] = whole[index];
        let holds = |&panel: &usize| (whole[panel][0] - low).max().max((high - whole[panel][1]).max()) < slack;
        // An engine lies within a bonnet's bounds too, and a wing may within a bumper's.
        let is_trim = |&panel: &usize| panel == index || size(index) < 0.3 * size(panel) || is_panel(index);
        let above = node.parent.and_then(|parent| owners[parent as usize]);
        owners.push(
            above.or_else(|| largest_first.iter().copied().filter(holds).find(is_trim)).filter(|_| !rides[index]),
        );
    }
    owners
}

impl Panels {
    /// `model` is the skin alone. `points` and `normals` are its nodes' in the vehicle's axes.
    pub fn new(
        (source, boxes, rides): (&Source, &[[Point; 2]], &[bool]),
        model: &Model,
        (points, normals): (&[Point], &[Point]),
        layout: &Layout,
        edge: f64,
    ) -> Self {
        let (owners, mesh) = (named(source, boxes, rides, 0.25 * edge), &source.mesh);
        let mut under: Vec<Option<usize>> = vec![None; points.len()];
        if owners.iter().any(Option::is_some) {
            let own: Vec<_> = (0..mesh.triangles.len()).filter(|&t| !rides[mesh.triangle_nodes[t] as usize]).collect();
            let search = Nearest::new(own.iter().map(|&t| mesh.triangles[t].map(|v| mesh.positions[v as usize])));
            let owner = |&node| owners[mesh.triangle_nodes[own[search.closest(node)?.index]] as usize];
            under = model.nodes.iter().map(owner).collect();
        }
        let mut panels = Self {
            places: vec![Place::Body; points.len()],
            scene_places: vec![Place::Body; owners.len()],
            names: Vec::new(),
        };
        for panel in (0..owners.len()).filter(|&node| owners[node] == Some(node)) {
            let place = Place::Panel(panels.names.len() as u16);
            if panels.claim(model, place, source.scene.name(panel as u32), |node| under[node] == Some(panel)) {
                let own = panels.scene_places.iter_mut().zip(&owners).filter(|(_, owner)| **owner == Some(panel));
                own.for_each(|(scene_place, _)| *scene_place = place);
            }
        }
        for (end, name) in ["bonnet", "boot"].into_iter().enumerate() {
            // A nose that slopes into its windscreen still has a bonnet.
            let Some(length) = layout.lids[end].or((end == 0).then_some(layout.crush_zones[0])) else { continue };
            let is_over = |node: usize| layout.depths(points[node])[end] < length && normals[node].y > LEVEL;
            let [low, high] = bounds((0..points.len()).filter(|&node| is_over(node)).map(|node| points[node]));
            let is_lid = |node: usize| {
                is_over(node) && (points[node].x - (low.x + high.x) / 2.0).abs() < (high.x - low.x) / 2.0 - 0.2 * edge
            };
            let (taken, free): (Vec<_>, Vec<_>) =
                (0..points.len()).filter(|&node| is_lid(node)).partition(|&node| panels.places[node] != Place::Body);
            if taken.len() < free.len() / 2 {
                panels.claim(model, Place::Lid(panels.names.len() as u16), name, |node| {
                    free.binary_search(&node).is_ok()
                });
            }
        }
        panels
    }

    /// Makes a panel of the triangles that have only `wanted` nodes, if they are enough for one.
    fn claim(&mut self, model: &Model, place: Place, name: &str, wanted: impl Fn(usize) -> bool) -> bool {
        let is_free = |node: u32| self.places[node as usize] == Place::Body;
        let with = |corners: usize| -> Vec<_> {
            let own = |face: &&[u32; 3]| face.iter().filter(|&&node| wanted(node as usize)).count() >= corners;
            model.surface.iter().filter(own).filter(|face| face.iter().copied().all(is_free)).collect()
        };
        // A bumper is hardly a triangle high, so it also takes those that it shares with the body.
        let (inner, shared) = (with(3), with(2));
        let faces = if 3 * inner.len() < shared.len() && matches!(place, Place::Panel(_)) { shared } else { inner };
        let is_body = |face: &&[u32; 3]| face.iter().copied().all(is_free);
        let is_sized = (LEAST_TRIANGLES..(LARGEST_SHARE * model.surface.len() as f64) as usize).contains(&faces.len());
        let fits = is_sized && model.surface.iter().filter(is_body).count() > 2 * faces.len();
        if fits {
            faces.into_iter().flatten().for_each(|&node| self.places[node as usize] = place);
            self.names.push(name.to_owned());
        }
        fits
    }
}
