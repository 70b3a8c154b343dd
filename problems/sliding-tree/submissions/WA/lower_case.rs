//! The moves must be capital letters.
fn main() {
    println!("udlr");
}
