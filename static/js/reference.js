/** The API reference. Swagger UI is started here because the pages' security policy allows no inline script. */

export {}; // This marks the file as a module, which may await at its top level.

const root = new URL(".", location.href).href;
const spec = await (await fetch(`${root}openapi.json`)).json();

window.SwaggerUIBundle({
  // Only the browser knows for certain where a proxy has put the site.
  spec: { ...spec, servers: [{ url: root.slice(0, -1) }] },
  dom_id: "#reference",
  deepLinking: true,
  tryItOutEnabled: true,
  tagsSorter: "alpha",
  defaultModelsExpandDepth: 0,
  validatorUrl: null,
});
