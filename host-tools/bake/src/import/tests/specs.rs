//! Corners of each format's specification, where a plain reading gives another model without a word.

use super::gltf::File;
use super::*;
use crate::model::Section;
use serde_json::{Value, json};

fn said(name: &str, bytes: impl AsRef<[u8]>) -> (Source, Log) {
    let log = Log::default();
    (try_load(name, bytes, &log).unwrap(), log)
}

fn textured(material: Value) -> (Source, Value, Log) {
    let mut file = File::new();
    let [first, second] = [[0.25, 0.5], [0.125, 0.75]].map(|uv| file.floats(&[uv; 4]));
    *file.primitive() =
        json!({ "attributes": { "POSITION": 0, "TEXCOORD_0": first, "TEXCOORD_1": second }, "material": 0 });
    file.0["materials"] = json!([material]);
    let (source, log) = said("a.gltf", file.0.to_string());
    let material = serde_json::from_str(&source.scene.looks[0].json).unwrap();
    (source, material, log)
}

fn moved(transform: Value) -> Value {
    json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } })
}

#[test]
fn a_texture_transform_scales_then_turns_then_shifts() {
    let transform = json!({ "scale": [2, 4], "rotation": std::f64::consts::FRAC_PI_2, "offset": [0.5, 1] });
    let colour = json!({ "baseColorTexture": moved(transform.clone()) });
    let (source, material, _) = textured(json!({ "pbrMetallicRoughness": colour, "normalTexture": moved(transform) }));
    assert_eq!((source.mesh.uvs[0], source.mesh.second_uvs.len()), ([2.5, 0.5], 0));
    assert_eq!(
        material,
        json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } }, "normalTexture": { "index": 0 } })
    );
}

#[test]
fn another_texture_keeps_what_is_left_of_its_transform_or_takes_the_second_set() {
    let (source, material, log) = textured(json!({
        "normalTexture": moved(json!({ "scale": [2, 2] })),
        "emissiveTexture": moved(json!({ "scale": [8, 6], "offset": [1, 0] })),
        "occlusionTexture": { "index": 0, "texCoord": 1 },
        "extensions": { "KHR_materials_clearcoat": { "clearcoatTexture": { "index": 0, "texCoord": 2 } } },
    }));
    assert_eq!([source.mesh.uvs[0], source.mesh.second_uvs[0]], [[0.5, 1.0], [0.125, 0.75]]);
    let left = &material["emissiveTexture"]["extensions"]["KHR_texture_transform"];
    assert_eq!([&left["scale"], &left["offset"]], [&json!([4.0, 3.0]), &json!([1.0, 0.0])]);
    assert_eq!(material["occlusionTexture"], json!({ "index": 0, "texCoord": 1 }));
    log.expect(&["`clearcoatTexture`", "two sets"]);
}

#[test]
fn each_vertex_follows_its_own_joints_and_not_its_node() {
    let mut file = File::new();
    let joints = file.floats(&[[0.0, 1.0, 0.0, 0.0]; 4]);
    let weights =
        file.floats(&[[1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]]);
    file.primitive()["attributes"] = json!({ "POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights });
    file.0["skins"] = json!([{ "joints": [1, 2] }]);
    file.0["nodes"] = json!([{ "mesh": 0, "skin": 0, "scale": [9, 9, 9] }, {}, { "translation": [0, 2, 0] }]);
    file.0["scenes"][0]["nodes"] = json!([0, 1, 2]);
    assert_eq!(Vec::from_iter(file.load().mesh.positions.iter().map(|it| it.y)), [0.0, 0.0, 2.0, 3.0]);
}

#[test]
fn a_nodes_morph_weights_win_over_its_meshs() {
    let mut file = File::new();
    file.primitive()["targets"] = json!([{ "POSITION": file.floats(&[[0.0, 0.0, 2.0]; 4]) }]);
    file.0["meshes"][0]["weights"] = json!([0.5]);
    file.0["nodes"] = json!([{ "mesh": 0 }, { "mesh": 0, "weights": [2] }]);
    file.0["scenes"][0]["nodes"] = json!([0, 1]);
    assert_bounds(&file.load(), [[0.0, 0.0, 1.0], [1.0, 1.0, 4.0]]);
}

#[test]
fn a_missing_tangent_follows_the_uvs() {
    let mut file = File::new();
    let (given, uvs) =
        (file.floats(&[[1.0, 0.0, 0.0, 1.0]; 4]), file.floats(&[[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]));
    let primitive = |attributes| json!({ "attributes": attributes, "indices": 1 });
    file.0["meshes"][0]["primitives"] = json!([
        primitive(json!({ "POSITION": 0, "TANGENT": given })),
        primitive(json!({ "POSITION": 0, "TEXCOORD_0": uvs }))
    ]);
    // u grows along +y, and the picture's top, where v falls, lies along -x: the normal's cross product with the first.
    assert_eq!(file.load().mesh.tangents[4..], [[0.0, 1.0, 0.0, 1.0]; 4]);
}

const BAR: &str =
    "*NODE\n1, 0, 0, 0\n2, 1, 0, 0\n9, 0, 0, 50\n*ELEMENT, TYPE=B31\n1, 1, 2\n*ELSET, ELSET=A, GENERATE\n1, 1\n";

#[test]
fn a_deck_may_shorten_its_words() {
    let full = "*BEAM SECTION, ELSET=A, MATERIAL=M, SECTION=PIPE\n0.1, 0.01\n*MATERIAL, NAME=M\n*ELASTIC, TYPE=ISOTROPIC\n7e10, 0.3\n\
                *DENSITY\n2700\n*PLASTIC\n1e8\n";
    let short =
        "*BEAM SEC, ELS=A, MAT=M, SEC=PI\n0.1, 0.01\n*MAT, NA=M\n*ELAS, TY=ISOTR\n7e10, 0.3\n*DENS\n2700\n*PLAS\n1e8\n";
    let shortened = load("a.inp", BAR.replace("GENERATE", "GEN").replace("ELEMENT", "ELEM") + short);
    assert_same(&shortened, &load("a.inp", format!("{BAR}{full}")));
    assert_bounds(&shortened, [[0.0; 3], [1.0, 0.0, 0.0]]);
    let error = try_load("a.inp", format!("{BAR}*BEAM, ELSET=A\n"), &crate::Quiet).unwrap_err();
    assert!(error.cause().contains("BEAMGENERALSECTION, BEAMSECTION"), "{error}");
}

#[test]
fn a_blank_data_line_stands_for_its_defaults() {
    let element = |text: &str| load("a.inp", format!("{BAR}{text}")).finite_elements.unwrap().elements.remove(0);
    let general = element("*BEAM GENERAL SECTION, ELSET=A, SECTION=RECT\n0.1, 0.2\n\n7e10, 2.7e10\n");
    assert_near(general.material.youngs_modulus, 7e10);
    let points = element("*BEAM SECTION, ELSET=A, MATERIAL=M, SECTION=RECT\n0.1, 0.2\n\n5, 5\n*MATERIAL, NAME=M\n");
    assert!(matches!(points.section, Section::Beam(beam) if beam.first_axis == -Point::z()));
    let turned = format!("*PART, NAME=P\n{BAR}*END PART\n*INSTANCE, PART=P\n\n0, 0, 0, 0, 0, 1, 90\n*END INSTANCE\n");
    assert_bounds(&load("a.inp", turned), [[0.0; 3], [0.0, 1.0, 0.0]]);
}

#[test]
fn a_decks_warnings_count_each_element_once_and_name_the_radius() {
    let nodes = "*NODE\n1, 0, 0\n2, 1, 0\n3, 0, 1\n4, 0.5, 0\n5, 0.5, 0.5\n6, 0, 0.5\n";
    said("a.inp", format!("{nodes}*ELEMENT, TYPE=CPS6\n1, 1, 2, 3, 4, 5, 6\n"))
        .1
        .expect(&["1 CPS6 elements are split"]);
    let rod = "*BEAM SECTION, ELSET=A, MATERIAL=M, SECTION=CIRC\n0.1\n*MATERIAL, NAME=M\n";
    said("a.inp", format!("{BAR}{rod}")).1.expect(&["radius", "CalculiX reads a diameter"]);
}

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.25 0.25\n";

#[test]
fn faces_belong_to_each_group_on_a_line() {
    let scene = load("a.obj", format!("{TRIANGLE}g car body\nf 1 2 3\ng car door\nf 1 3 2\n")).scene;
    let members = |glob| Vec::from_iter((0..2).filter(|&node| scene.matches(node, glob)));
    assert_eq!(["car", "door", "car door"].map(members), [vec![0, 1], vec![1], vec![1]]);
}

#[test]
fn a_textures_options_end_where_their_numbers_do() {
    let folder = tempfile::tempdir().unwrap();
    let obj = format!("mtllib a.mtl\n{TRIANGLE}usemtl a\nf 1/1 2/1 3/1\n");
    let mtl = "newmtl a\nmap_Kd -clamp on -o 0.25 0 -s 2 3 1 2 red.png\n";
    for (name, bytes) in [("a.obj", obj.into_bytes()), ("a.mtl", mtl.into()), ("2 red.png", binary::png())] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let source = read(&folder.path().join("a.obj"), &crate::Quiet).unwrap();
    assert_eq!((source.scene.images.len(), source.mesh.uvs[0]), (1, [0.75, 0.25]));
}

#[test]
fn each_face_of_a_ply_has_its_own_texture() {
    let text = "ply\nformat ascii 1.0\ncomment TextureFile a.png\ncomment TextureFile b.png\nelement vertex 3\nproperty float x\n\
                property float y\nproperty float z\nelement face 3\nproperty list uchar int vertex_indices\nproperty int texnumber\n\
                end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2 1\n3 0 1 2 0\n3 0 1 2 -1\n";
    let (source, log) = said("a.ply", text);
    assert_eq!((source.mesh.triangle_looks, source.scene.looks.len()), (vec![1, 0, 2], 3));
    log.expect(&["a.png", "b.png"]);
}

#[test]
fn parametric_nodes_have_as_many_parameters_as_their_entity() {
    let text = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$ParametricNodes\n3\n1 0 0 0 0 1\n2 1 0 0 1 1 0.5\n3 0 2 0 2 1 0.5 0.5\n\
                $EndParametricNodes\n$Elements\n1\n1 2 2 0 1 1 2 3\n$EndElements\n";
    assert_bounds(&load("a.msh", text), [[0.0; 3], [1.0, 2.0, 0.0]]);
}

#[test]
fn what_cannot_be_read_rightly_is_named() {
    let whole = fixture("corner.stl");
    assert!(said("a.stl", &whole).1.0.into_inner().unwrap().is_empty());
    said("a.stl", &whole[..whole.rfind("endsolid").unwrap()]).1.expect(&["cut short"]);
    said("a.obj", [b"o T\xfcr\n", TRIANGLE.as_bytes(), b"f 1 2 3\n"].concat()).1.expect(&["not UTF-8"]);
    let error = try_load("a.obj", format!("v\u{a0}5 5 5\n{TRIANGLE}f 1 2 3\n"), &crate::Quiet).unwrap_err();
    assert!(error.cause().contains("plain space"), "{error}");
    for (text, named) in [("mesh =\u{a0}'a.obj'", "U+00A0"), ("mesh = “a.obj”", "curly quote"), ("mass = −1", "dash")]
    {
        let error = crate::document::Document::parse(Path::new("a.toml"), text).unwrap_err();
        assert!(error.cause().contains(named), "{error}");
    }
}
