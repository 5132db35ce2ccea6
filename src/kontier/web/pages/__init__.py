"""The HTML pages of the workbench, with one module or package per area of work.

A route reads the request, calls `Books`, and renders a template from `web/templates`. A request from the
pages' scripts gets only a *part*: the elements that replace those with the same ids in the open page. Long
work runs as a background *job*, whose progress the page polls.
"""
