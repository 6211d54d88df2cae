"""Optional help from a language model. Nothing here runs unless an option asks for it."""
