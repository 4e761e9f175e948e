//! Refines the render mesh, cuts it into parts, and binds it to the model.
//!
//! In this module points are relative to the model's origin, as they are in the blob.

mod attachments;
mod bind;
mod cage;
mod closures;
mod creases;
mod elements;
mod glass;
mod guess;
mod pack;
mod part;
mod parts;
mod pattern;
mod plan;
mod proxy;
mod refine;
mod samples;
mod shell;
mod wear;
mod web;

pub use pattern::Facet;
pub use plan::{PartPlan, plan_parts};

use crate::blob::Writer;
use crate::coupling::PartShape;
use crate::model::Model;
use crate::settings::PartKind;
use crate::source::Source;
use crate::{Report, Result, Settings};
use attachments::Attachments;
use bind::{Binder, Bound};
use cage::Cage;
use crumple_core::internal::{parts::PartsManifest, skin::SkinManifest};
use part::Part;
use shell::Shell;

/// The length of a refined edge over that of a cage edge. The binding curves between nodes, and
/// this is enough to show it.
const REFINEMENT: f64 = 0.55;

/// `others` are the meshes that `settings.bind` names, at the source's scale.
pub fn write(
    source: &Source,
    others: &[Source],
    model: &Model,
    plan: &PartPlan,
    settings: &Settings,
    writer: &mut Writer,
    report: &dyn Report,
) -> Result<(SkinManifest, PartsManifest, Vec<PartShape>)> {
    let cage = Cage::new(model);
    let (shell, parts) = prepare(source, &cage, plan, settings)?;
    let mut binder = Binder::new(&cage, &parts, &shell);
    let render = binder.bind(&shell.mesh, shell.holders(&parts), &shell.pins, report)?;
    let attachments = Attachments::bind(source, others, &shell, settings, &mut binder, report)?;
    let shapes = part_shapes(&shell, &parts);
    let manifest = parts::write(&parts, plan.wears, (&shell, &render), &attachments, &binder, settings, writer)?;

    let nothing = (Default::default(), Bound::default());
    let first =
        if settings.render_mesh || others.is_empty() { (&shell.mesh, &render) } else { (&nothing.0, &nothing.1) };
    let meshes: Vec<_> =
        [first].into_iter().chain(attachments.meshes.iter().map(|(mesh, bound)| (mesh, bound))).collect();
    if settings.marks {
        creases::write(&meshes, (&shell, &parts), &cage, &binder.proxies, settings, writer);
    }
    let mut skin = pack::vertices(meshes.into_iter(), binder.proxies, writer);
    if settings.render_mesh {
        pack::triangles(&shell, &mut skin, writer);
    }
    // Keeping every frame is faster, and is worth up to an eighth of a memory budget.
    skin.compact = settings.ram.is_some_and(|ram| skin.proxies.count as usize * size_of::<[f32; 16]>() > ram / 8);
    Ok((skin, manifest, shapes))
}

fn part_shapes(shell: &Shell, parts: &[Part]) -> Vec<PartShape> {
    if matches!(parts, [only] if !only.named) {
        return Vec::new();
    }
    let shape = |part: &Part| {
        let rides = matches!(part.kind, PartKind::Elastic | PartKind::Rigid);
        PartShape { triangles: Vec::new(), collides: part.collides, rides }
    };
    let mut shapes: Vec<_> = parts.iter().map(shape).collect();
    for (triangle, &part) in shell.parts.iter().enumerate() {
        shapes[Part::holder(parts, part) as usize].triangles.push(shell.corners(triangle));
    }
    shapes
}

/// The render mesh as the blob will hold it, and its parts.
fn prepare(source: &Source, cage: &Cage, plan: &PartPlan, settings: &Settings) -> Result<(Shell, Vec<Part>)> {
    let drawn = source.finite_elements.is_some();
    let mut shell = if drawn { elements::draw(cage) } else { Shell::new(&source.mesh, cage.origin) };
    let may_cut = settings.refine && settings.render_mesh && !drawn;
    let parts = plan.assign(&mut shell);
    if may_cut {
        let spacing = REFINEMENT * settings.coarseness * cage.edge;
        refine::refine(&mut shell, spacing, |part| parts[part as usize].kind != PartKind::Rigid);
    }
    let parts = glass::shatter(&mut shell, parts, cage.model.size(), may_cut)?;
    shell.sort(may_cut);
    Ok((shell, parts))
}
