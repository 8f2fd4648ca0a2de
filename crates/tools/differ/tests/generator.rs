//! The grammar covers the language.

use std::collections::BTreeSet;

use foreknown_base::Engine;
use foreknown_differ::Generator;

#[test]
fn the_generator_reaches_every_function() {
    for engine in ["terraform", "terraform@1.5", "opentofu"] {
        let mut generator = Generator::new(1, engine.parse::<Engine>().unwrap());
        for _ in 0..5000 {
            generator.expression();
        }
        assert_eq!(*generator.unreached(), BTreeSet::new(), "{engine}");
    }
}
