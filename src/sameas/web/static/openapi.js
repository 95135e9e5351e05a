// Without `validatorUrl`, Swagger UI would send this server's address to its makers.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#api", validatorUrl: null, deepLinking: true });
