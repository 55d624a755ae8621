/** What runs in a pane's foreground. */
export interface Foreground {
  /** Its process group, which is another for each command that the shell starts. */
  group?: number;
  processes: { pid: number; argv: string[] }[];
}

/** Ways into a pane's terminal. */
export interface Controls {
  /** Types a line at the shell, and presses Enter. */
  type(pane: string, line: string): Promise<void>;
  /** These two are for an agent in the foreground. herdr refuses them otherwise, and a prompt when it is blocked. */
  prompt(pane: string, text: string): Promise<void>;
  press(pane: string, keys: string[]): Promise<void>;
  screen(pane: string): Promise<string>;
  /** With the escapes that set its styles. */
  styledScreen(pane: string): Promise<string>;
  foreground(pane: string): Promise<Foreground>;
}
