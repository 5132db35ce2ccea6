"""The accounting knowledge graph: topics, paths, and its RDF view."""
