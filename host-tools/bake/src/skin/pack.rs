//! Lays the meshes and their binding out as the core reads them.

use super::bind::Bound;
use super::proxy::Proxies;
use super::shell::Shell;
use crate::blob::Writer;
use crate::model::{Point, bounds};
use crate::source::RenderMesh;
use crumple_core::internal::skin::{
    Block, CLUSTER, Cluster, DrawRecord, Influence, LANES, MeshRecord, Run, SkinManifest, Span, share,
};
use crumple_core::internal::tags;
use std::array::from_fn;

/// Appends items to a section, and tells where they went.
pub fn append<T>(section: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Span {
    let start = section.len() as u32;
    section.extend(items);
    Span { start, end: section.len() as u32 }
}

/// The distinct items, sorted.
pub fn distinct(items: impl IntoIterator<Item = u16>) -> Vec<u16> {
    let mut items: Vec<u16> = items.into_iter().collect();
    items.sort_unstable();
    items.dedup();
    items
}

fn snorm(x: f32) -> i16 {
    (x * f32::from(i16::MAX)).round() as i16
}

/// The vertices of each block, the last one repeated to fill it.
pub fn lanes(vertices: usize) -> impl Iterator<Item = [usize; LANES]> {
    (0..vertices).step_by(LANES).map(move |first| from_fn(|lane| (first + lane).min(vertices - 1)))
}

pub fn vertices<'m>(
    meshes: impl Iterator<Item = (&'m RenderMesh, &'m Bound)>,
    mut proxies: Proxies,
    writer: &mut Writer,
) -> SkinManifest {
    let (mut records, mut blocks, mut tangents) = (Vec::new(), Vec::new(), Vec::new());
    let (mut clusters, mut palettes, mut runs) = (Vec::new(), Vec::new(), Vec::new());
    for (mesh, Bound { influences, holders }) in meshes {
        let block = |lanes: [usize; LANES]| Block {
            positions: from_fn(|axis| lanes.map(|vertex| mesh.positions[vertex][axis] as f32)),
            normals: from_fn(|axis| lanes.map(|vertex| snorm(mesh.normals[vertex][axis]))),
            proxies: lanes.map(|vertex| influences[vertex].proxies),
            weights: lanes.map(|vertex| influences[vertex].weights),
        };
        let tangent = |lanes: [usize; LANES]| {
            let direction = |axis: usize| lanes.map(|vertex| snorm(mesh.tangents[vertex][axis]));
            [direction(0), direction(1), direction(2), lanes.map(|vertex| mesh.tangents[vertex][3].signum() as i16)]
        };
        let cluster = |(positions, influences): (&[Point], &[Influence])| Cluster {
            palette: append(&mut palettes, distinct(influences.iter().flat_map(|influence| influence.proxies))),
            bounds: bounds(positions.iter().copied()).map(|corner| corner.cast().into()),
        };
        let run = |end: &mut u32, run: &[u32]| {
            *end += run.len() as u32;
            Some(Run { end: *end, part: run[0] })
        };
        records.push(MeshRecord {
            vertices: mesh.positions.len() as u32,
            blocks: append(&mut blocks, lanes(mesh.positions.len()).map(block)),
            tangents: append(&mut tangents, lanes(mesh.tangents.len()).map(tangent)),
            clusters: append(
                &mut clusters,
                mesh.positions.chunks(CLUSTER).zip(influences.chunks(CLUSTER)).map(cluster),
            ),
            runs: append(&mut runs, holders.chunk_by(|a, b| a == b).scan(0, run)),
        });
        mesh.positions
            .iter()
            .zip(influences)
            .for_each(|(&position, influence)| lengthen(&mut proxies, position, influence));
    }
    SkinManifest {
        proxies: writer.push(&proxies.records),
        links: writer.push(&proxies.links),
        meshes: writer.push(&records),
        blocks: writer.push(&blocks),
        tangents: writer.push(&tangents),
        clusters: writer.push(&clusters),
        palettes: writer.push(&palettes),
        runs: writer.push(&runs),
        ..SkinManifest::default()
    }
}

/// Makes each proxy's lever long enough for one more vertex.
fn lengthen(proxies: &mut Proxies, position: Point, influence: &Influence) {
    let centres = influence.proxies.map(|proxy| proxies.centres[usize::from(proxy)]);
    let foot: Point =
        centres.iter().zip(influence.weights).map(|(centre, weight)| centre * f64::from(share(weight))).sum();
    for (proxy, centre) in influence.proxies.into_iter().zip(centres) {
        let lever = &mut proxies.records[usize::from(proxy)].lever;
        *lever = lever.max(1.001 * (position - (foot + centre) / 2.0).norm() as f32);
    }
}

pub fn triangles(shell: &Shell, manifest: &mut SkinManifest, writer: &mut Writer) {
    let mesh = &shell.mesh;
    manifest.uvs = writer.push(&mesh.uvs);
    writer.tag(tags::SECOND_UVS, &mesh.second_uvs);
    manifest.colours = writer.push(&mesh.colours);
    // The highest index restarts a strip on many GPUs, so it is never used.
    if mesh.positions.len() <= usize::from(u16::MAX) {
        let short: Vec<[u16; 3]> = mesh.triangles.iter().map(|triangle| triangle.map(|vertex| vertex as u16)).collect();
        manifest.short_triangles = writer.push(&short);
    } else {
        manifest.long_triangles = writer.push(&mesh.triangles);
    }
    let mut draws: Vec<DrawRecord> = Vec::new();
    for triangle in 0..mesh.triangles.len() {
        let (start, key @ [node, part, look]) = (triangle as u32, shell.draw_of(triangle));
        match draws.last_mut() {
            Some(draw) if [draw.node, draw.part, draw.look] == key => draw.triangles.end += 1,
            _ => draws.push(DrawRecord { triangles: Span { start, end: start + 1 }, node, look, part }),
        }
    }
    manifest.draws = writer.push(&draws);
}
