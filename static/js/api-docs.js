// Starts Swagger UI on the API's schema.

const docs = /** @type {HTMLElement} */ (document.getElementById("docs"));

/** @type {any} */ (window).SwaggerUIBundle({
  domNode: docs,
  url: docs.dataset.schema,
  validatorUrl: null, // by default it would send the schema's address to an outside service
  filter: true,
  defaultModelsExpandDepth: 0,
  /** Lets "Try it out" act as whoever is signed in. @param {{headers: Record<string, unknown>}} request */
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = docs.dataset.csrf;
    return request;
  },
});
