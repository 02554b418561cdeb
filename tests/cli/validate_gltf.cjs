// Prints what Khronos's validator calls errors in each file, or "FILE: valid".
const { readFile } = require('node:fs/promises');
const { dirname, resolve } = require('node:path');
const validator = require('gltf-validator');

const ERROR = 0;

async function validate(file) {
  const report = await validator.validateBytes(new Uint8Array(await readFile(file)), {
    externalResourceFunction: async (uri) =>
      new Uint8Array(await readFile(resolve(dirname(file), decodeURIComponent(uri)))),
  });
  const errors = report.issues.messages.filter((message) => message.severity === ERROR);
  for (const error of errors) {
    console.log(`${file}: ${error.code} at ${error.pointer}: ${error.message}`);
    process.exitCode = 1;
  }
  if (errors.length === 0) {
    console.log(`${file}: valid`);
  }
}

(async () => {
  for (const file of process.argv.slice(2)) {
    await validate(file);
  }
})();
