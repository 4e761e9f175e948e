//! Results go to stdout, and everything else to stderr.

use crumple::{Error, Report, Result, output};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use serde::Serialize;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The terminal, and the files that the command has read.
#[derive(Debug, Default)]
pub struct Console {
    /// Only on a terminal.
    bar: Mutex<Option<ProgressBar>>,
    inputs: Mutex<Vec<PathBuf>>,
    /// When a log was last told of progress, or else when that began.
    logged: Mutex<Option<Instant>>,
}

/// How often a log is told of progress.
const LOG_EVERY: Duration = Duration::from_secs(10);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Console {
    /// Writes a line to stderr. If that fails, there is nobody left to tell.
    pub fn say(&self, line: impl Display) {
        let write = || drop(writeln!(io::stderr(), "{line}"));
        lock(&self.bar).as_ref().map_or_else(write, |bar| bar.suspend(write));
    }

    /// Removes the progress bar.
    pub fn clear(&self) {
        if let Some(bar) = lock(&self.bar).take() {
            bar.finish_and_clear();
        }
    }

    /// Writes to stdout. A reader that has gone away, as `head` does, is no error.
    pub fn print(&self, text: impl Display) -> Result<()> {
        self.clear();
        let mut stdout = io::stdout().lock();
        match write!(stdout, "{text}").and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::new(format!("cannot write to stdout: {error}"), "check where it is redirected to"))
            }
            _ => Ok(()),
        }
    }

    /// Prints a result as one JSON object, or for people.
    pub fn show(&self, result: &(impl Serialize + Display), json: bool) -> Result<()> {
        if json {
            self.print(serde_json::to_string(result).expect("results are plain data") + "\n")
        } else {
            self.print(result)
        }
    }

    /// Refuses an output that could not be written, before the work that makes it.
    pub fn check(&self, path: &Path) -> Result<()> {
        output::check(path, &lock(&self.inputs))?;
        let refuse = |cause, remedy| Err(Error::new(cause, remedy).in_file(path));
        if path.is_dir() {
            refuse("the output is a folder", "name a file")
        } else if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
            refuse("the output's folder does not exist", "create the folder first")
        } else {
            output::check_folder(path)
        }
    }

    /// Writes a file whole, and never over one that was read.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        output::write(path, bytes, &lock(&self.inputs))?;
        self.say(format_args!("wrote {} ({})", path.display(), HumanBytes(bytes.len() as u64)));
        Ok(())
    }

    /// Messages quote names from files, whose control characters must not reach the terminal.
    fn tell(&self, level: &str, message: &str) {
        self.say(format_args!("{level}: {}", message.replace(char::is_control, "\u{fffd}")));
    }
}

impl Report for Console {
    fn warn(&self, message: &str) {
        self.tell("warning", message);
    }

    fn note(&self, message: &str) {
        self.tell("note", message);
    }

    fn input(&self, file: &Path) {
        lock(&self.inputs).push(file.to_owned());
    }

    fn progress(&self, stage: &str, done: usize, total: usize) {
        if !io::stderr().is_terminal() {
            let mut logged = lock(&self.logged);
            if logged.get_or_insert_with(Instant::now).elapsed() >= LOG_EVERY {
                *logged = Some(Instant::now());
                self.say(format_args!("{stage}: {done} of {total}"));
            }
            return;
        }
        let mut bar = lock(&self.bar);
        let bar = bar.get_or_insert_with(|| {
            let style =
                ProgressStyle::with_template("{msg:>20} [{bar:30}] {percent:>3}%").expect("the template is valid");
            ProgressBar::new(1).with_style(style.progress_chars("=> "))
        });
        if bar.message() != stage {
            bar.set_message(stage.to_owned());
        }
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }
}
