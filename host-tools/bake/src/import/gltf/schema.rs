//! The parts of glTF 2.0 and its extensions that hold geometry. Materials stay JSON, to be exported as they came.

use super::error::invalid;
use crate::Result;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

/// An index, a count or an offset, which the specification lets a file write as `3`, `3.0` or `0.3e1`.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> std::result::Result<Self, String> {
        // The bound keeps sums of a few of these, and products with a stride, from overflowing.
        let is_whole = number.fract() == 0.0 && (0.0..1e12).contains(&number);
        if is_whole { Ok(Self(number as usize)) } else { Err(format!("{number} is not an index or a count")) }
    }
}

impl Whole {
    /// The item of `items` that this index names.
    pub fn of<'a, T>(self, items: &'a [T], what: &str) -> Result<&'a T> {
        items
            .get(self.0)
            .ok_or_else(|| invalid(format!("{what} {} is named, but the file has {}", self.0, items.len())))
    }
}

/// Declares structs whose every field may be left out.
macro_rules! objects {
    ($($name:ident { $($(#[$rule:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Debug, Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$rule])* pub $field: $type),* }
    )*};
}

pub type Attributes = BTreeMap<String, Whole>;

objects! {
    Root {
        extensions_required: Vec<String>,
        scene: Whole,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Resource>,
        images: Vec<Resource>,
        materials: Vec<Value>,
        textures: Vec<Value>,
        samplers: Vec<Value>,
    }
    Scene { nodes: Vec<Whole> }
    Node {
        name: Option<String>,
        children: Vec<Whole>,
        mesh: Option<Whole>,
        skin: Option<Whole>,
        weights: Option<Vec<f64>>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        extensions: Extensions,
    }
    Mesh { primitives: Vec<Primitive>, weights: Vec<f64> }
    Primitive {
        attributes: Attributes,
        indices: Option<Whole>,
        material: Option<Whole>,
        mode: Option<Whole>,
        targets: Vec<Attributes>,
        extensions: Extensions,
    }
    Skin { joints: Vec<Whole>, inverse_bind_matrices: Option<Whole> }
    Accessor {
        buffer_view: Option<Whole>,
        byte_offset: Whole,
        component_type: Whole,
        normalized: bool,
        count: Whole,
        r#type: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: Whole, indices: SparseArray, values: SparseArray }
    SparseArray { buffer_view: Whole, byte_offset: Whole, component_type: Whole }
    View { buffer: Whole, byte_offset: Whole, byte_length: Whole, byte_stride: Whole, extensions: Extensions }
    Resource { uri: Option<String>, buffer_view: Option<Whole> }
    Extensions {
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Option<Instancing>,
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Draco>,
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<Box<Meshopt>>,
    }
    Instancing { attributes: Attributes }
    Draco { buffer_view: Whole, attributes: Attributes }
    Meshopt {
        buffer: Whole,
        byte_offset: Whole,
        byte_length: Whole,
        byte_stride: Whole,
        count: Whole,
        mode: String,
        filter: Option<String>,
    }
}
