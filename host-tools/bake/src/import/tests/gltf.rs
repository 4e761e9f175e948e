//! Each form of glTF, as a variation on one square.

use super::*;
use base64::Engine;
use bytemuck::cast_slice;
use serde_json::{Value, json};

const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
const INDICES: [u32; 6] = [0, 1, 2, 2, 1, 3];

/// The square fixture, being edited.
pub struct File(pub Value);

impl File {
    pub fn new() -> Self {
        Self(serde_json::from_str(&fixture("square.gltf")).unwrap())
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.0[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn buffer(&mut self, bytes: &[u8]) -> usize {
        let uri = format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes));
        self.push("buffers", json!({ "byteLength": bytes.len(), "uri": uri }))
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let buffer = self.buffer(bytes);
        self.push("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }))
    }

    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let (view, kind) = (self.view(cast_slice(items)), if N == 16 { "MAT4".into() } else { format!("VEC{N}") });
        self.push("accessors", json!({ "bufferView": view, "componentType": 5126, "count": items.len(), "type": kind }))
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    pub fn load(&self) -> Source {
        load("a.gltf", self.0.to_string())
    }
}

pub fn edited(edit: impl FnOnce(&mut File)) -> Vec<u8> {
    let mut file = File::new();
    edit(&mut file);
    file.0.to_string().into()
}

/// Files that all hold the unit square, facing +z.
pub fn forms() -> Vec<Vec<u8>> {
    let edits = [strip, fan, unindexed, interleaved_and_quantised, sparse, meshopt, draco, skinned, instanced];
    edits.into_iter().map(edited).chain([glb()]).collect()
}

fn strip(file: &mut File) {
    *file.primitive() = json!({ "attributes": { "POSITION": 0.0 }, "mode": 5 });
}

fn fan(file: &mut File) {
    *file.primitive() =
        json!({ "attributes": { "POSITION": file.floats(&[0, 1, 3, 2].map(|k| SQUARE[k])) }, "mode": 6 });
}

fn unindexed(file: &mut File) {
    *file.primitive() = json!({ "attributes": { "POSITION": file.floats(&INDICES.map(|k| SQUARE[k as usize])) } });
    file.0["scenes"] = json!([]);
}

fn interleaved_and_quantised(file: &mut File) {
    let view = file.view(cast_slice(&SQUARE.map(|[x, y, _]| [7, x as i16 * -32_767, (y * -32_768.0) as i16, 0])));
    file.0["bufferViews"][view]["byteStride"] = json!(8);
    file.0["accessors"][0] = json!({ "bufferView": view, "byteOffset": 2, "componentType": 5122, "normalized": true, "count": 4, "type": "VEC3" });
    file.0["nodes"][0]["rotation"] = json!([0, 0, 1, 0]);
}

fn sparse(file: &mut File) {
    let (indices, values) = (file.view(&[1, 2, 3]), file.view(cast_slice(&SQUARE[1..])));
    let sparse = json!({ "count": 3, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    file.0["accessors"][0] = json!({ "componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse });
}

pub fn meshopt(file: &mut File) {
    // The exponential filter's form: a mantissa of 2 and an exponent of -1 make 1.
    let filtered = SQUARE.map(|point| point.map(|x| 0xff00_0000 | (2 * x as u32)));
    let views = [
        (::meshopt::encode_vertex_buffer(&filtered), 4, 12, "ATTRIBUTES", "EXPONENTIAL"),
        (::meshopt::encode_index_buffer(&INDICES, 4), 6, 2, "TRIANGLES", "NONE"),
    ];
    let fallback = file.push("buffers", json!({ "byteLength": 48 }));
    for (view, (bytes, count, stride, mode, filter)) in views.into_iter().enumerate() {
        let bytes = bytes.unwrap();
        let packed = json!({
            "buffer": file.buffer(&bytes), "byteLength": bytes.len(), "count": count, "byteStride": stride,
            "mode": mode, "filter": filter,
        });
        file.0["bufferViews"][view] = json!({ "buffer": fallback, "byteLength": count * stride, "extensions": { "EXT_meshopt_compression": packed } });
    }
}

pub fn draco(file: &mut File) {
    use draco_core::*;
    let (mut mesh, mut positions) = (Mesh::new(), PointAttribute::new());
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 4);
    positions.buffer_mut().write(0, cast_slice(&SQUARE));
    mesh.set_num_points(4);
    mesh.add_attribute(positions);
    INDICES.as_chunks().0.iter().for_each(|face| mesh.add_face(face.map(PointIndex)));
    let (mut encoder, mut bytes) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut bytes).unwrap();
    let packed = json!({ "bufferView": file.view(bytes.data()), "attributes": { "POSITION": 0 } });
    file.primitive()["extensions"] = json!({ "KHR_draco_mesh_compression": packed });
    [0, 1].into_iter().for_each(|accessor| file.0["accessors"][accessor]["bufferView"] = Value::Null);
}

fn skinned(file: &mut File) {
    let inverse = nalgebra::Matrix4::new_translation(&[0.0, -5.0, 0.0f32].into());
    let matrices = file.floats::<16>(&[inverse.as_slice().try_into().unwrap()]);
    file.0["skins"] = json!([{ "joints": [1], "inverseBindMatrices": matrices }]);
    file.0["nodes"] = json!([{ "mesh": 0, "skin": 0, "scale": [100, 100, 100] }, { "translation": [0, 5, 0] }]);
    file.0["scenes"][0]["nodes"] = json!([0, 1]);
}

fn instanced(file: &mut File) {
    let (places, sizes) = (file.floats(&[[0.0; 3], [0.5, 0.0, 0.0]]), file.floats(&[[0.5, 1.0, 1.0]; 2]));
    let attributes = json!({ "TRANSLATION": places, "SCALE": sizes });
    file.0["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
}

fn buffer() -> Vec<u8> {
    [cast_slice(&SQUARE), cast_slice::<u16, u8>(&INDICES.map(|index| index as u16))].concat()
}

fn glb() -> Vec<u8> {
    let mut json = edited(|file| file.0["buffers"][0] = json!({ "byteLength": 60 }));
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(88 + json.len()), word(json.len()), *b"JSON"].concat();
    [header, json, [word(60), *b"BIN\0"].concat(), buffer()].concat()
}

#[test]
fn every_form_holds_the_square() {
    for bytes in forms() {
        let source = load("a.gltf", &bytes);
        assert_bounds(&source, [[0.0; 3], [1.0, 1.0, 0.0]]);
        assert_near(areas(&source.mesh).map(|area| area.z).sum(), 1.0);
    }
}

#[test]
fn a_mirrored_instance_keeps_its_front_and_its_shading() {
    let mut file = File::new();
    let (normals, tangents) = (file.floats(&[[0.6, 0.0, 0.8]; 4]), file.floats(&[[1.0, 0.0, 0.0, 1.0]; 4]));
    file.primitive()["attributes"] = json!({ "POSITION": 0, "NORMAL": normals, "TANGENT": tangents });
    file.0["nodes"] = json!([{ "name": "car", "mesh": 0, "children": [1], "translation": [0, 0, 2] }, { "mesh": 0, "scale": [-0.75, 1, 1] }]);
    let source = file.load();
    assert_bounds(&source, [[-0.75, 0.0, 2.0], [1.0, 1.0, 2.0]]);
    assert!(areas(&source.mesh).all(|area| area.z > 0.0));
    assert_near(source.mesh.normals[4][0].into(), -0.5f64.sqrt());
    assert_eq!(source.mesh.tangents[4], [-1.0, 0.0, 0.0, -1.0]);
    assert_eq!((source.scene.name(1), source.mesh.triangle_nodes), ("car", vec![0, 0, 1, 1]));
}

#[test]
fn primitives_with_different_attributes_line_up() {
    let mut file = File::new();
    let (colours, uvs, plain) = (file.floats(&[[0.5; 3]; 4]), file.floats(&[[0.25; 2]; 4]), file.primitive().clone());
    let painted = json!({ "attributes": { "POSITION": 0, "COLOR_0": colours, "TEXCOORD_1": uvs }, "material": 0 });
    file.0["meshes"][0]["primitives"] = json!([plain, painted, { "attributes": { "POSITION": 0 }, "mode": 1 }, plain]);
    file.0["materials"] = json!([{
        "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "texCoord": 1 } },
        "occlusionTexture": { "index": 0 },
    }]);
    let Source { mesh, scene, .. } = file.load();
    assert_eq!(mesh.colours, [&[[1.0; 4]; 4][..], &[[0.5, 0.5, 0.5, 1.0]; 3], &[[1.0; 4]; 4]].concat());
    assert_eq!((mesh.uvs.len(), mesh.uvs[4], mesh.triangle_looks), (11, [0.25; 2], vec![1, 1, 0, 1, 1]));
    assert_eq!(
        scene.looks[0].json,
        r#"{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}},"occlusionTexture":{"index":0,"texCoord":1}}"#
    );
}

#[test]
fn linked_files_may_have_any_name_and_only_images_are_embedded() {
    let (folder, log) = (tempfile::tempdir().unwrap(), Log::default());
    let text = edited(|file| {
        file.0["buffers"][0]["uri"] = json!("f%C3%BBt%20❤.bin");
        file.0["images"] = json!([{ "uri": "100%25.png" }, { "uri": "lost.png" }, { "uri": "a.gltf" }]);
    });
    for (name, bytes) in [("a.gltf", text), ("fût ❤.bin", buffer()), ("100%25.png", binary::png())] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let source = read(&folder.path().join("a.gltf"), &log).unwrap();
    log.expect(&["read fût ❤.bin", "left out: `lost.png`", "`a.gltf` is not an image"]);
    assert_eq!(Vec::from_iter(source.scene.images.iter().map(|image| image.bytes.is_empty())), [false, true, true]);
}
