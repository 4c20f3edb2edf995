"""Beta-distributed synapses and local learning, after JnBrymn/build-a-brain."""
