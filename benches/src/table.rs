//! What a benchmark gives back, and how that is printed.

use crate::Result;
use serde_json::{Value, json};
use std::fmt;
use std::time::Duration;

pub struct Benchmark {
    pub name: &'static str,
    kind: Kind,
}

enum Kind {
    /// `target` is the least ratio that the project aims at.
    Race {
        target: f64,
        run: fn() -> Result<Comparison>,
    },
    Report(fn(Size) -> Result<Rows>),
    /// A report of one JSON object.
    Facts(fn(Size) -> Result<Value>),
}

/// A report's table: JSON objects with the same keys.
pub type Rows = Vec<Value>;

/// How large a report's models are.
#[derive(Clone, Copy)]
pub enum Size {
    Full,
    Small,
}

impl Size {
    pub fn pick<T>(self, full: T, small: T) -> T {
        match self {
            Self::Full => full,
            Self::Small => small,
        }
    }
}

/// What the same work took on each side.
pub struct Comparison {
    ours: Duration,
    theirs: Duration,
    note: String,
}

impl Comparison {
    pub fn new([ours, theirs]: [Duration; 2]) -> Self {
        Self { ours, theirs, note: String::new() }
    }

    /// Adds what a reader needs to judge the ratio: sizes, settings, the accuracy reached.
    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    pub fn ratio(&self) -> f64 {
        self.theirs.div_duration_f64(self.ours)
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2?} against {:.2?}", self.ours, self.theirs)
    }
}

impl Benchmark {
    pub const fn new(name: &'static str, target: f64, run: fn() -> Result<Comparison>) -> Self {
        Self { name, kind: Kind::Race { target, run } }
    }

    pub const fn report(name: &'static str, run: fn(Size) -> Result<Rows>) -> Self {
        Self { name, kind: Kind::Report(run) }
    }

    pub const fn facts(name: &'static str, run: fn(Size) -> Result<Value>) -> Self {
        Self { name, kind: Kind::Facts(run) }
    }

    /// Runs it. Notes go to stderr.
    pub fn json(&self, size: Size) -> Result<Value> {
        match self.kind {
            Kind::Race { run, .. } => {
                let found = run()?;
                found.note.lines().for_each(|line| eprintln!("{}: {line}", self.name));
                let [ours, theirs] = [found.ours, found.theirs].map(|time| time.as_nanos() as f64 / 1e3);
                Ok(json!({"ours": ours, "theirs": theirs, "unit": "us", "ratio": found.ratio()}))
            }
            Kind::Report(run) => Ok(run(size)?.into()),
            Kind::Facts(run) => run(size),
        }
    }

    /// Runs it. A missed target is shown, but is no failure: timings depend on the machine.
    pub fn print(&self, size: Size) -> Result<()> {
        let name = self.name;
        match self.kind {
            Kind::Race { target, run } => {
                let found = run()?;
                let Comparison { ours, theirs, note } = &found;
                let verdict = if found.ratio() < target { "  missed" } else { "" };
                println!("{name:<22}{ours:>11.2?}{theirs:>11.2?}{:>10.2}{target:>9}{verdict}", found.ratio());
                note.lines().for_each(|line| println!("    {line}"));
            }
            Kind::Report(run) => {
                println!("{name}");
                print_rows(&run(size)?);
            }
            Kind::Facts(run) => println!("{name} {:#}", run(size)?),
        }
        Ok(())
    }
}

/// The names of the columns, unless only reports follow.
pub fn print_heading(benchmarks: &[&Benchmark]) {
    if benchmarks.iter().any(|benchmark| matches!(benchmark.kind, Kind::Race { .. })) {
        println!("{:<22}{:>11}{:>11}{:>10}{:>9}", "name", "ours", "theirs", "ratio", "target");
    }
}

fn print_rows(rows: &[Value]) {
    let text = |cell: &Value| match cell {
        Value::String(text) => text.clone(),
        _ => cell.as_f64().filter(|_| cell.is_f64()).map_or_else(|| cell.to_string(), |x| format!("{x:.3}")),
    };
    let print = |cells: Vec<String>| println!("{}", cells.iter().map(|cell| format!("{cell:>16}")).collect::<String>());
    for (index, row) in rows.iter().filter_map(Value::as_object).enumerate() {
        if index == 0 {
            print(row.keys().cloned().collect());
        }
        print(row.values().map(text).collect());
    }
}
