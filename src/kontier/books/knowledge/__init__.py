"""What the books know, for people to read and to steer.

- `topics.py`: the words and phrases that connect lines, which people may add or block.
- `rules.py`: the rules learned from the history.
- `expert.py`: the rules that people wrote, checked by `expert_checks.py` and imported by `expert_import.py`.
- `graph.py`: the books as RDF, with SPARQL queries run by `query_process.py`.
"""
