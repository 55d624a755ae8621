import { expect } from "bun:test";
import { existsSync } from "node:fs";
import { ADAPTERS } from "../../src/agents/table.ts";
import { Call, type OutgoingRequest } from "../../src/client/call.ts";
import { reportEvent } from "../../src/client/hook.ts";
import { stateFolder } from "../../src/config/folders.ts";
import type { NotificationText } from "../../src/desktop/push.ts";
import { Follower } from "../../src/listener/follower.ts";
import { Requests } from "../../src/listener/requests.ts";
import { localMachine } from "../../src/machine/local/index.ts";
import { lockState } from "../../src/store/lock.ts";
import { Store } from "../../src/store/store.ts";
import type { WindowEvent, WindowState } from "../../src/view/windows.ts";
import { createListenerContext } from "../../src/wiring/listener-context.ts";
import { Home } from "./home.ts";
import { TRUE } from "./system.ts";
import { until } from "./wait.ts";

/**
 * A listener and its callers inside the test's own process, with no socket, no binary and no desktop program.
 * Its tests are not concurrent: on one event loop, the work of one would use up the deadlines of another.
 */
export class InProcess extends Home {
  /** What reached the desktop. */
  readonly notified: NotificationText[] = [];
  readonly warnings: string[] = [];
  store!: Store;
  listener!: ReturnType<typeof createListenerContext>;
  machine!: ReturnType<typeof localMachine>;
  private running = new AbortController();
  private follower!: Follower;
  private awake?: Promise<void>;
  private end?: () => void;

  static async start() {
    const home = new InProcess();
    home.defer(() => home.crash());
    await home.listen();
    return home;
  }

  /** Starts another listener that serves this same home, with a store and a config of its own. */
  async beside(settings = "") {
    const other = new InProcess();
    const own = { XDG_STATE_HOME: other.at(".local/state"), XDG_CONFIG_HOME: other.at(".config") };
    Object.assign(other.env, this.env, own);
    other.config(settings);
    other.defer(() => other.crash());
    this.defer(() => other[Symbol.asyncDispose]());
    await other.listen();
    return other;
  }

  /** Lets the listener hear nothing of its machine's agents until the returned function is called. */
  sleep() {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.awake = promise;
    return resolve;
  }

  /** Runs an agent's hook in this process, and gives what it would print. */
  hook(hook_event_name: string, fields: object = {}, { agent = "claude", approvals = false, env = {} } = {}) {
    const event = { hook_event_name, session_id: "one", cwd: "/home/ada/shop", ...fields };
    return reportEvent({ agent, approvals, reporter: ADAPTERS[agent].reporter }, event, { ...this.env, ...env });
  }

  /** Waits until the agents are in these states, each with its text, and fails with what they are in. */
  async shows(...wanted: string[][]) {
    const states = () => this.services.agents.all().map(({ state, text }) => [state, text]);
    await until(() => Bun.deepEquals(states().sort(), wanted.toSorted()), undefined, 5000).catch(() => {});
    expect(states().sort()).toEqual(wanted.toSorted());
  }

  get services() {
    return this.listener.services;
  }

  async listen() {
    const { env } = this;
    const lock = lockState(stateFolder(env));
    const warn = (text: string) => void this.warnings.push(text);
    const logger = { line() {}, tell() {}, warn, async flushed() {} };
    this.running = new AbortController();
    const store = Store.openAndMigrate(lock);
    this.store = store;
    this.listener = createListenerContext({ desk: true, env, store, logger, signal: this.running.signal });
    this.services.desktop.notify = async (text) => this.notified.push(text) > 0;
    const machine = localMachine({ env, listener: store.listenerId(), executable: TRUE, warn });
    this.machine = machine;
    this.awake = undefined;
    const [{ watch }, awake] = [machine.agents, () => this.awake];
    machine.agents.watch = async function* (params, signal) {
      for await (const news of watch(params, signal)) {
        await awake();
        yield news;
      }
    };
    const follower = new Follower(machine, new Requests(machine, this.listener), this.listener);
    this.follower = follower;
    this.end = () => {
      follower.drop();
      // What it had under way stops where it is, as in a process that is killed.
      for (const group of [machine.mailbox, machine.agents, machine.items, machine.claims])
        for (const name of Object.keys(group)) group[name] = () => new Promise(() => {});
      store.close();
      lock.close();
    };
    await follower.start(warn);
  }

  /** Ends the listener as a signal does. */
  async stop() {
    this.running.abort();
    await this.follower.leave();
    this.crash();
  }

  /** Ends the listener with no goodbye. `listen` starts the next. */
  crash() {
    this.running.abort();
    this.end?.();
    this.end = undefined;
  }

  /** Runs a command with `--json`, and gives its exit code and what it printed. */
  async call([command, ...words]: string[], { env, ...options }: Partial<OutgoingRequest> & { env?: object } = {}) {
    const request = { cwd: this.path, argv: [command, "--json", ...words], ...options };
    // A test may end while its calls wait, and they then learn that their home has gone.
    const { code, stdout } = await new Call(request, { ...this.env, ...env })
      .answer()
      .catch((error) => (existsSync(this.path) ? Promise.reject(error) : new Promise(() => {})));
    return { code, ...JSON.parse(stdout) };
  }

  /** Opens a window that shows nothing, unless `state` says otherwise. Gives the events that it gets. */
  window(state: Partial<WindowState> = {}) {
    const events: WindowEvent[] = [];
    const plain = { visible: true, active: true, appearance: "light", notifies: false, panes: [], problems: [] };
    this.services.view.windows.enter(
      { state: { ...plain, ...state }, send: (event) => events.push(event), postNotification: async () => false },
      this.running.signal,
    );
    return events;
  }

  /** The oldest item that waits for the person, once there is one. */
  item() {
    return until(() => this.services.pending.open()[0], "a pending item");
  }
}
