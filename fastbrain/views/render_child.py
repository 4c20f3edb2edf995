"""Run as a script: lay out a Graphviz file once, and write it beside itself in each format named."""

import sys

import pygraphviz

if __name__ == "__main__":
    source, engine, *formats = sys.argv[1:]
    graph = pygraphviz.AGraph(source)
    graph.layout(prog=engine)
    for extension in formats:
        graph.draw(f"{source}.{extension}", format=extension)
