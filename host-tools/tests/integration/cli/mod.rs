//! The `crumple` binary, end to end.

mod exports;
mod pulses;
mod refusals;
mod scenes;
mod validity;
mod view;

use serde_json::Value;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

/// A cube of half a metre, whose lid is an object of its own.
const CUBE: &str = "v 0 0 0\nv .5 0 0\nv .5 .5 0\nv 0 .5 0\nv 0 0 .5\nv .5 0 .5\nv .5 .5 .5\nv 0 .5 .5\n\
    o box\nf 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 1 5 8 4\no lid\nf 4 8 7 3\n";
const HIT: &str = "[[step]]\nhit = { at = [0.5, 0.25, 0.25], mass = 5, speed = 8, radius = 0.08 }\n";

/// A folder in which `cube.obj` has been baked into `cube.crumple`.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new(flags: &[&str]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("cube.obj", CUBE);
        desk.call(&[&["bake", "cube.obj", "--nodes", "150"], flags].concat());
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_crumple"));
        command.args(arguments).current_dir(&self.0);
        command
    }

    fn call(&self, arguments: &[&str]) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.call(&[arguments, &["--json"]].concat())).unwrap()
    }

    /// Plays a scene on the cube, and returns its steps.
    fn play(&self, scene: &str, flags: &[&str]) -> Vec<Value> {
        self.write("scene.toml", scene);
        self.json(&[&["run", "cube.crumple", "scene.toml"], flags].concat())["steps"].as_array().unwrap().clone()
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn inspect_accounts_for_every_byte() {
    let desk = Desk::new(&["--size", "2", "--mass", "400 kg"]);
    let facts = desk.json(&["inspect", "cube.crumple"]);
    assert_eq!(facts["solver"], "cage");
    assert_eq!(facts["parts"], serde_json::json!(["box", "lid"]));
    assert_eq!(facts["source"], serde_json::json!({ "triangles": 12, "bounds": [[0.0, 0.0, 0.0], [2.0, 2.0, 2.0]] }));
    assert!((number(&facts["mass"]) - 400.0).abs() < 0.01);
    let sections: f64 = facts["bytes"]["sections"].as_object().unwrap().values().map(number).sum();
    assert_eq!([sections, number(&facts["bytes"]["blob"])], [desk.read("cube.crumple").len() as f64; 2]);
    assert!(desk.call(&["inspect", "cube.crumple"]).contains("box, lid"));
}

#[test]
fn completions_know_the_asset_files_keys_and_survive_a_closed_pipe() {
    let desk = Desk::new(&[]);
    assert!(desk.call(&["completions", "bash"]).contains("--max-dent"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = desk.command(&["completions", "zsh"]);
    assert!(command.stdout(writer).stderr(Stdio::null()).status().unwrap().success());
}

#[test]
fn a_demo_writes_an_animation_and_what_it_takes_to_replay_it() {
    let desk = Desk(tempfile::tempdir().unwrap());
    desk.call(&["demo", "drum", "-o", "new/folder"]);
    assert!(desk.read("new/folder/drum.gif").starts_with(b"GIF89a"));
    assert_eq!(gltf::Gltf::from_slice(&desk.read("new/folder/drum.glb")).unwrap().animations().len(), 1);
    let step = &desk.json(&["run", "new/folder/drum.crumple", "new/folder/drum.toml"])["steps"][0];
    assert!(number(&step["dent"]) > 0.15, "{step}");
}

#[test]
fn the_demo_car_folds_bursts_a_door_and_loses_its_windscreen() {
    let (demo, quiet) = (crumple::Demo::ALL[0], &crumple::Quiet);
    let outcome =
        crumple::Scene::parse(demo.name, demo.scene_file).unwrap().play(&demo.bake(quiet).unwrap(), quiet).unwrap();
    let step = &outcome.steps[0];
    assert!(step.dent > 0.3, "{outcome}");
    assert!(step.open.contains(&"door-left".to_owned()), "{outcome}");
    assert!(step.detached.contains(&"windscreen".to_owned()), "{outcome}");
}
