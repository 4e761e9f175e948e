//! Guesses wheels, glass, engines and hinged parts from the names of nodes and materials.

use super::closures::{Closure, Edge, Layout};
use crate::Report;
use crate::mesh::surface::area_vector;
use crate::model::{Point, bounds, union};
use crate::settings::{Heading, HingeRule, PartKind, PartRule};
use crate::source::Source;
use std::collections::BTreeSet;
use std::ops::Range;

const WHEEL: [&str; 3] = ["wheel", "tyre", "tire"];
const NOT_WHEEL: [&str; 8] = ["steer", "arch", "well", "hous", "fender", "guard", "base", "barrow"];
const GLASS: [&str; 4] = ["glass", "window", "windshield", "windscreen"];
const NOT_GLASS: [&str; 10] =
    ["gasket", "frame", "seal", "trim", "wiper", "sill", "switch", "fiber", "fibre", "rubber"];
const NOT_ENGINE: [&str; 9] = ["bay", "compartment", "room", "cover", "hood", "bonnet", "lid", "door", "engineer"];
/// An engine's middle side, over the vehicle's length. Anything smaller is a fitting, and anything larger its bay.
const ENGINE_SIZE: Range<f64> = 0.05..0.35;

pub struct Guess {
    /// Those that are listed, and then those that were guessed.
    pub rules: Vec<PartRule>,
    /// For each node, the rule that singles it out.
    pub node_rules: Vec<Option<usize>>,
    /// For each node, whether its name makes it part of a wheel, whatever its kind.
    pub wheels: Vec<bool>,
    /// For each look, whether it is glass.
    pub glass_looks: Vec<bool>,
    /// Nodes that belong to a hinged one without being under it in the scene, each with that one.
    pub fittings: Vec<(usize, usize)>,
}

/// What is known of a node, from its own name and those above it.
#[derive(Clone, Copy, Default)]
struct Standing {
    is_listed: bool,
    is_guessed: bool,
    is_wheel: bool,
    groups_wheels: bool,
}

/// The triangles of a node and of all under it.
#[derive(Clone, Copy)]
struct Extent {
    area: f64,
    bounds: [Point; 2],
    /// The longest side of the largest child's bounds, or of its own triangles'.
    largest_share: f64,
}

impl Extent {
    fn size(&self) -> f64 {
        (self.bounds[1] - self.bounds[0]).max()
    }

    fn middle_side(&self) -> f64 {
        let sides = self.bounds[1] - self.bounds[0];
        sides.sum() - sides.max() - sides.min()
    }
}

fn mentions(name: &str, words: &[&str], but_not: &[&str]) -> bool {
    // "Entire" and "retired" are no tyres.
    let name = name.to_lowercase().replace("entire", "").replace("retire", "");
    words.iter().any(|word| name.contains(word)) && !but_not.iter().any(|word| name.contains(word))
}

/// Names in quotes, cut short if there are very many.
pub fn list(names: BTreeSet<&str>) -> String {
    const MOST: usize = 200;
    let shown: Vec<String> = names.iter().take(MOST).map(|name| format!("{name:?}")).collect();
    let rest = if names.len() > MOST { format!(" and {} more", names.len() - MOST) } else { String::new() };
    shown.join(", ") + &rest
}

/// Adds to the `listed` rules, and to the nodes that they match. Nothing in such a node is guessed at, and nothing that
/// makes up most of the mesh: a lone tyre or bottle is a prop to be dented.
///
/// Engines and hinges are guessed only where parts `may_swing`, and only on what has wheels: a tree has a trunk too.
pub fn guess(
    source: &Source,
    (listed, mut node_rules): (&[PartRule], Vec<Option<usize>>),
    heading: Heading,
    may_swing: bool,
    report: &dyn Report,
) -> Guess {
    let (scene, mesh) = (&source.scene, &source.mesh);
    let (extents, look_areas) = measure(source);
    let minor = |area: f64| area > 0.0 && area < 0.5 * look_areas.iter().sum::<f64>();
    let (mut rules, mut states) = (listed.to_vec(), Vec::<Standing>::new());
    for (index, (node, extent)) in scene.nodes.iter().zip(&extents).enumerate() {
        let above = node.parent.map_or(Standing::default(), |parent| states[parent as usize]);
        let is_listed = above.is_listed || node_rules[index].is_some();
        let wheel = above.groups_wheels || mentions(&node.name, &WHEEL, &NOT_WHEEL);
        let groups_wheels = wheel && extent.size() > 1.6 * extent.largest_share;
        let is_wheel = wheel && !groups_wheels && minor(extent.area);
        let is_glass = mentions(&node.name, &GLASS, &NOT_GLASS) && minor(extent.area);
        let kind = if is_wheel { Some(PartKind::Elastic) } else { is_glass.then_some(PartKind::Glass) };
        let kind = kind.filter(|_| !is_listed && !above.is_guessed);
        if let Some(kind) = kind {
            node_rules[index] = Some(rules.len());
            let name = scene.name(index as u32).to_owned();
            rules.push(PartRule { name, kind, breaks_at: None, hinge: None, collides: true });
        }
        let (is_guessed, is_wheel) = (above.is_guessed || kind.is_some(), above.is_wheel || is_wheel);
        states.push(Standing { is_listed, is_guessed, is_wheel, groups_wheels });
    }
    let mut glass_looks = vec![false; scene.looks.len()];
    for (&node, &look) in mesh.triangle_nodes.iter().zip(&mesh.triangle_looks) {
        glass_looks[look as usize] |= !states[node as usize].is_listed;
    }
    for ((glass, look), &area) in glass_looks.iter_mut().zip(&scene.looks).zip(&look_areas) {
        *glass &= minor(area) && mentions(&look.name, &GLASS, &NOT_GLASS);
    }

    let guessed = &rules[listed.len()..];
    let named = |kind| guessed.iter().filter(|rule| rule.kind == kind).map(|rule| rule.name.as_str()).collect();
    let materials =
        scene.looks.iter().zip(&glass_looks).filter(|&(_, &glass)| glass).map(|(look, _)| look.name.as_str());
    let findings: [(&str, BTreeSet<&str>); 3] = [
        ("wheels", named(PartKind::Elastic)),
        ("glass", named(PartKind::Glass)),
        ("glass materials", materials.collect()),
    ];
    for (what, names) in findings.into_iter().filter(|(_, names)| !names.is_empty()) {
        report.note(&format!("guessed {what}: {} (a [[part]] overrides the guess for its nodes)", list(names)));
    }
    let wheels: Vec<_> = states.iter().map(|state| state.is_wheel).collect();
    let has_wheels = wheels.contains(&true) || listed.iter().any(|rule| rule.kind == PartKind::Elastic);
    let mut guess = Guess { rules, node_rules, wheels, glass_looks, fittings: Vec::new() };
    if may_swing && has_wheels {
        let free = |node: usize| minor(extents[node].area) && !states[node].is_guessed;
        guess.add_engines(source, &extents, |node| free(node) && !states[node].is_listed, report);
        guess.add_hinges(source, &extents, heading, free, |node| states[node].is_listed);
    }
    guess
}

impl Guess {
    fn add_engines(&mut self, source: &Source, extents: &[Extent], free: impl Fn(usize) -> bool, report: &dyn Report) {
        let ([low, high], mut names, mut taken) = (source.bounds(), BTreeSet::new(), Vec::<bool>::new());
        for (index, (node, extent)) in source.scene.nodes.iter().zip(extents).enumerate() {
            let is_within = node.parent.is_some_and(|parent| taken[parent as usize]);
            let fits = free(index) && ENGINE_SIZE.contains(&(extent.middle_side() / (high - low).max()));
            let is_engine = fits && !is_within && mentions(&node.name, &["engine"], &NOT_ENGINE);
            if is_engine {
                self.add(index, &node.name, PartKind::Rigid, None);
                names.insert(node.name.as_str());
            }
            taken.push(is_within || is_engine);
        }
        if !names.is_empty() {
            report.note(&format!("guessed a rigid engine: {}", list(names)));
        }
    }

    fn add(&mut self, node: usize, name: &str, kind: PartKind, hinge: Option<HingeRule>) {
        self.node_rules[node] = Some(self.rules.len());
        self.rules.push(PartRule { name: name.to_owned(), kind, breaks_at: None, hinge, collides: true });
    }

    /// Of the nodes that share a closure's word and its place, the largest has the hinge, and the rest are its fittings.
    /// A listed node keeps its rule and its place in the scene, and has fittings only if it has a hinge.
    fn add_hinges(
        &mut self,
        source: &Source,
        extents: &[Extent],
        heading: Heading,
        free: impl Fn(usize) -> bool,
        is_listed: impl Fn(usize) -> bool,
    ) {
        let (nodes, layout) = (&source.scene.nodes, layout(source, extents, heading));
        let mut named: Vec<_> = closures(source, extents).collect();
        named.sort_by(|a, b| extents[b.0].area.total_cmp(&extents[a.0].area));
        let (mut carriers, mut claimed) = (Vec::<(usize, Closure)>::new(), vec![false; nodes.len()]);
        for (node, closure) in named {
            let mut lineage = std::iter::successors(Some(node), |&node| nodes[node].parent.map(|up| up as usize));
            if lineage.any(|up| claimed[up]) {
                continue;
            }
            let bounds = extents[node].bounds;
            let carrier = carriers
                .iter()
                .find(|&&(other, kind)| kind == closure && layout.carries(extents[other].bounds, bounds));
            if let Some(&(carrier, _)) = carrier {
                let swings = self.node_rules[carrier].is_some_and(|rule| self.rules[rule].hinge.is_some());
                if swings && !is_listed(node) {
                    self.fittings.push((node, carrier));
                }
                claimed[node] = true;
            } else if free(node) && layout.edge(closure, bounds).is_some() {
                if !is_listed(node) {
                    self.add(node, &nodes[node].name, PartKind::Panel, Some(HingeRule::default()));
                }
                carriers.push((node, closure));
                claimed[node] = true;
            }
        }
    }
}

/// For each node, the edge that its name and its place say that it hangs by.
pub fn edges(source: &Source, heading: Heading) -> Vec<Option<Edge>> {
    let (extents, _) = measure(source);
    let (layout, mut edges) = (layout(source, &extents, heading), vec![None; extents.len()]);
    closures(source, &extents).for_each(|(node, closure)| edges[node] = layout.edge(closure, extents[node].bounds));
    edges
}

fn closures<'s>(source: &'s Source, extents: &'s [Extent]) -> impl Iterator<Item = (usize, Closure)> + 's {
    let drawn = source.scene.nodes.iter().enumerate().filter(|&(index, _)| extents[index].area > 0.0);
    drawn.filter_map(|(index, node)| Some((index, Closure::named(&node.name)?)))
}

fn layout(source: &Source, extents: &[Extent], heading: Heading) -> Layout {
    Layout::new(
        source.bounds(),
        heading,
        closures(source, extents).map(|(node, closure)| (closure, extents[node].bounds)),
    )
}

/// Each node's extent, and each look's area.
fn measure(source: &Source) -> (Vec<Extent>, Vec<f64>) {
    let (mesh, scene) = (&source.mesh, &source.scene);
    let mut extents = vec![Extent { area: 0.0, bounds: bounds([]), largest_share: 0.0 }; scene.nodes.len()];
    let mut look_areas = vec![0.0; scene.looks.len()];
    for ((triangle, &node), &look) in mesh.triangles.iter().zip(&mesh.triangle_nodes).zip(&mesh.triangle_looks) {
        let corners = triangle.map(|vertex| mesh.positions[vertex as usize]);
        let (area, extent) = (area_vector(corners).norm(), &mut extents[node as usize]);
        look_areas[look as usize] += area;
        extent.area += area;
        extent.bounds = union(extent.bounds, bounds(corners));
        extent.largest_share = extent.size();
    }
    let merge = |parent: Extent, child: Extent| Extent {
        area: parent.area + child.area,
        bounds: union(parent.bounds, child.bounds),
        largest_share: parent.largest_share.max(child.size()),
    };
    (scene.gather(extents, merge), look_areas)
}
