//! Writes a file whole or not at all, and never over an input.

use crate::{Error, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Refuses an output `path` that is one of the `inputs`, under any name or through any link.
pub fn check(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
    // Comparing opens both files, which would block on a pipe.
    let same = |input: &&Path| input.is_file() && same_file::is_same_file(path, input).unwrap_or(false);
    match inputs.iter().map(AsRef::as_ref).filter(|_| path.is_file()).find(same) {
        Some(input) => {
            let cause = format!("the output would overwrite the input `{}`", input.display());
            Err(Error::new(cause, "give the output another name").in_file(path))
        }
        None => Ok(()),
    }
}

/// Replaces the file at `path` with `bytes`, unless it is one of the `inputs`.
///
/// If the disk fills or the process dies, the old file stays as it was.
pub fn write(path: &Path, bytes: &[u8], inputs: &[impl AsRef<Path>]) -> Result<()> {
    check(path, inputs)?;
    replace(path, bytes).map_err(|error| unwritable(path, &error))
}

/// Refuses a `path` whose folder takes no new file.
pub fn check_folder(path: &Path) -> Result<()> {
    let is_special = fs::metadata(path).is_ok_and(|old| !old.is_file());
    if is_special { Ok(()) } else { beside(path).map(drop).map_err(|error| unwritable(path, &error)) }
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    let remedy = match error.kind() {
        io::ErrorKind::NotFound => "create its folder first",
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some space; the old file is untouched",
        io::ErrorKind::IsADirectory => "name a file, not a folder",
        _ => "choose a path that you can write to",
    };
    Error::new(format!("cannot write the file: {error}"), remedy).in_file(path)
}

/// The file that `path` leads to, so that a link stays a link, and a temporary one beside that.
fn beside(path: &Path) -> io::Result<(PathBuf, NamedTempFile)> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    // `File::create_new` follows the umask, where a plain temporary file would be private.
    let file = tempfile::Builder::new().prefix(".crumple-").make_in(folder, |name| File::create_new(name))?;
    Ok((path, file))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A rename would destroy a pipe or a device.
        return fs::write(path, bytes);
    }
    let (path, mut file) = beside(path)?;
    if let Some(old) = old {
        // Some file systems have no permissions to keep.
        file.as_file().set_permissions(old.permissions()).ok();
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    // This makes the rename itself durable, on the systems that can open a folder.
    File::open(path.parent().unwrap_or(&path)).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const NO_INPUTS: &[&Path] = &[];

    #[test]
    fn replaces_a_file_and_leaves_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        write(&path, b"first", NO_INPUTS).unwrap();
        write(&path, b"new", NO_INPUTS).unwrap();
        assert!(write(&folder.path().join("nowhere/out"), b"", NO_INPUTS).is_err());
        assert!(write(folder.path(), b"", NO_INPUTS).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn spares_an_input_under_every_name() {
        let folder = tempfile::tempdir().unwrap();
        let [input, soft, hard, dotted] = ["in", "soft", "hard", "./in"].map(|name| folder.path().join(name));
        fs::write(&input, "precious").unwrap();
        std::os::unix::fs::symlink(&input, &soft).unwrap();
        fs::hard_link(&input, &hard).unwrap();
        for name in [&input, &soft, &hard, &dotted] {
            assert!(write(name, b"", &[&input]).unwrap_err().cause().contains("overwrite"));
        }
        assert_eq!(fs::read(&input).unwrap(), b"precious");
    }
}
