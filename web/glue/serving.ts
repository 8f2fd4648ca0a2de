// A worker's first message is the compiled engine; each later one is a request, and gets one reply.

interface Bindings {
  default: (options: { module_or_path: WebAssembly.Module }) => Promise<unknown>;
  Session: new () => { answer: (request: unknown) => unknown };
}

export function serve(bindings: Bindings): void {
  self.onmessage = (first: MessageEvent<WebAssembly.Module>) => {
    bindings.default({ module_or_path: first.data }).then(() => {
      const session = new bindings.Session();
      self.onmessage = (request) => self.postMessage(session.answer(request.data));
      self.postMessage("ready");
    }, reportError);
  };
}
