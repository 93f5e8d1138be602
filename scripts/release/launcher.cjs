#!/usr/bin/env node
// Runs the pith of this system, which npm installed as a package of its own.
const { spawn } = require("node:child_process");
const { name } = require("./package.json");

const dependency = `${name}-${process.platform}-${process.arch}`;
let program;
try {
  program = require.resolve(`${dependency}/${process.platform === "win32" ? "pith.exe" : "pith"}`);
} catch {
  console.error(`pith: ${dependency} is not installed. Install with optional dependencies; if there is none for this system, build from source.`);
  process.exit(1);
}

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
for (const signal of signals) process.on(signal, () => child.kill(signal));
child.on("exit", (code, signal) => {
  if (!signal) process.exit(code);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
