/** Whether a browser refuses to show a response with these headers in the window at `port`. */
export function refusesFraming(headers: Headers, port: number): boolean {
  const lists = (headers.get("content-security-policy") ?? "").split(",").flatMap((policy) => {
    const directives = policy.split(";").map((directive) => directive.trim().toLowerCase().split(/\s+/));
    return directives.filter(([name]) => name === "frame-ancestors").slice(0, 1);
  });
  // The directive, where there is one, overrules the older header.
  if (lists.length === 0) return /\b(deny|sameorigin)\b/i.test(headers.get("x-frame-options") ?? "");
  const ours = new RegExp(`^(\\*|http:|(http://)?(\\*|127\\.0\\.0\\.1):(\\*|${port})/?)$`);
  return !lists.every((sources) => sources.some((source) => ours.test(source)));
}
