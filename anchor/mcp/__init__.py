"""`anchor mcp`: a browser that a user's own agent looks at and acts on, in verified steps."""
