"""From an OpenAPI or Swagger description to a page of reference."""
