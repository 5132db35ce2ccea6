"""The accounting knowledge graph of Schulze and Dengel: lines, linked through shared values and topics.

`topics` finds the word n-grams of texts, and `paths` declares every edge that leads away from a line. For
learning, the graph is held in NumPy columns (`codes`, `atoms`, `index`). For people, the same graph is
written as RDF (`names`, `rdf`, `anyburl`) and queried with SPARQL (`sparql`, `examples`).

Terms:

- path: a way from a line to one of its values, such as its supplier, or a topic of the supplier's name.
- topic: one to three consecutive words of a text, stop words aside.
- body: the paths that a rule has conditions on, such as supplier and topic.
- atom: a body with its values filled in, such as "the supplier Muster and the topic toner".
- code: the 64-bit hash that stands for a value or an atom.
- row: a line's index among the lines at hand. An entry is an index into parallel arrays of occurrences, and
  a place is an index into a list of distinct values.
"""
