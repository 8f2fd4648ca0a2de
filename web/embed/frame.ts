// `embed.html?readonly&theme=dark&show=FILE#LINK`, the page for an iframe.
import "./element";

/**
 * An address that someone is sent must not make this page contact a host. So there is no `src`, and
 * `mirror` counts only in a frame, whose parent could contact that host itself.
 */
const PARAMETERS = ["readonly", "theme", "show", ...(parent === window ? [] : ["mirror"])];

const element = document.createElement("foreknown-playground");
const query = new URLSearchParams(location.search);
for (const name of PARAMETERS) {
  const value = query.get(name);
  if (value !== null) element.setAttribute(name, value);
}
// The iframe has its own `loading`.
element.setAttribute("loading", "eager");
const followLink = () => element.setAttribute("link", location.hash || "#");
followLink();
addEventListener("hashchange", followLink);
document.querySelector("main")?.append(element);

new ResizeObserver(() => {
  const height = Math.ceil(element.getBoundingClientRect().height);
  if (height > 0) parent.postMessage({ type: "foreknown:height", height }, "*");
}).observe(element);
