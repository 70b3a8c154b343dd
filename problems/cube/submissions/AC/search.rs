//! Depth-first search in the order of the letters.

/// For each move, the position that each sticker comes from, as a letter from `a`.
const SOURCES: [&str; 6] = [
    "npcdbfahijklmxowsqtruveg",
    "abcdefstijghmnklqropwuxv",
    "abhfeugvkiljcndpqrstomwx",
    "tbrdgehfajclmnopqwsuivkx",
    "ajclefghivkxompndrbtuswq",
    "cadbijghmnklqropefstuvwx",
];

fn search(cube: &[u8], moves: &str, n: usize) {
    if cube.chunks(4).all(|face| face.iter().all(|&sticker| sticker == face[0])) {
        println!("{moves}");
    } else if moves.len() < n {
        for (letter, sources) in "BDFLRU".chars().zip(SOURCES) {
            let next: Vec<u8> = sources.bytes().map(|from| cube[usize::from(from - b'a')]).collect();
            search(&next, &format!("{moves}{letter}"), n);
        }
    }
}

fn main() {
    let line = std::io::read_to_string(std::io::stdin()).unwrap();
    let (n, cube) = line.trim().split_once(' ').unwrap();
    search(cube.as_bytes(), "", n.parse().unwrap());
}
