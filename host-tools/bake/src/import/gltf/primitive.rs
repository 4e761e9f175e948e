//! Decodes a mesh's primitives, and places them in the scene.

use super::data::Data;
use super::draco::Decoded;
use super::error::invalid;
use super::hierarchy::Placement;
use super::pose::{self, Carrier, NO_TANGENT};
use super::schema::{Mesh, Primitive, Root, Whole};
use super::textures::{UvSet, UvSets};
use crate::Result;
use crate::import::{limits, normals, polygon, vertices};
use crate::model::Point;
use crate::source::RenderMesh;

use std::collections::HashMap;

const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

/// A primitive that has triangles.
struct Drawn<'a> {
    primitive: &'a Primitive,
    mode: usize,
    positions: Whole,
    triangles: usize,
    vertices: usize,
}

fn drawn<'a>(root: &Root, mesh: &'a Mesh) -> Result<Vec<Drawn<'a>>> {
    let mut drawn = Vec::new();
    for primitive in &mesh.primitives {
        let Some(&positions) = primitive.attributes.get("POSITION") else { continue };
        let count = |accessor: Whole| accessor.of(&root.accessors, "accessor").map(|accessor| accessor.count.0);
        let (vertices, corners) = (count(positions)?, count(primitive.indices.unwrap_or(positions))?);
        let mode = primitive.mode.map_or(TRIANGLES, |mode| mode.0);
        let triangles = match mode {
            TRIANGLES => corners / 3,
            STRIP | FAN => corners.saturating_sub(2),
            _ => 0,
        };
        drawn.extend((triangles > 0).then_some(Drawn { primitive, mode, positions, triangles, vertices }));
    }
    Ok(drawn)
}

/// The triangles and the vertices that a mesh claims. Vertices that its primitives share count once.
pub fn count(root: &Root, mesh: &Mesh) -> Result<[usize; 2]> {
    let drawn = drawn(root, mesh)?;
    let vertices: HashMap<_, _> = drawn.iter().map(|it| (it.positions.0, it.vertices)).collect();
    let triangles = drawn.iter().map(|it| it.triangles).fold(0, usize::saturating_add);
    Ok([triangles, vertices.into_values().fold(0, usize::saturating_add)])
}

/// One piece for each primitive, in the frame that the placement's `world` takes to the scene's. `uv_sets` are each material's.
pub fn read_mesh(data: &Data<'_>, placement: &Placement, uv_sets: &[UvSets]) -> Result<Vec<RenderMesh>> {
    let drawn = drawn(data.root, &data.root.meshes[placement.mesh])?;
    let mut users = HashMap::new();
    drawn.iter().for_each(|it| *users.entry(it.positions.0).or_insert(0) += 1);
    let piece = |it: &Drawn<'_>| {
        let own_sets =
            it.primitive.material.map_or(Ok(&(UvSet::PLAIN, None)), |material| material.of(uv_sets, "material"))?;
        let mut piece = read_primitive(data, it, own_sets, placement)?;
        piece.triangle_looks =
            vec![it.primitive.material.map_or(uv_sets.len(), |it| it.0) as u32; piece.triangles.len()];
        // Where primitives draw from one array, each takes its own share of it.
        if users[&it.positions.0] > 1 {
            data.spend(it.vertices)?;
            vertices::drop_unused(&mut piece);
        }
        Ok(piece)
    };
    drawn.iter().map(piece).collect()
}

/// A primitive's attributes, from accessors or from its Draco stream.
struct Attributes<'a> {
    data: &'a Data<'a>,
    primitive: &'a Primitive,
    draco: Option<Decoded>,
}

impl Attributes<'_> {
    fn read<const N: usize, T>(&self, name: &str, convert: impl Fn([f64; N]) -> T) -> Result<Vec<T>> {
        let Some(&accessor) = self.primitive.attributes.get(name) else { return Ok(Vec::new()) };
        let id = self.primitive.extensions.draco.as_ref().and_then(|draco| draco.attributes.get(name));
        let items = match (&self.draco, id) {
            (Some(draco), Some(&id)) => draco.read(id, accessor.of(&self.data.root.accessors, "accessor")?)?,
            _ => self.data.read(accessor)?,
        };
        Ok(items.into_iter().map(convert).collect())
    }
}

fn read_primitive(
    data: &Data<'_>,
    drawn: &Drawn<'_>,
    (first, second): &UvSets,
    placement: &Placement,
) -> Result<RenderMesh> {
    let primitive = drawn.primitive;
    let decode = |view| Decoded::new(data.view(view)?, drawn.triangles);
    let draco = primitive.extensions.draco.as_ref().map(|draco| decode(draco.buffer_view)).transpose()?;
    let attributes = Attributes { data, primitive, draco };
    let narrow = |x: f64| vertices::finite_or_zero(x as f32);
    let uvs = |set: &UvSet| attributes.read(&format!("TEXCOORD_{}", set.number), |uv| set.apply(uv).map(narrow));
    let mut piece = RenderMesh {
        positions: attributes.read("POSITION", Point::from)?,
        normals: attributes.read("NORMAL", |normal| normals::unit(Point::from(normal)))?,
        tangents: attributes.read("TANGENT", |tangent: [f64; 4]| tangent.map(narrow))?,
        uvs: uvs(first)?,
        second_uvs: second.as_ref().map(uvs).transpose()?.unwrap_or_default(),
        colours: attributes.read("COLOR_0", |colour: [f64; 4]| colour.map(|c| narrow(c).clamp(0.0, 1.0)))?,
        ..RenderMesh::default()
    };
    let count = piece.positions.len();
    let lengths =
        [piece.normals.len(), piece.tangents.len(), piece.uvs.len(), piece.second_uvs.len(), piece.colours.len()];
    if lengths.iter().any(|&length| length != 0 && length != count) {
        return Err(invalid("a primitive's attributes differ in length"));
    }
    piece.triangles = match (&attributes.draco, primitive.indices) {
        (Some(draco), _) => draco.triangles(),
        (None, Some(indices)) => {
            assemble(drawn.mode, &data.read(indices)?.iter().map(|&[i]| i as u32).collect::<Vec<_>>())
        }
        (None, None) => assemble(drawn.mode, &(0..count as u32).collect::<Vec<_>>()),
    };
    if let Some(vertex) = piece.triangles.iter().flatten().find(|&&vertex| vertex as usize >= count) {
        return Err(invalid(format!("a triangle names vertex {vertex}, but its primitive has {count}")));
    }
    pose::morph(data, primitive, placement.weights, &mut piece)?;
    if let Some(joints) = &placement.joints {
        let read = |name: &str, set: usize| attributes.read(&format!("{name}_{set}"), |numbers: [f64; 4]| numbers);
        let sets = (0..).take_while(|set| primitive.attributes.contains_key(&format!("JOINTS_{set}")));
        let influences =
            sets.map(|set| Ok([read("JOINTS", set)?, read("WEIGHTS", set)?])).collect::<Result<Vec<_>>>()?;
        pose::skin(joints, &influences, &mut piece)?;
    }
    Ok(piece)
}

fn assemble(mode: usize, indices: &[u32]) -> Vec<[u32; 3]> {
    match mode {
        STRIP => polygon::strip(indices).collect(),
        FAN => indices.windows(2).skip(1).map(|rim| [rim[0], rim[1], indices[0]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    }
}

/// Appends a transformed copy of `piece` to `mesh`.
pub fn place(piece: &RenderMesh, placement: &Placement, mesh: &mut RenderMesh) -> Result<()> {
    let (first, total) = (mesh.positions.len(), mesh.positions.len() + piece.positions.len());
    limits::VERTICES.check(total)?;
    let carrier = Carrier::new(&placement.world);
    mesh.positions.extend(piece.positions.iter().map(|&position| carrier.position(position)));
    append(&mut mesh.normals, piece.normals.iter().map(|&normal| carrier.normal(normal)), total, [0.0; 3]);
    append(&mut mesh.tangents, piece.tangents.iter().map(|&tangent| carrier.tangent(tangent)), total, NO_TANGENT);
    append(&mut mesh.second_uvs, piece.second_uvs.iter().copied(), total, [0.0; 2]);
    append(&mut mesh.uvs, piece.uvs.iter().copied(), total, [0.0; 2]);
    append(&mut mesh.colours, piece.colours.iter().copied(), total, [1.0; 4]);
    let wind = |&[a, b, c]: &[u32; 3]| if carrier.mirrors { [a, c, b] } else { [a, b, c] }.map(|v| v + first as u32);
    mesh.triangles.extend(piece.triangles.iter().map(wind));
    mesh.triangle_nodes.resize(limits::TRIANGLES.check(mesh.triangles.len())?, placement.node);
    mesh.triangle_looks.extend(&piece.triangle_looks);
    Ok(())
}

/// Extends an attribute to `total` vertices. It stays empty until some primitive has it.
fn append<T: Copy>(all: &mut Vec<T>, new: impl ExactSizeIterator<Item = T>, total: usize, filler: T) {
    if new.len() > 0 || !all.is_empty() {
        all.resize(total - new.len(), filler);
        all.extend(new);
    }
}
