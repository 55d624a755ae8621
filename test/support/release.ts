import manifest from "../../package.json";

// The build writes these into the binary. A test that imports the source needs them too.
Object.assign(globalThis, {
  OVVI_VERSION: manifest.version,
  OVVI_REVISION: manifest.ovviRevision,
  OVVI_PLATFORM: `${process.platform}-${process.arch}`,
});
