//! glTF 2.0 and GLB.

mod accessor;
mod data;
mod draco;
mod error;
mod hierarchy;
mod looks;
mod meshopt;
mod pose;
mod primitive;
mod schema;
mod textures;

use super::scalar::Scalar;
use super::span::EXPORT_AGAIN;
use super::{Input, limits};
use crate::source::{RenderMesh, Source};
use crate::{Error, Report, Result};
use data::Data;
use error::invalid;
use schema::Root;
use std::collections::hash_map::{Entry, HashMap};
use std::rc::Rc;

/// The starts of the names of extensions that we read, or that leave geometry alone.
const UNDERSTOOD: &[&str] = &[
    "KHR_mesh_quantization",
    "KHR_draco_mesh_compression",
    "KHR_meshopt_compression",
    "EXT_meshopt_compression",
    "EXT_mesh_gpu_instancing",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_lights_",
];

pub fn read(input: &Input, report: &dyn Report) -> Result<Source> {
    let (json, binary) = if input.bytes.starts_with(b"glTF") { chunks(&input.bytes)? } else { (&*input.bytes, None) };
    let root = parse(json)?;
    for name in root.extensions_required.iter().filter(|name| !UNDERSTOOD.iter().any(|known| name.starts_with(known))) {
        report.warn(&format!("the file requires the glTF extension `{name}`, which is ignored"));
    }
    let data = Data::new(&root, input, binary, report);
    let (nodes, placements) = hierarchy::flatten(&data)?;
    let (mut scene, uv_sets) = looks::read(&data);
    scene.nodes = nodes;

    // Instances multiply a small file, so everything is counted before anything is decoded.
    let meshes = root.meshes.iter().map(|mesh| primitive::count(&root, mesh)).collect::<Result<Vec<_>>>()?;
    let total = |k: usize| placements.iter().fold(0, |sum: usize, it| sum.saturating_add(meshes[it.mesh][k]));
    limits::TRIANGLES.check(total(0))?;
    limits::VERTICES.check(total(1))?;

    let (mut mesh, mut decoded) = (RenderMesh::default(), HashMap::new());
    for placement in &placements {
        let weights: Vec<_> = placement.weights.iter().map(|weight| weight.to_bits()).collect();
        let pieces = match decoded.entry((placement.mesh, placement.joints.as_ref().map(Rc::as_ptr), weights)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(primitive::read_mesh(&data, placement, &uv_sets)?),
        };
        pieces.iter().try_for_each(|piece| primitive::place(piece, placement, &mut mesh))?;
    }
    if mesh.triangle_looks.contains(&(scene.looks.len() as u32)) {
        scene.looks.push(super::bare_metal());
    }
    Ok(Source { mesh, scene, finite_elements: None })
}

/// The JSON and the binary chunk of a GLB.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| bytes.get(at..at + 4).map(|word| Scalar::U32.decode(word) as usize);
    if word(4) != Some(2) {
        return Err(Error::new("the header is not that of a GLB file of version 2", "export it again, as glTF 2.0"));
    }
    let chunk = |at: usize, kind: &[u8]| match word(at).filter(|_| bytes.get(at + 4..at + 8) == Some(kind)) {
        Some(length) => bytes[at + 8..].get(..length).map(Some).ok_or_else(|| {
            invalid(format!("a chunk claims {length} bytes, but only {} follow it", bytes.len() - at - 8))
        }),
        None => Ok(None),
    };
    let json = chunk(12, b"JSON")?.ok_or_else(|| invalid("the file has no JSON chunk"))?;
    Ok((json, chunk(20 + json.len(), b"BIN\0")?))
}

fn parse(json: &[u8]) -> Result<Root> {
    // Old exporters pad with zeros, and write names in other encodings.
    let text = String::from_utf8_lossy(json);
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\0');
    serde_json::from_str(text).map_err(|error| {
        let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = line + error.column().saturating_sub(1);
        let message = error.to_string();
        let message: String = message.split(" at line ").next().unwrap_or_default().chars().take(200).collect();
        let remedy = if error.is_data() { "export it again, as glTF 2.0" } else { EXPORT_AGAIN };
        Error::new(format!("invalid glTF: {message}"), remedy).at(text.as_bytes(), at..at + 1)
    })
}
