//! Finding the first good release while trying few.

/// Releases that say nothing, such as those that cannot be fetched, before a search gives up.
const MAX_SKIPPED: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outcome {
    Gone,
    Fails,
    CannotTell,
    /// The host has something to load first.
    Waiting,
}

/// The first of `releases` that `probe` accepts, by bisection, given that the later ones are accepted too.
pub(crate) fn nearest<T>(mut releases: Vec<T>, mut probe: impl FnMut(&T) -> Outcome) -> Option<T> {
    let (mut best, mut skipped) = (None, 0);
    while !releases.is_empty() && skipped <= MAX_SKIPPED {
        // The newest comes first: if it fails too, nothing else need be fetched.
        let index = if best.is_none() {
            releases.len() - 1
        } else {
            releases.len() / 2
        };
        match probe(&releases[index]) {
            Outcome::Gone => best = releases.drain(index..).next(),
            Outcome::Fails => _ = releases.drain(..=index),
            Outcome::CannotTell => {
                releases.remove(index);
                skipped += 1;
            }
            Outcome::Waiting => return None,
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    fn search(outcome: impl Fn(u32) -> Outcome) -> (Option<u32>, usize) {
        let mut probes = 0;
        let found = nearest((0..100).collect(), |release| {
            probes += 1;
            outcome(*release)
        });
        (found, probes)
    }

    #[test]
    fn finds_the_first_good_release_in_few_probes() {
        for first in 0..100 {
            let (found, probes) = search(|release| {
                if release < first {
                    Outcome::Fails
                } else {
                    Outcome::Gone
                }
            });
            assert_eq!(found, Some(first));
            assert!(probes <= 8, "{probes} probes for {first}");
        }
    }

    #[test]
    fn stops_when_the_newest_fails_or_something_must_be_loaded() {
        assert_eq!(search(|_| Outcome::Fails), (None, 1));
        assert_eq!(
            search(|release| if release == 99 {
                Outcome::Gone
            } else {
                Outcome::Waiting
            }),
            (None, 2)
        );
    }

    #[test]
    fn steps_over_a_release_that_says_nothing() {
        let outcome = |release| match release {
            49 | 99 => Outcome::CannotTell,
            0..70 => Outcome::Fails,
            _ => Outcome::Gone,
        };
        assert_eq!(search(outcome).0, Some(70));
        assert_eq!(search(|_| Outcome::CannotTell), (None, MAX_SKIPPED + 1));
    }
}
