import { until } from "../../test/support/wait.ts";

/** The key under which WebDriver names an element. */
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
export const ENTER = "\uE007";
export const ARROW_LEFT = "\uE012";

async function request<Value>(method: string, address: string, body?: object): Promise<Value> {
  const response = await fetch(address, { method, body: JSON.stringify(body), signal: AbortSignal.timeout(60_000) });
  const { value } = (await response.json()) as { value: Value & { error: string; message: string } };
  if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
  return value;
}

/** One browser, driven over the W3C WebDriver protocol. Elements are named by CSS selectors, and waited for. */
export class WebDriver {
  private constructor(private readonly session: string) {}

  static async connect(port: number, capabilities: object): Promise<WebDriver> {
    const server = `http://127.0.0.1:${port}`;
    await until(() => request("GET", `${server}/status`), "the driver");
    const body = { capabilities: { alwaysMatch: capabilities } };
    const { sessionId } = await request<{ sessionId: string }>("POST", `${server}/session`, body);
    return new WebDriver(`${server}/session/${sessionId}`);
  }

  async go(url: string): Promise<void> {
    await this.post("window/rect", { width: 1280, height: 800 });
    await this.post("url", { url });
  }

  /** Runs the body of a function in the page. */
  run<Value>(script: string, ...args: unknown[]): Promise<Value> {
    return this.post("execute/sync", { script, args });
  }

  async click(selector: string, text = ""): Promise<void> {
    await this.post(`element/${await this.find(selector, text)}/click`, {});
  }

  /** Into whatever has the focus. */
  async type(text: string): Promise<void> {
    const actions = [...text].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value })));
    await this.post("actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  async find(selector: string, text = ""): Promise<string> {
    const script = `return [...document.querySelectorAll(arguments[0])].find(
      (element) => element.checkVisibility() && element.textContent.includes(arguments[1]))`;
    const found = await until(() => this.run<{ [ELEMENT]: string }>(script, selector, text), `${selector} ${text}`);
    return found[ELEMENT];
  }

  /** Looks in the innermost frame, because a preview is a frame within a frame. */
  async findInFrame(frame: string, text: string): Promise<void> {
    await until(async () => {
      await this.post("frame", { id: { [ELEMENT]: await this.find(frame) } });
      try {
        while (await this.run("return frames.length")) await this.post("frame", { id: 0 });
        return (await this.run<string>("return document.body.textContent")).includes(text);
      } finally {
        await this.post("frame", { id: null });
      }
    }, `${text} in ${frame}`);
  }

  async screenshot(): Promise<Uint8Array> {
    return Uint8Array.fromBase64(await request("GET", `${this.session}/screenshot`));
  }

  async quit(): Promise<void> {
    await request("DELETE", this.session);
  }

  private post<Value>(path: string, body: object): Promise<Value> {
    return request("POST", `${this.session}/${path}`, body);
  }
}
