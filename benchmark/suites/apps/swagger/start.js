// A null validator turns off the badge that would send the API's address to an online service.
const options = { url: `${location.origin}/library.json`, validatorUrl: null, docExpansion: "list" };

if (window.SwaggerUIBundle) {
  SwaggerUIBundle({ ...options, dom_id: "#swagger-ui", presets: [SwaggerUIBundle.presets.apis] });
} else {
  window.swaggerUi = new SwaggerUi({ ...options, dom_id: "swagger-ui-container" });
  window.swaggerUi.load();
}
