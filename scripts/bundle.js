// Builds static/bundle/ from static/workspace/. The bundle is committed, so that running Forelabel needs no Node.
//   --check   writes nothing, and fails if the committed bundle is out of date or modules import each other in a circle
//   --watch   builds again at every change, readable and with source maps, until Ctrl+C

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { buildSync, context } from "esbuild";
import { circleIn } from "./circles.js";

const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));
const FOLDER = join(ROOT, "static/bundle");

const OPTIONS = {
  absWorkingDir: ROOT,
  entryPoints: [
    { in: "static/workspace/main.js", out: "workspace" },
    { in: "static/workspace/styles/index.css", out: "workspace" },
    { in: "static/workspace/home.js", out: "home" },
  ],
  outdir: FOLDER,
  bundle: true,
  format: "esm",
  target: "es2024",
  charset: "utf8",
  preserveSymlinks: true, // so that it does not matter where node_modules really is
  banner: { js: "/*! Built by `make bundle`. The licences of the libraries in it are in bundle/LICENSES.txt. */" },
};

const read = (...path) => readFileSync(join(ROOT, ...path), "utf8");

/** The name, version and licence of every package that these files belong to. */
function licences(inputs) {
  const folders = new Set(inputs.flatMap((path) => path.match(/^node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(read(folder, "package.json"));
    return `${name} ${version} (${license})\n\n${read(folder, "LICENSE").trimEnd()}\n`;
  });
  return notices.join(`\n${"-".repeat(80)}\n\n`);
}

/** The text of each file of the bundle by its name, and what each module imports. */
function build() {
  const { outputFiles, metafile } = buildSync({ ...OPTIONS, minify: true, metafile: true, write: false });
  const files = new Map(outputFiles.map(({ path, text }) => [basename(path), text]));
  files.set("LICENSES.txt", licences(Object.keys(metafile.inputs)));
  const modules = Object.entries(metafile.inputs);
  return { files, imports: new Map(modules.map(([path, { imports }]) => [path, imports.map((one) => one.path)])) };
}

const committed = () => (existsSync(FOLDER) ? readdirSync(FOLDER).filter((name) => !name.startsWith(".")) : []);

function write() {
  const { files } = build();
  mkdirSync(FOLDER, { recursive: true });
  for (const name of committed()) if (!files.has(name)) rmSync(join(FOLDER, name));
  for (const [name, text] of files) writeFileSync(join(FOLDER, name), text);
}

function check() {
  const { files, imports } = build();
  const found = new Map(committed().map((name) => [name, read("static/bundle", name)]));
  const stale = [...new Set([...files.keys(), ...found.keys()])].filter((name) => found.get(name) !== files.get(name));
  const circle = circleIn(imports);
  if (stale.length) console.error(`static/bundle/ is out of date (${stale.join(", ")}). Run \`make bundle\`.`);
  if (circle) console.error(`These modules import each other in a circle:\n  ${circle.join("\n  ")}`);
  if (stale.length || circle) process.exitCode = 1;
}

async function watch() {
  const builder = await context({ ...OPTIONS, sourcemap: "inline", logLevel: "info" });
  await builder.watch();
  process.on("SIGINT", () => {
    write(); // leaves the bundle as it is committed
    process.exit();
  });
}

const mode = { "": write, "--check": check, "--watch": watch }[process.argv.slice(2).join(" ")];
if (!mode) throw new Error("Give --check, --watch or nothing.");
await mode();
