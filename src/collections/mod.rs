//! What searches share: hash tables, priority queues, search trees and Dijkstra's search.

mod ancestors;
mod branchless_vec;
mod bucket_queue;
mod dijkstra;
mod interner;
mod radix_heap;
mod search_tree;

pub(crate) use ancestors::mark_ancestors;
pub(crate) use branchless_vec::{Appender, BranchlessVec, retain_branchless};
pub(crate) use bucket_queue::BucketQueue;
pub(crate) use dijkstra::Dijkstra;
use foldhash::fast::FixedState;
pub use interner::intern;
pub(crate) use radix_heap::RadixHeap;
pub(crate) use search_tree::{SearchTree, breadth_first_path, path_to};

// These hash alike in every run, so that routes never differ between runs.
pub(crate) type Map<K, V> = hashbrown::HashMap<K, V, FixedState>;
pub(crate) type Set<T> = hashbrown::HashSet<T, FixedState>;

/// A set that numbers its values in the order of insertion. This is how values get ids.
pub(crate) type IndexSet<T> = indexmap::IndexSet<T, FixedState>;

/// A map that numbers its keys in the order of insertion.
pub(crate) type IndexMap<K, V> = indexmap::IndexMap<K, V, FixedState>;
