import * as v from "valibot";

/** A setting that takes one value, or a list of which any value may match. */
function anyOf<Value extends string>(
  item: v.GenericSchema<Value>,
  expected: string,
): v.GenericSchema<unknown, Value[] | undefined> {
  return v.optional(
    v.pipe(
      v.union([item, v.array(item)], `should be ${expected}, or a list of those`),
      v.transform((value) => (Array.isArray(value) ? value : [value])),
    ),
  );
}

const text = v.string("should be text in quotes");
const flag = v.boolean("should be true or false, without quotes");
const argv = v.pipe(
  v.array(text, 'should be a list of the program and its arguments, such as ["wl-copy"]'),
  v.check((words) => Boolean(words[0]), "should begin with a program"),
);
const port = v.pipe(
  v.number("should be a number, without quotes"),
  v.check((number) => Number.isInteger(number) && number >= 1024 && number <= 65535, "should be from 1024 to 65535"),
);
const address = v.pipe(
  text,
  v.check((url) => /^https?:\/\//i.test(url) && URL.canParse(url), "should be an http:// or https:// address"),
);
/** The origin is stored as a browser writes it in `Origin`: in lower case, and without `:443` or a final slash. */
const origin = v.pipe(
  text,
  v.check((url) => /^https:\/\//i.test(url), "should begin with https://, because a credential crosses the network"),
  v.check(
    (url) =>
      /^https:\/\/[^\s/\\?#@]+\/?$/i.test(url) &&
      /^([\w-]+(\.[\w-]+)*|\[.+\])(:[1-9]\d*)?$/.test(URL.parse(url)?.host ?? ""),
    'should be a name and at most a port, with no path, such as "https://devbox.example.ts.net"',
  ),
  v.transform((url) => new URL(url).origin),
);

/** valibot's objects and records would also take a list or a date. */
const anyTable: v.GenericSchema = v.custom(
  (value) => typeof value === "object" && !Array.isArray(value) && !(value instanceof Date),
  "should be a table",
);

function table<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.GenericSchema<unknown, v.InferOutput<v.StrictObjectSchema<Entries, undefined>>> {
  const unknown = `is not a setting; the settings here are ${Object.keys(entries).join(", ")}`;
  return v.pipe(
    anyTable,
    v.strictObject(entries, (issue) => (issue.expected === "never" ? unknown : "is missing")),
  );
}

const os = v.pipe(text, v.toLowerCase(), v.picklist(["linux", "macos", "darwin"], 'should be "linux" or "macos"'));

const When = table({
  os: anyOf(os, '"linux" or "macos"'),
  binary: anyOf(text, "a program's name"),
  file: anyOf(text, "a path"),
  env: anyOf(text, "a variable's name"),
  nenv: anyOf(text, "a variable's name"),
});

const variant = { when: v.optional(When), run: argv, env: v.optional(v.pipe(anyTable, v.record(v.string(), text))) };
const Variant = table(variant);
const Notifier = table({ ...variant, clickable: v.optional(argv) });

function variants<Schema extends v.GenericSchema>(
  schema: Schema,
  name: string,
): v.GenericSchema<unknown, v.InferOutput<Schema>[]> {
  return v.optional(v.array(schema, `should be written [[${name}]], with two brackets`), []);
}

const Project = table({
  path: v.pipe(text, v.regex(/^~?\//, "should begin with / or ~/")),
  machine: v.optional(v.pipe(text, v.nonEmpty("should be a machine's name"))),
  setup: text,
});

const listenerName = v.pipe(text, v.regex(/^(?!\s*$)\P{Cc}{1,40}$/u, "should be one line of 1 to 40 characters"));

export const Config = table({
  notifications: v.optional(flag, true),
  always_yield: v.optional(flag, false),
  tmux: v.optional(flag, true),
  clipboard: variants(Variant, "clipboard"),
  notifier: variants(Notifier, "notifier"),
  appearance: variants(Variant, "appearance"),
  browser: variants(Variant, "browser"),
  project: variants(Project, "project"),
  window: v.optional(table({ port: v.optional(port), origin: v.optional(origin) }), {}),
  name: v.optional(listenerName),
  releases_url: v.optional(address),
  push: v.optional(table({ url: address, token: v.optional(text), details: v.optional(flag) })),
});

export type Config = v.InferOutput<typeof Config>;
export type When = Partial<v.InferOutput<typeof When>>;
export type Variant = Omit<v.InferOutput<typeof Notifier>, "when"> & { when?: When };
