"""Backpropagation on logic gates, after leoth-91/multilayerXOR."""
