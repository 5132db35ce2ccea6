"""The workbench and the HTTP API, which call the use cases in `kontier.books` and present the results.

`app` builds the application and `server` runs it. Every request passes the `guard`, which identifies the
visitor (the person or script behind a request), and then reaches a route in `pages` or `api`. Routes get
their arguments from `dependencies`. `site` holds what lives as long as the server: the open `clients`, the
background `jobs`, and the settings from `security`. Failures become responses in `error_responses`.

Terms:

- workbench: the HTML pages, in which people work in a browser.
- client: a company whose books are kept, not an HTTP client.
- problem: what went wrong, as a code with arguments that is worded in the reader's language.
"""
