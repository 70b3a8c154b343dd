//! The setter's guide, done as it is written.

use super::*;
use crate::manual::follow;

#[test]
fn the_walk_through_works() {
    let page = std::fs::read_to_string(checkout().join("docs/guides/setter.md")).unwrap();
    assert!(follow(&Desk::with_system_python(), &page) >= 10);
}
