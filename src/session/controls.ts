/** What runs in a pane's foreground. */
export interface Foreground {
  /** The foreground process group, which differs for each command that the shell starts. */
  group?: number;
  processes: { pid: number; argv: string[] }[];
}

/** Operations that type into a pane's terminal, or read from it. */
export interface Controls {
  /** Types a line at the shell, and presses Enter. */
  type(pane: string, line: string): Promise<void>;
  paste(pane: string, text: string): Promise<void>;
  /** In a pane where herdr knew an agent, it refuses this once that agent has gone. */
  press(pane: string, keys: string[]): Promise<void>;
  screen(pane: string): Promise<string>;
  /** Returns the screen with the escapes that set its styles. */
  styledScreen(pane: string): Promise<string>;
  foreground(pane: string): Promise<Foreground>;
}
