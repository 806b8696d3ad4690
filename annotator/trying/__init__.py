"""The first page's box: paste a poem or type two words, and see what the model makes of them. Nothing is stored."""
