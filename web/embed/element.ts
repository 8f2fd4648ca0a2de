// `<foreknown-playground>`. The editor and the engine are not loaded until one comes into view.
import type { Playground } from "../glue/mount";
import { siteFile, siteUrl } from "../glue/site";
import { ATTRIBUTES, embeddingOf, themeOf } from "./attributes";

const NAME = "foreknown-playground";

const shell = new CSSStyleSheet();
// `all` keeps out what the host's text would hand down. The slotted code is the host's to style.
shell.replaceSync(`
  :host { display: block; }
  :host([hidden]) { display: none; }
  .stage { all: initial; display: block; isolation: isolate; visibility: inherit; }
  .stage.starting { height: 0; overflow: hidden; visibility: hidden; }
  .failure { margin: 0 0 0.5em; padding-left: 0.7em; border-left: 3px solid #d33; overflow-wrap: anywhere; }
`);

let styles: Promise<CSSStyleSheet> | undefined;

function playgroundStyles(): Promise<CSSStyleSheet> {
  if (!styles) {
    styles = siteFile("style.css").then((bytes) => new CSSStyleSheet().replace(new TextDecoder().decode(bytes)));
    styles.catch(() => (styles = undefined));
  }
  return styles;
}

/** Resolves once the playground shows code, so that the plain code can give way without a gap. */
function drawn(stage: HTMLElement): Promise<void> {
  return new Promise((resolve) => {
    const look = () => {
      if (!stage.querySelector('.cm-editor, .notice, .verdict:not([data-verdict="loading"])')) return;
      observer.disconnect();
      resolve();
    };
    const observer = new MutationObserver(look);
    observer.observe(stage, { childList: true, subtree: true });
    look();
  });
}

class PlaygroundElement extends HTMLElement {
  static observedAttributes = ATTRIBUTES;

  readonly #shadow = this.attachShadow({ mode: "open" });
  readonly #plainCode = document.createElement("slot");
  readonly #watcher = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && void this.#start(),
    { rootMargin: "200px" },
  );
  #playground?: Playground;
  #isLive = false;
  /** Goes up at each stop, which a start that is still under way then notices. */
  #turn = 0;

  connectedCallback(): void {
    if (!this.#isLive) this.#wait();
  }

  disconnectedCallback(): void {
    // An element that is only moved keeps the reader's edits.
    queueMicrotask(() => this.isConnected || this.#stop());
  }

  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (!this.#isLive || before === now) return;
    if (name === "theme") return this.#playground?.setTheme(themeOf(this));
    this.#stop();
    if (this.isConnected) this.#wait();
  }

  #wait(): void {
    this.#isLive = true;
    this.#shadow.adoptedStyleSheets = [shell];
    this.#shadow.replaceChildren(this.#plainCode);
    const turn = this.#turn;
    if (this.getAttribute("loading") !== "eager") this.#watcher.observe(this);
    // Whoever made the element may not have filled it yet.
    else queueMicrotask(() => turn === this.#turn && void this.#start());
  }

  #stop(): void {
    this.#turn++;
    this.#isLive = false;
    this.#watcher.disconnect();
    this.#playground?.destroy();
    this.#playground = undefined;
  }

  async #start(): Promise<void> {
    this.#watcher.disconnect();
    const turn = this.#turn;
    const stage = document.createElement("div");
    stage.className = "stage starting";
    for (const name of ["keydown", "keypress", "keyup"]) stage.addEventListener(name, keepTyping);
    try {
      const [embedding, sheet, { mount }] = await Promise.all([
        embeddingOf(this),
        playgroundStyles(),
        import(siteUrl("mount.js")) as Promise<typeof import("../glue/mount")>,
      ]);
      if (turn !== this.#turn) return;
      this.#shadow.adoptedStyleSheets = [shell, sheet];
      this.#shadow.append(stage);
      const playground = await mount(stage, embedding);
      if (turn !== this.#turn) return playground.destroy();
      this.#playground = playground;
      playground.setTheme(themeOf(this));
      await drawn(stage);
      if (turn !== this.#turn) return;
      stage.classList.remove("starting");
      // Under the reason why it could not be opened, the reader still has the code.
      if (stage.querySelector('.verdict[data-verdict="unopened"]')) this.#shadow.append(this.#plainCode);
      else this.#plainCode.remove();
    } catch (error) {
      if (turn === this.#turn) this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    const message = document.createElement("p");
    message.className = "failure";
    message.role = "status";
    message.textContent = `This example cannot run: ${error instanceof Error ? error.message : String(error)}`;
    this.#shadow.replaceChildren(message, this.#plainCode);
  }
}

/** The host cannot see that a field has the focus, and would take typed keys for its shortcuts. */
function keepTyping(event: Event): void {
  const inField = event.target instanceof Element && event.target.closest("input, textarea, select, .cm-editor");
  if (inField && (event as KeyboardEvent).key !== "Tab") event.stopPropagation();
}

if (!customElements.get(NAME)) customElements.define(NAME, PlaygroundElement);
