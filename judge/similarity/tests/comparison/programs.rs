//! Makes random programs, so that a test can have any number of unrelated ones.

use fastrand::Rng;

/// The lines of a C function of its own for each seed. All its variables are used, and their names start with `name`.
pub(crate) fn function(seed: u64, name: &str) -> Vec<String> {
    let mut random = Rng::with_seed(seed);
    let mut lines = vec![format!("int {name}{seed}(int {name}_0, int {name}_1, int {name}_2) {{")];
    for _ in 0..12 {
        let target = format!("{name}_{}", random.u8(..3));
        let [one, other] = [2, 1].map(|depth| expression(&mut random, name, depth));
        lines.push(match random.u8(..4) {
            0 => format!("if ({one} < {other}) {target}++;"),
            1 => format!("while ({target} > {one}) {target} -= {other};"),
            2 => format!("printf(\"%d\", {one});"),
            _ => format!("{target} = {one};"),
        });
    }
    lines.push(format!("return {name}_0; }}"));
    lines
}

pub(crate) fn program(seeds: &[u64], name: &str) -> String {
    seeds.iter().flat_map(|&seed| function(seed, name)).map(|line| line + "\n").collect()
}

fn expression(random: &mut Rng, name: &str, depth: u8) -> String {
    if depth == 0 {
        return if random.bool() {
            format!("{name}_{}", random.u8(..3))
        } else {
            random.u8(2..50).to_string()
        };
    }
    let operator = random.choice(["+", "-", "*", "/", "%", "^"]).unwrap();
    let [left, right] = [random.u8(..depth), depth - 1].map(|depth| expression(random, name, depth));
    format!("({left} {operator} {right})")
}
