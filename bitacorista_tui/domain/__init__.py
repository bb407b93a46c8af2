"""Records, their vocabulary, and errors. Every layer shares them."""
