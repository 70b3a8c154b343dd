//! Memory is what was touched, summed over the processes. The sandbox's own test has the large inputs.

use super::*;

const SMALL: &str = "--memory-limit 64MiB";

fn java(statements: &str) -> String {
    format!(
        "class A {{ static int deep(int n) {{ return n == 0 ? 0 : deep(n - 1) + 1; }}
         public static void main(String[] a) {{ {statements}; System.out.println('R'); }} }}"
    )
}

in_both_tiers! {
    fn a_static_array_past_the_limit_is_mle_even_if_it_cannot_be_loaded(desk) {
        let test = desk.run_c("char a[200 * MIB]; @fill(a, 200)", SMALL, "MLE", "64 MiB");
        assert!(figure(&test, "memory_kib") > 65_536.0, "{test}");
        // Two of these link only with a larger code model.
        desk.run_c("char a[3000 * MIB], b[3000 * MIB]; @fill(a, 100); fill(b, 100)", SMALL, "MLE", "64 MiB");
        desk.run_c("char a[MIB * MIB]; @fill(a, 200)", SMALL, "MLE", "64 MiB");
        desk.run_c("char local[100 * MIB]; fill(local, 100)", SMALL, "MLE", "64 MiB");
    }

    fn touching_too_much_is_mle_in_every_language(desk) {
        desk.run_c("touch(500)", SMALL, "MLE", "64 MiB");
        let programs = [
            ("a.cpp", "int main() { volatile char *p = new char[500 << 20]; for (int i = 0; i < 500 << 20; i += 4096) p[i] = 1; }".into()),
            ("a.rs", "fn main() { std::hint::black_box(vec![1u8; 500 << 20]); }".into()),
            ("a.py", "kept = [b'x' * (1 << 20) for _ in range(500)]".into()),
            ("a.js", "const kept = []; for (let i = 0; i < 500; i++) kept.push(new Array(1 << 17).fill(i));".into()),
            ("A.java", java("long[][] kept = new long[500][1 << 17]")),
        ];
        for (name, text) in programs {
            desk.write(name, text).expect(name, "--memory-limit 96MiB", "MLE", "96 MiB");
        }
    }

    fn dying_of_a_refused_allocation_is_mle_and_living_with_it_is_not(desk) {
        desk.run_c("fill(malloc(MIB * MIB), 200)", SMALL, "MLE", "64 MiB");
        desk.run_c("if (!(volatile void *){calloc(MIB << 30, 1)}) return 1", SMALL, "MLE", "allocation of 1 PiB");
        desk.accepts_c("void *volatile hoped_for = malloc(MIB << 30)", SMALL);
        desk.run_c("void *volatile granted = malloc(900 * MIB); abort()", SMALL, "RE", "SIGABRT");
        desk.write("a.py", "bytearray(1 << 50)").expect("a.py", SMALL, "MLE", "64 MiB");
    }

    fn the_signs_of_a_memory_kill_are_not_taken_for_one(desk) {
        desk.run_c("exit(137)", SMALL, "RE", "status 137");
        desk.run_c("raise(SIGKILL)", SMALL, "RE", "SIGKILL");
    }

    fn address_space_is_free(desk) {
        let test = desk.accepts_c("char a[1000 * MIB]; @fill(a, 1); fill(malloc(900 * MIB), 1)", "--memory-limit 16MiB");
        assert!(figure(&test, "memory_kib") < 8192.0, "{test}");
        desk.write("a.js", "console.log('R')").expect("a.js", SMALL, "AC", "");
        desk.write("A.java", java("")).expect("A.java", SMALL, "AC", "");
    }

    fn java_can_use_most_of_its_limit_and_garbage_does_not_count(desk) {
        let churn = "byte[][] kept = new byte[30][]; for (int i = 0; i < 1500; i++) kept[i % 30] = new byte[1 << 20]";
        desk.write("A.java", java(churn)).expect("A.java", "--memory-limit 128MiB", "AC", "");
        desk.write("A.java", java("int[] most = new int[42_000_000]")).expect("A.java", "--memory-limit 256MiB", "AC", "");
    }

    fn a_small_test_after_a_large_one_has_a_small_peak(desk) {
        desk.write_boards([6]).write_c("if (board_width() == 5) touch(200)");
        let result = desk.run_once("a.c", "-j 1").verdict("AC");
        let [large, small] = [0, 1].map(|index| figure(&result["tests"][index], "memory_kib") / 1024.0);
        // No peak is below the supervisor's own, which is a few MiB in an unoptimised build.
        assert!((200.0..210.0).contains(&large) && small < 12.0, "{large} {small}");
    }

    fn the_stack_may_use_the_whole_limit(desk) {
        let test = desk.accepts_c("volatile int sum = deep(1000000)", "--memory-limit 128MiB");
        assert!(figure(&test, "memory_kib") > 65_536.0, "{test}");
        let programs = [
            ("A.java", java("deep(1000000)")),
            ("a.js", "const deep = n => n && deep(n - 1) + 1; deep(1e6); console.log('R')".into()),
        ];
        for (name, text) in programs {
            desk.write(name, text).expect(name, "--memory-limit 256MiB", "AC", "");
        }
    }

    fn a_program_may_lift_the_stack_limit_and_is_still_held_to_its_memory(desk) {
        let highest = rustix::process::getrlimit(rustix::process::Resource::Stack).maximum.unwrap_or(u64::MAX);
        let lift = format!("struct rlimit most = {{{highest}u, {highest}u}}; if (setrlimit(RLIMIT_STACK, &most)) return 1");
        desk.accepts_c(&lift, SMALL);
        desk.run_c(&format!("{lift}; volatile int sum = deep(5000000)"), SMALL, "MLE", "64 MiB");
    }

    fn processes_are_summed_and_what_they_share_counts_once(desk) {
        desk.run_c("fork(); fork(); touch(30); sleep(20)", SMALL, "MLE", "64 MiB");
        let forks = "touch(40); for (int i = 0; i < 4; i++) if (!fork()) { usleep(200000); _exit(0); } while (wait(0) > 0)";
        let test = desk.accepts_c(forks, SMALL);
        assert!(figure(&test, "memory_kib") < 50.0 * 1024.0, "{test}");
        desk.accepts_c("touch(40); if (!vfork()) { usleep(200000); _exit(0); }", SMALL);
    }

    fn memory_cannot_be_hidden(desk) {
        let late = "void *late(void *unused) { touch(200); return sleep_long(0); } @thread(late); pthread_exit(0)";
        desk.run_c(late, SMALL, "MLE", "64 MiB");
        let drop_shared = "for (int i = 0; i < 20; i++) {
            char *p = mmap(0, 20 * MIB, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
            fill(p, 20); madvise(p, 20 * MIB, MADV_DONTNEED); }";
        desk.run_c(drop_shared, SMALL, "MLE", "64 MiB");
        let zeroes = r#"mmap(0, MIB, PROT_WRITE, MAP_SHARED, open("/dev/zero", O_RDWR), 0)"#;
        desk.refuses(
            "int segment(void) { return shmctl(shmget(IPC_PRIVATE, MIB, 0600), IPC_RMID, 0); }",
            &[r#"memfd_create("store", 0)"#, "segment()", zeroes, "prctl(PR_SET_DUMPABLE, 0)"],
        );
    }
}
