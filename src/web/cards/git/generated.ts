const LOCK =
  /(\.lockb?|[.-]lock\.(json|ya?ml|hcl)|\.lockfile|(^|\/)(npm-shrinkwrap\.json|go(\.work)?\.sum|package\.resolved))$/i;
const BUILT =
  /(\.min\.(js|css)|\.(js|css)\.map|\.pb\.(go|cc|h)|_pb2(_grpc)?\.pyi?|\.generated\.\w+|\.(g|freezed)\.dart)$/i;

/** Guesses from a file's name whether a program wrote the file. */
export function isGenerated(path: string): boolean {
  return LOCK.test(path) || BUILT.test(path);
}
