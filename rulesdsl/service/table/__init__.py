"""The calls of the table: the screen on which a party is played. Their rules are the text in the editor."""
