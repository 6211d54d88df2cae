"""What a page's style sheets say about each element, as far as that bears on its text."""
