//! Released functions that the product no longer uses.

use super::parts::{PAGE_STYLE, PLAYER};

/// The style sheet or script with this file name. New code gets a puzzle's from [`judge_engine::Problem::replay`].
pub fn asset(name: &str) -> Option<&'static str> {
    Some(match name {
        "page.css" => PAGE_STYLE,
        "player.js" => PLAYER,
        "feedback.css" => concat!(
            include_str!("../../assets/feedback.css"),
            include_str!("../../../../problems/replays/cube.css"),
            include_str!("../../../../problems/replays/sliding-tree.css"),
            include_str!("../../../../problems/replays/sokoban.css"),
        ),
        "cube.js" => include_str!("../../../../problems/replays/cube.js"),
        "sliding-tree.js" => include_str!("../../../../problems/replays/sliding-tree.js"),
        "sokoban.js" => include_str!("../../../../problems/replays/sokoban.js"),
        _ => return None,
    })
}

#[test]
fn the_bundled_replays_are_still_assets() {
    for name in ["cube.js", "sliding-tree.js", "sokoban.js"] {
        assert!(asset(name).unwrap().contains("./player.js"));
    }
    assert!(asset("feedback.css").unwrap().contains(".wall"));
}
