// Starts the page. The build puts wasm-bindgen's glue and SITE_FILES before this.

/**
 * One of the site's own files: fetched, or in the single file, decoded.
 * @param {string} name
 * @returns {Promise<Response>}
 */
async function load(name) {
  const { url, base64 } = SITE_FILES[name];
  if (url) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${url}: ${response.status}`);
    return response;
  }
  const text = atob(base64 ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(bytes);
}

/**
 * Streaming compiles while the file downloads, and lets the browser cache the code. It needs the right media type.
 * @param {Response} response
 * @returns {Promise<WebAssembly.Module>}
 */
async function compile(response) {
  const canStream = response.headers.get("content-type") === "application/wasm";
  return canStream ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

const pageModule = load("page.wasm").then(compile);
/** What the page starts its workers from. */
const engineFiles = Promise.all([load("worker.js").then((response) => response.arrayBuffer()), load("worker.wasm").then(compile)]);

pageModule
  .then((module) => wasm_bindgen({ module_or_path: module }))
  .then((page) => {
    Object.assign(window, { page });
    // Filling the offline cache must not compete with the engine's download.
    const keepOffline = () => navigator.serviceWorker?.register("service-worker.js");
    if (SITE_FILES["page.wasm"].url) engineFiles.then(keepOffline).catch(() => {});
  })
  .catch(() => {
    document.body.textContent = "mustsee could not start. Check the connection and reload. It needs a browser of 2023 or later.";
  });
