//! Walks the node tree, and finds where each mesh is drawn.

use super::data::Data;
use super::error::invalid;
use super::schema::{Attributes, Mesh, Node, Root, Skin, Whole};
use crate::Result;
use crate::import::limits;
use crate::source::SceneNode;
use nalgebra::{Matrix4, Quaternion, UnitQuaternion, Vector3};
use std::rc::Rc;

type Transform = Matrix4<f64>;

/// One appearance of a mesh.
pub struct Placement<'a> {
    pub mesh: usize,
    /// Among the flattened nodes.
    pub node: u32,
    pub world: Transform,
    /// Of its morph targets.
    pub weights: &'a [f64],
    /// If it is skinned, each joint's transform times its inverse bind matrix. They take the place of `world`.
    pub joints: Option<Rc<[Transform]>>,
}

/// The scene's nodes with parents first, and the meshes that they draw.
pub fn flatten<'a>(data: &Data<'a>) -> Result<(Vec<SceneNode>, Vec<Placement<'a>>)> {
    let root = data.root;
    let (mut nodes, mut placements, mut skinned) = (Vec::new(), Vec::new(), Vec::new());
    let mut add = |name: &str, parent, local: Transform| {
        nodes.push(SceneNode { name: name.to_owned(), parent, transform: local.into(), groups: Vec::new() });
        limits::SCENE_NODES.check(nodes.len()).map(|count| count as u32 - 1)
    };
    let mut worlds = vec![None; root.nodes.len()];
    let mut stack: Vec<_> =
        roots(root)?.into_iter().rev().map(|index| (index, None, Transform::identity(), 1)).collect();
    while let Some((index, parent, above, depth)) = stack.pop() {
        let node = index.of(&root.nodes, "node")?;
        let local = local(node);
        let world = above * local;
        if worlds[index.0].replace(world).is_some() && !(node.children.is_empty() && parent.is_some()) {
            return Err(invalid(format!("node {} is its own descendant, or has two parents", index.0)));
        }
        limits::NESTING.check(depth)?;
        let id = add(node.name.as_deref().unwrap_or_default(), parent, local)?;
        stack.extend(node.children.iter().rev().map(|&child| (child, Some(id), world, depth + 1)));
        let Some(mesh) = node.mesh else { continue };
        let weights = node.weights.as_ref().unwrap_or(&mesh.of(&root.meshes, "mesh")?.weights);
        let place = |node, world| Placement { mesh: mesh.0, node, world, weights, joints: None };
        if let Some(instancing) = &node.extensions.instancing {
            for local in instances(data, &instancing.attributes)? {
                placements.push(place(add("", Some(id), local)?, world * local));
            }
        } else {
            skinned.extend(node.skin.map(|skin| (placements.len(), skin)));
            placements.push(place(id, world));
        }
    }
    if root.nodes.is_empty() {
        for (mesh, Mesh { weights, .. }) in root.meshes.iter().enumerate() {
            let world = Transform::identity();
            placements.push(Placement { mesh, node: add("", None, world)?, world, weights, joints: None });
        }
    }
    let poses = root.skins.iter().map(|skin| joints(data, skin, &worlds)).collect::<Result<Vec<_>>>()?;
    for (placement, skin) in skinned {
        // The specification has a viewer ignore a skinned node's own transform.
        if let Some(joints) = Some(skin.of(&poses, "skin")?).filter(|joints| !joints.is_empty()) {
            (placements[placement].world, placements[placement].joints) = (Transform::identity(), Some(joints.clone()));
        }
    }
    Ok((nodes, placements))
}

/// The default scene's nodes; in a file with no scene, every node that has no parent.
fn roots(root: &Root) -> Result<Vec<Whole>> {
    if !root.scenes.is_empty() {
        return Ok(root.scene.of(&root.scenes, "scene")?.nodes.clone());
    }
    let children: std::collections::HashSet<usize> =
        root.nodes.iter().flat_map(|node| &node.children).map(|it| it.0).collect();
    Ok((0..root.nodes.len()).filter(|node| !children.contains(node)).map(Whole).collect())
}

fn local(node: &Node) -> Transform {
    match &node.matrix {
        Some(matrix) => Transform::from_column_slice(matrix),
        None => compose(node.translation, node.rotation.unwrap_or_default(), node.scale.unwrap_or([1.0; 3])),
    }
}

/// A zero `rotation` is none.
fn compose(translation: [f64; 3], rotation: [f64; 4], scale: [f64; 3]) -> Transform {
    let rotation = UnitQuaternion::try_new(Quaternion::from(rotation), 1e-12).unwrap_or_default();
    rotation
        .to_homogeneous()
        .prepend_nonuniform_scaling(&Vector3::from(scale))
        .append_translation(&Vector3::from(translation))
}

/// `EXT_mesh_gpu_instancing`.
fn instances(data: &Data<'_>, attributes: &Attributes) -> Result<Vec<Transform>> {
    fn read<const N: usize>(data: &Data<'_>, accessor: Option<&Whole>) -> Result<Vec<[f64; N]>> {
        let Some(&accessor) = accessor else { return Ok(Vec::new()) };
        limits::SCENE_NODES.check(accessor.of(&data.root.accessors, "accessor")?.count.0)?;
        data.read(accessor)
    }
    let (translations, scales) = (read(data, attributes.get("TRANSLATION"))?, read(data, attributes.get("SCALE"))?);
    let rotations = read(data, attributes.get("ROTATION"))?;
    let instance = |k: usize| {
        let (translation, rotation) = (translations.get(k).copied(), rotations.get(k).copied());
        compose(translation.unwrap_or_default(), rotation.unwrap_or_default(), *scales.get(k).unwrap_or(&[1.0; 3]))
    };
    Ok((0..translations.len().max(rotations.len()).max(scales.len()).max(1)).map(instance).collect())
}

/// A joint that is not in the scene stands in its bind pose.
fn joints(data: &Data<'_>, skin: &Skin, worlds: &[Option<Transform>]) -> Result<Rc<[Transform]>> {
    let inverses =
        skin.inverse_bind_matrices.map(|accessor| data.read::<16>(accessor)).transpose()?.unwrap_or_default();
    let joint = |(index, joint): (usize, &Whole)| {
        let inverse = inverses.get(index).map_or(Transform::identity(), |it| Transform::from_column_slice(it));
        Ok(joint.of(worlds, "node")?.map_or(Transform::identity(), |world| world * inverse))
    };
    skin.joints.iter().enumerate().map(joint).collect()
}
