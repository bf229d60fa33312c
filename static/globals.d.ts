// What the build puts before loader.js and service-worker.js.
declare const SITE_FILES: Record<string, { url?: string; base64?: string }>;
declare function wasm_bindgen(options: { module_or_path: WebAssembly.Module }): Promise<{ memory: WebAssembly.Memory }>;
declare const RELEASE: string;
declare const RELEASE_FILES: string[];
