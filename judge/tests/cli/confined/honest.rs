//! Programs that work outside work the same when confined.

use super::*;

in_both_tiers! {
    fn python_shares_work_out_in_every_usual_way(desk) {
        let program = "
import concurrent.futures, multiprocessing as mp, multiprocessing.pool, os, resource, shutil
from multiprocessing import shared_memory

def put(queue, counter):
    counter.value += 1
    queue.put(4)

if __name__ == '__main__':
    with mp.Pool(2) as processes, mp.pool.ThreadPool(2) as threads:
        assert processes.map(abs, [-1, -2]) == threads.map(abs, [-1, -2]) == [1, 2]
    with concurrent.futures.ProcessPoolExecutor(2, mp.get_context('spawn')) as executor:
        assert executor.submit(abs, -3).result() == 3
    queue, counter = mp.Queue(), mp.Value('i', 0)
    mp.Process(target=put, args=(queue, counter)).start()
    assert (queue.get(), counter.value) == (4, 1)
    with mp.Manager() as manager, mp.Pool(2) as pool:
        shared = manager.list()
        pool.map(shared.append, range(20))
        assert sum(shared) == 190
    for _ in range(2000):
        mp.Lock()
    block = shared_memory.SharedMemory(create=True, size=10)
    block.buf[0] = 5
    again = shared_memory.SharedMemory(block.name)
    assert again.buf[0] == 5
    block.unlink()
    resource.prlimit(os.getpid(), resource.RLIMIT_NOFILE, (100, 100))
    os.sched_setaffinity(os.getpid(), os.sched_getaffinity(0))
    assert len(str(7 ** 9000)) > 5000
    print('R')
";
        desk.write("a.py", program).expect("a.py", "", "AC", "1 move");
    }

    fn shared_memory_counts_while_it_exists_and_no_longer(desk) {
        let definitions = "char *shared(int file) {
                return mmap(0, 8 * MIB, PROT_WRITE | PROT_READ, MAP_SHARED | (file < 0 ? MAP_ANONYMOUS : 0), file, 0);
            }
            int named(int number) {
                char name[20];
                sprintf(name, \"/block-%d\", number);
                int file = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
                shm_unlink(name);
                ftruncate(file, 8 * MIB);
                return file;
            } @";
        let rounds = |body: &str| format!("{definitions} for (int n = 0; n < 40; n++) {{ {body} }} usleep(300000)");
        let options = "--memory-limit 128MiB";
        desk.accepts_c(&rounds("munmap(memset(shared(-1), 1, 8 * MIB), 8 * MIB);"), options);
        desk.accepts_c(&rounds("int file = named(n); munmap(memset(shared(file), 1, 8 * MIB), 8 * MIB); close(file);"), options);
        desk.run_c(&rounds("munmap(memset(shared(named(n)), 1, 8 * MIB), 8 * MIB);"), options, "MLE", "128 MiB");
        desk.run_c(&rounds("munmap(memset(shared(-1), 1, 8 * MIB), 8 * MIB - 4096);"), options, "MLE", "128 MiB");
    }

    fn a_name_in_shared_memory_lasts_for_one_test(desk) {
        let name = format!("/{}", desk.mark());
        let code = format!("if (shm_open({name:?}, O_RDWR | O_CREAT | O_EXCL, 0600) < 0) return 1");
        desk.write_boards([6, 7]).accepts_c(&code, "-j1");
        assert!(!std::path::Path::new(&format!("/dev/shm{name}")).exists());
    }

    fn the_address_sanitizer_passes_a_right_program_and_catches_a_wrong_one(desk) {
        let compile = "['gcc', '-g', '-fsanitize=address,undefined', '-o', '{out}/program', '{sources}']";
        desk.write("config.toml", format!("[languages.c]\ncompile = {compile}"));
        desk.accepts_c("char *text = malloc(4); text[3] = 0", "");
        let test = desk.run_c("char *text = malloc(4); text[4] = 0", "", "RE", "status 1");
        assert_has(test["stderr"].as_str().unwrap(), &["heap-buffer-overflow"]);
    }

    fn each_test_starts_among_the_files_as_they_were_handed_in(desk) {
        let program = "
assert open('data/moves.txt').read() == 'R' and open('log.txt').read() == 'old'
print(open('data/moves.txt').read())
width = len(input())
if width == 5:
    open('data/moves.txt', 'w').write('L')
if width == 6:
    open('log.txt', 'a').write('new')
";
        desk.write("hw/a.py", program).write("hw/data/moves.txt", "R").write("hw/log.txt", "old");
        desk.write_boards([7, 7, 6, 7]).run_once("hw", "-j1").verdict("AC");
        assert_eq!(desk.read("hw/log.txt"), "old");
    }
}
