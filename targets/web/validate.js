// Runs Khronos's validator on each GLB that is named, and fails if it finds an error.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";

/** @typedef {{ severity: number, code: string, pointer?: string, message: string }} Issue */
/** @type {{ validateBytes(bytes: Uint8Array): Promise<{ issues: { messages: Issue[] } }> }} */
const validator = createRequire(import.meta.url)("gltf-validator");

for (const file of process.argv.slice(2)) {
  const { issues } = await validator.validateBytes(readFileSync(file));
  for (const { code, pointer, message } of issues.messages.filter((issue) => issue.severity === 0)) {
    process.stderr.write(`${file}: ${code} at ${pointer}: ${message}\n`);
    process.exitCode = 1;
  }
}
