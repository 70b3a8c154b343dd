// A throwaway PostgreSQL, from the programs on the PATH or in Debian's place for them.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { leaveRunning } from "./support.js";

const DEBIAN = "/usr/lib/postgresql";
const NOBODY = 65534;
/** It starts the server. When its input closes, however its owner has ended, it removes everything. */
const SCRIPT = `
  cd "$(mktemp -d /tmp/judge-postgres-XXXXXX)" || exit
  trap 'pg_ctl stop -m immediate >/dev/null; rm -rf "$PWD"' EXIT
  export PGDATA=$PWD/data
  initdb -U judge -A trust -E UTF8 --no-locale --no-sync >/dev/null || exit
  pg_ctl start -l log -o "-k $PWD -c listen_addresses=127.0.0.1" >/dev/null || exit
  echo ready
  read -r _`;

async function freePort() {
  const listener = net.createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** Gives the address of an empty database. */
export async function startPostgres() {
  const debians = fs.existsSync(DEBIAN) ? fs.readdirSync(DEBIAN).map((version) => path.join(DEBIAN, version, "bin")) : [];
  const port = await freePort();
  const env = { PATH: [process.env.PATH, ...debians].join(":"), PGPORT: String(port) };
  // PostgreSQL refuses to run as root.
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  const keeper = spawn("/bin/sh", ["-c", SCRIPT], { cwd: "/", env, stdio: ["pipe", "pipe", "inherit"], ...user });
  const [line] = await Promise.race([once(keeper.stdout, "data"), once(keeper, "exit")]);
  assert.equal(String(line), "ready\n", "PostgreSQL did not start; run scripts/install");
  leaveRunning(keeper);
  return `postgres://judge@127.0.0.1:${port}/postgres`;
}
