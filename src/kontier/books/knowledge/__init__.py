"""Topics, learned rules, expert rules and the graph."""
