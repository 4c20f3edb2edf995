"""Run as a script: draw Graphviz files, beside themselves, in each format named."""

import sys

import pygraphviz

if __name__ == "__main__":
    engine, formats, *sources = sys.argv[1:]
    for source in sources:
        for extension in formats.split(","):
            pygraphviz.AGraph(source).draw(f"{source}.{extension}", format=extension, prog=engine)
