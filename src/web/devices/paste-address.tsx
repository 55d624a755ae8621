import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../ui/button.tsx";
import "./paste-address.css";

/** An app on a home screen has no address bar, and on iOS it does not share the browser's pairing. */
export function PasteAddress(): VNode {
  const [fault, setFault] = useState("");

  function submit(event: Event): void {
    event.preventDefault();
    const text = (event.currentTarget as HTMLFormElement).querySelector("input")?.value.trim() ?? "";
    const [, origin, code] = /^(https?:\/\/[^/\s]+)\/#code=(\w+)$/.exec(text) ?? [];
    if (!code) setFault("That is not a pairing address. Paste all of it, with the part after #code=.");
    else if (origin !== location.origin)
      setFault(`That address is for ${origin}, and this page is ${location.origin}.`);
    else {
      setFault("");
      location.replace(`#code=${code}`);
    }
  }

  return (
    <form class="paste-address" onSubmit={submit}>
      <input
        aria-label="Pairing address"
        placeholder="Paste a pairing address"
        inputMode="url"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
      />
      <Button type="submit" primary>
        Pair
      </Button>
      {fault && <p role="alert">{fault}</p>}
    </form>
  );
}
