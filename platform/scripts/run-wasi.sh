#!/bin/sh
# run-wasi.sh MODULE ARGUMENT...: runs a WASI program under Node, with this user's files.
# Node 20 crashes if the collector runs within a "fast" call to WASI.
exec node --no-warnings --no-turbo-fast-api-calls --experimental-wasi-unstable-preview1 --eval '
const args = process.argv.slice(1);
const env = { PWD: process.cwd() };
const wasi = new (require("wasi").WASI)({ version: "preview1", args, env, preopens: { "/": "/" } });
const program = new WebAssembly.Module(require("fs").readFileSync(args[0]));
const imports = { wasi_snapshot_preview1: wasi.wasiImport };
process.exitCode = wasi.start(new WebAssembly.Instance(program, imports));
' -- "$@"
