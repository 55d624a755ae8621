import { DeskProvider } from "./desk/provider.ts";
import { HerdrProvider } from "./herdr/provider.ts";
import type { ProviderContext, SessionProvider } from "./provider.ts";
import { TmuxProvider } from "./tmux/provider.ts";

/** The providers, in the order they are asked. The desk is last, because it takes askers that no other has found. */
export const PROVIDERS: readonly (new (context: ProviderContext) => SessionProvider)[] = [
  HerdrProvider,
  TmuxProvider,
  DeskProvider,
];
