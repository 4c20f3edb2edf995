"""Run as a script: draw a Graphviz file beside itself in each format named."""

import sys

import pygraphviz

if __name__ == "__main__":
    source, engine, *formats = sys.argv[1:]
    for extension in formats:
        pygraphviz.AGraph(source).draw(f"{source}.{extension}", format=extension, prog=engine)
