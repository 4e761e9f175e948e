//! Runs `benches/soft-body`, in a build of its own: for this very processor, with eight lanes and link-time
//! optimisation. crumple itself stays as it ships.

use crate::Result;
use crumple_soft_body::{Frame, Trial};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Peer {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Peer {
    /// Cargo builds it first, if it must.
    pub fn start() -> Result<Self> {
        let mut child = Command::new(env!("CARGO"))
            .args(["run", "--quiet", "--locked", "--profile", "peer", "--features", "fem,simd8", "--manifest-path"])
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/soft-body/Cargo.toml"))
            .env("RUSTFLAGS", "-Ctarget-cpu=native")
            .env("CARGO_INCREMENTAL", "0")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let replies = BufReader::new(child.stdout.take().ok_or("the peer has no output")?);
        Ok(Self { child, replies })
    }

    pub fn play(&mut self, trial: &Trial) -> Result<Vec<Frame>> {
        let requests = self.child.stdin.as_mut().ok_or("the peer has no input")?;
        requests.write_all((serde_json::to_string(trial)? + "\n").as_bytes())?;
        let mut reply = String::new();
        if self.replies.read_line(&mut reply)? == 0 {
            return Err("benches/soft-body has stopped: see its message above".into());
        }
        Ok(serde_json::from_str(&reply)?)
    }
}

impl Drop for Peer {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}
