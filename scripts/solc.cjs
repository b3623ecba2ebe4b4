// solc's `--version` and `--standard-json` over a soljson.js: node solc.cjs SOLJSON ARGUMENTS...
const fs = require("fs");
const path = require("path");
const [soljsonPath, ...args] = process.argv.slice(2);
const soljson = require(soljsonPath);

// solc-js passes its input on the WebAssembly stack, which a large project overflows. Pass a heap pointer instead.
if (soljson._solidity_alloc) {
  const wrap = soljson.cwrap;
  soljson.cwrap = (name, result, parameters) => {
    if (name !== "solidity_compile") return wrap(name, result, parameters);
    const compile = wrap(name, result, ["number", ...parameters.slice(1)]);
    return (input, ...callbacks) => {
      const size = soljson.lengthBytesUTF8(input) + 1;
      const pointer = soljson._solidity_alloc(size);
      soljson.stringToUTF8(input, pointer, size);
      return compile(pointer, ...callbacks);
    };
  };
}
const solc = require("solc/wrapper")(soljson);
// Old builds install a handler that prints their whole source on any error.
process.removeAllListeners("uncaughtException");

// An import that the input does not hold is looked for under `--base-path` and each `--include-path`.
function load(name) {
  const folders = args.filter((_, at) => ["--base-path", "--include-path"].includes(args[at - 1]));
  const file = folders.map((folder) => path.resolve(folder, name)).find((it) => fs.existsSync(it));
  return file ? { contents: fs.readFileSync(file, "utf8") } : { error: "File not found" };
}

if (args.includes("--version")) {
  console.log(`solc, the solidity compiler commandline interface\nVersion: ${solc.version()}`);
} else {
  const chunks = [];
  process.stdin.on("data", (chunk) => chunks.push(chunk));
  process.stdin.on("end", () => console.log(solc.compile(Buffer.concat(chunks).toString(), { import: load })));
}
