// Keeps one whole build for use offline.
//
// A build's files never change, and its pages name only its files, so nothing here can mix two
// builds. A new worker waits until the old one's tabs are closed, and so they keep their files.

/** Written above this script by the build. Each file comes with its hash. */
declare const BUILD: { assets: string; pages: string[]; files: Record<string, string> };
declare const self: ServiceWorkerGlobalScope;

const SITE = self.registration.scope;
/** An origin may hold several copies of the site, and caches that are not ours. */
const OURS = `foreknown ${SITE} `;
const CACHE = OURS + BUILD.assets;
/** How long a slow network may hold up a page of which there is a copy. */
const PATIENCE_MS = 4000;
/** Few, so that the open page's own requests do not queue behind these. */
const DOWNLOADS_AT_ONCE = 3;

self.addEventListener("install", (event) => event.waitUntil(keepBuild()));
self.addEventListener("activate", (event) => event.waitUntil(dropOlderBuilds().then(() => self.clients.claim())));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(SITE)) return;
  const path = request.url.slice(SITE.length).replace(/[?#].*/, "") || "index.html";
  if (BUILD.pages.includes(path)) event.respondWith(page(request, path));
  else if (path.startsWith("assets/")) event.respondWith(asset(request));
});

/** Fails unless it gets every file, and the browser then keeps the worker that it had. */
async function keepBuild(): Promise<void> {
  const cache = await caches.open(CACHE);
  for (const path of BUILD.pages) {
    const response = await fetch(SITE + path, { cache: "no-cache" });
    const html = await response.text();
    if (!response.ok || !html.includes(BUILD.assets)) throw new Error(`${path} is from another build`);
    // A copy, since a reply that was redirected may not answer a navigation.
    await cache.put(SITE + path, new Response(html, { headers: response.headers }));
  }
  const waiting = Object.entries(BUILD.files).map(([path, integrity]) => new Request(SITE + BUILD.assets + path, { integrity }));
  const download = async () => {
    for (let file = waiting.pop(); file; file = waiting.pop()) {
      if (!(await cache.match(file))) await keep(cache, file);
    }
  };
  await Promise.all(Array.from({ length: DOWNLOADS_AT_ONCE }, download));
}

/** A reply with the wrong hash may have come from the browser's own cache, which a reload replaces. */
async function keep(cache: Cache, file: Request): Promise<void> {
  await cache.add(file).catch(() => cache.add(new Request(file, { cache: "reload" })));
}

/** Caches are listed in the order of their making. A later one may belong to a worker that is installing. */
async function dropOlderBuilds(): Promise<void> {
  const names = (await caches.keys()).filter((name) => name.startsWith(OURS));
  await Promise.all(names.slice(0, Math.max(names.indexOf(CACHE), 0)).map((name) => caches.delete(name)));
}

/** The network's, so that an update shows at the next load. */
async function page(request: Request, path: string): Promise<Response> {
  const kept = await caches.match(SITE + path, { cacheName: CACHE, ignoreVary: true });
  const fresh = fetch(request, { cache: "no-cache" });
  if (!kept) return fresh;
  const late = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  return Promise.race([fresh.then((response) => (response.status >= 500 ? kept : response)).catch(() => kept), late]);
}

async function asset(request: Request): Promise<Response> {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

export {};
