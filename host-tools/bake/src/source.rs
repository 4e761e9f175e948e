//! What an input file holds, whatever its format.

use crate::model::{Element, Point, bounds, union};
use serde::{Deserialize, Serialize};

/// An imported file, in its own frame after node transforms.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// Empty for a finite-element file: the bake then draws the model's own surface.
    pub mesh: RenderMesh,
    pub scene: Scene,
    pub finite_elements: Option<FiniteElements>,
}

/// Triangles as the artist exported them. No vertex is shared between nodes or looks.
#[derive(Clone, Debug, Default)]
pub struct RenderMesh {
    pub positions: Vec<Point>,
    /// One unit normal a vertex, computed where the file has none.
    pub normals: Vec<[f32; 3]>,
    /// One a vertex, or empty. So are `uvs` and `colours`.
    pub tangents: Vec<[f32; 4]>,
    /// With the origin at the top left, as in glTF.
    pub uvs: Vec<[f32; 2]>,
    /// For a material's other textures, such as baked occlusion. Only exports use them.
    pub second_uvs: Vec<[f32; 2]>,
    /// Linear RGBA.
    pub colours: Vec<[f32; 4]>,
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, its index into [`Scene::nodes`].
    pub triangle_nodes: Vec<u32>,
    /// For each triangle, its index into [`Scene::looks`].
    pub triangle_looks: Vec<u32>,
}

/// The source's hierarchy and appearance. A mesh has at least one node and one look.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scene {
    /// Parents come before their children.
    pub nodes: Vec<SceneNode>,
    pub looks: Vec<Look>,
    /// The glTF `textures` and `samplers` arrays as one JSON object, or empty.
    pub textures_json: String,
    /// In the order that those textures refer to them.
    pub images: Vec<Image>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SceneNode {
    /// Empty when the node has none.
    pub name: String,
    pub parent: Option<u32>,
    /// From the node's frame to its parent's, by columns. Positions already have it applied.
    pub transform: [[f64; 4]; 4],
    /// Further names that it answers to while it is baked: the groups of an OBJ's `g`, if that has several.
    #[serde(skip)]
    pub groups: Vec<String>,
}

impl SceneNode {
    pub fn is_named(&self, glob: &wildmatch::WildMatch) -> bool {
        glob.matches(&self.name) || self.groups.iter().any(|group| glob.matches(group))
    }
}

/// A render material.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Look {
    pub name: String,
    /// Linear RGBA.
    pub colour: [f32; 4],
    /// An index into [`Scene::images`].
    pub colour_image: Option<u32>,
    pub metallic: f32,
    pub roughness: f32,
    /// Blended or transmissive.
    pub see_through: bool,
    /// The whole glTF material as JSON, or empty when the fields above say it all.
    pub json: String,
}

/// An encoded image. `bytes` is empty when its file was missing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Image {
    pub mime_type: String,
    pub bytes: Vec<u8>,
}

/// The contents of an INP, MSH or VTK file.
#[derive(Clone, Debug, Default)]
pub struct FiniteElements {
    /// Every node in the file, used or not.
    pub nodes: Vec<Point>,
    /// The elements that we have, with steel and a default section where the file names none.
    /// Facets and lines that only mark the boundary of other elements are left out.
    pub elements: Vec<Element>,
    /// Every element in the file, those left out included.
    pub element_count: usize,
}

impl Scene {
    /// A node's name, or else its nearest named ancestor's.
    pub fn name(&self, node: u32) -> &str {
        self.lineage(node).map(|node| node.name.as_str()).find(|name| !name.is_empty()).unwrap_or("")
    }

    /// Whether a glob matches the node or one of its ancestors.
    pub fn matches(&self, node: u32, glob: &str) -> bool {
        let glob = wildmatch::WildMatch::new(glob);
        self.lineage(node).any(|node| node.is_named(&glob))
    }

    /// Takes a value for each node, and merges into it those of all under it.
    pub(crate) fn gather<T: Copy>(&self, mut values: Vec<T>, merge: impl Fn(T, T) -> T) -> Vec<T> {
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                values[parent as usize] = merge(values[parent as usize], values[index]);
            }
        }
        values
    }

    fn lineage(&self, node: u32) -> impl Iterator<Item = &SceneNode> {
        let get = |index: u32| self.nodes.get(index as usize);
        std::iter::successors(get(node), move |node| node.parent.and_then(get))
    }
}

impl Source {
    /// The box around the triangles' vertices, or around the finite elements.
    pub fn bounds(&self) -> [Point; 2] {
        match &self.finite_elements {
            Some(model) => {
                bounds(model.elements.iter().flat_map(|it| &it.nodes).map(|&node| model.nodes[node as usize]))
            }
            None => bounds(self.mesh.triangles.iter().flatten().map(|&v| self.mesh.positions[v as usize])),
        }
    }

    /// For each of the scene's nodes, the bounds of its own triangles.
    pub(crate) fn node_bounds(&self) -> Vec<[Point; 2]> {
        let (mesh, mut boxes) = (&self.mesh, vec![bounds([]); self.scene.nodes.len()]);
        for (triangle, &node) in mesh.triangles.iter().zip(&mesh.triangle_nodes) {
            let own = &mut boxes[node as usize];
            *own = union(*own, bounds(triangle.map(|vertex| mesh.positions[vertex as usize])));
        }
        boxes
    }

    /// Scales everything about the origin, sections included.
    pub fn scale(&mut self, factor: f64) {
        self.mesh.positions.iter_mut().for_each(|p| *p *= factor);
        for node in &mut self.scene.nodes {
            node.transform[3][..3].iter_mut().for_each(|x| *x *= factor);
        }
        if let Some(model) = &mut self.finite_elements {
            model.nodes.iter_mut().for_each(|p| *p *= factor);
            model.elements.iter_mut().for_each(|element| element.section.scale(factor));
        }
    }
}
