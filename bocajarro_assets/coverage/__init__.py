"""What is in hand and what is missing, with why: the one account that every outlet renders."""
