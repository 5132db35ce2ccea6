"""The JSON API: one module of routes per area of work, which `routes` joins under `/api`.

`values` has the request types that they share. The docstrings of routes and bodies are published in the
OpenAPI description, and the routes' function names are its operation ids.
"""
