"""A game, the studio and this program as one HTML file: `page.shared_page` makes it, and `browser` runs inside it."""
