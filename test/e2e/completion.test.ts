import { describe, expect, test } from "bun:test";
import { Home } from "../support/home.ts";
import { testWith } from "../support/needs.ts";

describe.concurrent("with no listener", () => {
  const LINES = {
    "ovvi revi": "review",
    "ovvi review --ti": "--title",
    "ovvi machine ren": "rename",
    "ovvi setup op": "opencode",
    "ovvi --vers": "--version",
    "ovvi --pane desk --detach revi": "review",
    "ovvi --timeout 5 review --ti": "--title",
    "ovvi help forw": "forward",
    "ovvi open --js": "--json",
    "ovvi machine add far --vi": "--via",
  };
  const [TYPED, COMPLETED] = [Object.keys(LINES), Object.values(LINES)];

  async function completed(shell: string, driver: string) {
    await using home = new Home();
    home.write("script", (await home.ovvi(["completion", shell])).stdout);
    home.program("ovvi", "exit 1");
    return (await home.spawn([shell, home.write("driver", driver), ...TYPED]).done).stdout;
  }

  test("bash completes", async () => {
    const driver = `. ./script
      for line; do COMP_WORDS=($line); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _ovvi; echo "\${COMPREPLY[*]}"; done`;
    expect((await completed("bash", driver)).trim().split("\n")).toEqual(COMPLETED);
  });

  testWith("fish")("fish completes", async () => {
    const driver = "source script; for line in $argv; complete -C $line; end";
    expect((await completed("fish", driver)).trim().split("\n")).toEqual(COMPLETED);
  });

  testWith("zsh")("zsh completes at its prompt", async () => {
    const driver = `zmodload zsh/zpty; zpty shell zsh -fi
      zpty -w shell '. ./script; ovvi() { print -r -- "got <$@[-1]>" }'
      for line; do zpty -w shell "$line"$'\\t'; zpty -r shell out '*got <[-a-z]*>*'; print -r -- \${\${out##*got <}%%>*}; done`;
    expect((await completed("zsh", driver)).trim().split("\n")).toEqual(COMPLETED);
  });
});
