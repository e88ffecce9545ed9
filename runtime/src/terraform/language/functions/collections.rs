//! Lists, sets and maps. A `Sequence` is a list, a set or a `Dynamic`.

use crate::tree::Number;
use crate::typed::{Dynamic, Expr, List, Map, Sequence, Set, Type};

functions! {
    /// Whether no item is false.
    alltrue(items: List<bool>) -> bool;
    /// Whether some item is true.
    anytrue(items: List<bool>) -> bool;
    /// Cuts a list into lists of at most this size.
    chunklist[T: Type](list = List<T>, size: Number) -> List<List<T>>;
    /// The first value that is neither null nor an empty string.
    coalesce[T: Type](first = T, second ? T) -> T;
    /// The first list that is not empty.
    coalescelist[T: Type](first = List<T>, second: List<T>) -> List<T>;
    /// Drops nulls and empty strings.
    compact(items: List<String>) -> List<String>;
    /// One list after the other.
    concat[T: Type](first = List<T>, second: List<T>) -> List<T>;
    /// Whether the value is among the items.
    contains[S: Sequence](items = S, value ? S::Item) -> bool;
    /// Keeps the first of each group of equal items.
    distinct[S: Sequence](items = S) -> List<S::Item>;
    /// The item at an index, which starts over past the end.
    element[T: Type](list = List<T>, index: Number) -> T;
    /// The items of all the inner lists. Terraform flattens deeper lists too, so `cast` their result.
    flatten[S: Sequence<Item: Sequence>](lists = S) -> List<<S::Item as Sequence>::Item>;
    /// Where the value first is in the list.
    index[T: Type](list = List<T>, value: T) -> Number;
    /// A map's keys, in order.
    keys[T: Type](map = Map<T>) -> List<String>;
    /// The number of items, keys or characters.
    length(value: Dynamic) -> Number;
    /// The value of a key, or the default if the map lacks it.
    lookup[T: Type](map = Map<T>, key: String, default ? T) -> T;
    /// The values whose key, at the same index, is among those searched for.
    matchkeys[T: Type](values = List<T>, keys: List<Dynamic>, search: List<Dynamic>) -> List<T>;
    /// The keys of both maps. The second one's values win.
    merge[T: Type](first = Map<T>, second ? Map<T>) -> Map<T>;
    /// The only item, or null if there is none.
    one[S: Sequence](items = S) -> S::Item;
    /// The numbers from `start` up to, but not including, `limit`.
    range(start: Number, limit: Number, step: Number) -> List<Number>;
    /// The items in reverse order.
    reverse[S: Sequence](items = S) -> List<S::Item>;
    /// The items that are in both.
    setintersection[S: Sequence](first = S, second: Set<S::Item>) -> Set<S::Item>;
    /// Every way to take one item from each of the collections.
    setproduct(collections..Dynamic) -> List<List<Dynamic>>;
    /// The items of the first that the second lacks.
    setsubtract[S: Sequence](first = S, second: Set<S::Item>) -> Set<S::Item>;
    /// The items that are in either.
    setunion[S: Sequence](first = S, second: Set<S::Item>) -> Set<S::Item>;
    /// The items from `start` up to, but not including, `end`.
    slice[T: Type](list = List<T>, start: Number, end: Number) -> List<T>;
    /// In the order of their code points.
    sort(items: List<String>) -> List<String>;
    /// Maps each string in the lists to the keys that it is under.
    transpose(map: Map<List<String>>) -> Map<List<String>>;
    /// A map's values, in the order of its keys.
    values[T: Type](map = Map<T>) -> List<T>;
    /// Pairs each key with the value at the same index.
    zipmap[T: Type](keys: List<String>, values = List<T>) -> Map<T>;
}
