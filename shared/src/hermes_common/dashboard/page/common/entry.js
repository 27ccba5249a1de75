// The dashboard runs this as a classic script, and wants a page at once. The page itself is a module.
(() => {
  const { createElement, lazy, Suspense } = window.__HERMES_PLUGIN_SDK__.React;
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const advice = "This tab's files were removed or replaced. Restart the dashboard, then reload the page.";
  const missing = { default: () => createElement("p", { role: "alert" }, advice) };
  const Tab = lazy(() => import(new URL("../tab.js", script.src).href).catch(() => missing));
  const name = script.dataset.hermesPlugin ?? "";
  window.__HERMES_PLUGINS__.register(name, () => createElement(Suspense, null, createElement(Tab)));
})();
