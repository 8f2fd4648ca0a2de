//! Sorting and collecting in little code. The standard sort is compiled anew, at about 5 KB of
//! WebAssembly, for each closure that it is given, and for each iterator collected into a B-tree.

use std::cmp::Ordering;

/// A stable sort, which computes each key once.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl FnMut(&T) -> K) {
    let keys: Vec<K> = items.iter().map(key).collect();
    let places = places(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
    permute(places, &mut |a, b| items.swap(a, b));
}

pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let places = places(items.len(), &|a, b| compare(&items[a], &items[b]));
    permute(places, &mut |a, b| items.swap(a, b));
}

pub fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, T::cmp);
}

/// Where each item belongs.
#[inline(never)]
fn places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&a, &b| compare(a, b));
    let mut places = vec![0; count];
    for (place, item) in order.into_iter().enumerate() {
        places[item] = place;
    }
    places
}

#[inline(never)]
fn permute(mut places: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for item in 0..places.len() {
        while places[item] != item {
            let place = places[item];
            swap(item, place);
            places.swap(item, place);
        }
    }
}

/// As `collect`, by inserting one after another.
pub fn inserted<C: Default + Extend<T>, T>(items: impl IntoIterator<Item = T>) -> C {
    let mut collection = C::default();
    collection.extend(items);
    collection
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_standard_sort_on_ties_too() {
        for count in 0..40 {
            let mut ours: Vec<u32> = (0..count).map(|n| n * 37 % 41).collect();
            let mut standard = ours.clone();
            super::sort_by_key(&mut ours, |n| n % 5);
            standard.sort_by_key(|n| n % 5);
            assert_eq!(ours, standard);
        }
    }
}
