//! Where files are found: on the disk, or in memory.

use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use super::Input;
use crate::error::Error;

/// Where files are found: on the disk, which is the default, or in memory.
///
/// An [`Input`] that it opens looks there for the files that it names, such as tilesets. A
/// [`Registry`](crate::Registry::with_file_system) looks there for rule files. Clones are cheap.
///
/// ```
/// use keygrid::{FileSystem, Registry};
///
/// let files = FileSystem::in_memory([
///     ("rules/base.toml", "format = 1\nextends = 'dungeon'"),
///     ("rules/game.toml", "format = 1\nextends = 'base.toml'"),
///     ("level.txt", "a.@A!"),
/// ]);
/// let rules = Registry::builtin().with_file_system(files.clone()).load("rules/game.toml")?;
/// let level = rules.read(files.open("level.txt")?).next().unwrap()?;
/// assert_eq!(keygrid::solve(&level).number(), Some(6));
/// # Ok::<(), keygrid::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct FileSystem {
    /// `None` stands for the disk.
    memory: Option<Arc<Contents>>,
    watcher: Option<Arc<Watcher>>,
}

/// The bytes of each file, by its normalised path.
type Contents = BTreeMap<PathBuf, Arc<[u8]>>;
type Watcher = dyn Fn(&Path) + Send + Sync;

impl FileSystem {
    /// The files of this machine.
    pub fn disk() -> Self {
        Self::default()
    }

    /// Only these files, each given as its path and its bytes. The disk is never read.
    ///
    /// A browser does not tell the folder of a file that is dropped on a page. So a file whose path
    /// is a bare name also stands for a missing file of that name in any folder.
    pub fn in_memory(
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> Self {
        let contents = files
            .into_iter()
            .map(|(path, bytes)| (normalised(path.as_ref()), Arc::from(bytes.as_ref())));
        Self { memory: Some(Arc::new(contents.collect())), watcher: None }
    }

    /// Calls `watcher` with the path of each file that is opened, which tells what a rule set or a
    /// level depends on.
    #[must_use]
    pub fn with_watcher(self, watcher: impl Fn(&Path) + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..self }
    }

    /// Opens a file.
    ///
    /// # Errors
    /// If it cannot be opened.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Input, Error> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let opened = match &self.memory {
            Some(contents) => {
                find(contents, path).map(|bytes| Input::new(&name, Cursor::new(bytes.clone())))
            }
            None => fs::File::open(path).map(|file| Input::new(&name, file)),
        };
        let mut input =
            opened.map_err(|cause| Error::new(format!("cannot open `{name}`: {cause}")))?;
        input.path = Some(path.into());
        input.file_system = self.clone();
        if let Some(watcher) = &self.watcher {
            watcher(path);
        }
        Ok(input)
    }

    /// The length in bytes of a plain file. A folder, a pipe or a device is an error.
    pub(crate) fn length(&self, path: &Path) -> io::Result<u64> {
        if let Some(contents) = &self.memory {
            return Ok(find(contents, path)?.len() as u64);
        }
        let metadata = path.metadata()?;
        if metadata.is_file() {
            Ok(metadata.len())
        } else {
            Err(io::Error::other("it is not a file"))
        }
    }

    /// Whether `path` is a plain file, which has an end and can be read twice.
    pub(crate) fn is_file(&self, path: &Path) -> bool {
        self.length(path).is_ok()
    }

    /// Whether `path` is something to read: a plain file, a pipe or a device.
    pub(crate) fn is_readable(&self, path: &Path) -> bool {
        match &self.memory {
            Some(contents) => find(contents, path).is_ok(),
            None => path.metadata().is_ok_and(|metadata| !metadata.is_dir()),
        }
    }

    /// The paths of the files directly in `folder` that are `wanted`, sorted; none if it cannot be
    /// listed.
    #[cfg(feature = "tiled")]
    pub(crate) fn files_in(&self, folder: &Path, wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = match &self.memory {
            Some(contents) => {
                let parent = normalised(folder);
                let inside = contents.keys().filter(|path| path.parent() == Some(&parent));
                inside.filter_map(|path| Some(folder.join(path.file_name()?))).collect()
            }
            None => {
                // The empty path stands for the current folder, but cannot be listed.
                let entries = folder.join(".").read_dir().into_iter().flatten().flatten();
                entries.map(|entry| folder.join(entry.file_name())).collect()
            }
        };
        paths.retain(|path| wanted(path) && self.is_file(path));
        paths.sort();
        paths
    }

    /// One spelling for all the paths that lead to a file.
    pub(crate) fn canonical(&self, path: &Path) -> PathBuf {
        match &self.memory {
            Some(contents) => match path.file_name().map(PathBuf::from) {
                Some(name)
                    if !contents.contains_key(&normalised(path))
                        && contents.contains_key(&name) =>
                {
                    name
                }
                _ => normalised(path),
            },
            None => path.canonicalize().unwrap_or_else(|_| path.into()),
        }
    }
}

impl fmt::Debug for FileSystem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.memory {
            Some(contents) => f.debug_tuple("FileSystem").field(&contents.keys()).finish(),
            None => f.write_str("FileSystem(disk)"),
        }
    }
}

fn find<'a>(contents: &'a Contents, path: &Path) -> io::Result<&'a Arc<[u8]>> {
    let by_name = || contents.get(Path::new(path.file_name()?));
    let found = contents.get(&normalised(path)).or_else(by_name);
    found.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "no such file was supplied"))
}

/// `path` without `.`, and without each `..` that follows a folder's name.
fn normalised(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => {
                result.pop();
            }
            _ => result.push(part),
        }
    }
    result
}
