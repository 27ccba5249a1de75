"""Where secrets lie in a text: by their own shape, by a label beside them, or by their place in a file.

Each pattern starts at a fixed word or at a token's edge, and has bounded or possessive repeats, so the
time taken grows in line with the text.
"""
