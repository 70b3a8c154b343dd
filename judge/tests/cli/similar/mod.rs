//! `judge similar`: what it reads, and what it prints. The crate `similarity` tests how alike sources are found to be.

mod archives;
mod bad_input;
mod graded;
mod reading;
mod results;

use serde_json::Value;

use crate::support::*;

const SORT: &str = r#"#include <stdio.h>

static void sort(int *items, int count) {
    for (int next = 1; next < count; next++) {
        int item = items[next];
        int place = next;
        while (place > 0 && items[place - 1] > item) {
            items[place] = items[place - 1];
            place--;
        }
        items[place] = item;
    }
}

int main(void) {
    int items[1000];
    int count = 0;
    while (count < 1000 && scanf("%d", &items[count]) == 1) count++;
    sort(items, count);
    for (int index = 0; index < count; index++) printf("%d\n", items[index]);
    return 0;
}
"#;

const PRIMES: &str = r#"#include <stdlib.h>
#include <string.h>

struct sieve { char *crossed; size_t size; };

struct sieve *make(size_t size) {
    struct sieve *made = malloc(sizeof *made);
    made->crossed = memset(malloc(size), 0, size);
    made->size = size;
    return made;
}

long cross(struct sieve *sieve, size_t prime) {
    if (prime * prime >= sieve->size) return -1L;
    size_t multiple = prime * prime;
    do { sieve->crossed[multiple] |= 'x'; } while ((multiple += prime) < sieve->size);
    switch (prime % 6) { case 1: return cross(sieve, prime + 4); default: break; }
    return prime == 2 ? cross(sieve, 3) : cross(sieve, prime + 2);
}
"#;

/// A desk with the folder `class`, in which Ann and Bob have the same program, and Cy has another.
fn class_desk() -> Desk {
    let desk = Desk::new();
    desk.write("class/ann.c", SORT).write("class/bob/main.c", SORT).write("class/cy.c", PRIMES);
    desk
}

/// The document of a run with these `arguments`, which must succeed.
#[track_caller]
fn similar(desk: &Desk, arguments: &str) -> Value {
    let reply = desk.judge(&format!("similar {arguments} --json"));
    reply.prints(0, &[]);
    reply.json()
}

/// Joins the texts that these `keys` have in each element of `list`. A null is written as `-`.
fn joined(list: &Value, keys: &[&str], separator: &str) -> Vec<String> {
    let join = |item: &Value| {
        Vec::from_iter(keys.iter().map(|&key| item[key].as_str().unwrap_or("-"))).join(separator)
    };
    list.as_array().unwrap().iter().map(join).collect()
}

/// `a+b` for each pair, in the order of their ranks.
fn pairs(document: &Value) -> Vec<String> {
    joined(&document["pairs"], &["a", "b"], "+")
}

/// The pairs in the order of their ids.
fn sorted_pairs(document: &Value) -> Vec<String> {
    let mut pairs = pairs(document);
    pairs.sort();
    pairs
}

/// `id: files` for each hand-in that was compared.
fn files(document: &Value) -> Vec<String> {
    let describe = |hand_in: &Value| {
        let files = hand_in["files"].as_array().unwrap().iter().map(|file| file.as_str().unwrap());
        format!("{}: {}", hand_in["id"].as_str().unwrap(), Vec::from_iter(files).join(" "))
    };
    document["hand_ins"].as_array().unwrap().iter().map(describe).collect()
}

/// `id|file|cause` for all that was left out, a line each.
fn left_out(document: &Value) -> String {
    joined(&document["left_out"], &["id", "file", "cause"], "|").join("\n")
}

fn notes(document: &Value) -> String {
    document["notes"].to_string()
}
