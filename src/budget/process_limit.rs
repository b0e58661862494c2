//! The memory that the operating system grants this process, which the default budget gives way to.
//!
//! A failed allocation aborts the process, and a control group kills one that outgrows it, so a
//! search has to stop well before either. The limit is on the whole process, so the searches that
//! run at the same time share one account.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

/// Smaller tables are not counted, which spares quick searches the look at the limits.
const MIN_COUNTED_BYTES: u64 = 4 << 20;

/// Tables may take one part in this many of the limit. A table that doubles has three times its
/// size allocated for a moment, and the rest of the process needs room too.
const HEADROOM: u64 = 4;

/// What all searches with a default budget have claimed.
static CLAIMED_BYTES: AtomicU64 = AtomicU64::new(0);

/// One search's part of the account, which it gives back when it is dropped.
#[derive(Default)]
pub(super) struct MemoryClaim {
    bytes: u64,
}

impl MemoryClaim {
    /// Raises the claim to `bytes`, and says whether all claims together still fit.
    pub(super) fn raise_to(&mut self, bytes: u64) -> bool {
        static LIMIT: OnceLock<Option<u64>> = OnceLock::new();
        if bytes < MIN_COUNTED_BYTES {
            return true;
        }
        let Some(limit) = *LIMIT.get_or_init(lowest_limit) else { return true };
        let more = bytes.saturating_sub(self.bytes);
        self.bytes += more;
        CLAIMED_BYTES.fetch_add(more, Ordering::Relaxed) + more <= limit / HEADROOM
    }
}

impl Drop for MemoryClaim {
    fn drop(&mut self) {
        if self.bytes > 0 {
            CLAIMED_BYTES.fetch_sub(self.bytes, Ordering::Relaxed);
        }
    }
}

fn lowest_limit() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let group_limit = control_group_limit(&groups, Path::new("/sys/fs/cgroup"));
    group_limit.into_iter().chain(resource_limit()).min()
}

/// The lower of the limits that `ulimit -v` and `ulimit -d` set.
#[cfg(target_os = "linux")]
fn resource_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|kind| getrlimit(kind).current).min()
}

#[cfg(not(target_os = "linux"))]
fn resource_limit() -> Option<u64> {
    None
}

/// The lowest limit of the control groups that `groups` lists and of their ancestors, in the
/// hierarchies that are mounted at `root`.
///
/// Each line of `groups` is `number:controllers:path`. Version 2 of Linux's control groups leaves
/// the controllers empty, and writes `max` for no limit.
fn control_group_limit(groups: &str, root: &Path) -> Option<u64> {
    let mut limits = Vec::new();
    for line in groups.lines() {
        let (mount, file, path) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", path] => ("", "memory.max", path),
            [_, "memory", path] => ("memory", "memory.limit_in_bytes", path),
            _ => continue,
        };
        for group in Path::new(path.trim_start_matches('/')).ancestors() {
            if let Ok(text) = fs::read_to_string(root.join(mount).join(group).join(file)) {
                limits.extend(text.trim().parse::<u64>().ok());
            }
        }
    }
    limits.into_iter().min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_limit_of_a_group_and_its_ancestors_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("jobs/one/memory.max", "max\n"),
            ("jobs/memory.max", "5000\n"),
            ("jobs/two/memory.max", "3000\n"),
            ("memory/memory.limit_in_bytes", "7000\n"),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let limit = |groups| control_group_limit(groups, root.path());
        assert_eq!(limit("0::/jobs/one\n"), Some(5000));
        assert_eq!(limit("0::/jobs/two\n"), Some(3000));
        assert_eq!(limit("0::/\n"), None);
        // A container sees its own group at the root, but may be told its path on the host.
        assert_eq!(limit("5:cpu,cpuacct:/jobs\n4:memory:/docker/abc\n"), Some(7000));
    }
}
